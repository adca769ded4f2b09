"""Opens the outside table of a record that has passed `access.table`, once for each request."""

from contextlib import ExitStack

from flask import g

from webapp.datasets import access
from webapp.datasets.external.dataset import LiveDataset
from webapp.datasets.external.registry import Databases
from webapp.datasets.external.session import DatabaseError, Session
from webapp.datasets.external.table import LiveTable, Place, open_table
from webapp.db.models.tables import Record
from webapp.server.caching import mark_changeable


def live_table(record: Record) -> LiveTable:
    mark_changeable()
    opened: dict[str, LiveTable] = g.setdefault("live_tables", {})
    if record.slug not in opened:
        database = Databases(access.store().instance).find(record.connection or "")
        if not database:
            cause = "This site no longer knows where this table’s database is."
            raise DatabaseError(503, f"{cause} Whoever runs it must connect it again.")
        stack: ExitStack = g.setdefault("sources", ExitStack())
        session = stack.enter_context(Session(database))
        place = Place(*record.description["place"])
        opened[record.slug] = open_table(session, place, record.reading.columns)
    return opened[record.slug]


def live_dataset(record: Record) -> LiveDataset:
    opened: dict[str, LiveDataset] = g.setdefault("live_datasets", {})
    if record.slug not in opened:
        opened[record.slug] = LiveDataset.of(record.title, record.slug, live_table(record))
    return opened[record.slug]
