"""Opens a table by its name, as a `Dataset`: built in, linked, stored, or in another database."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cache
from importlib import resources

from webapp.datasets import access, linked
from webapp.datasets.dataset import Dataset
from webapp.datasets.external.registry import Databases
from webapp.datasets.external.session import DatabaseError, Session
from webapp.datasets.external.table import ExternalTable, TableName, open_table
from webapp.datasets.importing import Reading, read_bytes
from webapp.datasets.parquet.store import BUILT_IN
from webapp.datasets.sources import for_request
from webapp.db.models.tables import TableRecord
from webapp.server.caching import mark_uncacheable

_IN_SITE_DATABASE = {"customers"}  # the first migration fills it


def open_dataset(name: str, *, count: bool = True) -> Dataset:
    """404 unless the visitor may read it.

    Without `count` an external table has 0 `rows`, which spares its database a pass over them.
    """
    if name in BUILT_IN:
        return _built_in(name)
    if linked.is_linked(name):
        return linked.unpack(name)
    record, query = access.table(name), {"table": [name]}
    if not record.connection:
        return Dataset(record.title, record.reading, access.store().path(record), query)
    table = external_table(record)
    rows = for_request((name, "rows"), lambda: nullcontext(table.source.count())) if count else 0
    return Dataset(record.title, Reading(table.columns, rows, table.notices), table, query)


@cache
def _built_in(name: str) -> Dataset:
    text = resources.files("webapp.datasets.examples").joinpath(f"{name}.csv").read_bytes()
    in_site = name in _IN_SITE_DATABASE
    return Dataset(BUILT_IN[name], *read_bytes(text), {"table": [name]}, in_site_database=in_site)


def external_table(record: TableRecord) -> ExternalTable:
    """`record` must have passed `access.table`."""
    mark_uncacheable()
    return for_request(record.slug, lambda: _connected(record))


@contextmanager
def _connected(record: TableRecord) -> Iterator[ExternalTable]:
    if not (database := Databases(access.store().instance).find(record.connection or "")):
        cause = "This site no longer knows where this table’s database is."
        raise DatabaseError(503, f"{cause} Whoever runs it must connect it again.")
    with Session(database) as session:
        yield open_table(session, TableName(*record.description["place"]), record.reading.columns)
