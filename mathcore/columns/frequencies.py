"""A frequency table: each value once, beside how often it occurs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mathcore.columns.counts import whole_counts
from mathcore.columns.rows import Categories, Rows
from mathcore.columns.sketch import Sketch
from mathcore.columns.vocabulary import bare
from mathcore.errors import InputError, quoted

MOST_VALUES = 5_000_000
_MOST_COLUMNS = 5
_FREQUENCY = re.compile(r"f|freq|frequenc(?:y|ies)(?: f)?|tally|häufigkeit|effectifs?|frecuencia")
_COUNT = re.compile(r"n|counts?|anzahl|how many|(?:number|no) of .*|students|pupils|people")
_VALUE_NAMES = ("score", "mark", "marks", "rating", "value", "goals", "stars", "size", "x")


class Frequencies(NamedTuple):
    columns: Sequence[str] = ()  # several are a sample each, of the same values
    is_sure: bool = False  # or they may be measurements themselves


def find_frequencies(table: Sequence[Sketch], values: Sequence[Sketch]) -> Frequencies:
    """The columns that may say how often each of the `values` occurs."""
    for place, column in enumerate(table[:_MOST_COLUMNS]):
        is_sure = bool(_FREQUENCY.fullmatch(bare(column.name)))
        if not (is_sure or _COUNT.fullmatch(bare(column.name))):
            continue
        # F is also the last of the samples A to F.
        if is_sure and column.is_named(["f"]) and table[place - 1].is_named(["e", "m"]):
            continue
        beside = [
            each for each in table[:place] or table[1:2] if each in values or not each.is_number
        ]
        has_values = is_sure or any(each.is_number for each in beside)
        if beside and has_values and column.holds_counts and _each_once(beside):
            return Frequencies([column.name], is_sure and place > 0)
    first, *rest = table
    is_scale = first.is_named(_VALUE_NAMES) or (len(rest) == 1 and not first.heading.identifier)
    if is_scale and first in values and first.rises and all(each.holds_counts for each in rest):
        return Frequencies([each.name for each in rest])
    return Frequencies()


def repeated(rows: Rows, name: str) -> Rows:
    """Each row as many times as the column `name` says."""
    times = whole_counts(rows, name, "count")
    if not 0 < times.sum() <= MOST_VALUES:
        cause = f"The frequencies in {quoted(name)} must add up to from 1 to {MOST_VALUES:,}."
        raise InputError("count", f"{cause} For more, give the summary figures.")
    places = np.repeat(np.arange(len(rows)), times)
    categories = {
        key: Categories(codes[places], labels).occurring()
        for key, (codes, labels) in rows.categories.items()
    }
    values = {key: cells[places] for key, cells in rows.values.items()}
    return Rows(values, categories, rows.places[places], rows.numbers[places])


def _each_once(columns: Sequence[Sketch]) -> bool:
    cells = np.column_stack([each.cells[:1000] for each in columns])
    return len(np.unique(cells, axis=0)) == len(cells)
