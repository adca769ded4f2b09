"""Numbers and dates put in bins: by width, by frequency or at typed edges."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Context, Decimal, localcontext
from functools import cached_property
from itertools import count as counting
from itertools import pairwise, takewhile
from typing import Any

import numpy as np
import sqlalchemy as sa

from mathcore.descriptive.frequencies import Frequencies
from mathcore.descriptive.histograms import bulk
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.grammar.questions import Operand, spell_column
from mathcore.reading.lists import read_numbers
from mathcore.tables import queries
from mathcore.tables.categories import Bin, category_text
from mathcore.tables.conditions import ConditionReader
from mathcore.tables.source import BinRule, Column, Source
from mathcore.tables.sql import Expression, integer_literal
from mathcore.worked import Step

MAX_BINS = 100
MAX_UNBINNED = 20  # a column with more values than this is binned unless the reader says not
_USUAL_BINS, _MOST_ROUND_BINS, _MOST_FINE_BINS = 5, 8, 24
_MARKERS = 40  # equal shares of the rows, whose ends show where most of them lie
_CROWDED = 2 / 3  # a share of the rows that is too much for one bin
_FLAT_CASE = 8
_ENTRY = re.compile(r"[\s;]*(?:`((?:[^`]|``)*)`\s*|([^:;`]+)):([^;]*)[\s;]*")
_METHOD = re.compile(r"(width|frequency)\s*([0-9]{1,9})?", re.IGNORECASE)
_MODELS = "width 5, frequency 4, edges such as 10 12 14, or none"
_WAYS = {"width": "of equal width", "frequency": "of about equal frequency", "edges": "as typed"}


@dataclass(frozen=True)
class Binning:
    column: Column
    edges: tuple[Any, ...]
    method: str  # a key of _WAYS

    @cached_property
    def bins(self) -> list[Bin]:
        return [Bin(*ends) for ends in pairwise([None, *self.edges, None])]

    def __str__(self) -> str:
        return f"{len(self.bins)} {_WAYS[self.method]}"

    def holding(self, value: Any) -> Bin:
        return bin_holding(self.edges, value)

    def counts(self, sample: Frequencies) -> list[int]:
        places = sample.values.searchsorted(np.array(self.edges, float), "right")
        running = np.where(places, sample.cumulative[places - 1], 0)
        return [*np.diff(running, prepend=0, append=sample.total).tolist()]

    def sql(self, source: Source, first: int = 0, last: int | None = None) -> Expression:
        """The number of a row's bin; NULL if it has no value. Many edges are searched by halves."""
        last = len(self.edges) if last is None else last

        def test(relation: str, place: int) -> sa.ColumnElement[bool]:
            return source.compare(self.column, relation, self.edges[place])

        if not self.edges:
            return sa.case((source.sql(self.column).is_not(None), integer_literal(0)))
        if last - first > _FLAT_CASE:
            middle = (first + last) // 2
            lower, upper = self.sql(source, first, middle), self.sql(source, middle + 1, last)
            return sa.case((test("<=", middle), lower), else_=upper)
        below = [(test("<=", place), integer_literal(place)) for place in range(first, last)]
        return sa.case(*below, (test(">", last - 1), integer_literal(last)))

    def step(self) -> Step:
        text = "Counting needs categories. The bins are $how, and each holds its upper edge: $bins."
        values = {
            "name": self.column.name,
            "how": str(self),
            "bins": "; ".join(map(str, self.bins)),
        }
        return Step("Put $name in bins", text, values=values)


def _moment(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, datetime.max.time())


def split_rules(text: str) -> list[tuple[str, str]]:
    """The column names and rules in typed text.

    >>> split_rules("age: width 5; `a;b`: 1, 2")
    [('age', 'width 5'), ('a;b', '1, 2')]
    """
    entries, position, text = [], 0, text.strip()
    while position < len(text):
        if not (match := _ENTRY.match(text, position)):
            mend = f"Write a column, a colon, and {_MODELS}. Put a semicolon between columns."
            raise InputError("bins", f"{quoted(text[position:])} cannot be read. {mend}")
        name = match[2].strip() if match[1] is None else match[1].replace("``", "`")
        entries.append((name, match[3].strip()))
        position = match.end()
    return entries


