"""Ranks, pairs in and out of order, and how both fall out when the order is due to chance."""

from functools import cache
from typing import NamedTuple

import numpy as np

from mathcore.numerics.arrays import Array


def codes_of(values: Array) -> Array:
    """Each value's place among the different values, from 0."""
    return np.unique(values, return_inverse=True)[1]


def mid_ranks(codes: Array, counts: Array) -> Array:
    """Ranks from 1, where tied values share the mean of theirs.

    >>> mid_ranks(codes_of([30, 10, 30]), np.ones(3)).tolist()
    [2.5, 1.0, 2.5]
    """
    ties = np.bincount(codes, counts)
    return np.asarray((ties.cumsum() - (ties - 1) / 2)[codes])


class PairCounts(NamedTuple):
    """Of all pairs of cases. `x_ties` and `y_ties` are the sizes of the groups of equal values."""

    n: float
    concordant: float
    discordant: float
    x_ties: Array
    y_ties: Array

    @classmethod
    def of(cls, x: Array, y: Array, counts: Array) -> "PairCounts":
        """From the codes of each column."""
        size = int(y.max()) + 1
        cells, places = np.unique(x.astype(np.int64) * size + y, return_inverse=True)
        both, ties = np.bincount(places, counts), [np.bincount(each, counts) for each in (x, y)]
        n, discordant = float(counts.sum()), _inversions(cells % size, both)
        untied = pairs(n) - pairs(ties[0]) - pairs(ties[1]) + pairs(both)
        return cls(n, untied - discordant, discordant, *ties)

    @property
    def variance(self) -> float:
        """Of concordant minus discordant, if the columns are independent."""
        n, groups = self.n, (self.x_ties, self.y_ties)
        spread = [float((t * (t - 1) * (2 * t + 5)).sum()) for t in (np.array(n), *groups)]
        triples = [float((t * (t - 1) * (t - 2)).sum()) for t in groups]
        return (
            (spread[0] - spread[1] - spread[2]) / 18
            + pairs(self.x_ties) * pairs(self.y_ties) / pairs(n)
            + triples[0] * triples[1] / (9 * n * (n - 1) * (n - 2))
        )


def pairs(sizes: Array | float) -> float:
    """How many pairs there are within groups of these sizes."""
    return float(np.sum(sizes * (sizes - 1))) / 2


def _inversions(codes: Array, counts: Array) -> float:
    """The pairs whose larger comes first, each found at the highest bit where they differ."""
    total = 0.0
    for bit in reversed(range(int(codes.max()).bit_length())):
        is_set = (codes >> bit & 1).astype(bool)
        held = counts * is_set
        before = held.cumsum() - held
        # Codes that agree in their higher bits lie together, still in their first order.
        starts = np.diff(codes >> (bit + 1), prepend=-1) != 0
        total += float((before - np.maximum.accumulate(before * starts)) @ (counts - held))
        order = np.argsort(is_set, kind="stable")
        codes, counts = codes[order], counts[order]
    return total


@cache
def discordance_chances(n: int) -> Array:
    """The chance of 0, 1, 2… discordant pairs among n cases in random order."""
    chances = np.ones(1)
    for k in range(2, n + 1):
        chances = np.convolve(chances, np.full(k, 1 / k))
    return chances


@cache
def rank_gap_chances(n: int) -> Array:
    """The chance of each sum of squared differences between two random rankings of n cases."""
    sums = {0: np.eye(1, n * (n * n - 1) // 3 + 1)[0]}  # by the set of ranks that are used up
    for place in range(n):
        before, sums = sums, {}
        for used, chances in before.items():
            for rank in (rank for rank in range(n) if not used >> rank & 1):
                moved = np.roll(chances, (place - rank) ** 2) / (n - place)
                sums[used | 1 << rank] = sums.get(used | 1 << rank, 0) + moved
    return np.asarray(sums[2**n - 1])
