"""The times of a series as numbers counted from its start, and the times that come next."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from mathcore.columns.times.calendars import Calendar
from mathcore.errors import InputError
from mathcore.linalg.entries import exact
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.regression.design import Values
from mathcore.regression.model_frame import DAY
from mathcore.worked import Value

_MONTH = np.timedelta64(1, "M")
_MONTHS = {12: "years", 3: "quarters", 1: "months"}
_SECONDS = {604_800: "weeks", 86_400: "days", 3600: "hours", 60: "minutes", 1: "seconds"}
_DAYS_A_YEAR = 365.2425
_MOST_SECONDS = 8e12  # as microseconds, this still fits in 64 bits
_MOST_DRIFT = 6 * DAY  # of a monthly date, such as each first Friday

Rule = Callable[[Array], Array]


@dataclass(frozen=True, eq=False)
class Timeline:
    """`t` counts `unit`s from the first time; `step` is the usual gap between two."""

    t: Values
    unit: str  # empty where the times are plain numbers
    times: Rule  # from t back to numbers, dates or the names of periods
    years: tuple[float, float] | None = None  # the first and last time, as years with decimals
    notice: str = ""  # how the dates were counted, where that is not plain

    @classmethod
    def of(cls, times: Array, calendar: Calendar | None = None, days: bool = False) -> "Timeline":
        """The times must be in order. With `days`, dates count in days, weekends and all."""
        if times[0] == times[-1]:
            raise InputError("time", "A trend needs two different times or more. Add rows.")
        if calendar:
            return _by_calendar(times.astype(int), calendar)
        if times.dtype.kind == "M":
            dates, found = times.astype("M8[D]"), None
            if not days and (times == dates).all():
                found = _monthly(dates) or _by_working_days(dates)
            years = 1970 + (times[[0, -1]] - np.datetime64("1970-01-01")) / DAY / _DAYS_A_YEAR
            return replace(found or _by_clock(times), years=tuple(years))
        values = Values.of(times)
        return cls(Values.of(values.best - values.best[0]), "", lambda t: _added(times[0], t))

    @cached_property
    def step(self) -> Any:
        gaps = np.diff(self.t.best)
        gaps = gaps[gaps > 0]
        return np.partition(gaps, (len(gaps) - 1) // 2)[(len(gaps) - 1) // 2]

    @property
    def origin(self) -> Value:
        return self.labels(self.t.best[:1])[0]

    @property
    def counted(self) -> str:
        return f"the number of {self.unit}" if self.unit else "the time"

    def ahead(self, count: int) -> Array:
        return np.array([self.t.best[-1] + self.step * k for k in range(1, count + 1)])

    def missing(self, most: int) -> tuple[int, Array]:
        """How many times an otherwise even series skips, and the t of the first few."""
        steps = np.diff(self.t.floats) / float(self.step)
        whole = np.rint(steps)
        if not np.abs(steps - whole).max() < 1e-6 or not (self.unit or np.mean(whole <= 1) > 0.7):
            return 0, np.array([])
        skipped = (
            self.t.best[row] + self.step * k
            for row in np.flatnonzero(whole > 1)
            for k in range(1, int(whole[row]))
        )
        return int((whole[whole > 1] - 1).sum()), np.array(list(islice(skipped, most)))

    def names(self, t: Array) -> Array:
        """Texts, or floats where the times are plain numbers."""
        if not self.unit:
            return self.axis(t)
        times = self.times(t)
        return np.datetime_as_string(times) if times.dtype.kind == "M" else times

    def labels(self, t: Array) -> list[Value]:
        return list((self.names(t) if self.unit else self.times(t)).tolist())

    def axis(self, t: Array) -> Array:
        """Where to draw these times: numbers as they are, and dates as years with decimals."""
        if not self.unit:
            return np.asarray(self.times(t[:1] * 0)[0] + t.astype(float))
        first, last = self.years or (0, self.t.floats[-1])
        return np.asarray(first + t.astype(float) * (last - first) / self.t.floats[-1])


def _added(first: float, t: Array) -> Array:
    return np.array([as_float(exact(first, "time") + exact(each, "time")) for each in t])


def _by_calendar(counts: Array, calendar: Calendar) -> Timeline:
    def names(t: Array) -> Array:
        distinct, places = np.unique(t.astype(int) + counts[0], return_inverse=True)
        return np.array(list(map(calendar.label, distinct.tolist())))[places]

    years = None
    if calendar.years:
        first, last = (calendar.split(int(count)) for count in counts[[0, -1]])
        years = first[0] + first[1] / calendar.size, last[0] + last[1] / calendar.size
    unit, t = calendar.unit.replace("weekdays", "days"), counts - counts[0]
    if unit == "minutes" and not (t % 60).any():
        return Timeline(Values.of(t // 60), "hours", lambda t: names(t * 60))
    return Timeline(Values.of(t), unit, names, years)


def _monthly(days: Array) -> Timeline | None:
    """Months count as equal when the dates keep to one place in theirs."""
    months = days.astype("M8[M]")
    if ((months[1:] == months[:-1]) & (days[1:] != days[:-1])).any():
        return None
    if not (found := _monthly_rule(days, months)):
        return None
    rule, what = found
    counts = (months - months[0]).astype(int)
    size = next(size for size in _MONTHS if not (counts % size).any())

    def dates(t: Array) -> Array:
        reached = months[0] + t.astype(int) * size * _MONTH
        rows = np.searchsorted(months, reached).clip(max=len(months) - 1)
        return np.where(months[rows] == reached, days[rows], rule(reached))

    notice = f"The dates keep to {what}, so they count in whole {_MONTHS[size]}." * bool(what)
    return Timeline(Values.of(counts // size), _MONTHS[size], dates, notice=notice)


def _monthly_rule(days: Array, months: Array) -> tuple[Rule, str] | None:
    """What gives each month its date, and the words for that unless it is plain."""
    into = days - months

    def on_day(offset: Any) -> Rule:
        return lambda months: np.minimum(months + offset, _ends(months))

    for rule in (_ends, on_day(into.max())):
        if (rule(months) == days).all():
            return rule, ""
    working: dict[str, Rule] = {
        "last": lambda months: np.busday_offset(_ends(months), 0, roll="backward"),
        "first": lambda months: np.busday_offset(months.astype("M8[D]"), 0, roll="forward"),
    }
    gaps = np.unique(np.diff(np.unique(days)))
    for which, rule in working.items():
        misses = np.abs(rule(months) - days)
        # A public holiday moves a few of them.
        near = len(gaps) > 1 and misses.max() <= 4 * DAY and (misses < DAY).mean() > 0.6
        if near or (len(days) > 2 and misses.max() < DAY):
            return rule, f"the {which} working day of the month"
    if len(gaps) > 1 and min(np.ptp(into), np.ptp(_ends(months) - days)) <= _MOST_DRIFT:
        usual = np.sort(into)[len(into) // 2]
        return on_day(usual), "about the same day of the month"
    return None


def _ends(months: Array) -> Array:
    return np.asarray((months + _MONTH).astype("M8[D]") - DAY)


def _by_working_days(days: Array) -> Timeline | None:
    """Friday and Monday are neighbours in a series that has most weekdays and no weekend."""
    distinct = days[np.append(True, days[1:] != days[:-1])]
    if len(distinct) < 5 or not np.is_busday(distinct).all():
        return None
    counts = np.busday_count(days[0], days)
    if counts[-1] * DAY == days[-1] - days[0] or len(distinct) < 0.75 * (counts[-1] + 1):
        return None
    notice = "No date falls on a weekend, so time counts in working days, Monday to Friday."
    unit, t = "working days", Values.of(counts)
    return Timeline(t, unit, lambda t: np.busday_offset(days[0], t.astype(int)), notice=notice)


def _by_clock(times: Array) -> Timeline:
    seconds = (times - times[0]) / np.timedelta64(1, "s")
    size = next((size for size in _SECONDS if not (seconds % size).any()), 1)
    whole_days, whole_seconds = (times == times.astype("M8[D]")).all(), not (seconds % 1).any()
    kind = "M8[D]" if whole_days else "M8[s]" if whole_seconds else "M8[us]"

    def dates(t: Array) -> Array:
        if t.max() * size > _MOST_SECONDS:
            raise InputError("ahead", "This goes past the end of the calendar. Forecast fewer.")
        return np.asarray(times[0] + np.rint(t.astype(float) * size * 1e6).astype("m8[us]"), kind)

    return Timeline(Values.of(seconds / size), _SECONDS[size], dates)
