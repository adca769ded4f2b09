"""How a Parquet column of each type is spelt as cells."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from webapp.datasets.importing.column_types.arrow_text import Texts
from webapp.datasets.importing.formats.grid import IN_SECONDS

_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_FREQUENCY = re.compile(rb'"freq": *"[0-9]*([A-Za-z]+)(?:-([A-Z]+))?"')
_WEEKDAYS = ["SUN", "MON", "TUE", "WED", "THU", "FRI", "SAT"]
_CLOCK_UNITS = {"h": "h", "H": "h", "min": "m", "T": "m", "s": "s", "S": "s"}
_CLOCK_UNITS |= {unit: unit for unit in ("D", "ms", "us", "ns")}


@dataclass(frozen=True)
class CellFormat:
    kind: str  # empty where the cells decide, so that a long whole number is not rounded
    convert: Callable[[Any], Any] = lambda column: column
    note: str = ""
    is_time: bool = False

    def spelt(self, column: Any) -> Texts:
        if pa.types.is_dictionary(column.type):
            return self.spelt(column.dictionary).take(column.indices).fill_null("")
        return self.convert(getattr(column, "storage", column)).cast(pa.string()).fill_null("")


def cell_format(field: Any, declared: str) -> CellFormat | None:
    """None for lists, records and bytes. `declared` is the type by Parquet's own name."""
    types, metadata = pa.types, field.metadata or {}
    type_ = field.type.value_type if types.is_dictionary(field.type) else field.type
    # pandas' types are known to Arrow only where pandas has been used.
    name = getattr(type_, "extension_name", "").encode() or metadata.get(b"ARROW:extension:name")
    details = metadata.get(b"ARROW:extension:metadata", b"")
    if isinstance(type_, pa.ExtensionType):
        details = type_.__arrow_ext_serialize__()
    type_ = getattr(type_, "storage_type", type_)
    if name == b"pandas.period" and type_ == pa.int64() and (found := _FREQUENCY.search(details)):
        return _period_form(found[1].decode(), (found[2] or b"").decode())
    if name == b"arrow.uuid" and type_ == pa.binary(16):
        return CellFormat("text", _uuids)
    if declared == "INTERVAL" and type_ == pa.binary(12):
        return CellFormat("number", _intervals, f"{IN_SECONDS} A month counts as 30 days.")
    if types.is_duration(type_):
        return CellFormat("number", _seconds, IN_SECONDS)
    if types.is_integer(type_):
        return CellFormat("")
    if types.is_decimal(type_):
        return CellFormat("", _without_idle_zeros)
    if types.is_floating(type_):
        return CellFormat("number", lambda column: pc.if_else(pc.is_finite(column), column, None))
    if types.is_timestamp(type_):
        return CellFormat("date", _microseconds, is_time=True)
    if types.is_date(type_):
        return CellFormat("date", is_time=True)
    if types.is_time(type_):
        return CellFormat("text", _without_idle_zeros)
    wordy = (types.is_string, types.is_large_string, types.is_string_view, types.is_boolean)
    return CellFormat("text") if any(test(type_) for test in (*wordy, types.is_null)) else None


def _microseconds(column: Any) -> Any:
    return column.cast(pa.timestamp("us"), safe=False)


def _without_idle_zeros(column: Any) -> Texts:
    """Those of 12.000 and 08:30:00.000, and of 0E-10, which is how Arrow writes 0."""
    return pc.replace_substring_regex(column.cast(pa.string()), r"\.0+$|^(0)E-[0-9]+$", r"\1")


def _seconds(column: Any) -> Any:
    counts = column.cast(pa.int64()).cast(pa.float64(), safe=False)
    return pc.divide(counts, _PER_SECOND[column.type.unit])


def _bytes(column: Any) -> Any:
    width = column.type.byte_width
    data = np.frombuffer(column.buffers()[1], np.uint8)
    return data[column.offset * width :][: len(column) * width].reshape(-1, width)


def _with_gaps_of(column: Any, values: Any) -> Any:
    return pc.if_else(column.is_valid(), pa.array(values), None)


def _uuids(column: Any) -> Texts:
    digits = np.frombuffer(_bytes(column).tobytes().hex().encode(), np.uint8).reshape(-1, 32)
    dashed = np.ascontiguousarray(np.insert(digits, [8, 12, 16, 20], ord("-"), axis=1))
    return _with_gaps_of(column, dashed.view("S36").ravel())


def _intervals(column: Any) -> Any:
    months, days, milliseconds = _bytes(column).view("<u4").T.astype(float)
    return _with_gaps_of(column, (months * 30 + days) * 86_400 + milliseconds / 1000)


def _period_form(unit: str, anchor: str) -> CellFormat | None:
    """Years, quarters and months are spelt as pandas shows them, and shorter periods are dates."""

    def form(kind: str, spell: Callable[[Any], Any], note: str = "") -> CellFormat:
        return CellFormat(kind, partial(_periods, spell), note, is_time=True)

    if unit in ("Y", "A"):
        return form("", lambda count: 1970 + count)
    if unit == "Q":
        return form("text", lambda n: (1970 + n // 4).astype(str) + "Q" + (n % 4 + 1).astype(str))
    if unit == "M":
        return form("text", lambda count: count.astype("M8[M]").astype(str))
    if unit == "W" and anchor in _WEEKDAYS:
        first = _WEEKDAYS.index(anchor) - 10  # pandas' week 1 holds 1 January 1970
        note = "Each week is read as its first day."
        return form("date", lambda count: (count * 7 + first).astype("M8[D]"), note)
    if unit == "B":
        return form("date", lambda n: ((n + 3) // 5 * 7 + (n + 3) % 5 - 3).astype("M8[D]"))
    if clock := _CLOCK_UNITS.get(unit):
        return form("date", lambda count: count.astype(f"M8[{clock}]").astype("M8[us]"))
    return None


def _periods(spell: Callable[[Any], Any], column: Any) -> Any:
    """pandas counts them from 1970."""
    return _with_gaps_of(column, spell(column.fill_null(0).to_numpy()))
