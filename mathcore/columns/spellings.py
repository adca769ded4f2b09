"""A column of classes, groups or items, with one spelling for each."""

import numpy as np

from mathcore.columns.rows import Categories
from mathcore.errors import InputError, counted, quoted
from mathcore.worked import Notice, Working

UNKNOWN = "?"
LETTER_CASE = "letter_case"  # the parameter, and so the URL key, that settles the question


def as_labels(cells: Categories, name: str, letter_case: str = "") -> Working[Categories]:
    """`?` is missing, and `Milk` is `milk`. Symbols such as `Aa` and `aa` are asked about.

    `letter_case` answers that question: it is "matters" or "ignored".
    """
    if letter_case not in ("", "matters", "ignored"):
        raise InputError(LETTER_CASE, f"Set {LETTER_CASE} to matters or ignored.")
    counts = np.bincount(cells.codes + 1, minlength=len(cells.labels) + 1)[1:].tolist()
    count_of = dict(zip(cells.labels, counts, strict=True))
    if UNKNOWN in count_of:
        cells_lost = counted(count_of[UNKNOWN], "cell")
        yield Notice(f"Column {quoted(name)}: “{UNKNOWN}” is read as missing ({cells_lost}).")
    return cells.respelt({UNKNOWN: None})