def spell_rule(name: str, rule: str) -> str:
    return f"{spell_column(name)}: {rule}"


def read_rules(source: Source, text: str) -> dict[Column, BinRule]:
    rules, entries = {}, split_rules(text)
    for name, rule in entries:
        column = source.column(name, "bins")
        if column.kind == "text":
            raise InputError(
                "bins", f"{quoted(name)} holds text. Only numbers and dates have bins."
            )
        if column in rules:
            raise InputError("bins", f"{quoted(name)} is given bins twice. Keep one rule.")
        try:
            rules[column] = _rule(source, column, rule)
        except AmbiguityError as error:
            raise _about_all_rules(error, entries, name) from None
    return rules


def _about_all_rules(
    error: AmbiguityError, entries: Sequence[tuple[str, str]], name: str
) -> AmbiguityError:
    """A question about one column's edges, with choices that keep the other columns' rules."""

    def whole(edges: object) -> str:
        line = re.sub(r"[;\s]+", " ", str(edges))
        return "; ".join(spell_rule(each, line if each == name else r) for each, r in entries)

    texts = {choice.label: whole(choice.changes[error.field]) for choice in error.choices}
    return AmbiguityError.respelling(error.field, error.message, texts)


def _edges(column: Column, text: str) -> list[str]:
    if column.kind == "date" or not text.strip():
        return re.findall(r"[^\s,]+", text)[:MAX_BINS]
    numbers = read_numbers(f"[{text.strip().strip('[]')}]", "bins", unit=column.unit)
    if word := numbers.name or "".join(numbers.labels[:1]):
        raise InputError("bins", f"{quoted(word)} is not a number.")
    return list(map(str, numbers))


def _rule(source: Source, column: Column, text: str) -> BinRule:
    if text.lower() == "none":
        return BinRule("none")
    if method := _METHOD.fullmatch(text):
        rule = BinRule(method[1].lower(), int(method[2] or _USUAL_BINS))
    else:
        reader = ConditionReader(source, "bins")
        try:
            words = _edges(column, text.removeprefix("edges"))
            values = {reader.value(column, Operand(word))[0] for word in words}
        except AmbiguityError:
            raise
        except InputError as error:
            raise InputError("bins", f"{error.message} The rules are {_MODELS}.") from None
        edges = sorted(values, key=_moment) if column.kind == "date" else sorted(values)
        rule = BinRule("edges", len(words) + 1, tuple(edges))
    if not 2 <= rule.count <= MAX_BINS:
        cause = f"{quoted(column.name)} can have from 2 to {MAX_BINS} bins"
        raise InputError("bins", f"{cause}. Write {_MODELS}.")
    return rule


def binning(source: Source, column: Column) -> Binning | None:
    """How a column is binned; None if each of its values is a category."""
    if column.kind == "text":
        return None
    found = source.memoised(("bins", column), lambda: _binning(source, column))
    if found:
        source.binned[column] = found
    return found


def _binning(source: Source, column: Column) -> Binning | None:
    if rule := source.bins.get(column):
        if rule.method == "frequency":
            return by_frequency(source, column, rule.count)
        if rule.method == "width":
            return _by_width(source, column, rule.count)
        return Binning(column, rule.edges, "edges") if rule.edges else None
    if not _needs_bins(source, column):
        return None
    even = _by_width(source, column, None)
    if source.histograms and column.kind == "date":
        return even
    if known := queries.in_order(source, column):
        sizes = even.counts(known)
    else:
        statement = queries.grouped(source, [even.sql(source)], source.present([column]))
        sizes = [n for _, n in source.fetch(statement)]
    if source.histograms:
        n = sum(sizes)
        return even if 2 * max(sizes) <= n else _finer(source, even, source.units(n))
    if max(sizes) <= _CROWDED * sum(sizes):
        return even
    fair = by_frequency(source, column, _USUAL_BINS)
    return fair if fair.edges else even


