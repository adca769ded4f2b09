"""The Cauchy distribution."""

import math
from dataclasses import replace

import numpy as np

from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.location_scale import LocationScale
from mathcore.distributions.shared_params import LOCATION, SCALE, multiple_of_scale
from mathcore.distributions.special.arrays import Values, log1p_square, log_size, patch
from mathcore.params import POSITIVE, Param


class Cauchy(LocationScale):
    story = (
        "Where a beam of light, pointed at a random angle, hits a long straight wall. Its tails "
        "are so heavy that it has no mean: averaging more values does not settle the average."
    )
    synonyms = "Lorentz"
    params = (replace(LOCATION, symbol="m"), SCALE)
    alternatives = (
        multiple_of_scale(
            Param("fwhm", "w", "Full width at half maximum", POSITIVE, typical=(0.2, 20)),
            2,
            r"\frac{$fwhm}{2}",
        ),
    )
    examples = {
        "The standard Cauchy": example(
            "|X| > 2", "-1, 0, 1, 10", "0.25, 0.75, 0.975", location=0, scale=1
        ),
        "A spectral line at 589 nm": example(
            "588 < X < 590", "588, 589, 590", "0.05, 0.95", location=589, scale=0.3
        ),
    }
    related = {
        "t": "The standard Cauchy is Student's t with 1 degree of freedom.",
        "normal": "The ratio of two independent standard normal variables is Cauchy.",
    }
    in_scipy = "cauchy(loc=$location, scale=$scale)"
    in_r = "cauchy(location = $location, scale = $scale)"

    def _logpdf(self, x: Values) -> Values:
        at_peak = -math.log(math.pi) - math.log(self.scale)
        return at_peak - log1p_square(x, self.location, self.scale)

    def _tail(self, x: Values, upper: bool) -> Values:
        return np.arctan2(self.scale, x - self.location if upper else self.location - x) / math.pi

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return -math.log(math.pi) - log_size(x, self.location, self.scale)

    def _quantile(self, q: Values, upper: bool) -> Values:
        # Near 0 and 1 the tangent is at its pole, so there it is taken as a cotangent.
        offset = self.scale * np.tan(math.pi * (q - 0.5))
        small = np.minimum(q, 1 - q)
        offset = patch(offset, small < 0.01, self._far_offset, small, q)
        return self.location - offset if upper else self.location + offset

    def _far_offset(self, small: Values, q: Values) -> Values:
        return np.copysign(self.scale / np.tan(math.pi * small), q - 0.5)

    def _moments(self) -> Moments:
        return Moments(None, None, None, None)

    def _moment_note(self) -> str:
        return "Both tails are so heavy that the mean and every higher moment are undefined."

    def _formulas(self) -> Formulas:
        angle = r"\frac{1}{\pi} \cdot \arctan\left(\frac{$x - $location}{$scale}\right)"
        return Formulas(
            pdf=r"\frac{$scale}{\pi \cdot \left($scale^2 + ($x - $location)^2\right)}",
            cdf=r"\frac{1}{2} + " + angle,
            sf=r"\frac{1}{2} - " + angle,
            icdf=r"$location + $scale \cdot \tan\left(\pi \cdot ($q - 0.5)\right)",
        )
