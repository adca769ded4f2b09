"""The plot range that shows a distribution's shape, and a grid of points across it."""

import math
import sys
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from mathcore.distributions import Distribution

PlotRange = tuple[float, float]

_TAIL = 2e-4
_QUARTILE_REACH = 4.5  # heavy tails are cut this many interquartile ranges out
_WHOLE_SUPPORT = 25  # a discrete support this short is shown whole
_LARGEST = sys.float_info.max / 64
_POINTS = 160


def central_range(distribution: Distribution) -> PlotRange:
    """Where the shape lies. It goes by quantiles, since moments may not exist."""
    first, last = distribution.support
    if distribution.discrete and last - first <= _WHOLE_SUPPORT:
        return first, last
    levels = [_TAIL, 0.25, 0.75, 0.95, 1 - _TAIL]
    low, lower, upper, most, high = np.clip(distribution.icdf(levels), -_LARGEST, _LARGEST).tolist()
    reach = _QUARTILE_REACH * (upper - lower) + 8 * distribution.discrete
    # A spike at the edge squeezes the quartiles together and says little about the rest.
    spiked = math.isfinite(first) and distribution.pdf(first) == math.inf
    low, high = max(low, lower - reach), min(high, max(upper + reach, most if spiked else upper))
    near = (high - low) / 3
    low, high = first if low - first <= near else low, last if last - high <= near else high
    if distribution.discrete:
        return math.floor(low), min(math.ceil(max(high, low + 4)), last)
    return max(low, -_LARGEST), min(high, _LARGEST)


def with_margin(window: PlotRange, points: Iterable[float], discrete: bool) -> PlotRange:
    """A window with a margin, holding those points that would not crush the shape."""
    low, high = window
    reach = 1.5 * (high - low) + 3 * discrete
    held = [low, high, *(x for x in points if low - reach <= x <= high + reach)]
    low, high = min(held), max(held)
    room = 2.7 if low == high else 0.7  # a lone bar should not fill the chart
    margin = max((high - low) * 0.04, room * discrete, 64 * math.ulp(max(-low, high)), 1e-305)
    return low - margin, high + margin


def grid(distribution: Distribution, window: PlotRange) -> NDArray[np.float64]:
    """Points that trace the curve: evenly spaced, denser where the mass is, and at any jump."""
    low, high = window
    first, last = distribution.support
    if distribution.discrete:
        low, high = max(np.ceil(low), first), min(np.floor(high), last)
        return np.unique(np.linspace(low, high, _POINTS).round()) if low <= high else np.empty(0)
    edges = [first, math.nextafter(first, -math.inf), last, math.nextafter(last, math.inf)]
    peak = [] if distribution.peak is None else [distribution.peak]
    massed = distribution.icdf(np.linspace(0.02, 0.98, 17))
    points = np.unique(np.concatenate([np.linspace(low, high, _POINTS), massed, edges, peak]))
    return points[(low <= points) & (points <= high)]


def density_limit(xs: NDArray[np.float64], densities: NDArray[np.float64]) -> float:
    """The greatest density worth showing. An infinite spike is cut off near its foot."""
    shown = np.isfinite(densities)
    for pole in xs[~shown]:
        shown &= np.abs(xs - pole) > (xs[-1] - xs[0]) / 70
    return min(float(densities[shown].max(initial=0)), _LARGEST)


def tail_range(distribution: Distribution, bound: float, area: float) -> PlotRange | None:
    """A window on a tail that is too thin to see beside the rest, if it can be drawn."""
    density = distribution.pdf(bound)
    if not 1e-280 < density < math.inf:
        return None
    decay = min(max(area / density, 1.5 * distribution.discrete), _LARGEST / 8)
    left, right = (1, 4) if bound > distribution.median else (4, 1)
    low, high = bound - left * decay, bound + right * decay
    return (low, high) if -_LARGEST < low < high < _LARGEST else None
