"""Running a program down the rows of a table.

Rows are taken in order and children from left to right, so `recall` gives the latest `store` to
its slot: from further left in this row, or else from the row before.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from mathcore.evolution.nodes import KINDS, Node, Program, constant, fold
from mathcore.numerics.arrays import Floats

Part = Callable[[Any], Any]


class UndefinedError(ArithmeticError):
    """Some node has no finite value on some row."""


class Run(NamedTuple):
    outputs: Floats
    slots: tuple[float, ...]  # as the last row left them


class Visit(NamedTuple):
    node: Node
    operands: list[float]
    value: float


def remembers(program: Program) -> bool:
    """Whether it recalls a slot that it also stores to, so that its rows must go one by one."""
    return any(node.kind == "recall" and Node("store", node.value) in program for node in program)


def execute(program: Program, inputs: Floats, slots: Sequence[float] = ()) -> Run:
    """The outputs for `inputs`, which has a row for each case, starting from these slots.

    >>> total = (Node("store"), Node("add"), Node("recall"), Node("input"))
    >>> execute(total, np.array([[1.0], [2.0], [4.0]]), [0]).outputs.tolist()
    [1.0, 3.0, 7.0]
    """
    memory: list[Any] = list(map(np.float64, slots))
    parts: list[Part] = []
    for node in reversed(program):
        parts.append(_part(node, parts, memory))
    root, by_row = parts[0], memory and remembers(program)
    outputs = np.empty(len(inputs))
    try:
        with np.errstate(all="raise", under="ignore"):
            outputs[:] = list(map(root, inputs)) if by_row else root(inputs.T)
    except FloatingPointError as error:
        raise UndefinedError(str(error)) from None
    return Run(outputs, tuple(float(held[-1] if held.ndim else held) for held in memory))


def _part(node: Node, waiting: list[Part], memory: list[Any]) -> Part:
    """The node as a function of one row, or of all the columns at once. It pops its children."""
    kind, value = node
    if kind == "input":
        return itemgetter(value)
    if kind == "constant":
        number = np.float64(value)
        return lambda row: number
    if kind == "recall":
        return lambda row: memory[value]
    below = [waiting.pop() for _ in range(KINDS[kind].arity)]
    first, last, apply = below[0], below[-1], KINDS[kind].apply
    if kind == "store":

        def store(row: Any) -> Any:
            memory[value] = result = first(row)
            return result

        return store
    if len(below) == 1:
        return lambda row: apply(first(row))
    if len(below) == 2:
        return lambda row: apply(first(row), last(row))
    return lambda row: apply(*[child(row) for child in below])


def visits(program: Program, row: Floats, slots: Sequence[float]) -> list[Visit]:
    """Each node's value on one row, in the order in which they are worked out."""
    seen: list[Visit] = []

    def visit(node: Node, operands: list[float]) -> float:
        nonlocal slots
        alone = (node, *(constant(operand)[0] for operand in operands))
        outputs, slots = execute(alone, row[np.newaxis], slots)
        seen.append(Visit(node, operands, float(outputs[0])))
        return seen[-1].value

    fold(program, visit)
    return seen
