"""A passing case, with its port as one text that can be edited."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

# The port's run block follows its source in the text, after this line.
RUN = "\n// run:\n"


@dataclass(frozen=True)
class Subject:
    name: str
    case: dict[str, Any]
    text: str
    editable: range
    originals: list[Path]


class Blocks(yaml.SafeDumper):
    """Keeps the lines of a text as lines of the file."""

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def flatten(path: Path, seen: set[Path]) -> str:
    """The file with its local includes in place, each once."""
    path = path.resolve()
    if path in seen:
        return ""
    seen.add(path)
    text = path.read_text().replace("#pragma once", "")
    return re.sub(r'#include "(.*)"', lambda found: flatten(path.parent / found[1], seen), text)


def load(folder: Path, between: tuple[str, str] | None = None) -> Subject:
    """`between` holds two pieces of the port's text that bound the part to edit."""
    case = yaml.safe_load((folder / "case.yaml").read_text())
    root = folder / case.pop("root", ".")
    case["params"] |= case.pop("small", {})
    source = flatten(root / case["port"]["source"], set())
    editable = range(*map(source.index, between)) if between else range(len(source))
    names = case["original"]["source"]
    originals = [(root / name).resolve() for name in ([names] if isinstance(names, str) else names)]
    return Subject(folder.name, case, source + RUN + case["port"]["run"], editable, originals)


def write_case(subject: Subject, text: str, folder: Path) -> None:
    source, run = text.split(RUN)
    case = subject.case | {
        "port": subject.case["port"] | {"source": "port.cu", "run": run},
        "original": subject.case["original"] | {"source": list(map(str, subject.originals))},
        "timeout": 120,
    }
    (folder / "port.cu").write_text(source)
    (folder / "case.yaml").write_text(yaml.dump(case, None, Blocks, sort_keys=False, width=200))


def place_of(text: str, offset: int, folder: Path) -> tuple[str, int]:
    """The file and line at which write_case() has put this part of the text."""
    run = text.index(RUN) + len(RUN)
    if offset < run:
        return "port.cu", text.count("\n", 0, offset) + 1
    case: Any = yaml.compose((folder / "case.yaml").read_text())
    port = next(value for key, value in case.value if key.value == "port")
    block = next(value for key, value in port.value if key.value == "run")
    return "case.yaml", block.start_mark.line + 1 + (block.style == "|") + text.count(
        "\n", run, offset
    )
