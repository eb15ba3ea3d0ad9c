"""Says which verdicts are right for a port, from its results in rationals alone."""

from dataclasses import dataclass
from fractions import Fraction

from .arithmetic import AS_WRITTEN, EXACT, Reading, Side, Value, nearest, ulp
from .programs import Program
from .tree import Node, P, cast, walk

# Roots and pi have 70 digits, so equal functions agree to this share of the largest output.
SAME = Fraction(1, 10**45)
# A wrong port's gap is so many times both sides' error bounds, and so many ULP. A golden array is
# allowed more, since nothing tells how it was computed.
MARGIN, ULPS = 8, 16
GOLDEN_MARGIN, GOLDEN_ULPS = 32, 512


class Ambiguous(Exception):
    """Says why the port gets no label."""


@dataclass(frozen=True)
class Label:
    name: str
    right: tuple[str, ...]


WRONG = Label("wrong", ("bug",))
UNROUNDED = Label("faithful, unrounded", ("pass",))
WITHIN = Label("faithful, within budget", ("pass",))
OVER = Label("faithful, over budget", ("drift",))
BORDERLINE = Label("faithful, borderline", ("pass", "drift"))
LABELS = (WRONG, UNROUNDED, WITHIN, OVER, BORDERLINE)

Element = dict[Reading, Value]


def results(program: Program, side: Side, node: Node) -> list[Element]:
    stored = cast("int" if program.is_integer else "real", node)
    columns = [side.values(stored, reading) for reading in Reading]
    return [dict(zip(Reading, row, strict=True)) for row in zip(*columns, strict=True)]


def gaps(port: Element, original: Element) -> list[Fraction]:
    """In each reading. The host's compiler fuses nothing."""
    return [
        abs(port[r].number - original[r if r in EXACT else Reading.WRITTEN].number) for r in Reading
    ]


def error(element: Element, reading: Reading = Reading.WRITTEN) -> Fraction:
    return max(abs(element[reading].number - element[exact].number) for exact in EXACT)


def bound(element: Element) -> Fraction:
    return Fraction(max(element[reading].bound for reading in AS_WRITTEN))


class Labeller:
    def __init__(self, program: Program) -> None:
        self.program = program
        self.sides = {type: Side(program.inputs, type) for type in ("float", "double")}
        self.original = results(program, self.sides[program.original_type], program.original)
        self.scale = max(abs(element[Reading.MEANT].number) for element in self.original)
        self.type = "int" if program.is_integer else program.port_type

    def port(self, node: Node) -> list[tuple[Element, Element]]:
        port = results(self.program, self.sides[self.program.port_type], node)
        return list(zip(port, self.original, strict=True))

    def allowed(self, budget: dict[str, float], original: Element) -> Fraction:
        want = abs(original[Reading.MEANT].number)
        units = {"ulp": ulp(want, self.type), "rel": want, "abs": Fraction(1), "norm": self.scale}
        return max(Fraction(budget.get(kind, 0)) * unit for kind, unit in units.items())

    def wrong(self, node: Node, budget: dict[str, float]) -> Label:
        """Some element must differ in every reading, by far more than rounding could make it."""
        margin, ulps = (GOLDEN_MARGIN, GOLDEN_ULPS) if self.program.golden else (MARGIN, ULPS)
        pairs = self.port(node)
        for (port, original), shows in zip(pairs, self.shows_in_one_type(node), strict=True):
            least = margin * (bound(port) + bound(original))
            least += ulps * ulp(original[Reading.MEANT].number, self.type)
            if self.program.golden:
                least += 2 * self.allowed(budget, original)
            if shows and min(gaps(port, original)) > least:
                return WRONG
        if all(gaps(*pair)[0] <= SAME * self.scale for pair in pairs):
            raise Ambiguous("a slip that these inputs do not show")
        raise Ambiguous("a slip that is too small, or shows in some readings only")

    def shows_in_one_type(self, node: Node) -> list[bool]:
        """Where the sides' literals differ in type, a tie may be of the narrower one's making."""
        program, both = self.program, (node, self.program.original)
        wide = [{n for n in walk(side) if not n.args and n.type == "double"} for side in both]
        if program.port_type == program.original_type and wide[0] == wide[1]:
            return [True] * len(self.original)
        port, original = (results(program, self.sides["double"], side) for side in both)
        return [gaps(*pair)[0] > SAME * self.scale for pair in zip(port, original, strict=True)]

    def faithful(self, node: Node, budget: dict[str, float]) -> Label:
        pairs = self.port(node)
        if any(gaps(*pair)[0] > SAME * self.scale for pair in pairs):
            raise Ambiguous("a rewrite that moves a tie")
        if self.program.golden and not self.golden_is_sound(node):
            raise Ambiguous("a golden array that rounds worse than the port")
        if self.is_unrounded(node, pairs):
            return UNROUNDED
        # An empty budget asks for one digit of the largest output.
        budget = budget or ({} if self.program.is_integer else {"norm": 0.1})
        if all(self.is_within(budget, *pair) for pair in pairs):
            return WITHIN
        has_exp = any(part.op == "exp" for part in walk(node))
        over = sum(self.is_over(budget, *pair, has_exp) for pair in pairs)
        return OVER if over > budget.get("outliers", 0) * len(pairs) else BORDERLINE

    def golden_is_sound(self, node: Node) -> bool:
        type = self.program.original_type
        alike = results(self.program, self.sides[type], node)
        for port, original in zip(alike, self.original, strict=True):
            meant = original[Reading.MEANT].number
            errors = [abs(side[Reading.WRITTEN].number - meant) for side in (port, original)]
            if errors[1] > 4 * (errors[0] + ulp(meant, type)):
                return False
        return True

    def is_unrounded(self, node: Node, pairs: list[tuple[Element, Element]]) -> bool:
        inputs = self.program.inputs
        param = nearest(Fraction(inputs.param), inputs.param_type)
        uses_param = P in (*walk(node), *walk(self.program.original))
        if uses_param and nearest(param, self.program.port_type) != param:
            return False
        written = [(port[Reading.WRITTEN], original[Reading.WRITTEN]) for port, original in pairs]
        return all(a.number == b.number and not a.rounded and not b.rounded for a, b in written)

    def is_within(self, budget: dict[str, float], port: Element, original: Element) -> bool:
        """Of the original, however that is read, and with half of the budget to spare."""
        wanted = [original[reading].number for reading in (*EXACT, Reading.WRITTEN)]
        furthest = max(abs(port[r].number - want) for r in AS_WRITTEN for want in wanted)
        return max(2 * furthest, bound(port)) <= self.allowed(budget, original)

    def is_over(
        self, budget: dict[str, float], port: Element, original: Element, has_exp: bool
    ) -> bool:
        """Against the native original, by more than that one's own rounding explains."""
        explained = error(original) + ulp(original[Reading.WRITTEN].number, self.type)
        if has_exp:
            explained += bound(port) + bound(original)
        if self.program.golden and self.program.original_type == self.program.port_type:
            explained += GOLDEN_MARGIN * max(error(port, reading) for reading in AS_WRITTEN)
        nearest_run = min(gaps(port, original)[len(EXACT) :])
        return nearest_run > 2 * (self.allowed(budget, original) + explained)
