"""A sample as a frequency table, from which every descriptive statistic is worked out."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from mathcore.errors import InputError
from mathcore.numerics.arrays import Array, Data, Floats, as_array
from mathcore.numerics.decimals import Scaled

_LARGEST = 1e100  # so that squares stay within a float
_LARGEST_TOTAL = 1e15
_MOST_ONE_BY_ONE = 1000


def plain(number: Fraction) -> float:
    """Statistics are read as decimals: 54.75, not 219/4. A whole one keeps all its digits."""
    return int(number) if number.denominator == 1 and abs(number) < 2**63 else float(number)


@dataclass(frozen=True, eq=False)
class Frequencies:
    """The different values, rising, and how often each occurs.

    >>> found = Frequencies.of([3, 1, 3, 0.5])
    >>> found.values.tolist(), found.counts.tolist(), found.ranked(3), found.mean
    ([0.5, 1.0, 3.0], [1, 1, 2], Fraction(3, 1), Fraction(15, 8))
    """

    values: Floats
    exact: Scaled
    counts: Array  # whole numbers; shares are scaled up until they are
    are_shares: bool = False  # the size of the sample is then unknown

    @classmethod
    def of(cls, values: Data, counts: Data | None = None, shares: bool = False) -> "Frequencies":
        """Counts that are not all whole are `shares`. A value that never occurs is left out."""
        given = as_array(values, "values", largest=_LARGEST, exact=True)
        if counts is None:
            distinct, times = np.unique(given, return_counts=True)
        else:
            each, shares = whole_weights(counts, len(given), shares)
            distinct, places = np.unique(given[each > 0], return_inverse=True)
            times = np.bincount(places, each[each > 0]).astype(np.int64)
        return cls(distinct.astype(float), Scaled.of(distinct), times, shares)

    @cached_property
    def cumulative(self) -> Array:
        return self.counts.cumsum()

    @property
    def total(self) -> int:
        return int(self.cumulative[-1])

    @property
    def n(self) -> int | None:
        return None if self.are_shares else self.total

    @property
    def weights(self) -> Array:
        """The counts, or shares that add up to 1."""
        return self.counts / self.total if self.are_shares else self.counts

    def ranked(self, rank: int) -> Fraction:
        """The value in this place of the sorted sample, from 1."""
        return self.exact[int(self.cumulative.searchsorted(rank))]

    def place(self, point: Fraction, inclusive: bool = False) -> int:
        """How many different values lie below a point, or if `inclusive`, no higher."""
        gaps = self.exact.beyond(point) if self.exact.exact else self.values - float(point)
        return int(np.count_nonzero(gaps <= 0 if inclusive else gaps < 0))

    def below(self, point: Fraction, inclusive: bool = False) -> int:
        return int(self.counts[: self.place(point, inclusive)].sum())

    def repeated(self, places: Array, most: int) -> list[float]:
        """The first values at these places, each as often as it occurs."""
        times = 1 if self.are_shares else self.counts[places[:most]].clip(max=most)
        places = places[:most].repeat(times)[:most]
        if self.exact.steps.dtype == object or np.abs(self.values[[0, -1]]).max() >= 2**53:
            return [plain(self.exact[at]) for at in places.tolist()]
        return [int(x) if x.is_integer() else x for x in self.values[places].tolist()]

    @cached_property
    def mean(self) -> Fraction:
        if self._is_short:
            return Fraction(self._power_sum(1), self.total) * self.exact.unit
        middle = self.ranked(self.total // 2 + 1)  # near the mean, so that little cancels
        return middle + Fraction((self.exact.beyond(middle) * self.counts).sum()) / self.total

    @cached_property
    def squares(self) -> Fraction:
        """The sum of the squared deviations from the mean."""
        if self._is_short:
            return self._power_sum(2) * self.exact.unit**2 - self.total * self.mean**2
        return self.deviation_sum(2)

    def deviation_sum(self, power: int) -> Fraction:
        """The sum of the deviations from the mean, each to the power 2 or 3."""
        if self._is_short and power == 3:
            cubes = self._power_sum(3) * self.exact.unit**3
            return cubes - 3 * self.mean * self.squares - self.total * self.mean**3
        gaps, size = self._deviations
        terms = gaps * gaps * self.counts
        return Fraction((terms * gaps if power == 3 else terms).sum()) * Fraction(size) ** power

    @cached_property
    def _deviations(self) -> tuple[Floats, float]:
        """Over the largest, so that no power underflows; and that largest."""
        gaps = self.exact.beyond(self.mean)
        size = float(max(-gaps[0], gaps[-1])) or 1.0
        return gaps / size, size

    @property
    def _is_short(self) -> bool:
        return self.exact.exact and len(self.values) <= _MOST_ONE_BY_ONE

    def _power_sum(self, power: int) -> int:
        steps = self.exact.steps
        if max(-int(steps[0]), int(steps[-1])) ** power * self.total < 2**63:
            return int(steps**power @ self.counts)
        pairs = zip(steps.tolist(), self.counts.tolist(), strict=True)
        return int(sum(step**power * count for step, count in pairs))


def whole_weights(counts: Data, length: int, shares: bool) -> tuple[Array, bool]:
    """Whole numbers in the proportions of the counts, and whether those were shares."""
    given = as_array(counts, "count", largest=_LARGEST)
    if len(given) != length:
        raise InputError("count", f"There are {length:,} values, and {len(given):,} frequencies.")
    if given.min() < 0:
        raise InputError("count", f"A frequency cannot be negative, as {given.min():g} is.")
    if not given.any():
        raise InputError("count", "Every frequency is 0, so there is nothing to describe.")
    if not (shares or (given % 1).any()):
        if given.sum() > _LARGEST_TOTAL:
            raise InputError("count", f"The frequencies may add up to {_LARGEST_TOTAL:g} at most.")
        return given.astype(np.int64), False
    decimals = Scaled.of(given)
    if decimals.exact and float(decimals.steps.astype(float).sum()) <= _LARGEST_TOTAL:
        return decimals.steps.astype(np.int64), True
    return np.ceil(given / given.sum() * _LARGEST_TOTAL).astype(np.int64), True


def case_counts(counts: Data, length: int) -> Array:
    """Whole numbers from 1 up, for a method that needs the number of cases."""
    whole, are_shares = whole_weights(counts, length, False)
    if are_shares or not whole.all():
        raise InputError("count", "Each frequency must be a whole number of cases, from 1 up.")
    return whole
