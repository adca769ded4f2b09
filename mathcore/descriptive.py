"""Descriptive statistics of a sample: its centre, its spread and its histogram."""

import math

import numpy as np

from mathcore.numerics.arrays import Array

_QUARTILE_REACH = 6.75  # stragglers lie more than this many interquartile ranges out


def sample_statistics(sample: Array) -> tuple[float | None, ...]:
    """A sample's mean, standard deviation (over n − 1) and median; None where there is none."""
    with np.errstate(all="ignore"):
        # Scaling by a power of two is exact, and keeps the squares within range.
        unit = np.ldexp(1.0, np.frexp(float(np.abs(sample).max()))[1] - 1)
        scaled = np.asarray(sample, dtype=float) / unit
        spread = scaled.std(ddof=1) if len(sample) > 1 else np.nan
        found = np.array([scaled.mean(), spread, np.median(scaled)]) * unit
    return tuple(None if np.isnan(value) else value for value in found.tolist())


def sample_range(sample: Array) -> tuple[float, float]:
    """A sample's range, without the stragglers of a heavy tail."""
    low, lower, upper, high = np.quantile(sample, [0, 0.25, 0.75, 1], method="nearest").tolist()
    reach = _QUARTILE_REACH * (upper - lower) or math.inf
    return max(low, lower - reach), min(high, upper + reach)


def histogram(
    sample: Array, window: tuple[float, float], lattice: float = 0
) -> tuple[Array, Array, Array]:
    """Edges, counts and densities across a window.

    Where values can only be multiples of `lattice`, every bin holds equally many of those.
    """
    low, high = map(float, window)
    bins = min(round(2 * len(sample) ** (1 / 3)) + 3, 50)
    if lattice and (high - low) / lattice < 1e15:
        first, places = round(low / lattice), round((high - low) / lattice) + 1
        each = 1 if places <= 50 else math.ceil(places / bins)
        edges = lattice * (first - 0.5 + float(each) * np.arange(math.ceil(places / each) + 1))
    else:
        edges = np.linspace(low, high, bins + 1)
    edges = np.unique(edges)
    if len(edges) < 2:
        edges = edges[0] + max(64 * math.ulp(low), 1e-305) * np.array([-1, 1])
    counts = np.histogram(sample, edges)[0]
    return edges, counts, counts / len(sample) / np.maximum(np.diff(edges), 1e-305)
