"""`regression.fit` against 150-digit arithmetic and statsmodels."""

from decimal import Context, localcontext
from fractions import Fraction
from operator import mul

import mpmath
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.outliers_influence import variance_inflation_factor
from statsmodels.stats.stattools import durbin_watson

from mathcore import InputError, regression
from mathcore.regression.diagnostics import largest
from mathcore.regression.extended_precision import cross_products
from mathcore.worked import answer_of, run
from tests.support.regression import close, true_fit


def test_the_documented_call_gives_arrays():
    fit = regression.fit([[5], [6], [4], [3]], [8.25, 10, 6.75, 5], intercept=True)
    assert fit.coefficients.tolist() == [0.075, 1.65]
    assert fit.in_full("coefficients") == [Fraction(3, 40), Fraction(33, 20)]
    assert fit.standard_errors.dtype == fit.residuals.dtype == float
    assert f"{fit.r_squared:.3f}" == "0.999"


def test_the_prediction_at_64():
    fit = regression.fit([60, 61, 62, 63, 65], [3.1, 3.6, 3.8, 4, 4.1])
    assert fit.predict([64]) == close([4.0581081081], 1e-10)
    assert float(answer_of(regression.predict(fit, [64])).value) == close(4.0581081081, 1e-10)


def hard_columns(kind, random, n):
    base = random.normal(size=(n, 3))
    return {
        "ordinary": (base + base[:, :1] + 30) * [1e-3, 1, 1e4],
        "timestamps": base + np.array([1.7e9, 0, 4e6]),
        "nearly collinear": base[:, :1] + 1e-10 * base,
        "powers": random.uniform(-9, -3, (n, 1)) ** np.arange(1, 11),
        "growing": base * np.geomspace(1e-12, 1e12, n)[:, None],
        "far scales": base * [1e-60, 1, 1e60],
    }[kind]


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    "kind", ["ordinary", "timestamps", "nearly collinear", "powers", "growing", "far scales"]
)
def test_floats_keep_every_digit(kind, intercept):
    random = np.random.default_rng(5)
    x = hard_columns(kind, random, 2500)
    y = (x / x.std(axis=0)).sum(axis=1) + random.normal(size=len(x))
    fit = regression.fit(x, y, intercept)
    if kind == "far scales":  # mpmath would call these singular
        scales = 2.0 ** np.array([0, -200, 0, 200][1 - intercept :])
        b, errors = np.array(true_fit(x / scales[intercept:], y, intercept)) / scales
    else:
        b, errors = true_fit(x, y, intercept)
    assert fit.coefficients == close(b)
    assert fit.standard_errors == close(errors)
    if kind in ("ordinary", "powers"):
        assert (len(fit.solution.passes) == 1) == (kind == "ordinary")


@pytest.mark.parametrize("powers", [0, 6])
def test_dummies_beside_long_columns(powers):
    random = np.random.default_rng(5)
    dummies = random.integers(0, 18, (2100, 1)) == np.arange(17)
    x = np.hstack([random.uniform(7, 9, (2100, 1)) ** np.arange(1, powers + 1), dummies])
    y = random.integers(0, 50, 2100).astype(float)
    fit, (b, errors) = regression.fit(x, y), true_fit(x, y)
    assert (fit.coefficients, fit.standard_errors) == (close(b), close(errors))


@given(st.integers(0, 10**6), st.integers(1, 5), st.integers(1, 4500))
def test_sums_of_products_are_within_their_stated_error(seed, cuts, rows):
    random = np.random.default_rng(seed)
    columns = random.normal(size=(2, rows)) * 10.0 ** random.integers(-3, 4, (2, rows))
    with localcontext(Context(prec=80)):
        products, share = cross_products(list(columns), cuts)
    first, second = ([int(value * 2.0**150) for value in column] for column in columns.tolist())
    error = Fraction(products[0, 1]) - Fraction(sum(map(mul, first, second)), 2**300)
    assert abs(error) <= max(4 * share, 1e-46) * np.linalg.norm(columns, axis=1).prod()


