"""Copies of the site's database, in memory, where a killed command cannot leave them behind.

A copy is always SQLite, so that a backup can be restored to either kind of site.
"""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from typing import cast

import sqlalchemy as sa

from webapp.db.backup.contents import TableSummary
from webapp.db.data_folder import CorruptionError, SiteError
from webapp.db.database import FILENAME
from webapp.db.models.tables import DRAFTS, SHARES, TABLES
from webapp.db.schema import check_integrity, detect_corruption, migrate, revision

_JOURNAL_BYTES = slice(18, 20)  # of the file's header; SQLite opens no WAL database in memory


def _in_memory() -> sa.Engine:
    return sa.create_engine("sqlite://", poolclass=sa.StaticPool, hide_parameters=True)


def _driver(copy: sa.Engine) -> sqlite3.Connection:
    with copy.connect() as database:
        return cast(sqlite3.Connection, database.connection.driver_connection)


def _blank(schema: str) -> sa.Engine:
    migrate(copy := _in_memory(), Path(), schema)
    return copy


def of_site(engine: sa.Engine) -> sa.Engine:
    """One consistent state, whoever else is writing, at the schema that the site has."""
    if engine.name == "sqlite":
        copy, path = _in_memory(), str(engine.url.database)
        with detect_corruption(), closing(sqlite3.connect(path, timeout=30)) as site:
            site.backup(_driver(copy), progress=give_up_if_busy)
        return from_bytes(_driver(copy).serialize())
    copy = _blank(str(revision(engine)))
    steady = engine.execution_options(isolation_level="REPEATABLE READ")
    with steady.connect() as site, copy.begin() as new:
        copy_rows(site, new)
    return copy


def give_up_if_busy(status: int, *_: int) -> None:
    """Python would try again for ever, once SQLite has waited its time for a lock."""
    if status in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        raise SiteError(f"Another program has locked {FILENAME}. Close it, and try again.")


def from_bytes(content: bytes) -> sa.Engine:
    """Raises CorruptionError unless this is a whole database of ours."""
    if not content:
        raise CorruptionError("is empty")
    image = bytearray(content)
    image[_JOURNAL_BYTES] = b"\1\1"
    _driver(copy := _in_memory()).deserialize(image)
    try:
        _check(copy)
    except (sqlite3.Error, sa.exc.DBAPIError, UnicodeError) as error:
        raise CorruptionError(f"is damaged ({getattr(error, 'orig', error)})") from None
    return copy


def _check(copy: sa.Engine) -> None:
    if not (schema := revision(copy)):
        raise CorruptionError("is empty")
    check_integrity(copy)
    if lacking := _columns(_blank(schema)) - _columns(copy):
        raise CorruptionError(f"is damaged (it lacks {min(lacking)})")
    for table in sa.inspect(copy).get_table_names():  # the check above does not decode text
        with copy.connect() as database:
            for _ in database.execute(sa.select(sa.text("*")).select_from(sa.table(table))):
                pass


def _columns(copy: sa.Engine) -> set[str]:
    found = sa.inspect(copy).get_multi_columns()
    return {f"{table}.{each['name']}" for (_, table), columns in found.items() for each in columns}


def drop_tables(copy: sa.Engine, tables: Iterable[TableSummary]) -> None:
    """Takes these tables out of a copy of the database, with all unfinished uploads."""
    with copy.begin() as database:
        database.execute(DRAFTS.delete())
        records = [each for each in (SHARES, TABLES) if sa.inspect(database).has_table(each.name)]
        for table in tables:
            for record in records:
                database.execute(record.delete().where(record.c.slug == table.slug))


def to_bytes(copy: sa.Engine) -> bytes:
    """Without any trace of deleted rows."""
    _driver(copy).execute("VACUUM")
    return _driver(copy).serialize()


def copy_rows(source: sa.Connection, target: sa.Connection) -> None:
    """The side that is SQLite says which tables are the site's; a server may hold others."""
    schema = sa.MetaData()
    schema.reflect(source if source.engine.name == "sqlite" else target)
    for table in reversed(schema.sorted_tables):
        target.execute(table.delete())
    for table in schema.sorted_tables:
        for column in table.c:  # SQLite's own types would write dates as text on a server
            column.type = column.type.as_generic()
            if isinstance(column.type, sa.JSON):
                column.type = sa.JSON(none_as_null=bool(column.nullable))
        for rows in source.execute(table.select()).mappings().partitions(1000):
            target.execute(table.insert(), [dict(row) for row in rows])
