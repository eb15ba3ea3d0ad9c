"""Slips in a port's integers: its bounds, guards, strides and launches."""

import re
from collections.abc import Iterator

from mutation.edits import Edit, code_of, replacing
from mutation.subject import RUN, Subject

# Not a member, a call, an array or a declaration's own name.
USE = r"(?<![\w.])(?<!int ){}(?![\w.(\[]| [-+*/]?= |\+\+)"


def in_group(kind: str, code: str, pattern: str, *forms: str) -> Iterator[Edit]:
    """Puts each form in the place of the pattern's first group, which `{}` stands for."""
    for found in re.finditer(pattern, code):
        for form in forms:
            yield Edit(kind, found.start(1), found.end(1), form.format(found[1]))


def loop_bounds(code: str) -> Iterator[Edit]:
    yield from in_group("start a loop late", code, r"for \(int \w+ = (0);", "1")
    yield from in_group("start a loop late", code, r"for \(int \w+ = (?!0;)([^;]+);", "{} + 1")
    yield from in_group("stop a loop early", code, r"for \([^;]*; \w+ <=? ([^;&]+)[;&]", "{} - 1")
    yield from in_group("stop a loop early", code, r"for \([^;]*; \w+ > (0);", "1")
    yield from in_group("stop a loop early", code, r"for \(int \w+ = (16);", "8")
    yield from in_group("change a step", code, r"for \(.*; \w+ [+*/]= (.+)\)", "2 * {}", "{} + 1")
    yield from in_group("change a step", code, r"for \(.*; \w+(\+\+)\)", " += 2")


def guards(code: str) -> Iterator[Edit]:
    kind, bound = "tighten a guard", r"([\w.]+(?: [-+*/] [\w.]+)*)"
    yield from in_group(kind, code, rf"(?m)^(?! *for).*? (?:<|>=) {bound}", "{} - 1")
    yield from in_group(kind, code, rf"(?:&&|\|\|) [^&|;]*? (?:<|>=) {bound}", "{} - 1")
    yield from in_group("change an equality", code, r" == (0)\b", "1")


def wrong_names(code: str) -> Iterator[Edit]:
    """Another int of the same function for a factor, divisor or term; and another axis."""
    for function in re.finditer(r"(?ms)^\w[^;{]*\)\s*\{.*?^\}", code):
        text = function[0]
        names = sorted(set(re.findall(r"\bint (\w+)(?=[,)]| =)", text)))
        for name in names:
            for use in re.finditer(USE.format(name), text):
                around = text[use.start() - 2 : use.start()], text[use.end() : use.end() + 2]
                is_stride = any(re.search(r"[*/%]", side) for side in around)
                for other in names:
                    if other != name and text.index(f"int {other}") < use.start():
                        start = function.start() + use.start()
                        kind = "use another stride" if is_stride else "use another variable"
                        yield Edit(kind, start, start + len(name), other)
    axes = {"x": "y", "y": "x", "z": "y"}
    yield from replacing("use another axis", code, r"(?<=Idx\.|Dim\.)[xyz]", axes.__getitem__)


def offsets(code: str) -> Iterator[Edit]:
    kind = "shift a variable"
    yield from in_group(kind, code, r"(?m)^ +int \w+ = ([^;,?]+);", "{} + 1", "{} - 1")
    yield from in_group(kind, code, r"_sync\(\w+, \w+, (\w+)\)", "{} + 1", "{} / 2")
    for statement in re.finditer(r"(?m)^ +int \w+ = .*|\[[^\[\]]*\]", code):
        for term in re.finditer(r" [-+*] [\w.]+(?![\w.(\[])", statement[0]):
            start = statement.start() + term.start()
            yield Edit("drop a term", start, start + len(term[0]), "")


def launches(code: str) -> Iterator[Edit]:
    kind = "round a grid down"
    yield from in_group(kind, code, r"\([\w *]+?( \+ (?:\d+|\w+ - 1))\) / \w+", "")
    for launch in re.finditer(r">>>\((.*)\);", code):
        for last in re.finditer(r"(\w+), (\w+)$", launch[1]):
            start, end = launch.start(1) + last.start(), launch.end(1)
            yield Edit("change an argument", start, end, f"{last[2]}, {last[1]}")
            yield Edit("change an argument", start, end, f"{last[0]} - 1")


def slips(subject: Subject) -> Iterator[Edit]:
    code = code_of(subject)
    for make in (loop_bounds, guards, wrong_names, offsets):
        yield from make(code)
    run = subject.text.index(RUN) + len(RUN)
    yield from launches(code.ljust(run) + subject.text[run:])
