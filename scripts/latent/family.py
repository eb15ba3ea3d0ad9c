"""The ports of the benchmark: each kernel in kernels/ as it is, and with each of its slips.

A kernel's file holds the texts of `case.yaml`, `original.c` and `port.cu`, and its `slips` by name:

    kind     what the input must have for the slip to show
    edit     a text that occurs once in the port, or else once in the case, and what replaces it
    also     texts on other lines that may be blamed, as may the line under an edited `if` or loop
    witness  the `set` and `draws` of an input that shows it, as in a witness file
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml
from mutation.edits import Edit

KERNELS = Path(__file__).parent / "kernels"
KINDS_BY_SIZE = ("remainder", "small", "not square", "large")
KINDS_BY_VALUE = (
    "zero",
    "tie",
    "negative",
    "range end",
    "rare branch",
    "two at once",
    "threshold",
    "computed",
    "integer",
)


@dataclass(frozen=True)
class Slip:
    kind: str
    old: str
    new: str
    file: str
    lines: list[int]
    witness: dict[str, Any]


@dataclass(frozen=True)
class Port:
    name: str
    texts: dict[str, str] = field(repr=False)
    slip: Slip | None = None

    def write(self, folder: Path) -> None:
        folder.mkdir()
        for name, text in self.texts.items():
            (folder / name).write_text(text)
        if self.slip:
            witness = {"witness": 1, "case": "case.yaml", "seed": 1} | self.slip.witness
            (folder / "known.witness.yaml").write_text(yaml.safe_dump(witness, sort_keys=False))


def only_place(piece: str, text: str, name: str) -> int:
    if text.count(piece) != 1:
        raise ValueError(f"{name}: '{piece}' occurs {text.count(piece)} times, not once")
    return text.index(piece)


def mutant(name: str, texts: dict[str, str], row: dict[str, Any]) -> Port:
    if row["kind"] not in KINDS_BY_SIZE + KINDS_BY_VALUE:
        raise ValueError(f"{name}: unknown kind '{row['kind']}'")
    old, new = row["edit"]
    file = "port.cu" if old in texts["port.cu"] else "case.yaml"
    start = only_place(old, texts[file], name)
    text = Edit(row["kind"], start, start + len(old), new).apply(texts[file])
    places = [start, *(only_place(piece, text, name) for piece in row.get("also", []))]
    lines = [text.count("\n", 0, place) + 1 for place in places]
    if re.match(r"\s*(} )?(else )?(if|for|while) .*[){]$", text.splitlines()[lines[0] - 1]):
        lines.append(lines[0] + 1)
    return Port(
        name, texts | {file: text}, Slip(row["kind"], old, new, file, lines, row["witness"])
    )


def ports() -> Iterator[Port]:
    for path in sorted(KERNELS.glob("*.yaml")):
        texts = yaml.safe_load(path.read_text())
        slips = texts.pop("slips")
        yield Port(f"{path.stem}-faithful", texts)
        for name, row in slips.items():
            yield mutant(f"{path.stem}-{name}", texts, row)
