"""Expressions for one element of an output, their C types, and their C text."""

from collections.abc import Iterator
from typing import NamedTuple

ARITHMETIC = ("+", "-", "*", "/")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
ROUNDINGS = ("floor", "ceil", "trunc", "round", "rint")
FUNCTIONS = (*ROUNDINGS, "fabs", "sqrt", "exp", "fmin", "fmax", "fma")
RANKS = ("int", "float", "double")


class Node(NamedTuple):
    """`op` is an operator or function of C, "neg", "?", or one of these:

    x, y, p, i  the two inputs, the param, and the index
    literal     `spellings` in float and in double code; folded from `means`, if it has that
    cast        of one operand
    table       an index, and then the entries
    `type` is that of a literal or cast, where "real" is the side's own.
    """

    op: str
    args: tuple["Node", ...] = ()
    type: str = "real"
    spellings: tuple[str, str] = ("", "")
    means: "Node | None" = None


X, Y, P, INDEX = Node("x"), Node("y"), Node("p"), Node("i", type="int")
PI = Node("literal", type="double", spellings=("M_PI", "M_PI"))


def make(op: str, *args: Node) -> Node:
    return Node(op, args)


def literal(text: str, type: str = "real") -> Node:
    if type != "int" and text.isdigit():
        text += ".0"
    return Node("literal", type=type, spellings=(text, text))


def integer(value: int) -> Node:
    return literal(str(value), "int")


def cast(type: str, node: Node) -> Node:
    return Node("cast", (node,), type)


def walk(node: Node) -> Iterator[Node]:
    yield node
    for arg in node.args:
        yield from walk(arg)


def is_constant(node: Node) -> bool:
    return not any(part in (X, Y, P, INDEX) for part in walk(node))


def type_of(node: Node, real: str) -> str:
    if node.op in COMPARISONS:
        return "int"
    if node.op in ("cast", "table") or not node.args:
        return real if node.type == "real" else node.type
    operands = node.args[1:] if node.op == "?" else node.args
    widest = max((type_of(arg, real) for arg in operands), key=RANKS.index)
    return "double" if widest == "int" and node.op in FUNCTIONS else widest


def spelling(node: Node, real: str) -> str:
    return node.spellings[type_of(node, real) == "double"]


def c_text(node: Node, real: str, tables: dict[Node, str]) -> str:
    """`tables` names each table, by its node without the index."""

    def operand(arg: Node) -> str:
        bare = not arg.args or arg.op in (*FUNCTIONS, "table", "cast")
        return c_text(arg, real, tables) if bare else f"({c_text(arg, real, tables)})"

    type = type_of(node, real)
    suffix = "f" if type == "float" else ""
    match node.op:
        case "x" | "y":
            return f"{node.op}[i]"
        case "p" | "i":
            return node.op
        case "literal":
            return spelling(node, real) + suffix
        case "cast":
            return f"({type}){operand(node.args[0])}"
        case "neg":
            return f"-{operand(node.args[0])}"
        case "?":
            return "{} ? {} : {}".format(*map(operand, node.args))
        case "table":
            return f"{tables[entries_of(node)]}[{c_text(node.args[0], real, tables)}]"
        case name if name in FUNCTIONS:
            # CUDA lacks some overloads for arguments of mixed types.
            args = (arg if type_of(arg, real) == type else cast(type, arg) for arg in node.args)
            return f"{name}{suffix}({', '.join(c_text(arg, real, tables) for arg in args)})"
    return f" {node.op} ".join(map(operand, node.args))


def entries_of(table: Node) -> Node:
    return make("entries", *table.args[1:])
