"""Paths on contour maps, and how fast a method closes in."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

import numpy as np
from contourpy import LineType, contour_generator
from numpy.typing import ArrayLike

from mathcore.algebra.expressions import FUNCTIONS
from mathcore.numerics.arrays import Floats
from mathcore.worked import Table, Value
from webapp.charts import Arrow, Chart, Colour, Line, Mark, Points
from webapp.charts.lines import line_chart
from webapp.charts.marks import Range

FUNCTION_HINT = (
    "Write it as on paper, such as x² − 2, (x − 1)(x − 2) or xe^x − ln x, or with + - * / ^. "
    f"It can use pi, e and {', '.join(FUNCTIONS)}."
)
_GRID = 90
_SHARES = np.linspace(0.08, 0.97, 12) ** 2  # of the map, below each contour
_MOST_DOTS = 60


def around(values: ArrayLike, margin: float = 0.2) -> Range:
    """A range with room to spare on both sides."""
    numbers = np.clip(np.asarray(values, dtype=float), -1e150, 1e150)
    numbers = numbers[np.isfinite(numbers)]
    low, high = (float(numbers.min()), float(numbers.max())) if numbers.size else (0, 0)
    is_wide = high - low > 1e-9 * abs(high) + 1e-150
    spare = (high - low) * margin if is_wide else max(abs(high) / 2, 1)
    return low - spare, high + spare


def contour_map(
    height: Callable[[Floats, Floats], Floats], points: Floats
) -> tuple[Line, Range, Range]:
    """Contours around the points, in a window that has a unit as long across as up."""
    (left, right), (low, high) = (around(values, 0.12) for values in points.T)
    half = max(right - left, (high - low) * 1.6) / 2
    x, y = (left + right) / 2, (low + high) / 2
    # The chart widens the window to its own shape, so the map runs past it.
    across, up = (np.linspace(-1.3 * half, 1.3 * half, _GRID) + centre for centre in (x, y))
    heights = np.ma.masked_invalid(height(*np.meshgrid(across, up)))
    pieces = [np.empty((0, 2))]
    if heights.count():
        lines = contour_generator(across, up, heights, line_type=LineType.ChunkCombinedNan)
        for level in np.unique(np.quantile(heights.compressed(), _SHARES, method="lower")):
            (chunk,) = lines.lines(level)[0]
            if chunk is not None:
                pieces += [chunk, np.full((1, 2), np.nan)]
    xs, ys = np.concatenate(pieces).T
    contours = Line(xs, ys, colour=Colour.MUTED, width=0.8, opacity=0.55)
    return contours, (x - half, x + half), (y - half / 1.6, y + half / 1.6)


def trail(path: Floats, colour: Colour, label: str, width: float = 2) -> list[Mark]:
    x, y = path[:, 0], path[:, 1]
    dots = Points(x[:_MOST_DOTS], y[:_MOST_DOTS], colour=colour, radius=width + 0.6)
    return [Line(x, y, colour=colour, label=label, width=width), dots]


def xy(points: object) -> tuple[Floats, Floats]:
    """The two coordinates of a point, or of each of a list of points."""
    x, y = np.array(points, dtype=float).reshape(-1, 2).T
    return x, y


def path_table(names: Sequence[Value], path: Floats) -> Table:
    return Table(["Iteration", *names], [[k, *point] for k, point in enumerate(path.tolist())])


def convergence(title: str, quantity: str, series: Mapping[str, Sequence[float]]) -> Chart:
    """Sizes by iteration, in powers of ten. An arrow off the scale stands for an exact 0."""
    powers = {
        label: np.log10([size if 0 < size < np.inf else np.nan for size in sizes])
        for label, sizes in series.items()
    }
    known = (power for each in powers.values() for power in each if np.isfinite(power))
    floor = min(known, default=0) - 2
    drops = [
        Arrow([end - 1, end], [powers[label][-2], floor], colour=Colour.series(k), dashed=True)
        for k, (label, sizes) in enumerate(series.items())
        if (end := len(sizes) - 1) > 0 and not sizes[-1] and 0 < sizes[-2] < np.inf
    ]
    rows = [[k, *row] for k, row in enumerate(zip_longest(*series.values(), fillvalue=""))]
    return line_chart(
        range(len(rows)),
        powers,
        "Iteration",
        f"log₁₀ of the {quantity}",
        over=drops,
        name="convergence",
        title=title,
        description=f"The {quantity} at each iteration. Each unit down is ten times smaller; an "
        "arrow marks a drop to 0.",
        data=Table(["Iteration", *series], rows),
    )
