"""The negative binomial distribution."""

import math

import numpy as np

from mathcore.distributions.base import Distribution
from mathcore.distributions.discrete import Discrete, peak_below
from mathcore.distributions.families.poisson import Poisson, poisson_draws
from mathcore.distributions.metadata import Alternative, Excel, Formulas, Moments, example, summed
from mathcore.distributions.shared_params import COUNT, COUNTS, POSITIVE_PROBABILITY
from mathcore.distributions.special import beta
from mathcore.distributions.special.arrays import Values, floats
from mathcore.errors import InputError
from mathcore.params import NON_NEGATIVE, Param


class NegativeBinomial(Discrete):
    title = "Negative binomial"
    story = (
        "How long you wait for a set number of successes, such as the refusals before a third "
        "sale. It also models counts that vary more than a Poisson allows, and then k need not "
        "be whole."
    )
    synonyms = (
        "Pascal, rth success, kth success, second success, third success, fifth success, failures "
        "before"
    )
    params = (
        Param("k", "k", "Number of successes", NON_NEGATIVE, 3, (1, 30)),
        Param("p", "p", "Probability of success", POSITIVE_PROBABILITY, 0.4, (0.05, 1)),
    )
    alternatives = (
        Alternative(
            Param("mean", r"\mu", "Mean number of failures", NON_NEGATIVE, typical=(0.1, 50)),
            "p",
            r"\frac{$k}{$k + $mean}",
            lambda mean, given: given.k / (given.k + mean) if mean else 1,
            lambda p, given: given.k * (1 - p) / p,
        ),
    )
    options = (COUNTS,)
    examples = {
        "5 refusals before the third sale": example(
            "X = 5", "0, 3, 5", "0.5, 0.95", k=3, p=0.4, counts="failures"
        ),
        "The third sale on the fifth call": example(
            "X = 5", "3, 5, 10", "0.5, 0.95", k=3, p=0.4, counts="trials"
        ),
    }
    related = {
        "geometric": "The geometric waits for a single success.",
        "poisson": "A Poisson count whose mean is drawn from a gamma is negative binomial.",
        "binomial": "The binomial fixes the trials and counts the successes instead.",
    }
    in_scipy = "nbinom($k, $p)"
    in_r = "nbinom(size = $k, prob = $p)"
    in_excel = Excel(
        "NEGBINOM.DIST($x, $k, $p, $cumulative)",
        sf="BINOM.DIST($k - 1, $x + $k, $p, TRUE)",
        whole=("k",),
    )
    k: float
    p: float
    counts: str

    def _prepare(self) -> None:
        if self.counts == "trials":
            if self.k not in COUNT:
                raise InputError(
                    "k",
                    f"To count trials, the number of successes must be {COUNT}. "
                    "Change it, or count failures.",
                )
            self.shift = self.k

    def _support(self) -> tuple[float, float]:
        return self.shift, (math.inf if self.p < 1 and self.k else self.shift)

    def _logpdf(self, x: Values) -> Values:
        failures, chance = x - self.shift, beta.Split.at(self.p)
        log_trials = np.logaddexp(math.log(self.k), np.log(failures))
        return beta.log_density(self.k, failures + 1, chance) + (chance.log_x - log_trials)

    def _tail(self, x: Values, upper: bool) -> Values:
        return beta.tail(self.k, x - self.shift + 1, beta.Split.at(self.p), upper)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return beta.log_far_tail(self.k, x - self.shift + 1, beta.Split.at(self.p), upper)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        means = rng.standard_gamma(self.k, size) * (1 - self.p) / self.p
        return poisson_draws(rng, means, size) + int(self.shift)

    def _moments(self) -> Moments:
        k, p, q = floats(self.k, self.p, 1 - self.p)
        root = np.sqrt(k) * np.sqrt(q)
        return Moments(
            k * q / p + self.shift, k * q / p / p, (1 + q) / root, (6 + p * p / q) / k, root / p
        )

    def _peak(self) -> float | None:
        failures = peak_below((self.k - 1) * (1 - self.p) / self.p)
        return None if failures is None else failures + self.shift

    def _approximations(self) -> dict[str, Distribution]:
        if self.shift or self.mean == math.inf:
            return {}
        return {"Poisson with the same mean": Poisson(self.mean)}

    def _formulas(self) -> Formulas:
        mass = r"\binom{$x + $k - 1}{$x} \cdot $p^{$k} \cdot (1 - $p)^{$x}"
        if self.shift:
            mass = r"\binom{$x - 1}{$k - 1} \cdot $p^{$k} \cdot (1 - $p)^{$x - $k}"
        first, second = ("$k", "$k + 1") if self.shift else ("0", "1")
        return Formulas(
            support=rf"$x \in \{{{first}, {second}, \ldots\}}",
            pdf=mass,
            cdf=summed(mass, first, "$x"),
            mean=r"\frac{$k}{$p}" if self.shift else r"\frac{$k \cdot (1 - $p)}{$p}",
            variance=r"\frac{$k \cdot (1 - $p)}{$p^2}",
            glossary=""
            if self.k.is_integer()
            else "The binomial coefficient uses Γ(a + 1) for a! when a is not whole.",
        )
