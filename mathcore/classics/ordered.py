"""Lists whose items are only ever compared, so that fractions stay exact."""

from collections.abc import Iterable
from fractions import Fraction
from numbers import Real
from typing import TypeAlias

from mathcore.errors import InputError

Item: TypeAlias = float | Fraction


def comparable(numbers: Iterable[Item]) -> tuple[Item, ...]:
    items = tuple(numbers)
    # NaN is the one number that differs from itself, and it has no place in an order.
    if not items or not all(isinstance(item, Real) and item == item for item in items):
        raise InputError("numbers", "Give at least one number, and nothing but numbers.")
    return items
