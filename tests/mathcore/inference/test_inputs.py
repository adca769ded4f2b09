"""What the tests take from Python, and what they give back there."""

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
        (inference.one_mean, ([1, "two"],), "data"),
        (inference.one_mean, ([1, 2], Hypothesis(), -1), "sigma"),
        (inference.anova, (np.ones((4, 3)),), "samples"),
        (inference.anova, (pd.DataFrame({"a": [1, 2], "b": [3, 5]}),), "samples"),
        (inference.one_proportion, (0.6, 100, Hypothesis(0.5)), "successes"),
        (inference.two_proportions, ((6, 8), (2, 8), Hypothesis(0.1)), "null"),
        (inference.goodness_of_fit, ([3, None],), "observed"),
        (inference.goodness_of_fit, ([3, 4], (), ["one"]), "labels"),
        (inference.independence, ([[1, 2], [3]],), "observed"),
    ],
)
def test_bad_input_is_named_at_the_call(test, arguments, field):
    with pytest.raises(InputError) as error:
        test(*arguments)
    assert error.value.field == field
