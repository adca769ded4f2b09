"""Trends through a series, and forecasts from them."""

import math
import operator
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

import numpy as np

from mathcore.columns import complete_rows
from mathcore.columns.times.period_counts import Times
from mathcore.columns.times.time_column import NUMBERS, READING_FIELD, read_times
from mathcore.errors import InputError
from mathcore.formatting.reprs import short_repr
from mathcore.numerics.arrays import Array, Data, as_array, by_label, check_paired, labels_of
from mathcore.params import Domain, Option, Param
from mathcore.reading.values.periods import READINGS
from mathcore.regression.design import INTERCEPT, Design, Values
from mathcore.regression.diagnostics import Diagnostics
from mathcore.regression.model import Fit, critical_t
from mathcore.regression.normal_equations import fit_design
from mathcore.regression.prediction import Prediction, predict, unlogged
from mathcore.timeseries.timeline import Timeline
from mathcore.wording import listed
from mathcore.worked import (
    Calculation,
    Formula,
    Notice,
    Step,
    Table,
    Value,
    calculation,
    with_working,
)

_MODELS = "linear", "polynomial", "exponential", "moving-average"
MODEL = Option("model", "Trend", {name: name.replace("-", " ").capitalize() for name in _MODELS})
DEGREE = Param("degree", "", "Degree", Domain(1, 10, whole=True), 2, (1, 6))
WINDOW = Param("window", "k", "Values averaged", Domain(1, whole=True), 3, (1, 12))
AHEAD = Param("ahead", "", "Periods to forecast", Domain(1, 120, whole=True), 6, (1, 24))
_TIME_AS = Option(READING_FIELD, "The reading of times", {**READINGS, NUMBERS: "Plain numbers"})
_LARGEST = 1e100
_FIRST_ROWS = 6


@short_repr("time_name", "name", "start", "size")
@dataclass(frozen=True, eq=False)
class Series:
    """Values in order of time."""

    timeline: Timeline
    values: Values
    rows: Array  # in the table, from 1
    time_name: str = "time"
    name: str = "value"
    notices: Sequence[str] = ()  # on how it was read, which each trend repeats

    @property
    def start(self) -> Value:
        return self.timeline.origin

    @property
    def size(self) -> int:
        return len(self.rows)


@short_repr("model", "times", "forecasts")
@dataclass(frozen=True, eq=False)
class Trend:
    series: Series
    model: str
    fitted: Array  # NaN until a moving average has enough values
    future: Array  # the t of each forecast
    forecasts: Sequence[Prediction]
    level: float
    fit: Fit | None = None

    @property
    def times(self) -> list[Value]:
        """Those of the forecasts."""
        return self.series.timeline.labels(self.future)

    @property
    def residuals(self) -> Array:
        return np.asarray(self.series.values.floats - self.fitted)

    @property
    def growth(self) -> tuple[float, float] | None:
        """An exponential trend's starting value, and its factor for each unit of t."""
        if not self.fit or self.model != "exponential":
            return None
        with np.errstate(over="ignore"):
            start, factor = np.exp(self.fit.coefficients).tolist()
        return start, factor


@with_working
def as_series(
    times: Times | Data,
    values: Data,
    rows: Array | None = None,
    names: tuple[str, str] = ("time", "value"),
    time_as: str = "",
) -> Calculation[Series]:
    """Values in order of time, without those that are missing (NaN or NaT).

    Args:
        times: Numbers, NumPy dates or texts such as "Jan 2023", in any order.
        values: One number for each.
        rows: Their places in a table, for messages.
        names: What the times and the values are called.
        time_as: How to read doubtful times, such as "months", "numbers" or "days-month-first".
            With either reading as days, dates count in days, whatever pattern they keep.

    >>> as_series(["Feb-24", "Jan-24", "Dec-23"], [9, 7, 4]).timeline.unit
    'months'
    """
    check_paired(times=times, values=values)
    time_as = _TIME_AS.check(time_as) if time_as else ""
    if not isinstance(times, Times):
        if np.asarray(times, object).ndim != 1:
            raise InputError("times", "Give a list or one column of times.")
        times = read_times(times, reading=time_as)
    values = as_array(values, "value", least=0, allow_missing=True, largest=_LARGEST)
    if len(values) != len(times.values):
        raise InputError("value", f"There are {len(times.values)} times for {len(values)} values.")
    rows = np.arange(1, len(values) + 1) if rows is None else np.asarray(rows)
    if rows.shape != values.shape:
        raise InputError("rows", "Give one row number for each value.")
    if np.shape(names) != (2,):
        raise InputError("names", "Give two names, such as (“month”, “sales”).")
    complete = complete_rows(dict(zip(names, (times.values, values), strict=True)), {}, rows)
    notices = [*times.notices, *complete.notices]
    yield from map(Notice, notices)
    if len(kept := complete.answer) < 2:
        raise InputError("value", "A trend needs two values or more. Add rows.")
    order = kept.places[np.argsort(times.values[kept.places], kind="stable")]
    if times.values.dtype == float and np.abs(times.values[order]).max() > _LARGEST:
        raise InputError("time", f"These numbers pass {_LARGEST:g}. Change their units.")
    timeline = Timeline.of(times.values[order], times.calendar, time_as.startswith("days"))
    notices += _irregularities(timeline, times.values[kept.places])
    yield from map(Notice, notices)
    series = Series(timeline, Values.of(values[order]), rows[order], *names, notices)
    t, y = timeline.t.best[:_FIRST_ROWS], series.values.best[:_FIRST_ROWS]
    yield Step(
        "Count time from the start",
        f"With the rows in order of time, t is {timeline.counted} since $first. Forecasts go on "
        "from the last row in steps of $step, the usual gap. The table shows the first rows.",
        values={"first": timeline.origin, "step": timeline.step},
        table=Table(["Time", "t", "y"], list(zip(timeline.labels(t), t, y, strict=True))),
    )
    return series


