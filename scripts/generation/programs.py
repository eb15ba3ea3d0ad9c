"""Draws originals, their inputs and their budgets."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from random import Random

from .arithmetic import Inputs, constant, nearest, ulp
from .tree import (
    COMPARISONS,
    INDEX,
    PI,
    ROUNDINGS,
    Node,
    P,
    X,
    Y,
    cast,
    integer,
    is_constant,
    literal,
    make,
    walk,
)

ELEMENTS = 32
DECIMALS = ("0.1", "0.2", "0.3", "0.7", "0.05", "0.6", "1.1", "2.4", "0.9", "1.7", "0.001", "3.3")
DYADICS = ("0.25", "0.5", "0.75", "1", "1.5", "2", "3", "4")
ONE, TWO = literal("1"), literal("2")


@dataclass(frozen=True)
class Program:
    number: int
    family: str
    original: Node
    inputs: Inputs
    port_type: str
    original_type: str
    is_integer: bool
    # The suffix of the file that holds the original's results in its place, if one does.
    golden: str


def root(node: Node) -> Node:
    return make("sqrt", node)


def ratio(top: int, bottom: int) -> Node:
    return make("/", literal(str(top)), literal(str(bottom)))


def factors(text: str) -> list[tuple[str, Node]]:
    """Of "a /b": multiply by a, and divide by b."""
    named = {"pi": PI, "sqrt2pi": root(make("*", TWO, PI)), "sqrtpi": root(PI)}
    named |= {f"sqrt{n}": root(literal(str(n))) for n in (2, 3, 5)}
    words = [("/" if word[0] == "/" else "*", word.lstrip("/")) for word in text.split()]
    return [(op, named.get(word) or literal(word)) for op, word in words]


CONSTANTS = (
    "4 /3 pi",
    "/sqrt2pi",
    "pi /180",
    "180 /pi",
    "2 /sqrtpi",
    "sqrt3 /4",
    "pi pi /6",
    "sqrt2 /12",
    "15 /16 /pi",
    "315 /64 /pi",
    "sqrt5 /7 /sqrt2",
    "1.380649e-23 /1.602176634e-19",
    "8.314462618 /0.0289647",
    "6.62607015e-34 299792458 /1.380649e-23",
    "/4 /pi /8.8541878128e-12",
    "6.6743e-11 5.972e24 /6.371e6 /6.371e6",
    "1.67262192e-27 /9.1093837e-31",
    "287.05 /1004.5",
    "0.5 1.225 0.47 pi",
    "9.80665 /101325 13595.1",
    "2 pi /86400 /365.25",
)


def gauss_weights() -> list[Node]:
    shift = make("*", literal("13"), root(literal("70")))
    outer, inner = (make("/", make(op, literal("322"), shift), literal("900")) for op in "-+")
    return [outer, inner, ratio(128, 225), inner, outer]


TABLES = (
    gauss_weights(),
    [ratio(5, 9), ratio(8, 9), ratio(5, 9)],
    [ratio(top, 90) for top in (7, 32, 12, 32, 7)],
    [ratio(4, 9), ratio(1, 9), ratio(1, 36)],
    [ratio(205, 72), ratio(8, 5), ratio(1, 5), ratio(8, 315), ratio(1, 560)],
    [ratio(35, 384), ratio(500, 1113), ratio(125, 192), ratio(2187, 6784), ratio(11, 84)],
    [make("/", make(op, literal("18"), root(literal("30"))), literal("36")) for op in "-++-"],
)


def number(chance: Random) -> Node:
    """Some are doubles in float code, as people write them."""
    text = chance.choice(chance.choice((DECIMALS, DECIMALS, DYADICS)))
    return literal(text, "double" if chance.random() < 0.1 else "real")


def smooth(chance: Random, depth: int) -> Node:
    if not depth:
        return chance.choice((X, X, Y))
    left = smooth(chance, depth - 1)
    op = chance.choice("+-**/")
    if op == "/":
        return make(op, left, chance.choice((number(chance), make("+", ONE, make("*", Y, Y)))))
    return make(op, left, chance.choice((number(chance), P, smooth(chance, depth - 1))))


def choose(chance: Random, left: Node, right: Node) -> Node:
    condition = make(chance.choice(COMPARISONS[:4] * 3 + COMPARISONS[4:]), left, right)
    taken = smooth(chance, chance.randrange(3))
    others = (literal("0"), right, number(chance), make("neg", taken), smooth(chance, 1))
    return make("?", condition, taken, chance.choice(others))


def threshold(chance: Random) -> Node:
    left = chance.choice((X, X, X, make("fabs", X), make("neg", X)))
    return choose(chance, left, chance.choice((number(chance), number(chance), P, Y)))


def tie(chance: Random) -> Node:
    lefts = (
        make(chance.choice("+-*"), X, Y),
        make(chance.choice("+-*/"), X, number(chance)),
        make("*", INDEX, chance.choice((number(chance), P))),
        make("+", make("*", X, X), make("*", Y, Y)),
    )
    return choose(chance, chance.choice(lefts), chance.choice((number(chance), P, ONE)))


def product(chance: Random) -> Node:
    """A constant's factors stand together, or are scattered among the variables."""
    parts = factors(chance.choice(CONSTANTS))
    if chance.random() < 0.3:
        parts = [(chance.choice("*/"), literal(str(chance.randrange(3, 200)))) for _ in range(2)]
        parts += factors(chance.choice(("pi", "/pi", "sqrt2", "/sqrt3", "9.81")))
    is_scattered = chance.random() < 0.5
    for _ in range(chance.randint(1, 3)):
        place = chance.randint(0, len(parts)) if is_scattered else len(parts)
        parts.insert(place, ("*", smooth(chance, chance.choice((0, 0, 1)))))
    first = parts.pop(0)[1] if parts[0][0] == "*" else ONE
    return reduce(lambda left, part: make(part[0], left, part[1]), parts, first)


