#!/usr/bin/env python3
"""Measures how often ulpgate calls a broken port a bug, and a faithful one not.

Edits the ports of the shipped cases, judges each edit by a native long double run, and sets
ulpgate's verdicts beside numpy.allclose's. Exits 1 unless 99% of the mutants are `bug` and none is
`drift`, and no rewrite is `bug` and at most two are anything but `pass` or `drift`.

With --lines it measures how often the first line named is the edited one. The mutants then include
slips in integers, and leave out what strays from its buffers. It exits 1 unless that line is right
for 90% of those whose cause is `logic`.
"""

import argparse
import itertools
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from mutation import edits, native, slips
from mutation.subject import Subject, load, place_of, write_case

ROOT = Path(__file__).resolve().parent.parent
# The passing cases that cuda_on_cpu.h can run. Of the flash, the equation of state is edited.
SUBJECTS = {
    "vector-add/add-int": None,
    "vector-add/add-float": None,
    "heat-step": None,
    "wave-3d": None,
    "reciprocal/reciprocal-fast-loop": None,
    "reduction/tree-reduction": None,
    "reduction/shuffle-reduction": None,
    "matrix-product/tiled-product": None,
    "softmax": None,
    "layer-norm-half": None,
    "n-body": None,
    "flash-attention": None,
    "flash/supercritical": ("struct Energy {", "struct Densities {"),
}
# Kernels of other shapes, for a figure that the search for lines was not tuned on.
HELD_OUT = ROOT / "scripts/mutation/kernels"
# Long double rounds by 5e-20. An edit whose change lies between these two is used as neither kind.
UNCHANGED, CHANGED = 1e-14, 1e-11


@dataclass(frozen=True)
class Base:
    subject: Subject
    wide_port: native.Output
    original: native.Output


@dataclass(frozen=True)
class Candidate:
    base: Base
    edit: edits.Edit
    is_mutant: bool
    folder: Path
    for_lines: bool = False


@dataclass
class Trial:
    name: str
    case: str
    is_mutant: bool
    kind: str
    line: int
    edited: str
    change: str
    allclose: bool
    file: str = "port.cu"
    verdict: str = ""
    findings: list[dict[str, object]] = field(default_factory=list)

    def is_right(self) -> bool:
        return self.verdict in (("bug",) if self.is_mutant else ("pass", "drift"))

    def cause(self) -> object:
        return self.findings[0].get("cause") if self.findings else None

    def named(self) -> tuple[str, object]:
        return Path(str(self.findings[0].get("file"))).name, self.findings[0].get("line")

    def has_right_line(self) -> bool:
        return self.named() == (self.file, self.line)


def prepare(name: str, cases: Path, work: Path) -> Base:
    subject = load(cases / name, SUBJECTS.get(name))
    folder = work / subject.name
    folder.mkdir()
    port = native.run_port(subject, subject.text, True, folder)
    original = native.run_original(subject, folder)
    if (
        not port
        or not original
        or native.change(port, port[0])
        or native.change(original, port[0]) > 0.01
    ):
        sys.exit(f"{name}: the unedited port does not match its original natively")
    return Base(subject, port[0], original[0])


def candidates(
    bases: list[Base], is_mutant: bool, seed: int, work: Path, for_lines: bool = False
) -> list[Candidate]:
    """Taken in turn from each case and kind of edit, so that no large source crowds out the rest."""
    make = edits.mutations if is_mutant else edits.rewrites
    groups: dict[tuple[str, str], list[tuple[Base, edits.Edit]]] = defaultdict(list)
    for base in bases:
        for edit in itertools.chain(
            make(base.subject), slips.slips(base.subject) if for_lines else ()
        ):
            groups[base.subject.name, edit.kind].append((base, edit))
    chance, piles = random.Random(seed), list(groups.values())
    for pile in piles:
        chance.shuffle(pile)
    chance.shuffle(piles)
    dealt = [pair for turn in itertools.zip_longest(*piles) for pair in turn if pair]
    label = "mutant" if is_mutant else "rewrite"
    return [
        Candidate(base, edit, is_mutant, work / f"{label}-{k:04}", for_lines)
        for k, (base, edit) in enumerate(dealt)
    ]


