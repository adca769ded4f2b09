"""What goes into the summaries of a large table that never changes."""

import math
from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations, islice
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.tables import scans
from mathcore.tables.source import Source, Statement, bound
from mathcore.tables.sums import Ruler

MAX_SUMMARY_ROWS = 250_000
MAX_SUMMARIES = 12
_FEWEST_ROWS = 30_000
_FEWEST_ROWS_FOR_PAIRS = 500_000  # a shorter table is read about as quickly as a summary
_ROWS_TO_A_GROUP = 10  # a summary must be this much shorter than its table to be worth keeping
_FEW_VALUES = 1000
_MOST_PAIRED_COLUMNS = 16
_MOST_MEASURES, _MOST_MEASURED_ROWS = 12, 750_000


class Recipe(NamedTuple):
    """The rows of `statement` make a `Summary` with these places and measures."""

    places: tuple[int, ...]
    measures: tuple[int, ...]
    statement: Statement


def summarise(source: Source) -> list[Recipe]:
    """The first groups by the columns with the fewest values, and adds up the other numbers.

    In a long table, more follow for the pairs and triples of columns that it lacks.
    """
    source = source.with_letter_case("matters")  # they hold the cells as stored
    if (rows := scans.count(source)) < _FEWEST_ROWS:
        return []
    room = min(MAX_SUMMARY_ROWS, rows // _ROWS_TO_A_GROUP)
    paired = rows >= _FEWEST_ROWS_FOR_PAIRS and len(source.columns) <= _MOST_PAIRED_COLUMNS
    sizes = _sizes(source, room // 2 if paired else _FEW_VALUES)
    if not (first := _fitting((n for n in sizes if sizes[n] <= _FEW_VALUES), sizes, room)):
        return []
    numbers = [n for n, c in enumerate(source.columns) if c.kind == "number" and not c.identifier]
    most = min(_MOST_MEASURES, _MOST_MEASURED_ROWS // math.prod(sizes[n] for n in first))
    measures = [place for place in numbers if place not in first][:most]
    others = islice(_for_the_rest(first, sizes, room), (MAX_SUMMARIES - 1) * paired)
    return [_recipe(source, first, measures), *(_recipe(source, each, []) for each in others)]


def _sizes(source: Source, most: int) -> dict[int, int]:
    """How many groups each column makes, the fewest first. Those with over `most` are left out."""
    sizes = {}
    for place, column in enumerate(source.columns):
        if not column.identifier:
            values = len(column.order) or scans.distinct(source, column, most)
            if values <= most:
                sizes[place] = max(values + len(source.present([column])), 1)
    return dict(sorted(sizes.items(), key=lambda item: item[1]))


def _fitting(places: Iterable[int], sizes: Mapping[int, int], room: int) -> list[int]:
    chosen: list[int] = []
    for place in places:
        if math.prod(sizes[n] for n in (*chosen, place)) <= room:
            chosen.append(place)
    return chosen


def _for_the_rest(chosen: list[int], sizes: Mapping[int, int], room: int) -> Iterator[list[int]]:
    """Each starts from the smallest pair or triple that is left, and takes in others if it can."""
    every = [*combinations(sizes, 2), *combinations(sizes, 3)]
    groups = {each: math.prod(sizes[place] for place in each) for each in every}
    left = sorted(
        (each for each in every if groups[each] <= room), key=lambda e: (len(e), groups[e])
    )
    while left := [each for each in left if not set(each) <= set(chosen)]:
        partners = (place for each in left if set(each) & set(left[0]) for place in each)
        yield (chosen := _fitting(dict.fromkeys(partners), sizes, room))


def _recipe(source: Source, chosen: Iterable[int], measures: list[int]) -> Recipe:
    places = sorted(chosen)
    statement = scans.grouped(source, [source.selectable.c[place] for place in places])
    for place in measures:
        x = source.selectable.c[place]
        ruler = Ruler.of(source, source.columns[place], thorough=True)
        marks = sa.cast(bound(float(ruler.centre)), sa.Double), sa.cast(ruler.places, sa.Integer)
        extras = enumerate([sa.func.count(x), *ruler.sums(x, None), *marks])
        statement = statement.add_columns(*(each.label(f"sum_{place}_{n}") for n, each in extras))
    return Recipe(tuple(places), tuple(measures), statement)