def _series(given: Any) -> Calculation[Series]:
    """Bare values take their times from their labels, or else are one period apart."""
    if isinstance(given, Series):
        series = given
    elif labels_of(given) and not hasattr(type(given), "columns"):
        series = as_series(list(given.keys()), by_label(given, "series"))
    else:
        values = as_array(given, "series", allow_missing=True)
        if hasattr(type(given), "iloc") and (np.diff(np.asarray(given.index)) != 1).any():
            raise InputError("series", "Its index may be times. Give `as_series(times, values)`.")
        yield Notice("No times are given, so the values are taken to run from oldest to newest.")
        series = as_series(np.arange(1, len(values) + 1), values)
    yield from map(Notice, series.notices)
    return series


def _irregularities(timeline: Timeline, as_given: Array) -> Iterator[str]:
    if timeline.notice:
        yield timeline.notice
    if (as_given[1:] < as_given[:-1]).any():
        way = "run from newest to oldest" if (as_given[1:] <= as_given[:-1]).all() else "are mixed"
        yield f"The rows {way}, so they are put in order of time."

    def spelt(t: Array, total: int) -> str:
        labels = timeline.labels(t[:_FIRST_ROWS])
        return listed([str(label).removesuffix(".0") for label in labels], total=total)

    t = timeline.t.best
    if (repeated := np.unique(t[1:][np.diff(t) == 0])).size:
        yield (
            f"There is more than one row for {spelt(repeated, len(repeated))}. Each is a point of "
            "its own, and they are not added up. If the table holds several series, filter it."
        )
    count, first = timeline.missing(_FIRST_ROWS)
    if count:
        yield f"There is no value for {spelt(first, count)}. That is a gap in time, not a 0."


@calculation
def fit_trend(
    series: Series | Data,
    model: str = "linear",
    degree: int = 2,
    ahead: int = 6,
    level: float = 0.95,
) -> Calculation[Trend]:
    """A linear, polynomial or exponential `model` of a `series`, by least squares.

    Only a polynomial has a `degree`. So many periods `ahead` are forecast, at this `level`.
    The series comes from `as_series`, or is values labelled by their times, or in order of time.

    >>> fit_trend(as_series([2021, 2022, 2023], [4, 7, 9])).answer.forecasts[0].value
    Fraction(35, 3)
    """
    if MODEL.check(model) == "moving-average":
        raise InputError("model", "Call moving_average for that.")
    degree = int(DEGREE.check(degree)) if model == "polynomial" else 1
    series = yield from _series(series)
    t, y, logged = series.timeline.t, series.values, model == "exponential"
    if (distinct := np.count_nonzero(np.diff(t.floats)) + 1) <= degree:
        cause = f"Degree {degree} needs {degree + 1} different times, and there are {distinct}"
        raise InputError("degree", f"{cause}. Lower it.")
    if logged:
        y = yield from _logarithms(series)
    terms = (INTERCEPT, "t", *(f"t^{k}" for k in range(2, degree + 1)))
    columns = (Values.ones(len(y.floats)), *accumulate([t] * degree, operator.mul))
    fit = fit_design(Design(terms, columns, y, True, fields=("time", "value")))
    yield _equations_step(fit)
    future, forecasts = series.timeline.ahead(int(AHEAD.check(ahead))), list[Prediction]()
    for moment in future:
        working = predict(fit, [moment**k for k in range(1, degree + 1)], level)
        forecasts.append(working.answer if forecasts else (yield from working))
    if logged:
        logs, forecasts = forecasts, [unlogged(each, "log") or each for each in forecasts]
        text = "The same is done to the ends of each interval, which makes it lopsided."
        values = {"log": logs[0].value, "value": forecasts[0].value}
        yield Step("Undo the logarithm", text, r"\hat{y} = e^{$log} = $value", values)
    if not fit.error_df:
        yield Notice("The trend passes through every point, so nothing is left to give intervals.")
    elif (ratio := Diagnostics(fit).durbin_watson) is not None and ratio < 1 and fit.n >= 8:
        yield Notice(
            f"Neighbouring residuals move together (Durbin–Watson {ratio:.2f}, where 2 is "
            "unrelated), so the intervals may be too narrow. Another trend may suit better."
        )
    heights = np.exp(fit.fitted) if logged else fit.fitted
    return Trend(series, model, heights, future, forecasts, level, fit)


