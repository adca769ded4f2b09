"""The contour chart of two normal variables."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product

import numpy as np

from mathcore.algebra.expressions import Numbers
from mathcore.events import Region, plot_range
from mathcore.multivariate import MultivariateNormal
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Line, Mark, Points, Polygons

_LEVELS = (0.25, 0.5, 0.75, 0.9, 0.99)
_MOST_POINTS = 300


def contour_chart(
    joint: MultivariateNormal,
    sample: Numbers,
    point: Sequence[Fraction] | None,
    rectangle: Sequence[Region],
) -> Chart:
    x_range, y_range = (
        plot_range.with_margin(plot_range.central_range(joint.marginal(i)), (), False)
        for i in (0, 1)
    )
    marks: list[Mark] = []
    for across, up in product(*(region.intervals for region in rectangle)) if rectangle else ():
        left, right = np.clip([float(cut.at) for cut in across], *x_range)
        low, high = np.clip([float(cut.at) for cut in up], *y_range)
        corners = [[left, right, right, left]], [[low, low, high, high]]
        marks.append(
            Polygons(*corners, colour=Colour.ORANGE, opacity=0.3, label="Event" * (not marks))
        )
    if len(sample):
        x, y = sample[:_MOST_POINTS, :2].T
        label = "Draws" if len(sample) <= _MOST_POINTS else f"First {_MOST_POINTS} draws"
        marks.append(Points(x, y, radius=1.5, colour=Colour.MUTED, opacity=0.6, label=label))
    contours = [joint.contour(level) for level in _LEVELS]
    marks += [Line(x, y, width=1.4) for x, y in contours]
    if point:
        marks.append(
            Points([float(point[0])], [float(point[1])], colour=Colour.INK, label="Your point")
        )
    x_name, y_name = joint.names[:2]
    rows = [
        [level, x.min(), x.max(), y.min(), y.max()]
        for level, (x, y) in zip(_LEVELS, contours, strict=True)
    ]
    ends = [f"{name} {end}" for name in (x_name, y_name) for end in ("from", "to")]
    return Chart(
        name="contours",
        title=f"Contours of {x_name} and {y_name}",
        description="Ellipses of equal density, holding 25, 50, 75, 90 and 99% of the probability.",
        data=Table(["Probability inside", *ends], rows),
        marks=marks,
        x_label=x_name,
        y_label=y_name,
        x_range=x_range,
        y_range=y_range,
    )
