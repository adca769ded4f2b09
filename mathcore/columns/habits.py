"""Two habits of people who keep tables by hand: merged cells, and marks written as `15/20`."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mathcore.columns.rows import Categories

MARK = re.compile(r"(\d{1,4}(?:[.,]\d{1,2})?) ?(?:/|out of) ?(\d{1,4})")
_LEAST_FULL_MARKS = 5  # 3/4 is a fraction


def filled_down(cells: Categories) -> NDArray[np.intp] | None:
    """The row whose label each row takes, if every label is written once, above empty cells.

    >>> filled_down(Categories(np.array([0, -1, 1, -1, -1]), ("7A", "7B"))).tolist()
    [0, 0, 2, 2, 2]
    """
    starts = np.flatnonzero(cells.codes >= 0)
    lengths = np.diff(starts, append=len(cells.codes))
    if len(starts) < 2 or len(starts) > len(cells.labels) or starts[0] or lengths.min() < 2:
        return None
    return np.repeat(starts, lengths)


def full_marks(labels: Sequence[str]) -> tuple[int, dict[str, str]] | None:
    """What most of these cells are out of, if it is the same for all, and the mark in each.

    >>> full_marks(["15/20", "9/20", "absent"])
    (20, {'15/20': '15', '9/20': '9'})
    """
    found = [mark for mark in map(MARK.fullmatch, labels) if mark]
    wholes = {int(mark[2]) for mark in found}
    if 2 * len(found) <= len(labels) or len(wholes) > 1:
        return None
    whole = wholes.pop()
    fits = all(float(mark[1].replace(",", ".")) <= whole for mark in found)
    return (
        (whole, {mark[0]: mark[1] for mark in found})
        if fits and whole >= _LEAST_FULL_MARKS
        else None
    )
