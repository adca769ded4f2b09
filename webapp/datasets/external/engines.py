"""How each kind of database is opened for reading only, and told when to stop."""

import math
import re
import sqlite3
import time
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import sqlalchemy as sa

from webapp.datasets.external import column_sql, postgresql_types

CONNECT_SECONDS = 5


class DeclaredColumn(NamedTuple):
    name: str
    form: str  # a key of `FORMS`; empty if questions cannot be asked of it
    nullable: bool


class Engine:
    title: ClassVar[str]
    driver: ClassVar[str]  # for a URL that names none
    cells: ClassVar[column_sql.ColumnSQL]
    oldest: ClassVar[tuple[int, ...]] = ()  # the first version that is supported
    in_file: ClassVar[bool] = False
    has_limit: ClassVar[bool] = True  # or else a query is cancelled at the deadline
    opening: ClassVar[tuple[str, ...]] = ()  # run before a request's first query

    def create(self, url: sa.URL) -> sa.Engine:
        raise NotImplementedError

    def version(self, connection: sa.Connection) -> tuple[int, ...]:
        """Empty if the server does not say."""
        said = ".".join(map(str, connection.dialect.server_version_info or ()))
        return tuple(map(int, re.findall(r"\d+", said)[:3]))

    def tables(self, connection: sa.Connection, schema: str | None) -> list[str]:
        inspector = sa.inspect(connection)
        return [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]

    def columns(
        self, connection: sa.Connection, table: str, schema: str | None
    ) -> list[DeclaredColumn]:
        declared = sa.inspect(connection).get_columns(table, schema)
        name, form = self.cells.name, self.cells.form
        return [DeclaredColumn(name(c["name"]), form(c["type"]), c["nullable"]) for c in declared]

    def limit(self, connection: sa.Connection, seconds: float) -> None:
        """Has the database abandon a query that takes longer than this."""

    def cancel(self, engine: sa.Engine, driver: Any) -> None:
        """Ends the query in hand. It is called from another thread."""
        if self.in_file:
            driver.interrupt()


def _pooled(url: sa.URL, **arguments: Any) -> sa.Engine:
    unset = {name: value for name, value in arguments.items() if name not in url.query}
    return sa.create_engine(url, connect_args=unset, pool_pre_ping=True, max_overflow=-1)


def _milliseconds(seconds: float) -> int:
    return max(math.ceil(seconds * 1000), 1)  # 0 would mean no limit


class SQLite(Engine):
    title, driver, cells, in_file = "SQLite", "sqlite", column_sql.SQLiteColumnSQL(), True
    oldest = (3, 25)
    opening = ("BEGIN",)

    def create(self, url: sa.URL) -> sa.Engine:
        address = f"{Path(url.database or '').as_uri()}?mode=ro"
        return sa.create_engine(
            "sqlite://",
            creator=lambda: sqlite3.connect(address, timeout=CONNECT_SECONDS, uri=True),
            poolclass=sa.NullPool,
            paramstyle="named",
        )

    def limit(self, connection: sa.Connection, seconds: float) -> None:
        due = time.monotonic() + seconds
        driver: Any = connection.connection
        driver.set_progress_handler(lambda: time.monotonic() > due, 100_000)


class DuckDB(Engine):
    title, driver, cells, in_file = "DuckDB", "duckdb", column_sql.DuckDBColumnSQL(), True
    has_limit = False

    def create(self, url: sa.URL) -> sa.Engine:
        config = {"autoinstall_known_extensions": False, "memory_limit": "2GB"}
        # With no pool the file is free, between requests, for whoever writes it.
        return sa.create_engine(
            url, connect_args={"read_only": True, "config": config}, poolclass=sa.NullPool
        )


