"""Descriptions of lists, frequency tables and classes, against NumPy, SciPy and hand working."""

import statistics
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

from mathcore import AmbiguityError, InputError
from mathcore.descriptive import describe, describe_classes
from mathcore.descriptive.classes import boundaries
from mathcore.descriptive.frequencies import Frequencies
from mathcore.descriptive.plots import normal_quantiles, stem_and_leaf


def sample(seed):
    rng = np.random.default_rng(seed)
    size = [3, 4, 5, 6, 7, 18, 31, 1500][seed % 8]
    return rng.lognormal(2, 1, size).round([0, 2, 17][seed % 3]) - 5


@pytest.mark.parametrize("seed", range(24))
def test_the_figures_agree_with_numpy_and_scipy(seed):
    x = sample(seed)
    found = describe(x, percentiles=[0, 10, 99.5], at=[x[0]])
    assert (found.mean, found.sd) == pytest.approx((statistics.mean(x), statistics.stdev(x)), 1e-12)
    assert found.skewness == pytest.approx(stats.skew(x, bias=False), abs=1e-10)
    assert found.percentiles == pytest.approx(np.percentile(x, [0, 10, 99.5]))
    assert found.z_scores == pytest.approx(stats.zscore(x, ddof=1)[:1])
    assert found.percentile_ranks == pytest.approx([stats.percentileofscore(x, x[0], "strict")])
    low, high = found.fences
    assert found.outliers == pytest.approx(sorted(x[(x < low) | (x > high)]))


@pytest.mark.parametrize("seed", range(24))
def test_each_rule_for_quartiles(seed):
    x = np.sort(sample(seed))
    expected = {
        "interpolated": np.percentile(x, [25, 75]),
        "n-plus-one": np.percentile(x, [25, 75], method="weibull"),
        "halves": [np.median(x[: len(x) // 2]), np.median(x[(len(x) + 1) // 2 :])],
        "hinges": [np.median(x[: (len(x) + 1) // 2]), np.median(x[len(x) // 2 :])],
    }
    for rule, (lower, upper) in expected.items():
        assert describe(x, quartiles=rule).quartiles == pytest.approx([lower, np.median(x), upper])
    textbook = np.percentile(x, [20, 50, 85], method="averaged_inverted_cdf")
    found = describe(x, quartiles="halves", percentiles=[20, 50, 85])
    assert found.percentiles == pytest.approx(textbook)


@pytest.mark.parametrize("seed", range(8))
def test_a_frequency_table_is_its_list(seed):
    x = sample(seed)
    f = np.random.default_rng(seed).integers(0, 6, len(x)) + (np.arange(len(x)) < 2)
    listed, counted = describe(x.repeat(f)), describe(x, f)
    for name in "n", "mean", "sd", "skewness", "quartiles", "modes", "outliers", "min", "max":
        assert getattr(counted, name) == pytest.approx(getattr(listed, name))


def test_shares_have_no_size():
    found = describe([1, 2, 3], [0.2, 0.3, 0.5])
    assert (found.n, found.mean, found.variance, found.median) == (None, 2.3, 0.61, 2.5)


def test_a_value_on_a_fence_is_no_outlier():
    # In floats, 0.7 + 1.5 × (0.7 − 0.1) is just under 1.6.
    assert describe([0.1, 0.1, 0.4, 0.7, 1.6]).outliers == []


def test_leading_digits_cost_no_accuracy():
    assert describe([1e12 + 0.1, 1e12 + 0.2, 1e12 + 0.3]).sd == pytest.approx(0.1, 1e-15)


def test_a_trillion_cases_are_not_written_out():
    assert describe([1, 2], [10**12, 10**12]).median == 1.5


@pytest.mark.parametrize("counts", [[1, -1], [0, 0], [1], [1e15, 1e15]])
def test_bad_frequencies_are_named(counts):
    with pytest.raises(InputError, match="count"):
        describe([1, 2], counts)


def test_classes_follow_the_textbook_formulas():
    found = describe_classes(["10-19", "20-29", "30-39"], [5, 8, 2], percentiles=[90])
    assert (found.mean, found.median) == (22.5, 19.5 + (7.5 - 5) / 8 * 10)
    assert found.modes == pytest.approx([19.5 + 3 / (3 + 6) * 10])
    assert found.sd == pytest.approx(np.repeat([14.5, 24.5, 34.5], [5, 8, 2]).std(ddof=1))
    assert found.percentiles == [29.5 + 0.5 / 2 * 10]


def test_the_modal_class_allows_for_width():
    assert describe_classes(["0-10", "10-50"], [5, 8]).modal_classes == ["0-10"]


@pytest.mark.parametrize(
    ("labels", "edges"),
    [
        (["10 – 20", "0 – 10"], [0, 10, 20]),
        (["[0,10)", "[10,20)"], [0, 10, 20]),
        (["(0; 1,5]", "(1,5; 3]"], [0, 1.5, 3]),
        (["0 < t ≤ 5", "5 < t ≤ 8"], [0, 5, 8]),
        (["0 to under 5", "5-<10"], [0, 5, 10]),
        (["-10 to -5", "-5 to 0"], [-10, -5, 0]),
        (["1.0-1.4 kg", "1.5-1.9 kg"], [0.95, 1.45, 1.95]),
        (["$1,000–$1,999", "$2,000–$2,999"], [999.5, 1999.5, 2999.5]),
        (["0", "1-2", "3-5"], [-0.5, 0.5, 2.5, 5.5]),
        (["<=30", "31..40", ">40"], [-1, 30.5, 40.5, 99]),
        (["under 20", "20-29", "30-39", "40+"], [-1, 19.5, 29.5, 39.5, 99]),
        (["0-", "10-", "20-30"], [0, 10, 20, 30]),
    ],
)
def test_classes_as_people_write_them(labels, edges):
    assert boundaries(labels, "rounded", -1, 99)[1] == [Fraction(str(each)) for each in edges]


@pytest.mark.parametrize(
    ("labels", "cause"),
    [
        (["0-10", "5-15"], "overlap"),
        (["0-9", "20-29"], "gap"),
        (["under 10", "under 20"], "running totals"),
        (["20-10", "red"], "not a class"),
    ],
)
def test_classes_that_do_not_fit_together(labels, cause):
    with pytest.raises(InputError, match=cause):
        describe_classes(labels, [1, 2])


def test_an_open_class_is_asked_about():
    with pytest.raises(AmbiguityError) as question:
        describe_classes(["0-10", "10-20", "20+"], [1, 2, 3])
    assert [choice.changes for choice in question.value.choices] == [{"high": "30"}]


def test_stems_of_negative_numbers_and_stragglers():
    found = stem_and_leaf(Frequencies.of([-12, -3, 4, 15, 17, 9000]))
    assert found.rows == [("−1", [2]), ("−0", [3]), ("0", [4]), ("1", [5, 7])]
    assert found.high == [9000]


def test_normal_scores_are_those_of_r():
    scores, values, _ = normal_quantiles(Frequencies.of([3, 1, 1]), 100)
    assert scores == pytest.approx([-0.8694238, 0, 0.8694238])  # qnorm(ppoints(3))
    assert values.tolist() == [1, 1, 3]
