"""Fit many families to one sample, rank them by AIC, and test one of them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.errors import InputError
from mathcore.events.notation import name_of
from mathcore.expressions import Numbers
from mathcore.fitting import estimators
from mathcore.fitting.estimators import REQUIREMENTS, Estimator, NoEstimateError
from mathcore.inference import TestResult, goodness_of_fit
from mathcore.inference.samples import checked
from mathcore.worked import Formula, Notice, Step, Table, Working

_LEAST_EXPECTED = 5
_MOST_BINS = 30
_SMALL_COUNT = 20  # whole numbers that start higher, such as heights, are seldom counts


@dataclass(frozen=True)
class Candidate:
    distribution: Distribution
    log_likelihood: float
    estimated: int  # how many parameters came from the data
    method: str  # LaTeX, or "" where the maximum is found numerically

    @property
    def aic(self) -> float:
        return 2 * self.estimated - 2 * self.log_likelihood


@dataclass(frozen=True)
class Ranking:
    data: Numbers  # sorted
    candidates: list[Candidate]  # best first
    examined: Candidate
    test: TestResult | None
    name: str = "x"


def fit_distributions(
    values: ArrayLike, kind: str = "auto", examine: str = "", trials: int | None = None
) -> Working[Ranking]:
    """`kind` is "continuous", "counts" or "auto"; `examine` is a slug, or "" for the best."""
    data = np.sort(checked(values, "data", least=3))
    if data[0] == data[-1]:
        raise InputError("data", "Every value is the same, so there is no spread to fit.")
    discrete = yield from _are_counts(data, kind, examine, trials)
    tried = [*estimators.DISCRETE, *([estimators.binomial(trials)] if trials else [])]
    candidates, left_out = [], {}
    for estimator in tried if discrete else estimators.CONTINUOUS:
        try:
            candidates.append(_candidate(estimator, data))
        except NoEstimateError as reason:
            left_out[estimator.slug] = f"{distributions.get(estimator.slug).title} needs {reason}."
    if not candidates:
        raise InputError("data", "These values are too extreme for any family. Rescale them.")
    candidates.sort(key=lambda candidate: candidate.aic)
    examined = next((c for c in candidates if examine in ("", c.distribution.slug)), None)
    if examined is None:
        raise InputError(
            "family", left_out.get(examine, "That family does not suit this kind of data.")
        )
    yield from _fitting_steps(data, examined, candidates, " ".join(left_out.values()))
    if candidates[0].distribution.slug in estimators.ENDING_AT_THE_DATA:
        yield Notice(
            f"{candidates[0].distribution.title} ranks first, but its range ends exactly where "
            "these data do. AIC flatters such a fit, most of all in a small sample, so look at "
            "the next best too."
        )
    return Ranking(data, candidates, examined, (yield from _test(data, examined)))


def _are_counts(data: Numbers, kind: str, examine: str, trials: int | None) -> Working[bool]:
    whole = bool(np.all(data == data.round()))
    if kind == "counts" and not whole:
        raise InputError("kind", "Counts must be whole numbers, and these are not.")
    if kind != "auto" or not whole:
        return kind == "counts"
    if examine:
        return distributions.get(examine).discrete
    counts = bool(trials or 0 <= data[0] < _SMALL_COUNT)
    yield Notice(
        "These are all whole numbers, so they are fitted as counts. If they are rounded "
        "measurements, set the kind of data to measurements."
        if counts
        else "These whole numbers are fitted as rounded measurements, since the least is not a "
        "small count. If they are counts, set the kind of data to counts."
    )
    return counts


def _candidate(estimator: Estimator, data: Numbers) -> Candidate:
    if not REQUIREMENTS[estimator.needs](data):
        raise NoEstimateError(estimator.needs)
    try:
        with np.errstate(all="ignore"):
            fitted = distributions.get(estimator.slug)(*estimator.estimate(data))
            log_likelihood = float(fitted.logpdf(data).sum())
    except InputError:
        log_likelihood = math.nan
    if not math.isfinite(log_likelihood):
        raise NoEstimateError("less extreme values")
    estimated = len(fitted.params) - (estimator.slug == "binomial")
    return Candidate(fitted, log_likelihood, estimated, estimator.latex)


def _fitting_steps(
    data: Numbers, examined: Candidate, candidates: list[Candidate], left_out: str
) -> Working[None]:
    fitted = examined.distribution
    name = name_of(fitted)
    how = "a formula gives them" if examined.method else "they are found numerically"
    yield Step(
        "Estimate the parameters",
        f"Choose the parameters under which these $n values are most likely. Here {how}.",
        rf"{examined.method} \qquad X \sim $name" if examined.method else r"X \sim $name",
        {"n": len(data), "name": name},
        method="maximum likelihood",
    )
    terms = [Formula(r"\ln f($x)", x=x) for x in data[:2].tolist()]
    logs = Formula("$a + $b", **dict(zip("ab", fitted.logpdf(data[:2]).tolist(), strict=True)))
    yield Step(
        "The log-likelihood",
        f"Add up the logarithm of the fitted {'probability' if fitted.discrete else 'density'} at "
        "every value. Higher is better.",
        r"\ell = $terms + \cdots = $logs + \cdots = $total",
        {"terms": Formula.join("+", terms), "logs": logs, "total": examined.log_likelihood},
    )
    yield Step(
        "Charge for each parameter",
        "More parameters always fit a little better, so Akaike’s criterion charges for them. The "
        "lowest AIC of the $count families wins; a gap of under 2 means little. $left_out",
        r"\text{AIC} = 2k - 2\ell = 2 \cdot $k - 2 \cdot $total = $aic",
        {"k": examined.estimated, "total": examined.log_likelihood, "aic": examined.aic}
        | {"count": len(candidates), "left_out": left_out},
    )


def _test(data: Numbers, candidate: Candidate) -> Working[TestResult | None]:
    fitted, n = candidate.distribution, len(data)
    edges = _edges(fitted, n)
    if len(edges) <= candidate.estimated:
        yield Notice(
            "There are too few values for a chi-square test: it needs more bins, each expecting "
            f"{_LEAST_EXPECTED} values, than these can fill."
        )
        return None
    observed = np.diff([0, *np.searchsorted(data, edges, side="right"), n])
    shares = np.diff([0, *fitted.cdf(edges), 1])
    labels = [
        Formula(r"x \le $b", b=edges[0]),
        *(Formula(r"$a < x \le $b", a=a, b=b) for a, b in pairwise(edges)),
        Formula("x > $a", a=edges[-1]),
    ]
    return (
        yield from goodness_of_fit(observed.tolist(), shares.tolist(), labels, candidate.estimated)
    )


def _edges(fitted: Distribution, n: int) -> list[float]:
    """Cuts into bins of about equal probability that each expect enough values."""
    bins = _MOST_BINS if fitted.discrete else min(math.ceil(2 * n**0.4), _MOST_BINS)
    bins = min(bins, n // _LEAST_EXPECTED)
    least = _LEAST_EXPECTED / n * (1 - 1e-9)
    if fitted.discrete and n >= 2 * _LEAST_EXPECTED:
        levels = [least, *np.linspace(0, 1, _MOST_BINS + 1)[1:-1], 1 - least]
        cuts = np.unique(fitted.icdf(levels)[:, None] - [0, 1])
    else:
        cuts = np.unique(fitted.icdf(np.linspace(0, 1, bins + 1)[1:-1]))
    edges, below = [], 0.0
    for cut, level in zip(cuts.tolist(), fitted.cdf(cuts).tolist(), strict=True):
        if level - below >= least and 1 - level >= least:
            edges.append(cut)
            below = level
    return edges


def plotting_positions(data: Numbers, fitted: Distribution, most: int = 200) -> Table:
    """A Q-Q plot's points for sorted data, thinned in the middle and whole at the ends."""
    n = len(data)
    spread = (1 - np.cos(np.linspace(0, np.pi, most))) / 2
    ranks = np.arange(n) if n <= most else np.unique((spread * (n - 1)).round().astype(int))
    expected = fitted.icdf((ranks + 0.5) / n)
    return Table(["Expected", "Observed"], np.column_stack([expected, data[ranks]]).tolist())
