"""The geometric distribution."""

import math

import numpy as np

from mathcore.distributions.discrete import Discrete
from mathcore.distributions.metadata import Excel, Formulas, Moments, example
from mathcore.distributions.shared_params import COUNTS, POSITIVE_PROBABILITY
from mathcore.distributions.special.arrays import Values
from mathcore.params import Param


class Geometric(Discrete):
    story = (
        "How long you wait for the first success in independent trials, such as rolling a die "
        "until a six appears. Some books count only the failures and others count every trial."
    )
    synonyms = (
        "first success, until the first, trials until, rolls until, tosses until, flips until, "
        "first head, first six, how many tries, attempts, geometpdf, geometcdf"
    )
    params = (Param("p", "p", "Probability of success", POSITIVE_PROBABILITY, 0.2, (0.01, 1)),)
    options = (COUNTS,)
    examples = {
        "At most 3 misses before a hit": example(
            "X <= 3", "0, 1, 3", "0.5, 0.95", p=0.2, counts="failures"
        ),
        "Rolls until the first six": example(
            "X > 6", "1, 3, 6", "0.5, 0.95", p="1/6", counts="trials"
        ),
    }
    related = {
        "negative-binomial": "The negative binomial waits for several successes.",
        "exponential": "The exponential is the same wait in continuous time.",
    }
    in_scipy = "geom($p, loc=-1)"
    in_r = "geom(prob = $p)"
    in_excel = Excel("NEGBINOM.DIST($x, 1, $p, $cumulative)", sf="(1 - $p)^($x + 1)")
    p: float
    counts: str

    def _prepare(self) -> None:
        self.shift = float(self.counts == "trials")
        self._log_failure = math.log1p(-self.p) if self.p < 1 else -math.inf

    def _support(self) -> tuple[float, float]:
        return self.shift, (math.inf if self.p < 1 else self.shift)

    def _logpdf(self, k: Values) -> Values:
        return math.log(self.p) + (k - self.shift) * self._log_failure

    def _tail(self, k: Values, upper: bool) -> Values:
        log_upper = self._log_far_tail(k, True)
        return np.exp(log_upper) if upper else -np.expm1(log_upper)

    def _log_far_tail(self, k: Values, upper: bool) -> Values:
        trials = k + (1 - self.shift)
        return trials * self._log_failure if upper else np.log(trials) + math.log(self.p)

    def _tail_roundings(self) -> float:
        return 4  # a closed form, however wide the distribution

    def _guess(self, q: Values, upper: bool) -> Values:
        return np.floor((np.log(q) if upper else np.log1p(-q)) / self._log_failure) + self.shift

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return np.floor(rng.standard_exponential(size) / -self._log_failure) + self.shift

    def _moments(self) -> Moments:
        p, q = self.p, 1 - self.p
        root = math.sqrt(q)
        return Moments(q / p + self.shift, q / p / p, (1 + q) / root, 6 + p * p / q, root / p)

    def _peak(self) -> float:
        return self.shift

    def _formulas(self) -> Formulas:
        failures, trials = ("$x - 1", "$x") if self.shift else ("$x", "$x + 1")
        quantile = r"\left\lceil \frac{\ln(1 - $q)}{\ln(1 - $p)} \right\rceil"
        return Formulas(
            support=r"$x \in \{1, 2, 3, \ldots\}" if self.shift else r"$x \in \{0, 1, 2, \ldots\}",
            pdf=rf"(1 - $p)^{{{failures}}} \cdot $p",
            sf=f"(1 - $p)^{{{trials}}}",
            mean=r"\frac{1}{$p}" if self.shift else r"\frac{1 - $p}{$p}",
            variance=r"\frac{1 - $p}{$p^2}",
            icdf=quantile if self.shift else quantile + " - 1",
        )
