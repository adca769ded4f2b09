"""A trend through a series, and its forecasts."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore import InputError
from mathcore.columns.roles import Picks
from mathcore.columns.times.period_counts import Times
from mathcore.columns.times.time_column import NUMBERS, READING_FIELD
from mathcore.inference.decision import LEVEL
from mathcore.numerics.floats import as_float
from mathcore.params import Param
from mathcore.reading.values.periods import READINGS, unit_named
from mathcore.tables.plot_lines import PERIOD, SUMMARY
from mathcore.timeseries import trend
from mathcore.timeseries.series_columns import ROW_ORDER, TIME, VALUE, SeriesTable
from mathcore.timeseries.trend import AHEAD, DEGREE, MODEL, WINDOW, Series, Trend
from mathcore.timeseries.wide_tables import times_across
from mathcore.worked import Calculation, Formula, Notice, Table, Value, answer_of
from webapp.charts import Chart, Colour, Line, Mark, Polygons
from webapp.charts.scatter import MOST_POINTS, point_cloud
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Entries, Interval
from webapp.lessons.curriculum import Topic
from webapp.lessons.data_input import ColumnMenu, DataInput
from webapp.lessons.fields import ChoiceField, Field, Group, Inputs, NumberField, Query
from webapp.lessons.fields.counted_table import count_in
from webapp.lessons.lesson import Example
from webapp.lessons.menu import Choice, Menu
from webapp.lessons.onward import describing, go_on
from webapp.pages.regression.base import MOST_ROWS_IN_JSON, RegressionPage, equation
from webapp.pages.regression.plots import THINNING
from webapp.pages.regression.result_tables import ArrayRows
from webapp.pages.regression.trend_tables import gathered, in_columns

DATA = DataInput(
    [TIME, VALUE], max_rows=1_000_000, resets=[READING_FIELD, SUMMARY.name, PERIOD.name]
)
_TIME_AS = ChoiceField(
    READING_FIELD,
    "Read the times as",
    {"": "Decide from the cells", **READINGS, NUMBERS: "Plain numbers"},
    optional=True,
)
_SUMMARY = ChoiceField(
    SUMMARY.name, SUMMARY.label, {"": "Each is a point", **SUMMARY.choices}, optional=True
)
_GATHERING = Group("Totals and means by period", [_SUMMARY, ChoiceField.of(PERIOD)], folded=True)
_SHARED = [*DATA.table.keys, *DATA.table.resets, LEVEL.name]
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


class TrendPage(Menu):
    slug = "trend"
    title = "Trends and forecasts"
    summary = "Fit a line, a curve or a moving average to a series, and forecast with intervals."
    intro = (
        "A trend is a regression on time. Fit one to a series of numbers or dates and carry it "
        "forward. The shaded band is where a future value should fall if the pattern holds, which "
        "the data themselves cannot promise."
    )
    topic = Topic.MODELS
    position = 20
    synonyms = (
        "forecast, time series, trend line, extrapolate, predict next month, next year, future "
        "sales"
    )
    tabs = RegressionPage.tabs
    field = replace(ChoiceField.of(MODEL), shared=_SHARED)


class TrendModel(Choice[Trend]):
    menu = TrendPage
    checkable = {
        "coefficients": Entries("coefficient"),
        "forecasts": Entries("forecast", names="times"),
        "r_squared": "R²",
        "start": "start",
        "growth": "growth",
        "prediction_intervals": Interval("prediction interval", names="times", is_fitted=True),
        "confidence_intervals": Interval("confidence interval", names="times", is_fitted=True),
    }
    params: Sequence[Param] = ()

    def fit(self, series: Series, **settings: Any) -> Calculation[Trend]:
        return trend.fit_trend(series, self.value, **settings)

    def form(self, query: Query) -> Sequence[Group]:
        settings = [NumberField.of(param) for param in (*self.params, AHEAD, LEVEL)]
        return Group("", settings), Group("", [*_data_fields(query), _TIME_AS]), _GATHERING

    def solve(self, inputs: Inputs) -> Calculation[Trend]:
        reading = inputs[READING_FIELD] or ""
        table = in_columns(inputs["table"], [*inputs["time"], *inputs["value"]])
        columns = SeriesTable(table, table.headings(), reading, table.preview)
        picks = yield from columns.choose(inputs["time"], inputs["value"])
        (value,) = picks["value"]
        if _is_gathered(inputs):
            table, total = table.with_numbers([value], "value"), inputs["summary"] == "total"
            table = gathered(table, picks["time"], value, inputs["period"], total)
            columns = SeriesTable(table, table.headings(), reading, table.preview)
        # The cases that share a row follow one another.
        order = np.arange(table.rows) + 1 if count_in(inputs) else table.row_numbers
        times = columns.times(*picks["time"]) if picks["time"] else Times(order)
        table = table.with_numbers([value], "value")
        plain = [name for name in times.names if not times.notices]
        yield from map(Notice, table.notices([*plain, value]))
        names = " and ".join(times.names) or ROW_ORDER, value
        series = yield from trend.as_series.worked(
            times, table.numbers(value), table.row_numbers, names, reading
        )
        settings = {param.name: inputs[param.name] for param in (*self.params, AHEAD)}
        return (yield from self.fit(series, level=float(inputs["level"]), **settings))

    def answer(self, result: Trend) -> Mapping[str, Value]:
        fit, timeline, n = result.fit, result.series.timeline, len(result.fitted)
        start, growth = result.growth or (None, None)
        return {
            "model": result.model,
            "time": result.series.time_name,
            "value": result.series.name,
            "n": n,
            "origin": timeline.origin,
            "unit": timeline.unit or None,
            "coefficients": fit and fit.in_full("coefficients"),
            "r_squared": fit and fit.r_squared,
            "start": start,
            "growth": growth,
            "times": result.times,
            "forecasts": [each.value for each in result.forecasts],
            "confidence_intervals": [each.confidence_interval for each in result.forecasts],
            "prediction_intervals": [each.prediction_interval for each in result.forecasts],
            "fitted": result.fitted if n <= MOST_ROWS_IN_JSON else None,
        }

    def show(self, result: Trend, inputs: Inputs, query: Query) -> Iterator[Block]:
        timeline, time, name = result.series.timeline, result.series.time_name, result.series.name
        yield _headline(result)
        t, y = timeline.t.floats, result.series.values.floats
        headings = [time, name, "Trend", "Residual"]
        every = ArrayRows([timeline.names(t), y, result.fitted, result.residuals])
        yield from _charts(result, time, name, Table(headings, every[-_LAST_ROWS:]))
        if len(t) > MOST_POINTS:
            yield THINNING
        rows = [
            [label, as_float(each.value), *(each.prediction_interval or (None, None))]
            for label, each in zip(result.times, result.forecasts, strict=True)
        ]
        note = Prose("With the $percent% prediction interval.", percent=100 * result.level)
        table = Table([time, "Forecast", "Lower", "Upper"], rows)
        yield Listing("forecasts", "Forecasts", table, note, narrow=True)
        note = Prose("These are the last rows. The download has all $n.", n=f"{len(t):,}")
        table, whole = Table(headings, every[-6:]), Table(headings, every)
        yield Listing("series", "The series and its trend", table, note, whole, narrow=True)
        is_a_column = name in inputs["table"].names()  # and not a row, under times that run across
        yield from go_on(inputs, describing([name] * (is_a_column and not _is_gathered(inputs))))
        yield Steps()


class LinearTrend(TrendModel):
    value, label, position = "linear", "Linear", 10
    title = "Linear trend"
    summary = "A straight line suits a series that changes by a steady amount."
    examples = (Example("Monthly orders", {"data": _ORDERS}),)


class PolynomialTrend(TrendModel):
    value, label, position = "polynomial", "Polynomial", 20
    title = "Polynomial trend"
    summary = "A curve suits a series that bends or turns."
    synonyms = (
        "quadratic trend, cubic trend, polynomial regression, quadratic regression, polynomial "
        "fit, curve fitting, fit a parabola"
    )
    examples = (Example("Rise and fall", {"data": _YIELD, "ahead": "3"}),)
    params = (DEGREE,)


class ExponentialTrend(TrendModel):
    value, label, position = "exponential", "Exponential", 30
    title = "Exponential trend"
    summary = "An exponential suits a series that changes by a steady percentage."
    synonyms = (
        "growth, exponential growth, exponential regression, exponential fit, exponential decay"
    )
    examples = (Example("Steady growth", {"data": _MEMBERS, "ahead": "3"}),)


class MovingAverage(TrendModel):
    value, position = "moving-average", 40
    title = label = "Moving average"
    summary = "The mean of the last few values smooths a series, and gives a level forecast."
    synonyms = "rolling mean, rolling average, running average, smoothing"
    examples = (Example("Monthly orders, smoothed", {"data": _ORDERS}),)
    params = (WINDOW,)

    def fit(self, series: Series, **settings: Any) -> Calculation[Trend]:
        return trend.moving_average(series, **settings)


def _is_gathered(inputs: Inputs) -> bool:
    return bool(inputs["summary"] or inputs["period"] != "auto")


def _data_fields(query: Query) -> list[Field]:
    """The data input, whose menus list a table's rows if its times run across."""
    if not (table := DATA.peek(query)):
        return DATA.fields(query)
    picks: Picks = {}
    with suppress(InputError):
        if times_across(table.headings(), 1):
            asked = [name for role in DATA.roles for name in query.get(role.key, ())]
            table = in_columns(DATA.table.read(query) or table, asked)
        columns = SeriesTable(table, table.headings(), _TIME_AS.text(query))
        picks = answer_of(columns.choose(*DATA.asked(table, query).values()))
        picks["time"] = picks["time"] or [ROW_ORDER]
    menus = (ColumnMenu.of(role, table, picks.get(role.key)) for role in DATA.roles)
    return [DATA.table, *menus, *DATA.count_menu(query)]


