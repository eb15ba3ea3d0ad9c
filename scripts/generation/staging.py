"""Writes ports as cases. Those of a batch differ in nothing that a compiler sees."""

import json
import struct
from fractions import Fraction
from pathlib import Path

from .ports import Port
from .programs import ELEMENTS, Program
from .tree import Node, c_text, cast, entries_of, type_of, walk

FORMATS = {"int": ".0f", "float": ".9g", "double": ".17g"}
PACKINGS = {"int": "i", "float": "f", "double": "d"}


def case_name(port: Port) -> str:
    return f"port-{port.number:04}"


def text_of(number: Fraction, type: str) -> str:
    return format(float(number), FORMATS[type])


def buffer_names(program: Program) -> list[str]:
    kind = program.port_type if program.port_type == program.original_type else "mixed"
    return [f"x_{kind}", f"y_{kind}", "out_int" if program.is_integer else f"out_{kind}"]


def function(name: str, node: Node, program: Program, is_kernel: bool) -> str:
    real = program.port_type if is_kernel else program.original_type
    tables = dict.fromkeys(entries_of(part) for part in walk(node) if part.op == "table")
    names = {entries: f"{name}_w{k}" for k, entries in enumerate(tables)}
    outside = inside = ""
    for entries, table in names.items():
        typed = (e if type_of(e, real) == real else cast("real", e) for e in entries.args)
        declared = f"{real} {table}[] = {{{', '.join(c_text(e, real, {}) for e in typed)}}};\n"
        if any(entry.args for entry in entries.args):
            inside += f"    const {declared}"
        else:
            outside += f"{'__constant__' if is_kernel else 'static const'} {declared}"
    output = "int" if program.is_integer else real
    each = "int i = threadIdx.x;\n    if (i < n)" if is_kernel else "for (int i = 0; i < n; i++)"
    return (
        f"\n{outside}{'__global__ ' * is_kernel}void {name}"
        f"(const {real} *x, const {real} *y, {output} *out, {real} p, int n)\n"
        f"{{\n{inside}    {each}\n        out[i] = {c_text(node, real, names)};\n}}\n"
    )


def run_block(selector: str, callees: dict[int, tuple[str, Program]]) -> str:
    calls = {
        number: f"{callee}({', '.join(buffer_names(program))}, p_{program.inputs.param_type}, n);"
        for number, (callee, program) in callees.items()
    }
    if len(calls) == 1:
        return calls.popitem()[1]
    cases = " ".join(f"case {number}: {call} break;" for number, call in calls.items())
    return f"switch ({selector}) {{ {cases} }}"


def buffers(programs: list[Program], chosen: Program) -> dict[str, dict[str, str]]:
    """Those of the other programs are declared, and stay unused."""
    declared = {}
    for program in programs:
        types = {"type": program.port_type}
        if program.original_type != program.port_type:
            types["original_type"] = program.original_type
        for name in buffer_names(program):
            declared[name] = ({"type": "int"} if name == "out_int" else types) | {"count": "n"}
    for name in buffer_names(chosen)[:2]:
        declared[name] |= {"file": "inputs.csv", "column": name[0]}
    return declared


def write_data(folder: Path, port: Port) -> dict[str, object]:
    """Returns what the check needs beside its budget."""
    program = port.program
    rows = zip(program.inputs.x, program.inputs.y, strict=True)
    lines = [",".join(text_of(number, program.port_type) for number in row) for row in rows]
    (folder / "inputs.csv").write_text("\n".join(["x,y", *lines, ""]))
    if not program.golden:
        return {}
    path = folder / f"golden.{program.golden}"
    type = "int" if program.is_integer else program.original_type
    if program.golden == "txt":
        path.write_text("".join(text_of(number, type) + "\n" for number in port.native))
        return {"golden": path.name}
    numbers = map(int if program.is_integer else float, port.native)
    path.write_bytes(struct.pack(f"<{len(port.native)}{PACKINGS[type]}", *numbers))
    return {"golden": {"file": path.name, "type": type}}


def write_batch(folder: Path, ports: list[Port]) -> list[Path]:
    """Returns each port's case. All have the same files, as the cache asks, under `folder`."""
    programs = list({port.program.number: port.program for port in ports}.values())
    originals = [program for program in programs if not program.golden]
    kernels = "".join(function(f"port_{p.number}", p.expression, p.program, True) for p in ports)
    functions = "".join(function(f"original_{p.number}", p.original, p, False) for p in originals)
    launches = {p.number: (f"port_{p.number}<<<1, {ELEMENTS}>>>", p.program) for p in ports}
    calls = {p.number: (f"original_{p.number}", p) for p in originals}
    places = [folder / case_name(port) for port in ports]
    for port, place in zip(ports, places, strict=True):
        place.mkdir(parents=True)
        program, param = port.program, float(port.program.inputs.param)
        params = {"n": ELEMENTS, "p_float": f"{param}f", "p_double": param}
        case: dict[str, object] = {
            "description": f"{port.label.name}: {program.family}, {port.kind}",
            "params": params | {"which_port": port.number, "which_original": program.number},
            "buffers": buffers(programs, program),
            "port": {"source": "port.cu", "run": run_block("which_port", launches)},
            "check": {buffer_names(program)[2]: port.budget | write_data(place, port)},
        }
        (place / "port.cu").write_text("#include <math.h>\n" + kernels)
        if not program.golden:
            case["original"] = {"source": "original.c", "run": run_block("which_original", calls)}
            (place / "original.c").write_text("#include <math.h>\n" + functions)
        # JSON is YAML.
        lines = [f"{key}: {json.dumps(value)}\n" for key, value in case.items()]
        (place / "case.yaml").write_text("".join(lines))
    return places
