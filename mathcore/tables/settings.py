"""The choices that change what is counted, whatever the question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic

import sqlalchemy as sa

from mathcore.columns.count_layouts import NO_COUNT
from mathcore.errors import InputError, quoted
from mathcore.params import Option
from mathcore.tables import queries
from mathcore.tables.bins import Binning, binnings_used, read_rules
from mathcore.tables.conditions import Criterion, keep_missing_test, read_filter
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import integer_literal
from mathcore.worked import Answer, Calculation, Notice, Step

MAX_CASES = 10**15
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


@dataclass(frozen=True)
class Exploration(Generic[Answer]):
    """An answer, with what was counted to find it."""

    answer: Answer
    settings: Settings
    source: Source
    criterion: Criterion | None  # the filter
    filter: str  # the filter as text that other tests can be joined to
    rows: int  # in the whole table
    cases: int  # that pass the filter
    binnings: list[Binning]

    @property
    def portable_filter(self) -> str:
        """A filter that picks the same rows under the usual rule for missing values."""
        if not (self.criterion and self.source.keep_missing):
            return self.settings.where
        named = (column for column in self.source.columns if column in self.criterion.columns)
        return ", ".join(
            [self.filter, *(keep_missing_test(c) for c in named if self.source.present([c]))]
        )


def filtered(source: Source, where: str, field: str = "where") -> Source:
    """The rows that pass a typed filter."""
    reader, criterion = read_filter(source, where, field)
    return source.narrowed(*reader.complete, criterion.clause) if criterion else source


def filtering(
    source: Source, where: str
) -> Calculation[tuple[Source, Criterion | None, list[str]]]:
    """`filtered` with its working; then the filter, and typed tests for the values it needs."""
    reader, criterion = read_filter(source, where, "where")
    if not criterion:
        return source, None, []
    counts, sql = yield from reader.tally({"matching": [criterion.clause]})
    text = "Only the rows that meet the filter are counted: $matching of $all_rows."
    yield Step("Filter the rows", text, "$test", {**counts, "test": criterion.formula}, code=sql)
    yield from map(Notice, source.spelling_notices)
    source = source.narrowed(*reader.complete, criterion.clause)
    source.memoise("cases", counts["matching"])
    return source, criterion, reader.needs(counts["left_out"])


def explore(
    whole: Source, settings: Settings, work: Callable[[Source], Calculation[Answer]]
) -> Calculation[Exploration[Answer]]:
    """Do any calculation of this package under these settings."""
    keep = MISSING_RULE.check(settings.missing) == "keep"
    whole = _with_roles(whole, settings).with_letter_case(settings.letter_case or whole.letter_case)
    rules = read_rules(whole, settings.bins)
    source = replace(
        whole.narrowed(), keep_missing=keep, bins=rules, histograms=settings.histograms
    )
    everything = source
    if settings.count not in ("", NO_COUNT):
        source = yield from _weighted(source, source.column(settings.count, "count"))
    source, criterion, needs = yield from filtering(source, settings.where)
    tests = [criterion.text, *needs] if criterion else []
    answer = yield from work(source)
    yield from map(Notice, source.spelling_notices)
    if used := binnings_used(source):
        listed = "; ".join(f"{quoted(each.column.name)} in {each}" for each in used[:4])
        more = f"; and {len(used) - 4} more columns" * (len(used) > 4)
        yield Notice(f"Values are put in bins: {listed}{more}. “Bins” changes this.")
    rows, cases = queries.count(everything), queries.count(source)
    return Exploration(answer, settings, source, criterion, ", ".join(tests), rows, cases, used)


def _with_roles(source: Source, settings: Settings) -> Source:
    data = {source.column(name, "as_data") for name in settings.as_data}
    labels = {source.column(name, "as_identifier") for name in settings.as_identifier}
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


def _weighted(source: Source, column: Column) -> Calculation[Source]:
    name = quoted(column.name)
    if column.kind != "number":
        raise InputError("count", f"{name} does not hold numbers. Choose a column of counts.")
    bad, total, gaps = count_total(source, column)
    if bad is not None or total > MAX_CASES:
        cause = f"{name} adds up to too much" if bad is None else f"{name} holds {bad}"
        mend = f"Choose a column of whole numbers from 0 up, with a total of at most {MAX_CASES:,}."
        raise InputError("count", f"{cause}. {mend}")
    if gaps:
        yield Notice(f"Rows with no count in {name} are left out. There are {gaps:,}.")
    text = "Each row stands for as many cases as $name says, so counts are sums of it: $n in all."
    yield Step("Use the counts", text, values={"name": column.name, "n": total})
    return replace(source.narrowed(), weight=column)
