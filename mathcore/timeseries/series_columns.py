"""Finds the columns of a table that hold a series' times and values."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Protocol

import numpy as np

from mathcore.columns import CATEGORY, Categories, ColumnHeading, Role, choose
from mathcore.columns.roles import MOST_CHOICES, Picks, Preview, unused_notice
from mathcore.columns.times.period_counts import Times, Years, dates_of
from mathcore.columns.times.time_column import (
    NotTimesError,
    is_date_name,
    read_times,
    read_years,
    without_leading_zeros,
)
from mathcore.errors import AmbiguityError, Choice, quoted
from mathcore.numerics.arrays import Array
from mathcore.reading.values.periods import name_words, parse_period, unit_named
from mathcore.worked import Calculation, Notice, answer_of

ROW_ORDER = "(row number)"
TIME = Role("time", "Time", CATEGORY, identifiers=True, without=ROW_ORDER)
VALUE = Role("value", "Value")
_TIME_WORDS = {"t", "x", "time", "timestamp", "zeit", "temps", "tiempo", "hour", "minute", "second"}
_NO_TIMES = "No column holds times, so the rows are taken to run from oldest to newest."
_DATED_MONTHS = "months", "calendar"
_LABELS_TRIED = 30
# How surely a column holds times. The surest kind that a table has is used.
_DATED, _JOINED, _UNDATED, _NAMED, _EVEN, _UNREADABLE = range(6)


class Cells(Protocol):
    def names(self, *kinds: str) -> list[str]: ...
    def numbers(self, name: str) -> Array: ...
    def dates(self, name: str) -> Array: ...
    def categories(self, name: str, *, ordered: bool) -> Categories: ...


class _Candidate(NamedTuple):
    rank: int
    name: str
    times: Times | None = None  # None where reading it raises a question or an error

    @property
    def names(self) -> Sequence[str]:
        return self.times.names if self.times else [self.name]

    @property
    def is_no_series(self) -> bool:
        """Even if another column is the time, `t` and `Year` are not what changes with it."""
        if self.rank == _NAMED and self.times and not unit_named(self.name):
            return _is_even(self.times.values, self.name)
        return self.rank < _EVEN


@dataclass(frozen=True, eq=False)
class SeriesTable:
    """`reading` answers a question about the times. It is a value of `time_as`."""

    frame: Cells
    headings: Sequence[ColumnHeading]
    reading: str = ""
    preview: Preview = lambda names: ()

    def choose(self, time: Sequence[str] = (), value: Sequence[str] = ()) -> Calculation[Picks]:
        """Keeps the columns that are given, and asks unless there is one way to pick the rest."""
        found = [] if time and value else [x for x in self._candidates if x.name not in value]
        offered = list(time) or self._best(found, value)
        taken = {name for each in found if each.name in offered for name in each.names}
        numbers = [each for each in self._numbers if each.name not in {*offered, *taken}]
        clocks = {each.name for each in found if each.is_no_series}
        numbers = [each for each in numbers if each.name not in clocks] or numbers
        columns = [*(ColumnHeading(name, "date") for name in offered), *numbers]
        roles = [replace(TIME, kinds=["date"]), VALUE]
        picks = answer_of(choose(roles, columns, {"time": time, "value": value}, self.preview))
        if not time and not picks["time"]:
            yield Notice(_NO_TIMES)
        used = {*taken, *picks["time"], *picks["value"]}
        rest = [each for each in self.headings if each.name not in used]
        if rest and not (time and value):
            yield Notice(unused_notice(rest))
        return picks

    def times(self, name: str) -> Times:
        """A column's times, joined to the columns that hold their years and months."""
        cells = self._cells(name)
        if name in self.frame.names("date"):
            return read_times(cells, name)
        try:
            dates = self._days(name, cells)
            return dates or read_times(cells, name, self.reading, self._years(name))
        except NotTimesError as error:
            text = f"{error.message} Or set time to {ROW_ORDER}."
            choice = Choice("Use the order of the rows, oldest first", {"time": ROW_ORDER})
            raise AmbiguityError("time", text, [choice], self.preview([name])) from None

    def _cells(self, name: str) -> Categories | Array:
        if name in self.frame.names("text"):
            return without_leading_zeros(self.frame.categories(name, ordered=False))
        return (self.frame.dates if name in self.frame.names("date") else self.frame.numbers)(name)

    @cached_property
    def _year_columns(self) -> list[Years]:
        names = self.frame.names("number", "text")
        named = [name for name in names if unit_named(name) == "years"]
        # Without such a name, years come before the values, and each has several rows.
        found = [read_years(self._cells(name), name) for name in named or names[:-1][:2]]
        return [each for each in found if each and (named or _are_recent_years(each.values))]

    def _years(self, name: str) -> Years | None:
        others = [each for each in self._year_columns if each.name != name]
        return others[0] if len(others) == 1 else None

    def _days(self, name: str, cells: Categories | Array) -> Times | None:
        """Dates from three columns, if this one holds the day of the month."""
        months = [each for each in self.frame.names() if unit_named(each) == "months"]
        if unit_named(name) != "days" or len(months) != 1 or isinstance(cells, Categories):
            return None
        if cells.dtype != float or (cells % 1 > 0).any() or (cells > 31).any():
            return None
        found = read_times(self._cells(months[0]), months[0], "", self._years(months[0]))
        if not (calendar := found.calendar) or (calendar.unit, calendar.years) != _DATED_MONTHS:
            return None
        known = found.known & ~np.isnan(cells)
        dates = dates_of(*(np.where(known, each, 0).astype(int) for each in (found.values, cells)))
        names = [*found.names, name]
        return Times(dates, None, [f"{', '.join(map(quoted, names))} are read as dates."], names)

    @cached_property
    def _candidates(self) -> list[_Candidate]:
        return list(filter(None, map(self._candidate, self.headings)))

    def _candidate(self, heading: ColumnHeading) -> _Candidate | None:
        name, named = heading.name, _is_time_name(heading.name)
        leading = heading in self.headings[:-1][:2]
        # A long column is costly to read, so one that has nothing to recommend it is passed over.
        unlikely = heading.kind == "number" and not leading
        unlikely |= heading.kind != "date" and bool(self.frame.names("date"))
        if unlikely and not named:
            return None
        cells = self._cells(name)
        if isinstance(cells, Categories):
            some = cells.labels[:_LABELS_TRIED]
            if not named and 3 * sum(bool(parse_period(each)) for each in some) <= len(some):
                return None
        try:
            times = self.times(name)
        except AmbiguityError as error:
            if error.field != "time":
                return _Candidate(_DATED, name)
            return _Candidate(_UNREADABLE, name) if named or heading.kind == "text" else None
        if not times.known.any():
            return None
        if times.values.dtype.kind == "M" or (times.calendar and times.calendar.years):
            if len(times.names) > 1 or (times.calendar and times.calendar.unit == "years"):
                return _Candidate(_JOINED, name, times)
            return _Candidate(_DATED, name, times)
        if times.calendar:
            return _Candidate(_UNDATED, name, times)
        if named:
            return _Candidate(_NAMED, name, times)
        first = heading == self.headings[0]
        return _Candidate(_EVEN, name, times) if first and _is_even(times.values, name) else None

    def _best(self, found: Sequence[_Candidate], value: Sequence[str]) -> list[str]:
        """The columns that hold times equally surely. It asks if a table may hide its times."""
        numbers = [each.name for each in self._numbers]
        # A lone column of numbers is the series, whatever its name.
        found = [each for each in found if numbers != [each.name]]
        rank = min((each.rank for each in found), default=_UNREADABLE)
        for each in found:
            if each.rank == _UNREADABLE and rank > _DATED:
                self.times(each.name)  # which raises the question
        if not (best := [each for each in found if each.rank == rank]):
            self._check_timeless([name for name in numbers if name not in value], value)
        read = [each.times for each in best if each.times]
        if len(read) == len(best) > 1:
            # Of a date, its month and its quarter, the date says most.
            finest = max(read, key=_fineness)
            if all(each is finest or _follows_from(finest, each) for each in read):
                return [finest.names[-1]]
        return [each.name for each in best]

    def _check_timeless(self, numbers: Sequence[str], value: Sequence[str]) -> None:
        """A first column that is not the series may be its times, in a form that is not known."""
        first = self.headings[0]
        if first.kind == "text" and (numbers or value):
            if len(self.frame.categories(first.name, ordered=False).labels) > 1:
                self.times(first.name)
        elif first.name in numbers and len(numbers) + len(value) > 1:
            choices = [Choice(f"Time: {quoted(first.name)}", {"time": first.name})]
            choices += [
                Choice(f"{quoted(name)}, in row order", {"time": ROW_ORDER, "value": name})
                for name in (value or numbers)[: MOST_CHOICES - 1]
            ]
            text = f"No column plainly holds times. Which is Time? Set time to one, or {ROW_ORDER}."
            raise AmbiguityError("time", text, choices, self.preview(numbers))

    @property
    def _numbers(self) -> list[ColumnHeading]:
        return [each for each in self.headings if each.kind == "number"]


