"""What a search and plain reseeding make of one port."""

import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from latent.family import Port, Slip


@dataclass(frozen=True)
class Check:
    """One run of `ulpgate check`, with its first finding."""

    verdict: str
    cpu_seconds: float
    message: str
    cause: str = ""
    file: str = ""
    line: int = 0
    search: dict[str, Any] = field(default_factory=dict)


@dataclass
class Trial:
    name: str
    slip: Slip | None
    mislabelled: str = ""
    search: Check | None = None
    replay: Check | None = None
    seeds: int = 0
    found_by_reseeding: bool = False

    def says_bug(self) -> bool:
        return self.search is not None and self.search.verdict == "bug"

    def is_found(self) -> bool:
        return self.says_bug() and self.replay is not None and self.replay.verdict == "bug"

    def line_is_right(self) -> bool | None:
        """None for a fault such as an overrun, which is reported where it strikes."""
        if not (self.slip and self.search and self.is_found()):
            return None
        if self.search.cause not in ("logic", "unwritten"):
            return None
        return self.search.file == self.slip.file and self.search.line in self.slip.lines


def check(ulpgate: str, folder: Path, label: str, *options: str) -> Check:
    """Leaves the result in `folder` as LABEL.json, and what was printed as LABEL.txt."""
    report, printed = folder / f"{label}.json", folder / f"{label}.txt"
    report.unlink(missing_ok=True)
    command = [ulpgate, "check", *options, "--device", "emulated", "--jobs", "1"]
    command += ["--json", str(report)]
    with (
        printed.open("w") as output,
        subprocess.Popen(command, cwd=folder, stdout=output, stderr=output) as process,
    ):
        # Only wait4 gives one child's time while other jobs run.
        usage = os.wait4(process.pid, 0)[2]
    seconds = usage.ru_utime + usage.ru_stime
    if not report.exists():
        return Check("error", seconds, printed.read_text().strip())
    (result,) = json.loads(report.read_text())["cases"]
    first: dict[str, Any] = next(iter(result["findings"]), {})
    return Check(
        verdict=result["verdict"],
        cpu_seconds=seconds,
        message=result.get("reason") or "",
        cause=first.get("cause") or "",
        file=Path(first.get("file") or "").name,
        line=first.get("line") or 0,
        search=result.get("search") or {},
    )


def fault_of_label(ulpgate: str, folder: Path, port: Port) -> str:
    """This also compiles the case, so that no compile counts as the search's time."""
    own = check(ulpgate, folder, "own", ".")
    if own.verdict not in ("pass", "drift"):
        return f"its own input gives `{own.verdict}`: {own.message}"
    if port.slip:
        known = check(ulpgate, folder, "known", "--witness", "known.witness.yaml")
        if known.verdict != "bug":
            return f"its known witness gives `{known.verdict}`: {known.message}"
    return ""


def reseed(ulpgate: str, folder: Path, trial: Trial, seconds: float) -> None:
    """A seed that is begun in time counts."""
    while seconds > 0 and not trial.found_by_reseeding:
        trial.seeds += 1
        result = check(ulpgate, folder, "reseeded", ".", "--seed", str(1 + trial.seeds))
        trial.found_by_reseeding = result.verdict == "bug"
        seconds -= result.cpu_seconds


def try_port(ulpgate: str, folder: Path, port: Port, seconds: int) -> Trial:
    port.write(folder)
    trial = Trial(port.name, port.slip, fault_of_label(ulpgate, folder, port))
    if trial.mislabelled:
        return trial
    search = check(ulpgate, folder, "search", ".", f"--search={seconds}", "--witness", "found/")
    trial.search = search
    if trial.says_bug() and search.search.get("witnesses"):
        trial.replay = check(
            ulpgate, folder, "replay", "--witness", search.search["witnesses"][0]["file"]
        )
    if port.slip:
        reseed(ulpgate, folder, trial, search.cpu_seconds)
    return trial
