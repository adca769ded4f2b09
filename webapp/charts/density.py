"""A distribution's charts: density, cumulative probability, a thin tail and a sample."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mathcore.distributions import Distribution
from mathcore.events import Region, evaluate, measure, window
from mathcore.events.measure import Function, possible
from mathcore.events.window import Window
from mathcore.formatting.numbers import round_number
from mathcore.numerics.floats import as_float
from mathcore.worked import Table
from webapp.charts import Area, Bars, Chart, Colour, Handle, Line, Mark, Points
from webapp.charts.layout import round_numbers

_MOST_BARS = 130
_MOST_DOTS = 40
_MOST_GUIDES = 12
_TABLE_ROWS = 32


@dataclass(frozen=True)
class Shade:
    region: Region
    label: str
    colour: Colour = Colour.ORANGE
    opacity: float = 0.55


@dataclass(frozen=True)
class Curve:
    """A distribution over a window, as marks."""

    distribution: Distribution
    window: Window
    colour: Colour = Colour.BLUE
    label: str = ""
    dashed: bool = False  # so that a curve which it matches shows through

    @cached_property
    def xs(self) -> NDArray[np.float64]:
        return window.grid(self.distribution, self.window)

    @cached_property
    def heights(self) -> NDArray[np.float64]:
        return self.distribution.pdf(self.xs)

    @cached_property
    def top(self) -> float:
        return window.ceiling(self.xs, self.heights)

    @property
    def has_bars(self) -> bool:
        return self.distribution.discrete and self.window[1] - self.window[0] <= _MOST_BARS

    def outline(self) -> Mark:
        style: dict[str, Any] = {"colour": self.colour, "label": self.label}
        if self.has_bars:
            return Points(self.xs, self.heights, radius=3.2, **style)
        return Line(self.xs, self.heights, dashed=self.dashed, **style)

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
        yield Bars(
            self.xs[rest], self.heights[rest], colour=self.colour, label=self.label, opacity=opacity
        )

    def _areas(self, shade: Shade) -> Iterator[Area]:
        label, half = shade.label, 0.5 * self.distribution.discrete
        for low, high in possible(self.distribution, shade.region).intervals:
            # A whole number's bar reaches half a unit to each side.
            start = max(as_float(low.at) + half, self.window[0])
            stop = min(as_float(high.at) + half, self.window[1])
            if start <= stop:
                xs = np.concatenate(
                    [[start], self.xs[(start < self.xs) & (self.xs < stop)], [stop]]
                )
                heights = self.distribution.pdf(xs.round() if half else xs)
                yield Area(xs, heights, colour=shade.colour, opacity=shade.opacity, label=label)
                label = ""

    def cumulative(self) -> list[Mark]:
        style: dict[str, Any] = {"colour": self.colour, "label": self.label}
        xs = np.unique([*self.window, *self.xs]) if self.distribution.discrete else self.xs
        levels = self.distribution.cdf(xs)
        if not self.has_bars:
            return [Line(xs, levels, dashed=self.dashed, **style)]
        treads = Line(*segments(xs[:-1], levels[:-1], xs[1:], levels[:-1]), **style)
        if len(xs) > _MOST_DOTS:
            return [treads]
        return [treads, Points(xs[1:-1], levels[1:-1], colour=self.colour, radius=2.2)]


def segments(*ends: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Separate strokes from (x0, y0) to (x1, y1), as one line with gaps."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(*ends, np.nan)
    return np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()


@dataclass(frozen=True)
class Plots:
    distribution: Distribution
    shades: Sequence[Shade] = ()  # the last is the event itself
    at: Sequence[float] = ()
    quantiles: Sequence[tuple[float, float]] = ()
    handles: Sequence[Handle] = ()
    second: Distribution | None = None
    labels: tuple[str, str] = ("", "")  # of the two curves
    at_label: str = "Values of x"

    @cached_property
    def marked(self) -> list[float]:
        bounds = [float(bound) for shade in self.shades for bound in shade.region.bounds]
        return [x for x in (*self.at, *bounds, *(x for x, _ in self.quantiles)) if math.isfinite(x)]

    @cached_property
    def body(self) -> Window:
        return window.body(self.distribution)

    @cached_property
    def curve(self) -> Curve:
        others = window.body(self.second) if self.second else ()
        span = window.widened(self.body, [*self.marked, *others], self.distribution.discrete)
        return Curve(self.distribution, span, label=self.labels[0] if self.second else "")

    @cached_property
    def overlay(self) -> Curve | None:
        if not self.second:
            return None
        return Curve(self.second, self.curve.window, Colour.GREEN, self.labels[1], dashed=True)

    @property
    def off_chart(self) -> list[float]:
        low, high = self.curve.window
        return sorted({x for x in self.marked if not low <= x <= high})

    @property
    def height_name(self) -> str:
        return "P(X = x)" if self.distribution.discrete else "Density"

    def density(self) -> Chart:
        marks = self.curve.density(self.shades, overlaid=bool(self.second))
        top = self.curve.top
        if self.overlay:
            marks.append(self.overlay.outline())
            top = max(top, min(self.overlay.top, 3 * top))
        title = "Probability of each value (PMF)" if self.distribution.discrete else "Density (PDF)"
        return self._chart(
            "pdf",
            title,
            self.curve,
            [*marks, *self._typed_points("pdf")],
            top,
            handles=self.handles,
        )

    def cumulative(self) -> Chart:
        marks = self.curve.cumulative() + (self.overlay.cumulative() if self.overlay else [])
        marks += self._typed_points("cdf")
        if self.quantiles:
            xs, levels = np.transpose(self.quantiles)
            if len(xs) <= _MOST_GUIDES:
                across = segments(self.curve.window[0], levels, xs, levels)
                for guide in (across, segments(xs, 0, xs, levels)):
                    marks.append(Line(*guide, colour=Colour.PINK, dashed=True, width=1))
            marks.append(Points(xs, levels, colour=Colour.PINK, label="Quantiles"))
        return self._chart("cdf", "Cumulative probability (CDF)", self.curve, marks, 1, "cdf")

    def close_up(self) -> Chart | None:
        """The event's tail, if it is too thin or too far out to see beside the rest."""
        if not self.shades:
            return None
        region = possible(self.distribution, self.shades[-1].region)
        area = measure(self.distribution, region)
        if not region.bounds or not 0 < area < 0.002:
            return None
        bound = max(map(float, region.bounds), key=lambda x: (self.distribution.pdf(x), x))
        if span := window.close_up(self.distribution, bound, area):
            curve = Curve(self.distribution, span)
            marks = curve.density(self.shades)
            return self._chart("tail", "The shaded area, close up", curve, marks, curve.top)
        return None

    def _typed_points(self, function: Function) -> list[Mark]:
        if set(self.at) <= set(self.off_chart):
            return []
        heights = getattr(self.distribution, function)(self.at)
        return [Points(self.at, heights, colour=Colour.INK, radius=3, label=self.at_label)]

    def _chart(
        self,
        name: str,
        title: str,
        curve: Curve,
        marks: Sequence[Mark],
        top: float,
        function: Function = "pdf",
        handles: Sequence[Handle] = (),
    ) -> Chart:
        discrete = self.distribution.discrete
        y_label = self.height_name if function == "pdf" else "P(X ≤ x)"
        xs = [float(x) for x in round_numbers(*curve.window, _TABLE_ROWS, discrete)]
        low, high = (round_number(end, 4) for end in curve.window)
        shaded = " The event is shaded." if self.shades and function == "pdf" else ""
        return Chart(
            name=name,
            title=title,
            description=f"{y_label} for x from {low} to {high}.{shaded}",
            data=Table(
                ["x", y_label],
                list(zip(xs, evaluate(self.distribution, function, xs), strict=True)),
            ),
            marks=marks,
            x_label="x",
            y_label=y_label,
            x_range=curve.window,
            y_range=(0, 1.06 * (top or 1)),
            whole_x=discrete,
            handles=handles,
            traced=True,
        )
