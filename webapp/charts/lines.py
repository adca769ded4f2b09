"""Line charts: series that change from one iteration, step or size to the next."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from mathcore.worked import Table
from webapp.charts.marks import Chart, Colour, Line, Mark, Points, coordinates

_MOST_DOTS = 40


def line_chart(
    x: Any,
    series: Mapping[str, Any],
    x_label: str,
    y_label: str = "",
    *,
    over: Sequence[Mark] = (),
    **overrides: Any,
) -> Chart:
    """A line for each series, with a dot at each value if it has few.

    Args:
        x: Rising numbers.
        series: Each one's values, by its name. One may stop early, and None leaves a gap.
        x_label: What x is.
        y_label: What the values are; by default, the name of the first series.
        over: More marks, such as a chosen point.
        overrides: Any other field of `Chart`, such as `name` or `title`.

    >>> line_chart(range(3), {"Error": [4, 2, 1]}, "Round").data.rows
    [(0, 4), (1, 2), (2, 1)]
    """
    y_label, across = y_label or next(iter(series)), coordinates(x)
    marks: list[Mark] = []
    for number, (label, values) in enumerate(series.items()):
        points, colour = (across[: len(values)], coordinates(values)), Colour.series(number)
        marks.append(Line(*points, colour=colour, label=label * (len(series) > 1)))
        if len(values) <= _MOST_DOTS:
            marks.append(Points(*points, colour=colour, radius=2.5))
    named = f", for {'; '.join(series)}" * (len(series) > 1)
    chart = Chart(
        name="lines",
        title=f"{y_label} by {x_label}",
        description=f"A line chart: {y_label} against {x_label}{named}.",
        data=Table([x_label, *series], list(zip_longest(x, *series.values(), fillvalue=""))),
        marks=[*marks, *over],
        x_label=x_label,
        y_label=y_label,
        whole_x=not (across % 1).any(),
        traced=True,
    )
    return replace(chart, **overrides)
