"""pandas, Polars and Arrow frames give the fit that statsmodels gives."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import statsmodels.formula.api as smf

from mathcore import InputError, regression

_random = np.random.default_rng(3)
DATA = pd.DataFrame({name: _random.normal(size=30).round(2) for name in "yab"})
DATA = DATA.assign(g=np.resize(list("pqr"), 30), day=pd.date_range("2024-01-01", periods=30))
GAPPY = DATA.assign(a=DATA.a.mask(DATA.index == 3), g=DATA.g.mask(DATA.index == 5))
KINDS = {
    "pandas": lambda frame: frame,
    "nullable": lambda frame: frame.convert_dtypes(),
    "zoned": lambda frame: frame.assign(day=frame.day.dt.tz_localize("UTC")),
    "Polars": pl.from_pandas,
    "Arrow": pa.Table.from_pandas,
}


@pytest.mark.parametrize("kind", KINDS)
def test_a_formula_with_gaps_categories_dates_and_new_cases(kind):
    data, new = KINDS[kind](GAPPY), KINDS[kind](DATA[:3])
    analysis = regression.analyse(data, "y ~ a + g + day", new).answer
    oracle = smf.ols("y ~ a + g + t", GAPPY.assign(t=range(30))).fit()
    assert analysis.dropped.tolist() == [4, 6]
    assert analysis.fit.fitted == pytest.approx(oracle.fittedvalues.to_numpy())
    expected = oracle.predict(DATA[:3].assign(t=range(3))).tolist()
    assert [float(case.prediction.value) for case in analysis.cases] == pytest.approx(expected)


@pytest.mark.parametrize("kind", KINDS)
def test_new_rows_are_matched_by_name(kind):
    data = KINDS[kind](DATA)
    fit = regression.fit({name: data[name] for name in "ba"}, data["y"])
    assert fit.predict(data) == pytest.approx(smf.ols("y ~ a + b", DATA).fit().predict())
    with pytest.raises(InputError, match="no column for “b”"):
        fit.predict(KINDS[kind](DATA.drop(columns="b")))


@pytest.mark.parametrize(
    ("column", "terms"),
    [
        (pd.Categorical(DATA.g, list("rzqp")), ("g[q]", "g[p]")),
        (pd.Series(pd.Categorical([3, 1, 2] * 10)), ("g[2]", "g[3]")),
        (pl.Series(DATA.g.tolist(), dtype=pl.Enum(list("rqp"))), ("g[q]", "g[p]")),
        (pl.Series(DATA.g.tolist(), dtype=pl.Categorical), ("g[q]", "g[r]")),
    ],
)
def test_a_categorical_keeps_its_baseline(column, terms):
    assert regression.fit_formula("y ~ g", {"y": DATA.y, "g": column}).terms[1:] == terms


def test_a_masked_entry_is_missing():
    data = {"y": [1, 3, 50, 7], "x": np.ma.masked_equal([0, 1, -9, 3], -9)}
    assert regression.fit_formula("y ~ x", data).coefficients.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("data", "new", "field"),
    [
        ([[1, 2], [3, 4]], "", "data"),
        (pl.from_pandas(DATA).lazy(), "", "data"),
        ({"y": [1, 2], "a": [1]}, "", "data"),
        ({"y": 1, "a": 2}, "", "data"),
        ({"y": [], "a": []}, "", "data"),
        ({"y": [1, 2, np.inf], "a": [1, 2, 3]}, "", "data"),
        (DATA.assign(a=DATA.day - DATA.day[0]), "", "data"),
        (DATA, {"b": 1}, "new"),
        (DATA, {"a": np.nan}, "new"),
        (DATA, [1], "new"),
    ],
)
def test_bad_input_names_its_parameter(data, new, field):
    with pytest.raises(InputError) as caught:
        regression.analyse(data, "y ~ a", new)
    assert caught.value.field == field


def test_the_working_has_the_same_answer():
    for working in (
        regression.fit.worked(DATA[["a"]], DATA.y),
        regression.fit_formula.worked("y ~ a", DATA),
    ):
        assert working.answer.coefficients == pytest.approx(np.polyfit(DATA.a, DATA.y, 1)[::-1])
        assert "anova" in [step.key for step in working]


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("y ~ exp(a)", "y ~ np.exp(a)"),
        ("y ~ I(a^2)", "y ~ I(a**2)"),
        ("y ~ a * g + day", "y ~ a * g + t"),
        ("exp(y) ~ 0 + g + a:b", "np.exp(y) ~ 0 + g + a:b"),
    ],
)
def test_a_formulas_fit_predicts_from_the_original_columns(kind, ours, theirs):
    timed = GAPPY.assign(t=range(30))
    expected = smf.ols(theirs, timed[:20]).fit().predict(timed).to_numpy()
    fit = pickle.loads(pickle.dumps(regression.fit_formula(ours, KINDS[kind](GAPPY[:20]))))
    assert fit.predict(KINDS[kind](GAPPY)) == pytest.approx(expected, nan_ok=True)
    assert fit.predict(KINDS[kind](GAPPY[29:])) == pytest.approx(expected[29:])
    for case in GAPPY.iloc[29], GAPPY.iloc[29].to_dict(), GAPPY[29:]:
        assert float(regression.predict(fit, case).answer.value) == pytest.approx(expected[29])


def test_plain_rows_serve_only_where_the_terms_are_the_columns():
    expected = smf.ols("y ~ b + a", DATA).fit().params @ [1, 1, 2]
    assert regression.fit_formula("y ~ b + a", DATA).predict([[1, 2]]) == pytest.approx([expected])
    with pytest.raises(InputError, match="data frame or a dict with “a”"):
        regression.fit_formula("y ~ exp(a)", DATA).predict([2])
    with pytest.raises(InputError, match="x: No row used has “s”"):
        regression.fit_formula("y ~ g", DATA).predict({"g": ["p", "s"]})


@pytest.mark.parametrize("wrong", [DATA[["b"]], DATA.b, {"b": 1}, pd.Series({"b": 1})])
def test_a_lone_predictor_is_matched_by_name_too(wrong):
    with pytest.raises(InputError, match="no column for “a”"):
        regression.fit(DATA[["a"]], DATA.y).predict(wrong)


def test_rows_in_two_orders_are_refused():
    with pytest.raises(InputError, match="to_numpy"):
        regression.fit(DATA[["a"]], DATA.y.sort_values())


def test_a_working_serves_as_its_fit():
    expected = smf.ols("y ~ a", DATA).fit().get_influence().cooks_distance[0]
    for given in regression.fit.worked(DATA.a, DATA.y), regression.analyse(DATA, "y ~ a"):
        assert regression.Diagnostics(given).cooks_distance == pytest.approx(expected)
    with pytest.raises(InputError, match="fit: Give what"):
        regression.predict(DATA, [1])
