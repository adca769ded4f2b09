"""Move a line, and watch its squares shrink to the best fit."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mathcore import InputError
from mathcore.floats import as_float
from mathcore.params import Domain
from mathcore.regression.line import Trial, try_line
from mathcore.worked import Formula, Table, Value, Working, answer_of
from webapp.blocks import Answer, Block, Links, Prose, Steps
from webapp.charts import Chart, Colour, Handle, Line, Mark, Points, Polygons
from webapp.charts.layout import lay_out
from webapp.fields import Group, Inputs, NumberField, NumbersField, Query, fields_of
from webapp.lesson import Example, Lesson
from webapp.links import Link
from webapp.pages.regression.base import RegressionPage, signed_sum
from webapp.render.numbers import in_full, typed

_SIZES = Domain(-1e50, 1e50)
_X = NumbersField("x", "x", _SIZES, default="1 2 3 4 5 6 7 8")
_Y = NumbersField("y", "y", _SIZES, default="2 4 3 6 5 8 7 10")
_ENDS = ("left", "right")
_AS_GOOD = Fraction(1, 10**9)  # extra error that only the rounding of typed heights explains

Result = tuple[Trial, Trial]


class LeastSquares(Lesson[Result]):
    slug = "least-squares"
    title = "Least squares: move the line"
    summary = "Drag a line through points and watch the squares shrink to the best fit."
    intro = (
        "Each point misses the line by some distance, drawn here as the side of a square. The "
        "least-squares line is the one whose squares have the least total area. Drag either end "
        "of the line, or use the sliders, and see how close you can get."
    )
    tabs = RegressionPage.tabs
    checked = ("sse", "best_slope", "best_intercept")
    examples = (
        Example("Eight points", {"x": _X.default, "y": _Y.default, "left": "4", "right": "6"}),
        Example(
            "One outlier", {"x": _X.default, "y": "2 3 4 5 6 7 8 1", "left": "2", "right": "9"}
        ),
        Example("Price and size", {"x": "5 6 4 3", "y": "8.25 10 6.75 5"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        span, level = None, ""
        with suppress(InputError):
            values = _Y.read(query)
            span, level = _heights(values), typed(sum(values) / len(values), 6)
        left, right = (
            NumberField(
                end, f"Height at the {end}", _SIZES, typical=span, default=level, optional=True
            )
            for end in _ENDS
        )
        right = replace(right, actions={"closer": "Move halfway to the best", "best": "Best line"})
        return [Group("Your line", [left, right]), Group("The points", [_X, _Y])]

    def act(self, action: str, query: Query) -> Query:
        if action not in ("closer", "best"):
            return super().act(action, query)
        inputs = {each.name: each.read(query) for each in fields_of(self.form(query))}
        mine, best = answer_of(self.solve(inputs))
        pairs = zip(mine.ends, best.ends, strict=True)
        heights = (goal if action == "best" else (now + goal) / 2 for now, goal in pairs)
        return {**query, **{end: [_spelt(at)] for end, at in zip(_ENDS, heights, strict=True)}}

    def solve(self, inputs: Inputs) -> Working[Result]:
        return try_line(inputs["x"], inputs["y"], inputs["left"], inputs["right"])

    def answer(self, result: Result) -> Mapping[str, Value]:
        names = ("intercept", "slope", "sse", "residuals")
        lines = zip(("", "best_"), result, strict=True)
        return {prefix + name: getattr(line, name) for prefix, line in lines for name in names}

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        mine, best = result
        extra = mine.sse - best.sse
        text = "The least possible is $least, so there is $extra still to lose."
        if extra <= _AS_GOOD * best.sse:
            text = "This is the least-squares line: no other has smaller squares."
        right = signed_sum([as_float(mine.intercept), as_float(mine.slope)], [None, Formula("x")])
        yield Answer(
            [
                Formula(r"\text{Sum of squares} = $sse", sse=as_float(mine.sse)),
                Formula(r"\hat{y} = $right", right=right),
            ],
            Prose(text, least=as_float(best.sse), extra=as_float(extra)),
        )
        yield _squares(mine, "yours", "Your line", movable=True)
        yield _squares(best, "best", "The best line", movable=False)
        rows = (f"{typed(y)},{typed(x)}" for x, y in zip(mine.x, mine.y, strict=True))
        data = {"data": "\n".join(["y,x", *rows]), "formula": "y ~ x"}
        yield Links("Go on", [Link("These points with tests and intervals", "/regression", data)])
        yield Steps()


def _spelt(height: Fraction) -> str:
    return min(in_full(height), typed(height), key=len)


def _heights(values: Sequence[Fraction]) -> tuple[float, float]:
    """The chart's range, which depends on the points alone so that it holds still in a drag."""
    low, high = float(min(values)), float(max(values))
    margin = max((high - low) * 0.3, abs(high) * 1e-9, 1e-200) if high > low else abs(high) or 1
    return low - margin, high + margin


def _squares(line: Trial, name: str, title: str, movable: bool) -> Chart:
    x, y, misses = (np.array(each, dtype=float) for each in (line.x, line.y, line.residuals))
    ends, heights = [x.min(), x.max()], list(map(as_float, line.ends))
    colour = Colour.ORANGE if movable else Colour.GREEN
    low, high = _heights(line.y)
    chart = Chart(
        name=name,
        title=f"{title}: squares add to {typed(line.sse, 6)}",
        description="A square hangs between each point and the line; its area is the squared miss.",
        data=Table(["x", "y", "Residual"], list(zip(line.x, line.y, line.residuals, strict=True))),
        marks=[Line(ends, heights, colour=colour), Points(x, y)],
        x_label="x",
        y_label="y",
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


LESSONS = [LeastSquares()]