def table(chance: Random) -> Node:
    entries = chance.choice(TABLES)
    if chance.random() < 0.4:
        weight = make("table", make("%", INDEX, integer(len(entries))), *entries)
        return make("*", weight, smooth(chance, 1))
    points = [make("+", X, make("*", integer(k), Y)) for k in range(len(entries))]
    terms = [make("*", make("table", integer(k), *entries), at) for k, at in enumerate(points)]
    return reduce(lambda left, term: make("+", left, term), terms)


def clamp(chance: Random) -> Node:
    inner, outer = chance.sample(("fmin", "fmax"), 2)
    limited = make(
        inner, smooth(chance, chance.randrange(2)), chance.choice((number(chance), P, Y))
    )
    limit = make("neg", number(chance)) if outer == "fmax" else literal("3.5")
    return chance.choice(
        (limited, make(outer, limited, limit), make("-", limited, smooth(chance, 0)))
    )


def scaled(chance: Random) -> Node:
    start = chance.choice((X, X, make("-", X, number(chance)), cast("real", INDEX)))
    step = chance.choice((number(chance), P, literal("10")))
    return chance.choice((X, make("*", start, step), make("/", start, step)))


def step(chance: Random) -> Node:
    argument = scaled(chance)
    whole = make(chance.choice(ROUNDINGS), argument)
    return chance.choice((whole, make("-", argument, whole), make("*", whole, number(chance))))


def bin_number(chance: Random) -> Node:
    argument = scaled(chance)
    shapes = (argument, make("+", argument, literal("0.5")), make("floor", argument))
    whole = cast("int", chance.choice(shapes))
    return chance.choice((whole, make(chance.choice("/%"), whole, integer(chance.randint(2, 5)))))


def conversion(chance: Random) -> Node:
    wide = make("*", cast("double", X), chance.choice((Y, literal("0.1", "double"))))
    return chance.choice(
        (
            make("*", cast("real", bin_number(chance)), number(chance)),
            make("-", X, cast("real", cast("int", X))),
            cast("real", make("+", wide, number(chance))),
            make("*", cast("real", cast("float", smooth(chance, 1))), Y),
            choose(chance, cast("float", X), number(chance)),
        )
    )


