import csv
import io
import re

import mpmath
import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.regression import as_csv, close, true_fit

PATH = "/regression"
SALES = (
    "Umsatz;Werbung;Preis\n12,4;1,5;9,9\n15,1;2;9,5\n14,2;2,25;10,2\n18,9;3;9,1\n17,3;3,125;9,8\n"
    "21,6;4;9\n20,2;3,75;9,6\n24,8;5;8,9\n;3,5;9,4"
)


def test_zarthan_is_one_example_of_the_general_page(ask):
    query = {"table": "zarthan", "formula": "sales ~ population + income", "new": "220 2500"}
    general, own = ask(PATH, **query), ask(f"{PATH}/zarthan")
    assert (general["answer"], general["steps"]) == (own["answer"], own["steps"])


def test_a_row_without_its_response_is_reported_and_predicted(ask):
    result = ask(PATH, data=SALES, formula="Umsatz ~ Werbung + Preis")
    answer = result["answer"]
    assert (answer["n"], answer["dropped_rows"]) == (8, [9])
    assert "no “Umsatz”, and is left out: row 9" in result["notices"][0]
    assert answer["coefficients"] == close([29.7215675528, 2.8906549740, -2.1638805152], 1e-10)
    assert answer["r_squared"] == close(0.9965779909, 1e-10)
    assert answer["prediction"] == close(19.498383, 1e-7)
    assert answer["prediction_interval"] == close([18.711774, 20.284992], 1e-7)


def test_a_copy_in_other_units_is_named(ask):
    extra = ["Euro", *["1500", "2000", "2250", "3000", "3125", "4000", "3750", "5000", "3500"]]
    data = "\n".join(map(";".join, zip(SALES.splitlines(), extra, strict=True)))
    result = ask(PATH, data=data, formula="Umsatz ~ .")
    assert (result["outcome"], result["answer"]["rank"]) == ("singular", 3)
    assert re.search("“Euro”.*“Werbung”.*rank 3 of 4", result["steps"][-1]["text"])


def test_powers_of_typed_numbers_are_exact(ask):
    random = np.random.default_rng(1)
    x, y = random.uniform(-9, -3, 70).round(9), random.random(70).round(4)
    formula = "y ~ x + " + " + ".join(f"I(x^{k})" for k in range(2, 11))
    answer = ask(PATH, data=as_csv(y=y, x=x), formula=formula)["answer"]
    with mpmath.workdps(150):
        powers = [[mpmath.mpf(str(each)) ** k for k in range(1, 11)] for each in x]
        b, errors = true_fit(powers, list(map(str, y)))
    assert (answer["coefficients"], answer["standard_errors"]) == (close(b), close(errors))


def test_many_rows_are_thinned_on_the_page_and_whole_in_downloads(client):
    random = np.random.default_rng(2)
    x, y = random.integers(0, 99, (2, 1500))
    query = {"data": as_csv(y=y, x=x), "formula": "y ~ x", "where": "x > 3"}
    page = client.get(PATH, query_string=query).text
    assert f"({(x > 3).sum():,} rows)" in page
    assert "⋮" in page
    kept, oracle = np.flatnonzero(x > 3), sm.OLS(y[x > 3], sm.add_constant(x[x > 3])).fit()
    for part, heading, expected in (
        ("rows", "Row", kept + 1),
        ("rows", "Residual", oracle.resid),
        ("step-1-matrix", "Column 2", x[kept]),
    ):
        text = client.get(f"{PATH}.csv", query_string=query | {"part": part}).data
        rows = csv.DictReader(io.StringIO(text.decode("utf-8-sig")))
        assert [float(row[heading]) for row in rows] == pytest.approx(expected)


def test_dates_count_in_days(ask):
    data = "day,y\n2024-02-27,1\n2024-03-01,7.5\n2024-03-02,8.5"
    answer = ask(PATH, data=data, formula="y ~ day", new="2024-03-04")["answer"]
    slope, intercept = np.polyfit([0, 3, 4], [1, 7.5, 8.5], 1)
    assert answer["prediction"] == pytest.approx(intercept + 6 * slope)
    assert answer["predictions"][0]["values"] == {"day": "2024-03-04"}


def test_picked_columns_write_the_formula(client):
    picks = {"pick_response": "log(sales)", "pick_2": "population + I(population^2)"}
    picks |= {"pick_3": "income", "pick_intercept": "no", "pick_pairs": "yes"}
    reply = client.get(f"{PATH}.json", query_string=picks, follow_redirects=True)
    formula = "log(sales) ~ 0 + population + I(population^2) + income + population:income"
    assert reply.json["answer"]["formula"] == formula


def test_names_and_categories_stay_text(client):
    data = "y,<i>$a,=g\n1,2,<b>\n3,1,$x\n4,7,<b>\n9,3,$x\n2,2,$x"
    query = {"data": data, "formula": "y ~ `<i>$a` + `=g`", "new": "1 <b>"}
    page = client.get(PATH, query_string=query)
    assert page.status_code == 200
    assert not re.search("<[ib]>", page.text)
    assert "\n\"'=g[" in client.get(f"{PATH}.csv", query_string=query).text


def test_a_table_without_numbers_is_refused(refused):
    assert list(refused(PATH, table="customers")) == ["table"]


CELLS = st.sampled_from(["", "0", "1", "2", "-3.5", "7", "1e40", "1e-40", "0.30000000000000004"])
FORMULAS = ["", "y~1", "y~0+a", "y~a*b", "y~C(a)+b", "log(y)~a+a^2", "y~I(1/a)", "y~0+C(a):b"]
MODELS = ["linear", "polynomial", "exponential", "moving-average"]


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELLS, CELLS, CELLS), min_size=1, max_size=7), st.data())
def test_awkward_tables_get_an_answer_or_a_reason(client, rows, data):
    table = {"data": "\n".join(map(",".join, [("y", "a", "b"), *rows]))}
    for path, query in (
        (PATH, {"formula": data.draw(st.sampled_from(FORMULAS))}),
        ("/lessons/trend", {"model": data.draw(st.sampled_from(MODELS))}),
    ):
        for suffix in ("", ".json"):
            reply = client.get(path + suffix, query_string=table | query)
            assert reply.status_code in (200, 400)
            assert not re.search(r"\b(nan|NaN|NaT)\b", reply.text)


def test_a_long_column_of_residuals_is_in_decimals(client):
    rows = "\n".join(f"{x},{x + y}" for x in range(6) for y in (0.25, -0.25))
    query = {"data": f"x,y\n{rows}", "formula": "y ~ x"}
    steps = client.get("/regression.json", query_string=query).json["steps"]
    residuals = next(step["latex"] for step in steps if step["text"].startswith("The residuals:"))
    assert residuals.count("0.25") == 12
