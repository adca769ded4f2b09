import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from tests.support.regression import as_csv

LINE, TREND = "/lessons/least-squares", "/lessons/trend"
POINTS = {"x": "5 6 4 3", "y": "8.25 10 6.75 5"}
Y = (20 + np.arange(15) ** 1.5 + np.random.default_rng(1).normal(size=15)).round(2)


def test_a_forecast_past_the_calendar_is_refused(refused):
    assert list(refused(TREND, data="t,y\n0001-01-01,1\n9999-12-30,2", ahead=120)) == ["ahead"]


def test_a_line_and_the_best_one(ask):
    answer = ask(LINE, **POINTS, left=5, right=8)["answer"]
    assert (answer["intercept"], answer["slope"]) == (2, 1)
    assert answer["sse"] == 1.25**2 + 2**2 + 0.75**2
    assert (answer["best_intercept"], answer["best_slope"]) == (0.075, 1.65)


def test_halfway_to_the_best_leaves_a_quarter_of_the_excess(ask, client):
    def excess(action):
        reply = client.get(f"{LINE}.json", query_string=POINTS | action, follow_redirects=True)
        return reply.json["answer"]["sse"] - reply.json["answer"]["best_sse"]

    assert excess({"do": "closer"}) == pytest.approx(excess({}) / 4)
    assert excess({"do": "best"}) == 0


@pytest.mark.parametrize(("x", "y", "field"), [("1 2", "1", "y"), ("2 2", "1 3", "x")])
def test_points_that_fix_no_line(refused, x, y, field):
    assert list(refused(LINE, x=x, y=y)) == [field]


@pytest.mark.parametrize(
    ("model", "degree"), [("linear", 1), ("polynomial", 3), ("exponential", 1)]
)
def test_forecasts_agree_with_statsmodels(ask, model, degree):
    query = {"model": model, "ahead": 2, "level": 0.9} | ({"degree": 3} if degree > 1 else {})
    shuffled = np.random.default_rng(2).permutation(15)
    answer = ask(TREND, data=as_csv(year=1990 + 2 * shuffled, y=Y[shuffled]), **query)["answer"]
    forward, back = (np.log, np.exp) if model == "exponential" else (np.array, np.array)
    design = np.vander(2.0 * np.arange(17), degree + 1, increasing=True)
    oracle = sm.OLS(forward(Y), design[:15]).fit()
    forecast = oracle.get_prediction(design[15:])
    assert answer["times"] == [2020, 2022]
    np.testing.assert_allclose(answer["coefficients"], oracle.params)
    np.testing.assert_allclose(answer["forecasts"], back(forecast.predicted_mean))
    np.testing.assert_allclose(answer["prediction_intervals"], back(forecast.conf_int(True, 0.1)))


@pytest.mark.parametrize("window", [1, 4, 7])
def test_a_moving_average_and_its_past_misses(ask, window):
    answer = ask(TREND, data=as_csv(y=Y), model="moving-average", window=window)["answer"]
    means = pd.Series(Y).rolling(window).mean()
    np.testing.assert_allclose(np.array(answer["fitted"], float), means)
    misses = (Y - means.shift(2)).dropna()
    margin = stats.t.ppf(0.975, len(misses)) * np.sqrt((misses**2).mean())
    expected = [means.iloc[-1] - margin, means.iloc[-1] + margin]
    assert answer["prediction_intervals"][1] == pytest.approx(expected)


@pytest.mark.parametrize(
    ("dates", "unit", "following"),
    [
        ("2023-11-30 2023-12-31 2024-01-31", "months", ["2024-02-29", "2024-03-31"]),
        ("2023-01-15 2023-04-15 2023-07-15", "quarters", ["2023-10-15", "2024-01-15"]),
        ("2020-01-01 2021-01-01 2022-01-01", "years", ["2023-01-01", "2024-01-01"]),
        ("2021-02-28 2022-02-28 2023-02-28", "years", ["2024-02-29", "2025-02-28"]),
        ("2024-02-12 2024-02-19 2024-02-26", "weeks", ["2024-03-04", "2024-03-11"]),
        ("2024-02-26 2024-02-27 2024-02-28", "days", ["2024-02-29", "2024-03-01"]),
        (
            "2024-01-01T21:00 2024-01-01T22:00 2024-01-01T23:00",
            "hours",
            ["2024-01-02T00:00:00", "2024-01-02T01:00:00"],
        ),
    ],
)
def test_dates_go_on_by_the_calendar(ask, dates, unit, following):
    answer = ask(TREND, data=as_csv(when=dates.split(), y=[1, 3, 5]), ahead=2)["answer"]
    assert (answer["unit"], answer["times"], answer["forecasts"]) == (unit, following, [7, 9])


@pytest.mark.parametrize(
    ("query", "field"),
    [
        ({"model": "exponential"}, "model"),
        ({"model": "polynomial", "degree": 3}, "degree"),
        ({"model": "moving-average", "window": 4}, "window"),
    ],
)
def test_trends_that_the_series_cannot_bear(refused, query, field):
    assert list(refused(TREND, data="t,y\n1,2\n2,0\n3,5", **query)) == [field]
