#!/usr/bin/env python3
"""Compares this build's results with a release's, and prints the path of each difference.

Both programs check the shipped cases, the cases in each FOLDER with and without their fixes, and
seeded mutants and faithful rewrites. The exit status and the JSON must be equal but for `seconds`.
Both then turn the release's JSON into every report format, and these must be equal to the byte.
Where the release differs from itself on a GPU, the verdict, causes and lines must be equal.
Exits 1 on any difference.
"""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

from regression import staging
from regression.differences import differences
from regression.program import Outcome, Program, build_release
from regression.staging import Case

ROOT = Path(__file__).resolve().parent.parent
RELEASE = "139fb38"
MOST_SHOWN = 12
TRIES = 8


def varies(program: Program, case: Case, first: Outcome) -> bool:
    """A race, or the order of float atomics, gives other numbers in each run on a GPU."""
    return any(program.check(case).without_times() != first.without_times() for _ in range(TRIES))


def compare(old: Program, new: Program, case: Case) -> tuple[str, list[str]]:
    """The release's verdict, and how the new build departs from the release."""
    before = old.recall(case)
    if not before.json:
        return "none", [f"the release wrote no result: {before.log}"]
    after = new.check(case)
    if not after.json:
        return before.verdict, [f"no result, and exit status {after.status}: {after.log}"]
    found = list(differences(before.without_times(), after.without_times()))
    if found and case.device != "emulated" and varies(old, case, before):
        print(f"{case.name}: varies on the GPU in the release too; only its verdict is compared")
        found = list(differences(before.gist(), after.gist()))
    reports = differences(old.reports(before.json), new.reports(before.json), "reports")
    return before.verdict, [*found, *reports]


def gather(options: argparse.Namespace) -> list[Case]:
    cases = [
        case
        for folder in (options.cases, *options.folders)
        for case in staging.cases_in(folder.resolve(), options.work, options.device)
    ]
    if options.mutants or options.rewrites:
        counts = options.mutants, options.rewrites
        cases += staging.edited_cases(
            options.cases.resolve(), options.work, options.device, counts, options.seed
        )
    return [
        case
        for case in cases
        if any(fnmatch(case.name, pattern) for pattern in options.only or ["*"])
        and not any(fnmatch(case.name, pattern) for pattern in options.skip)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("folders", nargs="*", type=Path, metavar="FOLDER", help="further cases")
    add("--new", type=Path, default=ROOT / "build/ulpgate", metavar="PROGRAM")
    add("--old", type=Path, metavar="PROGRAM", help="a build of the release")
    add("--release", default=RELEASE, metavar="COMMIT", help="built from git, without --old")
    add("--cases", type=Path, default=ROOT / "cases", metavar="FOLDER", help="the shipped cases")
    add("--mutants", type=int, default=90, help="always emulated, since one may hang")
    add("--rewrites", type=int, default=30)
    add("--seed", type=int, default=1)
    add("--device", default="emulated")
    add("--only", action="append", metavar="PATTERN", help="only the cases of this name")
    add("--skip", action="append", default=[], metavar="PATTERN", help="no cases of this name")
    add("--list", action="store_true", help="list the cases, and check none")
    add("--jobs", type=int, default=max(1, (os.cpu_count() or 1) // 2), help="cases at a time")
    add("--cores", type=int, default=2, help="for each case")
    add("--work", type=Path, default=ROOT / "build-regress", help="may be shared and reused")
    options = parser.parse_args()
    for program in filter(None, (options.old, options.new)):
        if not (program.is_file() and os.access(program, os.X_OK)):
            parser.error(f"cannot run {program}")
    for folder in (options.cases, *options.folders):
        if not any(folder.rglob("case.yaml")):
            parser.error(f"there is no case.yaml in {folder}")
    options.work = options.work.resolve()
    if not (cases := gather(options)):
        parser.error("no case is selected")
    if options.list:
        print("\n".join(f"{case.name}\t{case.folder}" for case in cases))
        return 0

    release = options.old or build_release(ROOT, options.release, options.work)
    old, new = (Program(path, options.work, options.cores) for path in (release, options.new))
    verdicts: Counter[str] = Counter()
    differing = 0
    with ThreadPoolExecutor(options.jobs) as pool:
        outcomes = pool.map(partial(compare, old, new), cases)
        for case, (verdict, found) in zip(cases, outcomes, strict=True):
            verdicts[verdict] += 1
            differing += bool(found)
            if len(found) > MOST_SHOWN:
                found[MOST_SHOWN:] = [f"and {len(found) - MOST_SHOWN} more"]
            for difference in found:
                print(f"{case.name}: {difference}", flush=True)
    spread = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
    print(f"{differing} of {len(cases)} cases differ; the release's verdicts: {spread}")
    if set(verdicts) == {"error"}:
        sys.exit("nothing was compared but errors: is there a compiler, and the device?")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