def _logarithms(series: Series) -> Calculation[Values]:
    values = series.values.floats
    if (bad := np.flatnonzero(values <= 0)).size:
        cause = f"An exponential trend needs values above 0, but row {series.rows[bad[0]]} has"
        raise InputError("model", f"{cause} {values[bad[0]]:g}. Choose another trend.")
    yield Step(
        "Take logarithms",
        "Growth by a fixed percentage is a straight line in the logarithm of y.",
        r"y = a \cdot g^{t} \qquad \ln y = \ln a + t \ln g",
    )
    return Values(np.log(values))


def _equations_step(fit: Fit) -> Step:
    solution = fit.solution
    parts = solution.products[:-1, :-1], solution.products[:-1, -1], solution.b
    return Step(
        "Fit by least squares",
        "Each row of X holds 1 and the powers of t. The normal equations XᵀXb = XᵀY give the "
        "coefficients, and leave a mean squared error of $mse.",
        r"$cross \mathbf{b} = $moments \qquad \mathbf{b} = $b",
        dict(zip(("cross", "moments", "b"), map(solution.matrix, parts), strict=True), mse=fit.mse),
        method="least squares",
    )


@calculation
def moving_average(
    series: Series | Data, window: int = 3, ahead: int = 6, level: float = 0.95
) -> Calculation[Trend]:
    """Each time's mean of the last `window` values of a `series`.

    The last mean is the forecast for so many periods `ahead`, with intervals at this `level`.

    >>> moving_average(as_series([2021, 2022, 2023], [4, 7, 9]), 2).answer.forecasts[0].value
    8.0
    """
    series = yield from _series(series)
    y, window = series.values.floats, int(WINDOW.check(window))
    if window > len(y):
        raise InputError("window", f"The series has only {len(y)} values. Average fewer.")
    means = np.concatenate([np.full(window - 1, np.nan), _window_sums(y, window) / window])
    last = y[-window:].tolist()
    shown = last if window <= _FIRST_ROWS else [*last[:2], Formula(r"\cdots"), last[-1]]
    yield Step(
        "Average the last $k values",
        "The same is done at every time. The last average is the forecast for all that follow, so "
        "it lags behind a series that is rising or falling.",
        r"\hat{y} = \frac{$sum}{$k} = $mean",
        {"k": window, "sum": Formula.join("+", shown), "mean": means[-1]},
        method="moving average",
    )
    future, value = series.timeline.ahead(int(AHEAD.check(ahead))), float(means[-1])
    forecasts, rows = [], []
    for lead in range(1, len(future) + 1):
        misses = y[window - 1 + lead :] - means[window - 1 : -lead]
        if len(misses) < 2:
            forecasts.append(Prediction(value))
            continue
        typical, critical = math.sqrt(misses @ misses / len(misses)), critical_t(level, len(misses))
        margin = critical * typical
        forecasts.append(Prediction(value, None, (value - margin, value + margin)))
        rows.append([lead, len(misses), typical, critical, margin])
    yield Step(
        "See how such forecasts did before",
        "Every earlier average is tried as a forecast so many periods ahead. The root mean square "
        "of its misses, times t*, is the interval’s margin. With under two trials there is none.",
        table=Table(["Ahead", "Trials", "Typical miss", "t*", "Margin"], rows[:12]),
    )
    return Trend(series, "moving-average", means, future, forecasts, level)


def _window_sums(values: Array, window: int) -> Array:
    """Built by doubling, since in a running total one huge value would spoil all later sums."""
    count = len(values) - window + 1
    sums, runs, start = np.zeros(count), values, 0
    for bit in range(window.bit_length()):
        length = 1 << bit
        if window & length:
            sums += runs[start : start + count]
            start += length
        runs = runs[:-length] + runs[length:]
    return sums
