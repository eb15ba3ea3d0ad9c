"""Finds the cases to compare, and makes those that are edits of others."""

import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from regression.store import digest, digest_of_folder, kept


@dataclass(frozen=True)
class Case:
    name: str
    folder: Path
    device: str
    sources: str  # a digest of every file that the case may read


def apply_fix(folder: Path, copy: Path) -> None:
    """fixed.yaml takes the place of case.yaml; without one, fixed.cu takes that of port.cu."""
    shutil.copytree(folder, copy, copy_function=shutil.copyfile)
    copy.chmod(0o755)
    if (copy / "fixed.yaml").exists():
        (copy / "fixed.yaml").replace(copy / "case.yaml")
    else:
        for fix in copy.glob("fixed.*"):
            fix.replace(fix.with_stem("port"))


def cases_in(root: Path, work: Path, device: str) -> Iterator[Case]:
    sources = digest_of_folder(root)
    for folder in sorted(path.parent for path in root.rglob("case.yaml")):
        name = str(folder.relative_to(root.parent))
        yield Case(name, folder, device, sources)
        if any(folder.glob("fixed.*")):
            copy = kept(work / f"fixed-{sources}" / name, partial(apply_fix, folder))
            yield Case(f"{name}+fix", copy, device, sources)


def edited_cases(
    cases: Path, work: Path, device: str, counts: tuple[int, int], seed: int
) -> Iterator[Case]:
    """`counts` is of mutants, and of faithful rewrites."""

    def make(folder: Path) -> None:
        import mutants  # only making them needs NumPy and PyYAML

        folder.mkdir()
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            mutants.make_trials(pool, cases, list(mutants.SUBJECTS), counts, seed, folder)

    sources = digest_of_folder(cases)
    root = kept(work / f"edits-{digest(sources, repr((counts, seed)))}", make)
    for folder in sorted(path.parent for path in root.glob("*/case.yaml")):
        may_hang = folder.name.startswith("mutant")
        yield Case(f"edits/{folder.name}", folder, "emulated" if may_hang else device, sources)
