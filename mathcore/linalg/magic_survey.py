"""Magic squares as a trial of the decompositions: their traces, eigenvalues and ranks are known."""

from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from mathcore.linalg import magic
from mathcore.linalg.entries import EPSILON
from mathcore.linalg.matrix import Matrix
from mathcore.worked import Calculation, Step, Table, calculation, short_repr

FIRST_ORDER = 3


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
@dataclass(frozen=True)
class Survey:
    square: Matrix
    chosen: Trial
    trials: list[Trial]


@cache
def trial(order: int) -> Trial:
    a = Matrix.magic(order).to_floats()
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
def survey(order: int, last: int) -> Calculation[Survey]:
    """One square in detail, then every order from 3 to `last`."""
    square = yield from magic.build(order)
    chosen, ones = trial(order), Matrix.ones(order, 1)
    values = {"n": order, "trace": chosen.trace, "sums": (square @ ones).T, **chosen._asdict()}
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
    return Survey(square, chosen, [trial(each) for each in range(FIRST_ORDER, last + 1)])
