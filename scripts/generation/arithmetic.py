"""Evaluates expressions in rationals: exactly, and with each operation rounded as IEEE 754 says."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass, field
from decimal import Context, Decimal
from enum import Enum, auto
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from .tree import COMPARISONS, ROUNDINGS, Node, spelling, type_of, walk

BITS = {"float": 24, "double": 53}
LARGEST_EXPONENT = {"float": 120, "double": 1000}
LONG_DIGITS = {"float": 7, "double": 15}
DIGITS = Context(prec=70)
PI = Fraction("3.141592653589793238462643383279502884197169399375105820974944592307816")
HALF = Fraction(1, 2)


class Undefined(Exception):
    """A result is not a normal number, or is an integer that a float would round."""


class Reading(Enum):
    # Exact operations. Literals and the param mean their text, or what they were folded from; but a
    # comparison or a floor of operands that nothing has rounded goes as it does in the program.
    MEANT = auto()
    # Exact operations on the binary values of literals and the param.
    STORED = auto()
    WRITTEN = auto()
    # As written, but a sum takes in a product unrounded. The two differ where it has two.
    FUSED_LEFT = auto()
    FUSED_RIGHT = auto()


EXACT = (Reading.MEANT, Reading.STORED)
FUSED = (Reading.FUSED_LEFT, Reading.FUSED_RIGHT)
AS_WRITTEN = (Reading.WRITTEN, *FUSED)


class Value(NamedTuple):
    number: Fraction
    # As written only: a first-order bound on the error, given the branches that were taken.
    bound: float = 0
    rounded: bool = False


@dataclass(frozen=True)
class Inputs:
    x: tuple[Fraction, ...] = (Fraction(0),)
    y: tuple[Fraction, ...] = (Fraction(0),)
    param: str = "0"
    param_type: str = "double"


@cache
def power_of_two(exponent: int) -> Fraction:
    return Fraction(2) ** exponent


def ulp(number: Fraction, type: str) -> Fraction:
    if type == "int" or not number:
        return Fraction(0)
    return power_of_two(math.frexp(number)[1] - BITS[type])


def nearest(number: Fraction, type: str) -> Fraction:
    if type == "int":
        if abs(number) > 2**24:
            raise Undefined
        return Fraction(math.trunc(number))
    top, bottom = number.as_integer_ratio()
    if top and abs(top.bit_length() - bottom.bit_length()) > LARGEST_EXPONENT[type]:
        raise Undefined
    if top.bit_length() <= BITS[type] and bottom.bit_count() == 1:
        return number
    spacing = ulp(number, type)
    return round(number / spacing) * spacing


def in_decimal(function: Callable[[Decimal], Decimal]) -> Callable[[Fraction], Fraction]:
    return cache(lambda a: Fraction(function(DIGITS.divide(a.numerator, a.denominator))))


OPERATIONS: dict[str, Callable[..., Fraction | int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": lambda a, b: a - b * math.trunc(a / b),
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
    "neg": operator.neg,
    "cast": lambda a: a,
    "?": lambda condition, a, b: a if condition else b,
    "table": lambda index, *entries: entries[int(index)],
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "round": lambda a: math.trunc(a + HALF if a > 0 else a - HALF),
    "rint": round,
    "fabs": abs,
    "fmin": min,
    "fmax": max,
    "fma": lambda a, b, c: a * b + c,
    "sqrt": in_decimal(DIGITS.sqrt),
    "exp": in_decimal(DIGITS.exp),
}


def inherited_bound(op: str, result: float, operands: tuple[Value, ...]) -> float:
    sizes, bounds = [abs(float(v.number)) for v in operands], [v.bound for v in operands]
    match op:
        case "*" | "fma":
            return sizes[0] * bounds[1] + sizes[1] * bounds[0] + sum(bounds[2:])
        case "/":
            return (bounds[0] + result * bounds[1]) / sizes[1]
        case "sqrt":
            return bounds[0] / (2 * result) if result else math.sqrt(bounds[0])
        case "exp":
            return result * bounds[0]
        case "table":
            return bounds[1 + int(operands[0].number)]
    return 0.0 if op in ROUNDINGS else sum(bounds)


def as_written(op: str, type: str, exact: Fraction, operands: tuple[Value, ...]) -> Value:
    if op == "?":
        operands = operands[0], operands[1 if operands[0].number else 2]
    number = nearest(exact, type)
    rounded = any(value.rounded for value in operands)
    if type == "int":
        return Value(number, 0, rounded)
    size = abs(float(number))
    # A GPU's exp is good to 2 ULP.
    half_ulps = 4 if op == "exp" else int(number != exact)
    bound = inherited_bound(op, size, operands) + half_ulps * size * 2.0 ** -BITS[type]
    return Value(number, bound, rounded or half_ulps > 0)


def has_sum_of_product(node: Node) -> bool:
    return any(arg.op == "*" for part in walk(node) if part.op in ("+", "-") for arg in part.args)


@dataclass(frozen=True)
class Side:
    """Code whose real type is `real`, on one program's inputs."""

    inputs: Inputs
    real: str
    known: dict[tuple[Node, Reading], list[Value]] = field(default_factory=dict)

    def values(self, node: Node, reading: Reading) -> list[Value]:
        if reading in FUSED and not has_sum_of_product(node):
            reading = Reading.WRITTEN
        if (node, reading) not in self.known:
            try:
                compute = self.operation if node.args else self.leaf
                self.known[node, reading] = compute(node, reading)
            except (ArithmeticError, IndexError) as error:
                raise Undefined from error
        return self.known[node, reading]

    def leaf(self, node: Node, reading: Reading) -> list[Value]:
        count, type = len(self.inputs.x), type_of(node, self.real)
        if node.op in ("x", "y", "i"):
            column = range(count) if node.op == "i" else getattr(self.inputs, node.op)
            return [Value(Fraction(number)) for number in column]
        text = self.inputs.param if node.op == "p" else spelling(node, self.real)
        meant = PI if text == "M_PI" else Fraction(text)
        if reading == Reading.MEANT:
            return [Value(constant(node.means) if node.means else meant)] * count
        stored = nearest(nearest(meant, self.inputs.param_type) if node.op == "p" else meant, type)
        if type == "int":
            return [Value(stored)] * count
        # A long literal may stand for anything within 4 ULP.
        is_long = len(text.partition("e")[0].replace(".", "").lstrip("0")) >= LONG_DIGITS[type]
        doubt = 4 * ulp(stored, type) if is_long else 0
        return [Value(stored, float(abs(stored - meant) + doubt))] * count

    def operation(self, node: Node, reading: Reading) -> list[Value]:
        type, function = type_of(node, self.real), OPERATIONS[node.op]
        columns = [self.values(arg, reading) for arg in node.args]
        if reading in FUSED:
            self.fuse(node, reading, columns)
        rows = list(zip(*columns, strict=True))
        exact = [Fraction(function(*(value.number for value in row))) for row in rows]
        if reading in AS_WRITTEN:
            return [as_written(node.op, type, *pair) for pair in zip(exact, rows, strict=True)]
        if type == "int":
            exact = [nearest(number, type) for number in exact]
        if reading == Reading.MEANT and (type == "int" or node.op in (*COMPARISONS, *ROUNDINGS)):
            written = self.values(node, Reading.WRITTEN)
            exact = [a if b.rounded else b.number for a, b in zip(exact, written, strict=True)]
        return [Value(number) for number in exact]

    def fuse(self, node: Node, reading: Reading, columns: list[list[Value]]) -> None:
        type = type_of(node, self.real)
        if node.op not in ("+", "-") or type == "int":
            return
        for k in (0, 1) if reading == Reading.FUSED_LEFT else (1, 0):
            term = node.args[k]
            if term.op == "*" and type_of(term, self.real) == type:
                factors = (self.values(arg, reading) for arg in term.args)
                columns[k] = [
                    product._replace(number=a.number * b.number)
                    for product, a, b in zip(columns[k], *factors, strict=True)
                ]
                return


@cache
def constant(node: Node) -> Fraction:
    """What an expression without inputs means."""
    return Side(Inputs(), "double").values(node, Reading.MEANT)[0].number
