"""A = LLᵀ for a symmetric positive definite matrix."""

import math
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from mathcore.algebra.sums import abridged
from mathcore.linalg.entries import MAX_TAUGHT_SIDE, Entry, check_overflow, floats
from mathcore.linalg.errors import NotPositiveDefiniteError
from mathcore.linalg.lapack import is_symmetric, lapack_step, routine
from mathcore.linalg.matrix import Matrix
from mathcore.linalg.triangular import Factorisation, substitute
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import square_root
from mathcore.steps import Marked
from mathcore.worked import Calculation, Formula, Step, Value, short_repr

_Refusal = Calculation[NotPositiveDefiniteError]
_DOUBTFUL_SHARE = 3e-3


@short_repr()
@dataclass(frozen=True)
class Cholesky(Factorisation):
    L: Matrix

    def _substituting(self, b: Matrix) -> Calculation[Matrix]:
        y = yield from substitute(self.L, b, "Ly = b", "y", lower=True)
        return (yield from substitute(self.L.H, y, "Lᵀx = y", "x", lower=False))


def decompose(a: Matrix) -> Calculation[Cholesky | NotPositiveDefiniteError]:
    size = a.square_size("a Cholesky factor")
    if not is_symmetric(a.array):
        gaps = abs(a.array / 2 - a.H.array / 2)
        i, j = sorted(map(int, np.unravel_index(gaps.argmax(), a.shape)))
        cause = f"row {i + 1}, column {j + 1} differs from row {j + 1}, column {i + 1}"
        reason = f"The matrix is not symmetric, as LLᵀ always is: {cause}."
        return (yield from _refusal(reason, "not-symmetric", "A = $a", a=Marked(a, (i, j))))
    if size <= MAX_TAUGHT_SIDE and a.array.dtype != complex:
        found = yield from _by_columns(a)
        if a.is_exact or isinstance(found, NotPositiveDefiniteError):
            return found
    else:
        yield lapack_step("It finds L one column at a time.")
        array = floats(a.array)
        upper, failed = routine("potrf", array)(array.T)  # LAPACK reads NumPy's rows as columns
        if failed:
            return (yield from _not_definite(failed, "not positive"))
        found = Cholesky(Matrix.wrap(upper.T), a=a)
    # Rounding can leave a small positive pivot where a singular matrix has 0.
    shares = abs(found.L.array.diagonal()) / np.sqrt(abs(floats(a.array.diagonal())))
    if shares.min() < _DOUBTFUL_SHARE and a.to_floats().rank() < size:
        return (yield from _not_definite(int(shares.argmin()) + 1, "0 to working precision"))
    return found


def _by_columns(a: Matrix) -> Calculation[Cholesky | NotPositiveDefiniteError]:
    """What is left of an exact matrix stays exact, so rounding cannot decide the outcome."""
    size, left = a.shape[0], a.array.copy()
    lower = np.full(a.shape, Fraction(0))
    text = "A is symmetric. Matching LLᵀ with A, one column at a time, gives each entry of L."
    yield Step("Start from A", text, "A = $a", {"a": a}, method="Cholesky’s method, by columns")
    for j in range(size):
        pivot = left.item(j, j)
        under_root = _less_products(a[j, j], lower[j, :j], lower[j, :j], "${u}^2")
        if not pivot > 0:
            latex, chain = r"\ell_{$j,$j}^2 = $sum", Formula.chain(under_root, pivot)
            sign = "negative" if pivot else "0"
            return (yield from _not_definite(j + 1, sign, latex, j=j + 1, sum=chain))
        with np.errstate(all="ignore"):
            lower[j:, j] = _over_root(left[j:, j], pivot)
            left[j + 1 :, j + 1 :] -= np.outer(left[j + 1 :, j] / pivot, left[j + 1 :, j])
        latex = r"\ell_{$j,$j} = \sqrt{$sum} = $l"
        lines = [Formula(latex, j=j + 1, sum=under_root, l=lower[j, j])]
        for i in range(j + 1, min(size, j + 8)):
            top = _less_products(a[i, j], lower[i, :j], lower[j, :j], r"$u \times $v")
            latex = r"\ell_{$i,$j} = \frac{$top}{$root} = $l"
            lines.append(Formula(latex, i=i + 1, j=j + 1, top=top, root=lower[j, j], l=lower[i, j]))
        is_exact = all(isinstance(entry, Fraction) for entry in lower.flat)
        so_far = Matrix.wrap(lower.copy() if is_exact else check_overflow(floats(lower)))
        yield Step(
            "Column $j of L",
            _HOW[bool(j)] + (_BELOW[bool(j)] if j + 1 < size else ""),
            r"$lines \qquad L = $l",
            {"j": j + 1, "lines": Formula.join(r"\qquad", lines), "l": Marked(so_far, (j, j))},
        )
    return Cholesky(so_far, a=a)


_HOW = (
    "The diagonal entry is the square root of A’s.",
    "Take the squares already in this row of L from A’s diagonal entry, and find the square root.",
)
_BELOW = (
    " Each entry below is A’s, divided by that root.",
    " Each entry below is A’s, less the products of the two rows so far, divided by that root.",
)


def _over_root(column: Array, pivot: Entry) -> list[Entry]:
    """The column divided by the pivot's square root: exactly if it can be, else rounded once."""
    if not isinstance(pivot, Fraction):
        return list((column / math.sqrt(pivot)).tolist())
    root = Fraction(math.isqrt(pivot.numerator), math.isqrt(pivot.denominator))
    if root * root == pivot:
        return list(column / root)
    return [square_root(entry**2 / pivot) * (-1 if entry < 0 else 1) for entry in column]


def _less_products(start: Entry, first: Array, second: Array, term: str) -> Formula:
    terms = [
        Formula(term, u=Formula(r"\left($u\right)", u=u) if u < 0 and "$v" in term else u, v=v)
        for u, v in zip(first, second, strict=True)
    ]
    return abridged("-", [start, *terms], 5)


def _not_definite(column: int, sign: str, latex: str = "", **values: Value) -> _Refusal:
    reason = (
        f"The matrix is not positive definite: in column {column}, the number whose square root "
        f"belongs on L’s diagonal is {sign}."
    )
    return _refusal(reason, "not-positive-definite", latex, **values)


def _refusal(reason: str, outcome: str, latex: str, **values: Value) -> _Refusal:
    yield Step(
        "There is no factor", "$reason", latex, {"reason": reason, **values}, outcome=outcome
    )
    return NotPositiveDefiniteError("a", reason)
