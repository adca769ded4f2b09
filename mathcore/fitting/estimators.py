"""Maximum-likelihood estimates: a formula where there is one, else the root of the score."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

from mathcore.algebra.expressions import Numbers

Estimate = tuple[Any, ...]


class NoEstimateError(Exception):
    """The likelihood has no maximum for these data. The message says why."""


@dataclass(frozen=True)
class Estimator:
    """`estimate` gives the family's parameters in order; `latex` says how."""

    slug: str
    needs: str  # a key of REQUIREMENTS
    latex: str
    estimate: Callable[[Numbers], Estimate]


REQUIREMENTS: dict[str, Callable[[Numbers], Any]] = {
    "": lambda x: True,
    "values above 0": lambda x: x.min() > 0,
    "values of 0 or more": lambda x: x.min() >= 0,
    "values strictly between 0 and 1": lambda x: x.min() > 0 and x.max() < 1,
    "values of 0 and 1 only": lambda x: x.min() >= 0 and x.max() <= 1,
}
ENDING_AT_THE_DATA = ("pareto", "uniform", "discrete-uniform")


def _positive_root(score: Callable[[float], Any], guess: float) -> float:
    """The root of a score that falls through 0, sought on a logarithmic scale."""
    for reach in (1, 4, 16):
        low, high = np.log(guess) - reach, np.log(guess) + reach
        if score(np.exp(low)) > 0 > score(np.exp(high)):
            return float(np.exp(optimize.brentq(lambda t: score(np.exp(t)), low, high, xtol=1e-14)))
    raise NoEstimateError("a likelihood that peaks; here it keeps rising")


def _gamma(x: Numbers) -> Estimate:
    ratios = x / x.mean()
    gap = np.mean(ratios - 1 - np.log(ratios))

    def score(a: float) -> Any:
        # For a large shape the two functions cancel, and their series does not.
        return (np.log(a) - special.digamma(a) if a < 1e4 else (1 + 1 / (6 * a)) / (2 * a)) - gap

    shape = _positive_root(score, 0.5 / gap)
    return shape, shape / x.mean()


def _gumbel(x: Numbers) -> Estimate:
    shifted = x - x.min()

    def score(scale: float) -> Any:
        return shifted.mean() - np.average(shifted, weights=np.exp(-shifted / scale)) - scale

    scale = _positive_root(score, x.std())
    return x.min() - scale * np.log(np.mean(np.exp(-shifted / scale))), scale


def _weibull(x: Numbers) -> Estimate:
    location, scale = _gumbel(-np.log(x))
    return 1 / scale, np.exp(-location)


def _solve(scores: Callable[[Numbers], Any], start: Any) -> Numbers:
    found = optimize.root(scores, start, tol=1e-12)
    if not np.abs(found.fun).max() < 1e-8:
        raise NoEstimateError("a likelihood that peaks; none was found")
    return np.asarray(found.x, dtype=float)


def _beta(x: Numbers) -> Estimate:
    logs = np.array([np.log(x).mean(), np.log1p(-x).mean()])
    start = np.array([x.mean(), 1 - x.mean()]) * (x.mean() * (1 - x.mean()) / x.var() - 1)
    found = _solve(
        lambda t: special.digamma(np.exp(t)) - special.digamma(np.exp(t).sum()) - logs,
        np.log(start),
    )
    return tuple(np.exp(found))


def _location_scale(x: Numbers, pull: Callable[[Numbers], Numbers], spread: float) -> Estimate:
    """`pull` is minus the slope of the standard log-density."""
    centre = np.median(x)
    standard = (x - centre) / spread

    def scores(t: Numbers) -> Any:
        z = (standard - t[0]) / np.exp(t[1])
        pulls = pull(z)
        return [pulls.mean(), (z * pulls).mean() - 1]

    shift, log_scale = _solve(scores, [0, 0])
    return centre + spread * shift, spread * np.exp(log_scale)


def _mean_distance(x: Numbers) -> float:
    return float(np.abs(x - np.median(x)).mean())


def _cauchy(x: Numbers) -> Estimate:
    if 2 * np.unique(x, return_counts=True)[1].max() >= len(x):
        raise NoEstimateError("no value that makes up half of the data")
    return _location_scale(x, lambda z: 2 * z / (1 + z * z), np.median(np.abs(x - np.median(x))))


