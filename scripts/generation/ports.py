"""The labelled ports of a seed. A longer run starts with the ports of a shorter one."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from random import Random

from . import edits
from .arithmetic import Reading, Undefined
from .labels import Ambiguous, Label, Labeller
from .programs import Program, draw_budget, draw_program
from .tree import Node, P, literal

FAITHFUL_EACH, WRONG_EACH = 2, 3


@dataclass(frozen=True)
class Port:
    number: int
    program: Program
    # The original's results as written, which a golden array holds.
    native: tuple[Fraction, ...]
    kind: str
    expression: Node
    budget: dict[str, float]
    label: Label


def rewrite(chance: Random, program: Program, other_form: Node) -> tuple[str, Node]:
    def inlined_param(node: Node) -> Iterator[Node]:
        if node == P:
            yield literal(program.inputs.param)

    if other_form != program.original and chance.random() < 0.7:
        kind, node = "folded or spelt out", other_form
    else:
        kind, node = edits.edit_once(chance, (*edits.REWRITES, inlined_param), program.original)
    for _ in range(chance.choice((0, 0, 1, 2))):
        node = edits.edit_once(chance, edits.REWRITES, node)[1]
    return kind, node


def slip(chance: Random, labeller: Labeller, node: Node) -> tuple[str, Node]:
    sizes = sorted(filter(None, (abs(e[Reading.MEANT].number) for e in labeller.original)))
    small = sizes[len(sizes) // 4]
    if small < labeller.scale / 10**4 and chance.random() < 0.4:
        limit = f"3e{math.ceil(math.log10(small))}"
        return chance.choice(list(edits.spoilt_when_small(node, limit)))
    return edits.edit_once(chance, edits.SLIPS, node)


def ports_of(chance: Random, serial: int, dropped: Counter[str]) -> Iterator[Port]:
    program = draw_program(chance, serial)
    other_form = edits.fold_all(chance, program.original, {})
    if chance.random() < 0.25:
        program, other_form = replace(program, original=other_form), program.original
    labeller = Labeller(program)
    if not labeller.scale:
        raise Ambiguous("a program whose output is all zeros")
    native = tuple(element[Reading.WRITTEN].number for element in labeller.original)
    seen = set()
    for is_wrong in [False] * FAITHFUL_EACH + [True] * WRONG_EACH:
        budget = draw_budget(chance, program, float(labeller.scale))
        try:
            kind, node = rewrite(chance, program, other_form)
            # Only a slip in a faithful port is known to be what makes the difference.
            label = labeller.faithful(node, budget)
            if is_wrong:
                kind, node = slip(chance, labeller, node)
                label = labeller.wrong(node, budget)
        except Ambiguous as why:
            dropped[str(why)] += 1
        except Undefined:
            dropped["a port that leaves the range of its types"] += 1
        else:
            if node not in seen:
                seen.add(node)
                yield Port(0, program, native, kind, node, budget, label)


def labelled_ports(seed: int, dropped: Counter[str]) -> Iterator[Port]:
    numbers = itertools.count()
    for serial in itertools.count():
        try:
            for port in ports_of(Random(f"{seed}/{serial}"), serial, dropped):
                yield replace(port, number=next(numbers))
        except Ambiguous as why:
            dropped[str(why)] += 1
        except Undefined:
            dropped["a program that leaves the range of its types"] += 1
