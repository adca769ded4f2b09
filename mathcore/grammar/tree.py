"""The expression tree, and ways to walk and transform it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import TypeAlias


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Operation:
    """`operator` is neg ' or | with one operand, or one of + - * / ^ .* ./ .^ \\ @ : with two."""

    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Call:
    function: str
    operands: tuple["Expression", ...]
    keywords: tuple[str, ...]  # each operand's keyword, or ""

    @classmethod
    def of(cls, function: str, *operands: "Expression") -> "Call":
        return cls(function, operands, ("",) * len(operands))


Expression: TypeAlias = Number | Name | Operation | Call


def head_of(node: Operation | Call) -> str:
    """Its operator or its function."""
    return node.operator if isinstance(node, Operation) else node.function


def walk(expression: Expression) -> Iterator[Expression]:
    """Every node, in reading order."""
    yield expression
    for operand in getattr(expression, "operands", ()):
        yield from walk(operand)


def names_in(expression: Expression) -> list[str]:
    return list(dict.fromkeys(node.text for node in walk(expression) if isinstance(node, Name)))


def transform(node: Expression, change: Callable[[Expression], Expression]) -> Expression:
    """The tree with `change` applied to each node, from the leaves up."""
    if isinstance(node, Operation | Call):
        node = replace(node, operands=tuple(transform(each, change) for each in node.operands))
    return change(node)


def is_signed_number(node: Expression) -> bool:
    if isinstance(node, Operation) and node.operator == "neg":
        node = node.operands[0]
    return isinstance(node, Number)
