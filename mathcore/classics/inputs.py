"""Lists whose items are only ever compared, so that fractions stay exact."""

from collections.abc import Iterable
from fractions import Fraction
from typing import TypeAlias

from mathcore.numerics.arrays import as_array

Item: TypeAlias = float | Fraction


def comparable(numbers: Iterable[Item]) -> tuple[Item, ...]:
    return tuple(as_array(numbers, "numbers", allow_infinite=True, exact=True).tolist())
