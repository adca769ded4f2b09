"""The summary of a long table that never changes: its rows grouped once, for many questions."""

import sqlalchemy as sa

from mathcore.tables import queries
from mathcore.tables.power_sums import Scaling
from mathcore.tables.source import Source, Summary, as_source

MAX_GROUPS = 500_000
_FEWEST_ROWS = 30_000
_ROWS_TO_A_GROUP = 10  # a summary must be this much shorter than its table to be worth keeping
_FEW_VALUES = 1000
_MOST_MEASURES, _MOST_MEASURED_GROUPS = 12, 750_000


def summarise(source: Source) -> list[Summary]:
    """Groups `source` by the columns that have few values, and adds up the other numbers.

    Gives one summary, or none if it would not help. The caller stores the rows of its `selectable`.

    >>> from mathcore.tables import from_rows
    >>> summarise(from_rows({"coin": ["heads", "tails"] * 15_000}))
    [Summary(places=[0], measures=[])]
    """
    source = as_source(source).with_letter_case("matters")  # it holds the cells as stored
    if (rows := queries.count(source)) < _FEWEST_ROWS:
        return []
    places, groups = [], 1
    for place, size in _candidates(source):
        if groups * size <= min(MAX_GROUPS, rows // _ROWS_TO_A_GROUP):
            places.append(place)
            groups *= size
    if not places:
        return []
    numbers = [n for n, c in enumerate(source.columns) if c.kind == "number" and not c.identifier]
    most = min(_MOST_MEASURES, _MOST_MEASURED_GROUPS // groups)
    measures = [place for place in numbers if place not in places][:most]
    statement = queries.grouped(source, [source.selectable.c[place] for place in places])
    for place in measures:
        x = source.selectable.c[place]
        scaling = Scaling.of(source, source.columns[place], thorough=True)
        marks = sa.cast(float(scaling.centre), sa.Double), sa.cast(scaling.places, sa.Integer)
        extras = enumerate([sa.func.count(x), *scaling.sums(x, None), *marks])
        statement = statement.add_columns(*(each.label(f"sum_{place}_{n}") for n, each in extras))
    return [Summary(places, statement.subquery("summary"), measures)]


def _candidates(source: Source) -> list[tuple[int, int]]:
    """The place of each column that has few values, and how many groups it makes."""
    sizes = {}
    for place, column in enumerate(source.columns):
        if not column.identifier:
            values = len(column.order) or queries.distinct(source, column, _FEW_VALUES)
            if values <= _FEW_VALUES:
                sizes[place] = max(values + len(source.present([column])), 1)
    # Categories come first, since a database groups text more slowly than numbers.
    return sorted(sizes.items(), key=lambda item: (not source.columns[item[0]].order, item[1]))