def _movement(result: Trend) -> tuple[str, float]:
    """A sentence on how the series moves, and its `change`."""
    if not result.fit:
        return "The moving average of $name gives a level forecast.", 0
    if len(result.fit.terms) > 2:
        return "The trend of $name goes from $first to $last.", 0
    change = 100 * (result.growth[1] - 1) if result.growth else result.fit.coefficients[1]
    way, sign = "rises" if change > 0 else "falls", "%" * bool(result.growth)
    text = f"$name {way} by $change{sign} $per." if change else "$name neither rises nor falls."
    if change and (p := result.fit.p) is not None and p[1] > 1 - result.level:
        text = f"The fitted trend of {text} Chance alone could give such a slope."
    return text, abs(change)


def _each(series: Series) -> str:
    """The unit of t, as in “a month”."""
    if series.time_name == ROW_ORDER:
        return "a row"
    if unit := series.timeline.unit or unit_named(series.time_name):
        return f"{'an' if unit == 'hours' else 'a'} {unit.removesuffix('s')}"
    return f"for each unit of {series.time_name}"


def _headline(result: Trend) -> Answer:
    series, fit, forecast = result.series, result.fit, result.forecasts[0]
    (movement, change), name = _movement(result), series.name
    values: dict[str, Value] = {"name": name, "change": change, "per": _each(series)}
    values |= {"first": result.fitted[0], "last": result.fitted[-1], "when": result.times[0]}
    text = f"{movement} The forecast for $when is $value"
    if forecast.prediction_interval:
        text += ", with a $level% prediction interval of $low to $high"
        values["low"], values["high"] = forecast.prediction_interval
    line = Formula("$name = $value", name=name, value=forecast.value)
    if fit:
        powers = [Formula("t^{$k}" if k > 1 else "t", k=k) for k in range(1, len(fit.terms))]
        line = equation(name, fit.coefficients.tolist(), [None, *powers])
        text += f". Here t is {series.timeline.counted} since $origin, and R² is $r2"
        values |= {"origin": series.timeline.origin, "r2": fit.r_squared}
    if result.growth:
        start, factor = result.growth
        line = Formula(r"$name = $start \times $factor^{t}", name=name, start=start, factor=factor)
        text += " for the logarithms"
    prose = Prose(f"{text}.", value=as_float(forecast.value), level=100 * result.level, **values)
    return Answer([line], prose)