def decades(chance: Random) -> Node:
    square = make("*", X, X)
    shapes = (
        make("exp", make("neg", make("*", INDEX, number(chance)))),
        make("*", X, make("exp", make("neg", cast("real", INDEX)))),
        make("*", square, Y),
        make("/", X, make("+", ONE, square)),
        make("+", make("*", X, number(chance)), square),
        root(make("+", square, make("*", Y, Y))),
    )
    return make("*", chance.choice(shapes), number(chance))


FAMILIES: tuple[Callable[[Random], Node], ...] = (
    *(threshold, threshold, tie, product, product, table),
    *(clamp, step, bin_number, conversion, decades),
)


def column(chance: Random, marks: list[Fraction], type: str, is_wide: bool) -> tuple[Fraction, ...]:
    """Marks and their neighbours first, and then round and random numbers."""
    near = [nearest(mark, type) for mark in marks if mark]
    values = [v for mark in near for v in (mark, mark + ulp(mark, type), mark - ulp(mark, type))]
    values = values[: ELEMENTS // 2] + [-mark for mark in near[:2]]
    grids = chance.choice(((4,), (4, 10), (4, 10, 2**60), (2**60,)))
    while len(values) < ELEMENTS:
        grid = chance.choice(grids)
        value = Fraction(chance.randint(-4 * grid, 4 * grid), grid)
        values.append(nearest(value * Fraction(10) ** (is_wide * chance.randint(-7, 3)), type))
    chance.shuffle(values)
    return tuple(values)


def draw_program(chance: Random, serial: int) -> Program:
    family = chance.choice(FAMILIES)
    original = family(chance)
    if family is not bin_number and chance.random() < 0.3:
        original = make(chance.choice("+*"), original, chance.choice(FAMILIES)(chance))
    port_type, original_type = chance.choice(
        (("float", "float"), ("float", "float"), ("double", "double"), ("float", "double"))
    )
    param = chance.choice(DECIMALS + DYADICS[:3])
    compared = [n.args[1] for n in walk(original) if n.op in (*COMPARISONS, "fmin", "fmax")]
    others = [n for n in walk(original) if n.op == "literal" and n.type != "int" and n != PI]
    marks = [constant(n) for n in compared + others[:2] if is_constant(n)]
    marks = [Fraction(param)] * (P in walk(original)) + [mark for mark in marks if 1e-4 < mark < 10]
    is_wide = family is decades or (family in (product, table) and chance.random() < 0.3)
    x = column(chance, list(dict.fromkeys(marks)), port_type, is_wide)
    y = column(chance, marks[:1], port_type, is_wide)
    y = tuple(a if chance.random() < 0.15 else b for a, b in zip(x, y, strict=True))
    inputs = Inputs(x, y, param, chance.choice((original_type, "double")))
    is_golden = chance.random() < (0.6 if family is decades else 0.15)
    golden = chance.choice(("txt", "bin")) if is_golden else ""
    name, is_integer = family.__name__.replace("_", " "), family is bin_number
    return Program(serial, name, original, inputs, port_type, original_type, is_integer, golden)


def draw_budget(chance: Random, program: Program, scale: float) -> dict[str, float]:
    if program.is_integer:
        return {}
    ulps = chance.choice((1, 4, 16, 64))
    share = float(f"{ulps * float(ulp(Fraction(1), program.port_type)):.0e}")
    absolute = float(f"{share * scale:.0e}")
    budgets: list[dict[str, float]] = [{"ulp": ulps}, {"ulp": ulps}, {"rel": share}, {}]
    budgets += [{"abs": absolute}, {"norm": share}, {"ulp": ulps, "abs": absolute}]
    if not program.golden:
        budgets.append({"rel": share, "outliers": 0.05})
    return chance.choice(budgets)
