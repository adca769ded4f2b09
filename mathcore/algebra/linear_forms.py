"""Linear forms: an expression read as a constant plus multiples of its unknowns."""

from collections.abc import Callable
from typing import Any, TypeAlias

from mathcore.grammar.tree import Expression, Operation

# Each unknown's coefficient, in fractions or in floats. The constant is always there, under "".
LinearForm: TypeAlias = dict[Any, Any]


def linear_form(
    node: Expression, read_atom: Callable[[Expression], LinearForm | None]
) -> LinearForm | None:
    """The expression's coefficients, or None if it is not linear.

    `read_atom` reads whatever is not a sum, a product or a quotient: numbers, names, powers and
    calls. An unknown that cancels keeps a coefficient of 0. Dividing by 0 raises ZeroDivisionError.
    """
    if not isinstance(node, Operation) or node.operator not in ("+", "-", "neg", "*", "/"):
        return read_atom(node)
    match node.operator, *(linear_form(operand, read_atom) for operand in node.operands):
        case "neg", dict(only):
            return add_multiple({}, only, -1)
        case "+" | "-", dict(left), dict(right):
            return add_multiple(left, right, 1 if node.operator == "+" else -1)
        case "*", dict(left), dict(right) if len(left) == 1:
            return add_multiple({}, right, left[""])
        case "*" | "/", dict(left), dict(right) if len(right) == 1:
            return add_multiple({}, left, right[""] if node.operator == "*" else 1 / right[""])
    return None


def add_multiple(base: LinearForm, other: LinearForm, factor: Any) -> LinearForm:
    """`base` plus `factor` times `other`."""
    return base | {key: base.get(key, 0) + factor * value for key, value in other.items()}