def _charts(result: Trend, time: str, name: str, data: Table) -> Iterator[Chart]:
    timeline, y = result.series.timeline, result.series.values.floats
    t, future = timeline.t.floats, result.future.astype(float)
    x, onward, label = timeline.axis(t), timeline.axis(future), "Year" if timeline.unit else time
    if timeline.unit and (not timeline.years or onward[-1] - x[0] < 2):
        x, onward, label = t, future, f"{timeline.unit.title()} since {timeline.origin}"
    marks: list[Mark] = []
    if bands := [each.prediction_interval for each in result.forecasts if each.prediction_interval]:
        low, high = np.array(bands).T
        edge = np.append(x[-1], onward[: len(bands)])
        low, high = (np.append(result.fitted[-1], each) for each in (low, high))
        outline = np.append(edge, edge[::-1]), np.append(low, high[::-1]).clip(-1e300, 1e300)
        marks.append(Polygons(*outline, colour=Colour.ORANGE, opacity=0.18, label="Interval"))
    drawn = np.unique(np.linspace(0, len(x) - 1, min(len(x), MOST_POINTS)).astype(int))
    heights = np.array([result.fitted[-1], *(as_float(each.value) for each in result.forecasts)])
    marks += point_cloud(x, y)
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
        marks=[*point_cloud(x, result.residuals), Line(x[[0, -1]], [0, 0], colour=Colour.ORANGE)],
        y_label="Residual",
        y_range=None,
    )
