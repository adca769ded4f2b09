"""Scatter plots. Many points are drawn as a density, in which every outlying one shows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore.numerics.arrays import Array
from mathcore.worked import Table
from webapp.charts.clouds import MOST_POINTS, Cloud, Namer, cloud, with_values
from webapp.charts.marks import Chart, Colour, Line, Mark, coordinates

__all__ = ["MOST_POINTS", "cloud_table", "point_cloud", "scatter_chart"]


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
    counts: Array | None = None,
    names: Namer | None = None,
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
        counts: How many rows each point stands for. Shares, which are not whole, are not shown.
        names: Gives what to call the points at some places, for a reader who points at one.
        overrides: Any other field of `Chart`, such as `name` or `description`.

    >>> scatter_chart([1, 2], [3, 5], "Hours", "Mark").title
    'Mark against Hours'
    """
    x, y = coordinates(x), coordinates(y)
    codes = np.full(len(x), -1)
    for number, rows in enumerate(groups):
        codes[rows] = number
    log = overrides.get("log_x", False), overrides.get("log_y", False)
    if counts is not None:
        codes[counts == 0] = -1
        counts = None if (counts % 1).any() else counts
    found = cloud(np.where(codes < 0, np.nan, x), y, codes, counts, log=log)
    n = int(found.found.counts.sum())
    marks = [*found.marks, *found.key, *over]
    if diagonal:
        ends = [np.nanmin(x), np.nanmax(x)] if len(x) else []
        marks.append(Line(ends, ends, colour=Colour.ORANGE, label=diagonal, width=1.5))
    chart = Chart(
        name="scatter",
        title=(title or f"{y_label} against {x_label}") + f" ({n:,} rows)" * bool(found.edges),
        description=f"A scatter plot of {n:,} points: {y_label} against {x_label}.",
        data=cloud_table(found, x_label, y_label),
        named=found.named(with_values(names, {x_label: x, y_label: y})) if names else (),
        marks=marks,
        x_label=x_label,
        y_label=y_label,
    )
    return replace(chart, **overrides)


def cloud_table(found: Cloud, x_label: str, y_label: str) -> Table:
    """The places that are drawn, with their counts if any holds several rows."""
    columns = [found.x, found.y, *[found.found.counts] * bool(found.key)]
    rows = zip(*(each.tolist() for each in columns), strict=True)
    return Table([x_label, y_label, "Rows"][: len(columns)], list(map(list, rows)))


def point_cloud(x: Array, y: Array) -> list[Mark]:
    """Every point, or of many their density, with a key wherever rows fall together."""
    found = cloud(x, y)
    return [*found.marks, *found.key]
