"""The site's own database, kept at the newest schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from flask import Flask, current_app, g
from sqlalchemy import URL, Connection, Engine, create_engine

from webapp.instance import start_lock

FILENAME = "workings.db"


def open_database(instance: Path) -> Engine:
    """Creates the data folder and its database, or migrates them."""
    instance.mkdir(mode=0o700, parents=True, exist_ok=True)
    url = URL.create("sqlite", database=str(instance / FILENAME))
    with start_lock(instance):
        migrate(url)
    return create_engine(url, connect_args={"timeout": 30}, max_overflow=-1)


def register(app: Flask) -> None:
    app.extensions["database"] = open_database(Path(app.instance_path))
    app.teardown_appcontext(_close)


def migrate(url: URL) -> None:
    engine = create_engine(url)
    with engine.begin() as database:
        # Left alone, sqlite3 commits each CREATE at once, and a kill would leave half a schema.
        database.exec_driver_sql("BEGIN")
        config = Config(attributes={"connection": database})
        config.set_main_option("script_location", "webapp:migrations")
        command.upgrade(config, "head")
    engine.dispose()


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
