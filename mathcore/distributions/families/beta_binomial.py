"""The beta-binomial distribution."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np

from mathcore.distributions.base import Distribution
from mathcore.distributions.families.beta import Beta
from mathcore.distributions.families.binomial import Binomial, log_binomial_mass
from mathcore.distributions.metadata import Formulas, Moments, example, summed
from mathcore.distributions.shapes.mass_table import MassTable
from mathcore.distributions.shared_params import FIRST_SHAPE, SECOND_SHAPE
from mathcore.distributions.special import beta
from mathcore.distributions.special.arrays import Values, log_ratio
from mathcore.params import Domain, Param

# These limits keep the table of masses small, and the ratio of neighbouring masses a float.
_TRIALS = Domain(0, 1e6, whole=True)
_SHAPE = Domain(1e-100, 1e100)


class BetaBinomial(MassTable):
    title = "Beta-binomial"
    story = (
        "The number of successes when the chance of success is itself uncertain, and drawn once "
        "from a beta distribution. Quiz scores in a class of mixed ability spread out like this, "
        "more widely than a binomial."
    )
    params = (
        Param("n", "n", "Number of trials", _TRIALS, 10, (1, 100)),
        replace(FIRST_SHAPE, domain=_SHAPE),
        replace(SECOND_SHAPE, domain=_SHAPE),
    )
    examples = {
        "Scores on a quiz of 10 questions": example(
            "X >= 8", "5, 8, 10", "0.1, 0.5, 0.9", n=10, a=6, b=3
        ),
        "The next 20, after 1 success in 5": example(
            "X <= 3", "0, 3, 10", "0.5, 0.95", n=20, a=2, b=5
        ),
    }
    related = {
        "binomial": "When the chance of success is known, the count is binomial.",
        "beta": "The chance of success is drawn from a beta.",
        "discrete-uniform": "With both shapes 1, every count is equally likely.",
    }
    in_scipy = "betabinom($n, $a, $b)"
    n: float
    a: float
    b: float

    def _support(self) -> tuple[float, float]:
        return 0.0, self.n

    def _ratio(self, k: Values) -> Values:
        left = self.n - k
        return left * (k + self.a) / ((k + 1.0) * (left - 1.0 + self.b))

    def _span(self) -> tuple[float, float, float]:
        return 0.0, self._highest()[0], self.n

    def _highest(self) -> tuple[float, bool]:
        """A value with the greatest mass, and whether another ties with it."""
        n, a, b = self.n, self.a, self.b
        if a > 1 and b > 1:
            threshold = (n + 1) * (a - 1) / (a + b - 2)
            return min(math.floor(threshold), n), threshold.is_integer() and threshold <= n
        return (self.n if a > b else 0.0), a == b

    def _log_far_mass(self, k: Values) -> Values:
        # Bayes' rule holds at any chance of success; at the posterior mean nothing cancels.
        a, b = self.a + k, self.b + (self.n - k)
        chance = beta.Split.from_odds(a / b, log_ratio(a, b))
        prior = beta.log_density(self.a, self.b, chance)
        return log_binomial_mass(k, self.n, chance) + prior - beta.log_density(a, b, chance)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return rng.binomial(int(self.n), Beta(self.a, self.b)._draw(rng, size))

    def _moments(self) -> Moments:
        # Fractions keep the kurtosis polynomial from cancelling.
        n, a, b = Fraction(self.n), Fraction(self.a), Fraction(self.b)
        total, pq = a + b, a * b / (a + b) ** 2
        variance = n * pq * (total + n) / (total + 1)
        lean = (b - a) * (total + 2 * n) / (total * (total + 2))
        fourth = total * (total - 1 + 6 * n) + 6 * n * n
        fourth += 3 * pq * ((n - 2) * total**2 - n * (6 - n) * total - 6 * n * n)
        excess = fourth / (variance * (total + 2) * (total + 3)) - 3
        return Moments(
            float(n * a / total), float(variance), lean / math.sqrt(variance), float(excess)
        )

    def _peak(self) -> float | None:
        top, tied = self._highest()
        return None if tied else top

    def _approximations(self) -> dict[str, Distribution]:
        return {"Binomial with the same mean": Binomial(self.n, self.a / (self.a + self.b))}

    def _formulas(self) -> Formulas:
        mass = r"\binom{$n}{$x} \cdot \frac{\mathrm{B}($x + $a, $n - $x + $b)}{\mathrm{B}($a, $b)}"
        return Formulas(
            support=r"$x \in \{0, 1, \ldots, $n\}",
            pdf=mass,
            cdf=summed(mass, "0", "$x"),
            sf=summed(mass, "$x + 1", "$n"),
            mean=r"\frac{$n \cdot $a}{$a + $b}",
            variance=r"\frac{$n \cdot $a \cdot $b \cdot ($a + $b + $n)}"
            r"{($a + $b)^2 \cdot ($a + $b + 1)}",
            glossary="B(a, b) is the beta function, Γ(a)Γ(b)/Γ(a + b).",
        )
