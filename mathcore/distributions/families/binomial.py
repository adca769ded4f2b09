"""The binomial distribution."""

import math

import numpy as np

from mathcore.distributions.base import Distribution
from mathcore.distributions.discrete import Discrete, peak_below
from mathcore.distributions.families.poisson import Poisson
from mathcore.distributions.metadata import Excel, Formulas, Moments, example, summed
from mathcore.distributions.shared_params import COUNT
from mathcore.distributions.special import beta
from mathcore.distributions.special.arrays import Values
from mathcore.params import PROBABILITY, Param


def log_binomial_mass(k: Values, n: float, chance: beta.Split) -> Values:
    return beta.log_density(k + 1, n - k + 1, chance) - math.log1p(n)


class Binomial(Discrete):
    story = (
        "The number of successes in a fixed number of independent trials, each with the same "
        "chance of success. For example, how many of 20 seeds sprout if each has a 30% chance."
    )
    synonyms = (
        "coin flips, coin tosses, coin, heads, tails, successes, n trials, Bernoulli trials, "
        "continuity correction, normal approximation, binompdf, binomcdf, defective, multiple "
        "choice, guessing, free throws, exactly, out of, at least one, rolls, trials, shots, npq, "
        "children, boys, girls, sixes, seeds, germinate"
    )
    courses = {"probability": 30}
    params = (
        Param("n", "n", "Number of trials", COUNT, 20, (1, 100)),
        Param("p", "p", "Probability of success", PROBABILITY, 0.3, (0, 1)),
    )
    examples = {
        "20 seeds, each with a 30% chance": example(
            "4 <= X <= 8", "4, 6, 8", "0.05, 0.5, 0.95", n=20, p=0.3
        ),
        "60 or more heads in 100 tosses": example(
            "X >= 60", "40, 50, 60", "0.025, 0.975", n=100, p=0.5
        ),
        "Faults in a batch of 1,000": example("X <= 2", "0, 1, 2", "0.5, 0.99", n=1000, p=0.002),
    }
    related = {
        "bernoulli": "A binomial variable is a sum of n Bernoulli trials.",
        "poisson": "With many trials and a small p, the binomial is close to a Poisson.",
        "hypergeometric": "Drawing without replacement gives the hypergeometric instead.",
        "normal": "With many successes and many failures expected, the binomial is nearly normal.",
    }
    in_scipy = "binom($n, $p)"
    in_r = "binom(size = $n, prob = $p)"
    in_excel = Excel(
        "BINOM.DIST($x, $n, $p, $cumulative)",
        sf="BINOM.DIST($n - $x - 1, $n, 1 - $p, TRUE)",
        icdf="BINOM.INV($n, $p, $q)",
    )
    n: float
    p: float

    def _support(self) -> tuple[float, float]:
        return (self.n if self.p == 1 else 0.0), (0.0 if self.p == 0 else self.n)

    def _logpdf(self, k: Values) -> Values:
        return log_binomial_mass(k, self.n, beta.Split.at(self.p))

    def _tail(self, k: Values, upper: bool) -> Values:
        return beta.tail(k + 1, self.n - k, beta.Split.at(self.p), not upper)

    def _log_far_tail(self, k: Values, upper: bool) -> Values:
        return beta.log_far_tail(k + 1, self.n - k, beta.Split.at(self.p), not upper)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return rng.binomial(int(self.n), self.p, size)

    def _moments(self) -> Moments:
        n, p = self.n, self.p
        variance = n * p * (1 - p)
        return Moments(
            n * p, variance, (1 - 2 * p) / math.sqrt(variance), (1 - 6 * p * (1 - p)) / variance
        )

    def _peak(self) -> float | None:
        return peak_below((self.n + 1) * self.p)

    def _approximations(self) -> dict[str, Distribution]:
        return {"Poisson with the same mean": Poisson(self.n * self.p)}

    def _formulas(self) -> Formulas:
        mass = r"\binom{$n}{$x} \cdot $p^{$x} \cdot (1 - $p)^{$n - $x}"
        return Formulas(
            support=r"$x \in \{0, 1, \ldots, $n\}",
            pdf=mass,
            cdf=summed(mass, "0", "$x"),
            sf=summed(mass, "$x + 1", "$n"),
            mean=r"$n \cdot $p",
            variance=r"$n \cdot $p \cdot (1 - $p)",
        )