def _finer(source: Source, even: Binning, n: int) -> Binning:
    """More bins, across all but the stragglers of a heavy tail, which the outer bins then hold."""
    ranks = sorted({(n - 1) * part // _MARKERS + 1 for part in range(_MARKERS + 1)})
    markers = queries.ranked_values(source, even.column, ranks)
    if max(-markers[0], markers[-1]) >= 2**53:
        return even
    low, high = bulk(Frequencies.of(list(map(float, markers))))
    # The outermost markers stand for many rows, so a cut end leaves room for some of them.
    room = (high - low) / 4 * (n > len(ranks))
    ends = max(low - room, markers[0]), min(high + room, markers[-1])
    if ends[0] == ends[1]:
        return even
    start, stop = (Decimal(category_text(float(end))) for end in ends)
    is_whole = not any(each % 1 for each in markers)
    most = min(_MOST_FINE_BINS, max(round(2 * n**0.5), _MOST_ROUND_BINS))
    edges = _round_edges(start, stop, min(most, int(ends[1] - ends[0])) if is_whole else most)
    if len(edges) < 2:
        return even
    width = edges[1] - edges[0]
    edges = [edges[0] - width] * (markers[0] <= edges[0] - width and low > markers[0]) + edges
    edges += [edges[-1] + width] * (markers[-1] > edges[-1] + width)
    return Binning(even.column, tuple(dict.fromkeys(map(_plain, edges))), "width")


def _plain(edge: Decimal) -> float:
    return int(edge) if edge == int(edge) and abs(edge) < 2**63 else float(edge)


def _needs_bins(source: Source, column: Column) -> bool:
    values = queries.distinct(source, column, MAX_UNBINNED)
    if values > MAX_UNBINNED or values <= _MOST_ROUND_BINS or column.identifier:
        return values > MAX_UNBINNED
    # In a short table, values that seldom repeat would seem to predict everything.
    return 2 * values > (source.count() if source.are_shares else queries.count(source))


def by_frequency(source: Source, column: Column, bins: int) -> Binning:
    """Equal values share a bin, so there may be fewer bins than were asked for."""
    n = source.units(queries.count(source, *source.present([column])))
    ranks = [(n - 1) * part // bins + 1 for part in range(1, bins + 1)]
    *edges, greatest = queries.ranked_values(source, column, ranks)
    return Binning(column, tuple(sorted(set(edges) - {greatest})), "frequency")


def _by_width(source: Source, column: Column, bins: int | None) -> Binning:
    """With no number of bins given, the edges are round numbers."""
    low, high = queries.extremes(source, column)
    edges: Sequence[Any]
    if low == high:
        edges = ()
    elif column.kind == "date":
        bins = bins or _USUAL_BINS
        edges = [low + (high - low) * part // bins for part in range(1, bins)]
        if isinstance(low, datetime):
            long = (high - low).days > 4 * bins
            edges = [edge.date() if long else edge.replace(microsecond=0) for edge in edges]
    else:
        with localcontext(Context(prec=50)):
            exact = _even_edges(Decimal(category_text(low)), Decimal(category_text(high)), bins)
            edges = list(map(_plain, exact))
    return Binning(column, tuple(dict.fromkeys(edges)), "width")


def _even_edges(low: Decimal, high: Decimal, bins: int | None) -> list[Decimal]:
    if not bins:
        return _round_edges(low, high, _MOST_ROUND_BINS)
    width = (high - low) / bins
    unit = Decimal(1).scaleb(width.adjusted())
    # Six digits of the width keep the labels short, and they are then the true edges.
    return [round((low + width * part) / unit, 5) * unit for part in range(1, bins)]


def _round_edges(low: Decimal, high: Decimal, most: int) -> list[Decimal]:
    width = (high - low) / max(most, 1)
    unit = Decimal(1).scaleb(width.adjusted())
    width = next(unit * times for times in (1, 2, 5, 10) if unit * times >= width)
    multiples = (width * times for times in counting(int(low // width) - 1))
    return [edge for edge in takewhile(high.__gt__, multiples) if edge > low]


def bin_holding(edges: Sequence[Any], value: Any) -> Bin:
    is_date = isinstance(value, date)
    place = (
        bisect_left([*map(_moment, edges)], _moment(value))
        if is_date
        else bisect_left(edges, value)
    )
    return Bin(*[None, *edges, None][place : place + 2])
