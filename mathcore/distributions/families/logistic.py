"""The logistic distribution."""

import math

import numpy as np

from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.location_scale import LocationScale
from mathcore.distributions.shared_params import LOCATION, SCALE, sd_for_scale
from mathcore.distributions.special.arrays import Values, patch

_VARIANCE = math.pi**2 / 3


class Logistic(LocationScale):
    story = (
        "A bell curve with slightly heavier tails than the normal, whose CDF is the S-curve of "
        "logistic regression. Chess uses it to turn a gap in rating into a chance of winning."
    )
    params = (LOCATION, SCALE)
    alternatives = (sd_for_scale(math.sqrt(_VARIANCE), r"\frac{$sd \cdot \sqrt{3}}{\pi}"),)
    examples = {
        "The standard logistic": example(
            "X <= 1", "-2, 0, 1", "0.1, 0.5, 0.9", location=0, scale=1
        ),
        "A chess player 200 points ahead": example(
            "X > 0", "0, 200, 400", "0.25, 0.75", location=200, scale=173.7
        ),
    }
    related = {
        "normal": "The normal has nearly the same shape, with lighter tails.",
        "gumbel": "The difference of two independent copies of a Gumbel variable is logistic.",
    }
    in_scipy = "logistic(loc=$location, scale=$scale)"
    in_r = "logis(location = $location, scale = $scale)"

    def _logpdf(self, x: Values) -> Values:
        size = abs(self._z(x))
        return -size - 2 * np.log1p(np.exp(-size)) - math.log(self.scale)

    def _tail(self, x: Values, upper: bool) -> Values:
        z = -self._z(x) if upper else self._z(x)
        return patch(1 / (1 + np.exp(-z)), z < -700, np.exp, z)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return -abs(self._z(x))

    def _quantile(self, q: Values, upper: bool) -> Values:
        z = patch(np.log(q / (1 - q)), abs(q - 0.5) < 0.01, lambda q: 2 * np.arctanh(2 * q - 1), q)
        return self.location + (-self.scale if upper else self.scale) * z

    def _moments(self) -> Moments:
        return self._stretched(0, _VARIANCE, 0, 1.2)

    def _formulas(self) -> Formulas:
        decay = r"e^{-($x - $location) / $scale}"
        return Formulas(
            pdf=rf"\frac{{{decay}}}{{$scale \cdot \left(1 + {decay}\right)^2}}",
            cdf=rf"\frac{{1}}{{1 + {decay}}}",
            sf=r"\frac{1}{1 + e^{($x - $location) / $scale}}",
            mean="$location",
            variance=r"\frac{\pi^2 \cdot $scale^2}{3}",
            icdf=r"$location + $scale \cdot \ln\frac{$q}{1 - $q}",
        )
