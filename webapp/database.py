"""The site's own database, kept at the newest schema: SQLite, unless a setting names PostgreSQL."""

import logging
import os
from pathlib import Path

from alembic import command
from alembic.config import Config
from flask import Flask, Response, current_app, g, request
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc
from sqlalchemy.engine import ExceptionContext

from mathcore.errors import InputError
from webapp import full_disk
from webapp.connected.urls import read_url, scrubbed, with_driver
from webapp.instance import start_lock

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
    instance.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (text := os.environ.get(SETTING)):
        return open_file(instance)
    engine = _server(text)
    try:
        migrate(engine, instance)
    except (ServerError, exc.DBAPIError) as error:
        said = error if isinstance(error, ServerError) else scrubbed(error, engine.url)
        raise InputError(SETTING, f"This database cannot be used. {said}") from None
    return engine


def open_file(folder: Path) -> Engine:
    url = URL.create("sqlite", database=str(folder / FILENAME))
    engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "handle_error", full_disk.translate)
    with start_lock(folder):
        migrate(engine, folder)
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
    app.extensions["database"] = open_database(Path(app.instance_path))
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


def migrate(engine: Engine, folder: Path) -> None:
    with engine.begin() as database:
        if engine.name == "sqlite":
            # Left alone, sqlite3 commits each CREATE at once, and a kill would leave half a schema.
            database.exec_driver_sql("BEGIN")
        else:
            database.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        config = Config(attributes={"connection": database, "folder": folder})
        config.set_main_option("script_location", "webapp:migrations")
        command.upgrade(config, "head")
    engine.dispose()  # so that no connection is shared with a forked worker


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
