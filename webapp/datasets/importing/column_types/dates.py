"""Reads a whole column of dates at once, by the forms that its cells have."""

import re
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mathcore.reading.values import date_forms
from mathcore.reading.values.date_forms import Century
from webapp.datasets.importing.column_types import arrow_text
from webapp.datasets.importing.column_types.arrow_text import Bytes, Mask, Shapes, Texts

ORDERS = ("day-first", "month-first")
Moments = NDArray[np.datetime64]

_MONTH_STARTS = np.arange("0000-01", "10000-02", dtype="M8[M]").astype("M8[D]").astype(np.int32)
_NO_DATE = np.datetime64("NaT", "us")
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "us")
_DAY_MICROSECONDS = 86_400_000_000
_LAST_SERIAL = 2958465  # 31 December 9999


def _field(rows: Bytes, shape: re.Match[bytes], name: str, most: int = 4) -> Any:
    start, end = shape.span(name)
    number: Any = np.int32(0)
    for place in range(start, min(end, start + most)):
        number = number * np.int32(10) + (rows[:, place] - ord("0"))
    return number


def _moments(rows: Bytes, shape: re.Match[bytes], century: Century) -> list[Moments]:
    """Values of one shape, with a row of bytes for each, under each order of day and month."""
    field = partial(_field, rows, shape)
    year, day, hour, minute, second = map(field, ("year", "day", "hour", "minute", "second"))
    if is_short := len(shape["year"]) == 2:
        year = date_forms.full_year(year, century.turn)
    latest = century.latest if is_short else date.max
    month = field("month") if (named := date_forms.named_month(shape)) is None else np.int32(named)
    real = (year > 0) & (hour < 24) & (minute < 60) & (second < 60)
    if shape["half"]:
        hour = hour % 12 + 12 * (shape["half"] in b"Pp")
    zone = (field("zone") * 60 + field("zone_minutes")) * (-1 if shape["side"] == b"-" else 1)
    time = ((hour * 60 + minute - zone) * 60 + second) * np.int64(10**6)
    time += field("fraction", 6) * 10 ** max(6 - len(shape["fraction"] or ""), 0)

    def on(day: Any, month: Any) -> Moments:
        place = year * 12 + month
        if latest < date.max:
            place -= 1200 * (place * 32 + day > (latest.year * 12 + latest.month) * 32 + latest.day)
        start, end = (_MONTH_STARTS.take(at, mode="clip") for at in (place - 1, place))
        exists = real & (month > 0) & (month <= 12) & (day > 0) & (day <= end - start)
        moments = (start + day - 1) * np.int64(_DAY_MICROSECONDS) + time
        return np.where(exists, moments.view("M8[us]"), _NO_DATE)

    usual = on(day, month)
    return [usual, on(month, day) if shape.re is date_forms.SWAPPABLE else usual]


class Dates:
    """Values as moments under each order of day and month, with NaT for any that is not a date."""

    def __init__(self, values: Texts, shapes: Shapes) -> None:
        self.values = values
        forms = (text and date_forms.date_form(text) for text in shapes.listed(date_forms.ANY_FORM))
        found = {place: match for place, match in enumerate(forms) if match}
        self.zoned = any(match["zone"] for match in found.values())
        self.short_years = set[int]()  # those written in two digits
        self._short: list[tuple[Any, Bytes, re.Match[bytes]]] = []
        self.moments = {order: np.full(len(values), _NO_DATE) for order in ORDERS}
        ranked = pc.array_sort_indices(shapes.index).to_numpy().view(np.int64)
        edges = np.append(0, np.bincount(shapes.index).cumsum())
        for place, match in found.items():
            places = ranked[edges[place] : edges[place + 1]]
            rows = arrow_text.unpacked(values.take(places))[1].reshape(len(places), -1)
            for order, moments in zip(ORDERS, _moments(rows, match, Century()), strict=True):
                self.moments[order][places] = moments
            if len(match["year"]) == 2:
                self._short.append((places, rows, match))
                years = np.bincount(_field(rows, match, "year"))
                self.short_years.update(np.flatnonzero(years).tolist())

    def converted(self, kept: Mask, order: str, timed: bool, century: Century) -> Any:
        """An Arrow array, with null for any value that is not kept or not a date.

        A bare number is a spreadsheet's count of days, a date such as 20240131, or a month, 202401.
        """
        moments = self.moments[order].copy()
        for places, rows, match in self._short:
            moments[places] = _moments(rows, match, century)[ORDERS.index(order)]
        moments[~kept] = _NO_DATE
        if (bare := kept & np.isnat(moments)).any():
            moments[bare] = _from_numbers(self.values.filter(bare))
        stamps = pa.array(moments.view(np.int64), mask=np.isnat(moments)).cast(pa.timestamp("us"))
        return stamps if timed else stamps.cast(pa.date32())


def _from_numbers(values: Texts) -> Moments:
    daily = pc.replace_substring_regex(values, "^((?:19|20)[0-9]{2}(?:0[1-9]|1[0-2]))$", r"\101")
    dashed = pc.replace_substring_regex(daily, "^([12][0-9]{3})([0-9]{2})([0-9]{2})$", r"\1-\2-\3")
    is_count = arrow_text.matches(daily, r"[0-9]{1,7}(?:\.[0-9]+)?")
    days = np.array(arrow_text.null_unless(daily, is_count).cast(pa.float64()))
    counted = _SPREADSHEET_EPOCH + np.round(days * 86400).astype("m8[s]")
    spelt = Dates(dashed, Shapes.of(dashed)).moments[ORDERS[0]]
    spelt[np.array(pc.equal(dashed, values))] = _NO_DATE
    return np.where(days <= _LAST_SERIAL, counted, spelt)


@dataclass
class DateEvidence:
    """As `NumberEvidence`, for dates."""

    count: int = 0
    proof: dict[str, str] = field(default_factory=dict)  # a cell that fits only this order
    doubt: str = ""  # a cell that is a different date under each order
    timed: bool = False
    zoned: bool = False
    short_years: set[int] = field(default_factory=set)

    def add(self, dates: Dates, present: Mask) -> Mask:
        """Take in the values that are present, and say which of them are dates."""
        by_day, by_month = (dates.moments[order] for order in ORDERS)
        day, month = present & ~np.isnat(by_day), present & ~np.isnat(by_month)
        for order, mine, other in zip(ORDERS, (day, month), (month, day), strict=True):
            if example := arrow_text.first_where(dates.values, mine & ~other):
                self.proof.setdefault(order, example)
            if not self.timed:
                times = dates.moments[order][mine].view(np.int64) % _DAY_MICROSECONDS
                self.timed = bool(times.any())
        is_doubtful = day & month & (by_day != by_month)
        self.doubt = self.doubt or arrow_text.first_where(dates.values, is_doubtful)
        self.zoned |= dates.zoned
        self.short_years |= dates.short_years
        return day | month
