"""What goes into the summary of a large table that never changes."""

import math
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.tables import scans
from mathcore.tables.moments import first_value, power_sums
from mathcore.tables.source import Source, Statement, bound

MAX_SUMMARY_ROWS = 250_000
_FEWEST_ROWS = 30_000
_ROWS_TO_A_GROUP = 10  # a summary must be this much shorter than its table to be worth keeping
_MOST_VALUES = 1000
_MOST_MEASURES, _MOST_MEASURED_ROWS = 12, 750_000


class Recipe(NamedTuple):
    """The rows of `statement` make a `Summary` with these places and measures."""

    places: tuple[int, ...]
    measures: tuple[int, ...]
    statement: Statement


def summarise(source: Source) -> Recipe | None:
    """Groups by the columns with the fewest values, and adds up the other number columns."""
    if (rows := scans.count(source)) < _FEWEST_ROWS:
        return None
    room = min(MAX_SUMMARY_ROWS, rows // _ROWS_TO_A_GROUP)
    sizes, chosen = {}, dict[int, int]()
    for place, column in enumerate(source.columns):
        values = len(column.order) or scans.distinct(source, column, _MOST_VALUES)
        if values <= _MOST_VALUES:
            sizes[place] = max(values + len(source.present([column])), 1)
    for place in sorted(sizes, key=sizes.__getitem__):
        if math.prod(chosen.values()) * sizes[place] <= room:
            chosen[place] = sizes[place]
    if not chosen:
        return None
    places = sorted(chosen)
    numbers = [n for n, c in enumerate(source.columns) if c.kind == "number" and not c.identifier]
    most = min(_MOST_MEASURES, _MOST_MEASURED_ROWS // math.prod(chosen.values()))
    measures = [place for place in numbers if place not in chosen][:most]
    statement = scans.grouped(source, [source.selectable.c[place] for place in places])
    for place in measures:
        x = source.selectable.c[place]
        centre = bound(first_value(source, source.columns[place]))
        sums = power_sums(x, sa.cast(x, sa.Double) - centre, None)
        extras = enumerate([sa.func.count(x), *sums, sa.cast(centre, sa.Double)])
        statement = statement.add_columns(*(each.label(f"sum_{place}_{n}") for n, each in extras))
    return Recipe(tuple(places), tuple(measures), statement)
