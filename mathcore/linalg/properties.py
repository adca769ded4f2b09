"""The single numbers that describe a matrix: trace, rank, norms and condition number."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from mathcore.errors import InputError
from mathcore.linalg import lapack
from mathcore.linalg.elimination import eliminate, uses_fractions
from mathcore.linalg.entries import EPSILON, Entry, check_overflow, floats
from mathcore.linalg.matrix import Matrix, as_matrix
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import square_root
from mathcore.worked import Calculation, Formula, Step, answer_of, calculation, short_repr

__all__ = ["Properties", "describe"]

_TRUSTED_CONDITION = 1e4  # above this, the smallest singular value has lost digits that show


@short_repr()
@dataclass(frozen=True)
class Properties:
    trace: Entry | None
    rank: int
    norms: dict[int | str, Entry]
    condition: float
    symmetric: bool
    singular_values: Array


@calculation
def describe(a: Matrix) -> Calculation[Properties]:
    """The trace, rank, norms and condition number of `a`.

    >>> describe(Matrix([[1, 2], [2, 4]])).answer.rank
    1
    """
    a = as_matrix(a, field="a")
    m, n = a.shape
    yield Step("Start from A", "It has $m rows and $n columns.", "A = $a", {"a": a, "m": m, "n": n})
    trace = None
    if m == n:
        trace, terms = a.trace(), Formula.join("+", a.array.diagonal().tolist())
        values = {"sum": Formula.chain(terms, trace)}
        yield Step("Trace", "Add up the diagonal.", r"\operatorname{tr} A = $sum", values)
    count = yield from rank(a)
    norms = {}
    for kind in (1, 2, "inf", "fro"):
        norms[kind] = yield from norm(a, kind)
    singular_values = _singular_values(a)
    singular_values[count:] = 0
    symmetric = m == n and lapack.is_symmetric(a.array)
    return Properties(trace, count, norms, (yield from condition(a)), symmetric, singular_values)


def rank(a: Matrix) -> Calculation[int]:
    if uses_fractions(a):
        count = len((yield from eliminate(a)).pivot_columns)
        text = "Count the pivots: one for each independent row, and each independent column."
    else:
        count = lapack.rank(floats(a.array))
        text = "Count the singular values from LAPACK that stand above rounding error."
    yield Step("Rank", text, r"\operatorname{rank} A = $count", {"count": count})
    return count


def norm(a: Matrix, kind: int | float | str) -> Calculation[Entry]:
    if kind == "fro":
        value = square_root((a.array**2).sum()) if a.is_exact else lapack.length(a.array)
        text, latex = "Square every entry, add, and take the root.", r"\|A\|_F = $value"
        yield Step("Frobenius norm", text, latex, {"value": value})
    elif kind == 2:
        value = _singular_values(a).item(0)
        text = "The most that A stretches any vector: its largest singular value, from LAPACK."
        yield Step("2-norm", text, r"\|A\|_2 = \sigma_1 = $value", {"value": value})
    elif kind in (1, "inf", math.inf):
        line, name, symbol = ("column", "1", "1") if kind == 1 else ("row", "∞", r"\infty")
        with np.errstate(over="ignore"):
            sums = check_overflow(abs(a.array).sum(0 if kind == 1 else 1))
        value = sums.item(sums.argmax())
        text = f"Add the sizes of the entries in each {line}, and take the largest sum."
        values = {"sums": Matrix.wrap(sums).T, "value": value}
        yield Step(f"{name}-norm", text, rf"\|A\|_{{{symbol}}} = \max $sums = $value", values)
    else:
        raise InputError("kind", "A norm is one of 1, 2, inf and fro.")
    return value


def condition(a: Matrix) -> Calculation[float]:
    values = _singular_values(a)
    largest, smallest = values.item(0), values.item(-1)
    limit = _TRUSTED_CONDITION if uses_fractions(a) else 1e-3 / (max(a.shape) * EPSILON)
    if smallest * limit <= largest:
        if answer_of(rank(a)) < min(a.shape):
            text = "The rank is not full, so the smallest singular value is 0."
            yield Step("Condition number", text, r"\kappa = \infty")
            return math.inf
        smallest = _smallest_singular_value(a) or smallest
    value = largest / smallest if smallest else math.inf
    yield Step(
        "Condition number",
        "The largest singular value over the smallest. Solving Ax = b can magnify a relative error "
        "in b by this much.",
        r"\kappa = \frac{\sigma_{\max}}{\sigma_{\min}} = \frac{$largest}{$smallest} = $value",
        {"largest": largest, "smallest": smallest, "value": value},
    )
    return value


def _singular_values(a: Matrix) -> Array:
    return check_overflow(np.linalg.svdvals(floats(a.array)))


def _smallest_singular_value(a: Matrix) -> float | None:
    """As 1 over the inverse's largest, which LAPACK gets right however small the answer is."""
    tall = a if a.shape[0] >= a.shape[1] else a.T
    with suppress(InputError):  # the inverse overflows
        if a.shape[0] == a.shape[1]:
            return float(1 / a.inverse().norm(2))
        if uses_fractions(a):
            return float(1 / ((tall.T @ tall).inverse() @ tall.T).norm(2))
    return None
