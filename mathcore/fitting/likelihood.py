"""Fit many families to one sample, rank them by AIC, and test one of them."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from mathcore import distributions
from mathcore.descriptive.frequencies import case_counts
from mathcore.distributions import Distribution
from mathcore.errors import InputError
from mathcore.events.notation import distribution_formula
from mathcore.fitting import estimators
from mathcore.fitting.data_kinds import BOTH, CONTINUOUS, COUNTS, ROUNDED_TO_ZERO, kind_of
from mathcore.fitting.estimators import REQUIREMENTS, Counts, Estimator, NoEstimateError
from mathcore.inference import TestResult, goodness_of_fit
from mathcore.inference.samples import LARGEST
from mathcore.numerics.arrays import Array, Data, Floats, as_array
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Formula, Notice, Step, Table, calculation, short_repr

TRIALS = Param("trials", "", "Trials behind each count", Domain(1, 1e15, whole=True))
_LEAST_EXPECTED = 5
_MOST_BINS = 30


@short_repr("distribution", "aic")
@dataclass(frozen=True)
class Candidate:
    distribution: Distribution
    log_likelihood: float
    estimated: int  # how many parameters came from the data
    method: str  # LaTeX, or "" where the maximum is found numerically
    rounded: bool = False  # whether a density is scored by the chance of each whole number

    @property
    def aic(self) -> float:
        return 2 * self.estimated - 2 * self.log_likelihood


@short_repr("examined", "aics")
@dataclass(frozen=True)
class Ranking:
    data: Floats  # sorted
    candidates: list[Candidate]  # best first
    examined: Candidate
    test: TestResult | None
    name: str = "x"
    kind: str = CONTINUOUS  # the families that were tried
    counts: Counts = None  # of the data

    @property
    def n(self) -> int:
        return _size(self.data, self.counts)

    @property
    def aics(self) -> dict[str, float]:
        return {each.distribution.slug: each.aic for each in self.candidates}


@calculation
def fit_distributions(
    values: Data,
    kind: str = "auto",
    examine: str = "",
    trials: int | None = None,
    name: str = "x",
    counts: Data | None = None,
) -> Calculation[Ranking]:
    """Maximum-likelihood fits of every family that could give these values, best first.

    Args:
        values: The sample.
        kind: "continuous", "counts" or "both"; "auto" decides from the values and their `name`.
        examine: The slug of the family to test, if not the best.
        trials: How many lie behind each count. With it, a binomial is tried too.
        counts: How often each value occurs, from 1 up.

    >>> fit_distributions([0, 1, 1, 2, 2, 2, 3, 5]).answer.examined.distribution
    Poisson(lam=2.0)
    """
    data, times = as_array(values, "data", least=3 if counts is None else 1, largest=LARGEST), None
    if counts is not None:
        times = case_counts(counts, len(data))[data.argsort()]
    data = np.sort(data)
    if _size(data, times) < 3:
        raise InputError("data", "A fit needs at least 3 values.")
    if data[0] == data[-1]:
        raise InputError("data", "Every value is the same, so there is no spread to fit.")
    trials = None if trials is None else int(TRIALS.check(trials))
    examine = getattr(examine, "slug", examine)
    kind = yield from kind_of(data, kind, examine, trials, name)
    tried = {} if kind == COUNTS else {**estimators.CONTINUOUS}
    if kind != CONTINUOUS:
        tried |= estimators.DISCRETE | ({"binomial": estimators.binomial(trials)} if trials else {})
    candidates, left_out = [], {}
    for slug, estimator in tried.items():
        family = distributions.get(slug)
        try:
            candidates.append(_candidate(family, estimator, data, times, kind == BOTH))
        except NoEstimateError as reason:
            left_out[slug] = f"{family.title} needs {reason}."
    if not candidates:
        raise InputError("data", "These values are too extreme for any family. Rescale them.")
    candidates.sort(key=lambda candidate: candidate.aic)
    examined = next((c for c in candidates if examine in ("", c.distribution.slug)), None)
    if examined is None:
        raise InputError(
            "family", left_out.get(examine, "That family does not suit this kind of data.")
        )
    yield from _fitting_steps(data, times, examined, candidates, " ".join(left_out.values()))
    if candidates[0].distribution.slug in estimators.ENDING_AT_THE_DATA:
        yield Notice(
            f"{candidates[0].distribution.title} ranks first, but its range ends exactly where "
            "these data do. AIC flatters such a fit, most of all in a small sample, so look at "
            "the next best too."
        )
    test = yield from _test(data, times, examined)
    return Ranking(data, candidates, examined, test, name, kind, times)


def _size(data: Floats, counts: Counts) -> int:
    return len(data) if counts is None else int(counts.sum())


def _ranked(data: Floats, counts: Counts, ranks: Array) -> Floats:
    """The values at these places, from 0, of the sorted sample."""
    return data[ranks if counts is None else counts.cumsum().searchsorted(ranks, "right")]


def _candidate(
    family: type[Distribution], estimator: Estimator, data: Floats, counts: Counts, whole: bool
) -> Candidate:
    """With `whole`, a continuous family is scored as counts are: by probabilities."""
    rounded, sample = whole and not family.discrete, data
    if rounded and estimator.needs == estimators.POSITIVE:
        sample = np.where(data == 0, ROUNDED_TO_ZERO, data)
    if estimator.needs and not REQUIREMENTS[estimator.needs](sample):
        raise NoEstimateError(estimator.needs)
    try:
        with np.errstate(all="ignore"):
            fitted = family(*estimator.estimate(sample, counts))
            terms = _log_terms(fitted, data, rounded)
            log_likelihood = float(terms.sum() if counts is None else terms @ counts)
    except InputError:
        log_likelihood = math.nan
    if not math.isfinite(log_likelihood):
        raise NoEstimateError("less extreme values")
    estimated = len(fitted.params) - (family.slug == "binomial")
    return Candidate(fitted, log_likelihood, estimated, estimator.latex, rounded)


def _log_terms(fitted: Distribution, data: Floats, rounded: bool) -> Floats:
    if not rounded:
        return np.asarray(fitted.logpdf(data))
    values, places = np.unique(data, return_inverse=True)
    low, high = values - 0.5, values + 0.5
    # Each side of the median subtracts within its own tail, where the digits are.
    lower = fitted.cdf(values) < 0.5
    more = np.where(lower, fitted.logcdf(high), fitted.logsf(low))
    less = np.where(lower, fitted.logcdf(low), fitted.logsf(high))
    # Where even those cancel, the density is flat across the step, and is the probability.
    logs = np.where(
        more - less < 1e-7, fitted.logpdf(values), more + np.log(-np.expm1(less - more))
    )
    return np.asarray(logs[places])


def _fitting_steps(
    data: Floats, counts: Counts, examined: Candidate, candidates: list[Candidate], left_out: str
) -> Calculation[None]:
    fitted = examined.distribution
    name = distribution_formula(fitted)
    how = "a formula gives them" if examined.method else "they are found numerically"
    yield Step(
        "Estimate the parameters",
        f"Choose the parameters under which these $n values are most likely. Here {how}.",
        rf"{examined.method} \qquad X \sim $name" if examined.method else r"X \sim $name",
        {"n": _size(data, counts), "name": name},
        method="maximum likelihood",
    )
    least = _ranked(data, counts, np.arange(2))
    terms = [Formula(r"\ln f($x)", x=x) for x in least.tolist()]
    first, second = _log_terms(fitted, least, examined.rounded).tolist()
    logs = Formula("$a + $b", a=first, b=second)
    what = "probability at" if fitted.discrete else "density at"
    what = "probability, f, of rounding to" if examined.rounded else what
    yield Step(
        "The log-likelihood",
        f"Add up the logarithm of the fitted {what} every value. Higher is better.",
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


def _test(data: Floats, counts: Counts, candidate: Candidate) -> Calculation[TestResult | None]:
    fitted, n = candidate.distribution, _size(data, counts)
    edges = _edges(fitted, n, candidate.rounded)
    if len(edges) <= candidate.estimated:
        yield Notice(
            "There are too few values for a chi-square test: it needs more bins, each expecting "
            f"{_LEAST_EXPECTED} values, than these can fill."
        )
        return None
    places = np.searchsorted(data, edges, side="right")
    below = places if counts is None else np.append(0, counts.cumsum())[places]
    observed = np.diff([0, *below, n]).tolist()
    shares = np.diff([0, *fitted.cdf(edges), 1]).tolist()
    labels = [
        Formula(r"x \le $b", b=edges[0]),
        *(Formula(r"$a < x \le $b", a=a, b=b) for a, b in pairwise(edges)),
        Formula("x > $a", a=edges[-1]),
    ]
    return (yield from goodness_of_fit(observed, shares, labels, candidate.estimated))


def _edges(fitted: Distribution, n: int, rounded: bool) -> list[float]:
    """Cuts into bins of about equal probability that each expect enough values."""
    bins = _MOST_BINS if fitted.discrete else min(math.ceil(2 * n**0.4), _MOST_BINS)
    bins = min(bins, n // _LEAST_EXPECTED)
    least = _LEAST_EXPECTED / n * (1 - 1e-9)
    if fitted.discrete and n >= 2 * _LEAST_EXPECTED:
        levels = [least, *np.linspace(0, 1, _MOST_BINS + 1)[1:-1], 1 - least]
        cuts = np.unique(fitted.icdf(levels)[:, None] - [0, 1])
    else:
        cuts = np.unique(fitted.icdf(np.linspace(0, 1, bins + 1)[1:-1]))
    if rounded:
        cuts = np.unique(np.floor(cuts) + 0.5)
    edges, below = [], 0.0
    for cut, level in zip(cuts.tolist(), fitted.cdf(cuts).tolist(), strict=True):
        if level - below >= least and 1 - level >= least:
            edges.append(cut)
            below = level
    return edges


def plotting_positions(
    data: Floats, fitted: Distribution, counts: Counts = None, most: int = 200
) -> Table:
    """A Q-Q plot's points for sorted data, thinned in the middle and whole at the ends."""
    n = _size(data, counts)
    spread = (1 - np.cos(np.linspace(0, np.pi, most))) / 2
    ranks = np.arange(n) if n <= most else np.unique((spread * (n - 1)).round().astype(int))
    expected = fitted.icdf((ranks + 0.5) / n)
    return Table(
        ["Expected", "Observed"], np.column_stack([expected, _ranked(data, counts, ranks)]).tolist()
    )
