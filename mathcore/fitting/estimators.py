"""Maximum-likelihood estimates: a formula where there is one, else the root of the score."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

from mathcore.numerics.arrays import Floats

Estimate = tuple[Any, ...]


class NoEstimateError(Exception):
    """The likelihood has no maximum for these data. The message says why."""


@dataclass(frozen=True)
class Estimator:
    """`estimate` gives the family's parameters in order; `latex` says how, if a formula does."""

    estimate: Callable[[Floats], Estimate]
    needs: str = ""  # a key of REQUIREMENTS
    latex: str = ""


REQUIREMENTS: dict[str, Callable[[Floats], Any]] = {
    (POSITIVE := "values above 0"): lambda x: x.min() > 0,
    (_NON_NEGATIVE := "values of 0 or more"): lambda x: x.min() >= 0,
    (_UNIT := "values strictly between 0 and 1"): lambda x: x.min() > 0 and x.max() < 1,
    (_BINARY := "values of 0 and 1 only"): lambda x: x.min() >= 0 and x.max() <= 1,
}
ENDING_AT_THE_DATA = ("pareto", "uniform", "discrete-uniform")


def _positive_root(score: Callable[[float], Any], guess: float) -> float:
    """The root of a score that falls through 0, sought on a logarithmic scale."""
    for reach in (1, 4, 16):
        low, high = np.log(guess) - reach, np.log(guess) + reach
        if score(np.exp(low)) > 0 > score(np.exp(high)):
            return float(np.exp(optimize.brentq(lambda t: score(np.exp(t)), low, high, xtol=1e-14)))
    raise NoEstimateError("a likelihood that peaks; here it keeps rising")


def _gamma(x: Floats) -> Estimate:
    ratios = x / x.mean()
    gap = np.mean(ratios - 1 - np.log(ratios))

    def score(a: float) -> Any:
        # For a large shape the two functions cancel, and their series does not.
        return (np.log(a) - special.digamma(a) if a < 1e4 else (1 + 1 / (6 * a)) / (2 * a)) - gap

    shape = _positive_root(score, 0.5 / gap)
    return shape, shape / x.mean()


def _gumbel(x: Floats) -> Estimate:
    shifted = x - x.min()

    def score(scale: float) -> Any:
        return shifted.mean() - np.average(shifted, weights=np.exp(-shifted / scale)) - scale

    scale = _positive_root(score, x.std())
    return x.min() - scale * np.log(np.mean(np.exp(-shifted / scale))), scale


def _weibull(x: Floats) -> Estimate:
    location, scale = _gumbel(-np.log(x))
    return 1 / scale, np.exp(-location)


def _solve(scores: Callable[[Floats], Any], start: Any) -> Floats:
    found = optimize.root(scores, start, tol=1e-12)
    if not np.abs(found.fun).max() < 1e-8:
        raise NoEstimateError("a likelihood that peaks; none was found")
    return np.asarray(found.x, dtype=float)


def _beta(x: Floats) -> Estimate:
    logs = np.array([np.log(x).mean(), np.log1p(-x).mean()])
    start = np.array([x.mean(), 1 - x.mean()]) * (x.mean() * (1 - x.mean()) / x.var() - 1)
    found = _solve(
        lambda t: special.digamma(np.exp(t)) - special.digamma(np.exp(t).sum()) - logs,
        np.log(start),
    )
    return tuple(np.exp(found))


def _location_scale(x: Floats, pull: Callable[[Floats], Floats], spread: float) -> Estimate:
    """`pull` is minus the slope of the standard log-density."""
    centre = np.median(x)
    standard = (x - centre) / spread

    def scores(t: Floats) -> Any:
        z = (standard - t[0]) / np.exp(t[1])
        pulls = pull(z)
        return [pulls.mean(), (z * pulls).mean() - 1]

    shift, log_scale = _solve(scores, [0, 0])
    return centre + spread * shift, spread * np.exp(log_scale)


def _mean_distance(x: Floats) -> float:
    return float(np.abs(x - np.median(x)).mean())


