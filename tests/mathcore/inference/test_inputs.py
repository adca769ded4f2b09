"""What the tests take from Python, and what they give back there."""

import inspect
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from mathcore import InputError, inference
from mathcore.inference import Hypothesis


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_any_column_of_numbers_will_do(kind):
    a, b, c = [3, 9, 4, 7], [5, 12, 6, 13], [1, 2, 8, 2]
    cases = [
        (inference.one_mean(kind(a)), stats.ttest_1samp(a, 0)),
        (inference.two_means(kind(a), kind(b)), stats.ttest_ind(a, b, equal_var=False)),
        (inference.paired(kind(a), kind(b)), stats.ttest_rel(a, b)),
        (inference.anova(map(kind, (a, b, c))), stats.f_oneway(a, b, c)),
        (inference.goodness_of_fit(kind(a), kind([2] * 4), kind([*"wxyz"])), stats.chisquare(a)),
    ]
    for working, oracle in cases:
        assert working.answer.p == pytest.approx(oracle.pvalue)
        assert len(repr(working.answer)) < 150
        assert "$" not in str(working)


@pytest.mark.parametrize("seed", range(20))
def test_the_most_over_represented_cell_has_the_largest_pearson_residual(seed):
    observed = np.random.default_rng(seed).integers(1, 500, (3, 4))
    expected = stats.contingency.expected_freq(observed)
    residuals = (observed - expected) / np.sqrt(expected)
    row, column = np.unravel_index(residuals.argmax(), residuals.shape)
    frame = pd.DataFrame(observed, [*"abc"], [*"wxyz"])
    most = inference.independence(frame, frame.index, frame.columns).answer.most_over
    assert most.label == ("abc"[row], "wxyz"[column])
    assert most.expected == pytest.approx(expected[row, column])


def test_a_share_too_small_for_a_float_is_still_the_most_exceeded():
    shares = [Fraction(1), Fraction(1, 10**400)]
    result = inference.goodness_of_fit([5, 1], shares, ["usual", "rare"]).answer
    assert result.most_over.label == "rare"


@pytest.mark.parametrize(
    ("test", "arguments", "field"),
    [
        (inference.one_mean, ([1, "two"],), "sample"),
        (inference.one_mean, ([1],), "sample"),
        (inference.one_mean, ([1, 2], [3, 4]), "hypothesis"),
        (inference.Sample, (25, 52, -8), "sd"),
        (inference.two_means, ([1, 2], [3, None]), "second"),
        (inference.two_means, ([1, 2], [3, 5], 0, "welch"), "pooled"),
        (inference.paired, (pd.Series([1, 2, 4]), pd.Series([3, 5, 9])[::-1]), "second"),
        (inference.paired, ({"a": 1, "b": 2}, {"a": 1, "c": 2}), "second"),
        (inference.anova, (5,), "samples"),
        (inference.two_proportions, (30, 100), "first"),
        (inference.goodness_of_fit, ({"a": 3, "b": 7}, {"a": 1, "c": 1}), "shares"),
        (inference.goodness_of_fit, ([0.3, 0.7],), "observed"),
        (inference.independence, (pd.DataFrame([[0.1, 0.2], [0.3, 0.4]]),), "counts"),
        (inference.one_mean, ([1, 2], Hypothesis(), -1), "sigma"),
        (inference.anova, (np.ones((4, 3)),), "samples"),
        (inference.anova, (pd.DataFrame({"a": [1, 2], "b": [3, 5]}),), "samples"),
        (inference.one_proportion, (0.6, 100, Hypothesis(0.5)), "successes"),
        (inference.two_proportions, ((6, 8), (2, 8), Hypothesis(0.1)), "null"),
        (inference.goodness_of_fit, ([3, None],), "observed"),
        (inference.goodness_of_fit, ([3, 4], (), ["one"]), "labels"),
        (inference.independence, ([[1, 2], [3]],), "counts"),
    ],
)
def test_bad_input_is_named_at_the_call(test, arguments, field):
    with pytest.raises(InputError) as error:
        test(*arguments)
    assert error.value.field == field


@pytest.mark.parametrize("kind", [dict, pd.Series])
@pytest.mark.parametrize(("a", "b"), [("bus", "car"), (1, 2)])
def test_shares_are_matched_to_counts_by_name(kind, a, b):
    working = inference.goodness_of_fit(kind({b: 60, a: 40}), {a: 0.3, b: 0.7})
    assert working.answer.p == pytest.approx(stats.chisquare([40, 60], [30, 70]).pvalue)
    assert working.answer.most_over.label == str(a)


def test_a_crosstab_names_its_cells_and_loses_its_margins():
    plain = pd.DataFrame([[30, 14], [18, 25]], ["young", "old"], ["bus", "car"])
    across = plain.assign(All=plain.sum(axis=1))
    both = pd.concat([across, across.sum().to_frame("Everyone").T])
    for frame in (plain, across, across.T, both):
        working = inference.independence(frame)
        assert working.answer.p == pytest.approx(stats.chi2_contingency(plain, False).pvalue)
        assert set(working.answer.most_over.label) == {"old", "car"}
        assert len(working.notices) == (frame is not plain)


def test_a_sum_by_accident_or_a_category_called_all_is_still_counted():
    for last in ({"walk": [44, 43]}, {"All": [5, 9]}):
        frame = pd.DataFrame({"bus": [30, 18], "car": [14, 25], **last})
        oracle = stats.chi2_contingency(frame).pvalue
        assert inference.independence(frame).answer.p == pytest.approx(oracle)


def test_plain_numbers_and_dicts_have_their_obvious_meanings():
    a, b = [3, 9, 4], [5, 12, 8]
    named = dict(zip("xyz", a, strict=True)), dict(zip("zyx", b[::-1], strict=True))
    groups = inference.anova({"old": a, "new": b})
    cases = [
        (inference.one_mean(a, 5), stats.ttest_1samp(a, 5).pvalue),
        (inference.paired(*named), stats.ttest_rel(a, b).pvalue),
        (inference.one_proportion(12, 16, 0.5), 2 * stats.norm.sf(2)),
        (inference.two_means(a, b, sigmas=3), 2 * stats.norm.sf(3 / 6**0.5)),
        (groups, stats.f_oneway(a, b).pvalue),
    ]
    for working, p in cases:
        assert working.answer.p == pytest.approx(p)
    assert [row[0] for row in groups.steps[0].table.rows] == ["old", "new"]


def test_the_name_of_a_parameter_stays_text():
    assert r"{\$}" in inference.one_mean([1, 2], parameter="price $").steps[0].latex


def test_help_does_not_spell_out_numpys_types():
    assert str(inspect.signature(inference.paired)).startswith("(first: Data, second: Data,")
