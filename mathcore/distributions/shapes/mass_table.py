"""Discrete distributions whose tails have no closed form, and are added up."""

from abc import abstractmethod
from functools import cached_property

import numpy as np

from mathcore.distributions.discrete import Discrete
from mathcore.distributions.special.arrays import TINY, Values, patch


def _running_sums(masses: Values) -> Values:
    sums = np.add.accumulate(masses)
    if sums.size > 100:  # roundings pile up, so add back what each addition lost
        sums[1:] += np.add.accumulate(masses[1:] - np.diff(sums))
    return sums


class MassTable(Discrete):
    """One table holds every mass that a float can; beyond it, logarithms are added up."""

    @abstractmethod
    def _ratio(self, k: Values) -> Values:
        """P(X = k + 1) / P(X = k)."""

    @abstractmethod
    def _log_far_mass(self, k: Values) -> Values:
        """log P(X = k), however small."""

    @abstractmethod
    def _span(self) -> tuple[float, float, float]:
        """The table's first value, a value with nearly the greatest mass, and its last value."""

    @property
    def table_size(self) -> int:
        first, _, last = self._span()
        return int(last - first) + 1

    @cached_property
    def _first(self) -> float:
        return self._span()[0]

    @cached_property
    def _masses(self) -> Values:
        """From `_first` on, and then a 0, which is the tail above the last."""
        first, top, last = self._span()
        below, above = np.split(self._ratio(np.arange(first, last)), [int(top - first)])
        falling = np.divide.accumulate(np.append(1.0, below[::-1]))
        masses = np.concatenate([falling[::-1], above.cumprod(), [0.0]])
        return masses / masses.sum()

    @cached_property
    def _tails(self) -> tuple[Values, Values]:
        """The lower and the upper."""
        return _running_sums(self._masses[:-1]), _running_sums(self._masses[:0:-1])[::-1]

    def _look_up(self, column: Values, k: Values) -> Values:
        return column.take((k - self._first).astype(np.intp), mode="clip")

    def _pdf(self, k: Values) -> Values:
        masses = self._look_up(self._masses, k)
        return patch(masses, masses < TINY, lambda k: np.exp(self._log_far_mass(k)), k)

    def _logpdf(self, k: Values) -> Values:
        masses = self._look_up(self._masses, k)
        return patch(np.log(masses), masses < TINY, self._log_far_mass, k)

    def _tail(self, k: Values, upper: bool) -> Values:
        return self._look_up(self._tails[upper], k)

    def _log_far_tail(self, k: Values, upper: bool) -> Values:
        return np.vectorize(self._log_sum_outwards, otypes=[float])(k, upper)[()]

    def _log_sum_outwards(self, k: float, upper: bool) -> float:
        start, step, end = (k + 1, 1, self.support[1]) if upper else (k, -1, self.support[0])
        log_first = float(self._log_far_mass(np.float64(start)))
        log_total, log_term, length = 0.0, 0.0, 64
        while start != end and log_term > log_total - 45:
            values = start + step * np.arange(min(length, abs(end - start)))
            ratios = self._ratio(values) if upper else 1 / self._ratio(values - 1)
            log_terms = log_term + np.log(ratios).cumsum()
            log_total = np.logaddexp(log_total, np.logaddexp.reduce(log_terms))
            start, log_term, length = values[-1] + step, log_terms[-1], 4 * length
        return log_first + log_total

    def _guess(self, q: Values, upper: bool) -> Values:
        tails = self._tails[upper]
        place = (
            tails.size - tails[::-1].searchsorted(q, "right") if upper else tails.searchsorted(q)
        )
        return self._first + place
