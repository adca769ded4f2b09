"""A trend through a series, and its forecasts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mathcore import InputError
from mathcore.floats import as_float
from mathcore.inference.decision import LEVEL
from mathcore.linalg.entries import Array
from mathcore.regression import trend
from mathcore.regression.trend import AHEAD, DEGREE, MODEL, WINDOW, Trend
from mathcore.worked import Formula, Notice, Table, Value, Working
from webapp.blocks import Answer, Block, Listing, Prose, Steps
from webapp.charts import Chart, Colour, Line, Mark, Polygons
from webapp.fields import ChoiceField, Field, Group, Inputs, NumberField, Query
from webapp.lesson import Example, Lesson
from webapp.pages.regression.base import MOST_ROWS_IN_JSON, RegressionPage, signed_sum
from webapp.pages.regression.listings import ArrayRows
from webapp.pages.regression.plots import MOST_POINTS, THINNING, cloud
from webapp.stored.dataset import Dataset
from webapp.stored.field import TableField

TABLE = TableField(resets=["time", "value"], max_rows=1_000_000)
_ROW_ORDER = "(row number)"
_LAST_ROWS = 24


def _made_up(headings: str, times: Sequence[object], values: str) -> str:
    rows = (f"{time},{value}" for time, value in zip(times, values.split(), strict=True))
    return "\n".join([headings, *rows])


_ORDERS = _made_up(
    "month,orders",
    [f"{2022 + k // 12}-{k % 12 + 1:02}-01" for k in range(24)],
    "112 121 117 131 126 138 133 149 141 147 160 153 158 171 163 177 "
    "170 186 179 194 188 191 206 199",
)
_MEMBERS = _made_up("year,members", range(2014, 2025), "40 53 64 88 109 146 181 243 302 401 507")
_YIELD = _made_up(
    "week,crop", range(1, 13), "3.1 7.9 11.2 15.4 17.3 20.1 20.6 21.9 21.2 20.8 18.3 16.4"
)


class TrendPage(Lesson[Trend]):
    slug = "trend"
    title = "Trends and forecasts"
    summary = "Fit a line, a curve or a moving average to a series, and forecast with intervals."
    intro = (
        "A trend is a regression on time. Fit one to a series of numbers or dates and carry it "
        "forward. The shaded band is where a future value should fall if the pattern holds, which "
        "the data themselves cannot promise."
    )
    tabs = RegressionPage.tabs
    checked = ("coefficients:", "forecasts:times")
    examples = (
        Example("Monthly orders", {"data": _ORDERS}),
        Example("Steady growth", {"data": _MEMBERS, "model": "exponential", "ahead": "3"}),
        Example("Rise and fall", {"data": _YIELD, "model": "polynomial", "ahead": "3"}),
        Example("A moving average", {"data": _ORDERS, "model": "moving-average"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        table = TABLE.peek(query)
        times, values = (
            (table.names("date", "number"), table.names("number")) if table else ([], [])
        )
        time = _likely_time(table) if table else _ROW_ORDER
        value = next((name for name in values if name != time), "")
        columns = [
            ChoiceField(key, key.title(), {n: n for n in names}, default=default, optional=True)
            for key, names, default in (
                ("time", [_ROW_ORDER, *times], time),
                ("value", values, value),
            )
        ]
        model = replace(ChoiceField.of(MODEL), reshapes=True)
        own = {"polynomial": [DEGREE], "moving-average": [WINDOW]}.get(model.text(query), [])
        settings: list[Field] = [model, *map(NumberField.of, [*own, AHEAD, LEVEL])]
        return [Group("", settings), Group("", [TABLE]), Group("", columns, side_by_side=True)]

    def solve(self, inputs: Inputs) -> Working[Trend]:
        table, time, value = inputs["table"], inputs["time"], inputs["value"]
        if not value:
            raise InputError("value", "This table has no column of numbers. Use another.")
        yield from map(Notice, table.notices([time, value]))
        rows = times = table.row_numbers
        if time != _ROW_ORDER:
            times = (table.dates if table.column(time).kind == "date" else table.numbers)(time)
        series = yield from trend.series_of(times, table.numbers(value), rows)
        ahead, level = inputs["ahead"], float(inputs["level"])
        if "window" in inputs:
            return (yield from trend.moving_average(series, inputs["window"], ahead, level))
        return (
            yield from trend.curve(series, inputs["model"], inputs.get("degree", 1), ahead, level)
        )

    def answer(self, result: Trend) -> Mapping[str, Value]:
        fit, timeline, n = result.fit, result.series.timeline, len(result.fitted)
        start, growth = result.growth or (None, None)
        return {
            "model": result.model,
            "n": n,
            "origin": timeline.labels(timeline.t.best[:1])[0],
            "unit": timeline.unit or None,
            "coefficients": fit and fit.in_full("coefficients"),
            "r_squared": fit and fit.r_squared,
            "start": start,
            "growth": growth,
            "times": timeline.labels(result.future),
            "forecasts": [each.value for each in result.forecasts],
            "confidence_intervals": [each.confidence_interval for each in result.forecasts],
            "prediction_intervals": [each.prediction_interval for each in result.forecasts],
            "fitted": result.fitted if n <= MOST_ROWS_IN_JSON else None,
        }

    def show(self, result: Trend, inputs: Inputs, query: Query) -> Iterator[Block]:
        timeline, time, name = result.series.timeline, inputs["time"], inputs["value"]
        labels = timeline.labels(result.future)
        yield _headline(result, name, labels[0])
        t = timeline.t.floats
        times = np.datetime_as_string(timeline.times(t)) if timeline.unit else timeline.axis(t)
        headings = [time, name, "Trend", "Residual"]
        every = ArrayRows([times, result.series.values.floats, result.fitted, result.residuals])
        yield from _charts(result, time, name, Table(headings, every[-_LAST_ROWS:]))
        if len(t) > MOST_POINTS:
            yield THINNING
        rows = [
            [label, as_float(each.value), *(each.prediction_interval or (None, None))]
            for label, each in zip(labels, result.forecasts, strict=True)
        ]
        note = Prose("With the $percent% prediction interval.", percent=100 * result.level)
        table = Table([time, "Forecast", "Lower", "Upper"], rows)
        yield Listing("forecasts", "Forecasts", table, note, narrow=True)
        note = Prose("These are the last rows. The download has all $n.", n=f"{len(t):,}")
        table, whole = Table(headings, every[-6:]), Table(headings, every)
        yield Listing("series", "The series and its trend", table, note, whole, narrow=True)
        yield Steps()


def _likely_time(table: Dataset) -> str:
    """A column of dates, or else the first of several of numbers."""
    numbers = table.names("number")
    return next(iter([*table.names("date"), *numbers[:-1]]), _ROW_ORDER)


def _headline(result: Trend, name: str, when: Value) -> Answer:
    timeline, fit, first = result.series.timeline, result.fit, result.forecasts[0]
    values: dict[str, Value] = {
        "when": when,
        "value": as_float(first.value),
        "level": 100 * result.level,
    }
    text = "The forecast for $when is $value"
    if first.prediction_interval:
        text += ", with a $level% prediction interval of $low to $high"
        values["low"], values["high"] = first.prediction_interval
    right: Value = first.value
    if fit:
        powers = [Formula("t^{$k}" if k > 1 else "t", k=k) for k in range(1, len(fit.terms))]
        right = signed_sum(fit.coefficients.tolist(), [None, *powers])
        text += (
            f". Here t is the {f'number of {timeline.unit}' if timeline.unit else 'time'} since "
        )
        text += "$origin, and R² is $r2"
        values |= {"origin": timeline.labels(timeline.t.best[:1])[0], "r2": fit.r_squared}
    if result.growth:
        start, factor = result.growth
        right = Formula(r"$start \times $factor^{t}", start=start, factor=factor)
        text += " for the logarithms. The trend changes by $change% for each unit of t"
        values["change"] = 100 * (factor - 1)
    return Answer([Formula("$name = $right", name=name, right=right)], Prose(f"{text}.", **values))


def _charts(result: Trend, time: str, name: str, data: Table) -> Iterator[Chart]:
    timeline, y = result.series.timeline, result.series.values.floats
    t, future = timeline.t.floats, result.future.astype(float)
    x, onward, label = timeline.axis(t), timeline.axis(future), "Year" if timeline.unit else time
    if timeline.unit and onward[-1] - x[0] < 2:
        x, onward, label = t, future, f"{timeline.unit.title()} since {timeline.labels(t[:1])[0]}"
    marks: list[Mark] = []
    if bands := [each.prediction_interval for each in result.forecasts if each.prediction_interval]:
        low, high = np.array(bands).T
        edge: Array = np.append(x[-1], onward[: len(bands)])
        low, high = (np.append(result.fitted[-1], each) for each in (low, high))
        outline = np.append(edge, edge[::-1]), np.append(low, high[::-1]).clip(-1e300, 1e300)
        marks.append(Polygons(*outline, colour=Colour.ORANGE, opacity=0.18, label="Interval"))
    drawn = np.unique(np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).astype(int))
    heights = np.array([result.fitted[-1], *(as_float(each.value) for each in result.forecasts)])
    marks += cloud(x, y)
    marks += [
        Line(x[drawn], result.fitted[drawn], colour=Colour.ORANGE, label="Trend"),
        Line(np.append(x[-1], onward), heights, True, colour=Colour.ORANGE, label="Forecast"),
    ]
    spans = np.concatenate([y, heights, np.ravel(bands)])
    low, high = spans[np.isfinite(spans)].min(), spans[np.isfinite(spans)].max()
    chart = Chart(
        name="trend",
        title=f"{name}, its trend and the forecast",
        description="The series as points and the trend as a line. The table has the last rows.",
        data=data,
        marks=marks,
        x_label=label,
        y_label=name,
        y_range=(low - (high - low) * 0.06, high + (high - low) * 0.06),
        whole_x=bool(timeline.unit) or bool(np.all(onward == np.rint(onward))),
    )
    yield chart
    yield replace(
        chart,
        name="residuals",
        title="What the trend leaves over",
        description="Residuals in order of time. A wave or a bend is a pattern that was missed.",
        marks=[*cloud(x, result.residuals), Line(x[[0, -1]], [0, 0], colour=Colour.ORANGE)],
        y_label="Residual",
        y_range=None,
    )


LESSONS = [TrendPage()]
