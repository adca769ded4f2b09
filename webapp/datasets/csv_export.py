"""A stored table as CSV, written a batch at a time."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet as pq

from webapp.render import csv_dialect

_PIECE_CELLS, _PIECE_BYTES = 200_000, 4_000_000


def csv_chunks(path: Path) -> Iterator[bytes]:
    """In the dialect that reads back as the same table."""
    # Opened now, so that a replacement cannot cut the download short.
    file = pq.ParquetFile(path, pre_buffer=False, buffer_size=2**16)

    def chunks() -> Iterator[bytes]:
        with file:
            names = list(map(csv_dialect.guarded, file.schema_arrow.names))
            # Excel reads a file as UTF-8 only if it starts with this mark.
            yield (csv_dialect.BOM + csv_dialect.heading(names)).encode()
            options = pyarrow.csv.WriteOptions(include_header=False, eol=csv_dialect.END)
            end = csv_dialect.END.encode()
            for table in _pieces(file):
                out = io.BytesIO()
                safe = pa.table(list(map(_guarded, table.columns)), table.column_names)
                pyarrow.csv.write_csv(safe, out, options)
                yield end + out.getvalue().removesuffix(end)
            yield csv_dialect.closing(names, _is_text(file.schema_arrow.types[-1])).encode()

    return chunks()


def _pieces(file: Any) -> Iterator[Any]:
    """Few enough rows to hold while a slow reader takes them, even if a long text is repeated."""
    rows = max(_PIECE_CELLS // len(file.schema_arrow), 1)
    for group in range(file.num_row_groups):
        for batch in file.iter_batches(rows, [group], use_threads=False):
            coded = (c.dictionary for c in batch.columns if pa.types.is_dictionary(c.type))
            width = sum(pc.max(pc.binary_length(texts)).as_py() or 0 for texts in coded)
            step = max(_PIECE_BYTES // (width + 1), 1)
            yield from (batch.slice(start, step) for start in range(0, len(batch), step))


def _is_text(type_: Any) -> bool:
    return not pa.types.is_primitive(type_)  # as numbers and dates are


def _guarded(column: Any) -> Any:
    if not _is_text(column.type):
        return column
    texts = column.cast(pa.string()).fill_null("")
    return pc.replace_substring_regex(texts, f"^{csv_dialect.FORMULA}", r"'\1")
