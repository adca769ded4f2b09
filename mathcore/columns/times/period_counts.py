"""Counts periods on from year to year, by their years or else by the order of their rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from mathcore.columns.times.calendars import Calendar
from mathcore.errors import counted
from mathcore.numerics.arrays import Array
from mathcore.reading.values.periods import CYCLES
from mathcore.worked import short_repr


class Years(NamedTuple):
    """A separate column of years. `style` is a value of `Calendar.years`."""

    name: str
    values: Array
    style: str = "calendar"


@short_repr()
@dataclass(frozen=True, eq=False)
class Times:
    """A time for each row: a number, a date, or a count in `calendar`. NaN and NaT are missing."""

    values: Array
    calendar: Calendar | None = None
    notices: Sequence[str] = ()
    names: Sequence[str] = ()  # of the columns that were read

    @property
    def known(self) -> Array:
        return np.asarray(self.values == self.values)

    def label(self, row: int) -> str:
        value = self.values[row]
        return self.calendar.label(int(value)) if self.calendar else str(value)


def has_years(unit: str, parts: Array) -> bool:
    """Whether these are places in a year, and not a count that runs on, as month 13 does."""
    if unit in ("years", "periods", "weekdays", "minutes"):
        return False
    return bool(parts.min() >= 0 and parts.max() < CYCLES.get(unit, 12) + (unit == "weeks"))


def with_years(unit: str, years: Years, parts: Array, days: Array) -> Times:
    size = CYCLES.get(unit, 12)
    year = _filled_years(years.values, parts, size + (unit == "weeks" and size in parts))
    notices = []
    if blank := int(np.isnan(years.values).sum()):
        notices.append(f"The year is carried on to {counted(blank, 'row')} without one.")
    if unit == "days":
        return Times(dates_of(year * 12 + parts, days), None, notices)
    counts, calendar = _dated_counts(year, parts, Calendar(unit, size, years.style))
    if calendar.start:
        first = replace(calendar, years="").label(0)
        notices.append(f"The rows are in order only if each year starts with {first}, so it does.")
    elif years.style in ("FY", "/") and unit == "months":
        notices.append("Each year is taken to start in January. If not, sort the rows by time.")
    return Times(counts, calendar, notices)


def dates_of(months: Array, days: Array) -> Array:
    """From counts of months since the year 0, and days from 1. NaT where there is no such day."""
    month = (months - 1970 * 12).astype("M8[M]")
    dates = month + (days - 1).astype("m8[D]")
    return np.where(dates.astype("M8[M]") == month, dates, np.datetime64("NaT", "D"))


def without_years(unit: str, parts: Array, days: Array, numbered: bool) -> Times:
    size = CYCLES.get(unit, 0)
    if unit == "days" and not numbered:
        if np.ptp(days):
            leap = bool(((parts == 1) & (days == 29)).any())
            year, size = (2000, 366) if leap else (2001, 365)
            parts = (dates_of(year * 12 + parts, days) - np.datetime64(f"{year}-01-01")).astype(int)
        else:
            unit, size = "months", 12
    elif unit == "weeks":
        size += size in parts
    elif unit == "weekdays" and parts.max() < 5:
        size = 5
    cycles = _cycles_of(parts, size) if 1 < size > parts.max() and parts.min() >= 0 else None
    # Weeks 1 to 6, twice over, are two series. Weeks 51, 52, 1, 2 turn a year.
    if cycles is not None and unit != "minutes" and _starts_again(cycles, parts, size):
        cycles = None
    if numbered and (cycles is None or not (cycles.any() or unit in ("quarters", "half-years"))):
        return Times(parts, Calendar(unit))
    calendar = Calendar(unit, size)
    cycle = calendar.cycle
    if cycles is None:
        repeats = len(np.unique(parts)) < len(parts)
        note = f"No {cycle} is given and the rows are in no order, so all are put in one {cycle}."
        return Times(parts, calendar, [note + f" If they are not, add the {cycle}." * repeats])
    counts = cycles * size + parts
    way = "oldest to newest" if counts[0] <= counts[-1] else "newest to oldest"
    note = f"No {cycle} is given, so the rows are taken for one series, from {way}."
    return Times(counts, calendar, [note] * bool(cycles.any() or counts[0] > counts[-1]))


def _starts_again(cycles: Array, parts: Array, size: int) -> bool:
    """Whether every turn of the year skips far more than the rows within a year do."""
    steps, turning = np.abs(np.diff(cycles * size + parts)), np.diff(cycles) != 0
    within = steps[~turning & (steps > 0)]
    if not turning.any() or not within.size or len(np.unique(parts)) == len(parts):
        return False
    return bool(steps[turning].min() > np.median(within) + size // 6)


def _cycles_of(parts: Array, size: int) -> Array | None:
    """Each row's year, from 0, where rows of months or the like run round the years either way.

    None if they are in no such order.

    >>> _cycles_of(np.array([10, 11, 0, 1]), 12), _cycles_of(np.array([1, 0, 11]), 12)
    (array([0, 0, 1, 1]), array([1, 1, 0]))
    """
    steps = np.diff(parts)
    if (steps >= 0).all():
        return np.zeros(len(parts), int)
    way = 1 if (steps % size).sum() <= (-steps % size).sum() else -1
    moves = way * steps % size
    made = moves[moves > 0]
    if made.sum() >= size:
        regular = np.bincount(made).max() >= 0.6 * len(made) or made.mean() <= size / 4
        if not regular or len(np.unique(parts)) > len(made):
            return None
    cycles = (parts[0] + way * np.append(0, moves.cumsum())) // size
    return np.asarray(cycles - cycles.min())


def _filled_years(years: Array, parts: Array, size: int) -> Array:
    """Years for the rows that have none, counted on from the last row above that has one."""
    given = ~np.isnan(years)
    anchors = np.maximum.accumulate(np.where(given, np.arange(len(years)), given.argmax()))
    anchors[: given.argmax()] = given.argmax()
    cycles = _cycles_of(parts, size)
    passed = 0 if cycles is None else cycles - cycles[anchors]
    return np.asarray(years[anchors] + passed, int)


def _dated_counts(years: Array, parts: Array, calendar: Calendar) -> tuple[Array, Calendar]:
    """Each row's count, and the calendar with whatever the rows show of its years."""
    if calendar.unit == "weeks":
        opening = calendar.opening
        last = np.unique(years[parts == calendar.size]).tolist()
        long_years = (year for year in last if opening(year + 1) - opening(year) == calendar.size)
        calendar = replace(calendar, long_years=frozenset(long_years))
    elif start := _opening_part(years, parts, calendar):
        named = calendar.years != "calendar" or calendar.unit == "seasons"
        calendar = replace(calendar, start=start, years=calendar.years if named else "FY")
        parts = (parts - start) % calendar.size
    distinct, places = np.unique(years, return_inverse=True)
    return np.array(list(map(calendar.opening, distinct.tolist())))[places] + parts, calendar


def _opening_part(years: Array, parts: Array, calendar: Calendar) -> int:
    """Where a year starts, if the rows run in order only when it is not January: April, say."""
    size = calendar.size
    loose = calendar.years != "calendar" or calendar.unit == "seasons"
    if not loose and not np.ptp(years):
        return 0
    spans = {}
    for start in dict.fromkeys([0, int(parts[0]), int(parts[-1]), *range(size)]):
        steps = np.diff(years * size + (parts - start) % size)
        if (steps >= 0).all() or (steps <= 0).all():
            if not start and not loose:
                return 0
            if steps.size and np.median(np.abs(steps)) <= 1:
                spans[start] = abs(steps.sum())
    return min(spans, key=spans.__getitem__, default=0)
