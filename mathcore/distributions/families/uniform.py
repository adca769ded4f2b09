"""The continuous uniform distribution."""

import math

import numpy as np

from mathcore.distributions.continuous import Continuous
from mathcore.distributions.metadata import Alternative, Formulas, Moments, example
from mathcore.distributions.shared_params import HIGH, LOW, check_ends
from mathcore.distributions.special.arrays import Values, log_ratio, patch
from mathcore.params import POSITIVE, Param


class Uniform(Continuous):
    story = (
        "Every value between two ends is equally likely. If a bus comes every 10 minutes and you "
        "turn up at a random moment, your wait is uniform between 0 and 10."
    )
    synonyms = "rectangular, flat, continuous uniform, uniformly distributed, random number"
    params = (LOW, HIGH)
    alternatives = (
        Alternative(
            Param("width", "w", "Width", POSITIVE, typical=(0.1, 20)),
            "high",
            "$low + $width",
            lambda width, given: given.low + width,
            lambda high, given: high - given.low,
        ),
    )
    examples = {
        "A bus every 10 minutes": example("X > 7", "2, 5, 7", "0.25, 0.5, 0.9", low=0, high=10),
        "Rounding error": example("|X| < 0.1", "-0.25, 0, 0.25", "0.05, 0.95", low=-0.5, high=0.5),
    }
    related = {
        "discrete-uniform": "The discrete uniform allows whole numbers only.",
        "triangle": "The sum of two independent copies of a uniform variable is triangular.",
        "beta": "The uniform between 0 and 1 is Beta(1, 1).",
    }
    in_scipy = "uniform(loc=$low, scale=$high - $low)"
    in_r = "unif(min = $low, max = $high)"
    low: float
    high: float

    def _prepare(self) -> None:
        check_ends(self.low, self.high)
        self._width = self.high - self.low

    def _support(self) -> tuple[float, float]:
        return self.low, self.high

    def _pdf(self, x: Values) -> Values:
        return 1 / self._width

    def _logpdf(self, x: Values) -> Values:
        return 0.0 - math.log(self._width)

    def _tail(self, x: Values, upper: bool) -> Values:
        return (self.high - x if upper else x - self.low) / self._width

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return log_ratio(self.high - x if upper else x - self.low, self._width)

    def _quantile(self, q: Values, upper: bool) -> Values:
        start, end = (self.high, self.low) if upper else (self.low, self.high)
        # Measured from the nearer end, so that a quantile close to either keeps its digits.
        span = end - start
        return patch(start + q * span, q > 0.99, lambda q: end - (1 - q) * span, q)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return rng.uniform(self.low, self.high, size)

    def _moments(self) -> Moments:
        width = self._width
        return Moments(
            self.low / 2 + self.high / 2, width * width / 12, 0, -1.2, width / math.sqrt(12)
        )

    def _peak(self) -> None:
        return None

    def _formulas(self) -> Formulas:
        return Formulas(
            support=r"$low \le $x \le $high",
            pdf=r"\frac{1}{$high - $low}",
            cdf=r"\frac{$x - $low}{$high - $low}",
            sf=r"\frac{$high - $x}{$high - $low}",
            mean=r"\frac{$low + $high}{2}",
            variance=r"\frac{($high - $low)^2}{12}",
            icdf=r"$low + $q \cdot ($high - $low)",
        )
