"""The inverse gamma distribution."""

import math
from dataclasses import replace

import numpy as np

from mathcore.distributions.continuous import Continuous
from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.scaled_gamma import is_mild, standard_quantile
from mathcore.distributions.shared_params import (
    RATE_FOR_SCALE,
    SCALE,
    heavy_tail_note,
)
from mathcore.distributions.special import gamma
from mathcore.distributions.special.arrays import Values, log_ratio
from mathcore.params import POSITIVE, Param


class InverseGamma(Continuous):
    title = "Inverse gamma"
    story = (
        "One over a gamma variable: positive, with a heavy right tail. Bayesian statistics uses it "
        "for what is believed about an unknown variance after seeing some measurements."
    )
    support = 0.0, math.inf
    params = (
        Param("shape", r"\alpha", "Shape", POSITIVE, 5, (0.5, 20)),
        replace(SCALE, symbol=r"\beta"),
    )
    alternatives = (RATE_FOR_SCALE,)
    examples = {
        "A variance, after 10 measurements": example(
            "X > 4", "1, 2, 4", "0.025, 0.5, 0.975", shape=5, scale=10
        ),
        "A vague prior belief": example("X < 1", "0.5, 1, 5", "0.5, 0.9", shape=2, scale=1),
    }
    related = {
        "gamma": "One over an inverse gamma variable is gamma, with this scale as its rate.",
        "t": "A normal variable whose variance is inverse gamma is a scaled Student's t.",
    }
    in_scipy = "invgamma($shape, scale=$scale)"
    shape: float
    scale: float

    def _standard(self, x: Values) -> tuple[float, Values, Values]:
        return self.shape, self.scale / x, log_ratio(self.scale, x)

    def _logpdf(self, x: Values) -> Values:
        return gamma.log_density(*self._standard(x), extra_power=1) - np.log(x)

    def _logpdf_at_end(self, end: float) -> float:
        return -math.inf

    def _tail(self, x: Values, upper: bool) -> Values:
        return gamma.tail(*self._standard(x), not upper)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return gamma.log_far_tail(*self._standard(x), not upper)

    def _guess(self, q: Values, upper: bool) -> Values:
        return self.scale / standard_quantile(self.shape, q, not upper)

    def _trusts_guess(self) -> bool:
        return is_mild(self.shape)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return self.scale / rng.standard_gamma(self.shape, size)

    def _moments(self) -> Moments:
        a = self.shape
        mean = self.scale / (a - 1) if a > 1 else math.inf
        if a <= 2:
            return Moments(mean, math.inf, None, None)
        sd = mean / math.sqrt(a - 2)
        skewness = 4 * math.sqrt(a - 2) / (a - 3) if a > 3 else math.inf
        excess = (30 + 24 / (a - 3)) / (a - 4) if a > 4 else math.inf
        return Moments(mean, sd * sd, skewness, excess, sd)

    def _peak(self) -> float:
        return self.scale / (self.shape + 1)

    def _moment_note(self) -> str:
        return heavy_tail_note("shape", self.shape)

    def _formulas(self) -> Formulas:
        return Formulas(
            support="$x > 0",
            pdf=r"\frac{$scale^{$shape} \cdot e^{-$scale / $x}}"
            r"{\Gamma($shape) \cdot $x^{$shape + 1}}",
            cdf=r"\frac{\Gamma($shape, $scale / $x)}{\Gamma($shape)}",
            sf=r"\frac{\gamma($shape, $scale / $x)}{\Gamma($shape)}",
            mean=r"\frac{$scale}{$shape - 1}",
            variance=r"\frac{$scale^2}{($shape - 1)^2 \cdot ($shape - 2)}",
        )
