"""What a chart of some columns shows: its rows, split into panels and groups, and their figures."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from mathcore.descriptive.description import Box, description_of
from mathcore.descriptive.histograms import Histogram, bin_edges
from mathcore.errors import InputError, counted, quoted
from mathcore.numerics.arrays import Array
from mathcore.tables import queries
from mathcore.tables.arrays import RowArrays, group_code, numbered_rows, tallied_rows
from mathcore.tables.categories import label
from mathcore.tables.counts import count_groups
from mathcore.tables.plot_kinds import CROSSED, Plan
from mathcore.tables.plot_lines import (
    FittedLine,
    Periods,
    Series,
    as_floats,
    fitted_line,
    periods,
    series,
)
from mathcore.tables.profiles import with_empty_bins
from mathcore.tables.source import BinRule, Column, Source
from mathcore.tables.sql import Clause, Expression
from mathcore.worked import Calculation, Notice, Step

MOST_GROUPS, MOST_COLOURS, MOST_PANELS = 24, 6, 12
_LARGEST = 1e100
_QUARTERS = BinRule("frequency", 4)


@dataclass(frozen=True)
class PlotOptions:
    log: Sequence[Column] = ()
    width: Fraction | float | None = None
    period: str = "auto"
    total: bool = False


@dataclass(frozen=True)
class Panel:
    """One chart. Only the figures of its kind are filled in, each under the name of its group."""

    name: str
    rows: RowArrays
    bins: Histogram | None = None
    boxes: Mapping[str, Box] | None = None
    counts: Array | None = None  # with an axis for each of the plan's groups
    lines: Mapping[Any, FittedLine | None] | None = None  # in a matrix, by the measures' places
    series: Mapping[str, Series] | None = None


@dataclass(frozen=True)
class Plot:
    plan: Plan
    options: PlotOptions
    cases: float  # that pass the filter
    labels: Sequence[Sequence[str]] = ()  # of each of the plan's groups
    panels: Sequence[Panel] = ()
    periods: Periods | None = None
    positive: Sequence[Column] = ()  # whose values of 0 or less were left out
    shares: bool = False  # whether the rows’ weights are only in proportion

    @property
    def n(self) -> int:
        return sum(panel.rows.cases for panel in self.panels)

    @property
    def skewed(self) -> list[Column]:
        """The measures that a log axis would spread out: most rows lie in a tenth of the range."""
        found = []
        for place, column in enumerate(self.plan.measures):
            values = np.concatenate([panel.rows.values[place] for panel in self.panels])
            if column.kind == "number" and values.min() >= 0:
                found += [column] * bool(np.mean(values < values.max() / 10) > 2 / 3)
        return found

    def scaled(self, rows: RowArrays, place: int) -> Array:
        """A measure as it lies along its axis."""
        values = as_floats(rows.values[place])
        return np.log10(values) if self.plan.measures[place] in self.options.log else values


def plot(source: Source, plan: Plan, options: PlotOptions) -> Calculation[Plot]:
    """The figures for a chart of the rows that have every value which it needs."""
    source, splits = source.with_memo(), [*plan.groups, *plan.panels]
    needed = list(dict.fromkeys([*plan.measures, *(() if source.keep_missing else splits)]))
    where = source.present(needed)
    yield from _gap_notice(source, needed)
    positive = []
    for column in options.log if plan.kind != "histogram" else ():  # which has a bar for them
        if lost := queries.count(source, *where, source.compare(column, "<=", 0)):
            rows = f"{counted(lost, 'row')} in which {quoted(column.name)} is 0 or less"
            yield Notice(f"A log axis has no place for {rows}, so the chart leaves them out.")
            where.append(source.compare(column, ">", 0))
            positive.append(column)
    if not queries.count(source, *where):
        return (yield from _empty(source, plan, options))

    limits = _limits(plan)
    source = _with_bins(source, splits, limits)
    codes, labels = [], []
    for column, most in zip(splits, limits, strict=True):
        code, names = yield from _groups(source, column, most, where)
        codes.append(code)
        labels.append(names)
    fetch = numbered_rows if plan.kind in ("scatter", "matrix") else tallied_rows
    found, statement = fetch(source, plan.measures, codes, where)
    for place, column in enumerate(plan.measures):
        if not (fits := np.abs(as_floats(found.values[place])) <= _LARGEST).all():
            rows = f"{counted(found.take(~fits).cases, 'row')} in which {quoted(column.name)}"
            yield Notice(
                f"No axis reaches {rows} is beyond ±{_LARGEST:g}, so the chart leaves them out."
            )
            found = found.take(fits)
    if not len(found):
        return (yield from _empty(source, plan, options))
    text = "The database sends what the chart needs of $n rows. Groups come as numbers."
    code_text = source.sql_text(statement)
    yield Step("Find the rows", text, values={"n": found.cases}, code=code_text, method="SQL")

    shown = len(plan.groups)
    whole = Plot(
        plan,
        options,
        queries.count(source),
        labels[:shown],
        positive=positive,
        shares=source.are_shares,
    )
    parts = _split(found, labels[shown:], shown, [f"{each.name}: " for each in plan.panels])
    whole = _with_panels(whole, found, parts)
    yield from _steps(whole)
    return whole


def _empty(source: Source, plan: Plan, options: PlotOptions) -> Calculation[Plot]:
    yield Step("Find the rows", "No row is left to draw.", outcome="undefined")
    return Plot(plan, options, queries.count(source))


def _gap_notice(source: Source, needed: Sequence[Column]) -> Iterator[Notice]:
    if not (where := source.present(needed)):
        return
    tests = {f"has_{n}": source.present([column]) for n, column in enumerate(needed)}
    sizes = queries.count_tests(source, {**tests, "complete": where, "all_rows": []})[0]
    rows = sizes["all_rows"]
    if lost := rows - sizes["complete"]:
        gaps = ((column, rows - sizes[f"has_{n}"]) for n, column in enumerate(needed))
        each = "; ".join(f"{quoted(column.name)} in {n:,}" for column, n in gaps if n)
        verb = "is" if lost == 1 else "are"
        yield Notice(f"{lost:,} of {rows:,} rows {verb} left out for lack of a value: {each}.")


def _limits(plan: Plan) -> list[int]:
    """How many groups there is room for, in each column that splits the rows."""
    if plan.kind == "box" and len(plan.groups) == 2:
        groups = [MOST_PANELS, MOST_COLOURS]
    else:
        groups = [MOST_GROUPS] * (plan.kind in ("box", "bars", *CROSSED)) + [MOST_COLOURS]
    panels = [MOST_PANELS] if len(plan.panels) == 1 else [4] * len(plan.panels)
    return groups[: len(plan.groups)] + panels


def _with_bins(source: Source, columns: Sequence[Column], limits: Sequence[int]) -> Source:
    """Numbers too many for their colours or panels make quarters, unless they have a rule."""
    rules = {}
    for column, most in zip(columns, limits, strict=True):
        if column.kind != "text" and most < MOST_GROUPS:
            is_few = queries.distinct(source, column, most) <= most
            rules[column] = BinRule("none") if is_few else _QUARTERS
    return replace(source, bins={**rules, **source.bins})


def _groups(
    source: Source, column: Column, most: int, where: Sequence[Clause]
) -> Calculation[tuple[Expression, list[str]]]:
    """The SQL that numbers a column's groups in their own order, and their names."""
    counts = count_groups(source, [column], where)
    yield from counts.lost_notices()
    if counts.groups <= most:
        keys, other = list(with_empty_bins(counts).listed(most)), []
    else:
        keys, rest = list(counts.listed(most - 1)), counts.groups - most + 1
        other = [f"({rest:,} others)"]
        yield Notice(
            f"{quoted(column.name)} makes {counts.groups:,} groups. The {most - 1} largest are "
            f"drawn apart, and the other {rest:,} as one."
        )
    return group_code(source, [column], keys), [*map(label, keys), *other]


