"""A = U diag(s) Vᵀ."""

from typing import NamedTuple

import numpy as np

from mathcore.linalg.entries import check_overflow, floats
from mathcore.linalg.lapack import without_noise
from mathcore.linalg.matrix import Matrix
from mathcore.numerics.arrays import Array
from mathcore.worked import Calculation, Step, short_repr

MOST_TIDIED = 100  # rows or columns; in a larger matrix nobody reads the signs


@short_repr()
class SVD(NamedTuple):
    """The singular values fall from first to last."""

    U: Matrix
    singular_values: Array
    V: Matrix

    @property
    def S(self) -> Matrix:  # noqa: N802
        """The singular values on the diagonal of a matrix that fits between U and Vᵀ."""
        middle = np.zeros((self.U.shape[1], self.V.shape[1]))
        np.fill_diagonal(middle, self.singular_values)
        return Matrix.wrap(middle)

    def approximation(self, rank: int) -> Matrix:
        """The closest matrix of this rank."""
        values = self.singular_values[:rank]
        return Matrix.wrap(self.U.array[:, : len(values)] * values) @ self.V[:, : len(values)].H


def leading_phases(columns: Array) -> Array:
    """What to multiply each column by so that its first sizeable entry is positive."""
    first = columns[(abs(columns) > 1e-8).argmax(0), np.arange(columns.shape[1])]
    return np.asarray(first.conj() / abs(first))


def decompose(a: Matrix, full: bool = False) -> Calculation[SVD]:
    yield Step(
        "Set up",
        "We want perpendicular unit vectors v that A sends to perpendicular vectors σu. The v are "
        "eigenvectors of AᵀA, and each σ is the square root of an eigenvalue. LAPACK finds them "
        "without forming AᵀA, which would lose half the digits of the small ones.",
        r"A = $a \qquad A v_i = \sigma_i u_i",
        {"a": a},
        method="LAPACK in floating point",
    )
    u, values, v = np.linalg.svd(floats(a.array), full_matrices=full)
    v = v.conj().T if v.dtype == complex else v.T
    if max(a.shape) <= MOST_TIDIED:
        phases = leading_phases(v[:, : len(values)])
        u[:, : len(values)] *= phases
        v[:, : len(values)] *= phases
        u, v = (without_noise(each, 1 / 4) for each in (u, v))
        if a.is_exact and values[-1] < 1e-12 * values[0] and min(a.shape) <= 20:
            values[a.rank() :] = 0  # known exactly, where LAPACK leaves rounding
    values.flags.writeable = False
    result = SVD(Matrix.wrap(u), check_overflow(values), Matrix.wrap(v))
    text = "Each says how much A stretches one direction. They come largest first."
    yield Step("The singular values", text, r"\sigma = $s", {"s": Matrix.wrap(values).T})
    way = "Column i of V is the direction that is stretched by σᵢ; column i of U is where it lands."
    yield Step("The singular vectors", way, r"U = $U \qquad V = $V", result._asdict())
    return result