def _is_time_name(name: str) -> bool:
    words = name_words(name)
    timed = bool(words) and words[0] in _TIME_WORDS and (len(words) == 1 or "(" in name)
    return timed or bool(unit_named(name)) or is_date_name(name)


def _are_recent_years(values: Array) -> bool:
    years = np.unique(values[~np.isnan(values)])
    recent = years[0] >= 1700 and years[-1] <= 2100
    return bool(recent and (np.diff(years) == 1).all() and 2 * len(years) <= len(values) + 1)


def _is_even(values: Array, name: str) -> bool:
    """Whether numbers keep to a step. Those without a heading need only keep rising."""
    values = values[~np.isnan(values)]
    gaps = np.diff(np.unique(values))
    if 2 * len(gaps) < len(values) - 1 or not gaps.size:
        return False
    rising = name == "column1" and (np.diff(values) > 0).all()
    return bool(rising or np.isclose(gaps, np.median(gaps)).mean() > 0.75)


def _fineness(times: Times) -> tuple[int, int]:
    return len(np.unique(times.values[times.known])), len(times.names)


def _follows_from(fine: Times, coarse: Times) -> bool:
    """Whether one column only repeats another's times, or groups them."""
    known = fine.known & coarse.known
    order = np.argsort(fine.values[known], kind="stable")
    steps, others = (np.diff(each.values[known][order].astype(float)) for each in (fine, coarse))
    if others[steps == 0].any():
        return False
    if (others == 0).sum() > (steps == 0).sum():
        return bool(coarse.calendar or unit_named(coarse.names[-1]))
    if fine.calendar or coarse.calendar:
        return bool((others >= 0).all())
    # An order's date and its delivery's are two times, even if they keep in step.
    numeric = fine.values.dtype.kind != "M" or coarse.values.dtype.kind != "M"
    return numeric and np.allclose(steps * others.sum(), others * steps.sum())
