"""Sums of shares or survey weights, which stand wherever a count of rows would."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from mathcore.numerics.decimals import as_typed


class Weight(float):
    """A decimal of up to 15 digits. Its sums, differences and multiples are exact, as a count's.

    >>> weight_of(1, 10) + weight_of(2, 10), 1 - weight_of(7, 10), 10 * weight_of(3, 10)
    (0.3, 0.3, 3)
    """

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, int | Weight):
            return super().__add__(other)
        return _nearest(Decimal(str(self)) + Decimal(str(other)))

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, int):
            return super().__mul__(other)
        return _nearest(Decimal(str(self)) * other)

    def __neg__(self) -> "Weight":
        return Weight(-float(self))

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__


def weight_of(units: int, scale: int) -> Any:
    """What a whole number of `units` comes to, if `scale` of them make 1. A scale of 0 is none."""
    return _nearest(Decimal(units) / scale) if scale > 1 else units


def ratio(part: float | Fraction, whole: float | Fraction) -> Fraction:
    """Exact, whether they count rows or add up weights."""
    if isinstance(part, int) and isinstance(whole, int):
        return Fraction(part, whole)
    return as_typed(part) / as_typed(whole)


def _nearest(number: Decimal) -> float:
    return Weight(number) if number % 1 else int(number)
