"""Distributions of a multiple of the odds B / (1 − B) of a beta variable: F and beta prime."""

import math

import numpy as np
from scipy import special

from mathcore.distributions.continuous import Continuous, log_density_at_zero
from mathcore.distributions.metadata import Moments
from mathcore.distributions.shapes.scaled_gamma import is_mild
from mathcore.distributions.special import beta
from mathcore.distributions.special.arrays import Values, floats, patch


def half(df: float) -> float:
    """Half the degrees of freedom, which must not round to 0."""
    return df / 2 or df


def is_invertible(a: float, b: float) -> bool:
    """Whether to ask SciPy's inverse beta function, which is unreliable for huge shapes."""
    return max(a, b) <= 1e10


def odds_quantile(a: float, b: float, q: Values) -> Values:
    """The odds of the beta variable whose lower tail is q."""
    x = special.betaincinv(a, b, q)
    return x / patch(1 - x, x > 0.99, lambda q: special.betainccinv(b, a, q), q)


def log_gamma_draws(rng: np.random.Generator, shape: float, size: int) -> Values:
    """Logarithms of gamma draws, which for a small shape would themselves underflow."""
    if shape >= 1:
        return np.log(rng.standard_gamma(shape, size))
    boosted = np.log(rng.standard_gamma(shape + 1, size))
    return boosted - rng.standard_exponential(size) / max(shape, 1e-300)


def log_odds_draws(rng: np.random.Generator, a: float, b: float, size: int) -> Values:
    return log_gamma_draws(rng, a, size) - log_gamma_draws(rng, b, size)


class BetaOdds(Continuous):
    """X is the odds times `top` / `bottom`, which are kept apart in case that overflows."""

    support = 0.0, math.inf
    a: float
    b: float
    _top = 1.0
    _bottom = 1.0

    @property
    def _log_scale(self) -> float:
        return math.log(self._top) - math.log(self._bottom)

    def _split(self, x: Values) -> beta.Split:
        return beta.Split.from_odds(x * (self._bottom / self._top), np.log(x) - self._log_scale)

    def _logpdf(self, x: Values) -> Values:
        return beta.log_density(self.a, self.b, self._split(x), extra_power=1) - np.log(x)

    def _logpdf_at_end(self, end: float) -> float:
        return log_density_at_zero(self.a, math.log(self.b) - self._log_scale)

    def _tail(self, x: Values, upper: bool) -> Values:
        return beta.tail(self.a, self.b, self._split(x), upper)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return beta.log_far_tail(self.a, self.b, self._split(x), upper)

    def _guess(self, q: Values, upper: bool) -> Values:
        if not is_invertible(self.a, self.b):
            return super()._guess(q, upper)
        odds = 1 / odds_quantile(self.b, self.a, q) if upper else odds_quantile(self.a, self.b, q)
        return odds * (self._top / self._bottom)

    def _trusts_guess(self) -> bool:
        return is_mild(self.a, self.b)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return np.exp(log_odds_draws(rng, self.a, self.b, size) + self._log_scale)

    def _moments(self) -> Moments:
        a, b = floats(self.a, self.b)
        if b <= 1:
            return Moments(math.inf, math.inf, None, None)
        mean = a / self._bottom * (self._top / (b - 1))
        if b <= 2:
            return Moments(mean, math.inf, None, None)
        spread = 1 / a + 1 / (b - 1)
        sd = mean * np.sqrt((b - 1) / (b - 2)) * np.hypot(a**-0.5, (b - 1) ** -0.5)
        lean = (1 + 1 / (1 + (b - 1) / a)) * np.sqrt(spread * ((b - 2) / (b - 1)))
        skewness = 2 * lean * ((b - 1) / (b - 3)) if b > 3 else math.inf
        weight = (5 + 4 / (b - 3)) / (b - 4)
        weight += (b - 1) / (b - 3) * ((b - 2) / (b - 4)) / (a * (1 + a / (b - 1)))
        return Moments(mean, sd * sd, skewness, 6 * weight if b > 4 else math.inf, sd)

    def _peak(self) -> float:
        return max(self.a - 1, 0) / self._bottom * (self._top / (self.b + 1))
