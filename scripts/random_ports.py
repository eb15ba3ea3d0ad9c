#!/usr/bin/env python3
"""Looks for wrong verdicts on seeded random programs, each with faithful and wrong ports.

The labels come from evaluating both sides in rationals, and not from ulpgate. Exits 1 on any wrong
verdict or error, or if 2% are `undecided`.
"""

import argparse
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from generation.labels import LABELS
from generation.ports import Port, labelled_ports
from generation.staging import case_name, write_batch

ROOT = Path(__file__).resolve().parent.parent
BATCH = 100
MOST_ERRORS = 6
MOST_UNDECIDED = 0.02
VERDICTS = ("pass", "drift", "bug", "flaky", "undecided", "error")


@dataclass(frozen=True)
class Trial:
    port: Port
    verdict: str
    reason: str

    def outcome(self) -> str:
        if self.verdict in ("undecided", "error"):
            return self.verdict
        return "right" if self.verdict in self.port.label.right else "wrong"


def check(ulpgate: str, port: Port, folder: Path) -> Trial:
    command = [ulpgate, "check", str(folder), "--device", "emulated", "--jobs", "1", "--json", "-"]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if not run.stdout:
        return Trial(port, "error", f"no result, and status {run.returncode}: {run.stderr.strip()}")
    (result,) = json.loads(run.stdout)["cases"]
    return Trial(port, result["verdict"], result["reason"])


def check_batch(ulpgate: str, folder: Path, ports: list[Port]) -> list[Trial]:
    """One case at a time, so that the first compiles for all."""
    trials: list[Trial] = []
    for port, case in zip(ports, write_batch(folder, ports), strict=True):
        # A source that does not compile would be compiled again for each.
        if [trial.verdict for trial in trials[-MOST_ERRORS:]] == ["error"] * MOST_ERRORS:
            sys.exit(f"{folder}: {MOST_ERRORS} errors in a row: {trials[-1].reason}")
        trials.append(check(ulpgate, port, case))
    return trials


def print_miss(ulpgate: str, work: Path, trial: Trial) -> None:
    port, program = trial.port, trial.port.program
    (folder,) = write_batch(work / "alone", [port])
    original = f"{program.original_type} {'golden array' if program.golden else 'original'}"
    print(f"{case_name(port)}: {trial.verdict}, but {port.label.name}", end=" ")
    print(f"({program.family}; {port.kind}; {program.port_type} port, {original})")
    print(f"    {trial.reason}")
    print("    " + shlex.join([ulpgate, "check", str(folder), "--device", "emulated"]))


def print_counts(trials: list[Trial], dropped: Counter[str]) -> None:
    print(f"\n{'label':26}{'ports':>6}" + "".join(f"{verdict:>10}" for verdict in VERDICTS))
    for label in LABELS:
        counts = Counter(trial.verdict for trial in trials if trial.port.label == label)
        row = "".join(f"{counts[verdict]:10}" for verdict in VERDICTS)
        print(f"{label.name:26}{counts.total():6}{row}")
    print(f"\n{dropped.total()} dropped")
    for why, count in dropped.most_common():
        print(f"{count:6}  {why}")


def campaign(options: argparse.Namespace, work: Path) -> bool:
    dropped: Counter[str] = Counter()
    ports = itertools.islice(labelled_ports(options.seed, dropped), options.count)
    batches = iter(lambda: list(itertools.islice(ports, BATCH)), [])
    with ThreadPoolExecutor(options.jobs) as pool:
        checks = [
            pool.submit(check_batch, options.ulpgate, work / f"batch-{k:02}", batch)
            for k, batch in enumerate(batches)
        ]
    trials = [trial for done in checks for trial in done.result()]
    for trial in trials:
        if trial.outcome() != "right":
            print_miss(options.ulpgate, work, trial)
    print_counts(trials, dropped)
    outcomes = Counter(trial.outcome() for trial in trials)
    share = outcomes["undecided"] / len(trials)
    print(f"\n{len(trials)} ports: {outcomes['wrong']} wrong verdicts,", end=" ")
    print(f"{outcomes['error']} errors, {outcomes['undecided']} undecided ({share:.1%})")
    return not outcomes["wrong"] and not outcomes["error"] and share < MOST_UNDECIDED


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ulpgate", default=str(ROOT / "build/ulpgate"))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=2000, help="of ports")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument(
        "--work", type=Path, help="keeps the cases, and the cache unless ULPGATE_CACHE is set"
    )
    options = parser.parse_args()
    if not os.access(options.ulpgate, os.X_OK):
        parser.error(f"cannot run {options.ulpgate}; build it, or name it with --ulpgate")
    if min(options.count, options.jobs) < 1:
        parser.error("--count and --jobs must be at least 1")
    options.ulpgate = os.path.abspath(options.ulpgate)
    work = Path(options.work or tempfile.mkdtemp(prefix="random-ports-")).resolve()
    os.environ.setdefault("ULPGATE_CACHE", str(work / "cache"))
    cases = work / f"seed-{options.seed}"
    if cases.exists():
        shutil.rmtree(cases)
    succeeded = campaign(options, cases)
    if not options.work and not (cases / "alone").exists():
        shutil.rmtree(work)
    return 0 if succeeded else 1


if __name__ == "__main__":
    sys.exit(main())
