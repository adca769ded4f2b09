"""Other textbooks' ways with a correlation, and the common slips."""

import math
from collections.abc import Iterator

import numpy as np

from mathcore.answer_check import Alternative, Convention, Slip
from mathcore.correlation.coefficients import METHOD
from mathcore.correlation.pair import Correlation, correlation
from mathcore.correlation.significance import fisher_interval
from mathcore.correlation.steps import rank_formula
from mathcore.inference import ranks
from mathcore.inference.decision import Hypothesis
from mathcore.inference.slips import TWO_SIDED, alternatives
from mathcore.numerics.arrays import Array
from mathcore.worked import answer_of


def correlation_slips(
    key: str,
    found: Correlation,
    x: Array,
    y: Array,
    method: str,
    counts: Array | None,
    level: float,
) -> Iterator[Alternative]:
    if found.r is None or not found.n:
        return
    weights = np.ones(len(x)) if counts is None else counts.astype(float)
    if key == "r":
        yield Slip("That is r². Take its square root, with the sign of the trend.", found.r**2, "r")
        for other in (each for each in METHOD.choices if each != method):
            text = f"That is {METHOD.choices[other]}. Choose that method to see it worked."
            yield Slip(text, correlation(x, y, other, counts=counts).r)
        if method == "spearman":
            text = "The short cut with ∑d² gives this. It is exact only without ties."
            yield Convention(text, rank_formula(x, y, weights)[1], "ranks")
        elif method == "kendall":
            _, agree, differ, *_ = ranks.PairCounts.of(
                ranks.codes_of(x), ranks.codes_of(y), weights
            )
            text = "That is tau-a, which divides by all the pairs, tied or not."
            yield Convention(text, (agree - differ) / math.comb(found.n, 2), "r")
            text = "That is Goodman and Kruskal’s gamma, which divides by C + D."
            yield Convention(text, (agree - differ) / (agree + differ or 1), "r")
    elif key == "covariance" and found.covariance is not None:
        text = "You took the data as a whole population, and divided by n."
        yield Convention(text, found.covariance * (found.n - 1) / found.n)
        yield Slip(
            "That is the sum of products. Divide it by n − 1.", found.covariance * (found.n - 1)
        )
    elif key.startswith("interval:"):
        ends = answer_of(fisher_interval(method, found.r, found.n, Hypothesis(level=level)))
        if ends and ends != found.interval:
            yield Convention(TWO_SIDED, ends[key == "interval:upper"], "interval")
    elif key == "p" and found.test:
        if found.test.p == found.p:
            yield from alternatives(key, found.test, one_more="You used n − 1 degrees of freedom.")
        else:
            text = f"The {found.test.symbol} test gives this. With so few cases, the page is exact."
            yield Convention(text, found.test.p, "p-value")
