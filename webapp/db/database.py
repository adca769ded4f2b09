"""The site's own database, kept at the newest schema: SQLite, unless a setting names PostgreSQL."""

import logging
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from flask import Flask, Response, current_app, g, request
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, inspect
from sqlalchemy.engine import ExceptionContext

from mathcore.errors import InputError
from webapp.db import full_disk, secure_delete
from webapp.db.data_folder import DamageError, LaterVersionError
from webapp.db.urls import read_url, scrubbed, with_driver

FILENAME = "workings.db"
SETTING = "WORKINGS_DATABASE_URL"
_MIGRATION_LOCK = 0x776F726B  # any number that every process agrees on
_SERVER_OPTIONS = {"connect_timeout": 5, "tcp_user_timeout": 30_000, "client_encoding": "utf8"}
_log = logging.getLogger(__name__)


class ServerError(exc.SQLAlchemyError):
    """The site's PostgreSQL server cannot be used. The message holds no credential."""


class _UnstorableError(exc.SQLAlchemyError):
    """PostgreSQL holds no NUL in text, and nothing longer than its column."""


def open_database(instance: Path) -> Engine:
    """Creates the data folder and the site's database, or migrates them."""
    from webapp.db.startup import open_site  # which builds on this module

    return open_site(instance)


def open_file(folder: Path) -> Engine:
    engine = file_engine(folder / FILENAME)
    migrate(engine, folder)
    return engine


def site_engine(instance: Path) -> Engine:
    """Creates and migrates nothing, until it is used."""
    text = os.environ.get(SETTING)
    return _server(text) if text else file_engine(instance / FILENAME)


def file_engine(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "handle_error", full_disk.translate)
    secure_delete.watch(engine)
    return engine


def _server(text: str) -> Engine:
    url = read_url(text, SETTING)
    if url.get_backend_name() != "postgresql":
        raise InputError(SETTING, "Set this to a postgresql:// URL, or leave it unset for SQLite.")
    engine = create_engine(
        with_driver(url, "postgresql+psycopg", SETTING),
        connect_args={key: value for key, value in _SERVER_OPTIONS.items() if key not in url.query},
        pool_pre_ping=True,
        max_overflow=-1,
        hide_parameters=True,
    )

    @event.listens_for(engine, "handle_error")
    def translate(context: ExceptionContext) -> None:
        error = context.sqlalchemy_exception
        if isinstance(error, exc.OperationalError) and not context.is_pre_ping:
            raise ServerError(scrubbed(error, url))
        if isinstance(error, exc.DataError):
            raise _UnstorableError

    return engine


def register(app: Flask) -> None:
    from webapp.db import startup

    app.extensions["database"] = open_database(Path(app.instance_path))
    startup.register(app)
    app.teardown_appcontext(_close)
    app.register_error_handler(ServerError, _unreachable)
    app.register_error_handler(_UnstorableError, _unstorable)


def _unreachable(error: ServerError) -> Response:
    _log.error("The site's database: %s", error)
    return _plainly(503, "The site’s own database cannot be reached. Try again in a moment.")


def _unstorable(_: Exception) -> Response:
    return _plainly(400, "Some text in this request is too long, or holds a NUL character.")


def _plainly(status: int, message: str) -> Response:
    """The usual error page asks the database who is signed in."""
    if request.path.endswith(".json"):
        return current_app.make_response(({"errors": {"page": message}}, status))
    return Response(message, status, mimetype="text/plain")


@contextmanager
def migrated(engine: Engine, folder: Path, to: str = "head") -> Iterator[Connection]:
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
    with migrated(engine, folder, to):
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
    with naming_damage(), engine.connect() as database:
        names = set(inspect(database).get_table_names())
        # A server's database may hold other programs' tables beside ours.
        if not names or (engine.name != "sqlite" and "alembic_version" not in names):
            return None
        if not names >= {"alembic_version", "stored_tables"}:
            raise DamageError("is not that of a Workings site")
        found = database.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
    if not found:
        raise DamageError("does not say which version made it")
    if found not in revisions():
        raise LaterVersionError
    return str(found)


def check_integrity(engine: Engine) -> None:
    if engine.name == "sqlite":
        with naming_damage(), engine.connect() as database:
            verdict = database.exec_driver_sql("PRAGMA integrity_check(1)").scalar_one()
        if verdict != "ok":
            raise DamageError(f"is damaged ({verdict.splitlines()[-1]})")


@contextmanager
def naming_damage() -> Iterator[None]:
    try:
        yield
    except (sqlite3.DatabaseError, exc.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
            raise DamageError(f"is damaged ({cause})") from None
        raise


def connection() -> Connection:
    """This request's connection."""
    if "connection" not in g:
        engine: Engine = current_app.extensions["database"]
        g.connection = engine.connect()
    opened: Connection = g.connection
    return opened


def _close(_: BaseException | None) -> None:
    if opened := g.pop("connection", None):
        opened.close()
