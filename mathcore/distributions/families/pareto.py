"""The Pareto distribution."""

import math

import numpy as np

from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.cumulative_hazard import CumulativeHazard
from mathcore.distributions.shared_params import heavy_tail_note
from mathcore.distributions.special.arrays import Values, log_ratio, scaled_exp
from mathcore.params import POSITIVE, Param


class Pareto(CumulativeHazard):
    story = (
        "A power law: most values are near the minimum, and a few huge ones make up much of the "
        "total. It describes large incomes, city sizes and insurance losses."
    )
    synonyms = "power law, 80/20"
    params = (
        Param("shape", r"\alpha", "Shape", POSITIVE, 3, (0.5, 10)),
        Param("scale", "m", "Scale (the minimum)", POSITIVE, 1, (0.1, 10)),
    )
    examples = {
        "Claims over twice the minimum": example("X > 2", "1, 2, 5", "0.5, 0.99", shape=3, scale=1),
        "The 80–20 rule": example("X > 10", "1, 4, 10", "0.5, 0.8", shape=1.161, scale=1),
    }
    related = {
        "exponential": "The logarithm of a Pareto variable over its minimum is exponential.",
        "lognormal": "The lognormal is a lighter-tailed model for the same kinds of data.",
    }
    in_scipy = "pareto($shape, scale=$scale)"
    shape: float
    scale: float

    def _support(self) -> tuple[float, float]:
        return self.scale, math.inf

    def _logpdf(self, x: Values) -> Values:
        return log_ratio(self.shape, x) - self._hazard(x)

    def _hazard(self, x: Values) -> Values:
        return self.shape * log_ratio(x, self.scale)

    def _log_hazard(self, x: Values) -> Values:
        return math.log(self.shape) + np.log(log_ratio(x, self.scale))

    def _from_hazard(self, hazard: Values) -> Values:
        return scaled_exp(self.scale, hazard / self.shape)

    def _moments(self) -> Moments:
        a = self.shape
        mean = self.scale * (a / (a - 1)) if a > 1 else math.inf
        if a <= 2:
            return Moments(mean, math.inf, None, None)
        root, s = math.sqrt((a - 2) / a), 1 / a
        sd = self.scale / (a - 1) / root
        skewness = 2 * root * ((a + 1) / (a - 3)) if a > 3 else math.inf
        excess = (
            6 * (1 + s - 6 * s**2 - 2 * s**3) * (a / (a - 3)) * (a / (a - 4)) if a > 4 else math.inf
        )
        return Moments(mean, sd * sd, skewness, excess, sd)

    def _peak(self) -> float:
        return self.scale

    def _moment_note(self) -> str:
        return heavy_tail_note("shape", self.shape)

    def _formulas(self) -> Formulas:
        return Formulas(
            support=r"$x \ge $scale",
            pdf=r"\frac{$shape \cdot $scale^{$shape}}{$x^{$shape + 1}}",
            sf=r"\left(\frac{$scale}{$x}\right)^{$shape}",
            mean=r"\frac{$shape \cdot $scale}{$shape - 1}",
            variance=r"\frac{$shape \cdot $scale^2}{($shape - 1)^2 \cdot ($shape - 2)}",
            icdf=r"\frac{$scale}{(1 - $q)^{1 / $shape}}",
        )
