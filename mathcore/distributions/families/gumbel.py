"""The Gumbel distribution, for maxima."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.location_scale import LocationScale
from mathcore.distributions.shared_params import LOCATION, SCALE, sd_for_scale
from mathcore.distributions.special.arrays import HUGE, Values

_VARIANCE = math.pi**2 / 6


class Gumbel(LocationScale):
    story = (
        "The largest of many independent values, such as a river's highest level in a year. "
        "Its 0.99 quantile is what engineers call the hundred-year flood."
    )
    synonyms = "extreme value"
    params = (LOCATION, replace(SCALE, symbol=r"\beta"))
    alternatives = (sd_for_scale(math.sqrt(_VARIANCE), r"\frac{$sd \cdot \sqrt{6}}{\pi}"),)
    examples = {
        "A river's yearly peak, in metres": example(
            "X > 6", "3, 4, 6", "0.5, 0.9, 0.99", location=3.5, scale=0.6
        ),
        "The standard Gumbel": example(
            "X <= 0", "-1, 0, 2", "0.05, 0.5, 0.95", location=0, scale=1
        ),
    }
    related = {
        "weibull": "If X is Gumbel, then exp(−X) is Weibull.",
        "logistic": "The difference of two independent copies of a Gumbel variable is logistic.",
    }
    in_scipy = "gumbel_r(loc=$location, scale=$scale)"

    def _logpdf(self, x: Values) -> Values:
        z = np.maximum(self._z(x), -HUGE)  # so that the exponential always wins
        return -z - np.exp(-z) - math.log(self.scale)

    def _tail(self, x: Values, upper: bool) -> Values:
        log_lower = -np.exp(-self._z(x))
        return -np.expm1(log_lower) if upper else np.exp(log_lower)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return -self._z(x) if upper else -np.exp(-self._z(x))

    def _quantile(self, q: Values, upper: bool) -> Values:
        return self.location - self.scale * np.log(-np.log1p(-q) if upper else -np.log(q))

    def _moments(self) -> Moments:
        return self._stretched(np.euler_gamma, _VARIANCE, 2 * special.zeta(3) / _VARIANCE**1.5, 2.4)

    def _formulas(self) -> Formulas:
        decay = r"e^{-($x - $location) / $scale}"
        cdf = rf"\exp\left(-{decay}\right)"
        return Formulas(
            pdf=rf"\frac{{1}}{{$scale}} \cdot {decay} \cdot {cdf}",
            cdf=cdf,
            mean=r"$location + \gamma \cdot $scale",
            variance=r"\frac{\pi^2 \cdot $scale^2}{6}",
            icdf=r"$location - $scale \cdot \ln(-\ln $q)",
            glossary="γ is Euler’s constant, about 0.5772.",
        )
