"""Edits of an expression: rewrites that keep its function, and slips that should change it.

Each gives the ways in which it can replace one node. Whether an edit did what it should is for
labels.py to say.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import reduce
from random import Random

from .arithmetic import LONG_DIGITS, constant, nearest, ulp
from .tree import (
    ARITHMETIC,
    COMPARISONS,
    ROUNDINGS,
    Node,
    X,
    Y,
    cast,
    integer,
    is_constant,
    literal,
    make,
    type_of,
)

Edit = Callable[[Node], Iterator[Node]]
ZERO, ONE = literal("0"), literal("1")
MIRRORED = dict(zip(COMPARISONS, (">", ">=", "<", "<=", "==", "!="), strict=True))
NEGATED = dict(zip(COMPARISONS, (">=", ">", "<=", "<", "!=", "=="), strict=True))


def is_real(node: Node) -> bool:
    return type_of(node, "float") != "int"


def spell(value: Fraction, type: str, more_digits: int) -> str:
    """To 7 digits or more for a float, 16 for a double, and within 3 ULP."""
    if Fraction(short := f"{float(value):.6g}") == value:
        return short + ".0" * short.isdigit()
    digits = min(LONG_DIGITS[type] + (type == "double") + more_digits, 17)
    text = f"{float(value):#.{digits}g}"
    is_near = abs(nearest(Fraction(text), type) - value) <= 3 * ulp(value, type)
    return text if is_near else spell(value, type, more_digits + 1)


def foldings(node: Node) -> Iterator[Node]:
    if 1e-30 < (value := constant(node)) < 1e30:
        for more in range(3):
            spellings = spell(value, "float", more), spell(value, "double", more)
            yield Node("literal", spellings=spellings, means=node)


def factors_of(node: Node, op: str = "*") -> Iterator[tuple[str, Node]]:
    if node.op in ("*", "/") and is_real(node) and op == "*":
        yield from factors_of(node.args[0])
        yield from factors_of(node.args[1], node.op)
    else:
        yield op, node


def multiply(first: Node, parts: list[tuple[str, Node]]) -> Node:
    return reduce(lambda left, part: make(part[0], left, part[1]), parts, first)


def fold_all(chance: Random, node: Node, tables: dict[Node, Node]) -> Node:
    """Gathers each product's constants into one literal, and so each entry of a table."""
    if not node.args or not is_real(node):
        return node
    if is_constant(node) and node.op != "table":
        return tables.setdefault(node, chance.choice([*foldings(node)] or [node]))
    parts = list(factors_of(node))
    fixed = [part for part in parts if is_constant(part[1]) and part[1].op != "table"]
    if len(fixed) > 1 or any(op == "/" for op, _ in fixed):
        rest = [(op, fold_all(chance, n, tables)) for op, n in parts if (op, n) not in fixed]
        return multiply(fold_all(chance, multiply(ONE, fixed), tables), rest)
    return node._replace(args=tuple(fold_all(chance, arg, tables) for arg in node.args))


def commuted(node: Node) -> Iterator[Node]:
    if node.op in ("+", "*", "fmin", "fmax"):
        yield make(node.op, *reversed(node.args))


def reassociated(node: Node) -> Iterator[Node]:
    if node.op in ARITHMETIC and is_real(node) and node.args[0].op in ARITHMETIC:
        left, c = node.args
        a, b = left.args
        if (left.op in "+-") == (node.op in "+-") and is_real(b):
            yield make(left.op, make(node.op, a, c), b)
            if left.op in "+*":
                yield make(left.op, a, make(node.op, b, c))


def distributed(node: Node) -> Iterator[Node]:
    if node.op in ("*", "/") and is_real(node) and node.args[0].op in ("+", "-"):
        total, factor = node.args
        yield make(total.op, *(make(node.op, term, factor) for term in total.args))


def fused(node: Node) -> Iterator[Node]:
    if node.op in ("+", "-") and is_real(node):
        a, b = node.args
        if a.op == "*":
            yield make("fma", *a.args, b if node.op == "+" else make("neg", b))
        if b.op == "*" and node.op == "+":
            yield make("fma", *b.args, a)


def reciprocal(node: Node) -> Iterator[Node]:
    if node.op == "/" and is_real(node):
        inverse = make("/", ONE, node.args[1])
        for factor in [inverse, *(foldings(inverse) if is_constant(inverse) else ())]:
            yield make("*", node.args[0], factor)


def mirrored(node: Node) -> Iterator[Node]:
    if node.op in COMPARISONS:
        yield make(MIRRORED[node.op], *reversed(node.args))
    if node.op == "?":
        condition, a, b = node.args
        yield make("?", make(NEGATED[condition.op], *condition.args), b, a)


def rearranged_comparison(node: Node) -> Iterator[Node]:
    if node.op in COMPARISONS:
        left, right = node.args
        yield make(node.op, make("-", left, right), ZERO)
        if left.op in ("+", "-"):
            yield make(node.op, left.args[0], make("+-"[left.op == "+"], right, left.args[1]))