def judge(candidate: Candidate) -> Trial | None:
    """None unless the edit compiles, and does what its kind should."""
    base, edit, folder = candidate.base, candidate.edit, candidate.folder
    text = edit.apply(base.subject.text)
    folder.mkdir()
    try:
        wide = native.run_port(base.subject, text, True, folder)
        change = native.change(wide, base.wide_port)
        is_unfit = change < CHANGED if candidate.is_mutant else change > UNCHANGED
        if is_unfit or (candidate.for_lines and native.strays(wide)):
            folder.rmdir()
            return None
        plain = None if candidate.for_lines else native.run_port(base.subject, text, False, folder)
    except native.DoesNotCompile:
        folder.rmdir()
        return None
    write_case(base.subject, text, folder)
    file, line = place_of(text, edit.start, folder)
    return Trial(
        name=folder.name,
        case=base.subject.name,
        is_mutant=candidate.is_mutant,
        kind=edit.kind,
        file=file,
        line=line,
        edited=text.splitlines()[text.count("\n", 0, edit.start)].strip(),
        change=f"{change:.1e}",
        allclose=plain is not None and np.allclose(plain[0], base.original),
    )


def select(pool: Executor, waiting: list[Candidate], wanted: int) -> list[Trial]:
    """The first `wanted` that pass judge(), whatever the number of jobs."""
    trials: list[Trial] = []
    while waiting and (missing := wanted - len(trials)):
        trials += filter(None, pool.map(judge, waiting[:missing]))
        waiting = waiting[missing:]
    return trials


def make_trials(
    pool: Executor, cases: Path, names: list[str], counts: tuple[int, int], seed: int, work: Path
) -> tuple[list[Trial], list[Trial]]:
    """Writes a case in `work` for each of at most `counts` mutants and rewrites."""
    native.precompile(work)
    bases = list(pool.map(partial(prepare, cases=cases, work=work), names))
    return (
        select(pool, candidates(bases, True, seed, work), counts[0]),
        select(pool, candidates(bases, False, seed, work), counts[1]),
    )


def check(ulpgate: str, work: Path, trial: Trial) -> None:
    """Always emulated, since a mutant may hang."""
    folder = work / trial.name
    report = folder / "result.json"
    options = ["--device", "emulated", "--jobs", "1", "--json", str(report)]
    run = subprocess.run(
        [ulpgate, "check", str(folder), *options], capture_output=True, text=True, check=False
    )
    if report.exists():
        (result,) = json.loads(report.read_text())["cases"]
        trial.verdict, trial.findings = result["verdict"], result["findings"]
    else:
        trial.verdict, trial.findings = "crash", [{"message": run.stderr}]


def print_table(
    title: str, trials: list[Trial], allclose_is_right: Callable[[Trial], bool]
) -> None:
    def row(label: str, some: Iterable[Trial]) -> None:
        group = list(some)
        verdicts = Counter(trial.verdict for trial in group).most_common()
        right, allclose = sum(map(Trial.is_right, group)), sum(map(allclose_is_right, group))
        spread = ", ".join(f"{count} {verdict}" for verdict, count in verdicts)
        print(f"{label:24}{len(group):6}{right:15}{allclose:16}  {spread}")

    print(f"{title:24} count  ulpgate right  allclose right  verdicts")
    for kind in sorted({trial.kind for trial in trials}):
        row(kind, (trial for trial in trials if trial.kind == kind))
    row("all", trials)
    print()


