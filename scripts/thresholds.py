#!/usr/bin/env python3
"""Halves and doubles each threshold of the verdict, and says which result changes.

A result is the verdict, cause and line of a case in a FOLDER, or the outcome of a test on hand-made
evidence, which is asked only where no case changes. Exits 1 if nothing holds a threshold.

The cases of the first FOLDER are run for each open threshold that they consult. Later ones are run
with all of those scaled at once, which are taken apart only if the result changes. So there a change
that another hides is missed, but each that is listed was seen alone.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HEADER = "harness/measure/thresholds.h"
THRESHOLDS = dict(
    re.findall(r"^#define (UG_\w+) (\S+)$", (ROOT / HEADER).read_text(), re.MULTILINE)
)
NAMES = list(THRESHOLDS)
FACTORS = {"halved": 0.5, "doubled": 2.0}

Scaling = dict[str, float]


def scaled_header() -> str:
    """Redefines each threshold, so that tests/thresholds/scaled.c can change it at run time."""
    lines = [f'#include "{HEADER}"', '#include "tests/thresholds/scaled.h"']
    for number, (name, value) in enumerate(THRESHOLDS.items()):
        lines += [f"#undef {name}", f"#define {name} SCALED({number}, {value})"]
    return "\n".join(lines)


def start(command: list[str], scaling: Scaling, log: str = os.devnull) -> subprocess.Popen[str]:
    factors = " ".join(str(scaling.get(name, 1)) for name in NAMES)
    environment = dict(os.environ, ULPGATE_FACTORS=factors, ULPGATE_CONSULTED=log)
    return subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )


def check(program: Path, case: Path, scaling: Scaling, log: str = os.devnull) -> list[str]:
    command = [str(program), "check", str(case), "--device", "emulated", "--json", "-"]
    if not (text := start(command, scaling, log).communicate()[0]):
        sys.exit(f"{program} gave no result for {case} with {scaling}")
    return [
        result["verdict"]
        + "".join(f"/{first['cause']}:{first.get('line', 0)}" for first in result["findings"][:1])
        for result in json.loads(text)["cases"]
    ]


def culprits(
    judge: Callable[[Scaling], list[str]], usual: list[str], names: list[str], factor: float
) -> Iterator[tuple[str, str]]:
    """Each of the thresholds that changes the result by itself, and how."""
    if not names or (result := judge(dict.fromkeys(names, factor))) == usual:
        return
    if len(names) == 1:
        yield names[0], next(f"{a} -> {b}" for a, b in zip(usual, result, strict=True) if a != b)
        return
    for half in names[: len(names) // 2], names[len(names) // 2 :]:
        yield from culprits(judge, usual, half, factor)


def changes(
    program: Path, held: dict[tuple[str, str], str], singly: bool, case: Path
) -> dict[tuple[str, str], str]:
    """Of the thresholds that the case consults and that are not yet `held`, by name and way."""
    with tempfile.NamedTemporaryFile("r") as log:
        usual = check(program, case, {}, log.name)
        consulted = [NAMES[number] for number in sorted(set(map(int, log)))]
    found = {}
    for way, factor in FACTORS.items():
        names = [name for name in consulted if (name, way) not in held]
        for group in [[name] for name in names] if singly else [names]:
            for name, change in culprits(partial(check, program, case), usual, group, factor):
                found[name, way] = f"{case.parent.parent.name}/{case.parent.name}: {change}"
    return found


def failing_test(stories: Path, scaling: Scaling) -> str | None:
    with start([str(stories)], scaling) as process:
        for line in process.stdout or []:
            if line.startswith("[  FAILED  ]"):
                process.kill()
                return line.split()[-1]
    if process.returncode:
        sys.exit(f"{stories} crashed with {scaling}")
    return None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path, metavar="FOLDER", help="likeliest first")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="FOLDER")
    parser.add_argument("--quick", action="store_true", help="no case singly, one change each")
    parser.add_argument("--header", action="store_true", help="print the scaled build's header")
    options = parser.parse_args()
    if options.header:
        print(scaled_header())
        return 0
    built = options.build / "tests/thresholds"
    program, stories = built / "ulpgate-scaled", built / "verdict-scaled"
    if not (program.exists() and stories.exists()):
        parser.error(f"build the tests in {options.build} first")
    for folder in options.folders:
        if not any(folder.rglob("case.yaml")):
            parser.error(f"there is no case.yaml in {folder}")
    if test := failing_test(stories, {}):
        sys.exit(f"{test} fails with no threshold changed")

    held: dict[tuple[str, str], str] = {}
    count = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for folder in options.folders:
            singly = folder == options.folders[0] and not options.quick
            cases = sorted(folder.rglob("case.yaml"))
            count += len(cases)
            for found in pool.map(partial(changes, program, held, singly), cases):
                held.update(found | held)
    kinds: dict[str, list[str]] = {"a case": [], "hand-made evidence": [], "nothing": []}
    for name, value in THRESHOLDS.items():
        kind = "a case" if any((name, way) in held for way in FACTORS) else "nothing"
        lines = []
        for way, factor in FACTORS.items():
            if (name, way) in held:
                lines.append(f"  {way:8} case {held[name, way]}")
            elif options.quick and kind != "nothing":
                continue
            elif test := failing_test(stories, {name: factor}):
                lines.append(f"  {way:8} test {test}")
                kind = "hand-made evidence" if kind == "nothing" else kind
            else:
                lines.append(f"  {way:8} nothing changes")
        kinds[kind].append(name)
        print(f"{name} = {value} is held by {kind}", *lines, sep="\n")
    counts = ", ".join(f"{len(names)} by {kind}" for kind, names in kinds.items())
    print(f"{len(NAMES)} thresholds on {count} case files: held {counts}")
    return 1 if kinds["nothing"] else 0


if __name__ == "__main__":
    sys.exit(main())
