"""Correlations, their tests and their intervals, against SciPy and pandas."""

from itertools import permutations

import mpmath
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mathcore.correlation import correlation, correlation_matrix

METHODS = "pearson", "spearman", "kendall"
SIDES = "two-sided", "greater", "less"


def pair(seed, size, places):
    x, noise = np.random.default_rng(seed).normal(size=(2, size))
    return x.round(places), (noise + x * (seed % 3 - 1)).round(places)


@pytest.mark.parametrize("side", SIDES)
@pytest.mark.parametrize(("size", "places"), [(12, 0), (20, 9), (49, 9), (60, 1), (3000, 2)])
def test_each_method_agrees_with_scipy(size, places, side):
    x, y = pair(size, size, places)
    exact = "exact" if places == 9 else "asymptotic"
    expected = {
        "pearson": stats.pearsonr(x, y, alternative=side),
        "spearman": stats.spearmanr(x, y, alternative=side),
        "kendall": stats.kendalltau(x, y, alternative=side, method=exact),
    }
    for method, known in expected.items():
        found = correlation(x, y, method, alternative=side)
        assert (found.r, found.p) == pytest.approx((known.statistic, known.pvalue), rel=1e-9)
    found = correlation(x, y, alternative=side, level=0.9)
    assert found.interval == pytest.approx(expected["pearson"].confidence_interval(0.9))
    assert found.covariance == pytest.approx(np.cov(x, y)[0, 1])


def test_a_small_spearman_test_counts_every_order():
    x, y = np.arange(7), np.array([1, 0, 4, 2, 6, 3, 5])
    gaps = ((np.array([*permutations(x)]) - x) ** 2).sum(axis=1)
    expected = np.mean(gaps <= ((x - y) ** 2).sum())
    assert correlation(x, y, "spearman", alternative="greater").p == pytest.approx(expected)
    assert correlation(x, y, "spearman").p == pytest.approx(2 * expected)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("seed", range(4))
def test_counts_stand_for_repeated_rows(method, seed):
    x, y = pair(seed, 15, 1)
    counts = np.random.default_rng(seed).integers(0, 5, 15)
    listed = correlation(x.repeat(counts), y.repeat(counts), method)
    counted = correlation(x, y, method, counts=counts)
    assert (counted.r, counted.p, counted.n) == pytest.approx((listed.r, listed.p, listed.n))
    shared = correlation(x, y, method, counts=counts / 64)
    assert (shared.r, shared.p) == (pytest.approx(listed.r), None)


@pytest.mark.parametrize("method", METHODS)
def test_a_matrix_uses_each_row_for_what_it_has(method):
    rng = np.random.default_rng(1)
    cells = rng.normal(size=(80, 5)).cumsum(axis=1).round(1)
    cells[:, 2:][rng.random((80, 3)) < 0.2] = np.nan
    frame = pd.DataFrame(cells)
    found = correlation_matrix(frame, method)
    assert np.array(found.matrix) == pytest.approx(frame.corr(method).to_numpy())
    assert found.sizes[2][3] == len(frame[[2, 3]].dropna())


def test_shared_leading_digits_and_a_perfect_line():
    found = correlation([1e12 + 0.1, 1e12 + 0.2, 1e12 + 0.4, 1e12 + 0.7], [0.3, 0.6, 1.2, 2.1])
    assert (found.r, found.p, found.interval) == (1, 0, None)


@pytest.mark.parametrize("method", METHODS)
def test_a_column_that_never_varies(method):
    working = correlation.worked([0.1, 0.1, 0.1], [1, 2, 3], method)
    assert (working.answer.r, working.outcome) == (None, "undefined")


def test_a_perfect_fall_is_no_evidence_of_a_rise():
    assert correlation([1, 2, 3], [6, 4, 2], alternative="greater").p == 1


def test_a_p_value_below_the_floats_keeps_its_size():
    x, y = pair(2, 5000, 3)
    found = correlation(x, y)
    assert found.p.log == pytest.approx(
        float(mpmath.log(mpmath.betainc(4998 / 2, 0.5, 0, 1 - found.r**2, regularized=True)))
    )
