import math
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats import proportion, weightstats

from mathcore import InputError, inference
from mathcore.inference import Hypothesis, Sample
from mathcore.inference.counts import short_total
from mathcore.worked import answer_of, run

pytestmark = pytest.mark.parametrize("seed", range(4))
SIDES = {"two-sided": "two-sided", "greater": "larger", "less": "smaller"}
each_side = pytest.mark.parametrize("side", SIDES)


def samples(seed):
    rng = np.random.default_rng(seed)
    return rng.normal(5, 2, 9), rng.normal(6, 1, 14), rng.normal(5.5, 3, 9)


def check(working, statistic, p, interval=None):
    result = answer_of(working)
    assert (result.statistic, result.p) == pytest.approx((statistic, p), rel=1e-9)
    if interval is not None:
        assert result.interval == pytest.approx(tuple(interval), rel=1e-9)


@each_side
def test_t_tests(seed, side):
    a, b, c = samples(seed)
    hypothesis, first, second = Hypothesis(0.5, side, 0.9), Sample.of(a), Sample.of(b)
    cases = [
        (inference.one_mean(first, hypothesis), stats.ttest_1samp(a - 0.5, 0, alternative=side)),
        (inference.paired(a, c, hypothesis), stats.ttest_rel(a - 0.5, c, alternative=side)),
    ]
    for pooled in (True, False):
        oracle = stats.ttest_ind(a - 0.5, b, equal_var=pooled, alternative=side)
        cases.append((inference.two_means(first, second, hypothesis, pooled), oracle))
    for working, oracle in cases:
        check(
            working, oracle.statistic, oracle.pvalue, np.add(oracle.confidence_interval(0.9), 0.5)
        )


@each_side
def test_z_tests(seed, side):
    a, b, _ = samples(seed)
    first, second, options = Sample.of(a), Sample.of(b), {"alternative": SIDES[side]}
    check(
        inference.one_mean(first, Hypothesis(4, side), sigma=first.sd),
        *weightstats.ztest(a, value=4, **options),
        weightstats.zconfint(a, **options),
    )
    check(
        inference.two_means(first, second, Hypothesis(0, side), sigmas=(first.sd, second.sd)),
        *weightstats.ztest(a, b, usevar="unequal", **options),
    )


@each_side
def test_proportions(seed, side):
    x, y = 11 + 5 * seed, 30 - seed
    check(
        inference.one_proportion(x, 50, Hypothesis(0.4, side)),
        *proportion.proportions_ztest(x, 50, 0.4, SIDES[side], prop_var=0.4),
        stats.binomtest(x, 50, alternative=side).proportion_ci(method="wilson"),
    )
    check(
        inference.two_proportions((x, 50), (y, 70), Hypothesis(0, side)),
        *proportion.proportions_ztest([x, y], [50, 70], alternative=SIDES[side]),
        proportion.confint_proportions_2indep(x, 50, y, 70, "wald")
        if side == "two-sided"
        else None,
    )


def test_anova_keeps_its_digits_far_from_zero(seed):
    groups = [np.round(group * 8) / 8 for group in samples(seed)]
    shifted = [Sample.of(group + 1e5) for group in groups]
    check(inference.anova(shifted), *stats.f_oneway(*groups))


def test_chi_square(seed):
    counts = np.random.default_rng(seed).integers(1, 40, (3, 4))
    check(inference.independence(counts.tolist()), *stats.chi2_contingency(counts)[:2])
    expected = np.array([9, 3, 3, 1]) / 16 * counts[0].sum()
    check(
        inference.goodness_of_fit(counts[0].tolist(), [9, 3, 3, 1]),
        *stats.chisquare(counts[0], expected),
    )


def test_data_without_spread_have_no_statistic(seed):
    before = np.round(samples(seed)[0], 1)
    for working in (
        inference.one_mean(Sample.of([0.1] * (3 + seed)), Hypothesis()),
        inference.paired(before, np.round(before - 0.1, 1), Hypothesis()),
    ):
        worked = run(working)
        assert (worked.outcome, worked.answer.p) == ("undefined", None)
    with pytest.raises(InputError, match="two values"):
        run(inference.one_mean(Sample.of([math.pi]), Hypothesis()))


def test_goodness_of_fit_to_many_long_fractions_keeps_its_numbers_short(seed):
    chance = Random(seed)
    shares = [Fraction(*(chance.randrange(10**47, 10**48) for _ in "ab")) for _ in range(256)]
    counts = [chance.randrange(5, 99) for _ in shares]
    expected = np.array(shares, float) * sum(counts) / math.fsum(shares)
    check(inference.goodness_of_fit(counts, shares), *stats.chisquare(counts, expected))
    assert short_total(shares).denominator.bit_length() < 5000
    assert abs(short_total(shares) / sum(shares) - 1) < Fraction(1, 10**1000)
    assert short_total(shares[:9]) == sum(shares[:9])
