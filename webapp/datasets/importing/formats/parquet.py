"""Parquet files, which record their own column names and types, and how each type is spelt."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mathcore.errors import InputError, quoted
from mathcore.reading.structure.options import MAX_COLUMNS
from webapp.datasets.importing.column_types.arrow_text import Texts
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.formats.grid import IN_SECONDS, Grid, Prepare, refusing
from webapp.db.models.columns import Column

_CODES, _RANKED = b"workings.codes", b"workings.ranked"
_BATCH_CELLS = 1_000_000
_DAMAGE = (pa.ArrowException, OSError, UnicodeError)
_DAMAGED = "This Parquet file is damaged. Write it again."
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


class ParquetGrid(Grid):
    def __init__(self, file: BinaryIO) -> None:
        with refusing(_DAMAGE, _DAMAGED):
            # Spark's INT96 dates reach far past the year 2262, where nanoseconds end.
            self._file = pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
            fields = list(self._file.schema_arrow)
            declared = {each.path: each.converted_type for each in self._file.schema}
        index, self._counter = _pandas_index(self._file.schema_arrow)
        self.names: list[str] = list(self._counter)
        self._forms: dict[int, CellFormat] = {}
        self.notices: list[str] = []
        for place, each in sorted(enumerate(fields), key=lambda pair: pair[1].name not in index):
            form = _cell_format(each, declared.get(each.name, ""))
            unnamed = each.name in index and each.name.startswith("__index_level_")
            if not form:
                what = f"the column {quoted(each.name)}, which holds lists, records or bytes"
                self.notices.append(f"Left out: {what}.")
            elif unnamed and not form.is_time:
                self.notices.append("Left out: pandas’ index. To keep it, give it a name.")
            else:
                self._forms[place] = form
                self.names.append("index" if unnamed else each.name)
        if not self._forms or len(self.names) > MAX_COLUMNS:
            raise InputError("file", f"A table needs from 1 to {MAX_COLUMNS:,} plain columns.")
        forms = [CellFormat("")] * len(self._counter) + list(self._forms.values())
        self.kinds = [form.kind for form in forms]
        self.notes = {place: [form.note] for place, form in enumerate(forms) if form.note}
        self.orders: dict[int, list[str]] = {}
        self.rankings: set[int] = set()
        self.codes: dict[int, dict[str, float]] = {}

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        with refusing(_DAMAGE, _DAMAGED):
            for batch in self._file.iter_batches(_BATCH_CELLS // width):
                batch.validate(full=True)
                rows = np.arange(start, start := start + batch.num_rows)
                self.done = start / self._file.metadata.num_rows
                columns = [pa.array(a + b * rows).cast("string") for a, b in self._counter.values()]
                for place, form in self._forms.items():
                    column = batch.column(place)
                    if pa.types.is_dictionary(column.type) and column.type.ordered:
                        self.orders[len(columns)] = form.spelt(column.dictionary).to_pylist()
                        metadata = batch.schema.field(place).metadata or {}
                        self.rankings |= {len(columns)} if _RANKED in metadata else set()
                        self.codes[len(columns)] = _codes(metadata)
                    columns.append(form.spelt(column))
                yield prepare(columns)


def scale_metadata(column: Column) -> dict[bytes, str]:
    """What a field records, so that the column is read back with its codes and its ranking."""
    codes = {_CODES: json.dumps(column.codes)} if column.codes else {}
    return codes | ({_RANKED: ""} if column.ordered else {})


def _codes(metadata: Mapping[bytes, bytes]) -> dict[str, float]:
    with suppress(ValueError, LookupError, TypeError, AttributeError, OverflowError):
        codes = {label: float(code) for label, code in json.loads(metadata[_CODES]).items()}
        return codes if np.isfinite(list(codes.values())).all() else {}
    return {}


def _pandas_index(schema: Any) -> tuple[list[str], dict[str, tuple[np.int64, np.int64]]]:
    """The columns that hold it; and the start and step of a named one that merely counts."""
    with suppress(ValueError, LookupError, TypeError, OverflowError):
        levels = json.loads((schema.metadata or {})[b"pandas"])["index_columns"]
        return [each for each in levels if isinstance(each, str)], {
            str(each["name"]): (np.int64(each["start"]), np.int64(each["step"]))
            for each in levels
            if isinstance(each, dict) and each["name"] is not None
        }
    return [], {}


def _cell_format(field: Any, declared: str) -> CellFormat | None:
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
        return CellFormat("date", lambda c: c.cast(pa.timestamp("us"), safe=False), is_time=True)
    if types.is_date(type_):
        return CellFormat("date", is_time=True)
    if types.is_time(type_):
        return CellFormat("text", _without_idle_zeros)
    wordy = (types.is_string, types.is_large_string, types.is_string_view, types.is_boolean)
    return CellFormat("text") if any(test(type_) for test in (*wordy, types.is_null)) else None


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
        def convert(column: Any) -> Any:  # pandas counts periods from 1970
            return _with_gaps_of(column, spell(column.fill_null(0).to_numpy()))

        return CellFormat(kind, convert, note, is_time=True)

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
