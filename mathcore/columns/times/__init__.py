"""A column read as times: dates, or periods such as months that count on from year to year."""

from mathcore.columns.times.time_column import read_times

__all__ = ["read_times"]
