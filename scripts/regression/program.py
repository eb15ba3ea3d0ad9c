"""One build of ulpgate, and what it makes of a case."""

import json
import os
import subprocess
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from regression.staging import Case
from regression.store import digest, kept

FORMATS = ["json", "html", "junit", "markdown", "sarif"]


@dataclass(frozen=True)
class Outcome:
    status: int
    json: str
    log: str

    @property
    def verdict(self) -> str:
        return str(json.loads(self.json)["cases"][0]["verdict"])

    def without_times(self) -> dict[str, object]:
        result = json.loads(self.json)
        for case in result["cases"]:
            case["seconds"] = 0
        return {"exit": self.status, "json": result}

    def gist(self) -> dict[str, object]:
        findings = json.loads(self.json)["cases"][0]["findings"]
        places = [[each.get(key) for key in ("cause", "file", "line")] for each in findings]
        return {"exit": self.status, "verdict": self.verdict, "findings": places}


class Program:
    def __init__(self, path: Path, work: Path, cores: int) -> None:
        self.path, self.cores = path.resolve(), cores
        self.home = work / f"program-{digest(path.read_bytes())}"
        # In a shared cache, one program's compiles could hide a fault in the other's.
        self.environment = {"ULPGATE_CACHE": str(self.home / "cache")} | dict(os.environ)

    def run(self, *arguments: str, folder: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self.path, *arguments],
            cwd=folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="backslashreplace",
            check=False,
        )

    def check(self, case: Case) -> Outcome:
        options = ["--device", case.device, "--jobs", str(self.cores), "--json", "-"]
        run = self.run("check", str(case.folder / "case.yaml"), *options, folder=case.folder)
        return Outcome(run.returncode, run.stdout, run.stderr[-500:].strip())

    def recall(self, case: Case) -> Outcome:
        """Checks the case only the first time. An error may be the machine's, and is not kept."""
        fresh: list[Outcome] = []

        def make(path: Path) -> None:
            fresh.append(outcome := self.check(case))
            if outcome.json and outcome.verdict != "error":
                path.write_text(json.dumps(asdict(outcome)))

        key = digest(str(case.folder), case.sources, case.device)
        path = kept(self.home / f"{case.name}-{key}.json", make)
        return fresh[0] if fresh else Outcome(**json.loads(path.read_text()))

    def reports(self, result: str) -> dict[str, object]:
        """What `ulpgate report` makes of a stored result."""
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "stored.json").write_text(result)
            options = [word for name in FORMATS for word in (f"--{name}", name)]
            brief = self.run("report", "stored.json", *options, folder=folder)
            verbose = self.run("report", "stored.json", "--verbose", folder=folder)
            # SARIF names the folder that its paths start from.
            files = {
                path.name: path.read_bytes().replace(bytes(folder), b"FOLDER")
                for path in sorted(folder.iterdir())
            }
        return {"exit": brief.returncode, "text": brief.stdout, "verbose": verbose.stdout, **files}


def build_release(repository: Path, commit: str, work: Path) -> Path:
    def make(program: Path) -> None:
        with tempfile.TemporaryDirectory() as source:
            for command in (
                ["git", "-C", str(repository), "archive", "-o", f"{source}/source.tar", commit],
                ["tar", "-xf", "source.tar"],
                ["meson", "setup", "build", "-Dtests=disabled", "-Dmpi=disabled"],
                ["ninja", "-C", "build", "ulpgate"],
                ["cp", "build/ulpgate", str(program)],
            ):
                subprocess.run(command, cwd=source, stdout=subprocess.DEVNULL, check=True)

    naming = ["git", "-C", str(repository), "rev-parse", "--verify", f"{commit}^{{commit}}"]
    exact = subprocess.check_output(naming, text=True).strip()
    return kept(work / f"release-{exact[:12]}", make)
