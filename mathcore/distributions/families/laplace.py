"""The Laplace distribution."""

import math
from dataclasses import replace

import numpy as np

from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.location_scale import LocationScale
from mathcore.distributions.shared_params import (
    LOCATION,
    RATE_FOR_SCALE,
    SCALE,
    sd_for_scale,
)
from mathcore.distributions.special.arrays import LOG_2, Values


class Laplace(LocationScale):
    story = (
        "Two exponential tails set back to back, with a sharp peak between them. It suits errors "
        "that are usually small but sometimes large, such as daily changes in a share price."
    )
    synonyms = "double exponential"
    params = (LOCATION, replace(SCALE, symbol="b"))
    alternatives = (RATE_FOR_SCALE, sd_for_scale(math.sqrt(2), r"\frac{$sd}{\sqrt{2}}"))
    examples = {
        "A daily price change, in per cent": example(
            "|X| > 2", "-2, 0, 1", "0.01, 0.5, 0.99", location=0, scale=0.8
        ),
        "A count blurred for privacy": example(
            "115 < X < 125", "115, 120, 125", "0.025, 0.975", location=120, scale=2
        ),
    }
    related = {
        "exponential": "The distance of a Laplace variable from its centre is exponential.",
        "normal": "The normal has a rounded peak and much lighter tails.",
    }
    in_scipy = "laplace(loc=$location, scale=$scale)"

    def _logpdf(self, x: Values) -> Values:
        return -abs(self._z(x)) - (LOG_2 + math.log(self.scale))

    def _tail(self, x: Values, upper: bool) -> Values:
        z = self._z(x)
        beyond = 0.5 * np.exp(-abs(z))
        return abs(((z > 0) != upper) - beyond)  # 1 − beyond on the near side of the peak

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return -abs(self._z(x)) - LOG_2

    def _quantile(self, q: Values, upper: bool) -> Values:
        z = np.copysign(np.log(2 * np.minimum(q, 1 - q)), q - 0.5)
        return self.location + (-self.scale if upper else self.scale) * z

    def _moments(self) -> Moments:
        return self._stretched(0, 2, 0, 3)

    def _formulas(self) -> Formulas:
        decay = r"e^{-|$x - $location| / $scale}"
        area = rf"\frac{{\operatorname{{sgn}}($x - $location)}}{{2}} \cdot \left(1 - {decay}\right)"
        return Formulas(
            pdf=r"\frac{1}{2 \cdot $scale} \cdot " + decay,
            cdf=r"\frac{1}{2} + " + area,
            sf=r"\frac{1}{2} - " + area,
            mean="$location",
            variance=r"2 \cdot $scale^2",
            icdf=r"$location - $scale \cdot \operatorname{sgn}($q - 0.5) \cdot "
            r"\ln(1 - |2 \cdot $q - 1|)",
            glossary="sgn(z) is the sign of z: −1, 0 or 1.",
        )
