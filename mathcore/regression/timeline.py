"""The times of a series as numbers counted from its start, and the times that come next."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathcore.errors import InputError
from mathcore.floats import as_float
from mathcore.linalg.entries import Array, exact
from mathcore.regression.design import Values
from mathcore.regression.frames import DAY
from mathcore.worked import Value

_MONTHS = {12: "years", 3: "quarters", 1: "months"}
_SECONDS = {604_800: "weeks", 86_400: "days", 3600: "hours", 60: "minutes", 1: "seconds"}
_DAYS_A_YEAR = 365.2425
_MOST_SECONDS = 8e12  # as microseconds, this still fits in 64 bits


@dataclass(frozen=True, eq=False)
class Timeline:
    """`t` counts `unit`s from the first time; `step` is the usual gap between two."""

    t: Values
    unit: str  # empty where the times are plain numbers
    times: Callable[[Array], Array]  # from t back to numbers or dates

    @classmethod
    def of(cls, times: Array) -> "Timeline":
        """The times must be in order."""
        if times[0] == times[-1]:
            raise InputError("time", "A trend needs two different times or more. Add rows.")
        if times.dtype.kind == "M":
            return _monthly(times) or _by_clock(times)
        values = Values.of(times)
        return cls(Values.of(values.best - values.best[0]), "", lambda t: _added(times[0], t))

    @property
    def step(self) -> Any:
        gaps = np.diff(self.t.best)
        gaps = gaps[gaps > 0]
        return np.partition(gaps, (len(gaps) - 1) // 2)[(len(gaps) - 1) // 2]

    def ahead(self, count: int) -> Array:
        return np.array([self.t.best[-1] + self.step * k for k in range(1, count + 1)])

    def labels(self, t: Array) -> list[Value]:
        times = self.times(t)
        return list((np.datetime_as_string(times) if self.unit else times).tolist())

    def axis(self, t: Array) -> Array:
        """Where to draw these times: numbers as they are, and dates as years with decimals."""
        if not self.unit:
            return np.asarray(self.times(t[:1] * 0)[0] + t.astype(float))
        ends = self.t.floats[[0, -1]]
        years = 1970 + (self.times(ends) - np.datetime64("1970-01-01")) / DAY / _DAYS_A_YEAR
        return np.asarray(years[0] + t.astype(float) * (years[1] - years[0]) / ends[1])


def _added(first: float, t: Array) -> Array:
    return np.array([as_float(exact(first, "time") + exact(each, "time")) for each in t])


def _monthly(times: Array) -> Timeline | None:
    """Months count as equal when all dates fall on one day of theirs, or on its last."""
    days, months = times.astype("M8[D]"), times.astype("M8[M]")
    into = days - months
    if (days != times).any() or not (days == np.minimum(months + into.max(), _ends(months))).all():
        return None
    counts = (months - months[0]).astype(int)
    size = next(size for size in _MONTHS if not (counts % size).any())
    offset = 30 * DAY if (days == _ends(months)).all() else into.max()

    def dates(t: Array) -> Array:
        reached = months[0] + t.astype(int) * size
        return np.asarray(np.minimum(reached + offset, _ends(reached)))

    return Timeline(Values.of(counts // size), _MONTHS[size], dates)


def _ends(months: Array) -> Array:
    return np.asarray((months + 1).astype("M8[D]") - DAY)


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
