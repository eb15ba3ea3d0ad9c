"""Small edits to a port: mutations, meant to break it, and rewrites, meant not to.

Both are only candidates. A native run decides whether an edit compiles and what it does.
"""

import ast
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mutation.subject import Subject


@dataclass(frozen=True)
class Edit:
    kind: str
    start: int
    end: int
    new: str

    def apply(self, text: str) -> str:
        return text[: self.start] + self.new + text[self.end :]


def code_of(subject: Subject) -> str:
    """The editable code, with blanks for all else, so that offsets hold."""
    code = (
        " " * subject.editable.start + subject.text[subject.editable.start : subject.editable.stop]
    )
    return re.sub(r"//.*|#.*", lambda found: " " * len(found[0]), code)


def replacing(kind: str, code: str, pattern: str, new: Callable[[str], str]) -> Iterator[Edit]:
    for found in re.finditer(pattern, code):
        yield Edit(kind, found.start(), found.end(), new(found[0]))


def right_hand_sides(code: str) -> Iterator[tuple[int, str]]:
    for found in re.finditer(r"(?: [-+*/]?=|return) ", code):
        end, depth = found.end(), 0
        while depth >= 0 and (depth > 0 or code[end] not in ",;"):
            depth += (code[end] in "([{") - (code[end] in ")]}")
            end += 1
        yield found.end(), code[found.end() : end]


def operations(code: str) -> Iterator[tuple[ast.BinOp, range, Callable[[ast.expr], str]]]:
    """Each binary operation outside a subscript, its place, and a way to quote its parts.

    C's arithmetic is Python's once a few spellings are changed, each to one of the same length.
    """
    for start, text in right_hand_sides(code):
        python = re.sub(r"(?<=\d)f\b", "0", text).replace("->", ". ").replace("\n", " ")
        try:
            pending: list[ast.AST] = [ast.parse(python, mode="eval")]
        except SyntaxError:
            continue

        def quote(node: ast.expr, text: str = text) -> str:
            return f"({text[node.col_offset : node.end_col_offset]})"

        while pending:
            node = pending.pop()
            if not isinstance(node, ast.Subscript):
                pending += ast.iter_child_nodes(node)
            if isinstance(node, ast.BinOp) and node.end_col_offset:
                yield node, range(start + node.col_offset, start + node.end_col_offset), quote


SYMBOLS = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.Mod: "%"}


def symbol(node: ast.expr) -> str:
    return SYMBOLS.get(type(node.op), "") if isinstance(node, ast.BinOp) else ""


def exchanged(kind: str, code: str, symbols: tuple[str, ...]) -> Iterator[Edit]:
    for node, at, quote in operations(code):
        if symbol(node) in symbols:
            new = f"({quote(node.right)} {symbol(node)} {quote(node.left)})"
            yield Edit(kind, at.start, at.stop, new)


def fourth_digit(literal: str) -> str:
    digits = f"{float(literal.rstrip('f')):.8e}"
    changed = digits[:4] + str((int(digits[4]) + 1) % 10) + digits[5:]
    return changed + "f" * literal.endswith("f")


def mutations(subject: Subject) -> Iterator[Edit]:
    code = code_of(subject)
    yield from replacing(
        "flip a sign", code, r"(?<= )[-+](?==?\s)", {"+": "-", "-": "+"}.__getitem__
    )
    for shift in (" + 1]", " - 1]"):
        for found in re.finditer(r"(?<=\w)\]", code):
            yield Edit("shift an index", found.start(), found.end(), shift)
    literal = r"(?<![\w.])(?!0\.0f)(\d+\.\d+|\d+e-?\d+)f?|(?<![\w.])[1-9](?= [-*/] )"
    yield from replacing("change a fourth digit", code, literal, fourth_digit)
    yield from exchanged("swap operands", code, ("-", "/", "%"))
    yield from replacing("drop a barrier", code, r"__syncthreads\(\)", lambda _: "(void)0")
    looser = {"<": "<=", ">": ">=", ">=": ">", "<=": "<", "&&": "||", "||": "&&"}
    yield from replacing("loosen a guard", code, r"(?<= )([<>]=?|&&|\|\|)(?= )", looser.__getitem__)


def regrouped(code: str, fma: str, one: str) -> Iterator[Edit]:
    for node, at, quote in operations(code):
        outer, left, right = symbol(node), quote(node.left), quote(node.right)
        forms = {}
        if outer == "/":
            forms["by a reciprocal"] = f"{left} * ({one} / {right})"
        if isinstance(node.left, ast.BinOp):
            inner, a, b = symbol(node.left), quote(node.left.left), quote(node.left.right)
            if inner + outer in ("++", "+-", "**", "*/"):
                forms["reassociated"] = f"{a} {inner} ({b} {outer} {right})"
            if inner + outer in ("*+", "*-"):
                forms["fused"] = f"{fma}({a}, {b}, {outer}{right})"
            if inner + outer in ("+*", "-*"):
                forms["distributed"] = f"{a} * {right} {inner} {b} * {right}"
        if isinstance(node.right, ast.BinOp) and symbol(node.right) + outer in ("*+", "*-"):
            a, b = quote(node.right.left), quote(node.right.right)
            forms["fused"] = f"{fma}({outer}{a}, {b}, {left})"
        for kind, form in forms.items():
            yield Edit(kind, at.start, at.stop, f"({form})")


def unrolled(code: str) -> Iterator[Edit]:
    """Counted loops of one statement, two rounds at a time."""
    loop = r"for \((int (\w+) = [^;]*); ([^;]*); \2\+\+\)\n\s*(?!for|if)([^;{]*;)"
    for found in re.finditer(loop, code):
        first, counter, condition, body = found.groups()
        second = f"{counter}++; if ({condition}) {body}"
        new = f"for ({first}; {condition}; {counter}++) {{ {body} {second} }}"
        yield Edit("unrolled", found.start(), found.end(), new)


def resized(text: str) -> Iterator[Edit]:
    for found in re.finditer(r"\+ \d+\) / (\d+), \1>>>", text):
        for size in (32, 96, 160):
            new = f"+ {size - 1}) / {size}, {size}>>>"
            yield Edit("other block size", found.start(), found.end(), new)
    for found in re.finditer(r"(?:TILE|QUERIES|KEYS) = (\d+)", text):
        for size in (int(found[1]) // 2, int(found[1]) - 3, 2 * int(found[1])):
            yield Edit("other block size", found.start(1), found.end(1), str(size))


def rewrites(subject: Subject) -> Iterator[Edit]:
    code = code_of(subject)
    is_double = any(buffer.get("type") == "double" for buffer in subject.case["buffers"].values())
    yield from exchanged("commuted", code, ("+", "*"))
    yield from regrouped(code, *(("fma", "1.0") if is_double else ("fmaf", "1.0f")))
    yield from unrolled(code)
    yield from resized(subject.text)
