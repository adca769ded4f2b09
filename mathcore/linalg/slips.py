"""Common slips with determinants."""

from collections.abc import Iterator

from mathcore.answer_check import Slip
from mathcore.linalg.elimination import eliminate, uses_fractions
from mathcore.linalg.matrix import Matrix
from mathcore.linalg.systems import first_row_minors
from mathcore.worked import answer_of

_LARGEST_BY_HAND = 6


def determinant_slips(a: Matrix) -> Iterator[Slip]:
    size = a.shape[0]
    if not (uses_fractions(a) and 2 <= size <= _LARGEST_BY_HAND):
        return
    echelon = answer_of(eliminate(a))
    if echelon.swaps % 2:
        text = "You swapped two rows without changing the sign of the determinant."
        yield Slip(text, echelon.matrix.array.diagonal().prod(), "diagonal")
    text = "You added every term of the cofactor expansion, where the signs alternate."
    text = "You found ad + bc, where the determinant is ad − bc." if size == 2 else text
    yield Slip(text, a.array[0] @ first_row_minors(a), "cofactors")
    text = "You multiplied the diagonal before the matrix was triangular."
    yield Slip(text, a.array.diagonal().prod(), "diagonal")
