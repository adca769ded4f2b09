"""Discrete distributions whose tails have no closed form, and are added up."""

from abc import abstractmethod
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mathcore.distributions.discrete import Discrete
from mathcore.distributions.special.arrays import TINY, Values, patch


class _Table(NamedTuple):
    first: float
    masses: Values  # and a 0 after them, which is the tail above the last
    tails: dict[bool, Values]  # by `upper`, each added up when it is first needed


def _running_sums(masses: Values) -> Values:
    sums = np.add.accumulate(masses)
    if sums.size > 100:  # roundings pile up, so add back what each addition lost
        sums[1:] += np.add.accumulate(masses[1:] - np.diff(sums))
    return sums


class Summed(Discrete):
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
    def _table(self) -> _Table:
        first, top, last = self._span()
        ratios = self._ratio(np.arange(first, last))
        middle = int(top - first)
        masses = np.zeros(ratios.size + 2)
        masses[:middle], masses[middle] = ratios[:middle], 1.0
        np.multiply.accumulate(ratios[middle:], out=masses[middle + 1 : -1])
        np.divide.accumulate(masses[middle::-1], out=masses[middle::-1])
        masses /= np.add.reduce(masses)
        return _Table(first, masses, {})

    def _tails(self, upper: bool) -> Values:
        _, masses, tails = self._table
        if upper not in tails:
            tails[upper] = (
                _running_sums(masses[:0:-1])[::-1] if upper else _running_sums(masses[:-1])
            )
        return tails[upper]

    def _look_up(self, column: Values, k: Values) -> Values:
        if not k.ndim:
            return column[min(max(int(k) - int(self._table.first), 0), column.size - 1)]
        return column.take((k - self._table.first).astype(np.intp), mode="clip")

    def _pdf(self, k: Values) -> Values:
        masses = self._look_up(self._table.masses, k)
        return patch(masses, masses < TINY, lambda k: np.exp(self._log_far_mass(k)), k)

    def _logpdf(self, k: Values) -> Values:
        masses = self._look_up(self._table.masses, k)
        return patch(np.log(masses), masses < TINY, self._log_far_mass, k)

    def _tail(self, k: Values, upper: bool) -> Values:
        return self._look_up(self._tails(upper), k)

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
        tails = self._tails(upper)
        place = (
            tails.size - tails[::-1].searchsorted(q, "right") if upper else tails.searchsorted(q)
        )
        return self._table.first + place