@pytest.mark.parametrize("intercept", [True, False])
@pytest.mark.parametrize(
    ("n", "p", "places"), [(25, 3, 2), (25, 3, 17), (900, 4, 2), (300, 45, 17)]
)
def test_every_statistic_agrees_with_statsmodels(n, p, places, intercept):
    random = np.random.default_rng(n)
    x = (random.normal(size=(n, p)) + random.normal(size=(n, 1)) + 1).round(places)
    y = (0.2 * x[:, 0] + random.normal(size=n)).round(places)
    design = sm.add_constant(x) if intercept else x
    fit, oracle = regression.fit(x, y, intercept), sm.OLS(y, design).fit()
    assert fit.solution.exact == (n == 25 and places == 2)
    checks, influence = regression.Diagnostics(fit), oracle.get_influence()
    predicted = answer_of(regression.predict(fit, x[0] + 1, 0.9))
    expected = oracle.get_prediction([[1] * intercept + [*(x[0] + 1)]])
    for ours, theirs in [
        (fit.coefficients, oracle.params),
        (fit.standard_errors, oracle.bse),
        (fit.covariance, oracle.cov_params()),
        (fit.t, oracle.tvalues),
        (fit.p, oracle.pvalues),
        (fit.confidence_intervals(0.9), oracle.conf_int(0.1)),
        ((fit.f, fit.f_p), (oracle.fvalue, oracle.f_pvalue)),
        ((fit.r_squared, fit.adjusted_r_squared), (oracle.rsquared, oracle.rsquared_adj)),
        (fit.residuals, oracle.resid),
        (fit.predict(x), oracle.fittedvalues),
        (checks.leverage, influence.hat_matrix_diag),
        (checks.standardised, influence.resid_studentized_internal),
        (checks.cooks_distance, influence.cooks_distance[0]),
        (checks.durbin_watson, durbin_watson(oracle.resid)),
        (predicted.confidence_interval, expected.conf_int(alpha=0.1)[0]),
        (predicted.prediction_interval, expected.conf_int(obs=True, alpha=0.1)[0]),
    ]:
        np.testing.assert_allclose(ours, theirs, rtol=1e-8)
    if intercept:
        assert checks.inflation[2] == close(variance_inflation_factor(design, 2), 1e-9)


@pytest.mark.parametrize(("n", "p"), [(12, 3), (3000, 3), (400, 44)])
def test_a_computed_column_is_named_as_collinear(n, p):
    random = np.random.default_rng(2)
    x = random.normal(size=(n, p)) + 100
    x = np.column_stack([x, x[:, 0] / 3 - 0.1 * x[:, 2]])
    words = f"“x{p + 1}” can be computed to within rounding from “x1” and “x3”.*rank {p + 1} of"
    with pytest.raises(regression.UndeterminedError, match=words):
        regression.fit(x, random.normal(size=n))


@pytest.mark.parametrize("n", [3, 9, 3000])
def test_rounding_is_not_taken_for_error(n):
    x = np.random.default_rng(3).normal(size=(n, 2))
    perfect = regression.fit(x, 0.1 + x @ [1 / 3, 7])
    assert perfect.coefficients == close([0.1, 1 / 3, 7], 1e-12)
    assert (perfect.sse, perfect.r_squared, perfect.t, perfect.f) == (0, 1, None, None)
    constant = regression.fit(x, np.full(n, np.pi))
    assert constant.coefficients.tolist() == [np.pi, 0, 0]
    assert (constant.ssto, constant.r_squared) == (0, None)


def test_a_slope_that_is_exactly_zero():
    half = np.random.default_rng(4).random(800)
    x = np.concatenate([half, -half])
    fit = regression.fit(x, np.cos(x))
    assert (fit.coefficients[1], fit.r_squared, fit.p[1]) == (0, 0, 1)


