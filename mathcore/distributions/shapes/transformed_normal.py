"""Distributions that an increasing function turns into the standard normal."""

from abc import abstractmethod

import numpy as np
from scipy import special

from mathcore.distributions.continuous import Continuous
from mathcore.distributions.inputs import elementwise
from mathcore.distributions.special.arrays import LOG_ROOT_2PI, Values, in_blocks, patch


class TransformedNormal(Continuous):
    @abstractmethod
    def _to_z(self, x: Values) -> Values: ...

    @abstractmethod
    def _from_z(self, z: Values) -> Values: ...

    @abstractmethod
    def _log_slope(self, x: Values) -> Values:
        """log dz/dx."""

    @elementwise("x")
    def z_score(self, x: Values) -> Values:
        """The standard normal value with the same CDF, for x inside the support."""
        return self._to_z(x)

    def _logpdf(self, x: Values) -> Values:
        z = self._to_z(x)
        return -0.5 * z * z + (self._log_slope(x) - LOG_ROOT_2PI)

    def _logpdf_at_end(self, end: float) -> float:
        return -np.inf

    def _tail(self, x: Values, upper: bool) -> Values:
        z = -self._to_z(x) if upper else self._to_z(x)
        # SciPy gives 0 a little before the floats run out.
        return patch(special.ndtr(z), z < -37, lambda z: np.exp(special.log_ndtr(z)), z)

    def _log_tail(self, x: Values, upper: bool) -> Values:
        return special.log_ndtr(-self._to_z(x) if upper else self._to_z(x)) + 0.0

    def _quantile(self, q: Values, upper: bool) -> Values:
        return self._from_z(-special.ndtri(q) if upper else special.ndtri(q))

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return in_blocks(self._from_z, rng.standard_normal(size))
