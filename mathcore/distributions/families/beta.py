"""The beta distribution."""

import math

import numpy as np
from scipy import special

from mathcore.distributions.continuous import Continuous, log_density_at_zero
from mathcore.distributions.metadata import Excel, Formulas, Moments, example
from mathcore.distributions.shapes.beta_odds import is_invertible, log_odds_draws
from mathcore.distributions.shapes.scaled_gamma import is_mild
from mathcore.distributions.shared_params import FIRST_SHAPE, SECOND_SHAPE
from mathcore.distributions.special import beta
from mathcore.distributions.special.arrays import Values, floats


class Beta(Continuous):
    story = (
        "A proportion or a probability that is itself uncertain, so it lies between 0 and 1. "
        "Starting from no opinion, 1 success and 4 failures leave a Beta(2, 5) belief about the "
        "chance of success."
    )
    support = 0.0, 1.0
    params = (FIRST_SHAPE, SECOND_SHAPE)
    examples = {
        "After 1 success and 4 failures": example(
            "X < 0.5", "0.1, 0.2, 0.5", "0.025, 0.5, 0.975", a=2, b=5
        ),
        "After 30 sales in 200 visits": example(
            "X > 0.2", "0.1, 0.15, 0.2", "0.025, 0.975", a=31, b=171
        ),
    }
    related = {
        "uniform": "Beta(1, 1) is uniform between 0 and 1.",
        "beta-binomial": "A binomial whose p is drawn from a beta is beta-binomial.",
        "beta-prime": "The odds X / (1 − X) of a beta variable are beta prime.",
    }
    in_scipy = "beta($a, $b)"
    in_r = "beta(shape1 = $a, shape2 = $b)"
    in_excel = Excel(
        "BETA.DIST($x, $a, $b, $cumulative)",
        sf="BETA.DIST(1 - $x, $b, $a, TRUE)",
        icdf="BETA.INV($q, $a, $b)",
    )
    a: float
    b: float

    def _logpdf(self, x: Values) -> Values:
        return beta.log_density(self.a, self.b, beta.Split.at(x))

    def _logpdf_at_end(self, end: float) -> float:
        near, far = (self.b, self.a) if end else (self.a, self.b)
        return log_density_at_zero(near, math.log(far))

    def _tail(self, x: Values, upper: bool) -> Values:
        return beta.tail(self.a, self.b, beta.Split.at(x), upper)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return beta.log_far_tail(self.a, self.b, beta.Split.at(x), upper)

    def _guess(self, q: Values, upper: bool) -> Values:
        if not is_invertible(self.a, self.b):
            return super()._guess(q, upper)
        return (special.betainccinv if upper else special.betaincinv)(self.a, self.b, q)

    def _trusts_guess(self) -> bool:
        return is_mild(self.a, self.b)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return 1 / (1 + np.exp(log_odds_draws(rng, self.b, self.a, size)))

    def _moments(self) -> Moments:
        a, b = floats(self.a, self.b)
        p, q, total = 1 / (1 + b / a), 1 / (1 + a / b), min(a + b, np.finfo(float).max)
        lean = np.sqrt(b) / np.sqrt(a) - np.sqrt(a) / np.sqrt(b)
        skewness = lean * (2 * np.sqrt(total + 1) / (total + 2))
        excess = 1.5 * skewness**2 * ((total + 2) / (total + 3)) - 6 / (total + 3)
        sd = np.sqrt(p) * np.sqrt(q) / np.sqrt(total + 1)
        return Moments(p, p * q / (total + 1), skewness, excess, sd)

    def _peak(self) -> float | None:
        a, b = self.a, self.b
        if a > 1 and b > 1:
            return 1 / (1 + (b - 1) / (a - 1))
        return None if a == b or max(a, b) < 1 else float(a > b)

    def _formulas(self) -> Formulas:
        return Formulas(
            support=r"0 \le $x \le 1",
            pdf=r"\frac{$x^{$a - 1} \cdot (1 - $x)^{$b - 1}}{\mathrm{B}($a, $b)}",
            cdf="I_{$x}($a, $b)",
            sf="I_{1 - $x}($b, $a)",
            mean=r"\frac{$a}{$a + $b}",
            variance=r"\frac{$a \cdot $b}{($a + $b)^2 \cdot ($a + $b + 1)}",
        )