def _split(
    rows: RowArrays, labels: Sequence[Sequence[str]], first: int = 0, prefixes: Sequence[str] = ()
) -> dict[str, RowArrays]:
    """The combinations that occur, of the codes from `first` on, by name."""
    parts: dict[tuple[str, ...], RowArrays] = {(): rows}
    for place, names in enumerate(labels):
        prefix = prefixes[place] if prefixes else ""
        parts = {
            (*key, prefix + names[code]): part
            for key, each in parts.items()
            for code, part in each.split(first + place).items()
        }
    return {", ".join(key): part for key, part in parts.items()}


def _with_panels(whole: Plot, rows: RowArrays, parts: Mapping[str, RowArrays]) -> Plot:
    """Bins and periods are fitted to all the rows, so that the panels can be compared."""
    kind, options = whole.plan.kind, whole.options
    if kind != "histogram":
        if kind == "line":
            adds_up = options.total or len(rows.values) == 1
            lines = len(parts) * math.prod(map(len, whole.labels))
            whole = replace(whole, periods=periods(rows.values[0], options.period, adds_up, lines))
        return replace(whole, panels=[_panel(whole, *each) for each in parts.items()])
    sample, log = rows.frequencies(whole.shares), bool(options.log)
    if log and sample.values[-1] <= 0:
        raise InputError("log", "No value is above 0, so a log axis cannot show any.")
    edges, panels = bin_edges(sample, options.width, log=log), []
    for name, part in parts.items():
        own = part.frequencies(whole.shares) if len(parts) > 1 else sample
        bins = Histogram.of(replace(own, are_shares=False), edges, log)
        counts, below, above = map(part.own, (bins.counts, bins.below, bins.above))
        panels.append(Panel(name, part, Histogram(edges, counts, below, above, log)))
    return replace(whole, panels=panels)