def print_lines(cause: str, mutants: list[Trial]) -> bool:
    """Whether 90% of the mutants with this cause have the right line."""
    trials = [trial for trial in mutants if trial.cause() == cause]
    print(f"{cause:24} count  first line right")
    for kind in [*sorted({trial.kind for trial in trials}), "all"]:
        group = [trial for trial in trials if kind in (trial.kind, "all")]
        print(f"{kind:24}{len(group):6}{sum(map(Trial.has_right_line, group)):18}")
    misses = [trial for trial in trials if not trial.has_right_line()]
    for miss in misses:
        named = "{}:{}".format(*miss.named())
        print(f"{miss.name}: {named} for {miss.file}:{miss.line} of {miss.case}: {miss.edited}")
    print()
    return len(misses) <= 0.1 * len(trials)


def benchmark_lines(options: argparse.Namespace, work: Path) -> bool:
    cases = HELD_OUT if options.held_out else ROOT / "cases"
    names = sorted(os.listdir(cases)) if options.held_out else options.case or list(SUBJECTS)
    native.precompile(work)
    with ThreadPoolExecutor(options.jobs) as pool:
        bases = list(pool.map(partial(prepare, cases=cases, work=work), names))
        mutants = select(pool, candidates(bases, True, options.seed, work, True), options.mutants)
        list(pool.map(partial(check, options.ulpgate, work), mutants))
    if options.json:
        options.json.write_text(json.dumps({"trials": mutants}, indent=1, default=asdict) + "\n")
    print_lines("unwritten", mutants)
    return print_lines("logic", mutants)


def meets_targets(mutants: list[Trial], rewrites: list[Trial]) -> bool:
    of_mutants = Counter(trial.verdict for trial in mutants)
    wrong = Counter(trial.verdict for trial in rewrites if not trial.is_right())
    found = of_mutants["bug"] >= 0.99 * len(mutants) and not of_mutants["drift"]
    return found and set(wrong) <= {"undecided"} and wrong["undecided"] <= 2


def benchmark(options: argparse.Namespace, work: Path) -> bool:
    names, counts = options.case or list(SUBJECTS), (options.mutants, options.rewrites)
    with ThreadPoolExecutor(options.jobs) as pool:
        mutants, rewrites = make_trials(pool, ROOT / "cases", names, counts, options.seed, work)
        list(pool.map(partial(check, options.ulpgate, work), mutants + rewrites))
    print_table("mutants", mutants, lambda trial: not trial.allclose)
    print_table("faithful rewrites", rewrites, lambda trial: trial.allclose)
    print_lines("logic", mutants)
    misses = [trial for trial in mutants + rewrites if not trial.is_right()]
    for miss in misses:
        print(f"{miss.name}: {miss.verdict}: {miss.case}, line {miss.line}: {miss.edited}")
    if options.json:
        report = {"misses": misses, "trials": mutants + rewrites}
        options.json.write_text(json.dumps(report, indent=1, default=asdict) + "\n")
    return meets_targets(mutants, rewrites)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ulpgate", default=str(ROOT / "build/ulpgate"))
    parser.add_argument("--mutants", type=int, default=350, help="at most this many")
    parser.add_argument("--rewrites", type=int, default=130, help="at most this many")
    parser.add_argument("--case", action="append", choices=SUBJECTS, help="edit only this case")
    parser.add_argument("--lines", action="store_true", help="measure the lines that are named")
    parser.add_argument("--held-out", action="store_true", help="the same, on the other kernels")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--json", type=Path, help="write the misses and all trials to this file")
    parser.add_argument("--keep", type=Path, help="leave the edited cases in this new folder")
    options = parser.parse_args()
    if not os.access(options.ulpgate, os.X_OK):
        parser.error(f"cannot run {options.ulpgate}; build it, or name it with --ulpgate")
    if options.keep:
        if options.keep.exists():
            parser.error(f"{options.keep} exists already")
        options.keep.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        measure = benchmark_lines if options.lines or options.held_out else benchmark
        return 0 if measure(options, Path(options.keep or scratch).resolve()) else 1


if __name__ == "__main__":
    sys.exit(main())