def _negative_binomial(x: Numbers) -> Estimate:
    mean = x.mean()
    if x.var() <= mean:
        raise NoEstimateError("a variance above the mean")
    values, counts = np.unique(x, return_counts=True)

    def score(k: float) -> Any:
        rise = np.average(special.digamma(values + k) - special.digamma(k), weights=counts)
        return rise - np.log1p(mean / k)

    k = _positive_root(score, mean * mean / (x.var() - mean))
    return k, k / (k + mean)


def _inverse_gamma(x: Numbers) -> Estimate:
    return _gamma(1 / x)


_ANY, POSITIVE, _NON_NEGATIVE, _UNIT, _BINARY = REQUIREMENTS
_MEAN, _NUMERICAL = r"\bar{x}", ""
CONTINUOUS = (
    Estimator(
        "normal",
        _ANY,
        rf"\hat{{\mu}} = {_MEAN} \qquad \hat{{\sigma}}^2 = \frac{{1}}{{n}} \sum (x_i - {_MEAN})^2",
        lambda x: (x.mean(), x.std()),
    ),
    Estimator(
        "lognormal",
        POSITIVE,
        r"\hat{\mu} = \frac{1}{n} \sum \ln x_i \qquad "
        r"\hat{\sigma}^2 = \frac{1}{n} \sum (\ln x_i - \hat{\mu})^2",
        lambda x: (np.log(x).mean(), np.log(x).std()),
    ),
    Estimator(
        "exponential", _NON_NEGATIVE, rf"\text{{rate}} = 1 / {_MEAN}", lambda x: (1 / x.mean(),)
    ),
    Estimator("gamma", POSITIVE, _NUMERICAL, _gamma),
    Estimator("weibull", POSITIVE, _NUMERICAL, _weibull),
    Estimator("inverse-gamma", POSITIVE, _NUMERICAL, _inverse_gamma),
    Estimator(
        "rayleigh",
        POSITIVE,
        r"\text{scale}^2 = \frac{1}{2n} \sum x_i^2",
        lambda x: (np.sqrt(np.mean(x * x) / 2),),
    ),
    Estimator(
        "pareto",
        POSITIVE,
        r"\text{scale} = \min x_i \qquad \text{shape} = \frac{n}{\sum \ln(x_i / \text{scale})}",
        lambda x: (1 / np.log(x / x.min()).mean(), x.min()),
    ),
    Estimator("beta", _UNIT, _NUMERICAL, _beta),
    Estimator("gumbel", _ANY, _NUMERICAL, _gumbel),
    Estimator(
        "logistic",
        _ANY,
        _NUMERICAL,
        lambda x: _location_scale(x, lambda z: np.tanh(z / 2), 0.7 * _mean_distance(x)),
    ),
    Estimator(
        "laplace",
        _ANY,
        r"\text{location} = \text{median} \qquad "
        r"\text{scale} = \frac{1}{n} \sum |x_i - \text{median}|",
        lambda x: (np.median(x), _mean_distance(x)),
    ),
    Estimator("cauchy", _ANY, _NUMERICAL, _cauchy),
    Estimator("uniform", _ANY, r"a = \min x_i \qquad b = \max x_i", lambda x: (x.min(), x.max())),
)
DISCRETE = (
    Estimator("bernoulli", _BINARY, rf"\hat{{p}} = {_MEAN}", lambda x: (x.mean(),)),
    Estimator("poisson", _NON_NEGATIVE, rf"\hat{{\lambda}} = {_MEAN}", lambda x: (x.mean(),)),
    Estimator(
        "geometric",
        _NON_NEGATIVE,
        rf"\hat{{p}} = 1 / (1 + {_MEAN})",
        lambda x: (1 / (1 + x.mean()),),
    ),
    Estimator("negative-binomial", _NON_NEGATIVE, _NUMERICAL, _negative_binomial),
    Estimator(
        "discrete-uniform", _ANY, r"a = \min x_i \qquad b = \max x_i", lambda x: (x.min(), x.max())
    ),
)


def binomial(trials: int) -> Estimator:
    """With the number of trials known, so that only p is estimated."""

    def estimate(x: Numbers) -> Estimate:
        if x.max() > trials:
            raise NoEstimateError(f"values of at most {trials}, the number of trials")
        return trials, x.mean() / trials

    return Estimator("binomial", _NON_NEGATIVE, rf"\hat{{p}} = {_MEAN} / \text{{trials}}", estimate)
