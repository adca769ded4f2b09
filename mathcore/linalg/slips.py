"""Common slips with determinants, inverses and LU factors."""

from collections.abc import Iterator

from mathcore.answer_check import Slip
from mathcore.linalg import checked
from mathcore.linalg.elimination import eliminate, uses_fractions
from mathcore.linalg.matrix import Matrix
from mathcore.linalg.systems import first_row_minors
from mathcore.worked import answer_of

_LARGEST_BY_HAND = 6
_LARGEST_WHOLE = 4  # of a matrix whose entries are all worked out by hand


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


def inverse_slips(a: Matrix, inverse: Matrix, place: tuple[int, int]) -> Iterator[Slip]:
    """What each slip puts at one place of the inverse."""
    (i, j), size = place, a.shape[0]
    if not 2 <= size <= _LARGEST_WHOLE:
        return
    det, right = answer_of(checked.determinant(a)).result, inverse.array
    yield Slip("That is the adjugate. Divide it by the determinant.", det * right[i, j])
    text = "That is the transpose of the inverse. The cofactors must be transposed."
    if size == 2:
        text = "That is the transpose of the inverse. Only a and d change places, not b and c."
    yield Slip(text, right[j, i])
    text = "You left out the minus signs of the cofactors, which alternate."
    yield Slip(text, (-1) ** (i + j) * right[i, j])
    yield Slip("You multiplied by the determinant. Divide by it.", det * det * right[i, j])
    if size == 2:
        text = "You changed the signs of b and c, but did not swap a and d."
        yield Slip(text, right[1 - j, 1 - i])
    if a.array.all():
        text = "You took the reciprocal of each entry, which does not undo the matrix."
        yield Slip(text, 1 / a.array[i, j])


def lower_slips(a: Matrix, place: tuple[int, int]) -> Iterator[Slip]:
    """What each slip puts at one place of L, with pivoting and without."""
    for pivoting in (True, False) if max(a.shape) <= _LARGEST_WHOLE else ():
        lower = answer_of(checked.lu_factors(a, None, pivoting)).result.L
        text = "Your multipliers have the wrong sign. L holds what was subtracted, not added."
        yield Slip(text, lower.array[place] * (-1 if place[0] > place[1] else 1))
        undone = answer_of(checked.inverse(lower)).result
        if isinstance(undone, Matrix) and len(lower.array) > 2:
            text = "That is L⁻¹, the product of the row operations. L holds just the multipliers."
            yield Slip(text, undone.array[place])
