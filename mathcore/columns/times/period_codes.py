"""Periods that were stored as numbers, spelt out again: 202301, 2023.1, 1.2023, or month 7."""

import numpy as np

from mathcore.columns.rows import Categories
from mathcore.numerics.arrays import Array
from mathcore.reading.values.periods import CYCLES

MOST_LABELS = 50_000
MOST_PARTS = 53  # of a year
_UNITS_BY_SIZE = {2: "half-years", 4: "quarters", 12: "months", 52: "weeks", 53: "weeks"}
_WORDS = {"half-years": "H", "quarters": "Q", "months": "M", "weeks": "W"}


def period_labels(numbers: Array, unit: str, has_years: bool) -> Categories | None:
    """None if they cannot be periods. `unit` is what the column's name says."""
    given, pattern = numbers[known := ~np.isnan(numbers)], ""
    if not given.size or given.min() < 1 or given.max() >= 22_000_000:
        return None
    low, high, whole = given.min(), given.max(), not (given % 1).any()
    if whole and high <= MOST_PARTS:
        if unit not in CYCLES and (unit == "periods" or has_years):
            unit = _UNITS_BY_SIZE.get(int(high), "")
        pattern = _WORDS[unit] + "{:.0f}" if unit in _WORDS else ""
    elif whole and low > 10_000:
        # A spreadsheet's count of days, 42005, is not April 2005.
        pattern = "{:.0f}" if high < 22_000 or high - low > 10_000 or low > 100_000 else ""
    elif not whole and high < 13 and (given.round(4) == given).all():
        pattern = "{:.4f}"
    elif not whole and 1600 < low <= high < 2200 and (given.round(2) == given).all():
        given, pattern = _year_point_part(given)
    if not pattern:
        return None
    codes = np.full(len(numbers), -1)
    distinct, codes[known] = np.unique(given, return_inverse=True)
    labels = map(pattern.format, distinct.tolist())
    return Categories(codes, tuple(labels)) if len(distinct) <= MOST_LABELS else None


def _year_point_part(numbers: Array) -> tuple[Array, str]:
    """2023.1 is October among 2023.09 and 2023.11, and a first month or quarter before 2023.2."""
    years = np.floor(numbers)
    hundredths = np.rint((numbers - years) * 100)
    if hundredths.max() <= 12 and (hundredths != 10).any():
        return numbers, "{:.2f}"
    tenths = hundredths % 10 == 0
    if not np.isin(hundredths[~tenths], (11, 12)).all():
        return numbers, "{:.2f}" if len(np.unique(hundredths)) > 12 else ""
    parts = np.where(tenths, hundredths // 10, hundredths)
    # As a number, 2023.10 became 2023.1. Its neighbours tell which it was.
    padded = np.pad(parts, 1)
    october = (parts == 1) & (np.isin(padded[:-2], (9, 11)) | np.isin(padded[2:], (9, 11)))
    if tenths.all() and not october.any():
        return numbers, "{:.1f}"
    return years + np.where(october, 10, parts) / 100, "{:.2f}"