def test_large_fits_show_their_own_steps_and_nothing_square():
    random = np.random.default_rng(6)
    design = regression.design_of(random.normal(size=(3000, 2)), random.normal(size=3000))
    worked = run(regression.least_squares(design))
    titles = [step.title for step in worked.steps]
    assert {"Multiply without losing digits", "Check the accuracy", "X (3000 × 3)"} <= set(titles)
    assert not any("3000 × 3000" in title for title in titles)
    assert "fractions" not in worked.method


def test_long_fractions_are_left_to_floats():
    x = [[Fraction(1, 1000 + 7 * k + j) for j in range(3)] for k in range(400)]
    assert not regression.fit(x, range(400)).solution.exact


def test_a_data_frame_names_the_terms():
    table = pd.DataFrame({"a": [1, 2, 3, 5], "b": [True, False, False, True], "y": [2, 1, 4, 3.5]})
    assert regression.fit(table[["a", "b"]], table.y).terms == ("intercept", "a", "b")


@pytest.mark.parametrize(
    ("x", "y", "field", "words"),
    [
        ([1, 2, 3], [1, 2], "y", "one response for each"),
        ([[1, 2], [3]], [1, 2], "x", "Row 2 has 1 entry"),
        ([], [], "x", "nothing to fit"),
        (["a", "b"], [1, 2], "x", "Item 1 is the text"),
        ([1, 2, np.nan], [1, 2, 3], "x", "Item 3 is missing"),
        ([1, 2, None], [1, 2, 3], "x", "Item 3 is missing"),
        ([1, 2, 3], [1, np.inf, 3], "y", "Item 2 is infinite"),
        ([1, 2, 3e200], [1, 2, 3], "x", "too large"),
        (np.arange(600) * 1e-200, np.arange(600), "x", "too small"),
        (np.ma.masked_equal([1, 2, 3], 2), [1, 2, 3], "x", "Item 2 is missing"),
        ([[1, 2], [3, 5]], [1, 2], "x", "at least as many rows"),
    ],
)
def test_bad_input_names_its_parameter(x, y, field, words):
    with pytest.raises(InputError, match=words) as caught:
        regression.fit(x, y)
    assert caught.value.field == field


def test_the_largest_pass_over_nan():
    y = np.random.default_rng(7).normal(size=50_000)
    y[33] = np.nan
    assert largest(y, 5).tolist() == np.argsort(-y)[:5].tolist()


def test_thinned_quantiles_keep_both_ends():
    x, y = np.random.default_rng(8).normal(size=(2, 20_000))
    checks = regression.Diagnostics(regression.fit(x, y))
    (expected, found), every = (
        checks.quantiles(100),
        dict(zip(*checks.quantiles(10**6), strict=True)),
    )
    assert (found[0], found[-1]) == (checks.standardised.min(), checks.standardised.max())
    assert [every[each] for each in expected] == found.tolist()
    assert len(found) <= 100


@pytest.mark.parametrize("terms", ["poly(x, 9)", "poly(x, 7) + I(x^4):I(x*x*x*x) + I(x^4*x^5)"])
def test_powers_of_a_long_table_lose_no_digits_to_rounding(terms):
    chance = np.random.default_rng(8)
    x = chance.uniform(20, 30, 700)
    y = np.sin(x) + chance.normal(0, 0.1, 700)
    with mpmath.workdps(120):
        design = mpmath.matrix([[mpmath.mpf(each) ** k for k in range(10)] for each in x])
        exact = mpmath.lu_solve(design.T * design, design.T * mpmath.matrix(y.tolist()))
    fit = regression.fit_formula(f"y ~ {terms}", {"x": x, "y": y})
    assert sorted(fit.coefficients) == pytest.approx(sorted(map(float, exact)), rel=1e-14)
