"""The database's schema: which revision it has, migrating it, and checking it for damage."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, exc, inspect

from webapp.db.data_folder import CorruptionError, LaterVersionError

_MIGRATION_LOCK = 0x776F726B  # any number that every process agrees on


@contextmanager
def migration_transaction(engine: Engine, folder: Path, to: str = "head") -> Iterator[Connection]:
    """One transaction, which starts by bringing the schema up to a revision."""
    with engine.begin() as database:
        if engine.name == "sqlite":
            # Left alone, sqlite3 commits each CREATE at once, and a kill would leave half a schema.
            database.exec_driver_sql("BEGIN")
        else:
            database.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        command.upgrade(_config(connection=database, folder=folder), to)
        yield database


def migrate(engine: Engine, folder: Path, to: str = "head") -> None:
    with migration_transaction(engine, folder, to):
        pass


def _config(**attributes: object) -> Config:
    config = Config(attributes=attributes)
    config.set_main_option("script_location", "webapp.db:migrations")
    return config


@cache
def revisions() -> list[str]:
    """Oldest first."""
    scripts = ScriptDirectory.from_config(_config()).walk_revisions()
    return [script.revision for script in scripts][::-1]


def revision(engine: Engine) -> str | None:
    """Which of our schemas a database has. None if no site has been started in it."""
    if engine.url.database and engine.name == "sqlite" and not Path(engine.url.database).exists():
        return None
    with detect_corruption(), engine.connect() as database:
        names = set(inspect(database).get_table_names())
        # A server's database may hold other programs' tables beside ours.
        if not names or (engine.name != "sqlite" and "alembic_version" not in names):
            return None
        if not names >= {"alembic_version", "stored_tables"}:
            raise CorruptionError("is not that of a Workings site")
        found = database.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if not found:
        raise CorruptionError("does not say which version made it")
    if found not in revisions():
        raise LaterVersionError
    return str(found)


def check_integrity(engine: Engine) -> None:
    if engine.name == "sqlite":
        with detect_corruption(), engine.connect() as database:
            verdict = database.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
        if verdict != "ok":
            raise CorruptionError(f"is damaged ({verdict.splitlines()[-1]})")


@contextmanager
def detect_corruption() -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, exc.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise CorruptionError(f"is damaged ({cause})") from None
        raise
