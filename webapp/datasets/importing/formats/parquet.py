"""Parquet files, which record their own column names and types."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from mathcore.errors import InputError, quoted
from mathcore.reading.structure.options import MAX_COLUMNS
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.formats.grid import Prepare, TypedGrid
from webapp.datasets.importing.formats.parquet_types import CellFormat, cell_format

_BATCH_CELLS = 1_000_000


class ParquetGrid(TypedGrid):
    def __init__(self, file: BinaryIO) -> None:
        with _damage():
            # Spark's INT96 dates reach far past the year 2262, where nanoseconds end.
            self._file = pq.ParquetFile(file, coerce_int96_timestamp_unit="us")
            fields = list(self._file.schema_arrow)
            declared = {each.path: each.converted_type for each in self._file.schema}
        index, self._counter = _pandas_index(self._file.schema_arrow)
        self.names = list(self._counter)
        self._forms: dict[int, CellFormat] = {}
        self.notices: list[str] = []
        for place, each in sorted(enumerate(fields), key=lambda pair: pair[1].name not in index):
            form = cell_format(each, declared.get(each.name, ""))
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
        self.notes = {place: form.note for place, form in enumerate(forms) if form.note}
        self.orders: dict[int, list[str]] = {}

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        with _damage():
            for batch in self._file.iter_batches(_BATCH_CELLS // width):
                batch.validate(full=True)
                rows = np.arange(start, start := start + batch.num_rows)
                self.done = start / self._file.metadata.num_rows
                columns = [
                    pa.array(first + step * rows).cast(pa.string())
                    for first, step in self._counter.values()
                ]
                for place, form in self._forms.items():
                    column = batch.column(place)
                    if pa.types.is_dictionary(column.type) and column.type.ordered:
                        self.orders[len(columns)] = form.spelt(column.dictionary).to_pylist()
                    columns.append(form.spelt(column))
                yield prepare(columns)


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


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError):
        raise InputError("file", "This Parquet file is damaged. Write it again.") from None
