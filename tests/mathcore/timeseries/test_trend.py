import numpy as np
import pandas as pd
import polars as pl
import pytest

from mathcore import InputError
from mathcore.timeseries import as_series, fit_trend, moving_average

Y = 100 + 4 * np.arange(18) + np.random.default_rng(1).integers(-9, 10, 18)
MONTHS = pd.date_range("2022-09", periods=18, freq="MS")


@pytest.mark.parametrize("column", [list, pd.Series, pl.Series])
def test_named_months_in_any_order(column):
    series = as_series(column(list(MONTHS.strftime("%b-%y"))[::-1]), column(Y[::-1].tolist()))
    trend = fit_trend(series, ahead=1).answer
    assert float(trend.forecasts[0].value) == pytest.approx(
        np.polyval(np.polyfit(range(18), Y, 1), 18)
    )
    assert trend.times == ["2024-03"]


def test_a_moving_average_of_dates():
    trend = moving_average(as_series(pd.Series(MONTHS), Y), window=4).answer
    np.testing.assert_allclose(trend.fitted, pd.Series(Y).rolling(4).mean())
    assert trend.times[0] == "2024-03-01"


def test_a_moving_average_is_not_fitted_as_a_line():
    with pytest.raises(InputError, match="moving_average"):
        fit_trend(as_series(range(18), Y), "moving-average")


@pytest.mark.parametrize(
    "values",
    [
        [1, 3, None, 7],
        pd.Series([1, 3, None, 7], MONTHS[:4]),
        pd.Series([1, 3, None, 7], MONTHS[:4].to_period()),
        {2023: 7, 2020: 1, 2021: 3, 2022: None},
        as_series([2020, 2021, 2022, 2023], [1, 3, None, 7]),
    ],
)
def test_a_missing_value_is_a_gap_that_the_trend_reports(values):
    working = fit_trend(values, ahead=1)
    assert working.answer.forecasts[0].value == pytest.approx(9)
    for each in (working, moving_average(values, 2)):
        assert any("1 of 4 rows has no" in notice for notice in each.notices)


def test_doubtful_dates_are_settled_as_the_error_advises():
    dates = ["01/02/2024", "01/03/2024", "01/04/2024"]
    with pytest.raises(InputError, match="time_as to days or days-month-first"):
        as_series(dates, [1, 2, 4])
    assert as_series(dates, [1, 2, 4], time_as="days").timeline.origin == "2024-02-01"
    assert as_series(dates, [1, 2, 4], time_as="days-month-first").timeline.origin == "2024-01-02"
    with pytest.raises(InputError, match="time_as"):
        as_series(dates, [1, 2, 4], time_as="american")


def test_an_index_out_of_order_is_not_passed_over():
    with pytest.raises(InputError, match="another order"):
        as_series(pd.Series(MONTHS), pd.Series(Y)[::-1])
    with pytest.raises(InputError, match="as_series"):
        fit_trend(pd.Series([1, 3, 7], [2020, 2021, 2023]))