class PostgreSQL(Engine):
    title, driver, cells = "PostgreSQL", "postgresql+psycopg", column_sql.PostgreSQLColumnSQL()
    oldest = (12,)  # the first to print a float as its shortest decimal
    opening = (
        "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;"
        " SET LOCAL extra_float_digits = 3",  # a server can be set to round them
    )

    def create(self, url: sa.URL) -> sa.Engine:
        return _pooled(
            url,
            connect_timeout=CONNECT_SECONDS,
            keepalives_idle=30,
            keepalives_interval=5,
            tcp_user_timeout=60_000,
            application_name="workings",
            client_encoding="utf8",
            prepare_threshold=None,  # a prepared query fails once its table's types change
        )

    def tables(self, connection: sa.Connection, schema: str | None) -> list[str]:
        inspector: Any = sa.inspect(connection)
        others = inspector.get_materialized_view_names, inspector.get_foreign_table_names
        return [*super().tables(connection, schema), *(n for each in others for n in each(schema))]

    def columns(
        self, connection: sa.Connection, table: str, schema: str | None
    ) -> list[DeclaredColumn]:
        return list(map(DeclaredColumn._make, postgresql_types.columns(connection, table, schema)))

    def limit(self, connection: sa.Connection, seconds: float) -> None:
        connection.exec_driver_sql(f"SET LOCAL statement_timeout = {_milliseconds(seconds)}")

    def cancel(self, engine: sa.Engine, driver: Any) -> None:
        driver.cancel_safe(timeout=1)


class MariaDB(Engine):
    title, driver, cells = "MariaDB", "mariadb+pymysql", column_sql.MariaDBColumnSQL()
    oldest = (10, 5)
    opening = (
        "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY",
        "START TRANSACTION READ ONLY",
    )

    def create(self, url: sa.URL) -> sa.Engine:
        return _pooled(
            url,
            connect_timeout=CONNECT_SECONDS,
            read_timeout=660,  # past the longest deadline; it frees a thread from a lost server
            charset="utf8mb4",
            init_command="SET sql_mode = '', time_zone = '+00:00'",
        )

    def limit(self, connection: sa.Connection, seconds: float) -> None:
        connection.exec_driver_sql(f"SET max_statement_time = {_milliseconds(seconds) / 1000}")

    def cancel(self, engine: sa.Engine, driver: Any) -> None:
        with engine.connect() as other:
            other.exec_driver_sql(f"KILL QUERY {driver.thread_id():d}")


class Trino(Engine):
    title, driver, cells = "Trino", "trino", column_sql.TrinoColumnSQL()
    oldest = (433,)

    def create(self, url: sa.URL) -> sa.Engine:
        arguments = {"request_timeout": (CONNECT_SECONDS, 30), "max_attempts": 1, "timezone": "UTC"}
        return sa.create_engine(url, connect_args=arguments, max_overflow=-1)

    def columns(
        self, connection: sa.Connection, table: str, schema: str | None
    ) -> list[DeclaredColumn]:
        """An empty query is several times quicker than Trino's catalogue."""
        from trino.sqlalchemy.datatype import parse_sqltype

        rows = sa.Table(table, sa.MetaData(), schema=schema, quote=True)
        try:
            result = connection.execute(sa.select(sa.text("*")).select_from(rows).limit(0))
        except sa.exc.DBAPIError as error:
            if getattr(error.orig, "error_name", "") == "TABLE_NOT_FOUND":
                raise sa.exc.NoSuchTableError(table) from None
            raise
        described: Any = result.cursor.description
        result.all()
        return [DeclaredColumn(c[0], self.cells.form(parse_sqltype(c[1])), True) for c in described]

    def limit(self, connection: sa.Connection, seconds: float) -> None:
        setting = f"SET SESSION query_max_run_time = '{_milliseconds(seconds)}ms'"
        connection.exec_driver_sql(setting).close()


ENGINES: dict[str, Engine] = {
    "sqlite": SQLite(),
    "duckdb": DuckDB(),
    "postgresql": PostgreSQL(),
    "mariadb": MariaDB(),
    "trino": Trino(),
}
