"""Formulas against statsmodels' own reading of them."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

from mathcore import InputError
from mathcore.regression import analyse, fit_formula
from mathcore.worked import run

_random = np.random.default_rng(9)
DATA = pd.DataFrame({name: _random.uniform(1, 9, 60).round(1) for name in "yabx"})
DATA = DATA.assign(g=np.resize(list("pqr"), 60), h=np.resize(list("uv"), 60), k=np.arange(60) // 15)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("y ~ a*b", ""),
        ("y ~ a:b + x - 1", ""),
        ("y ~ -1 + a", ""),
        ("y ~ 1", ""),
        ("y ~ 0 + g + h", ""),
        ("y ~ g*h", ""),
        ("y ~ g:h", ""),
        ("y ~ g + g:a", ""),
        ("y ~ a*g*h - a:g:h", ""),
        ("y ~ C(k) + a", ""),
        ("y ~ (a+b+g)^2", "y ~ (a+b+g)**2"),
        ("y ~ x + I(x^2) + I(a/b - 2x)", "y ~ x + I(x**2) + I(a/b - 2*x)"),
        ("y ~ x + x^2", "y ~ x + I(x**2)"),
        ("y ~ poly(x, 3)", "y ~ x + I(x**2) + I(x**3)"),
        (
            "log(y) ~ log(x) + sqrt(a) + sin(2*pi*b)",
            "np.log(y) ~ np.log(x) + np.sqrt(a) + np.sin(2*np.pi*b)",
        ),
        ("y ~ . - x - k", "y ~ a + b + g + h"),
        ("y~.-g", "y ~ a + b + x + h + k"),
        ("`y` ~ C(g, ref=q)", "y ~ C(g, Treatment('q'))"),
    ],
)
def test_a_formula_fits_as_in_statsmodels(ours, theirs):
    fit, oracle = fit_formula(ours, DATA), smf.ols(theirs or ours, DATA).fit()
    assert sorted(fit.coefficients) == pytest.approx(sorted(oracle.params), rel=1e-8)
    assert fit.fitted == pytest.approx(oracle.fittedvalues.to_numpy(), rel=1e-9)


@given(
    st.lists(st.sets(st.sampled_from("agh"), min_size=1).map(sorted).map(":".join), min_size=1),
    st.sampled_from("01"),
)
def test_any_interactions_are_coded_without_redundancy(terms, intercept):
    formula = f"y ~ {intercept} + {' + '.join(terms)}"
    fit, oracle = fit_formula(formula, DATA), smf.ols(formula, DATA).fit()
    assert (fit.error_df, fit.sse) == (oracle.df_resid, pytest.approx(oracle.ssr))


def test_gaps_and_dates_as_python_and_pandas_hold_them():
    data = {
        "y": [1, 2, None, 4, 9, 7, 3, 5],
        "day": [date(2024, 1, day) if day else None for day in (1, 2, 3, 0, 5, 9, 4, 6)],
        "g": pd.array(["a", "b", "a", "b", pd.NA, "a", "b", "a"], dtype="string"),
    }
    analysis = run(analyse(data, "y ~ day + g")).answer
    assert analysis.dropped.tolist() == [3, 4, 5]
    assert analysis.fit.design.matrix[:, 1].tolist() == [0, 1, 8, 3, 5]


def test_terms_and_coding_are_named():
    worked = run(analyse(DATA, "y ~ I((x-1)^2) + g*a"))
    terms = "intercept, I((x - 1)^2), g[q], g[r], a, g[q]:a, g[r]:a"
    assert ", ".join(worked.answer.fit.terms) == terms
    assert worked.steps[0].table.rows == [["p", 0, 0], ["q", 1, 0], ["r", 0, 1]]
    assert run(analyse(DATA, "y ~ x^2")).notices == ("x^2 is read as a power, I(x^2).",)


@pytest.mark.parametrize(("formula", "versus"), [("y ~ a + g", "a"), ("y ~ a", "y ~ a + g")])
def test_nested_models_are_compared_on_the_same_rows(formula, versus):
    gappy = DATA.assign(g=DATA.g.mask(DATA.index < 4))
    test = run(analyse(gappy, formula, versus=versus)).answer.comparison
    larger, smaller = (smf.ols(each, gappy.dropna()).fit() for each in ("y ~ a + g", "y ~ a"))
    found = test.f, test.test.probability, test.df
    assert found == pytest.approx(larger.compare_f_test(smaller))


@pytest.mark.parametrize("new", ["x=2.5, g=r", "g = r, a=1, x=5/2", "2.5 r", "x\tg\n2,5\tr"])
def test_a_new_case_goes_through_the_formula(new):
    (case,) = run(analyse(DATA, "y ~ log(x)*g", new)).answer.cases
    oracle = smf.ols("y ~ np.log(x)*g", DATA).fit().get_prediction(DATA[:1].assign(x=2.5, g="r"))
    assert case.prediction.prediction_interval == pytest.approx(oracle.conf_int(obs=True)[0])


@pytest.mark.parametrize(
    ("arguments", "field", "words"),
    [
        ({"formula": "y ~ xx"}, "formula", "Did you mean “x”"),
        ({"formula": "y ~ 2*x"}, "formula", "inside I"),
        ({"formula": "y ~ a/b"}, "formula", "inside I"),
        ({"formula": "y ~ (x-1):a"}, "formula", "inside I"),
        ({"formula": "y ~ x*x"}, "formula", r"I\(x\^2\)"),
        ({"formula": "y ~ g^2"}, "formula", "holds text"),
        ({"formula": "g ~ x"}, "formula", "holds categories"),
        ({"formula": "y ~ y"}, "formula", "both sides"),
        ({"formula": "y ~ 0"}, "formula", "no terms"),
        ({"formula": "y ~ log(k)"}, "formula", r"row 1 \(k is 0\) and 14 more"),
        ({"formula": "y ~ I(x^10^10^10)"}, "formula", "no finite value"),
        ({"formula": "y ~ C(g, ref=z)"}, "formula", "never “z”"),
        ({"formula": "y ~ C(a)*C(b)"}, "formula", "the limit is 200"),
        ({"formula": "y ~ open(x)"}, "formula", "not a function"),
        ({"formula": "y ~ a", "versus": "b"}, "versus", "not nested"),
        ({"formula": "y ~ a", "versus": "x ~ a + b"}, "versus", "same response"),
        ({"formula": "y ~ a", "versus": "a"}, "versus", "fit alike"),
        ({"formula": "y ~ a + g", "new": "a=1"}, "new", "no value for “g”"),
        ({"formula": "y ~ a + g", "new": "1 z"}, "new", "No row used has “z”"),
        ({"formula": "y ~ log(a)", "new": "-1"}, "new", "no finite value"),
    ],
)
def test_mistakes_are_named(arguments, field, words):
    with pytest.raises(InputError, match=words) as caught:
        run(analyse(DATA, **arguments))
    assert caught.value.field == field
