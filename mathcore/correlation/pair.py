"""The correlation of two measurements, with its test and interval."""

from dataclasses import dataclass

import numpy as np

from mathcore.correlation.coefficients import (
    LARGEST,
    METHOD,
    SYMBOLS,
    Column,
    case_weights,
    coefficient,
    tau_b,
)
from mathcore.correlation.significance import exact_test, fisher_interval, t_test, z_test
from mathcore.correlation.steps import kendall_steps, pearson_steps, ranking_step
from mathcore.errors import InputError
from mathcore.inference import ranks
from mathcore.inference.decision import Hypothesis, TestResult
from mathcore.numerics.arrays import Data, as_array, in_pairs
from mathcore.worked import Calculation, Step, answer_of, short_repr, with_working

_IN_POPULATION = {"pearson": r"\rho", "spearman": r"\rho_s", "kendall": r"\tau"}
_MOST_EXACT = {"pearson": 0, "spearman": 9, "kendall": 49}  # cases without ties, as in R


@short_repr("r", "n", "p", "interval")
@dataclass(frozen=True)
class Correlation:
    """`r` is None if a column never varies. `n` is None for shares, which allow no test."""

    r: float | None
    n: int | None
    covariance: float | None = None  # over n − 1, and only for Pearson's
    statistic: float | None = None
    p: float | None = None
    interval: tuple[float, float] | None = None
    test: TestResult | None = None  # the t or z test, even where `p` is exact


@with_working
def correlation(
    x: Data,
    y: Data,
    method: str = METHOD.default,
    *,
    counts: Data | None = None,
    shares: bool = False,
    alternative: str = "two-sided",
    level: float = 0.95,
) -> Calculation[Correlation]:
    """How closely two measurements go together, with a test of no correlation.

    Args:
        x: The first measurement of each case.
        y: The second.
        method: "pearson", "spearman" or "kendall" (tau-b).
        counts: How many cases each pair stands for. If not all are whole, they are shares.
        shares: Whether even whole counts are shares, such as percentages.
        alternative: "two-sided", "greater" or "less".
        level: Of the confidence interval. The test is at 1 minus this.

    >>> correlation([1, 2, 3, 4, 5], [2, 1, 4, 3, 5], "kendall").r
    0.6
    """
    hypothesis, method = Hypothesis(0, alternative, level), METHOD.check(method)
    x, y = in_pairs(x=x, y=y)
    a, b = (
        as_array(v, key, least=2, largest=LARGEST, exact=True) for key, v in (("x", x), ("y", y))
    )
    if len(a) != len(b):
        raise InputError("y", f"Give one for each x: there are {len(a):,}, not {len(b):,}.")
    weights, shares = case_weights(counts, len(a), shares)
    first, second = (Column(each, weights).take(weights > 0, False) for each in (a, b))
    n, counted = int(weights.sum()), None
    if method == "kendall":
        counted = ranks.PairCounts.of(first.codes, second.codes, first.counts)
    r = tau_b(counted) if counted else coefficient(first, second, method)
    if r is None:
        text = "One of the two never varies, so there is nothing for the other to follow."
        yield Step("The correlation is undefined", text, outcome="undefined")
        return Correlation(None, None if shares else n)
    covariance = None
    if counted:
        yield from () if shares else kendall_steps(counted, first, second, r)
    else:
        if method == "spearman":
            yield from () if shares else [ranking_step(first, second, r)]
            first, second = first.ranked, second.ranked
        products = yield from pearson_steps(first, second, r, SYMBOLS[method], n if shares else 1)
        covariance = products / (1 if shares else n - 1) if method == "pearson" else None
    if shares or n < 3:
        text = "Shares do not tell how many cases there are." if shares else "It needs three cases."
        yield Step("There is no test", text)
        return Correlation(r, None if shares else n, covariance)
    yield hypothesis.step(_IN_POPULATION[method])
    tested = z_test(counted, hypothesis) if counted else t_test(first, second, r, n, hypothesis)
    is_untied = all(len(np.unique(each.values)) == n for each in (first, second) if n <= 50)
    if n <= _MOST_EXACT[method] and is_untied:
        test = answer_of(tested)
        p = yield from exact_test(method, r, n, hypothesis)
    else:
        test = yield from tested
        p = float(not test.rejected) if test.p is None else test.p  # None if r is ±1
    interval = yield from fisher_interval(method, r, n, hypothesis)
    return Correlation(r, n, covariance, test.statistic, p, interval, test)
