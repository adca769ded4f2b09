"""One column at a glance: its gaps, its values and, for numbers, their centre and spread."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import sqlalchemy as sa

from mathcore.descriptive.frequencies import Frequencies
from mathcore.descriptive.histograms import Histogram
from mathcore.descriptive.quantiles import quartiles_of
from mathcore.tables import queries
from mathcore.tables.bins import binning
from mathcore.tables.categories import MISSING, Key
from mathcore.tables.counts import MAX_LISTED, Counts, Grouping, count_rows
from mathcore.tables.moments import Moments, moments
from mathcore.tables.quartiles import quartiles
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.worked import Calculation, Step, short_repr

_LONG, _TOO_LONG = 20_000, 5_000_000  # rows


@short_repr("present", "missing", "distinct", "least", "greatest", "moments", "quartiles")
@dataclass(frozen=True)
class Profile:
    column: Column
    counts: Counts
    present: float
    missing: float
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
    if column.kind == "number":
        found = yield from _sorted_here(source, column)
        source.memoise((Frequencies, column), None)  # or every column would stay in memory
        if found:
            return found
    counts = yield from count_rows(source, [column])
    yield from counts.cut_notice(MAX_LISTED)
    present = queries.count(source, *source.present([column]))
    basics = column, counts, present, counts.rows - present, queries.distinct(source, column)
    if column.kind == "text" or not present:
        return Profile(*basics)
    if column.kind == "date":
        return Profile(*basics, *queries.extremes(source, column))
    spread = moments(Grouping(source, ()), column)[0][()]
    middle = tuple(quartiles(Grouping(source, ()), column)[0][()])
    return Profile(*basics, spread.least, spread.greatest, spread, middle)


def with_empty_bins(counts: Counts) -> Counts:
    """The counts of one column, with a 0 for each of its bins that holds no row."""
    found = counts.total and binning(counts.source, counts.columns[0])
    zeros: dict[Key, float] = {(each,): 0 for each in found.bins} if found else {}
    return replace(counts, cells={**zeros, **counts.cells})


def histogram_of(counts: Counts) -> Histogram | None:
    """Of one binned column of numbers. An outer bin that reaches far out holds stragglers."""
    source, (column, *others) = counts.source, counts.columns
    found = source.binned.get(column)
    if others or column.kind != "number" or not (found and found.edges and counts.total):
        return None
    edges, sizes = list(map(float, found.edges)), [counts.cells.get((b,), 0) for b in found.bins]
    least, greatest = map(float, queries.extremes(source, column))
    if not any(sizes) or max(-least, greatest, *map(abs, edges)) >= 2**53:
        return None
    widths = np.diff(edges) if edges[1:] else [max(edges[0] - least, greatest - edges[0], 0) or 1]
    is_even = np.ptp(widths) <= max(widths) / 100
    reach = widths[0] * 1.001 if is_even else edges[-1] - edges[0]
    below: float = 0
    above: float = 0
    if least < edges[0] - reach:
        below = sizes.pop(0)
    else:
        edges.insert(0, edges[0] - widths[0] if is_even or least >= edges[0] else least)
    if greatest > edges[-1] + reach:
        above = sizes.pop()
    else:
        edges.append(edges[-1] + widths[-1] if is_even or greatest <= edges[-1] else greatest)
    return Histogram([float(f"{each:.15g}") for each in edges], np.array(sizes), below, above)


def _sorted_here(source: Source, column: Column) -> Calculation[Profile | None]:
    """One sort gives every figure of a long column, where the database would need six passes."""
    rows = queries.count(source)
    if not (source.is_local and _LONG <= rows <= _TOO_LONG) or source.weight:
        return None
    values, statement = source.numbers(column), source.select_present(column)
    if not len(values) or not 1e-60 < max(-float(values.min()), float(values.max())) < 2**53:
        return None
    sample = Frequencies.of(values)
    source.memoise((Frequencies, column), sample)
    kind = int if isinstance(source.sql(column).type, sa.Integer) else float
    cells: dict[Key, float]
    if found := binning(source, column):
        cells = {(b,): n for b, n in zip(found.bins, found.counts(sample), strict=True) if n}
        yield found.step()
    elif len(sample.values) > MAX_LISTED:
        return None
    else:
        cells = {(kind(x),): n for x, n in zip(sample.values, sample.counts.tolist(), strict=True)}
    missing = rows - sample.total
    cells |= {(MISSING,): missing} if source.keep_missing and missing else {}
    cells = dict(sorted(cells.items(), key=lambda item: -item[1]))
    counts = Counts(source, (column,), (column,), cells, Counter(cells.values()), rows, statement)
    yield Step(
        "Count the rows",
        "The values of $name that this query picks are read, sorted and counted. Groups found: "
        "$groups. Rows counted: $total.",
        values={"name": column.name, "groups": counts.groups, "total": counts.total},
        code=counts.sql,
        method="sorting",
    )
    ends = kind(sample.values[0]), kind(sample.values[-1])
    spread = Moments(sample.total, sample.mean, sample.squares, *ends)
    middle = tuple(map(float, quartiles_of(sample, "interpolated")))
    return Profile(column, counts, sample.total, missing, len(sample.values), *ends, spread, middle)
