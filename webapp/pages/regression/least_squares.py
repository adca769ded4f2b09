"""Move a line, and watch its squares shrink to the best fit."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from werkzeug.exceptions import NotFound

from mathcore import InputError
from mathcore.columns import RESPONSE_NAMES, Role
from mathcore.formatting.numbers import exact_text, input_text
from mathcore.numerics.decimals import as_typed
from mathcore.numerics.floats import as_float
from mathcore.params import Domain
from mathcore.reading import read_points
from mathcore.reading.points import PointList
from mathcore.regression.formula import spell_name
from mathcore.regression.trial_line import MAX_POINTS, TrialLine, try_line
from mathcore.worked import Calculation, Formula, Notice, Table, Value, answer_of
from webapp.charts import Chart, Colour, Handle, Line, Mark, Points, Polygons
from webapp.charts.layout import lay_out
from webapp.lessons.blocks import Answer, Block, Links, Prose, Steps
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Group, Inputs, NumbersField, QuantityField, Query, fields_of
from webapp.lessons.lesson import Example, Lesson, attributes
from webapp.pages.regression.base import RegressionPage, equation, slope_in_words
from webapp.render.links import Link, QueryText

_SIZES = Domain(-1e50, 1e50)
_ENDS = ("left", "right")
_AS_GOOD = Fraction(1, 10**9)  # extra error that only the rounding of typed heights explains


class XField(NumbersField):
    """Gives a `PointList` if it holds both columns, and nothing else is typed for y."""

    def read(self, query: Query) -> Any:
        if _Y.text(query).strip() in ("", _Y.default) and re.search(r"[\n(].", self.text(query)):
            with suppress(InputError):
                points = read_points(self.text(query), self.name)
                # 1,200 alone on a line may be one number, which the list asks about.
                is_split = re.search(r"[\t;(]|[0-9],? ", self.text(query))
                if is_split and len(points.rows) > 1 and len(points.rows[0]) == 2:
                    return points
        return super().read(query)


class YField(NumbersField):
    """Gives None if it is cleared, since x may hold both columns."""

    def read(self, query: Query) -> Any:
        return super().read(query) if self.text(query).strip() else None


_BOTH = "Or paste both columns here."
_X = XField("x", "x", _SIZES, default="1 2 3 4 5 6 7 8", hint=_BOTH, most=MAX_POINTS)
_Y = YField("y", "y", _SIZES, default="2 4 3 6 5 8 7 10", most=MAX_POINTS)
_DATA = DataInput(
    [Role("x_column", "x", names=["x"]), Role("y_column", "y", names=RESPONSE_NAMES)],
    [_X, _Y],
    hint=f"Up to {MAX_POINTS} rows.",
    max_rows=MAX_POINTS,
    resets=_ENDS,
)


class Pairs(NamedTuple):
    x: Sequence[Fraction]
    y: Sequence[Fraction]
    names: Sequence[str]
    unit: str = ""  # of y


class Result(NamedTuple):
    mine: TrialLine
    best: TrialLine
    names: Sequence[str]


class LeastSquares(Lesson[Result]):
    slug = "least-squares"
    title = "Least squares: move the line"
    summary = "Drag a line through points and watch the squares shrink to the best fit."
    intro = (
        "Each point misses the line by some distance, drawn here as the side of a square. The "
        "least-squares line is the one whose squares have the least total area. Drag either end "
        "of the line, or use the sliders, and see how close you can get."
    )
    topic = Topic.REGRESSION
    position = 30
    synonyms = (
        "line of best fit, best fit line, fit a line, regression line, simple linear regression, "
        "slope and intercept, sum of squared errors, SSE, squared residuals"
    )
    courses = {Course.LINEAR_ALGEBRA: 90}
    checkable = {
        "sse": "SSE",
        "best_slope": "best slope",
        "best_intercept": "best intercept",
        "intercept": Checkable("intercept", unless_typed=True),
        "slope": Checkable("slope", unless_typed=True),
        "best_sse": "best SSE",
    }
    tabs = RegressionPage.tabs
    examples = (
        Example("Eight points", {"x": _X.default, "y": _Y.default, "left": "4", "right": "6"}),
        Example(
            "One outlier", {"x": _X.default, "y": "2 3 4 5 6 7 8 1", "left": "2", "right": "9"}
        ),
        Example("Price and size", {"x": "5 6 4 3", "y": "8.25 10 6.75 5"}),
        Example(
            "Anscombe’s outlier",
            {"table": "anscombe", "x_column": "x", "y_column": "y", "where": "set=III"},
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        points, span, level = _DATA.fields(query), None, ""
        with suppress(InputError, NotFound):  # reading the fields reports either
            values = answer_of(_pairs({each.name: each.read(query) for each in points})).y
            span, level = _heights(values), input_text(sum(values) / len(values), 6)
        left, right = (
            QuantityField(
                end, f"Height at the {end}", _SIZES, typical=span, default=level, optional=True
            )
            for end in _ENDS
        )
        right = replace(right, actions={"closer": "Move halfway to the best", "best": "Best line"})
        return [Group("Your line", [left, right]), Group("The points", points)]

    def act(self, action: str, query: Query) -> Query:
        if action not in ("closer", "best"):
            return super().act(action, query)
        inputs = {each.name: each.read(query) for each in fields_of(self.form(query))}
        mine, best, _ = answer_of(self.solve(inputs))
        pairs = zip(mine.ends, best.ends, strict=True)
        heights = (goal if action == "best" else (now + goal) / 2 for now, goal in pairs)
        texts = ([min(exact_text(at), input_text(at), key=len)] for at in heights)
        return {**query, **dict(zip(_ENDS, texts, strict=True))}

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        x, y, names, unit = yield from _pairs(inputs)
        left, right = (inputs[end] and inputs[end].beside(unit) for end in _ENDS)
        return Result(*(yield from try_line(x, y, left, right)), names)

    def answer(self, result: Result) -> Mapping[str, Value]:
        names = ("intercept", "slope", "sse", "residuals")
        best = {f"best_{name}": getattr(result.best, name) for name in names}
        return attributes(result.mine, *names) | best | {"columns": result.names}

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        mine, best, names = result
        extra = mine.sse - best.sse
        text = "The least possible is $least, so there is $extra still to lose."
        if extra <= _AS_GOOD * best.sse:
            text = "This is the least-squares line: no other has smaller squares."
        text = f"{text} On the best line, e{slope_in_words(as_float(best.slope))[1:]}"
        values = {"x": names[0], "name": names[1], "size": abs(as_float(best.slope))}
        formulas = [Formula(r"\text{Sum of squares} = $sse", sse=as_float(mine.sse))]
        for whose, line in (("Your", mine), ("Best", best)):
            name, b = Formula(rf"\text{{{whose} line: }} \hat{{y}}"), (line.intercept, line.slope)
            formulas.append(equation(name, map(as_float, b), [None, Formula("x")]))
        meaning = Prose(text, least=as_float(best.sse), extra=as_float(extra), **values)
        yield Answer(formulas, meaning)
        yield _squares(mine, "yours", "Your line", names, movable=True)
        yield _squares(best, "best", "The best line", names, movable=False)
        rows = (f"{input_text(y)},{input_text(x)}" for x, y in zip(mine.x, mine.y, strict=True))
        data: QueryText = {"data": "\n".join(["y,x", *rows]), "formula": "y ~ x"}
        if inputs["table"]:
            data = {**inputs["table"].query, "formula": " ~ ".join(map(spell_name, names[::-1]))}
        yield Links("Go on", [Link("These points with tests and intervals", "/regression", data)])
        yield Steps()


def _pairs(inputs: Inputs) -> Calculation[Pairs]:
    x, y = inputs["x"], inputs["y"]
    if inputs["table"]:
        names = [name for (name,) in (yield from _DATA.choose(inputs)).values()]
        table = inputs["table"].with_numbers(names, "y_column")
        rows = yield from table.complete_rows(names, field="y_column")
        x, y = (list(map(as_typed, rows.values[name].tolist())) for name in names)
        pairs = Pairs(x, y, names, table.column(names[1]).unit)
    elif isinstance(x, PointList):
        yield Notice("Both columns are taken from the box for x, so the box for y is not used.")
        columns = list(zip(x.columns or "xy", zip(*x.rows, strict=True), strict=True))
        columns.sort(key=lambda column: column[0].casefold() == "y")
        (first, x), (second, y) = columns
        pairs = Pairs(x, y, [first, second])
    elif y is None:
        raise InputError("y", "y is empty. Fill it in, or paste both columns into the box for x.")
    else:
        return Pairs(x, y, [x.name or "x", y.name or "y"])
    if not all(number in _SIZES for number in (*pairs.x, *pairs.y)):
        raise InputError("table" if inputs["table"] else "x", f"Each number must be {_SIZES}.")
    return pairs


def _heights(values: Sequence[Fraction]) -> tuple[float, float]:
    """The chart's range, which depends on the points alone so that it holds still in a drag."""
    low, high = float(min(values)), float(max(values))
    margin = max((high - low) * 0.3, abs(high) * 1e-9, 1e-200) if high > low else abs(high) or 1
    return low - margin, high + margin


