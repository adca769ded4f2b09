"""Charts of a density or of masses, with shaded regions and marked points."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from mathcore.distributions import Distribution
from mathcore.events import Region, plot_range, region_probability
from mathcore.events.interval_probability import Function, evaluate, within_support
from mathcore.events.plot_range import PlotRange
from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.text import plain_text
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.worked import Table
from webapp.charts.layout import tick_values
from webapp.charts.marks import Area, Bars, Chart, Colour, Line, Mark, Points

_MOST_BARS = 130
_TABLE_ROWS = 32


@dataclass(frozen=True)
class Shade:
    """A region to colour in, and its name in the legend."""

    region: Region
    label: str
    colour: Colour = Colour.ORANGE
    opacity: float = 0.55


@dataclass(frozen=True)
class Curve:
    """A distribution over a window, as marks."""

    distribution: Distribution
    window: PlotRange
    colour: Colour = Colour.BLUE
    label: str = ""
    dashed: bool = False  # so that a curve which it matches shows through

    @cached_property
    def xs(self) -> Array:
        return plot_range.grid(self.distribution, self.window)

    @cached_property
    def heights(self) -> Array:
        return self.distribution.pdf(self.xs)

    @cached_property
    def top(self) -> float:
        return plot_range.density_limit(self.xs, self.heights)

    @property
    def has_bars(self) -> bool:
        return self.distribution.discrete and self.window[1] - self.window[0] <= _MOST_BARS

    def outline(self) -> Mark:
        if self.has_bars:
            return Points(self.xs, self.heights, radius=3.2, colour=self.colour, label=self.label)
        return Line(self.xs, self.heights, dashed=self.dashed, colour=self.colour, label=self.label)

    def density(self, shades: Sequence[Shade] = (), overlaid: bool = False) -> list[Mark]:
        if self.has_bars:
            return list(self._bars(shades, 0.4 if shades or overlaid else 0.8))
        under = Area(self.xs, self.heights, colour=self.colour, opacity=0.1)
        return [under, *(area for shade in shades for area in self._areas(shade)), self.outline()]

    def _bars(self, shades: Sequence[Shade], opacity: float) -> Iterator[Bars]:
        rest = np.ones(len(self.xs), dtype=bool)
        for shade in reversed(shades):
            held = rest & [x in shade.region for x in self.xs.tolist()]
            rest &= ~held
            yield Bars(self.xs[held], self.heights[held], colour=shade.colour, label=shade.label)
        x, y = self.xs[rest], self.heights[rest]
        yield Bars(x, y, colour=self.colour, label=self.label, opacity=opacity)

    def _areas(self, shade: Shade) -> Iterator[Area]:
        label, half = shade.label, 0.5 * self.distribution.discrete
        for low, high in within_support(self.distribution, shade.region).intervals:
            # A whole number's bar reaches half a unit to each side.
            start = max(as_float(low.at) + half, self.window[0])
            stop = min(as_float(high.at) + half, self.window[1])
            if start <= stop:
                xs = np.r_[start, self.xs[(start < self.xs) & (self.xs < stop)], stop]
                heights = self.distribution.pdf(xs.round() if half else xs)
                yield Area(xs, heights, colour=shade.colour, opacity=shade.opacity, label=label)
                label = ""

    def points(self, function: Function, xs: Sequence[float], label: str) -> list[Mark]:
        if not any(self.window[0] <= x <= self.window[1] for x in xs):
            return []
        heights = getattr(self.distribution, function)(xs)
        return [Points(xs, heights, colour=Colour.INK, radius=3, label=label)]


def density_chart(
    distributions: Distribution | Mapping[str, Distribution],
    shades: Sequence[Shade] = (),
    points: Sequence[float] = (),
    *,
    points_label: str = "Values of x",
    x_range: PlotRange | None = None,
    **overrides: Any,
) -> Chart:
    """A curve for a density, or bars for the masses of a discrete distribution.

    Args:
        distributions: One, or several by their labels. The others are drawn over the first.
        shades: Regions of the first to colour in, each over those before it.
        points: Values to mark on the first.
        points_label: Their name in the legend.
        x_range: By default it shows the shapes, with the points and shades that lie near them.
        overrides: Any other field of `Chart`, such as `name` or `x_label`.

    >>> from mathcore.distributions import Binomial
    >>> density_chart(Binomial(2, 0.5), [Shade(Region.where(">", 1), "Both")]).description
    'P(X = x) for x from −0.7 to 2.7. The event is shaded.'
    """
    named = distributions if isinstance(distributions, Mapping) else {"": distributions}
    first, *others = curves = curves_of(named, shades, points, x_range)
    marks = first.density(shades, overlaid=bool(others)) + [curve.outline() for curve in others]
    marks += first.points("pdf", points, points_label)
    top = max(min(curve.top, 3 * first.top) for curve in curves)
    discrete = first.distribution.discrete
    title = "Probability of each value (PMF)" if discrete else "Density (PDF)"
    chart = function_chart("pdf", title, "P(X = x)" if discrete else "Density", curves, marks, top)
    description = chart.description + " The event is shaded." * bool(shades)
    return replace(chart, **{"description": description, **overrides})


def tail_chart(distribution: Distribution, shades: Sequence[Shade]) -> Chart | None:
    """A close-up of the last shade, if it is too thin or too far out to see beside the rest."""
    if not shades:
        return None
    region = within_support(distribution, shades[-1].region)
    area = region_probability(distribution, region)
    if not region.bounds or not 0 < area < 0.002:
        return None
    bound = max(map(float, region.bounds), key=lambda x: (distribution.pdf(x), x))
    if span := plot_range.tail_range(distribution, bound, area):
        title = "The shaded area, close up"
        return density_chart(distribution, shades, x_range=span, name="tail", title=title)
    return None


def off_chart(chart: Chart, shades: Sequence[Shade], points: Sequence[float]) -> list[float]:
    """The points and the ends of shades that lie too far out for the chart to show."""
    low, high = chart.x_range or (-math.inf, math.inf)
    return sorted({x for x in _marked(shades, points) if not low <= x <= high})


def _marked(shades: Sequence[Shade], points: Sequence[float]) -> list[float]:
    bounds = [float(bound) for shade in shades for bound in shade.region.bounds]
    return [x for x in (*points, *bounds) if math.isfinite(x)]


def curves_of(
    distributions: Mapping[str, Distribution],
    shades: Sequence[Shade],
    points: Sequence[float],
    span: PlotRange | None = None,
) -> list[Curve]:
    """The distributions over one window. Several go in the legend."""
    (label, first), *others = distributions.items()
    if not span:
        held = _marked(shades, points) + [
            end for _, each in others for end in plot_range.central_range(each)
        ]
        span = plot_range.with_margin(plot_range.central_range(first), held, first.discrete)
    return [Curve(first, span, label=label * bool(others))] + [
        Curve(each, span, Colour.series(number), label, dashed=True)
        for number, (label, each) in enumerate(others, 2)  # orange is for shades
    ]


def function_chart(
    function: Function,
    title: str,
    y_label: str,
    curves: Sequence[Curve],
    marks: Sequence[Mark],
    top: float,
) -> Chart:
    """The marks on axes from 0 to `top`, with a table of each curve's function at round numbers."""
    span, discrete = curves[0].window, curves[0].distribution.discrete
    xs = [float(x) for x in tick_values(*span, _TABLE_ROWS, discrete)]
    columns = [evaluate(curve.distribution, function, xs) for curve in curves]
    low, high = (plain_text(end, 4) for end in items_apart(span, 4))
    headings = ["x", y_label, *(curve.label for curve in curves[1:])]
    return Chart(
        name=function,
        title=title,
        description=f"{y_label} for x from {low} to {high}.",
        data=Table(headings, list(zip(xs, *columns, strict=True))),
        marks=marks,
        x_label="x",
        y_label=y_label,
        x_range=span,
        y_range=(0, 1.06 * (top or 1)),
        whole_x=discrete,
        traced=True,
    )
