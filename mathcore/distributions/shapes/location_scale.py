"""Distributions on the whole line that are one fixed shape, moved and stretched."""

import math

import numpy as np

from mathcore.distributions.continuous import Continuous
from mathcore.distributions.description import Moments
from mathcore.distributions.numerics.arrays import Values


class LocationScale(Continuous):
    support_kind = "real"
    location: float
    scale: float

    def _z(self, x: Values) -> Values:
        return (x - self.location) / self.scale

    def _log_abs_z(self, x: Values) -> Values:
        """log |z|, also where z overflows."""
        return np.log(abs(x / 2 - self.location / 2)) + (math.log(2) - math.log(self.scale))

    def _stretched(self, mean: float, variance: float, skewness: float, excess: float) -> Moments:
        """The moments, from those of the standard shape."""
        centre = self.location + self.scale * mean
        sd = self.scale * math.sqrt(variance)
        return Moments(centre, variance * self.scale * self.scale, skewness, excess, sd)

    def _peak(self) -> float:
        return self.location
