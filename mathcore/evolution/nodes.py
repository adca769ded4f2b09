"""The kinds of node, and programs: trees of them, kept flat with each node before its children."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np

from mathcore.algebra.expressions import to_formula
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation
from mathcore.worked import Formula

Folded = TypeVar("Folded")


class Kind(NamedTuple):
    """`apply` takes NumPy numbers or whole columns. `cost` is its work beside an addition's."""

    arity: int
    shape: str
    meaning: str
    apply: Callable[..., Any] = operator.pos
    cost: int = 1
    sign: str = ""


def _between(a: Any, b: Any, c: Any) -> Any:
    return 0.0 - ((b <= a) & (a <= c))


def _within(a: Any, b: Any, c: Any) -> Any:
    return 0.0 + (abs(a - b) < abs(c))


def _distance(a: Any, b: Any, c: Any, d: Any) -> Any:
    return np.hypot(a - c, b - d)


KINDS = {
    "add": Kind(2, "a + b", "The sum", operator.add, sign="+"),
    "subtract": Kind(2, "a − b", "The difference", operator.sub, sign="-"),
    "multiply": Kind(2, "a × b", "The product", operator.mul, sign="*"),
    "divide": Kind(2, "a ÷ b", "The quotient; undefined if b is 0", operator.truediv, sign="/"),
    "power": Kind(2, "a ^ b", "a to the power b, where that is real", operator.pow, 4, "^"),
    "sqrt": Kind(1, "sqrt(a)", "The square root; undefined if a is negative", np.sqrt, 2),
    "abs": Kind(1, "abs(a)", "The size of a, without its sign", abs),
    "sin": Kind(1, "sin(a)", "The sine of a radians", np.sin, 4),
    "cos": Kind(1, "cos(a)", "The cosine of a radians", np.cos, 4),
    "tan": Kind(1, "tan(a)", "The tangent of a radians", np.tan, 4),
    "gaussian": Kind(
        1, "gaussian(a)", "The bell curve exp(−a²/2)", lambda a: np.exp(a * a / -2), 4
    ),
    "hypot": Kind(2, "hypot(a, b)", "The distance from the origin to (a, b)", np.hypot, 7),
    "distance": Kind(4, "distance(a, b, c, d)", "The distance from (a, b) to (c, d)", _distance, 9),
    "between": Kind(3, "between(a, b, c)", "−1 if b ≤ a ≤ c, else 0", _between, 12),
    "within": Kind(
        3, "within(a, b, c)", "1 if a and b differ by less than the size of c, else 0", _within, 12
    ),
    "store": Kind(1, "store(a)", "Saves a in the node’s slot, and passes it up"),
    "recall": Kind(0, "recall", "The value last saved in the node’s slot, or 0 if none has been"),
}
MEMORY_KINDS = frozenset({"store", "recall"})
ARITY = {"input": 0, "constant": 0} | {name: kind.arity for name, kind in KINDS.items()}
_COST = {"input": 1, "constant": 1} | {name: kind.cost for name, kind in KINDS.items()}


class Node(NamedTuple):
    """`value` is a constant's number, an input's column or a slot; the last two count from 0."""

    kind: str
    value: Any = 0


Program: TypeAlias = tuple[Node, ...]


def constant(number: float) -> Program:
    return (Node("constant", float(number)),)


def branch(program: Program, start: int) -> slice:
    """The places of a node and all below it."""
    end, wanted = start, 1
    while wanted:
        wanted += ARITY[program[end].kind] - 1
        end += 1
    return slice(start, end)


def children(program: Program, parent: int) -> list[slice]:
    found: list[slice] = []
    for _ in range(ARITY[program[parent].kind]):
        found.append(branch(program, found[-1].stop if found else parent + 1))
    return found


def grafted(program: Program, cut: slice, graft: Program) -> Program:
    return program[: cut.start] + graft + program[cut.stop :]


def cost(program: Program) -> int:
    return sum(_COST[node.kind] for node in program)


def fold(program: Program, combine: Callable[[Node, list[Folded]], Folded]) -> Folded:
    """Combine each node with what its children gave, leaves first and from left to right."""
    nodes = iter(program)

    def visit() -> Folded:
        node = next(nodes)
        return combine(node, [visit() for _ in range(ARITY[node.kind])])

    return visit()


def node_name(node: Node, names: Sequence[str]) -> str:
    """Its label in a picture or a formula.

    >>> [node_name(Node(kind), ["x"]) for kind in ("input", "multiply", "store", "sin")]
    ['x', '×', 'store1', 'sin']
    """
    if node.kind == "input":
        return names[int(node.value)]
    if node.kind == "constant":
        return f"{node.value:.6g}".replace("-", "−")
    if node.kind in MEMORY_KINDS:
        return f"{node.kind}{node.value + 1}"
    return KINDS[node.kind].shape.split()[1] if KINDS[node.kind].sign else node.kind


def formula(program: Program, names: Sequence[str]) -> Formula:
    def expression(node: Node, operands: list[Expression]) -> Expression:
        if node.kind == "constant":
            size = Number(Fraction(str(abs(node.value))))
            return Operation("neg", (size,)) if node.value < 0 else size
        if not operands:
            return Name(node_name(node, names))
        if sign := KINDS[node.kind].sign:
            return Operation(sign, tuple(operands))
        return Call.of(node_name(node, names), *operands)

    return to_formula(fold(program, expression))


def as_text(program: Program, names: Sequence[str]) -> str:
    """Plain text, with every operation in brackets and every digit of its constants.

    >>> as_text((Node("power"), *constant(-2), Node("store"), Node("input")), ["x"])
    '((-2.0) ^ store1(x))'
    """

    def text(node: Node, below: list[str]) -> str:
        if node.kind == "constant":
            return f"({node.value})" if node.value < 0 else str(abs(node.value))
        if not below:
            return node_name(node, names)
        sign = KINDS[node.kind].sign
        joined = (f" {sign} " if sign else ", ").join(below)
        return f"{'' if sign else node_name(node, names)}({joined})"

    return fold(program, text)


def as_lists(program: Program, names: Sequence[str]) -> object:
    """The tree as lists, with every digit of its constants.

    >>> as_lists((Node("add"), Node("input"), *constant(2)), ["x"])
    ['add', ['input', 'x'], 2.0]
    """

    def listed(node: Node, below: list[object]) -> object:
        if node.kind == "constant":
            return node.value
        if node.kind == "input":
            return ["input", names[node.value]]
        return [node.kind, *([node.value + 1] if node.kind in MEMORY_KINDS else []), *below]

    return fold(program, listed)
