"""Runs a port or an original natively, by g++ and cuda_on_cpu.h. ulpgate takes no part."""

import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mutation.subject import RUN, Subject, flatten

Output = NDArray[np.float64]
HEADER = Path(__file__).with_name("cuda_on_cpu.h")
FLAGS = ["-std=gnu++17", "-w", "-fpermissive"]
SECONDS = 5


class DoesNotCompile(Exception):
    pass


def precompile(work: Path) -> None:
    """g++ takes from a .gch folder whichever header suits its flags."""
    shutil.copy(HEADER, work)
    folder = work / f"{HEADER.name}.gch"
    folder.mkdir()
    for macro in ("WIDE", "PLAIN"):
        command = ["g++", *FLAGS, f"-D{macro}", "-x", "c++-header", str(HEADER)]
        subprocess.run([*command, "-o", str(folder / macro)], check=True)


def buffer_statements(name: str, buffer: dict[str, Any], side: str) -> Iterator[str]:
    fields = list(buffer.get("fields", {name: buffer}).values())
    kind = fields[0]["type"]
    seen_as = fields[0].get("original_type", kind) if side == "original" else kind
    count = buffer.get("count") or " * ".join(map(str, buffer["shape"]))
    yield f"const long count_{name} = ({count}) * {len(fields)};"
    yield f"auto *{name} = cpu::allocate<{seen_as}>(count_{name});"
    for k, field in enumerate(fields):
        if "fill" in field:
            fill = re.sub(r"\b(\w*uniform|normal|randint)\(", r"cpu::\1(", field["fill"])
            yield f"for (long i = 0; i < count_{name} / {len(fields)}; i++)"
            yield f"    {name}[i * {len(fields)} + {k}] = (true_{kind})({fill});"


def program(case: dict[str, Any], side: str, text: str) -> str:
    text = re.sub(r"#include <cuda.*", "", text)
    text = re.sub(r"extern __shared__ (\w+) (\w+)\[\]", r"\1 *\2 = cpu::dynamic_shared", text)
    text = re.sub(r"(\w+(?:<\w+>)?)<<<(.*)>>>(\(.*\));", r"cpu::launch([&] { \1\3; }, \2);", text)
    source, run = text.split(RUN)
    lines = [source, "#define count(name) count_##name", "int main() {"]
    lines += [f"const auto {name} = {value};" for name, value in case["params"].items()]
    for name, buffer in case["buffers"].items():
        lines += buffer_statements(name, buffer, side)
    lines += ["{", run, "}"]
    lines += [f"cpu::check_guards({name}, count_{name});" for name in case["buffers"]]
    lines += [f"cpu::print({name}, count_{name});" for name in case["check"]]
    return "\n".join([*lines, "}"])


def build_and_run(code: str, wide: bool, folder: Path) -> list[Output] | None:
    """All outputs as one array, for each of two orders of the threads; None for a crash or hang.

    `folder` lies in the one that was given to precompile().
    """
    if wide:
        code = re.sub(r"\b(\d+\.\d*(?:e[-+]?\d+)?|\d+e[-+]?\d+)f?\b", r"\1L", code)
    binary = folder / "native"
    command = ["g++", *FLAGS, "-DWIDE" if wide else "-DPLAIN", "-o", str(binary)]
    command += ["-include", str(folder.parent / HEADER.name), "-x", "c++", "-"]
    built = subprocess.run(command, input=code, text=True, capture_output=True, check=False)
    if built.returncode:
        raise DoesNotCompile(built.stderr)
    try:
        runs = [
            subprocess.run([binary], env=order, capture_output=True, check=True, timeout=SECONDS)
            for order in ({}, {"BACKWARDS": "1"})
        ]
    except subprocess.SubprocessError:
        return None
    finally:
        binary.unlink()
    return [np.frombuffer(run.stdout) for run in runs]


def run_port(subject: Subject, text: str, wide: bool, folder: Path) -> list[Output] | None:
    return build_and_run(program(subject.case, "port", text), wide, folder)


def run_original(subject: Subject, folder: Path) -> list[Output] | None:
    seen: set[Path] = set()
    source = "".join(flatten(path, seen) for path in subject.originals)
    text = source + RUN + subject.case["original"]["run"]
    return build_and_run(program(subject.case, "original", text), False, folder)


def change(runs: list[Output] | None, baseline: Output) -> float:
    """The largest change of an element, relative to its own size plus the median size."""
    if runs is None or not np.isfinite(runs).all():
        return np.inf
    scale = np.abs(baseline) + np.median(np.abs(baseline))
    return float(np.max(np.abs(np.array(runs) - baseline) / scale))


def strays(runs: list[Output] | None) -> bool:
    """Whether it crashed, hung, or gave an output that comes from outside a buffer."""
    return runs is None or any(
        (np.isnan(run) & (run.view(np.uint64) & np.uint64(1 << 50) != 0)).any() for run in runs
    )
