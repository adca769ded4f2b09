"""Histograms: of a simulated sample beside its curve, and of data, on round edges."""

import math
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from mathcore.descriptive.frequencies import Frequencies, plain
from mathcore.descriptive.quantiles import quartiles_of
from mathcore.errors import InputError
from mathcore.numerics.arrays import Array
from mathcore.numerics.decimals import as_typed
from mathcore.params import POSITIVE, REAL, Param

WIDTH = Param("width", "", "Bin width", POSITIVE)
START = Param("start", "", "An edge of the bins", REAL)
MOST_BINS = 200
_MOST_CHOSEN = 40
_QUARTILE_REACH = 6.75  # stragglers lie more than this many interquartile ranges out


def sample_range(sample: Array, counts: Array | None = None) -> tuple[float, float]:
    """A sample's range, without the stragglers of a heavy tail."""
    how: dict[str, Any] = {"method": "nearest" if counts is None else "inverted_cdf"}
    low, lower, upper, high = np.quantile(
        sample, [0, 0.25, 0.75, 1], weights=counts, **how
    ).tolist()
    reach = _QUARTILE_REACH * (upper - lower) or math.inf
    return max(low, lower - reach), min(high, upper + reach)


def histogram(
    sample: Array, window: tuple[float, float], lattice: float = 0, times: Array | None = None
) -> tuple[Array, Array, Array]:
    """Edges, counts and densities across a window.

    Where values can only be multiples of `lattice`, every bin holds equally many of those.
    `times` says how often each value occurs.
    """
    low, high = map(float, window)
    n = len(sample) if times is None else int(times.sum())
    bins = min(round(2 * n ** (1 / 3)) + 3, 50)
    if lattice and (high - low) / lattice < 1e15:
        first, places = round(low / lattice), round((high - low) / lattice) + 1
        each = 1 if places <= 50 else math.ceil(places / bins)
        edges = lattice * (first - 0.5 + float(each) * np.arange(math.ceil(places / each) + 1))
    else:
        edges = np.linspace(low, high, bins + 1)
    edges = np.unique(edges)
    if len(edges) < 2:
        edges = edges[0] + max(64 * math.ulp(low), 1e-305) * np.array([-1, 1])
    counts = np.histogram(sample, edges, weights=times)[0]
    return edges, counts, counts / n / np.maximum(np.diff(edges), 1e-305)


class Histogram(NamedTuple):
    """Each bin holds its lower edge and not its upper. Stragglers are `below` or `above` all."""

    edges: list[float]
    counts: Array
    below: float = 0
    above: float = 0
    log: bool = False

    @classmethod
    def of(cls, sample: Frequencies, edges: list[float], log: bool = False) -> "Histogram":
        running = np.append(0, sample.cumulative)[sample.values.searchsorted(edges)]
        counts = np.diff(running, prepend=0, append=sample.total)
        counts = counts / sample.total if sample.are_shares else counts
        return cls(edges, counts[1:-1], counts[0].item(), counts[-1].item(), log)

    @property
    def is_even(self) -> bool:
        """Whether the bins look equally wide, so that heights can be counts."""
        widths = np.diff(self.edges)
        return self.log or bool(np.ptp(widths) <= widths.max() / 100)


def round_step(least: Fraction) -> Fraction:
    """The first of 1, 2, 5, 10… or of their tenths that is at least so large.

    >>> round_step(Fraction("0.31"))
    Fraction(1, 2)
    """
    unit = Fraction(10) ** (len(str(least.numerator)) - len(str(least.denominator)) - 1)
    return next(unit * k for k in (1, 2, 5, 10, 20, 50, 100) if unit * k >= least)


def bin_edges(
    sample: Frequencies,
    width: Fraction | float | None = None,
    start: Fraction | float | None = None,
    log: bool = False,
) -> list[float]:
    """Round edges that cover all but the stragglers of a heavy tail. `start` is one of them.

    >>> bin_edges(Frequencies.of([12, 15, 21, 22, 24, 30, 38, 9000]))
    [10, 15, 20, 25, 30, 35, 40]
    """
    if log:
        return _log_edges(sample)
    low, high = bulk(sample)
    step = as_typed(width) if width else _bin_width(sample, high - low)
    if width and (sample.exact[-1] - sample.exact[0]) / step < _MOST_CHOSEN:
        low, high = sample.exact[0], sample.exact[-1]
    # Whole numbers stand in the middle of their bars.
    is_counted = step == 1 and sample.exact.unit >= 1 and sample.exact.exact and not width
    origin = Fraction(is_counted, 2) if start is None else as_typed(start)
    first, last = (math.floor((end - origin) / step) for end in (low, high))
    if last - first >= MOST_BINS:
        least = plain(round_step((high - low) / (MOST_BINS - 1)))
        cause = f"That makes {last - first + 1:,} bins, and {MOST_BINS} can be drawn."
        raise InputError(WIDTH.name, f"{cause} Use a width of at least {least:g}.")
    return [plain(origin + k * step) for k in range(first, last + 2)]


def bulk(sample: Frequencies) -> tuple[Fraction, Fraction]:
    """The least and greatest values, without stragglers that would squeeze the rest into a bar."""
    least, greatest = sample.exact[0], sample.exact[-1]
    lower, _, upper = quartiles_of(sample, "hinges")
    if lower == upper:  # mostly one value, such as 0, so judge the spread by the others
        others = sample.exact.beyond(lower) != 0
        if np.count_nonzero(others) < 4:
            return least, greatest
        ends = quartiles_of(Frequencies.of(sample.values[others], sample.counts[others]), "hinges")
        lower, upper = min(lower, ends[0]), max(upper, ends[2])
    reach = Fraction(_QUARTILE_REACH) * (upper - lower)
    first, end = sample.place(lower - reach), sample.place(upper + reach, inclusive=True)
    low, high = sample.exact[first], sample.exact[end - 1]
    return (low, high) if 2 * (high - low) < greatest - least else (least, greatest)


def _bin_width(sample: Frequencies, span: Fraction) -> Fraction:
    size = len(sample.values) if sample.are_shares else sample.total
    bins = min(max(round(2.8 * size ** (1 / 3)), 5), _MOST_CHOSEN)  # rounding up takes a third off
    finest = sample.exact.unit if sample.exact.exact else Fraction(0)
    if span <= 15 * finest:
        return round_step(finest)
    # No narrower than floats can tell apart.
    blur = Fraction(64 * math.ulp(float(np.abs(sample.values[[0, -1]]).max())))
    return round_step(max(span / bins, finest, blur) if span else Fraction(1))


def _log_edges(sample: Frequencies) -> list[float]:
    """Values of 0 or less have no logarithm, and fall below the first edge."""
    positive = sample.values[sample.values > 0]
    if not len(positive):
        raise InputError("scale", "No value is above 0, so a log scale cannot show any.")
    low, high = np.log10(positive[[0, -1]]).tolist()
    bins = min(max(round(2 * sample.total ** (1 / 3)), 5), _MOST_CHOSEN)
    step = round_step(Fraction(max((high - low) / bins, 0.01)))
    first, last = math.floor(low / step) - 1, math.floor(high / step) + 2
    edges = np.array([10.0 ** plain(k * step) for k in range(first, last + 1)])
    start, end = edges.searchsorted(positive[[0, -1]], "right")
    return [*edges[start - 1 : end + 1].tolist()]
