"""A stored table as CSV, written a batch at a time."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from webapp.reading import dialect


def csv_chunks(path: Path) -> Iterator[bytes]:
    """In the dialect that reads back as the same table."""
    file = pq.ParquetFile(path)  # opened now, so that a replacement cannot cut the download short

    def chunks() -> Iterator[bytes]:
        with file:
            names = list(map(dialect.guarded, file.schema_arrow.names))
            # Excel reads a file as UTF-8 only if it starts with this mark.
            yield (dialect.BOM + dialect.heading(names)).encode()
            options = pyarrow.csv.WriteOptions(include_header=False, eol=dialect.END)
            end = dialect.END.encode()
            for group in range(file.num_row_groups):
                table, out = file.read_row_group(group), io.BytesIO()
                safe = pa.table(list(map(_guarded, table.columns)), table.column_names)
                pyarrow.csv.write_csv(safe, out, options)
                yield end + out.getvalue().removesuffix(end)
            yield dialect.closing(names, _is_text(file.schema_arrow.types[-1])).encode()

    return chunks()


def _is_text(type_: Any) -> bool:
    return not pa.types.is_primitive(type_)  # as numbers and dates are


def _guarded(column: Any) -> Any:
    if not _is_text(column.type):
        return column
    texts = column.cast(pa.string()).fill_null("")
    return pc.replace_substring_regex(texts, f"^{dialect.FORMULA}", r"'\1")
