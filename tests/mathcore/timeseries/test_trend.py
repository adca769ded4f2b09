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
