"""What a site or a backup holds, read so that every released schema gives it."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db.models.accounts import ACCOUNTS
from webapp.db.models.tables import TABLES, is_member


class Table(NamedTuple):
    slug: str
    title: str
    owner: str | None
    file: str  # empty for a table that stays in another database
    rows: int

    def __str__(self) -> str:
        return f"table {self.slug} (“{self.title}”)"


@dataclass(frozen=True)
class Contents:
    tables: tuple[Table, ...] = ()
    accounts: tuple[tuple[str, str], ...] = ()  # id and name

    def __bool__(self) -> bool:
        return bool(self.tables or self.accounts)

    def __str__(self) -> str:
        return f"{counted(len(self.tables), 'table')} and {counted(len(self.accounts), 'account')}"

    @property
    def stored(self) -> list[Table]:
        return [table for table in self.tables if table.file]

    @property
    def files(self) -> set[str]:
        return {table.file for table in self.stored}

    @property
    def _guests_tables(self) -> int:
        return sum(bool(table.owner) and not is_member(table.owner) for table in self.tables)

    @property
    def needs_secret(self) -> bool:
        return bool(self._guests_tables or self.accounts)

    @property
    def uses_of_secret(self) -> str:
        effects = []
        if count := self._guests_tables:
            effects.append(f"guests can no longer open their {counted(count, 'table')}")
        if self.accounts:
            effects.append(f"everyone is signed out ({counted(len(self.accounts), 'account')})")
        effect = ", and ".join(effects) or "no table is lost, since no guest has one"
        return f"The secret signs cookies: with a new one, {effect}."


def contents(engine: sa.Engine) -> Contents:
    with engine.connect() as database:
        tables = database.execute(sa.select(*TABLES.c[Table._fields]).order_by(TABLES.c.slug)).all()
        accounts = []
        if sa.inspect(database).has_table(ACCOUNTS.name):
            query = sa.select(ACCOUNTS.c.id, ACCOUNTS.c.name).order_by(ACCOUNTS.c.name)
            accounts = [(row.id, row.name) for row in database.execute(query)]
    return Contents(tuple(Table(*row) for row in tables), tuple(accounts))


def fault(engine: sa.Engine, table: Table, path: Path) -> str:
    """Reads all of a table's file, and says what is wrong with it, if anything."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with engine.connect() as database:
            query = sa.select(TABLES.c.description).where(TABLES.c.slug == table.slug)
            names = {column["name"] for column in database.scalars(query).one()["columns"]}
    except (ValueError, KeyError, TypeError):
        return "its record in the database cannot be read"
    if not path.is_file():
        return "its file is missing"
    rows = 0
    with path.open("rb") as source:
        try:
            file = pq.ParquetFile(source, page_checksum_verification=True, pre_buffer=False)
            for batch in file.iter_batches(max(1_000_000 // max(len(names), 1), 1)):
                batch.validate(full=True)
                rows += len(batch)
        except (pa.ArrowException, OSError, ValueError):
            return "its file is cut short or corrupt"
    if rows != table.rows:
        return f"its file has {counted(rows, 'row')}, and the database says {table.rows:,}"
    if set(file.schema_arrow.names) != names:
        return "its file has other columns than the database says"
    return ""
