"""The calculator's powers and functions, in enough digits that rounding does not show."""

from collections.abc import Callable
from contextlib import suppress
from decimal import MAX_EMAX, MIN_EMIN, Decimal, localcontext

import numpy as np

from mathcore.algebra.exact import NoValueError, value_of
from mathcore.algebra.expressions import FUNCTIONS
from mathcore.grammar.tree import Call, Number, Operation
from mathcore.linalg import budget
from mathcore.linalg.entries import floats
from mathcore.linalg.matrix import Matrix
from mathcore.numerics.arrays import Array

FIELD = "expr"
_MAX_PRECISE_SIDE = 16
_MOST_DISTINCT = 400  # entries worked out one at a time
_HARMLESS_POWER = 1000  # it magnifies a float's rounding to the 13th digit


def matrix_power(base: Matrix, exponent: int) -> Matrix:
    base, times = base.inverse() if exponent < 0 else base, abs(exponent)
    if times == 1:
        return base
    short = _short_enough(base, times)
    if short.is_exact or not _is_precise(base):
        return short.power(times)
    base.square_size("a power")
    return _finite(_precise_power(base, times))


def loses_digits(base: Matrix, exponent: Matrix) -> bool:
    return not _is_precise(base) and bool(abs(exponent[0, 0]) > _HARMLESS_POWER)


def entry_powers(base: Matrix, exponents: Matrix) -> Matrix:
    if base.shape != exponents.shape:
        raise base.mismatch(exponents, "Working entry by entry needs two matrices of one size")
    largest = abs(exponents.array).max()
    if exponents.is_exact and not (exponents.array % 1).any():
        is_short = _short_enough(base, int(largest)).is_exact
        if is_short and (base.array[exponents.array < 0] != 0).all():
            return Matrix.wrap(base.array**exponents.array)
    if (result := _by_entry("^", base, exponents)) is not None:
        return result
    if largest > 10 * _HARMLESS_POWER:
        cause = "The base is known only to 16 digits here, and so large a power would lose them"
        raise NoValueError(FIELD, f"{cause}. Use a smaller power.")
    return _in_floats(np.power, base, exponents)


def entry_function(function: str, a: Matrix) -> Matrix:
    with suppress(NoValueError):  # floats round an entry that is too small to 0
        if (result := _by_entry(function, a)) is not None:
            return result
    return _in_floats(FUNCTIONS[function], a)


def _is_precise(base: Matrix) -> bool:
    return base.is_exact and base.shape[0] <= _MAX_PRECISE_SIDE


def _short_enough(base: Matrix, exponent: int) -> Matrix:
    """The base, as floats if its exact power would be too long."""
    growth = base.is_exact and exponent * (budget.bit_length(base) + base.shape[0].bit_length())
    return base if growth * base.shape[0] <= budget.MAX_BITS else base.to_floats()


def _in_floats(function: Callable[..., Array], *operands: Matrix) -> Matrix:
    with np.errstate(all="ignore"):
        return _finite(function(*(floats(each.array) for each in operands)))


def _finite(result: Array) -> Matrix:
    if not np.isfinite(result).all():
        raise NoValueError(FIELD, "For some entry this is infinite, too large or not real.")
    return Matrix.wrap(result)


def _precise_power(base: Matrix, exponent: int) -> Array:
    """An exact matrix to a positive power, as floats. Squaring in floats would lose digits."""
    decimals = np.vectorize(lambda each: Decimal(each.numerator) / each.denominator, [object])
    with localcontext(prec=38, Emin=MIN_EMIN, Emax=MAX_EMAX) as context:
        coarse = np.linalg.matrix_power(decimals(base.array), exponent)
        context.prec *= 2
        fine = np.linalg.matrix_power(decimals(base.array), exponent)
        is_noise = abs(fine) * 10**19 < abs(coarse)  # what shrinks with more digits is rounding
    return np.where(is_noise, 0, fine).astype(float)


def _by_entry(head: str, *operands: Matrix) -> Matrix | None:
    """A power or a function of each entry; None unless they are exact, and few enough."""
    if not all(each.is_exact for each in operands):
        return None
    entries = list(zip(*(each.entries() for each in operands), strict=True))
    if len(distinct := dict.fromkeys(entries)) > _MOST_DISTINCT:
        return None
    for numbers in distinct:
        nodes = tuple(map(Number, numbers))
        node = Operation(head, nodes) if head == "^" else Call.of(head, *nodes)
        distinct[numbers] = value_of(node, FIELD)
    values = np.array([distinct[each] for each in entries], dtype=object).reshape(operands[0].shape)
    is_rounded = any(isinstance(value, float) for value in distinct.values())
    return Matrix.wrap(values).to_floats() if is_rounded else Matrix.wrap(values)
