"""What a matrix holds: a NumPy array of exact Fractions, of floats or of complex numbers."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from math import lcm
from numbers import Complex, Rational, Real
from typing import Any, SupportsFloat, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mathcore.errors import InputError

Array: TypeAlias = NDArray[Any]
Entry: TypeAlias = Any  # a Fraction in an exact matrix, else a float or a complex number

EPSILON = float(np.finfo(float).eps)
MAX_EXACT_SIDE = 50  # elimination on a matrix with more rows and more columns goes to LAPACK
MAX_TAUGHT_SIDE = 32  # and so do QR and Cholesky above this
# The most entries, and the longest shorter side, that are held as fractions unasked.
_RATIONAL_LIMITS, _DECIMAL_LIMITS = (50_000, 100), (2000, 20)
_NOT_ROWS = "A matrix is a list of rows, each a list of numbers."


def exact(number: SupportsFloat, field: str) -> Fraction:
    """A number as a fraction. A float counts as the decimal it prints as, so 0.1 is 1/10."""
    if type(number) is Fraction:
        return number
    try:
        if isinstance(number, Rational):
            return Fraction(int(number.numerator), int(number.denominator))
        return Fraction(number if isinstance(number, Decimal) else Decimal(repr(float(number))))
    except (TypeError, ValueError, OverflowError):
        raise InputError(field, f"Every entry must be a finite number, not {number!r}.") from None


def is_short(shape: tuple[int, ...], limits: tuple[int, int] = _RATIONAL_LIMITS) -> bool:
    return shape[0] * shape[1] <= limits[0] and min(shape) <= limits[1]


def to_array(rows: Any, field: str, as_fractions: bool | None) -> Array:
    """A new array of the entries. Left to itself, it holds a small matrix exactly."""
    if hasattr(rows, "__array__"):
        rows = check_shape(np.asarray(rows), field)
        shape = rows.shape
        if as_fractions is None and rows.dtype.kind in "fc":
            as_fractions = False
    else:
        rows = _even_rows(rows, field)
        shape = len(rows), len(rows[0])
    if as_fractions is None:
        as_fractions = is_short(shape) and _suits_fractions(chain.from_iterable(rows), shape)
    if as_fractions:
        listed = rows.tolist() if isinstance(rows, np.ndarray) else rows
        return np.array([[exact(entry, field) for entry in row] for row in listed], dtype=object)
    try:
        array = np.array(rows)
        array = array.astype(complex if array.dtype.kind == "c" else float, copy=False)
    except (TypeError, ValueError, OverflowError):
        raise InputError(field, "Every entry must be a finite number.") from None
    return check_finite(check_shape(array, field), field)


def check_shape(array: Array, field: str) -> Array:
    if array.ndim != 2:
        raise InputError(field, f"{_NOT_ROWS} This has {array.ndim} dimensions, not 2.")
    if not array.size:
        raise InputError(field, "A matrix needs at least one row and one column.")
    return array


def check_finite(array: Array, field: str) -> Array:
    if not np.isfinite(array).all():
        row, column = np.argwhere(~np.isfinite(array))[0]
        place = f"row {row + 1}, column {column + 1} is {array[row, column]}"
        raise InputError(field, f"Every entry must be a finite number, but {place}.")
    return array


def overflow() -> InputError:
    return InputError("a", "A number in this calculation passes 1.8e308. Scale the matrix down.")


def in_range(array: Array) -> Array:
    """A computed array, unless it has overflowed."""
    if array.dtype != object and not np.isfinite(array).all():
        raise overflow()
    return array


def floats(array: Array) -> Array:
    try:
        return array.astype(float) if array.dtype == object else array
    except OverflowError:
        raise overflow() from None


def whole_numbers(entries: Iterable[Fraction]) -> tuple[list[int], int]:
    """The numerators over the least common denominator, and that denominator."""
    entries = list(entries)
    denominator = lcm(*(entry.denominator for entry in entries))
    return [entry.numerator * (denominator // entry.denominator) for entry in entries], denominator


def _even_rows(rows: Iterable[Iterable[Any]], field: str) -> list[list[Any]]:
    if isinstance(rows, str):
        raise InputError(field, f"{_NOT_ROWS} To read text, use Matrix.parse.")
    try:
        listed = [row if isinstance(row, list) else list(row) for row in rows]
    except TypeError:
        raise InputError(field, _NOT_ROWS) from None
    if not listed or not listed[0]:
        raise InputError(field, "A matrix needs at least one row and one column.")
    for number, row in enumerate(listed, 1):
        if len(row) != len(listed[0]):
            lengths = f"{len(row)} {'entry' if len(row) == 1 else 'entries'}"
            raise InputError(field, f"Row {number} has {lengths}, but row 1 has {len(listed[0])}.")
    return listed


def _suits_fractions(entries: Iterable[Any], shape: tuple[int, ...]) -> bool:
    kinds = set(map(type, entries))
    if any(issubclass(kind, Complex) and not issubclass(kind, Real) for kind in kinds):
        return False
    return all(issubclass(kind, Rational) for kind in kinds) or is_short(shape, _DECIMAL_LIMITS)
