"""Parquet files, which record their own column names and types."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from mathcore.errors import InputError, quoted
from mathcore.reading.layout import Layout, clean_name
from mathcore.reading.options import MAX_COLUMNS, Options
from webapp.reading.cells import Cells
from webapp.reading.grid import Grid, Prepare

_BATCH_CELLS = 1_000_000


class ParquetGrid(Grid):
    def __init__(self, file: BinaryIO) -> None:
        with _damage():
            self._file = pq.ParquetFile(file)
            fields = list(self._file.schema_arrow)
        self._places = [place for place, each in enumerate(fields) if _kind(each.type)]
        if not 0 < len(self._places) <= MAX_COLUMNS:
            raise InputError("file", f"A table needs from 1 to {MAX_COLUMNS:,} plain columns.")
        self._names = [clean_name(fields[place].name) for place in self._places]
        # Whole numbers go by their cells, so that one too long for 64 bits is not rounded.
        types = [fields[place].type for place in self._places]
        self.kinds = ["" if pa.types.is_integer(each) else _kind(each) for each in types]
        self.notices = [
            f"Left out: the column {quoted(each.name)}, which holds lists, records or bytes."
            for each in fields
            if not _kind(each.type)
        ]
        self.orders: dict[int, list[str]] = {}

    def layout(self, options: Options) -> Layout:
        return Layout(self._names, skip=0, header=True, start=0)

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        with _damage():
            for batch in self._file.iter_batches(_BATCH_CELLS // width):
                batch.validate(full=True)
                start += batch.num_rows
                self.done = start / self._file.metadata.num_rows
                columns = [batch.column(place) for place in self._places]
                for index, column in enumerate(columns):
                    if pa.types.is_dictionary(column.type) and column.type.ordered:
                        self.orders[index] = _spelt(column.dictionary).to_pylist()
                yield prepare([_spelt(column) for column in columns])


def _spelt(column: Any) -> Any:
    if pa.types.is_timestamp(column.type):
        column = column.cast(pa.timestamp("us"), safe=False)
    text = column.cast(pa.string())
    if pa.types.is_floating(column.type):
        text = pc.if_else(pc.is_finite(column), text, "")
    return text.fill_null("")


def _kind(type_: Any) -> str:
    types = pa.types
    if types.is_dictionary(type_):
        return _kind(type_.value_type)
    if types.is_integer(type_) or types.is_floating(type_) or types.is_decimal(type_):
        return "number"
    if types.is_date(type_) or types.is_timestamp(type_):
        return "date"
    wordy = (types.is_string, types.is_large_string, types.is_string_view, types.is_boolean)
    return "text" if any(test(type_) for test in (*wordy, types.is_time, types.is_null)) else ""


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError):
        raise InputError("file", "This Parquet file is damaged. Write it again.") from None
