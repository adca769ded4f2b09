"""Maximum-likelihood estimates: a formula where there is one, else the root of the score."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import optimize, special

from mathcore.numerics.arrays import Array, Floats

Estimate = tuple[Any, ...]
Counts = Array | None  # how often each value occurs, if not once


class NoEstimateError(Exception):
    """The likelihood has no maximum for these data. The message says why."""


@dataclass(frozen=True)
class Estimator:
    """`estimate` gives the family's parameters in order; `latex` says how, if a formula does."""

    estimate: Callable[[Floats, Counts], Estimate]
    needs: str = ""  # a key of REQUIREMENTS
    latex: str = ""


REQUIREMENTS: dict[str, Callable[[Floats], Any]] = {
    (POSITIVE := "values above 0"): lambda x: x.min() > 0,
    (_NON_NEGATIVE := "values of 0 or more"): lambda x: x.min() >= 0,
    (_UNIT := "values strictly between 0 and 1"): lambda x: x.min() > 0 and x.max() < 1,
    (_BINARY := "values of 0 and 1 only"): lambda x: x.min() >= 0 and x.max() <= 1,
}
ENDING_AT_THE_DATA = ("pareto", "uniform", "discrete-uniform")


def _mean(x: Floats, f: Counts) -> Any:
    return np.average(x, weights=f)


def _variance(x: Floats, f: Counts) -> Any:
    return _mean((x - _mean(x, f)) ** 2, f)


