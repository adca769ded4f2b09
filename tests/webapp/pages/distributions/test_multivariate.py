import math

import pytest
from scipy import stats

BIVARIATE, SEVERAL = "/distributions/bivariate-normal", "/distributions/multivariate-normal"


def test_a_rectangle_and_a_condition_give_both_probabilities(ask, client):
    query = {"rho": "0.5", "event": "X > 0, Y > 0", "given": "X = 1"}
    answer, expected = ask(BIVARIATE, **query)["answer"], stats.norm.cdf(0.5 / math.sqrt(0.75))
    assert answer["probability"] == pytest.approx(1 / 3)
    assert answer["conditional_probability"] == pytest.approx(expected, rel=1e-13)
    headline = client.get(f"{BIVARIATE}.tex", query_string=query).text.partition("rectangle")[0]
    assert f"{expected:.6f}" in headline


def test_a_condition_outside_the_rectangle_rules_it_out(ask):
    result = ask(BIVARIATE, event="X < 1, Y > 0", given="X = 1")
    assert result["answer"]["conditional_probability"] == 0
    assert "Y alone is 0.5" in result["notices"][0]


def test_a_condition_may_be_a_range_or_follow_a_bar(ask):
    apart = ask(BIVARIATE, rho="0.5", event="Y > 0", given="X > 0")["answer"]
    together = ask(BIVARIATE, rho="0.5", event="P(Y > mu_y | X > 0)")["answer"]
    assert apart["conditional_probability"] == together["probability"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "event", ["0<X<1,0<Y<2", "X(X - 1) < 0; |y - 1| < 1", "0 < X < 1, 0 < 0,5Y < 1"]
)
def test_a_rectangle_is_typed_as_any_event_is(ask, event):
    expected = (stats.norm.cdf(1) - 0.5) * (stats.norm.cdf(2) - 0.5)
    assert ask(BIVARIATE, event=event)["answer"]["probability"] == pytest.approx(expected)


@pytest.mark.parametrize("given", ["X1=0,5,X2=2", "x₁ = 1/2 and x_2 = sqrt(4)", "X1 = 0,5; 2 = X2"])
def test_given_values_are_typed_as_any_event_is(ask, given):
    answer = ask(SEVERAL, mean="0 0 0", covariance="1 0 .2; 0 1 .3; .2 .3 1", given=given)["answer"]
    assert answer["conditional_mean"] == pytest.approx([0.2 * 0.5 + 0.3 * 2])


@pytest.mark.parametrize(
    "given", ["X1 > 0", "X1 = 1, X1 = 2", "X1 = X2", "X9 = 1", "X1 = 1 | X2 = 1"]
)
def test_what_gives_no_values(refused, given):
    assert list(refused(SEVERAL, given=given)) == ["given"]


def test_a_covariance_matrix_may_be_pasted_with_its_headings(ask):
    answer = ask(SEVERAL, covariance="\theight\tweight\nheight\t4\t1\nweight\t1\t9")["answer"]
    assert answer["covariance"] == [[4, 1], [1, 9]]
