"""A stored table as CSV, written a batch at a time."""

import codecs
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from mathcore.worked import Table
from webapp.render.data import csv_text


def csv_chunks(path: Path) -> Iterator[bytes]:
    file = pq.ParquetFile(path)  # opened now, so that a replacement cannot cut the download short

    def chunks() -> Iterator[bytes]:
        with file:
            # Excel reads a file as UTF-8 only if it starts with this mark.
            yield codecs.BOM_UTF8 + csv_text(Table(file.schema_arrow.names, [])).encode()
            options = pyarrow.csv.WriteOptions(include_header=False, eol="\r\n")
            for group in range(file.num_row_groups):
                table, out = file.read_row_group(group), io.BytesIO()
                safe = pa.table(list(map(_inert, table.columns)), table.column_names)
                pyarrow.csv.write_csv(safe, out, options)
                yield out.getvalue()

    return chunks()


def _inert(column: Any) -> Any:
    """A spreadsheet would run some text as a formula; after an apostrophe it stays text."""
    if pa.types.is_primitive(column.type):  # numbers and dates
        return column
    return pc.replace_substring_regex(column.cast(pa.string()), r"^(\s*[=+\-@])", r"'\1")
