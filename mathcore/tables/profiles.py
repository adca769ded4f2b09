"""One column at a glance: its gaps, its values and, for numbers, their centre and spread."""

from dataclasses import dataclass, replace
from typing import Any

from mathcore.numerics.decimals import as_typed
from mathcore.tables import queries
from mathcore.tables.bins import binning
from mathcore.tables.categories import Key
from mathcore.tables.counts import MAX_LISTED, Counts, Grouping, count_rows
from mathcore.tables.moments import Moments, moments
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.worked import Calculation, short_repr


@short_repr("present", "missing", "distinct", "least", "greatest", "moments", "quartiles")
@dataclass(frozen=True)
class Profile:
    column: Column
    counts: Counts
    present: int
    missing: int
    distinct: int
    least: Any = None
    greatest: Any = None
    moments: Moments | None = None
    quartiles: tuple[float, ...] = ()


@table_calculation
def profile(source: Source, name: str) -> Calculation[Profile]:
    """The gaps, values, centre and spread of the column of `source` with this `name`.

    >>> from mathcore.tables import from_rows
    >>> profile(from_rows({"x": [1, 2, 5, None]}), "x").answer.quartiles
    (1.5, 2.0, 3.5)
    """
    column, source = source.column(name, "columns"), source.with_memo()
    counts = yield from count_rows(source, [column])
    yield from counts.cut_notice(MAX_LISTED)
    present = queries.count(source, *source.present([column]))
    basics = column, counts, present, counts.rows - present, queries.distinct(source, column)
    if column.kind == "text" or not present:
        return Profile(*basics)
    if column.kind == "date":
        return Profile(*basics, *queries.extremes(source, column))
    spread = moments(Grouping(source, ()), column)[0][()]
    quartiles = _quartiles(source, column, present)
    return Profile(*basics, spread.least, spread.greatest, spread, quartiles)


def with_empty_bins(counts: Counts) -> Counts:
    """The counts of one column, with a 0 for each of its bins that holds no row."""
    found = counts.total and binning(counts.source, counts.columns[0])
    zeros: dict[Key, int] = {(each,): 0 for each in found.bins} if found else {}
    return replace(counts, cells={**zeros, **counts.cells})


def _quartiles(source: Source, column: Column, n: int) -> tuple[float, ...]:
    """Interpolated between neighbours, as R, NumPy and spreadsheets do by default."""
    places = [divmod((n - 1) * quarter, 4) for quarter in (1, 2, 3)]
    ranks = [min(whole + step, n) for whole, _ in places for step in (1, 2)]
    values = list(map(as_typed, queries.ranked_values(source, column, ranks)))
    neighbours = zip(values[::2], values[1::2], places, strict=True)
    return tuple(float(low + (high - low) * part / 4) for low, high, (_, part) in neighbours)
