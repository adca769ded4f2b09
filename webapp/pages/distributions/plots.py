"""A distribution page's charts: the density, the cumulative probability and a thin tail."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from mathcore.distributions import Distribution
from webapp.charts import Chart, Colour, Handle, Line, Mark, Points, segments
from webapp.charts.density import (
    Curve,
    Shade,
    curves_of,
    density_chart,
    function_chart,
    off_chart,
    tail_chart,
)
from webapp.lessons.blocks import Prose

_MOST_DOTS = 40
_MOST_GUIDES = 12


def distribution_charts(
    distributions: Mapping[str, Distribution],
    shades: Sequence[Shade],
    at: Sequence[float] = (),
    quantiles: Sequence[tuple[float, float]] = (),
    handles: Sequence[Handle] = (),
    leftovers: Collection[str] = (),
) -> Iterator[Chart | Prose]:
    """The last shade is the event itself. Each quantile comes with its probability.

    The fields named in `leftovers` are marked where they fit, but do not widen the axis.
    """
    points = {"at": at, "probs": [x for x, _ in quantiles]}
    marked = [x for xs in points.values() for x in xs]
    held = [x for key, xs in points.items() if key not in leftovers for x in xs]
    curves = curves_of(distributions, () if "event" in leftovers else shades, held)
    span = curves[0].window
    density = density_chart(distributions, shades, at, x_range=span, handles=handles)
    yield density
    marks = [mark for curve in curves for mark in _cumulative(curve)]
    marks += curves[0].points("cdf", at, "Values of x")
    if quantiles:
        xs, levels = np.transpose(quantiles)
        if len(xs) <= _MOST_GUIDES:
            for guide in (segments(span[0], levels, xs, levels), segments(xs, 0, xs, levels)):
                marks.append(Line(*guide, colour=Colour.PINK, dashed=True, width=1))
        marks.append(Points(xs, levels, colour=Colour.PINK, label="Quantiles"))
    yield function_chart("cdf", "Cumulative probability (CDF)", "P(X ≤ x)", curves, marks, 1)
    if close_up := tail_chart(curves[0].distribution, shades):
        yield close_up
    if beyond := off_chart(density, shades, marked):
        yield Prose("Too far out to mark without hiding the shape: $xs.", xs=beyond[:20])


def _cumulative(curve: Curve) -> list[Mark]:
    colour, label = curve.colour, curve.label
    xs = np.unique([*curve.window, *curve.xs]) if curve.distribution.discrete else curve.xs
    levels = curve.distribution.cdf(xs)
    if not curve.has_bars:
        return [Line(xs, levels, dashed=curve.dashed, colour=colour, label=label)]
    treads = Line(*segments(xs[:-1], levels[:-1], xs[1:], levels[:-1]), colour=colour, label=label)
    if len(xs) > _MOST_DOTS:
        return [treads]
    return [treads, Points(xs[1:-1], levels[1:-1], colour=colour, radius=2.2)]
