"""Trends through a series of numbers, dates or named periods, and forecasts from them."""

from mathcore.timeseries.trend import Series, Trend, as_series, fit_trend, moving_average

__all__ = ["Series", "Trend", "as_series", "fit_trend", "moving_average"]
