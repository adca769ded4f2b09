"""What a matrix holds: a NumPy array of exact Fractions, of floats or of complex numbers."""

from collections.abc import Iterable
from fractions import Fraction
from math import lcm
from numbers import Rational
from typing import Any, SupportsFloat, TypeAlias

import numpy as np

from mathcore.errors import InputError
from mathcore.numerics.arrays import Array, as_array
from mathcore.numerics.decimals import as_typed

Entry: TypeAlias = Any  # a Fraction in an exact matrix, else a float or a complex number

EPSILON = float(np.finfo(float).eps)
MAX_EXACT_SIDE = 50  # elimination on a matrix with more rows and more columns goes to LAPACK
MAX_TAUGHT_SIDE = 32  # and so do QR and Cholesky above this
# The most entries, and the longest shorter side, that are held as fractions unasked.
_RATIONAL_LIMITS, _DECIMAL_LIMITS = (50_000, 100), (2000, 20)


def exact(number: SupportsFloat, field: str) -> Fraction:
    """A finite `number` as the fraction that it prints as, or an error that names `field`.

    >>> exact(0.1, "p")
    Fraction(1, 10)
    """
    try:
        return number if type(number) is Fraction else as_typed(number)
    except (TypeError, ValueError, OverflowError):
        raise InputError(field, f"Every entry must be a finite number, not {number!r}.") from None


def is_short(shape: tuple[int, ...], limits: tuple[int, int] = _RATIONAL_LIMITS) -> bool:
    return shape[0] * shape[1] <= limits[0] and min(shape) <= limits[1]


def to_array(
    rows: Any, field: str, as_fractions: bool | None, dimensions: int | tuple[int, ...] = 2
) -> Array:
    """A new array of the entries. Left to itself, it holds a small matrix exactly."""
    if isinstance(rows, str):
        raise InputError(field, "Give numbers, not text. To read text, use Matrix.parse.")
    array = as_array(rows, field, dimensions, allow_complex=True, exact=True)
    if as_fractions is None:
        as_fractions = _suits_fractions(array, typed=not hasattr(rows, "__array__"))
    if as_fractions:
        return np.array([exact(x, field) for x in array.ravel().tolist()]).reshape(array.shape)
    return np.array(array) if array.dtype.kind in "fc" else as_array(array, field, dimensions)


def overflow() -> InputError:
    return InputError("a", "A number in this calculation passes 1.8e308. Scale the matrix down.")


def check_overflow(array: Array) -> Array:
    """A computed array, unless it has overflowed."""
    if array.dtype != object and not np.isfinite(array).all():
        raise overflow()
    return array


def floats(array: Array) -> Array:
    try:
        return array.astype(float) if array.dtype == object else array
    except OverflowError:
        raise overflow() from None


def over_common_denominator(entries: Iterable[Fraction]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    entries = list(entries)
    denominator = lcm(*(entry.denominator for entry in entries))
    return [entry.numerator * (denominator // entry.denominator) for entry in entries], denominator


def _suits_fractions(array: Array, typed: bool) -> bool:
    """Floats in an array were probably computed, and those in a short list typed."""
    shape = (*array.shape, 1)[:2]
    if not is_short(shape) or array.dtype == complex or (array.dtype == float and not typed):
        return False
    return is_short(shape, _DECIMAL_LIMITS) or all(isinstance(x, Rational) for x in array.flat)