def _median(x: Floats, f: Counts) -> Any:
    if f is None:
        return np.median(x)
    order, n = x.argsort(), int(f.sum())
    return x[order[f[order].cumsum().searchsorted([(n + 1) // 2, n // 2 + 1])]].mean()


def _tally(x: Floats, f: Counts) -> tuple[Floats, Array]:
    values, places = np.unique(x, return_inverse=True)
    return values, np.bincount(places, f)


def _positive_root(score: Callable[[float], Any], guess: float) -> float:
    """The root of a score that falls through 0, sought on a logarithmic scale."""
    for reach in (1, 4, 16):
        low, high = np.log(guess) - reach, np.log(guess) + reach
        if score(np.exp(low)) > 0 > score(np.exp(high)):
            return float(np.exp(optimize.brentq(lambda t: score(np.exp(t)), low, high, xtol=1e-14)))
    raise NoEstimateError("a likelihood that peaks; here it keeps rising")


def _gamma(x: Floats, f: Counts) -> Estimate:
    ratios = x / _mean(x, f)
    gap = _mean(ratios - 1 - np.log(ratios), f)

    def score(a: float) -> Any:
        # For a large shape the two functions cancel, and their series does not.
        return (np.log(a) - special.digamma(a) if a < 1e4 else (1 + 1 / (6 * a)) / (2 * a)) - gap

    shape = _positive_root(score, 0.5 / gap)
    return shape, shape / _mean(x, f)


def _gumbel(x: Floats, f: Counts) -> Estimate:
    shifted = x - x.min()

    def score(scale: float) -> Any:
        tilt = np.exp(-shifted / scale) * (1 if f is None else f)
        return _mean(shifted, f) - _mean(shifted, tilt) - scale

    scale = _positive_root(score, np.sqrt(_variance(x, f)))
    return x.min() - scale * np.log(_mean(np.exp(-shifted / scale), f)), scale


def _weibull(x: Floats, f: Counts) -> Estimate:
    location, scale = _gumbel(-np.log(x), f)
    return 1 / scale, np.exp(-location)


def _solve(scores: Callable[[Floats], Any], start: Any) -> Floats:
    found = optimize.root(scores, start, tol=1e-12)
    if not np.abs(found.fun).max() < 1e-8:
        raise NoEstimateError("a likelihood that peaks; none was found")
    return np.asarray(found.x, dtype=float)


def _beta(x: Floats, f: Counts) -> Estimate:
    logs = np.array([_mean(np.log(x), f), _mean(np.log1p(-x), f)])
    mean = _mean(x, f)
    start = np.array([mean, 1 - mean]) * (mean * (1 - mean) / _variance(x, f) - 1)
    found = _solve(
        lambda t: special.digamma(np.exp(t)) - special.digamma(np.exp(t).sum()) - logs,
        np.log(start),
    )
    return tuple(np.exp(found))


def _location_scale(
    x: Floats, f: Counts, pull: Callable[[Floats], Floats], spread: float
) -> Estimate:
    """`pull` is minus the slope of the standard log-density."""
    centre = _median(x, f)
    standard = (x - centre) / spread

    def scores(t: Floats) -> Any:
        z = (standard - t[0]) / np.exp(t[1])
        pulls = pull(z)
        return [_mean(pulls, f), _mean(z * pulls, f) - 1]

    shift, log_scale = _solve(scores, [0, 0])
    return centre + spread * shift, spread * np.exp(log_scale)


def _mean_distance(x: Floats, f: Counts) -> float:
    return float(_mean(np.abs(x - _median(x, f)), f))


def _cauchy(x: Floats, f: Counts) -> Estimate:
    counts = _tally(x, f)[1]
    if 2 * counts.max() >= counts.sum():
        raise NoEstimateError("no value that makes up half of the data")
    spread = _median(np.abs(x - _median(x, f)), f)
    return _location_scale(x, f, lambda z: 2 * z / (1 + z * z), spread)


def _negative_binomial(x: Floats, f: Counts) -> Estimate:
    mean = _mean(x, f)
    if _variance(x, f) <= mean:
        raise NoEstimateError("a variance above the mean")
    values, counts = _tally(x, f)

    def score(k: float) -> Any:
        rise = np.average(special.digamma(values + k) - special.digamma(k), weights=counts)
        return rise - np.log1p(mean / k)

    k = _positive_root(score, mean * mean / (_variance(x, f) - mean))
    return k, k / (k + mean)


def _normal(x: Floats, f: Counts) -> Estimate:
    return _mean(x, f), np.sqrt(_variance(x, f))


_ENDS = Estimator(lambda x, f: (x.min(), x.max()), latex=r"a = \min x_i \qquad b = \max x_i")
CONTINUOUS = {
    "normal": Estimator(
        _normal,
        latex=r"\hat{\mu} = \bar{x} \qquad \hat{\sigma}^2 = \frac{1}{n} \sum (x_i - \bar{x})^2",
    ),
    "lognormal": Estimator(
        lambda x, f: _normal(np.log(x), f),
        POSITIVE,
        r"\hat{\mu} = \frac{1}{n} \sum \ln x_i \qquad "
        r"\hat{\sigma}^2 = \frac{1}{n} \sum (\ln x_i - \hat{\mu})^2",
    ),
    "exponential": Estimator(
        lambda x, f: (1 / _mean(x, f),), _NON_NEGATIVE, r"\text{rate} = 1 / \bar{x}"
    ),
    "gamma": Estimator(_gamma, POSITIVE),
    "weibull": Estimator(_weibull, POSITIVE),
    "inverse-gamma": Estimator(lambda x, f: _gamma(1 / x, f), POSITIVE),
    "rayleigh": Estimator(
        lambda x, f: (np.sqrt(_mean(x * x, f) / 2),),
        POSITIVE,
        r"\text{scale}^2 = \frac{1}{2n} \sum x_i^2",
    ),
    "pareto": Estimator(
        lambda x, f: (1 / _mean(np.log(x / x.min()), f), x.min()),
        POSITIVE,
        r"\text{scale} = \min x_i \qquad \text{shape} = \frac{n}{\sum \ln(x_i / \text{scale})}",
    ),
    "beta": Estimator(_beta, _UNIT),
    "gumbel": Estimator(_gumbel),
    "logistic": Estimator(
        lambda x, f: _location_scale(x, f, lambda z: np.tanh(z / 2), 0.7 * _mean_distance(x, f))
    ),
    "laplace": Estimator(
        lambda x, f: (_median(x, f), _mean_distance(x, f)),
        latex=r"\text{location} = \text{median} \qquad "
        r"\text{scale} = \frac{1}{n} \sum |x_i - \text{median}|",
    ),
    "cauchy": Estimator(_cauchy),
    "uniform": _ENDS,
}
DISCRETE = {
    "bernoulli": Estimator(lambda x, f: (_mean(x, f),), _BINARY, r"\hat{p} = \bar{x}"),
    "poisson": Estimator(lambda x, f: (_mean(x, f),), _NON_NEGATIVE, r"\hat{\lambda} = \bar{x}"),
    "geometric": Estimator(
        lambda x, f: (1 / (1 + _mean(x, f)),), _NON_NEGATIVE, r"\hat{p} = 1 / (1 + \bar{x})"
    ),
    "negative-binomial": Estimator(_negative_binomial, _NON_NEGATIVE),
    "discrete-uniform": _ENDS,
}


def binomial(trials: int) -> Estimator:
    """With the number of trials known, so that only p is estimated."""

    def estimate(x: Floats, f: Counts) -> Estimate:
        if x.max() > trials:
            raise NoEstimateError(f"values of at most {trials}, the number of trials")
        return trials, _mean(x, f) / trials

    return Estimator(estimate, _NON_NEGATIVE, r"\hat{p} = \bar{x} / \text{trials}")
