#!/usr/bin/env python3
"""Measures how often `ulpgate check --search` finds a bug that the case's own input hides.

Each mutant is a slip in a port of scripts/latent/kernels, with an input that is known to show it.
A find counts if its witness replays. Plain reseeding then gets the CPU time that the search took.
Exits 1 unless 90% of the mutants are found, no faithful port is `bug`, and every label holds.
"""

import argparse
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from fnmatch import fnmatchcase
from pathlib import Path

from latent.family import KINDS_BY_SIZE, KINDS_BY_VALUE, Port, ports
from latent.trial import Trial, try_port

ROOT = Path(__file__).resolve().parent.parent


def complaint(trial: Trial) -> str:
    search, slip = trial.search, trial.slip
    if not search:
        return f"mislabelled: {trial.mislabelled}"
    if not slip:
        if search.verdict in ("pass", "drift"):
            return ""
        return f"{'false bug' if trial.says_bug() else search.verdict}: {search.message}"
    edit = f"{slip.file}:{slip.lines[0]}, `{slip.new}` for `{slip.old}`"
    if not trial.says_bug():
        return f"missed ({search.verdict}): {edit}; shown by {json.dumps(slip.witness)}"
    if not trial.is_found():
        return f"not replayed: {trial.replay.verdict if trial.replay else 'no witness'}"
    if trial.line_is_right() is False:
        return f"wrong line: {search.file}:{search.line}, not {edit}"
    return ""


def print_table(mutants: list[Trial]) -> None:
    def row(label: str, *kinds: str) -> None:
        group = [trial for trial in mutants if trial.slip and trial.slip.kind in kinds]
        found = sum(map(Trial.is_found, group))
        reseeded = sum(trial.found_by_reseeding for trial in group)
        lines = [right for right in map(Trial.line_is_right, group) if right is not None]
        if group:
            print(f"{label:16}{len(group):6}{found:8}{reseeded:11}{sum(lines):11} of {len(lines)}")

    print(f"{'kind':16} count  search  reseeding  first line right")
    for title, kinds in ("by size", KINDS_BY_SIZE), ("by value", KINDS_BY_VALUE):
        for kind in kinds:
            row(f"  {kind}", kind)
        row(title, *kinds)
    row("all", *KINDS_BY_SIZE, *KINDS_BY_VALUE)


def benchmark(options: argparse.Namespace, chosen: list[Port], work: Path) -> bool:
    def attempt(port: Port) -> Trial:
        seconds = options.seconds if port.slip else options.faithful_seconds or options.seconds
        trial = try_port(options.ulpgate, work / port.name, port, seconds)
        print(f"{trial.name}: {complaint(trial) or 'right'}", file=sys.stderr)
        return trial

    with ThreadPoolExecutor(options.jobs) as pool:
        trials = list(pool.map(attempt, chosen))
    mutants = [trial for trial in trials if trial.search and trial.slip]
    faithful = [trial for trial in trials if trial.search and not trial.slip]
    false_bugs = sum(map(Trial.says_bug, faithful))
    print_table(mutants)
    print(f"\nfalse bugs: {false_bugs} in {len(faithful)} faithful ports")
    for trial in filter(complaint, trials):
        print(f"{trial.name}: {complaint(trial)}")
    if options.json:
        rows = [
            asdict(trial) | {"found": trial.is_found(), "line_is_right": trial.line_is_right()}
            for trial in trials
        ]
        options.json.write_text(json.dumps({"trials": rows}, indent=1) + "\n")
    enough = 10 * sum(map(Trial.is_found, mutants)) >= 9 * len(mutants)
    return enough and not false_bugs and not any(trial.mislabelled for trial in trials)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ulpgate", type=os.path.abspath, default=str(ROOT / "build/ulpgate"))
    parser.add_argument("--seconds", type=int, default=20, help="of each search")
    parser.add_argument("--faithful-seconds", type=int, help="of a faithful port's, if they differ")
    parser.add_argument(
        "--only", action="append", metavar="PATTERN", help="ports so named, as 'argmax-*'"
    )
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--json", type=Path, help="write all trials to this file")
    parser.add_argument("--keep", type=Path, help="leave the cases and results in this new folder")
    options = parser.parse_args()
    if not os.access(options.ulpgate, os.X_OK):
        parser.error(f"cannot run {options.ulpgate}; build it, or name it with --ulpgate")
    family, patterns = list(ports()), options.only or ["*"]
    for pattern in patterns:
        if not any(fnmatchcase(port.name, pattern) for port in family):
            parser.error(f"no port is named {pattern}")
    chosen = [port for port in family if any(fnmatchcase(port.name, p) for p in patterns)]
    if options.keep:
        if options.keep.exists():
            parser.error(f"{options.keep} exists already")
        options.keep.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch:
        return 0 if benchmark(options, chosen, Path(options.keep or scratch).resolve()) else 1


if __name__ == "__main__":
    sys.exit(main())
