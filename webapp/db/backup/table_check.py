"""Checks a table's Parquet file against its record."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db.backup.contents import TableSummary
from webapp.db.models.tables import TABLES


def table_fault(engine: sa.Engine, table: TableSummary, path: Path) -> str:
    """Reads all of a table's file, and says what is wrong with it, if anything."""
    try:
        with engine.connect() as database:
            query = sa.select(TABLES.c.description).where(TABLES.c.slug == table.slug)
            names = {column["name"] for column in database.scalars(query).one()["columns"]}
    except (ValueError, KeyError, TypeError):
        return "its record in the database cannot be read"
    if not path.is_file():
        return "its file is missing"
    rows = 0
    with path.open("rb") as source:
        try:
            file = pq.ParquetFile(source, page_checksum_verification=True, pre_buffer=False)
            for batch in file.iter_batches(max(1_000_000 // max(len(names), 1), 1)):
                batch.validate(full=True)
                rows += len(batch)
        except (pa.ArrowException, OSError, ValueError):
            return "its file is cut short or corrupt"
    if rows != table.rows:
        return f"its file has {counted(rows, 'row')}, and the database says {table.rows:,}"
    if set(file.schema_arrow.names) != names:
        return "its file has other columns than the database says"
    return ""
