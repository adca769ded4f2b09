"""Leaves no trace of a deleted table's record in the SQLite file.

SQLite's `secure_delete` zeroes a deleted row, but not the stale copies that it leaves when it moves
rows between pages. Only VACUUM removes those. So the deleting transaction marks the file, and it is
rewritten once the request or command is over. Files of earlier releases count as marked.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import sqlalchemy as sa

_MARKED, _CLEAN = 0, 1  # values of SQLite's `user_version`
_PATIENCE_SECONDS = 1


def watch(engine: sa.Engine) -> None:
    @sa.event.listens_for(engine, "connect")
    def zero_deleted_rows(database: sqlite3.Connection, _: object) -> None:
        database.execute("PRAGMA secure_delete = ON")

    @sa.event.listens_for(engine, "after_cursor_execute")
    def mark(_: object, cursor: sqlite3.Cursor, statement: str, *__: object) -> None:
        if statement.startswith("DELETE FROM stored_tables"):
            cursor.connection.execute(f"PRAGMA user_version = {_MARKED}")


def erase_traces(engine: sa.Engine) -> None:
    """If the file is busy or the disk is full, the mark stays for the next call."""
    if engine.name != "sqlite" or not engine.url.database:
        return
    uri = f"{Path(engine.url.database).as_uri()}?mode=rw"
    with (
        suppress(sqlite3.Error),
        closing(sqlite3.connect(uri, timeout=_PATIENCE_SECONDS, uri=True)) as database,
    ):
        (state,) = database.execute("PRAGMA user_version").fetchone()
        (journal,) = database.execute("PRAGMA journal_mode").fetchone()
        if state == _MARKED or journal == "wal":
            # The lock is kept to the end, or a deletion after VACUUM would lose its mark.
            database.executescript(
                "PRAGMA journal_mode = DELETE; PRAGMA locking_mode = EXCLUSIVE; "
                f"VACUUM; PRAGMA user_version = {_CLEAN}"
            )
