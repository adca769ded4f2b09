"""Dates as people write them: 2024-01-31, 31/01/2024, 1/31/24 2:30 PM and 31 Jan 2024."""

import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from webapp.reading.vectors import NO_TEXT, Mask, Texts, first, matches, parts

ORDERS = ("day-first", "month-first")
Moments = NDArray[np.datetime64]

_MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH_NUMBERS = {
    spelling: number
    for number, name in enumerate(_MONTHS, 1)
    for spelling in (name, name[:3], name[:4], str(number), f"{number:02}")
}
_TIME = (
    r"(?:(?:T|,? +)(?P<hour>[0-9]{1,2}):(?P<minute>[0-5][0-9])"
    r"(?::(?P<second>[0-5][0-9](?:\.[0-9]+)?))?"
    "(?:[ \u202f]?(?P<half>[AaPp])[Mm])?"
    r"(?: ?(?:Z|UTC|(?P<zone>[+-][0-9]{2}):?(?P<zone_minutes>[0-9]{2})?))?)?"
)
_DAY, _MONTH = "(?P<day>[0-9]{1,2})", "(?P<month>[0-9]{1,2})"
_NAME, _YEAR = r"(?P<month>[A-Za-z]{3,9})\.?", "(?P<year>[0-9]{4}|[0-9]{2})"
_SWAPPABLE = f"{_DAY}[/-]{_MONTH}[/-]{_YEAR}"
_FORMS = (
    f"(?P<year>[0-9]{{4}})[/.-]{_MONTH}[/.-]{_DAY}",
    _SWAPPABLE,
    rf"{_DAY}\. ?{_MONTH}\. ?(?P<year>[0-9]{{4}})",
    r"(?P<day>[0-9]{2})\.(?P<month>[0-9]{2})\.(?P<year>[0-9]{2})",
    rf"{_DAY}(?:st|nd|rd|th|\.)?[ /-]{_NAME},?[ /-]{_YEAR}",
    f"{_NAME} {_DAY}(?:st|nd|rd|th)?,? (?P<year>[0-9]{{4}})",
)
_ISO = r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[T ][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]{1,6})?)?)?"
_ROUGHLY = "[0-9A-Za-z]{1,9}[ /.-]+[0-9A-Za-z]{1,9}[ ,/.-]+[0-9]{1,4}(?:[T, ].*)?"
_is_date = re.compile(
    re.sub(r"\?P<\w+>", "?:", f"(?:{'|'.join(_FORMS)}){_TIME}"), re.ASCII
).fullmatch
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
_LAST_SERIAL = 2958465  # 31 December 9999
_CENTURY_TURN = 69  # as in POSIX: 68 is 2068 and 69 is 1969


def is_date(cell: str) -> bool:
    return bool(_is_date(cell))


def _floats(texts: Texts) -> NDArray[np.float64]:
    numbers: NDArray[np.float64] = pc.if_else(pc.equal(texts, ""), "0", texts).cast("f8").to_numpy()
    return numbers


def _moments(groups: dict[str, Texts]) -> Moments:
    place = pc.index_in(pc.ascii_lower(groups["month"]), pa.array(_MONTH_NUMBERS))
    month = np.array([*_MONTH_NUMBERS.values(), 0])[place.fill_null(-1).to_numpy()]
    year, day, hour = (_floats(groups[name]).astype(int) for name in ("year", "day", "hour"))
    short = pc.binary_length(groups["year"]).to_numpy() == 2
    year = year + short * np.where(year < _CENTURY_TURN, 2000, 1900)
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + (day - 1)
    real = (year > 0) & (month > 0) & (days.astype("datetime64[M]") == months) & (hour < 24)
    twelve, after_noon = ~matches(groups["half"], ""), matches(groups["half"], "[Pp]")
    hour = np.where(twelve, hour % 12 + 12 * after_noon, hour)
    zone = _floats(groups["zone"])
    offset = zone * 60 + np.copysign(_floats(groups["zone_minutes"]), zone)
    seconds = (hour * 60 + _floats(groups["minute"]) - offset) * 60 + _floats(groups["second"])
    return np.where(real, days + np.round(seconds * 1e6).astype("m8[us]"), np.datetime64("NaT"))


def _readings(values: Texts) -> dict[str, Moments]:
    """The values under each order of day and month, with NaT for any that is not a date."""
    if matches(values, f"(?:{_ISO})?").all():
        with suppress(pa.ArrowInvalid):  # such as 30 February
            stamps = pc.if_else(pc.equal(values, ""), NO_TEXT, values).cast(pa.timestamp("us"))
            return {order: np.array(stamps) for order in ORDERS}
    readings = {order: np.full(len(values), "NaT", "datetime64[us]") for order in ORDERS}
    waiting = matches(values, _ROUGHLY)
    for form in _FORMS:
        if not waiting.any():
            break
        found, groups = parts(values.filter(waiting), form + _TIME)
        if found.any():
            places = np.flatnonzero(waiting)[found]
            waiting[places] = False
            readings["day-first"][places] = moments = _moments(groups)
            if form == _SWAPPABLE:
                moments = _moments(groups | {"day": groups["month"], "month": groups["day"]})
            readings["month-first"][places] = moments
    return readings


@dataclass
class DateEvidence:
    """What a column's cells have shown so far. Examples are empty until one is met."""

    count: int = 0
    proof: dict[str, str] = field(default_factory=dict)  # a cell that fits only this order
    doubt: str = ""  # a cell that is a different date under each order
    timed: bool = False
    zoned: bool = False

    def add(self, values: Texts, counts: NDArray[Any]) -> Mask:
        """Take in distinct values, and say which of them are dates."""
        readings = _readings(values)
        day, month = (~np.isnat(readings[order]) for order in ORDERS)
        if not (day | month).any():
            return day
        for order, mine, other in zip(ORDERS, (day, month), (month, day), strict=True):
            if example := first(values, mine & ~other):
                self.proof.setdefault(order, example)
            moments = readings[order][mine]
            self.timed |= bool((moments != moments.astype("datetime64[D]")).any())
        self.count += int(counts[day | month].sum())
        differ = day & month & (readings["day-first"] != readings["month-first"])
        self.doubt = self.doubt or first(values, differ)
        self.zoned |= bool((day & matches(values, ".*:.*[+-][0-9:]+")).any())
        return day | month


def to_dates(values: Texts, order: str, timed: bool) -> Any:
    """The values as an Arrow array of dates, with null for any that is not one.

    A bare number is a spreadsheet's count of days, or a date such as 20240131.
    """
    values = pc.replace_substring_regex(values, "^([12][0-9]{3})([0-9]{2})([0-9]{2})$", r"\1-\2-\3")
    moments = _readings(values)[order]
    serial = matches(values, r"[0-9]{1,7}(?:\.[0-9]+)?")
    if serial.any():
        days = _floats(values.filter(serial))
        elapsed = np.round(days * 86400).astype("timedelta64[s]")
        real = days <= _LAST_SERIAL
        moments[serial] = np.where(real, _SPREADSHEET_EPOCH + elapsed, np.datetime64("NaT"))
    return pa.array(moments if timed else moments.astype("datetime64[D]"), from_pandas=True)
