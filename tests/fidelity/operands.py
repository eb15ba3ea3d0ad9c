"""Seeded operands: edge values, every pair of them, and random ones of several kinds."""

import random
from functools import cache

import numpy as np

COUNT = 1024
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}  # exponent, fraction


def width(kind):
    """The bits that an operand of this kind fills."""
    if kind.endswith("x2") or not kind[-1].isdigit():
        return 32
    return int(kind.removeprefix("unit.").lstrip("bfsu"))


def values(kind, bits):
    """Bits as doubles."""
    if kind == "bf16":
        kind, bits = "f32", bits << np.uint64(16)
    size = width(kind) // 8
    with np.errstate(invalid="ignore"):
        return bits.astype(f"u{size}").view(f"f{size}").astype(float)


def float_edges(kind):
    exponent, fraction = FLOATS[kind]
    normal, one = 1 << fraction, (2 ** (exponent - 1) - 1) << fraction
    infinity = (2**exponent - 1) << fraction
    powers = [min(one + k * normal, infinity - normal) for k in (-1, 31, 63)]
    signed = [0, 1, normal - 1, normal, one - 1, one, infinity - 1, infinity, *powers]
    sign = 1 << (exponent + fraction)
    return [*signed, *(bits | sign for bits in signed), one + 1, infinity + normal // 2]


def random_float(kind, draw):
    """Short fractions make ties, and extreme exponents make overflows and subnormals."""
    exponent, fraction = FLOATS[kind]
    bias = 2 ** (exponent - 1) - 1
    spans = [(bias - 2, 4), (bias - 2, 4), (bias - 6, 16), (bias - 26, 92), (0, 4), (1, 2 * bias)]
    first, length = spans[draw(len(spans))]
    power = min(max(first + draw(length), 0), 2 * bias)
    dropped = draw(2) * draw(fraction + 1)
    digits = draw(2**fraction) >> dropped << dropped
    return (draw(2) << exponent | power) << fraction | digits


def unit_float(kind, draw):
    exponent, fraction = FLOATS[kind]
    power = 2 ** (exponent - 1) - 2 - draw(3)
    return (draw(2) << exponent | power) << fraction | draw(2**fraction)


def integer_edges(bits):
    tops = [2 ** min(k, bits - 1) - less for k in (7, 15, 24, 31, 63) for less in (0, 1)]
    return [n % 2**bits for n in (0, 1, 2, 3, -1, -2, -128, 255, 2 ** (bits - 1) + 1, *tops)]


def random_integer(bits, draw):
    value = draw(2**bits) >> draw(2) * draw(bits) << draw(2) * draw(bits)
    return (-value if draw(3) == 0 else value) % 2**bits


def recipe(kind):
    """The kind's edge values, and how to draw others."""
    if kind in FLOATS:
        return float_edges(kind), lambda draw: random_float(kind, draw)
    if kind.startswith("unit."):
        return [], lambda draw: unit_float(kind.removeprefix("unit."), draw)
    return {
        "count": ([0, 1, 15, 16, 31, 32, 33, 63, 64, 65, 255], lambda draw: draw(40)),
        "lane": ([], lambda draw: draw(32)),
        "pred": ([], lambda draw: draw(2)),
        "mostly": ([], lambda draw: int(draw(100) > 0)),
    }.get(kind) or (integer_edges(width(kind)), lambda draw: random_integer(width(kind), draw))


@cache
def column(kind, position):
    """Operand number `position`: each edge, then random values, and at the end all pairs of edges."""
    if kind.endswith("x2"):
        return column(kind[:-2], position) | column(kind[:-2], position ^ 1) << np.uint64(16)
    generator = random.Random(f"{kind} {position}")

    def draw(limit):
        return generator.getrandbits(96) % limit

    edges, fresh = recipe(kind)
    size = len(edges)
    shift = position * 5 % max(size, 1)
    singles = edges[shift:] + edges[:shift]
    pairs = [edges[(i, j, draw(size))[min(position, 2)]] for i in range(size) for j in range(size)]
    middle = [fresh(draw) for _ in range(COUNT - len(singles) - len(pairs))]
    return np.array(singles + middle + pairs, dtype=np.uint64)
