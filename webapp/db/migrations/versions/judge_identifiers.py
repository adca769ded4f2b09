"""Judge again, from its stored values, which of each table's columns are identifiers.

The first release took any whole numbers that ran on without repeating, such as five close marks.
A connected table is judged afresh whenever it is opened. Summaries hold for either verdict.
"""

from contextlib import suppress
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import context, op

from mathcore.reading.structure.identifiers import JUDGED_ROWS, is_identifier, mostly_distinct

revision = "0006"
down_revision = "0005"

_CELLS_READ = 1_000_000
_TABLES = sa.table(
    "stored_tables", sa.column("slug"), sa.column("file"), sa.column("description", sa.JSON)
)


def upgrade() -> None:
    database, folder = op.get_bind(), context.config.attributes["folder"] / "tables"
    stored = sa.select(_TABLES.c.slug, _TABLES.c.file).where(_TABLES.c.file != "")
    for slug, file in database.execute(stored).all():
        this = _TABLES.c.slug == slug
        description = database.scalars(sa.select(_TABLES.c.description).where(this)).one()
        _judge(description["columns"], folder / file)
        database.execute(_TABLES.update().where(this).values(description=description))


def _judge(columns: list[dict[str, Any]], path: Path) -> None:
    # Loaded late, since Alembic imports every migration whenever a command starts.
    import pyarrow as pa
    import pyarrow.parquet as pq

    names = [column["name"] for column in columns]
    # One damaged file must not keep the site from starting.
    with suppress(OSError, pa.ArrowException, StopIteration), pq.ParquetFile(path) as file:
        batch = next(file.iter_batches(max(_CELLS_READ // len(names), JUDGED_ROWS)))
        for column, cells in zip(columns, batch.columns, strict=True):
            values = cells.drop_null()
            column["identifier"] = (
                not column.get("unit")
                and mostly_distinct(len(values.unique()), len(values))
                and is_identifier(column["name"], cells[:JUDGED_ROWS].to_pylist(), names)
            )
