"""The Poisson distribution."""

import math

import numpy as np

from mathcore.distributions.discrete import Discrete, peak_below
from mathcore.distributions.metadata import Excel, Formulas, Moments, example
from mathcore.distributions.special import gamma
from mathcore.distributions.special.arrays import Values
from mathcore.params import NON_NEGATIVE, Param


def poisson_draws(rng: np.random.Generator, means: Values, size: int) -> Values:
    """NumPy's sampler loses accuracy for huge means, where a rounded normal is as good."""
    huge = means > 1e12
    if not np.count_nonzero(huge):
        return rng.poisson(means, size)
    draws = rng.poisson(np.where(huge, 0, means), size)
    normal = np.rint(means * (1 + rng.standard_normal(size) / np.sqrt(means)))
    return np.where(huge, normal, draws)


class Poisson(Discrete):
    story = (
        "The number of events in a fixed stretch of time or space, when they happen independently "
        "at a steady average rate. For example, the calls that reach a help desk in an hour."
    )
    synonyms = (
        "rare events, arrivals, arrive, per hour, per minute, per day, per week, per month, per "
        "year, per page, average rate, number of events, calls, accidents, typos, poissonpdf, "
        "poissoncdf, lambda, on average, rare, in an hour, in a minute, defects per, flaws, "
        "misprints, goals, emails"
    )
    courses = {"probability": 40}
    params = (Param("lam", r"\lambda", "Mean number of events", NON_NEGATIVE, 4, (0.1, 50)),)
    examples = {
        "More than 20 calls in an hour": example(
            "X > 20", "10, 14, 20", "0.9, 0.95, 0.99", lam=14.5
        ),
        "A match with no goals": example("X = 0", "0, 1, 2, 3", "0.5, 0.95", lam=2.7),
    }
    related = {
        "exponential": "The waits between Poisson events are exponential.",
        "binomial": "The Poisson is the limit of a binomial with many trials and a small p.",
        "negative-binomial": "The negative binomial suits counts that vary more than a Poisson.",
    }
    in_scipy = "poisson($lam)"
    in_r = "pois(lambda = $lam)"
    in_excel = Excel("POISSON.DIST($x, $lam, $cumulative)", sf="GAMMA.DIST($lam, $x + 1, 1, TRUE)")
    lam: float

    def _support(self) -> tuple[float, float]:
        return 0.0, (math.inf if self.lam else 0.0)

    def _logpdf(self, k: Values) -> Values:
        return gamma.log_density(k + 1, self.lam, math.log(self.lam))

    def _tail(self, k: Values, upper: bool) -> Values:
        return gamma.tail(k + 1, self.lam, math.log(self.lam), not upper)

    def _log_far_tail(self, k: Values, upper: bool) -> Values:
        return gamma.log_far_tail(k + 1, self.lam, math.log(self.lam), not upper)

    def _tail_roundings(self) -> float:
        return 4 + min(3 * self.lam, 200)  # SciPy subtracts logarithms about as large as the mean

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return poisson_draws(rng, self.lam, size)

    def _moments(self) -> Moments:
        return Moments(self.lam, self.lam, self.lam**-0.5, 1 / self.lam)

    def _peak(self) -> float | None:
        return peak_below(self.lam)

    def _formulas(self) -> Formulas:
        return Formulas(
            support=r"$x \in \{0, 1, 2, \ldots\}",
            pdf=r"\frac{$lam^{$x} \cdot e^{-$lam}}{$x!}",
            cdf=r"e^{-$lam} \cdot \sum_{i=0}^{$x} \frac{$lam^{i}}{i!}",
            mean="$lam",
            variance="$lam",
        )
