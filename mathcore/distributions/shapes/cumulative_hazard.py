"""Distributions whose upper tail is exp(−H(x)), for a cumulative hazard H."""

import math
from abc import abstractmethod

import numpy as np

from mathcore.distributions.continuous import Continuous
from mathcore.distributions.special.arrays import Values, in_blocks


class CumulativeHazard(Continuous):
    support = 0.0, math.inf

    @abstractmethod
    def _hazard(self, x: Values) -> Values: ...

    @abstractmethod
    def _log_hazard(self, x: Values) -> Values:
        """log H(x), also where H underflows."""

    @abstractmethod
    def _from_hazard(self, hazard: Values) -> Values: ...

    def _tail(self, x: Values, upper: bool) -> Values:
        return np.exp(-self._hazard(x)) if upper else -np.expm1(-self._hazard(x))

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return -self._hazard(x) if upper else self._log_hazard(x)

    def _quantile(self, q: Values, upper: bool) -> Values:
        return self._from_hazard(-np.log(q) if upper else -np.log1p(-q))

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return in_blocks(self._from_hazard, rng.standard_exponential(size))
