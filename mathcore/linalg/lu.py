"""PA = LU: elimination, with its multipliers kept."""

import math
from dataclasses import dataclass

import numpy as np
import scipy.linalg

from mathcore.linalg.elimination import eliminate, uses_fractions
from mathcore.linalg.entries import Entry, check_overflow, floats
from mathcore.linalg.lapack import lapack_step
from mathcore.linalg.matrix import Matrix
from mathcore.linalg.triangular import Factorisation, substitute
from mathcore.worked import Calculation, Step, short_repr


@short_repr()
@dataclass(frozen=True)
class LU(Factorisation):
    L: Matrix
    U: Matrix
    P: Matrix

    def det(self) -> Entry:
        self.L.square_size("a determinant")
        self.U.square_size("a determinant")
        order = self.P.array.argmax(1)
        inversions = int(np.triu(order[:, None] > order).sum())
        return (-1) ** inversions * math.prod(self.U.array.diagonal().tolist())

    def _substituting(self, b: Matrix) -> Calculation[Matrix]:
        self.L.square_size("a solution by LU")
        y = yield from substitute(self.L, self.P @ b, "Ly = Pb", "y", lower=True)
        return (yield from substitute(self.U, y, "Ux = y", "x", lower=False))


def decompose(a: Matrix, partial_pivoting: bool = True) -> Calculation[LU]:
    if not uses_fractions(a):
        yield lapack_step("It eliminates with partial pivoting.")
        p, lower, upper = scipy.linalg.lu(floats(a.array), check_finite=False)
        return LU(Matrix.wrap(lower), Matrix.wrap(check_overflow(upper)), Matrix.wrap(p.T), a=a)
    text = "Elimination will turn A into U. L keeps the multipliers, and P keeps the swaps."
    method = "partial pivoting" if partial_pivoting else "elimination"
    yield Step("Start from A", text, "A = $a", {"a": a}, method=f"{method} in exact fractions")
    echelon = yield from eliminate(a, largest=partial_pivoting)
    height, inner = a.shape[0], min(a.shape)
    identity = Matrix(np.eye(height, dtype=int))
    multipliers = Matrix.wrap(echelon.multipliers + np.eye(height, inner, dtype=int))
    result = LU(multipliers, echelon.matrix[:inner, :], identity[echelon.order, :], a=a)
    yield Step(
        "Collect the factors",
        "U is what elimination left. Under its diagonal of ones, L holds each multiplier in the "
        "place that it cleared, moved along with any later swap. P is I after the same swaps.",
        r"L = $L \qquad U = $U \qquad P = $P",
        result.named,
    )
    return result
