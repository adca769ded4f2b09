"""Each method followed by its check: the result, multiplied back."""

from contextlib import suppress
from dataclasses import dataclass
from functools import reduce
from operator import matmul
from typing import Generic, TypeVar

import numpy as np

from mathcore.errors import InputError
from mathcore.linalg import cholesky, eigen, lu, qr, svd, systems
from mathcore.linalg.entries import Entry
from mathcore.linalg.errors import SingularError
from mathcore.linalg.lapack import without_noise
from mathcore.linalg.matrix import Matrix, as_matrix
from mathcore.linalg.triangular import Factorisation
from mathcore.worked import Calculation, Formula, Notice, Step, answer_of, calculation, short_repr

__all__ = [
    "Checked",
    "cholesky_factor",
    "determinant",
    "eigenpairs",
    "inverse",
    "lu_factors",
    "qr_factors",
    "row_reduction",
    "singular_factors",
    "solution",
]

Result = TypeVar("Result")

T = r"^{\mathsf{T}}"
_MOST_COFACTORS = 5
_ILL_CONDITIONED = 1e8


@short_repr()
@dataclass(frozen=True)
class Checked(Generic[Result]):
    """`residual` is the check's largest error. `x` solves Ax = b, where a b was given."""

    result: Result
    residual: Entry = None
    x: Matrix | None = None


def multiply_back(
    claim: str, latex: str, factors: list[Matrix], target: Matrix, why: str = ""
) -> Calculation[Entry]:
    """Compare the factors' product with what it should be; gives the largest difference."""
    product = reduce(matmul, factors)
    residual = max(map(abs, (product - target).entries()))
    text = f"{why} Multiplying out gives {claim}{' exactly' * product.is_exact}.".lstrip()
    if not product.is_exact:
        with np.errstate(all="ignore"):
            sizes = reduce(matmul, (abs(np.asarray(each)) for each in factors))
            sizes = np.where(np.asarray(target) == 0, sizes.max() * len(sizes), 0)
        product = Matrix.wrap(without_noise(product.array, sizes))
        if residual:
            text += " Rounding leaves no entry out by more than $residual."
    values = {"factors": Formula.join("", factors), "product": product, "residual": residual}
    relation = r"\approx" if residual else "="
    yield Step("Check", text, f"{latex} = $factors {relation} $product", values)
    return residual


@calculation
def determinant(a: Matrix) -> Calculation[Checked[Entry]]:
    """The determinant of the square `a`, checked by cofactors if it is small.

    >>> determinant(Matrix([[2, 1], [1, 3]])).answer
    Checked(result=5, residual=0, x=None)
    """
    a = as_matrix(a, field="a")
    value = yield from systems.determinant(a)
    size = a.shape[0]
    if value:
        yield from _warn_of_conditioning(a)
    if not (a.is_exact and 2 <= size <= _MOST_COFACTORS):
        return Checked(value)
    minors = systems.first_row_minors(a)
    total = sum((-1) ** j * a[0, j] * minor for j, minor in enumerate(minors))
    terms = [
        Formula(rf"{'+-'[j % 2] if j else ''} $entry \times $minor", entry=a[0, j], minor=minor)
        for j, minor in enumerate(minors)
    ]
    yield Step(
        "Check by cofactors",
        "Multiply each entry of the first row by the determinant that is left when its row and "
        "column are struck out, and add with alternating signs.",
        r"\det A = $terms = $total",
        {"terms": Formula.join("", terms), "total": total},
        key="cofactors",
    )
    return Checked(value, abs(total - value))


@calculation
def inverse(a: Matrix) -> Calculation[Checked[Matrix | SingularError]]:
    """The inverse of the square `a`; or the `SingularError`, and a vector that it sends to 0.

    >>> inverse(Matrix([[1, 2], [2, 4]])).outcome
    'singular'
    """
    a = as_matrix(a, field="a")
    found = yield from systems.invert(a)
    if isinstance(found, SingularError):
        if (null_space := answer_of(systems.row_reduce(a)).null_space()) is None:
            return Checked(found)
        lost = null_space[:, 0]
        why = "No inverse could undo sending a v that is not 0 to 0, and here is such a v."
        return Checked(found, (yield from multiply_back("0", "Av", [a, lost], lost * 0, why)))
    yield from _warn_of_conditioning(a)
    identity = Matrix.identity(a.shape[0])
    return Checked(found, (yield from multiply_back("I", "A A^{-1}", [a, found], identity)))


@calculation
def solution(a: Matrix, b: Matrix) -> Calculation[Checked[systems.Solution]]:
    """Every solution of Ax = b, for `a` and the columns `b`; or the x of least squares.

    >>> solution(Matrix([[2, 0], [0, 4]]), Matrix.column([2, 2])).answer.result.x
    Matrix([[1], [1/2]])
    """
    a, b = as_matrix(a, field="a"), as_matrix(b)
    found = yield from systems.solve(a, b)
    if found.consistent:
        residual = yield from multiply_back("b", "Ax", [a, found.x], b)
    else:
        errors = b - a @ found.x
        yield Step(
            "What is left over",
            "These errors have length $length, and no other x makes them shorter.",
            r"e = b - A\hat{x} = $errors",
            {"errors": errors, "length": errors.norm()},
        )
        why = "The shortest errors are perpendicular to every column of A."
        residual = yield from multiply_back("0", f"A{T} e", [a.T, errors], found.x * 0, why)
    if found.null_space is None:
        yield from _warn_of_conditioning(a)
    else:
        zeros = Matrix.zeros(a.shape[0], found.null_space.shape[1])
        why = "Moving along the free directions, the columns of N, should change nothing."
        yield from multiply_back("0", "AN", [a, found.null_space], zeros, why)
    return Checked(found, residual)


