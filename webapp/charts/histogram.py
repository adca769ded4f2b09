"""A sample's histogram, under the curve that it should follow."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathcore.distributions import Distribution
from mathcore.events import window
from mathcore.worked import Table
from webapp.charts import Bars, Chart, Colour, Mark
from webapp.charts.density import Curve


def histogram_chart(
    sample: NDArray[Any],
    theory: Distribution | None,
    lattice: float = 0,
    label: str = "Theory",
    span: window.Window | None = None,
) -> Chart:
    """`lattice` is the spacing of the values, where they can only be its multiples."""
    edges, counts, heights = window.histogram(sample, span or window.sample_body(sample), lattice)
    widths, shown = np.diff(edges), window.widened((edges[0], edges[-1]), (), discrete=False)
    bars = Bars(edges[:-1] + widths / 2, heights, widths * 0.92, colour=Colour.SKY, opacity=0.75)
    marks: list[Mark] = [replace(bars, label="Sample")]
    top = heights.max()
    if theory:
        curve = Curve(theory, shown, Colour.INK, label)
        marks.append(curve.outline())
        top = max(top, min(curve.top, 2 * top))
    outside = len(sample) - int(counts.sum())
    beyond = f" {outside} of them lie beyond the chart." if outside else ""
    return Chart(
        name="histogram",
        title="Histogram of the sample",
        description=f"{len(sample)} values in bins. A bar’s area is its share of them.{beyond}",
        data=Table(
            ["From", "To", "Count", "Height"],
            list(zip(edges[:-1], edges[1:], counts, heights, strict=True)),
        ),
        marks=marks,
        x_label="x",
        y_label="Density",
        x_range=shown,
        y_range=(0, 1.06 * (top or 1)),
        whole_x=lattice == 1,
    )
