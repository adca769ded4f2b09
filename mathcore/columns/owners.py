"""Pairs from two lists side by side, `Name, Before, Name, After`, each in an order of its own."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathcore.columns.rows import Categories, Rows
from mathcore.columns.sketch import Sketch
from mathcore.reading.spellings import folded


def owner_columns(table: Sequence[Sketch], names: Sequence[str]) -> list[str]:
    """The column that says whose each of the two `names` is, if they list the same people."""
    order = [each.name for each in table]
    owners = [next(filter(_may_own, reversed(table[: order.index(n)])), None) for n in names]
    first, second = owners
    if not first or not second or first is second:
        return []
    one, two = (set(each.levels if each.is_number else each.labels) for each in (first, second))
    return [first.name, second.name] if 2 * len(one & two) >= min(len(one), len(two)) else []


def stacked(lists: Mapping[str, Rows]) -> tuple[NDArray[Any], Categories, Categories]:
    """The values of two lists in one column, with the list and the owner of each.

    Each list has the column of values that it is named for, and one of owners.
    """
    keys = [key for rows in lists.values() for key in rows.categories]
    people = [
        text for rows, key in zip(lists.values(), keys, strict=True) for text in rows.texts(key)
    ]
    _, firsts, codes = np.unique(list(map(folded, people)), return_index=True, return_inverse=True)
    subjects = Categories(codes, tuple(people[place] for place in firsts))
    sides = Categories(np.repeat([0, 1], list(map(len, lists.values()))), tuple(lists))
    values = np.concatenate([rows.values[name] for name, rows in lists.items()])
    return values, sides, subjects


def _may_own(column: Sketch) -> bool:
    if column.heading.identifier:
        return True
    if column.is_number:  # the second of two columns with one heading
        return column.name.endswith("_2") and column.is_whole and column.all_differ
    return column.heading.kind == "text" and not column.repeats
