"""Sums of shares or survey weights, which stand wherever a count of rows would."""

from decimal import Decimal
from fractions import Fraction
from typing import Any

from mathcore.errors import InputError
from mathcore.numerics.arrays import Data, Floats, as_array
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


def as_shares(shares: Data | None, rows: int) -> Floats | None:
    """A share for each of so many rows, of a size that is safe to multiply by."""
    if shares is None:
        return None
    if len(array := as_array(shares, "count")) != rows:
        raise InputError("count", f"Give one share for each of the {rows:,} rows.")
    if array.min() < 1e-15 or array.max() > 1e15 or array.sum() > 1e15:
        mend = "Round or rescale the column."
        raise InputError("count", f"Shares run from 1e-15 up, to a total of at most 1e15. {mend}")
    return array


def _nearest(number: Decimal) -> float:
    return Weight(number) if number % 1 else int(number)
