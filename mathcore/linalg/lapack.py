"""Floating-point work through LAPACK, with judgements of rank that do not depend on units."""

import math
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from typing import Any

import numpy as np
import scipy.linalg

from mathcore.linalg.entries import EPSILON, Entry, check_overflow
from mathcore.numerics.arrays import Array
from mathcore.worked import Step

_WIDE_RANGE = Context(prec=17, Emin=MIN_EMIN, Emax=MAX_EMAX)
_UNSCALED = np.zeros((1, 1), np.intc)


def lapack_step(how: str) -> Step:
    text = "A matrix that is large, or not held exactly, is worked in floating point. "
    return Step("Hand over to LAPACK", text + how, method="LAPACK in floating point")


def routine(name: str, array: Array) -> Any:
    """LAPACK's function of this name for the array's kind of number."""
    return scipy.linalg.get_lapack_funcs(name, (array,))


def length(array: Array) -> float:
    """The root of the sum of squares, which does not overflow on the way."""
    return float(scipy.linalg.norm(array.ravel("K"), check_finite=False))


def ldexp(array: Array, exponents: Array | int) -> Array:
    """The array times powers of two, which rounds nothing."""
    with np.errstate(all="ignore"):
        if array.dtype == complex:
            return ldexp(array.real, exponents) + 1j * ldexp(array.imag, exponents)
        return np.asarray(np.ldexp(array, exponents))


def scale_exponents(array: Array, axis: int | None) -> Array:
    """The powers of two that bring the largest entry along an axis near 1."""
    return np.asarray(-np.frexp(abs(array).max(axis, keepdims=True))[1])


def equilibrated(array: Array) -> tuple[Array, Array, Array]:
    """The array with rows and columns on one scale, and the powers of two that did it."""
    # Worked on the exponents, so that no entry underflows between the two passes.
    exponents = np.where(array != 0, np.frexp(abs(array))[1], -(10**6))
    rows = -exponents.max(1, keepdims=True) * array.any(1, keepdims=True)
    columns = -(exponents + rows).max(0, keepdims=True) * array.any(0, keepdims=True)
    return ldexp(array, rows + columns), rows, columns


def without_noise(values: Array, sizes: Array | float) -> Array:
    """With 0 for what is only the rounding left by terms of these sizes."""
    if values.dtype == complex:
        return without_noise(values.real, sizes) + 1j * without_noise(values.imag, sizes)
    return np.where(abs(values) <= 4 * EPSILON * sizes, 0.0, values)


def is_symmetric(array: Array) -> bool:
    """Equal to its conjugate transpose; for floats, up to rounding."""
    if array.dtype == object:
        return np.array_equal(array, array.T)
    if scipy.linalg.ishermitian(array):
        return True
    roots = np.sqrt(abs(array.diagonal()))
    slack = 64 * EPSILON * np.maximum(abs(array), np.outer(roots, roots))
    return bool((abs(array / 2 - array.conj().T / 2) <= slack).all())


def numerical_rank(singular_values: Array, shape: tuple[int, ...]) -> int:
    """How many singular values stand above rounding."""
    return int((singular_values > singular_values[0] * (max(shape) * EPSILON)).sum())


def rank(array: Array) -> int:
    plain = numerical_rank(np.linalg.svdvals(array), array.shape)
    if plain == min(array.shape):
        return plain
    return max(plain, numerical_rank(np.linalg.svdvals(equilibrated(array)[0]), array.shape))


