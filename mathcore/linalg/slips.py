"""Common slips with determinants."""

import math
from collections.abc import Iterator

from mathcore.answer_check import Slip
from mathcore.linalg.elimination import by_fractions, eliminate
from mathcore.linalg.matrix import Matrix
from mathcore.worked import answer_of

_LARGEST_BY_HAND = 6
_DIAGONAL, _COFACTORS = "Multiply the diagonal", "Check by cofactors"


def determinant_slips(a: Matrix) -> Iterator[Slip]:
    size = a.shape[0]
    if not (by_fractions(a) and 2 <= size <= _LARGEST_BY_HAND):
        return

    def diagonal(matrix: Matrix) -> float:
        return math.prod(matrix[k, k] for k in range(size))

    echelon = answer_of(eliminate(a))
    if echelon.swaps % 2:
        text = "You swapped two rows without changing the sign of the determinant."
        yield Slip(text, diagonal(echelon.matrix), _DIAGONAL)
    minors = (a[1:, [k for k in range(size) if k != j]].det() for j in range(size))
    text = "You added every term of the cofactor expansion, where the signs alternate."
    text = "You found ad + bc, where the determinant is ad − bc." if size == 2 else text
    yield Slip(text, sum(a[0, j] * minor for j, minor in enumerate(minors)), _COFACTORS)
    text = "You multiplied the diagonal before the matrix was triangular."
    yield Slip(text, diagonal(a), _DIAGONAL)
