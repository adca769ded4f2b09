"""Finds a database's tables, and makes them rows of the site's own list."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError, quoted, suggestion
from mathcore.reading.values.category_order import natural_order
from mathcore.tables.in_memory import MAX_CATEGORIES
from webapp.datasets.examples import EXAMPLES
from webapp.datasets.external.registry import NAME, Database, Databases
from webapp.datasets.external.session import DatabaseError, Session
from webapp.datasets.external.table import TableName, open_table
from webapp.datasets.importing import Reading
from webapp.datasets.parquet.store import Store, checked_title, slugify
from webapp.db.models.tables import TABLES, TableRecord, as_description, utc_now


@dataclass(frozen=True)
class SurveyedTable:
    name: str
    place: TableName
    reading: Reading


def table_names(database: Database, schema: str | None = None) -> list[str]:
    """Refuses a version of the database that is not supported."""
    kind = database.kind
    with Session(database) as session:
        if (version := session.run(kind.version)) and version < kind.oldest:
            found, oldest = (".".join(map(str, each)) for each in (version, kind.oldest))
            cause = f"This is {kind.title} {found}, and Workings needs {kind.title} {oldest}"
            raise InputError("url", f"{cause} or later. Upgrade it, or import its tables as files.")
        return sorted(set(session.run(lambda connection: kind.tables(connection, schema))))


def survey_table(database: Database, text: str, schema: str | None) -> SurveyedTable:
    """`text` is TABLE, or TABLE=NAME."""
    known = table_names(database, schema)
    table, _, name = text.rpartition("=") if "=" in text and text not in known else (text, "", "")
    if table not in known:
        mend = suggestion(table, known) + " --schema looks in another schema." * (not schema)
        raise InputError("table", f"The database has no table {quoted(table)}. {mend}")
    if name and not NAME.fullmatch(name):
        mend = "Use up to 60 letters, digits, - and _."
        raise InputError("table", f"{quoted(name)} cannot be part of an address. {mend}")
    place = TableName(schema, table)
    with Session(database) as session:
        live = open_table(session, place)
        source, columns = live.source, list(live.columns)
        # If the table is too large for this, lists of values come from its first rows.
        with suppress(DatabaseError):
            for n, cell in enumerate(source.cells):
                if columns[n].kind == "text" and not columns[n].identifier:
                    query = source.select(cell.label("x")).where(cell.is_not(None)).distinct()
                    values = [row[0] for row in source.fetch(query.limit(MAX_CATEGORIES + 1))]
                    few = natural_order(values) if len(values) <= MAX_CATEGORIES else ()
                    columns[n] = replace(columns[n], categories=few)
    return SurveyedTable(name or slugify(table), place, Reading(columns, 0, live.notices))


def connect_tables(
    store: Store,
    database: Database,
    tables: Sequence[SurveyedTable],
    access: dict[str, Any],
    title: str | None = None,
) -> None:
    """All of them or none. A table that is there already keeps what `access` does not set."""
    with store.changing() as change:
        for table in tables:
            old = _already(change.database, database, table)
            reading = table.reading.inheriting(old.roles if old else {})
            description = as_description(reading) | {"place": table.place}
            values = {**access, "description": description, "stored": (now := utc_now())}
            values |= {"used": now.date()} | ({"title": checked_title(title)} if title else {})
            # A slug with no random ending could be guessed, so it cannot be claimed.
            new = {"slug": table.name, "name": table.name, "title": table.name, "public": False}
            new |= {"connection": database.name, "file": "", "size": 0, "rows": 0}
            update = TABLES.update().where(TABLES.c.name == table.name).values(values)
            change.database.execute(update if old else TABLES.insert().values(new | values))
        Databases(store.instance).keep(database)


def _already(site: sa.Connection, database: Database, table: SurveyedTable) -> TableRecord | None:
    named = (TABLES.c.name == table.name) | (TABLES.c.slug == table.name)
    row = site.execute(TABLES.select().where(named)).first()
    old = TableRecord(**row._asdict()) if row else None
    same = old and old.connection == database.name and old.description["place"] == [*table.place]
    if table.name in EXAMPLES or (old and not same):
        mend = f"Give it another, as in --table {table.place.table}=NAME."
        raise InputError("table", f"The name {table.name} is in use on this site. {mend}")
    return old


def disconnect(store: Store, name: str) -> int:
    """Takes the database's tables off the site, forgets its URL, and counts the tables."""
    with store.changing() as change:
        slugs = change.database.scalars(sa.select(TABLES.c.slug).where(TABLES.c.connection == name))
        removed = [store.remove(change, slug) for slug in slugs.all()]
        Databases(store.instance).forget(name)
    return len(removed)
