"""A matrix part of the way through elimination, where other row operations are right too."""

from itertools import permutations

import numpy as np

from mathcore.equivalence.comparison import Comparison, compare, fault
from mathcore.equivalence.spaces import dimension, lies_in, projector
from mathcore.equivalence.typed import Typed
from mathcore.numerics.arrays import Array

_MOST_PERMUTED = 4  # rows, of which every order is tried
_OTHER_STEPS = "Other row operations give this. A row echelon form is not unique."
_CANNOT_TELL = (
    "Row operations can turn this matrix into any other with independent columns, so yours may be "
    "right if you scaled rows or combined them in another way."
)


def cleared(rows: Array) -> int:
    """How many of the first columns are in echelon form."""
    top = 0
    for at, column in enumerate(rows.T):
        if column[top + 1 :].any():
            return at
        top += bool(column[top : top + 1].any())
    return int(rows.shape[1])


def same_stage(mine: Typed, shown: Array, start: Array, *, scales: bool) -> Comparison:
    """With the same row space as `shown`, and with as many columns cleared.

    Unless the page `scales` rows, the determinant's size must stay as it is.
    """
    literal, rows = compare(mine, shown), mine.shaped(shown.shape)
    if rows is None or not np.isfinite(rows.values).all() or not cleared(shown):
        return literal
    onto = projector(shown.T)
    is_inside = all(lies_in(*row, onto) for row in zip(rows.values, rows.slack, strict=True))
    if not is_inside or dimension(projector(rows.values.T)) < dimension(onto):
        return literal._replace(note="No row operations lead from the page’s matrix to yours.")
    if (done := cleared(rows.values)) < cleared(shown):
        return literal._replace(note=f"Column {done + 1} of yours is not cleared yet.")
    # With independent columns, every row is in the row space, and a slip would pass unseen.
    if dimension(onto) == shown.shape[1] and not (
        _is_eliminated(rows, start if start.shape == shown.shape else shown, done)
        and (scales or _keeps_size(rows, shown))
    ):
        return literal._replace(note=_CANNOT_TELL, is_undecided=True)
    return Comparison(note=_OTHER_STEPS, is_convention=True)


def reduced_form(mine: Typed, reduced: Array, start: Array, *, is_asked: bool) -> Comparison:
    """A row echelon form will do, unless the reduced one `is_asked` for."""
    found = same_stage(mine, reduced, start, scales=True)
    if not found.correct:
        return found if found.is_undecided and not is_asked else compare(mine, reduced)
    text = "This is a row echelon form. The reduced one has pivots of 1, with zeros above them too."
    return fault(text) if is_asked else found._replace(note=text)


def _is_eliminated(mine: Typed, start: Array, pivots: int) -> bool:
    """Whether, in some order, each row comes from its own row of `start` and the pivots' rows."""
    count = len(start)
    is_reduced = not np.triu(mine.values[:, :pivots], 1).any()

    def follows(order: list[int], at: int) -> bool:
        sources = [*order[: pivots if is_reduced else min(at, pivots)], order[at]]
        return lies_in(mine.values[at], mine.slack[at], projector(start[sources].T))

    orders = permutations(range(count)) if count <= _MOST_PERMUTED else [tuple(range(count))]
    return any(all(follows(list(order), at) for at in range(count)) for order in orders)


def _keeps_size(mine: Typed, shown: Array) -> bool:
    if len(shown) != shown.shape[1]:
        return True
    own, right = abs(np.linalg.det([mine.values, shown]))
    return bool(abs(own - right) <= right / 100)
