"""Opens a table by its name, as a `Dataset`: built in, linked, stored, or in another database."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import cache

from webapp.datasets import access, linked
from webapp.datasets.dataset import Dataset
from webapp.datasets.examples import BY_SHORT_NAME, EXAMPLES, ExampleTable, file_of
from webapp.datasets.external.registry import Databases
from webapp.datasets.external.session import DatabaseError, Session
from webapp.datasets.external.table import ExternalTable, TableName, open_table
from webapp.datasets.importing import Reading, read_bytes
from webapp.datasets.sources import for_request
from webapp.db.models.tables import TABLES, TableRecord
from webapp.server.caching import mark_uncacheable

_IN_SITE_DATABASE = {"customers"}  # the first migration fills it


def open_dataset(name: str, *, count: bool = True) -> Dataset:
    """404 unless the visitor may read it.

    Without `count` an external table has 0 `rows`, which spares its database a pass over them.
    """
    if example := example_named(name):
        return _built_in(example, name)
    if linked.is_linked(name):
        return linked.unpack(name)
    record, query = access.table(name), {"table": [name]}
    if not record.connection:
        return Dataset(record.title, record.reading, access.store().path(record), query)
    table = external_table(record)
    rows = for_request((name, "rows"), lambda: nullcontext(table.source.count())) if count else 0
    return Dataset(record.title, Reading(table.columns, rows, table.notices), table, query)


def example_named(name: str) -> ExampleTable | None:
    """The example table at this address. A site's own table keeps a name that both have."""
    if name in EXAMPLES or name not in BY_SHORT_NAME:
        return EXAMPLES.get(name)
    return for_request(
        (name, "example"),
        lambda: nullcontext(
            None if access.store().entries(TABLES.c.slug == name) else BY_SHORT_NAME[name]
        ),
    )


def usual_count(table: Dataset) -> str:
    """The column of frequencies, if this is made from an example table that is already tallied."""
    known = example_named(table.name)
    return known.count if known and known.count in table.names("number") else ""


@cache
def _built_in(example: ExampleTable, name: str) -> Dataset:
    reading, rows = read_bytes(file_of(example.short_name))
    # The only notes are on NA for a gap, and each lesson names the rows that it leaves out.
    reading = replace(reading, columns=[replace(each, notes=()) for each in reading.columns])
    in_site = name in _IN_SITE_DATABASE
    return Dataset(example.title, reading, rows, {"table": [name]}, in_site_database=in_site)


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
