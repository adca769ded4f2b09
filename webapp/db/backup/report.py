"""What a backup or a restore tells the host, and the check that finds a damaged table."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db.backup.contents import TableSummary
from webapp.db.data_folder import TABLES_FOLDER
from webapp.db.models.tables import TABLES


class Report(NamedTuple):
    tables: int
    notes: list[str]


def indented_list(heading: str, lines: Iterable[object]) -> str:
    return "\n  ".join(map(str, [heading, *lines]))


def lists(headed: Mapping[str, Sequence[object]]) -> list[str]:
    """Those that are not empty, each under its heading."""
    return [indented_list(heading, lines) for heading, lines in headed.items() if lines]


def damage_lines(faults: Mapping[TableSummary, str]) -> list[str]:
    return [f"{table}, {TABLES_FOLDER}/{table.file}: {why}" for table, why in faults.items()]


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
