"""Learning an unknown chance of success: a beta prior, updated by binomial counts."""

from dataclasses import dataclass
from fractions import Fraction

from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.errors import InputError
from mathcore.linalg import exact
from mathcore.linalg.entries import Entry
from mathcore.numerics.arrays import Data, as_array, check_paired
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Step, short_repr, with_working

MAX_BATCHES = 100
PRIOR_A = Param("a", "a", "Prior successes", Domain(0.001, 1e9), 1, (0.5, 20))
PRIOR_B = Param("b", "b", "Prior failures", Domain(0.001, 1e9), 1, (0.5, 20))
LEVEL = Param("level", "", "Credible level", Domain(0, 1, True, True), 0.95, (0.5, 0.99))
FUTURE = Param("future", "m", "Trials to predict", Domain(1, 1000, whole=True), 10, (1, 50))
COUNT = Domain(0, 1e12, whole=True)


@short_repr("mean", "interval")
@dataclass(frozen=True)
class Proportion:
    """`predictive` is the distribution of the number of successes in the trials to come."""

    prior: Distribution
    posterior: Distribution
    mean: Fraction
    interval: tuple[float, float]
    predictive: Distribution


@with_working
def beta_binomial(
    a: Entry, b: Entry, successes: Data, trials: Data, level: Entry = 0.95, future: int = 10
) -> Calculation[Proportion]:
    """Update a Beta(`a`, `b`) prior by `successes` in `trials`: two counts, or lists of batches.

    The interval has probability `level`, and the prediction is for so many `future` trials.

    >>> beta_binomial(1, 1, successes=7, trials=10).mean
    Fraction(2, 3)
    """
    beta = distributions.get("beta")
    prior = now = beta(PRIOR_A.check(a), PRIOR_B.check(b))
    LEVEL.check(level)
    future = int(FUTURE.check(future))
    batches, hits, misses = _batches(successes, trials), exact(a, "a"), exact(b, "b")
    yield Step(
        "Start from the prior",
        "The chance of success θ is unknown, so it has a distribution of its own. A beta prior "
        "acts like $a successes and $b failures already seen. Beta(1, 1) is flat: it favours no "
        "value.",
        r"\theta \sim \operatorname{Beta}($a, $b) \qquad f(\theta) \propto "
        r"\theta^{a - 1} (1 - \theta)^{b - 1}",
        {"a": hits, "b": misses},
        method="conjugate updating",
        state=(prior, prior),
    )
    for won, lost in batches:
        values = {"a": hits, "b": misses, "won": won, "lost": lost, "n": won + lost}
        hits, misses = hits + won, misses + lost
        before, now = now, beta(float(hits), float(misses))
        yield Step(
            "See $won of $n succeed",
            "Bayes’ rule multiplies the density by the likelihood, which has a factor θ for each "
            "success and 1 − θ for each failure. The powers add, so the result is a beta again.",
            r"\operatorname{Beta}($a + $won, $b + $lost) = \operatorname{Beta}($hits, $misses)",
            values | {"hits": hits, "misses": misses},
            state=(before, now),
        )
    mean, tail = hits / (hits + misses), float((1 - exact(level, "level")) / 2)
    yield Step(
        "Take the mean",
        "The posterior mean lies between the prior’s mean and the share of successes seen. It is "
        "also the chance that the next trial succeeds, so expect $expected in the next $future.",
        r"E(\theta) = \frac{$a}{$a + $b} = $mean",
        {"a": hits, "b": misses, "mean": mean, "future": future, "expected": future * mean},
        state=(prior, now),
    )
    low, high = now.icdf(tail), now.isf(tail)
    yield Step(
        "Find a credible interval",
        "Cut an area of $tail from each end of the posterior. Given the prior and the data, θ "
        "lies in what is left with probability $level.",
        r"P($low \le \theta \le $high) = $level",
        {"tail": tail, "low": low, "high": high, "level": level},
    )
    predictive = distributions.get("beta-binomial")(n=future, a=float(hits), b=float(misses))
    return Proportion(prior, now, mean, (low, high), predictive)


def _batches(successes: Data, trials: Data) -> list[tuple[int, int]]:
    check_paired(successes=successes, trials=trials)
    hits, totals = _counts(successes, "successes"), _counts(trials, "trials")
    if len(hits) != len(totals):
        counts = f"{len(hits)} and {len(totals)}"
        raise InputError("trials", f"Give as many counts of successes as of trials, not {counts}.")
    if len(totals) > MAX_BATCHES:
        raise InputError("trials", f"There can be up to {MAX_BATCHES} batches. Add some together.")
    for won, tried in zip(hits, totals, strict=True):
        if won > tried:
            raise InputError("successes", f"{won} successes cannot come from {tried} trials.")
    return [(won, tried - won) for won, tried in zip(hits, totals, strict=True)]


def _counts(values: Data, field: str) -> list[int]:
    param = Param(field, "", field.title(), COUNT)
    return [int(param.check(n)) for n in as_array(values, field, (0, 1), least=0, exact=True).flat]