def rref(array: Array) -> tuple[Array, tuple[int, ...]]:
    """Reduced row echelon form and its pivot columns, from an orthonormal basis of the rows."""
    level, _, columns = equilibrated(array)
    _, values, basis = np.linalg.svd(level, full_matrices=False)
    result, count = np.zeros_like(array), numerical_rank(values, array.shape)
    if not count:
        return result, ()
    basis = basis[:count]
    noise = min(max(array.shape) * EPSILON * values[0] / values[count - 1], 1e-4)
    chosen: list[int] = []
    span = np.zeros((count, count), array.dtype)
    for index, column in enumerate(basis.T):
        known = span[: len(chosen)]
        for _ in range(2):  # once more, to remove what rounding left
            column = column - (known.conj() @ column) @ known
        if len(chosen) < count and (size := length(column)) > 8 * noise:
            span[len(chosen)] = column / size
            chosen.append(index)
    rows = np.linalg.lstsq(basis[:, chosen], basis)[0]
    rows[(abs(rows) < noise) | (np.arange(array.shape[1]) < np.c_[chosen])] = 0
    rows[:, chosen] = np.eye(len(chosen))
    result[: len(chosen)] = ldexp(rows, columns[:, chosen].T - columns)
    return check_overflow(result), tuple(chosen)


class PackedLU:
    """The LU factors of a square array's transpose, which is how LAPACK reads NumPy's rows.

    The array was first multiplied by 2 to the `rows` and the `columns`.
    """

    def __init__(self, array: Array, rows: Array = _UNSCALED, columns: Array = _UNSCALED) -> None:
        self.packed, self.swaps, _ = routine("getrf", array)(array.T)
        self.rows, self.columns = rows, columns

    @classmethod
    def of(cls, array: Array) -> "PackedLU | None":
        """None if the array is singular to working precision."""
        factors = cls(array)
        # Solving for a few random vectors bounds the condition number at almost no cost.
        probes = np.random.default_rng(0).standard_normal((len(array), 3))
        condition = length(array) * length(factors._substitute(probes))
        if 0 < condition * len(array) * EPSILON < 1e-3 and np.isfinite(factors.packed[-1, -1]):
            return factors
        return cls(*equilibrated(array)) if rank(array) == len(array) else None

    def solve(self, right: Array) -> Array:
        return check_overflow(ldexp(self._substitute(ldexp(right, self.rows)), self.columns.T))

    def inverse(self) -> Array:
        invert = routine("getri", self.packed)
        result = invert(self.packed, self.swaps, lwork=64 * len(self.packed))[0].T
        return check_overflow(ldexp(result, self.rows.T + self.columns.T))

    def determinant(self) -> Entry:
        """A Decimal where a float would overflow or underflow."""
        value = -1.0 if (self.swaps != np.arange(len(self.swaps))).sum() % 2 else 1.0
        pivots = self.packed.diagonal()
        exponents = np.frexp(abs(pivots))[1]
        power = int(exponents.sum() - self.rows.sum() - self.columns.sum())
        for part in np.array_split(ldexp(pivots, -exponents), len(pivots) // 500 + 1):
            value *= part.prod().item()
            exponent = math.frexp(abs(value))[1]
            value, power = value * 2.0**-exponent, power + exponent
        if isinstance(value, complex) or abs(power) < 1000:
            return check_overflow(ldexp(np.array(value), power)).item()
        return _WIDE_RANGE.multiply(Decimal(value), _WIDE_RANGE.power(2, power))

    def _substitute(self, right: Array) -> Array:
        factors = self.packed, self.swaps
        return np.asarray(scipy.linalg.lu_solve(factors, right, trans=1, check_finite=False))


def least_squares(array: Array, right: Array) -> tuple[Array, int]:
    """The best x and the rank, with columns scaled so that their units do not matter."""
    columns = scale_exponents(array, 0)
    x, _, count, _ = np.linalg.lstsq(ldexp(array, columns), right)
    return check_overflow(ldexp(x, columns.T)), int(count)


def satisfies(array: Array, x: Array, right: Array) -> bool:
    """Whether each equation holds as well as rounding allows."""
    with np.errstate(all="ignore"):
        slack = 64 * max(array.shape) * EPSILON * (abs(array) @ abs(x) + abs(right))
        return bool((abs(array @ x - right) <= slack.max(0)).all())
