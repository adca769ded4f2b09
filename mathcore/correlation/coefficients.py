"""Pearson's, Spearman's and Kendall's coefficients, of cases that may have weights."""

import math
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from mathcore.descriptive.frequencies import whole_weights
from mathcore.inference import ranks
from mathcore.numerics.arrays import Array, Data, Floats
from mathcore.numerics.decimals import Scaled
from mathcore.params import Option

METHOD = Option(
    "method",
    "Method",
    {"pearson": "Pearson’s r", "spearman": "Spearman’s rank", "kendall": "Kendall’s tau-b"},
)
SYMBOLS = {"pearson": "r", "spearman": "r_s", "kendall": r"\tau_b"}
LARGEST = 1e100
_PERFECT = 1e-29  # of 1 − r², which rounding alone can leave


@dataclass(frozen=True, eq=False)
class Column:
    """The cells of one column, each of which stands for so many cases."""

    values: Array
    counts: Floats

    @cached_property
    def codes(self) -> Array:
        return ranks.codes_of(self.values)

    @cached_property
    def ranked(self) -> "Column":
        return Column(ranks.mid_ranks(self.codes, self.counts), self.counts)

    @cached_property
    def centred(self) -> tuple[float, Floats]:
        """The mean, and the deviations from it, which lose nothing to shared leading digits."""
        exact = Scaled.of(self.values)
        gaps = exact.beyond(exact[0])
        shift = float(gaps @ self.counts / self.counts.sum())
        return float(exact[0] + Fraction(shift)), gaps - shift

    @cached_property
    def direction(self) -> Floats | None:
        """The weighted deviations as a vector of length 1; None if there are none."""
        gaps = self.centred[1]
        if not (size := np.abs(gaps).max()):
            return None
        scaled = gaps / size * np.sqrt(self.counts)
        return np.asarray(scaled / math.sqrt(scaled @ scaled))

    def take(self, kept: Array, with_codes: bool) -> "Column":
        if kept.all():
            return self
        part = Column(self.values[kept], self.counts[kept])
        if with_codes:  # sorting again for each pair would take most of the time
            vars(part)["codes"] = self.codes[kept]
        return part


def coefficient(x: Column, y: Column, method: str) -> float | None:
    if len(x.values) < 2:
        return None
    if method == "kendall":
        return tau_b(ranks.PairCounts.of(x.codes, y.codes, x.counts))
    u, v = ((each.ranked if method == "spearman" else each).direction for each in (x, y))
    if u is None or v is None:
        return None
    r = min(max(float(u @ v), -1.0), 1.0)
    if abs(r) > 1 - 1e-12 and unexplained(u, v) < _PERFECT:
        return math.copysign(1, r)
    return 0.0 if abs(r) < 2e-16 else r


def unexplained(u: Floats, v: Floats) -> float:
    """1 − r², without the cancelling that would spoil it near r = ±1."""
    return float(np.square(u - v).sum() * np.square(u + v).sum()) / 4


def tau_b(found: ranks.PairCounts) -> float | None:
    room = math.prod(ranks.pairs(found.n) - ranks.pairs(t) for t in (found.x_ties, found.y_ties))
    return (found.concordant - found.discordant) / math.sqrt(room) if room > 0 else None


def case_weights(counts: Data | None, length: int, shares: bool) -> tuple[Floats, bool]:
    if counts is None:
        return np.ones(length), False
    weights, shares = whole_weights(counts, length, shares)
    return weights.astype(float), shares
