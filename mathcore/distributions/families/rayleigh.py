"""The Rayleigh distribution."""

import math
from dataclasses import replace

import numpy as np

from mathcore.distributions.metadata import Excel, Formulas, Moments, example
from mathcore.distributions.shapes.cumulative_hazard import CumulativeHazard
from mathcore.distributions.shared_params import SCALE, multiple_of_scale
from mathcore.distributions.special.arrays import LOG_2, Values, log_ratio
from mathcore.params import POSITIVE, Param

_MEAN = math.sqrt(math.pi / 2)
_VARIANCE = 2 - math.pi / 2


class Rayleigh(CumulativeHazard):
    story = (
        "The distance from the target when the sideways and the vertical error are independent "
        "and normal, as for a dart. Wind speeds and wave heights follow it too."
    )
    params = (replace(SCALE, symbol=r"\sigma"),)
    alternatives = (
        multiple_of_scale(
            Param("mean", r"\mu", "Mean", POSITIVE, typical=(0.1, 12)),
            _MEAN,
            r"$mean \cdot \sqrt{\frac{2}{\pi}}",
        ),
    )
    examples = {
        "A dart within 3 cm of the centre": example("X <= 3", "1, 2, 3", "0.5, 0.95", scale=2),
        "Waves over 4 metres": example("X > 4", "1, 2, 4", "0.5, 0.99", scale=1.25),
    }
    related = {
        "weibull": "The Rayleigh is a Weibull with shape 2.",
        "chi-square": "The square of a Rayleigh with scale 1 is chi-square with 2 df.",
    }
    in_scipy = "rayleigh(scale=$scale)"
    in_r = "weibull(shape = 2, scale = $scale * sqrt(2))"
    in_excel = Excel(
        "WEIBULL.DIST($x, 2, $scale*SQRT(2), $cumulative)", sf="EXP(-(($x/$scale)^2)/2)"
    )
    scale: float

    def _logpdf(self, x: Values) -> Values:
        return np.log(x) - 2 * math.log(self.scale) - self._hazard(x)

    def _hazard(self, x: Values) -> Values:
        z = x / self.scale
        return 0.5 * z * z

    def _log_hazard(self, x: Values) -> Values:
        return 2 * log_ratio(x, self.scale) - LOG_2

    def _from_hazard(self, hazard: Values) -> Values:
        return self.scale * np.sqrt(2 * hazard)

    def _moments(self) -> Moments:
        sd = self.scale * math.sqrt(_VARIANCE)
        skewness = (math.pi - 3) * _MEAN / _VARIANCE**1.5
        excess = (8 - 0.75 * math.pi**2) / _VARIANCE**2 - 3
        return Moments(self.scale * _MEAN, sd * sd, skewness, excess, sd)

    def _peak(self) -> float:
        return self.scale

    def _formulas(self) -> Formulas:
        survival = r"\exp\left(-\frac{$x^2}{2 \cdot $scale^2}\right)"
        return Formulas(
            pdf=r"\frac{$x}{$scale^2} \cdot " + survival,
            sf=survival,
            mean=r"$scale \cdot \sqrt{\frac{\pi}{2}}",
            variance=r"\frac{4 - \pi}{2} \cdot $scale^2",
            icdf=r"$scale \cdot \sqrt{-2 \cdot \ln(1 - $q)}",
        )