def _squares(line: TrialLine, name: str, title: str, names: Sequence[str], movable: bool) -> Chart:
    x, y, misses = (np.array(each, dtype=float) for each in (line.x, line.y, line.residuals))
    ends, heights = [x.min(), x.max()], list(map(as_float, line.ends))
    colour = Colour.ORANGE if movable else Colour.GREEN
    low, high = _heights(line.y)
    chart = Chart(
        name=name,
        title=f"{title}: squares add to {input_text(line.sse, 6)}",
        description="A square hangs between each point and the line; its area is the squared miss.",
        data=Table([*names, "Residual"], list(zip(line.x, line.y, line.residuals, strict=True))),
        marks=[Line(ends, heights, colour=colour), Points(x, y)],
        x_label=names[0],
        y_label=names[1],
        x_range=_heights(line.x),
        y_range=(low, high),
        handles=[
            Handle(at, end, y=min(max(height, low), high))
            for at, end, height in zip(ends, _ENDS, heights, strict=True)
            if movable
        ],
    )
    # The axes have different scales, so a square's width is worked out as it will be drawn.
    layout = lay_out(chart)
    across, up = ((axis.high - axis.low) / (axis.end - axis.start) for axis in (layout.x, layout.y))
    side, foot = x - math.copysign(across / up, line.slope) * misses, y - misses
    corners = np.column_stack([x, side, side, x, x]), np.column_stack([y, y, foot, foot, y])
    squares: list[Mark] = []
    for outline in zip(*corners, strict=True):
        squares.append(Polygons(*outline, colour=colour, opacity=0.2))
        squares.append(Line(*outline, colour=colour, opacity=0.6, width=0.8))
    return replace(chart, marks=[*squares, *chart.marks])
