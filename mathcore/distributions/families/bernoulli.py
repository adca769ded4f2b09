"""The Bernoulli distribution."""

import math

import numpy as np

from mathcore.distributions.discrete import Discrete
from mathcore.distributions.metadata import Excel, Formulas, Moments, example
from mathcore.distributions.special.arrays import Values, pick
from mathcore.params import PROBABILITY, Param


class Bernoulli(Discrete):
    story = (
        "A single trial that scores 1 for success and 0 for failure, such as one free throw. "
        "Most other counting distributions are built from repeats of it."
    )
    synonyms = "coin flip, coin toss, single trial, indicator variable, success or failure"
    params = (Param("p", "p", "Probability of success", PROBABILITY, 0.5, (0, 1)),)
    examples = {
        "One free throw": example("X = 1", "0, 1", "0.2, 0.5", p=0.75),
        "Not rolling a six": example("X = 0", "0, 1", "0.5, 0.9", p="1/6"),
    }
    related = {
        "binomial": "The number of successes in n Bernoulli trials is binomial.",
        "geometric": "The wait for the first success is geometric.",
    }
    in_scipy = "bernoulli($p)"
    in_r = "binom(size = 1, prob = $p)"
    in_excel = Excel("BINOM.DIST($x, 1, $p, $cumulative)", icdf="BINOM.INV(1, $p, $q)")
    p: float

    def _support(self) -> tuple[float, float]:
        return float(self.p == 1), float(self.p > 0)

    def _pdf(self, k: Values) -> Values:
        return pick(k == 1, self.p, 1 - self.p)

    def _tail(self, k: Values, upper: bool) -> Values:
        return self._pdf(k + upper)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return rng.random(size) < self.p

    def _moments(self) -> Moments:
        variance = self.p * (1 - self.p)
        return Moments(self.p, variance, (1 - 2 * self.p) / math.sqrt(variance), 1 / variance - 6)

    def _peak(self) -> float | None:
        return None if self.p == 0.5 else round(self.p)

    def _formulas(self) -> Formulas:
        return Formulas(
            support=r"$x \in \{0, 1\}",
            pdf=r"$p^{$x} \cdot (1 - $p)^{1 - $x}",
            cdf="(1 - $p)^{1 - $x}",
            sf=r"$p \cdot (1 - $x)",
            mean="$p",
            variance=r"$p \cdot (1 - $p)",
        )
