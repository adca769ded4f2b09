"""Periods as a count that runs on from year to year, and the name of each count."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

import numpy as np

from mathcore.linalg.entries import Array
from mathcore.reading.periods import SEASONS, WEEKDAYS

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_LEAP_YEAR, _COMMON_YEAR = date(2000, 1, 1), date(2001, 1, 1)
_CYCLE_NAMES = {"weekdays": "week", "minutes": "day"}
_WEEKS_IN_400_YEARS = 20_871


@dataclass(frozen=True)
class Calendar:
    """`years` is "calendar", "FY" (FY2023), "/" (2022/23), "counted" (Year 1), or "" if unknown."""

    unit: str
    size: int = 0  # periods to a cycle; 0 where they only count on
    years: str = ""
    start: int = 0  # the period that opens a year, where that is not the first
    long_years: frozenset[int] = frozenset()  # have a week 53 that the usual rule lacks

    @property
    def cycle(self) -> str:
        return _CYCLE_NAMES.get(self.unit, "year")

    def opening(self, year: int) -> int:
        """The count of a year's first period."""
        added = sum(each < year for each in self.long_years)
        if self.unit != "weeks" or self.years != "calendar":
            return year * self.size + added
        eras, rest = divmod(year - 1, 400)
        monday = date.fromisocalendar(rest + 1, 1, 1)
        return eras * _WEEKS_IN_400_YEARS + monday.toordinal() // 7 + added

    def label(self, count: int) -> str:
        """
        >>> Calendar("quarters", 4, "calendar").label(2024 * 4 + 1), Calendar("weeks").label(4)
        ('2024 Q2', 'Week 5')
        """
        if not self.size:
            return f"{self.unit[:-1].title()} {count + 1}"
        year, place = self.split(count)
        part = (place + self.start) % self.size if self.start else place
        if not self.years:
            return self._part(part) + (f" ({self.cycle} {year + 1})" if year else "")
        if self.years == "calendar" and self.unit in ("months", "weeks"):
            return f"{year}-{'W' * (self.unit == 'weeks')}{part + 1:02}"
        spellings = {"FY": f"FY{year}", "/": f"{year}/{(year + 1) % 100:02}"}
        spelt = (spellings | {"counted": f"Year {year}"}).get(self.years, year)
        return f"{spelt} {self._part(part)}".strip()

    def split(self, count: int) -> tuple[int, int]:
        """The year, and the place in it."""
        year = count // self.size + 1
        while self.opening(year) > count:
            year -= 1
        return year, count - self.opening(year)

    def _part(self, part: int) -> str:
        if names := {"months": _MONTHS, "seasons": SEASONS, "weekdays": WEEKDAYS}.get(self.unit):
            return names[part]
        if self.unit == "days":
            day = (_LEAP_YEAR if self.size == 366 else _COMMON_YEAR) + timedelta(part)
            return f"{day.day} {_MONTHS[day.month - 1]}"
        if self.unit == "minutes":
            return f"{part // 60:02}:{part % 60:02}"
        prefix = {"half-years": "H", "quarters": "Q", "weeks": "Week "}.get(self.unit)
        return f"{prefix}{part + 1}" if prefix else ""


def cycles_of(parts: Array, size: int) -> Array | None:
    """Each row's year, from 0, where rows of months or the like run round the years either way.

    None if they are in no such order.

    >>> cycles_of(np.array([10, 11, 0, 1]), 12), cycles_of(np.array([1, 0, 11]), 12)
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


def filled_years(years: Array, parts: Array, size: int) -> Array:
    """Years for the rows that have none, counted on from the last row above that has one."""
    given = ~np.isnan(years)
    anchors = np.maximum.accumulate(np.where(given, np.arange(len(years)), given.argmax()))
    anchors[: given.argmax()] = given.argmax()
    cycles = cycles_of(parts, size)
    passed = 0 if cycles is None else cycles - cycles[anchors]
    return np.asarray(years[anchors] + passed, int)


def dated_counts(years: Array, parts: Array, calendar: Calendar) -> tuple[Array, Calendar]:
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
    if (calendar.years == "calendar" and calendar.unit != "seasons") and not np.ptp(years):
        return 0
    for start in dict.fromkeys([0, int(parts[0]), int(parts[-1]), *range(size)]):
        steps = np.diff(years * size + (parts - start) % size)
        if (steps >= 0).all() or (steps <= 0).all():
            return start if np.median(np.abs(steps), overwrite_input=True) <= 1 else 0
    return 0
