"""The columns of a table of counts that hold no counts: its rows' names, totals and shares.

Each function takes the table's number columns, by heading and in order.
"""

from collections.abc import Collection, Mapping
from typing import NamedTuple

import numpy as np

from mathcore.reading.structure.derived_columns import Cells, derived_columns
from mathcore.reading.structure.heading_words import (
    are_alternatives,
    heading_key,
    names_a_factor,
    names_trials,
)
from mathcore.reading.structure.summary_rows import is_total

NOT_COUNTS = "A test needs the numbers of cases, since 40% of 10 is weaker evidence than of 1,000."


class SpareColumns(NamedTuple):
    sure: list[str]
    doubtful: str = ""  # the sum of the others, on so few rows that it may be by chance


def names_rows(columns: Mapping[str, Cells]) -> bool | None:
    """Whether the first column names the rows, as Year 7 and 8 do. None if it only may.

    >>> names_rows({"Year": np.array([7, 8]), "Pass": np.array([9, 4]), "Fail": np.array([1, 5])})
    True
    """
    if len(columns) < 3:
        return False
    (name, *others), (cells, *counts) = columns.keys(), columns.values()
    if len(cells) < 2 or len(np.unique(cells)) < len(cells) or names_trials(name):
        return False
    # Beside “control”, “treatment” is a category.
    if names_a_factor(name) and not {"control", "placebo"} & set(map(heading_key, others)):
        return True
    steps = np.diff(cells)
    if _are_years(cells) and np.all(abs(steps) == 1) and not any(map(_are_years, counts)):
        return True
    if not np.all(steps > 0) or are_alternatives([*columns]):
        return False
    is_even = np.all(steps == steps[0]) and (len(steps) > 1 or cells[0] == steps[0] == 1)
    is_round = not np.any(cells % 5) and all(np.any(each % 5) for each in counts)
    is_odd_one = are_alternatives(others) or np.any(cells % 1)
    return None if is_even or is_round or is_odd_one else False


@np.errstate(over="ignore")
def spare_columns(columns: Mapping[str, Cells], shares: Collection[str] = ()) -> SpareColumns:
    """The `shares`, and what is worked out from the counts, as long as two columns are left."""
    counts = {name: cells for name, cells in columns.items() if name not in shares}
    if len(counts) < 2:
        return SpareColumns([])
    for names in (derived_columns(counts), [*filter(is_total, counts)]):
        if len(counts) - len(names) > 1:
            counts = {name: cells for name, cells in counts.items() if name not in names}
    sure = [name for name in columns if name not in counts]
    total = np.sum([*counts.values()], 0)
    sums = [name for name, cells in counts.items() if np.array_equal(2 * cells, total)]
    if len(counts) < 3 or not sums or not total.any():
        return SpareColumns(sure)
    (name, *_), rows = sums, len(total)
    if rows > 2 or names_trials(name) or are_alternatives([c for c in counts if c != name]):
        return SpareColumns([*sure, name])
    return SpareColumns(sure, name if rows > 1 else "")


def largest_column(columns: Mapping[str, Cells]) -> str:
    """The column that no other exceeds in any row, so that the others could be parts of it."""
    most = np.fmax.reduce([*columns.values()])
    found = [name for name, cells in columns.items() if np.array_equal(cells, most, True)]
    return max(found, key=names_trials, default="") if len(columns) > 1 else ""


def trials_column(columns: Mapping[str, Cells]) -> str:
    """The column that holds all the cases of each row, if its heading and its size both say so."""
    name = largest_column(columns)
    says_so = (names_trials(name) or is_total(name)) and not are_alternatives([*columns])
    return name if says_so else ""


def _are_years(cells: Cells) -> bool:
    return bool(np.all((cells >= 1900) & (cells <= 2100)))
