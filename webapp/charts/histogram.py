"""Histograms, with the densities that a sample should follow."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore.descriptive import histogram, sample_range
from mathcore.distributions import Distribution
from mathcore.events import plot_range
from mathcore.numerics.arrays import Array
from mathcore.worked import Table
from webapp.charts.density import Curve
from webapp.charts.marks import Bars, Chart, Colour, Mark, Range


def histogram_chart(
    sample: Array,
    x_label: str = "x",
    *,
    curves: Mapping[str, Distribution | None] = {},
    spacing: float = 0,
    span: Range | None = None,
    **overrides: Any,
) -> Chart:
    """Bars whose areas are the shares of a sample that fall in each bin.

    Args:
        sample: The values.
        x_label: What they are.
        curves: Distributions to draw over the bars, by their labels. None is left out.
        spacing: Where values can only be multiples of one number, that number.
        span: What the bins cover; by default, all but the stragglers of a heavy tail.
        overrides: Any other field of `Chart`, such as `name` or `title`.

    >>> [int(row[2]) for row in histogram_chart(np.array([1, 2, 2, 3]), spacing=1).data.rows]
    [1, 2, 1]
    """
    edges, counts, heights = histogram(sample, span or sample_range(sample), spacing)
    x_range = plot_range.with_margin((edges[0], edges[-1]), (), discrete=False)
    centres, widths = edges[:-1] + np.diff(edges) / 2, np.diff(edges) * 0.92
    bars = Bars(centres, heights, widths, colour=Colour.SKY, label="Sample", opacity=0.75)
    marks: list[Mark] = [bars]
    top = tallest = heights.max()
    for number, (label, distribution) in enumerate(curves.items()):
        if distribution:
            colour = Colour.series(number) if number else Colour.INK
            curve = Curve(distribution, x_range, colour, label)
            marks.append(curve.outline())
            top = max(top, min(curve.top, 2 * tallest))
    outside = len(sample) - int(counts.sum())
    beyond = f" {outside} of them lie beyond the chart." if outside else ""
    rows = list(zip(edges[:-1], edges[1:], counts, heights, strict=True))
    chart = Chart(
        name="histogram",
        title="Histogram of the sample",
        description=f"{len(sample)} values in bins. A bar’s area is its share of them.{beyond}",
        data=Table(["From", "To", "Count", "Height"], rows),
        marks=marks,
        x_label=x_label,
        y_label="Density",
        x_range=x_range,
        y_range=(0, 1.06 * (top or 1)),
        whole_x=spacing == 1,
    )
    return replace(chart, **overrides)
