"""What the stem-and-leaf, dot, cumulative and normal Q-Q plots of a sample show."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import special

from mathcore.descriptive.frequencies import Frequencies, plain
from mathcore.descriptive.histograms import bulk, round_step
from mathcore.descriptive.quantiles import quartiles_of
from mathcore.numerics.arrays import Array

MOST_LEAVES = 200
_FEWEST_SPLIT = 6  # values; fewer have no shape to show
_DOT_COLUMNS = 50


class StemAndLeaf(NamedTuple):
    """Stem 3 with leaf 4 is 34 times `unit`. Further digits are `cut` off, not rounded."""

    rows: list[tuple[str, list[int]]]
    unit: Fraction
    cut: bool
    low: list[float]  # stragglers, which would need many empty stems
    high: list[float]
    lines: int  # to each stem


def stem_and_leaf(sample: Frequencies) -> StemAndLeaf | None:
    """None if there are too many values to write out.

    >>> stem_and_leaf(Frequencies.of([12, 15, 15, 31, 47])).rows
    [('1', [2, 5, 5]), ('2', []), ('3', [1]), ('4', [7])]
    """
    if sample.are_shares or sample.total > MOST_LEAVES:
        return None
    (low, high), most = bulk(sample), max(12, round(2.5 * math.sqrt(sample.total)))
    values = [sample.ranked(rank) for rank in range(1, sample.total + 1)]
    finest = sample.exact.unit if sample.exact.exact else (high - low) / 1000 or Fraction(1)
    unit = Fraction(10) ** math.floor(math.log10(finest) + 1e-9)
    unit /= next((k for k in (1, 10, 100) if not finest * k % unit), 10)  # 1/4 has two places
    while high - low > 10 * unit * most:
        unit *= 10
    # Too few stems would show no shape, so each is then split in two or in five.
    each = next((k for k in (10, 5) if high - low >= 2.5 * k * unit), 2 if high > low else 10)
    each = 10 if sample.total < _FEWEST_SPLIT else each

    def line(value: Fraction) -> int:
        place = int(abs(value) // unit) // each
        return -1 - place if value < 0 else place

    leaves: dict[int, list[int]] = {k: [] for k in range(line(low), line(high) + 1)}
    for value in (x for x in values if low <= x <= high):
        leaves[line(value)].append(int(abs(value) // unit) % 10)
    rows = [("−" * (k < 0) + str(max(k, -1 - k) * each // 10), row) for k, row in leaves.items()]
    outside = [plain(x) for x in values if x < low], [plain(x) for x in values if x > high]
    return StemAndLeaf(rows, unit, any(x % unit for x in values), *outside, 10 // each)


def without_stragglers(sample: Frequencies) -> Frequencies:
    low, high = bulk(sample)
    kept = slice(sample.place(low), sample.place(high, inclusive=True))
    exact = replace(sample.exact, steps=sample.exact.steps[kept])
    return replace(sample, values=sample.values[kept], exact=exact, counts=sample.counts[kept])


def dot_stacks(sample: Frequencies) -> tuple[Array, Array, float]:
    """The places and heights of the stacks of a dot plot, and what values were rounded to, or 0."""
    span = float(sample.values[-1] - sample.values[0])
    if len(sample.values) < 2 or np.diff(sample.values).min() * _DOT_COLUMNS >= span:
        return sample.values, sample.counts, 0
    step = float(round_step(Fraction(span / _DOT_COLUMNS / 1.5)))
    columns, places = np.unique(np.floor(sample.values / step + 0.5), return_inverse=True)
    moved = not np.allclose(columns[places] * step, sample.values, rtol=1e-12, atol=0)
    return columns * step, np.bincount(places, sample.counts).astype(int), step * moved


def normal_scores(count: int, most: int) -> tuple[Array, Array]:
    """At most about `most` places in a sorted sample, from 0, and the normal quantile of each.

    Those kept are evenly spread along the normal axis, so the far tails are there in full.
    """
    offset = 3 / 8 if count <= 10 else 1 / 2  # as R's qqnorm has it
    if count > most:
        edge = special.ndtri(0.5 / count)
        spread = special.ndtr(np.linspace(edge, -edge, most)) * count
        ranks = np.unique(spread.astype(int).clip(0, count - 1))
    else:
        ranks = np.arange(count)
    return ranks, special.ndtri((ranks + 1 - offset) / (count + 1 - 2 * offset))


def normal_quantiles(sample: Frequencies, most: int) -> tuple[Array, Array, Array]:
    """The points of a normal Q-Q plot, and the heights of the line through its quartiles."""
    ranks, scores = normal_scores(sample.total, most)
    values = sample.values[sample.cumulative.searchsorted(ranks + 1)]
    lower, _, upper = map(float, quartiles_of(sample, "interpolated"))
    slope = (upper - lower) / (2 * special.ndtri(0.75))
    return scores, values, (lower + upper) / 2 + slope * scores


def cumulative_shares(sample: Frequencies, most: int) -> tuple[Array, Array]:
    """Values, each with the share that is no greater. Of many, some at even steps of each."""
    places, shares = np.arange(len(sample.values)), sample.cumulative / sample.total
    if len(places) > most:
        low, high = map(float, bulk(sample))
        up = shares.searchsorted(np.linspace(0, 1, most // 2))
        across = sample.values.searchsorted(np.linspace(low, high, most // 2))
        places = np.unique(np.r_[up, across, across - 1].clip(0, len(places) - 1))
    return sample.values[places], shares[places]
