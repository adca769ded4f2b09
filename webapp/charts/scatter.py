"""Scatter plots. Many points are thinned on a grid, which keeps every outlying one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore.numerics.arrays import Array
from mathcore.numerics.thinning import thinned
from mathcore.worked import Table
from webapp.charts.marks import Chart, Colour, Line, Mark, Points, coordinates

MOST_POINTS = 1000
_GRID = (48, 32)
_CROWDS = ((1, 0.3), (10, 0.6), (100, 1.0))  # the rows in a cell, and its point's opacity


def scatter_chart(
    x: Any,
    y: Any,
    x_label: str,
    y_label: str,
    *,
    title: str = "",
    groups: Sequence[Any] = (slice(None),),
    diagonal: str = "",
    over: Sequence[Mark] = (),
    **overrides: Any,
) -> Chart:
    """A point for each pair of numbers. The chart's table lists those that are drawn.

    Args:
        x: The numbers across.
        y: The numbers up.
        x_label: What x is.
        y_label: What y is.
        title: The caption.
        groups: The places of the points that take each colour of `Colour.series`.
        diagonal: The label of the line y = x, which is drawn if it has one.
        over: More marks, such as a fitted curve.
        overrides: Any other field of `Chart`, such as `name` or `description`.

    >>> scatter_chart([1, 2], [3, 5], "Hours", "Mark").title
    'Mark against Hours'
    """
    x, y = coordinates(x), coordinates(y)
    clouds = [
        points
        for number, rows in enumerate(groups)
        for points in point_cloud(x[rows], y[rows], Colour.series(number))
    ]
    marks = [*clouds, *over]
    if diagonal:
        ends = [np.nanmin(x), np.nanmax(x)] if len(x) else []
        marks.append(Line(ends, ends, colour=Colour.ORANGE, label=diagonal, width=1.5))
    drawn = np.concatenate([np.column_stack([each.x, each.y]) for each in clouds])
    chart = Chart(
        name="scatter",
        title=(title or f"{y_label} against {x_label}") + " (thinned)" * (len(drawn) < len(x)),
        description=f"A scatter plot of {len(x):,} points: {y_label} against {x_label}.",
        data=Table([x_label, y_label], drawn.tolist()),
        marks=marks,
        x_label=x_label,
        y_label=y_label,
    )
    return replace(chart, **overrides)


def point_cloud(x: Array, y: Array, colour: Colour = Colour.BLUE) -> list[Mark]:
    """Every point; or, of many, one for each cell of a grid, darker where the cell is crowded."""
    if len(x) <= MOST_POINTS:
        radius, opacity = (3.5, 1.0) if len(x) <= 60 else (2.5, 0.6)
        return [Points(x, y, radius=radius, colour=colour, opacity=opacity)]
    kept, counts = thinned(x, y, *_GRID)
    shades = np.digitize(counts, [least for least, _ in _CROWDS]) - 1
    places = {opacity: kept[shades == k] for k, (_, opacity) in enumerate(_CROWDS)}
    return [Points(x[at], y[at], radius=3, colour=colour, opacity=o) for o, at in places.items()]