def other_function(node: Node) -> Iterator[Node]:
    match node.op, node.args:
        case "fmin" | "fmax", (a, b):
            for op in ("<", "<=") if node.op == "fmin" else (">", ">="):
                yield make("?", make(op, a, b), a, b)
        case "fabs", (a,):
            yield make("fmax", a, make("neg", a))
        case "floor" | "ceil", (a,):
            yield make("neg", make("ceil" if node.op == "floor" else "floor", make("neg", a)))
        case "trunc", (a,):
            yield cast("real", cast("int", a))
        case "cast", (a,) if node.type == "int":
            yield cast("int", make("trunc", a))


def widened(node: Node) -> Iterator[Node]:
    if node.op in ARITHMETIC and is_real(node):
        yield cast("real", make(node.op, cast("double", node.args[0]), node.args[1]))


def narrowed_literal(node: Node) -> Iterator[Node]:
    if node.op == "literal" and node.type == "double":
        yield cast("real", node) if node.spellings[0] == "M_PI" else node._replace(type="real")


def wrong_strictness(node: Node) -> Iterator[Node]:
    if node.op in COMPARISONS[:4]:
        yield make(node.op[0] if "=" in node.op else node.op + "=", *node.args)


def wrong_constant(node: Node) -> Iterator[Node]:
    if node.op == "literal" and is_real(node) and (value := float(constant(node))):
        for in_float, in_double in (1e-2, 1e-2), (-1e-3, -1e-6), (1e-4, 1e-9), (-2e-5, -1e-12):
            yield Node(
                "literal",
                spellings=(f"{value * (1 + in_float):#.7g}", f"{value * (1 + in_double):#.16g}"),
            )


def constant_cut_short(node: Node) -> Iterator[Node]:
    if node.means or node.spellings[0] == "M_PI":
        value = constant(node)
        for digits in 3, 4, 5:
            text = f"{float(value):.{digits}g}"
            if abs(Fraction(text) - value) > 16 * ulp(value, "float"):
                yield literal(text)


def wrong_rounding(node: Node) -> Iterator[Node]:
    if node.op in ROUNDINGS:
        yield from (make(op, *node.args) for op in ROUNDINGS if op != node.op)
    if node.op == "cast" and node.type == "int":
        yield from (cast("int", make(op, *node.args)) for op in ("floor", "rint"))


def min_for_max(node: Node) -> Iterator[Node]:
    if node.op in ("fmin", "fmax"):
        yield make("fmin" if node.op == "fmax" else "fmax", *node.args)


def dropped_term(node: Node) -> Iterator[Node]:
    if node.op in ("+", "-", "fabs", "fmin", "fmax"):
        yield node.args[0]


def wrong_sign(node: Node) -> Iterator[Node]:
    if node.op in ("+", "-"):
        yield make("+-"[node.op == "+"], *node.args)


def wrong_input(node: Node) -> Iterator[Node]:
    if node in (X, Y):
        yield Y if node == X else X


def integer_division(node: Node) -> Iterator[Node]:
    if node.op == "/" and is_real(node) and all(arg.op == "literal" for arg in node.args):
        values = [constant(arg) for arg in node.args]
        if all(value.denominator == 1 and value < 1000 for value in values):
            yield cast("real", make("/", *(integer(int(value)) for value in values)))


def swapped_weights(node: Node) -> Iterator[Node]:
    if node.op == "table":
        index, first, second, *rest = node.args
        yield make("table", index, second, first, *rest)


def spoilt_when_small(node: Node, limit: str) -> Iterator[tuple[str, Node]]:
    is_small = make("<", make("fabs", node), literal(limit))
    yield "wrong sign when small", make("?", is_small, make("neg", node), node)
    yield "zero when small", make("?", is_small, ZERO, node)


REWRITES: tuple[Edit, ...] = (
    *(commuted, reassociated, distributed, fused, reciprocal, mirrored),
    *(rearranged_comparison, other_function, widened, narrowed_literal),
)
# The first of these are what the mutants of shipped cases lack, so they come up more often.
SLIPS: tuple[Edit, ...] = (
    *(wrong_strictness, wrong_rounding) * 5,
    *(wrong_constant, constant_cut_short, min_for_max) * 2,
    *(dropped_term, wrong_sign, wrong_input, integer_division, swapped_weights),
)


def everywhere(edit: Edit, node: Node) -> Iterator[Node]:
    """Each way to make the edit at one place."""
    yield from edit(node)
    for k, arg in enumerate(node.args):
        for edited in everywhere(edit, arg):
            yield node._replace(args=(*node.args[:k], edited, *node.args[k + 1 :]))


def edit_once(chance: Random, edits: tuple[Edit, ...], node: Node) -> tuple[str, Node]:
    for edit in chance.sample(edits, len(edits)):
        if results := list(everywhere(edit, node)):
            return edit.__name__.replace("_", " "), chance.choice(results)
    return "copied", node
