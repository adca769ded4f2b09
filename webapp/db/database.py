"""Connections to the site's own database: SQLite, unless a setting names PostgreSQL."""

import logging
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from flask import Flask, Response, current_app, g
from sqlalchemy import URL, Connection, Engine, Executable, create_engine, event, exc
from sqlalchemy.engine import ExceptionContext

from mathcore.errors import InputError
from webapp.db import full_disk, secure_delete
from webapp.db.urls import read_url, redacted_error, with_driver
from webapp.server.error_replies import plain_error

FILENAME = "workings.db"
SETTING = "WORKINGS_DATABASE_URL"
_SERVER_OPTIONS = {"connect_timeout": 5, "tcp_user_timeout": 30_000, "client_encoding": "utf8"}
_log = logging.getLogger(__name__)


class ServerError(exc.SQLAlchemyError):
    """The site's PostgreSQL server cannot be used. The message holds no credential."""


class _UnstorableError(exc.SQLAlchemyError):
    """PostgreSQL holds no NUL in text, and nothing longer than its column."""


def site_engine(instance: Path) -> Engine:
    """Creates and migrates nothing, until it is used."""
    text = os.environ.get(SETTING)
    return _postgresql_engine(text) if text else sqlite_engine(instance / FILENAME)


def sqlite_engine(path: Path) -> Engine:
    url = URL.create("sqlite", database=str(path))
    engine = create_engine(url, connect_args={"timeout": 30}, max_overflow=-1, hide_parameters=True)
    event.listen(engine, "handle_error", full_disk.translate)
    secure_delete.watch(engine)
    return engine


def _postgresql_engine(text: str) -> Engine:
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
            raise ServerError(redacted_error(error, url))
        if isinstance(error, exc.DataError):
            raise _UnstorableError

    return engine


def fetch(engine: Engine, query: Executable) -> Sequence[Any]:
    with engine.connect() as database:
        return database.execute(query).all()


def execute(engine: Engine, *statements: Executable) -> int:
    """Runs them in one transaction, and counts the rows that they changed."""
    with engine.begin() as database:
        return sum(database.execute(each).rowcount for each in statements)


def register(app: Flask, engine: Engine) -> None:
    app.extensions["database"] = engine
    app.teardown_appcontext(_close)
    app.register_error_handler(ServerError, _unreachable)
    app.register_error_handler(_UnstorableError, _unstorable)


def _unreachable(error: ServerError) -> Response:
    _log.error("The site's database: %s", error)
    return plain_error(503, "The site’s own database cannot be reached. Try again in a moment.")


def _unstorable(_: Exception) -> Response:
    return plain_error(400, "Some text in this request is too long, or holds a NUL character.")


def connection() -> Connection:
    """This request's connection."""
    if "connection" not in g:
        g.connection = current_app.extensions["database"].connect()
    opened: Connection = g.connection
    return opened


def _close(_: BaseException | None) -> None:
    if opened := g.pop("connection", None):
        opened.close()
