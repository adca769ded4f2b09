"""The same rows in each kind of database."""

import pytest
import sqlalchemy as sa

from mathcore.tables import Source, Summary, from_rows
from mathcore.tables.queries import grouped


def _copied(connection, name, columns, rows):
    table = sa.Table(name, sa.MetaData(), *columns, prefixes=["OR REPLACE"])
    table.create(connection)
    if rows:
        records = [dict(zip(table.c.keys(), row, strict=True)) for row in rows]
        connection.execute(table.insert().values(records))
    return table


def _like(column, name=None):
    return sa.Column(name or column.name, column.type, key=column.key, nullable=column.nullable)


@pytest.fixture(scope="session", params=["sqlite", "duckdb", "duckdb-summarised"])
def make(request):
    """Makes a Source of rows and names. A summary holds every column but the last."""
    if request.param == "sqlite":
        yield from_rows
        return
    engine = sa.create_engine("duckdb:///:memory:", connect_args={"config": {"threads": 1}})

    def make(rows, names):
        held = from_rows(rows, names)
        stored = list(held.selectable.c)
        table = _copied(connection, "data", map(_like, stored), held.fetch(held.select(*stored)))
        source = Source(connection, table, held.columns)
        if request.param == "duckdb" or len(names) < 2:
            return source
        columns = [_like(column, f"held_{n}") for n, column in enumerate(stored[:-1])]
        tallies = source.fetch(grouped(source, list(table.c)[:-1]))
        short = _copied(connection, "summary", [*columns, sa.Column("n", sa.BigInteger)], tallies)
        return Source(connection, table, held.columns, (Summary(range(len(columns)), short),))

    with engine.connect() as connection:
        yield make
    engine.dispose()
