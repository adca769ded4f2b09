"""Distributions on the whole line that are one fixed shape, moved and stretched."""

import math

from mathcore.distributions.continuous import Continuous
from mathcore.distributions.metadata import Moments
from mathcore.distributions.special.arrays import Values, standardise
from mathcore.numerics.floats import net


class LocationScale(Continuous):
    location: float
    scale: float

    def _z(self, x: Values) -> Values:
        return standardise(x, self.location, self.scale)

    def _stretched(self, mean: float, variance: float, skewness: float, excess: float) -> Moments:
        """The moments, from those of the standard shape."""
        centre = net(self.location, self.scale * mean)
        sd = self.scale * math.sqrt(variance)
        return Moments(centre, variance * self.scale * self.scale, skewness, excess, sd)

    def _peak(self) -> float:
        return self.location
