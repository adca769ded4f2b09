"""Writes a table's batches as a Parquet file laid out for DuckDB's scans."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import IO, Any

import pyarrow as pa
import pyarrow.parquet as pq

from webapp.datasets.importing.column_types.arrow_text import is_repetitive
from webapp.datasets.quotas import MB

_GROUP_ROWS = 400_000
_GROUP_BYTES = 40 * MB


def _row_groups(tables: Iterator[Any]) -> Iterator[Any]:
    """Batches joined to a size at which DuckDB scans them fastest."""
    held: list[Any] = []
    for table in tables:
        held.append(table)
        size = sum(each.get_total_buffer_size() for each in held)
        if sum(map(len, held)) > _GROUP_ROWS or size > _GROUP_BYTES:
            yield pa.concat_tables(held).unify_dictionaries()
            held = []
    if held:
        yield pa.concat_tables(held).unify_dictionaries()


def write_parquet(batches: Iterator[Any], file: IO[bytes]) -> None:
    """Each group of rows is written on a second thread while the next is read."""
    tables = _row_groups(batches)
    table = next(tables)
    file.seek(0)
    file.truncate()
    ranged = [each.name for each in table.schema if pa.types.is_primitive(each.type)]
    columns = zip(table.column_names, table.columns, strict=True)
    coded = [name for name, c in columns if pa.types.is_dictionary(c.type) or is_repetitive(c)]
    # Varied floats shrink little, and are scanned much faster as they are.
    bare = {each.name for each in table.schema if each.type == pa.float64()} - set(coded)
    compression = {name: "none" if name in bare else "snappy" for name in table.column_names}
    with (
        pq.ParquetWriter(
            file,
            table.schema,
            use_dictionary=coded,
            compression=compression,
            write_statistics=ranged,
            write_page_checksum=True,  # which a backup checks
            write_batch_size=65536,
            max_rows_per_page=_GROUP_ROWS,  # the default of 20,000 slows a scan by a fifth
        ) as writer,
        ThreadPoolExecutor(1) as thread,
    ):
        writing = thread.submit(writer.write_table, table)
        for table in tables:
            writing.result()
            writing = thread.submit(writer.write_table, table)
        writing.result()
