"""The choices that change what is counted, whatever the question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

import sqlalchemy as sa

from mathcore.columns.count_layouts import NO_COUNT
from mathcore.errors import InputError, quoted
from mathcore.params import Option, as_names
from mathcore.tables import queries
from mathcore.tables.bins import Binning, read_rules
from mathcore.tables.categories import category_text
from mathcore.tables.conditions import Criterion, keep_missing_test
from mathcore.tables.filters import read_filter
from mathcore.tables.parsing import read_event
from mathcore.tables.source import Column, Source, as_source, table_calculation
from mathcore.tables.sql import bound, integer_literal
from mathcore.worked import Answer, Calculation, Notice, Step, short_repr, with_working

MAX_CASES = 10**15
_SCALES: list[int] = [10**places for places in range(16)]
_FEWEST_UNITS = 10_000  # in a share that is rounded, which so keeps five digits
MISSING_RULE = Option(
    "missing",
    "Missing values",
    {"drop": "Leave those rows out", "keep": "Count as a value of their own"},
)


@dataclass(frozen=True)
class Settings:
    """All as typed. `count` names the column that says how many cases each row stands for."""

    where: str = ""
    missing: str = MISSING_RULE.default
    count: str = ""
    bins: str = ""
    histograms: bool = False  # automatic bins keep equal widths, however unevenly they fill
    as_data: Sequence[str] = ()  # columns to take as data, though they look like identifiers
    as_identifier: Sequence[str] = ()
    letter_case: str = ""


@short_repr("answer", "rows", "cases")
@dataclass(frozen=True)
class Exploration(Generic[Answer]):
    """An answer, with what was counted to find it."""

    answer: Answer
    settings: Settings
    source: Source
    criterion: Criterion | None  # the filter
    filter: str  # the filter as text that other tests can be joined to
    rows: float  # in the whole table
    cases: float  # that pass the filter
    binnings: list[Binning]

    @property
    def portable_filter(self) -> str:
        """A filter that picks the same rows under the usual rule for missing values."""
        if not (self.criterion and self.source.keep_missing):
            return self.settings.where
        known = *self.source.columns, *self.source.computed
        named = [column for column in known if column in self.criterion.columns]
        gappy = (column for column in named if self.source.present([column]))
        return ", ".join([self.filter, *map(keep_missing_test, gappy)])


@with_working
def filtered(source: Source, where: str) -> Calculation[Source]:
    """The rows of `source` that pass the test `where`, as a table to ask questions of.

    >>> from mathcore.tables import from_rows
    >>> filtered(from_rows({"x": [3, 1, 2]}), "x>1").count()
    2
    """
    return (yield from _filter(as_source(source), where))[0]


def _filter(source: Source, where: str) -> Calculation[tuple[Source, Criterion | None, str]]:
    """The rows; the filter; and its text, with tests for the values that it needs."""
    if where is None or not str(where).strip():
        return source, None, ""
    event = read_event(source, where, "where", "A filter is a plain test")
    reader, criterion = read_filter(source, event)
    counts, sql = yield from reader.tally({"matching": [criterion.clause]})
    text = "Only the rows that meet the filter are counted: $matching of $all_rows."
    yield Step("Filter the rows", text, "$test", {**counts, "test": criterion.formula}, code=sql)
    yield from map(Notice, source.spelling_notices)
    source = source.narrowed(*reader.complete, criterion.clause)
    source.memoise("cases", counts["matching"])
    return source, criterion, ", ".join([criterion.text, *reader.needs(counts["left_out"])])


@table_calculation
def explore(
    whole: Source, settings: Settings, work: Callable[[Source], Calculation[Answer]]
) -> Calculation[Exploration[Answer]]:
    """Does `work`, which is any calculation of this package, on a `whole` table under `settings`.

    >>> from mathcore.tables import from_rows, work_out
    >>> tally = from_rows({"pet": ["cat", "dog"], "n": [3, 1]})
    >>> explore(tally, Settings(count="n"), lambda rows: work_out(rows, "pet=cat")).answer.answer
    ProbabilityResult(probability=0.75, numerator=3, denominator=4)
    """
    if not isinstance(settings, Settings):
        raise InputError("settings", 'Give a `Settings`, such as Settings(where="x > 1").')
    keep = MISSING_RULE.check(settings.missing) == "keep"
    whole = _with_roles(whole, settings).with_letter_case(settings.letter_case or whole.letter_case)
    rules, histograms = read_rules(whole, settings.bins), settings.histograms
    source = replace(whole, keep_missing=keep, bins=rules, histograms=histograms, binned={})
    source = everything = source.narrowed()
    if settings.count not in ("", NO_COUNT):
        source = yield from _weighted(source, source.column(settings.count, "count"))
    source, criterion, text = yield from _filter(source, settings.where)
    answer = yield from work(source)
    yield from map(Notice, source.spelling_notices)
    if used := list(source.binned.values()):
        listed = "; ".join(f"{quoted(each.column.name)} in {each}" for each in used[:4])
        more = f"; and {len(used) - 4} more columns" * (len(used) > 4)
        yield Notice(f"Values are put in bins: {listed}{more}. “Bins” changes this.")
    rows, cases = queries.count(everything), queries.count(source)
    return Exploration(answer, settings, source, criterion, text, rows, cases, used)


def _with_roles(source: Source, settings: Settings) -> Source:
    data = {source.column(name, "as_data") for name in as_names(settings.as_data)}
    labels = {source.column(name, "as_identifier") for name in as_names(settings.as_identifier)}
    if both := [column.name for column in source.columns if column in data & labels]:
        cause = f"{quoted(both[0])} cannot be both data and an identifier"
        raise InputError("as_identifier", f"{cause}. Untick it in one list.")
    if not (chosen := data | labels):
        return source
    columns = (
        replace(each, identifier=each in labels, settled=True) if each in chosen else each
        for each in source.columns
    )
    return replace(source, columns=tuple(columns), origin=source)


def count_total(source: Source, column: Column) -> tuple[Any, int, int]:
    """A value that cannot be a count, if there is one; the sum of the rest; and the gaps."""
    cell = source.sql(column)
    odd = sa.or_(
        cell < integer_literal(0), cell > integer_literal(MAX_CASES), cell != sa.func.round(cell)
    )
    sound = sa.cast(sa.case((~odd, cell)), sa.Double)
    parts = sa.func.min(sa.case((odd, cell))), sa.func.sum(sound)
    bad, total, gaps = source.fetch(source.select(*parts, sa.func.count() - sa.func.count(cell)))[0]
    return bad, int(total or 0), gaps


def _share_scale(source: Source, column: Column) -> int:
    """The least power of ten that makes the shares whole, or that keeps enough of their digits."""
    cell, name = source.sql(column), quoted(column.name)
    ends = sa.func.min(sa.case((cell > integer_literal(0), cell))), sa.func.max(cell)
    least, greatest = source.fetch(source.select(*ends))[0]
    if least is None:
        return 1
    if greatest > MAX_CASES:
        raise _bad_count(column)
    if float(least) >= 1 / _SCALES[-1]:  # or some databases would refuse to multiply it
        scaled = [queries.times(cell, scale) for scale in _SCALES]
        uneven = (sa.func.abs(x - sa.func.round(x)) > x * bound(1e-14) for x in scaled)
        tests = (sa.func.count(sa.case((test, integer_literal(1)))) for test in uneven)
        total, *left = source.fetch(source.select(sa.func.sum(scaled[0]), *tests))[0]
        if not (fitting := [scale for scale in _SCALES if total * scale <= MAX_CASES]):
            raise _bad_count(column)
        for scale, rows in zip(fitting, left, strict=False):
            if not rows or (scale == fitting[-1] and least * scale >= _FEWEST_UNITS):
                return scale
    cause = f"The least share in {name} is too small to be added up accurately."
    mend = "Round the column to fewer decimal places, or multiply it if all its shares are tiny."
    raise InputError("count", f"{cause} {mend}")


def _bad_count(column: Column, negative: Any = None) -> InputError:
    cause = "adds up to too much" if negative is None else f"holds {category_text(negative)}"
    mend = f"Choose a column of numbers from 0 up, with a total of at most {MAX_CASES:,}."
    return InputError("count", f"{quoted(column.name)} {cause}. {mend}")


def _weighted(source: Source, column: Column) -> Calculation[Source]:
    name = quoted(column.name)
    if column.kind != "number":
        raise InputError("count", f"{name} does not hold numbers. Choose a column of counts.")
    odd, total, gaps = count_total(source, column)
    if odd is not None and odd < 0:
        raise _bad_count(column, odd)
    if total > MAX_CASES:
        raise _bad_count(column)
    scale = _share_scale(source, column) if odd is not None or column.unit == "%" else 0
    if gaps:
        yield Notice(f"Rows with no count in {name} are left out. There are {gaps:,}.")
    if scale:
        yield Notice(
            f"{name} holds shares or weights, so each count of rows here is a sum of {name}. "
            "Those are not numbers of cases, so nothing can be tested."
        )
        if scale > 1:
            text = "So that no digit is lost, the queries add up $name in whole units of $unit. "
            text += "Every figure outside the SQL is in the column’s own units."
            yield Step("Use the weights", text, values={"name": column.name, "unit": 1 / scale})
        return replace(source.narrowed(), weight=column, share_scale=scale)
    text = "Each row stands for as many cases as $name says, so counts are sums of it: $n in all."
    yield Step("Use the counts", text, values={"name": column.name, "n": total})
    return replace(source.narrowed(), weight=column)
