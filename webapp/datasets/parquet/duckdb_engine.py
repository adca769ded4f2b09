"""Opens a table for SQL, in an in-memory DuckDB that can reach nothing else."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, cast

import duckdb
import pyarrow.parquet as pq
import sqlalchemy as sa

from mathcore import tables
from mathcore.numerics.arrays import Array
from mathcore.tables.sql import Expression, Statement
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


@dataclass(frozen=True, kw_only=True)
class _ArrowSource(tables.Source):
    file: Path | None

    def numbers(self, column: tables.Column) -> Array:
        """A whole stored column is read from its file, in a quarter of the time of a query."""
        cell, stored = self.cell(column), self.selectable
        places = [place for place, each in enumerate(stored.c) if each is cell]
        if self.filters or not (self.file and places and isinstance(stored, sa.Table)):
            return super().numbers(column)
        with pq.ParquetFile(self.file) as file:
            return cast(Array, file.reader.read_column(places[0]).drop_null().to_numpy())

    def arrays(self, statement: Statement) -> list[Array]:
        return [each.to_numpy() for each in fetch_arrow(self, statement).columns]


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
        yield source_on(connection, "data", schema, columns, partial(_ArrowSource, file=file))


def add_table(
    source: tables.Source, name: str, rows: Any, columns: Sequence[Column]
) -> tables.Source:
    """A second table in the database of `source`, which no later request is then handed."""
    rows = pq.read_table(rows) if isinstance(rows, Path) else rows
    source.connection.detach()
    cast(Any, source.connection.connection).register(name, rows)
    return source_on(source.connection, name, rows.schema, columns)


@dataclass(frozen=True)
class QueriedTable:
    """The rows of a query, for as long as its connection is open."""

    source: tables.Source
    fetched: dict[str, Any] = field(default_factory=dict, init=False)

    def fetch_column(self, name: str) -> Any:
        """As an Arrow array. Each is fetched once."""
        if name not in self.fetched:
            cell = self.source.cells[self.source.names.index(name)]
            self.fetched[name] = fetch_values(self.source, cell)
        return self.fetched[name]


def fetch_values(source: tables.Source, cell: Expression) -> Any:
    """One for each row, in their order."""
    return fetch_arrow(source, source.select(cell).order_by(*source.row_order)).column(0)


def fetch_arrow(source: tables.Source, statement: Statement) -> Any:
    result: Any = source.connection.execute(statement, execution_options={"duckdb_arrow": True})
    return result.arrow
