"""A square matrix of numbers from −1 to 1, as coloured cells."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore.worked import Table
from webapp.charts.layout import text_width, truncated
from webapp.charts.marks import Chart, Colour, Label, Mark, Polygons, coordinates

_MOST_WRITTEN = 12  # columns whose cells have room for their numbers
_SHADES = 10
_KEY = np.linspace(-1, 1, 5)


def heat_map(
    names: Sequence[str], matrix: Sequence[Sequence[float | None]], title: str, **overrides: Any
) -> Chart:
    """Rows are named and numbered, and columns carry the same numbers. None is an empty cell."""
    count, values = len(names), coordinates(matrix).ravel()
    width, height = (52.0, 30.0) if count <= _MOST_WRITTEN else (22.0, 20.0)
    labels = [f"{truncated(name, 130)}  {k}" for k, name in enumerate(names, 1)]
    left, top = max(map(text_width, labels)) + 14, 46 + count * height
    down, across = np.divmod(np.arange(count * count), count)
    # The key is a row of five more cells, under the matrix.
    x = np.r_[left + (across + 0.5) * width, 34 + 52 * np.arange(len(_KEY))]
    y = np.r_[top - (down + 0.5) * height, np.full(len(_KEY), 18)]
    half = np.r_[np.tile([width, height], (count * count, 1)), np.tile([52, 22], (5, 1))] / 2 - 1
    values, marks = np.r_[values, _KEY], list[Mark]()
    shades = np.rint(np.nan_to_num(values) * _SHADES)
    for shade in np.unique(shades).tolist():
        at = shades == shade
        xs = x[at, None] + half[at, :1] * [-1, 1, 1, -1]
        ys = y[at, None] + half[at, 1:] * [-1, -1, 1, 1]
        colour = Colour.BLUE if shade > 0 else Colour.ORANGE if shade else Colour.GRID
        marks.append(Polygons(xs, ys, colour=colour, opacity=0.6 * abs(shade) / _SHADES or 0.3))
    written = slice(0 if count <= _MOST_WRITTEN else count * count, None)
    texts = ["–" if np.isnan(v) else f"{v:z.2f}".replace("-", "−") for v in values[written]]
    ends = [left - 6 - text_width(label) / 2 for label in labels]
    numbers = [str(k + 1) for k in range(count)]
    marks += [
        Label(x[written], y[written] - 10, texts, colour=Colour.INK),
        Label(ends, y[: count * count : count] - 10, labels, colour=Colour.INK),
        Label(x[:count], np.full(count, top), numbers, colour=Colour.MUTED),
    ]
    chart = Chart(
        name="heat-map",
        title=title,
        description="Blue cells are positive and orange ones negative. Stronger ones are deeper.",
        data=Table(["", *names], [[name, *row] for name, row in zip(names, matrix, strict=True)]),
        marks=marks,
        x_range=(0, max(left + count * width, 270) + 6),
        y_range=(0, top + 24),
        bare=True,
        in_points=True,
        wide=count > 4,
    )
    return replace(chart, **overrides)
