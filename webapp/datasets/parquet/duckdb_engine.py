"""Opens a table for SQL, in an in-memory DuckDB that can reach nothing else."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

import duckdb
import pyarrow.parquet as pq
import sqlalchemy as sa

from mathcore import tables
from mathcore.tables.sql import Statement
from webapp.datasets.importing import Column
from webapp.datasets.sources import source_on
from webapp.db.table_store import summary_path
from webapp.server.limits import Limits

_OPEN_FILES = 16
_SETTINGS = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "python_enable_replacements": False,
    "enable_external_file_cache": False,  # the operating system already keeps one
    "parquet_metadata_cache": True,
}


@lru_cache(_OPEN_FILES)
def _engine(file: Path | None) -> sa.Engine:
    """Each connection is a database of its own, with views of this one table."""
    engine = sa.create_engine(
        "duckdb:///:memory:", poolclass=sa.QueuePool, pool_size=2, max_overflow=-1
    )

    @sa.event.listens_for(engine, "connect")
    def confine(connection: Any, _: object) -> None:
        # DuckDB makes this folder only if a query outgrows its memory, and removes it after.
        spill = f"spill-{os.getpid()}-{secrets.token_hex(8)}"
        settings = _SETTINGS | {
            "memory_limit": f"{Limits.from_environment().megabytes / 2:.0f}MB",
            "temp_directory": str(file.parent.parent / spill) if file else "",
            "allowed_paths": [str(file), str(summary_path(file))] if file else [],
            "enable_external_access": False,
            "lock_configuration": True,
        }
        for name, value in settings.items():
            connection.execute(f"SET {name} = ?", [value])
        if file:
            connection.read_parquet(str(file)).create_view("data")

    @sa.event.listens_for(engine, "handle_error")
    def translate(context: sa.engine.ExceptionContext) -> None:
        if isinstance(context.original_exception, duckdb.OutOfMemoryException):
            raise MemoryError
        if context.connection and not isinstance(context.original_exception, duckdb.Error):
            # When a request is stopped DuckDB returns at once, and its other threads work on.
            cast(Any, context.connection.connection).interrupt()

    return engine


def clear_spills(instance: Path, pid: int) -> None:
    """Removes the rows that a process had put on disk when it was killed."""
    for folder in instance.glob(f"spill-{pid}-*"):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def open_source(rows: Any, columns: Sequence[Column]) -> Iterator[tables.Source]:
    """`rows` is the path of a stored Parquet file, or an Arrow table."""
    file = rows if isinstance(rows, Path) else None
    schema = pq.read_schema(file) if file else rows.schema
    with _engine(file).connect() as connection:
        if not file:
            connection.detach()  # so that no later request is handed these rows
            cast(Any, connection.connection).register("data", rows)
        yield source_on(connection, "data", schema, columns)


def fetch_arrow(source: tables.Source, statement: Statement) -> Any:
    result: Any = source.connection.execute(statement, execution_options={"duckdb_arrow": True})
    return result.arrow