@calculation
def row_reduction(a: Matrix) -> Calculation[Checked[systems.Reduced]]:
    """The reduced row echelon form of `a`, and its pivot columns.

    >>> row_reduction(Matrix([[2, 4], [1, 2]])).answer.result.matrix
    Matrix([[1, 2], [0, 0]])
    """
    a = as_matrix(a, field="a")
    found = yield from systems.row_reduce(a)
    if not (pivots := list(found.pivot_columns)):
        return Checked(found)
    why = "The reduced rows, R, say how to build each column from A’s pivot columns, C."
    factors = [a[:, pivots], found.matrix[: len(pivots), :]]
    return Checked(found, (yield from multiply_back("A", "CR", factors, a, why)))


@calculation
def lu_factors(
    a: Matrix, b: Matrix | None = None, partial_pivoting: bool = True
) -> Calculation[Checked[lu.LU]]:
    """PA = LU for any matrix `a`, and the x with Ax = b if `b` is given.

    Without `partial_pivoting`, exact rows are swapped only to avoid a pivot of 0.

    >>> lu_factors(Matrix([[2, 1], [1, 3]])).answer.result.U
    Matrix([[2, 1], [0, 5/2]])
    """
    a = as_matrix(a, field="a")
    found = yield from lu.decompose(a, partial_pivoting)
    residual = yield from multiply_back("PA", "LU", [found.L, found.U], found.P @ a)
    return Checked(found, residual, (yield from _solving(found, a, b)))


@calculation
def qr_factors(
    a: Matrix, b: Matrix | None = None, full: bool = False
) -> Calculation[Checked[qr.QR]]:
    """A = QR for any matrix `a`, and the x with Ax = b if `b` is given. Q is square if `full`.

    >>> qr_factors(Matrix([[3], [4]])).answer.result.R
    Matrix([[5.0]])
    """
    a = as_matrix(a, field="a")
    found = yield from qr.decompose(a, full)
    residual = yield from multiply_back("A", "QR", [found.Q, found.R], a)
    identity = Matrix.identity(found.Q.shape[1])
    why = "Q’s columns should be perpendicular, and of length 1."
    yield from multiply_back("I", f"Q{T} Q", [found.Q.T, found.Q], identity, why)
    return Checked(found, residual, (yield from _solving(found, a, b)))


@calculation
def cholesky_factor(
    a: Matrix, b: Matrix | None = None
) -> Calculation[Checked[cholesky.Cholesky | InputError]]:
    """L with LLᵀ equal to the square `a`, and the x with Ax = b if `b` is given.

    >>> cholesky_factor(Matrix([[4, 2], [2, 10]])).answer.result.L
    Matrix([[2, 0], [1, 3]])
    """
    a = as_matrix(a, field="a")
    found = yield from cholesky.decompose(a)
    if isinstance(found, InputError):
        return Checked(found)
    residual = yield from multiply_back("A", f"L L{T}", [found.L, found.L.T], a)
    return Checked(found, residual, (yield from _solving(found, a, b)))


@calculation
def eigenpairs(a: Matrix) -> Calculation[Checked[eigen.Eigen]]:
    """The eigenvalues and eigenvectors of the square `a`.

    >>> eigenpairs(Matrix([[2, 1], [1, 2]])).answer.result.values
    array([3., 1.])
    """
    a = as_matrix(a, field="a")
    found = yield from eigen.decompose(a)
    stretched = found.vectors @ Matrix.diagonal(found.values)
    claim = "each column of V times its own eigenvalue"
    return Checked(found, (yield from multiply_back(claim, "AV", [a, found.vectors], stretched)))


@calculation
def singular_factors(a: Matrix, full: bool = False) -> Calculation[Checked[svd.SVD]]:
    """The singular value decomposition of `a`. U and V are square if `full`.

    >>> singular_factors(Matrix([[3], [4]])).answer.result.singular_values
    array([5.])
    """
    a = as_matrix(a, field="a")
    found = yield from svd.decompose(a, full)
    factors = [found.U, found.S, found.V.H]
    return Checked(found, (yield from multiply_back("A", rf"U \Sigma V{T}", factors, a)))


def _solving(factors: Factorisation, a: Matrix, b: Matrix | None) -> Calculation[Matrix | None]:
    if b is None:
        return None
    if (b := as_matrix(b)).shape[0] != a.shape[0]:
        raise a.mismatch(b, "b needs one row for each row of A")
    with suppress(SingularError):  # a large exact matrix is solved in floats, and may be so there
        if a.rank() == a.shape[1]:
            return (yield from factors.solve.worked(b))
    text = "A’s columns are not independent, so the factors cannot single out one x."
    yield Step("Ax = b has no single solution", text, outcome="singular")
    return None


def _warn_of_conditioning(a: Matrix) -> Calculation[None]:
    if not a.is_exact and (condition := a.cond()) > _ILL_CONDITIONED:
        yield Notice(
            f"This matrix was worked in floating point, and its condition number is "
            f"{condition:.1e}. The last digits of the result may be wrong: up to one for each "
            "power of ten in that number, out of 16."
        )
