"""Magic squares: 1 to n², with one sum along every row, every column and both diagonals.

Their traces, eigenvalues and ranks are known, so they make a trial of the decompositions.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from mathcore.errors import InputError
from mathcore.linalg.entries import EPSILON
from mathcore.linalg.matrix import Matrix
from mathcore.numerics.arrays import Array
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Step, Table, calculation, short_repr

__all__ = ["build"]

ORDER = Param("order", "n", "The order", Domain(1, 5000, whole=True))
FIRST_ORDER = 3


@calculation
def build(order: int) -> Calculation[Matrix]:
    """The square of this `order` that MATLAB's `magic` gives.

    >>> build(3).answer
    Matrix([[8, 1, 6], [3, 5, 7], [4, 9, 2]])
    """
    n = int(ORDER.check(order))
    if n == 2:
        raise InputError("order", "No magic square has order 2. Choose 1, or 3 or more.")
    if n % 2:
        cells = _odd(n)
        text = (
            "The order is odd. Put 1 in the middle of the top row, then keep moving up and to the "
            "right, wrapping round the edges. When a cell is taken, move down instead."
        )
    elif n % 4 == 0:
        counted, outer = np.arange(1, n * n + 1).reshape(n, n), np.isin(np.arange(n) % 4, (0, 3))
        cells = np.where(outer[:, None] == outer, n * n + 1 - counted, counted)
        text = (
            "The order is a multiple of 4. Count from 1 along the rows. Then, on the diagonals of "
            "each 4 × 4 block, replace k by n² + 1 − k."
        )
    else:
        cells = _twice_odd(n)
        text = (
            "The order is twice an odd number. Fill each quarter with the odd square, raised by "
            "0, 2, 3 or 1 times its number of cells. Then trade cells between the top and bottom "
            "halves, near the left and right edges, to even out the sums."
        )
    square = Matrix(cells)
    yield Step("Build the square of order $n", text, "A = $a", {"a": square, "n": n})
    return square


def _odd(n: int) -> Array:
    row, column = np.indices((n, n))
    return np.asarray(n * ((row + column + (n + 1) // 2) % n) + (row + 2 * column + 1) % n + 1)


def _twice_odd(n: int) -> Array:
    half, width = n // 2, (n - 2) // 4
    quarter, size = _odd(half), half * half
    cells = np.block([[quarter, quarter + 2 * size], [quarter + 3 * size, quarter + size]])
    traded = np.zeros((half, n), dtype=bool)
    traded[:, :width] = traded[:, n - width + 1 :] = True
    traded[width, [0, width]] = False, True
    return np.where(np.vstack([traded, traded]), np.roll(cells, half, axis=0), cells)


class Trial(NamedTuple):
    """Each residual is ‖product − A‖₁ / ‖A‖₁, in units of n times the machine's epsilon."""

    order: int
    trace: int
    largest_eigenvalue: float
    rank: int
    condition: float
    lu_residual: float
    qr_residual: float
    cholesky_residual: float
    eig_residual: float
    svd_residual: float


@short_repr()
class Trials(NamedTuple):
    square: Matrix
    chosen: Trial
    by_order: list[Trial]


@cache
def trial(order: int) -> Trial:
    a = build(order).answer.to_floats()
    lu, qr, eigen, svd = a.lu(), a.qr(), a.eig(), a.svd()
    definite = a.T @ a + Matrix.identity(order)  # a magic square itself is not symmetric
    root = definite.cholesky().L
    pairs = [
        (lu.L @ lu.U, lu.P @ a),
        (qr.Q @ qr.R, a),
        (root @ root.T, definite),
        (eigen.vectors @ Matrix.diagonal(eigen.values), a @ eigen.vectors),
        (svd.U @ svd.S @ svd.V.T, a),
    ]
    residuals = ((got - want).norm(1) / want.norm(1) / (order * EPSILON) for got, want in pairs)
    return Trial(order, int(a.trace()), eigen.values.item(0).real, a.rank(), a.cond(), *residuals)


@calculation
def try_decompositions(order: int, last: int) -> Calculation[Trials]:
    """The decompositions of one square in detail, then of every order from 3 to `last`."""
    square = yield from build(order)
    chosen, ones = trial(order), Matrix.ones(order, 1)
    values = {"n": order, "sums": (square @ ones).T, **chosen._asdict()}
    yield Step(
        "The magic sum",
        "The numbers 1 to n² are shared equally among n rows. The diagonal has the same sum, so "
        "that is the trace.",
        r"\frac{n(n^2 + 1)}{2} = \frac{$n \times (${n}^2 + 1)}{2} = $trace",
        values,
    )
    yield Step(
        "The largest eigenvalue",
        "A times a column of ones adds up each row, so that column is an eigenvector and the magic "
        "sum is its eigenvalue. No eigenvalue can be larger than the largest row sum.",
        r"(A \mathbf{1})^{\mathsf{T}} = $sums \qquad \lambda_1 = $largest_eigenvalue",
        values,
    )
    yield Step(
        "The rank",
        "Built this way, odd orders have full rank, multiples of 4 have rank 3, and other even "
        "orders have rank n/2 + 2. Without full rank the condition number is infinite.",
        r"\operatorname{rank} A = $rank \qquad \kappa = $condition",
        values,
    )
    names = ["LU", "QR", "Cholesky of AᵀA + I", "Eigenvalues", "SVD"]
    yield Step(
        "Decompose, and multiply back",
        "Each decomposition runs in floating point, where a number is rounded by about ε = 2⁻⁵². "
        "A residual of a few units or less means that nothing worse than rounding went wrong.",
        r"\text{residual} = \frac{\|\text{product} - A\|_1}{n \, \varepsilon \, \|A\|_1}",
        table=Table(["Decomposition", "Residual"], list(zip(names, chosen[5:], strict=True))),
        method="five decompositions in floating point",
    )
    return Trials(square, chosen, [trial(each) for each in range(FIRST_ORDER, last + 1)])