def _cauchy(x: Floats) -> Estimate:
    if 2 * np.unique(x, return_counts=True)[1].max() >= len(x):
        raise NoEstimateError("no value that makes up half of the data")
    return _location_scale(x, lambda z: 2 * z / (1 + z * z), np.median(np.abs(x - np.median(x))))


def _negative_binomial(x: Floats) -> Estimate:
    mean = x.mean()
    if x.var() <= mean:
        raise NoEstimateError("a variance above the mean")
    values, counts = np.unique(x, return_counts=True)

    def score(k: float) -> Any:
        rise = np.average(special.digamma(values + k) - special.digamma(k), weights=counts)
        return rise - np.log1p(mean / k)

    k = _positive_root(score, mean * mean / (x.var() - mean))
    return k, k / (k + mean)


def _normal(x: Floats) -> Estimate:
    return x.mean(), x.std()


_ENDS = Estimator(lambda x: (x.min(), x.max()), latex=r"a = \min x_i \qquad b = \max x_i")
CONTINUOUS = {
    "normal": Estimator(
        _normal,
        latex=r"\hat{\mu} = \bar{x} \qquad \hat{\sigma}^2 = \frac{1}{n} \sum (x_i - \bar{x})^2",
    ),
    "lognormal": Estimator(
        lambda x: _normal(np.log(x)),
        POSITIVE,
        r"\hat{\mu} = \frac{1}{n} \sum \ln x_i \qquad "
        r"\hat{\sigma}^2 = \frac{1}{n} \sum (\ln x_i - \hat{\mu})^2",
    ),
    "exponential": Estimator(
        lambda x: (1 / x.mean(),), _NON_NEGATIVE, r"\text{rate} = 1 / \bar{x}"
    ),
    "gamma": Estimator(_gamma, POSITIVE),
    "weibull": Estimator(_weibull, POSITIVE),
    "inverse-gamma": Estimator(lambda x: _gamma(1 / x), POSITIVE),
    "rayleigh": Estimator(
        lambda x: (np.sqrt(np.mean(x * x) / 2),),
        POSITIVE,
        r"\text{scale}^2 = \frac{1}{2n} \sum x_i^2",
    ),
    "pareto": Estimator(
        lambda x: (1 / np.log(x / x.min()).mean(), x.min()),
        POSITIVE,
        r"\text{scale} = \min x_i \qquad \text{shape} = \frac{n}{\sum \ln(x_i / \text{scale})}",
    ),
    "beta": Estimator(_beta, _UNIT),
    "gumbel": Estimator(_gumbel),
    "logistic": Estimator(
        lambda x: _location_scale(x, lambda z: np.tanh(z / 2), 0.7 * _mean_distance(x))
    ),
    "laplace": Estimator(
        lambda x: (np.median(x), _mean_distance(x)),
        latex=r"\text{location} = \text{median} \qquad "
        r"\text{scale} = \frac{1}{n} \sum |x_i - \text{median}|",
    ),
    "cauchy": Estimator(_cauchy),
    "uniform": _ENDS,
}
DISCRETE = {
    "bernoulli": Estimator(lambda x: (x.mean(),), _BINARY, r"\hat{p} = \bar{x}"),
    "poisson": Estimator(lambda x: (x.mean(),), _NON_NEGATIVE, r"\hat{\lambda} = \bar{x}"),
    "geometric": Estimator(
        lambda x: (1 / (1 + x.mean()),), _NON_NEGATIVE, r"\hat{p} = 1 / (1 + \bar{x})"
    ),
    "negative-binomial": Estimator(_negative_binomial, _NON_NEGATIVE),
    "discrete-uniform": _ENDS,
}


def binomial(trials: int) -> Estimator:
    """With the number of trials known, so that only p is estimated."""

    def estimate(x: Floats) -> Estimate:
        if x.max() > trials:
            raise NoEstimateError(f"values of at most {trials}, the number of trials")
        return trials, x.mean() / trials

    return Estimator(estimate, _NON_NEGATIVE, r"\hat{p} = \bar{x} / \text{trials}")
