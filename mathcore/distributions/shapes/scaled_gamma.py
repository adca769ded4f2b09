"""The gamma distribution's calculations, for it and its special cases."""

import math

import numpy as np
from scipy import special

from mathcore.distributions.continuous import Continuous, log_density_at_zero
from mathcore.distributions.metadata import Moments
from mathcore.distributions.special import gamma
from mathcore.distributions.special.arrays import Values, floats


def standard_quantile(shape: float, q: Values, upper: bool) -> Values:
    return special.gammainccinv(shape, q) if upper else special.gammaincinv(shape, q)


def is_mild(*shapes: float) -> bool:
    """Whether SciPy's inverse functions are known to be right for these shapes."""
    return min(shapes) >= 0.5 and max(shapes) <= 500


class ScaledGamma(Continuous):
    """A family sets `shape` and `rate`, as parameters or in `_prepare`."""

    support = 0.0, math.inf
    shape: float
    rate: float

    def _standard(self, x: Values) -> tuple[float, Values, Values]:
        return self.shape, self.rate * x, np.log(x) + math.log(self.rate)

    def _logpdf(self, x: Values) -> Values:
        return gamma.log_density(*self._standard(x)) + math.log(self.rate)

    def _logpdf_at_end(self, end: float) -> float:
        return log_density_at_zero(self.shape, math.log(self.rate))

    def _tail(self, x: Values, upper: bool) -> Values:
        return gamma.tail(*self._standard(x), upper)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return gamma.log_far_tail(*self._standard(x), upper)

    def _guess(self, q: Values, upper: bool) -> Values:
        return standard_quantile(self.shape, q, upper) / self.rate

    def _trusts_guess(self) -> bool:
        return is_mild(self.shape)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return rng.standard_gamma(self.shape, size) / self.rate

    def _moments(self) -> Moments:
        shape, rate = floats(self.shape, self.rate)
        root = np.sqrt(shape)
        return Moments(shape / rate, shape / rate / rate, 2 / root, 6 / shape, root / rate)

    def _peak(self) -> float:
        return max(self.shape - 1, 0) / self.rate