def _panel(whole: Plot, name: str, rows: RowArrays) -> Panel:
    plan, panel = whole.plan, Panel(name, rows)
    if not plan.measures:
        shape = tuple(map(len, whole.labels))
        cells = np.ravel_multi_index(tuple(rows.codes[: len(shape)]), shape)
        counts = np.bincount(cells, rows.weights, math.prod(shape))
        return replace(panel, counts=rows.own(counts.astype(np.int64)).reshape(shape))

    def line(part: RowArrays, x: int = 0, y: int = 1) -> FittedLine | None:
        return fitted_line(whole.scaled(part, x), whole.scaled(part, y), part.weights)

    if plan.kind == "matrix":
        pairs = ((x, y) for y in range(len(plan.measures)) for x in range(y))
        return replace(panel, lines={pair: line(rows, *pair) for pair in pairs})
    groups = _split(rows, whole.labels)
    if plan.kind == "scatter":
        return replace(panel, lines={group: line(part) for group, part in groups.items()})
    if not whole.periods:
        boxes = {
            group: description_of(part.frequencies(whole.shares)).box
            for group, part in groups.items()
        }
        return replace(panel, boxes=boxes)
    found, size = {}, len(whole.periods.starts)
    for group, part in groups.items():
        places = whole.periods.places(part.values[0])
        pairs_of = zip(plan.measures[1:], part.values[1:], strict=True)
        measured: dict[str, Array | None] = {each.name: as_floats(y) for each, y in pairs_of}
        for measure, y in (measured or {"Rows": None}).items():
            each = series(places, size, y, part.weights, whole.options.total)
            heights = part.own(each.heights) if y is None or whole.options.total else each.heights
            found[group or measure] = each._replace(counts=part.own(each.counts), heights=heights)
    return replace(panel, series=found)


def _steps(whole: Plot) -> Iterator[Step]:
    first = whole.panels[0]
    if first.bins:
        text = "The $count bins run from $low to $high. Each holds its lower edge, not its upper."
        low, *_, high = edges = first.bins.edges
        values = {"count": len(edges) - 1, "low": low, "high": high}
        yield Step("Count each bin", text, values=values)
    elif first.boxes:
        q1, _, q3 = next(iter(first.boxes.values())).quartiles
        text = "Quartiles are interpolated, as in R and Excel. A value more than 1.5 × IQR beyond "
        text += "its box is an outlier. For the first box:"
        latex = r"Q_1 = $q1 \qquad Q_3 = $q3 \qquad \text{IQR} = $iqr"
        yield Step("Find the quartiles", text, latex, {"q1": q1, "q3": q3, "iqr": q3 - q1})
    elif whole.plan.kind == "scatter" and (line := next(iter((first.lines or {}).values()))):
        text = "Least squares gives the line y = a + bx."
        text += " On a log axis it is fitted to the logarithms, to base 10." * bool(
            whole.options.log
        )
        text += " Dates count days from 1970." * (whole.plan.measures[0].kind == "date")
        text += " For the first line:" * bool(whole.plan.groups or whole.plan.panels)
        latex = r"b = \frac{\sum (x - \bar{x})(y - \bar{y})}{\sum (x - \bar{x})^2} = $b"
        latex += r" \qquad a = \bar{y} - b\bar{x} = $a"
        yield Step("Fit a line", text, latex, {"a": line.intercept, "b": line.slope})
