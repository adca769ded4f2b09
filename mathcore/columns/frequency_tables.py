"""A frequency table: each value once, beside how often it occurs."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mathcore.columns.profiles import ColumnProfile, each_once
from mathcore.reading.structure.heading_words import heading_key

_MOST_COLUMNS = 5
_FREQUENCY = re.compile(r"f|freq|frequenc(?:y|ies)(?: f)?|tally|häufigkeit|effectifs?|frecuencia")
_COUNT = re.compile(r"n|counts?|anzahl|how many|(?:number|no) of .*|students|pupils|people")
_VALUE_NAMES = ("score", "mark", "marks", "rating", "value", "goals", "stars", "size", "x")


class Frequencies(NamedTuple):
    columns: Sequence[str] = ()  # several are a sample each, of the same values
    is_sure: bool = False  # or they may be measurements themselves


def find_frequencies(
    table: Sequence[ColumnProfile], values: Sequence[ColumnProfile]
) -> Frequencies:
    """The columns that may say how often each of the `values` occurs."""
    for place, column in enumerate(table[:_MOST_COLUMNS]):
        is_sure = bool(_FREQUENCY.fullmatch(heading_key(column.name)))
        if not (is_sure or _COUNT.fullmatch(heading_key(column.name))):
            continue
        # F is also the last of the samples A to F.
        if is_sure and column.is_named(["f"]) and table[place - 1].is_named(["e", "m"]):
            continue
        beside = [
            each for each in table[:place] or table[1:2] if each in values or not each.is_number
        ]
        has_values = is_sure or any(each.is_number for each in beside)
        if beside and has_values and column.holds_counts and each_once(beside, 1000):
            return Frequencies([column.name], is_sure and place > 0)
    first, *rest = table
    is_scale = first.is_named(_VALUE_NAMES) or (len(rest) == 1 and not first.heading.identifier)
    if is_scale and first in values and first.rises and all(each.holds_counts for each in rest):
        return Frequencies([each.name for each in rest])
    return Frequencies()
