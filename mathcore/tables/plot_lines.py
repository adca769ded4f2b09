"""The lines of a plot: fitted through points, and following values through time."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mathcore.descriptive.histograms import round_step
from mathcore.errors import InputError
from mathcore.numerics.arrays import Array
from mathcore.params import Option

PERIOD = Option(
    "period",
    "Gather dates by",
    {"auto": "What fits", **{each: each.title() for each in ("day", "week", "month", "year")}},
)
SUMMARY = Option(
    "summary", "Rows that share a time", {"mean": "Their mean", "total": "Their total"}
)
MOST_TIMES = 1000
_UNITS = {"second": "s", "minute": "m", "hour": "h", "day": "D", "week": "W"}
_UNITS |= {"month": "M", "year": "Y"}
_MONDAY = np.timedelta64(4, "D")  # NumPy's weeks start on Thursdays
_MOST_CHOSEN = 160


class FittedLine(NamedTuple):
    """By least squares. `r` is None if y never varies."""

    slope: float
    intercept: float
    r: float | None
    ends: tuple[Array, Array]  # x and y, at the least and greatest x


def fitted_line(x: Array, y: Array, weights: Array | None = None) -> FittedLine | None:
    """None if x never varies.

    >>> fitted_line(np.array([0.0, 2.0]), np.array([1.0, 5.0]))[:3]
    (2.0, 1.0, 1.0)
    """
    if not (width := float(np.ptp(x))):
        return None
    height = float(np.ptp(y)) or 1.0
    # From the first point and over the range, so that no digit cancels and no square overflows.
    u, v = (x - x[0]) / width, (y - y[0]) / height
    mean_u, mean_v = np.average(u, weights=weights), np.average(v, weights=weights)
    u, v = u - mean_u, v - mean_v
    uu, uv, vv = (float(np.average(each, weights=weights)) for each in (u * u, u * v, v * v))
    slope, ends = uv / uu * height / width, np.array([x.min(), x.max()])
    mean_x, mean_y = float(x[0] + mean_u * width), float(y[0] + mean_v * height)
    r = min(max(uv / (uu * vv) ** 0.5, -1.0), 1.0) if vv else None
    return FittedLine(slope, mean_y - slope * mean_x, r, (ends, mean_y + slope * (ends - mean_x)))


def as_floats(values: Array) -> Array:
    """Dates count the days since 1970 began."""
    if values.dtype.kind == "M":
        return (values - np.datetime64(0, "D")) / np.timedelta64(1, "D")
    return values.astype(float, copy=False)


class Periods(NamedTuple):
    starts: Array
    name: str  # such as "month"; empty if each time stands by itself

    @property
    def labels(self) -> list[str] | list[float]:
        starts = self.starts
        if starts.dtype.kind != "M":
            return [*starts.tolist()]
        shown = starts.astype("M8[m]") if starts.dtype == "M8[h]" else starts
        return [str(each).replace("T", " ") for each in shown]

    def places(self, times: Array) -> Array:
        return self.starts.astype(times.dtype).searchsorted(times, "right") - 1


def periods(times: Array, period: str, adds_up: bool, lines: int = 1) -> Periods:
    """Where rows are counted or added up, an empty period matters, so dates always get periods."""
    distinct, is_dated = np.unique(times), times.dtype.kind == "M"
    if not is_dated:
        if len(distinct) <= MOST_TIMES:
            return Periods(distinct, "")
        step = float(round_step(Fraction(float(distinct[-1] - distinct[0])) / _MOST_CHOSEN))
        starts = np.unique(np.minimum(np.floor(distinct / step) * step, distinct))
        return Periods(starts[np.r_[True, np.diff(starts) > step / 2]], f"span of {step:g}")
    exact = [unit for unit in "YMDhms" if (distinct.astype(f"M8[{unit}]") == distinct).all()]
    most = MOST_TIMES if len(times) <= lines * len(distinct) else _MOST_CHOSEN
    if period == "auto" and not adds_up and len(distinct) <= most:
        return Periods(distinct.astype(f"M8[{exact[0]}]") if exact else distinct, "")
    names = [*_UNITS][[*_UNITS.values()].index(exact[0]) if exact else 0 :]
    for name in names if period == "auto" else [period]:
        shift = _MONDAY * (name == "week")
        first, last = (distinct[[0, -1]] - shift).astype(f"M8[{_UNITS[name]}]")
        if (count := int((last - first).astype(int)) + 1) <= _MOST_CHOSEN:
            break
    if count > MOST_TIMES and name != "year":
        cause = f"That makes {count:,} {name}s, and {MOST_TIMES:,} can be drawn."
        raise InputError(PERIOD.name, f"{cause} Choose a longer period, or filter the rows.")
    starts = np.arange(first, last + 1)
    return Periods(starts + shift if name == "week" else starts, name)


class Series(NamedTuple):
    """For each period: its rows, their mean or total, and the least and greatest. NaN is none."""

    counts: Array
    heights: Array
    least: Array
    greatest: Array

    @property
    def values(self) -> list[float | None]:
        return [None if np.isnan(each) else each for each in self.heights.tolist()]


def series(places: Array, size: int, y: Array | None, weights: Array | None, total: bool) -> Series:
    """Without `y`, the rows are counted."""
    counts = np.bincount(places, weights, size).astype(np.int64)
    least, greatest = np.full((2, size), np.nan)
    if y is None:
        return Series(counts, counts, least, greatest)
    sums = np.bincount(places, y if weights is None else y * weights, size)
    if total:
        return Series(counts, sums, least, greatest)
    np.fmin.at(least, places, y)
    np.fmax.at(greatest, places, y)
    return Series(counts, (sums / counts.clip(1)).clip(least, greatest), least, greatest)
