"""What a site or a backup holds, read so that every released schema gives it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db.database import fetch
from webapp.db.models.accounts import ACCOUNTS
from webapp.db.models.tables import TABLES, is_member


class TableSummary(NamedTuple):
    slug: str
    title: str
    owner: str | None
    file: str  # empty for a table that stays in another database
    rows: int

    def __str__(self) -> str:
        return f"table {self.slug} (“{self.title}”)"


@dataclass(frozen=True)
class Contents:
    tables: tuple[TableSummary, ...] = ()
    accounts: tuple[tuple[str, str], ...] = ()  # id and name

    def __bool__(self) -> bool:
        return bool(self.tables or self.accounts)

    def __str__(self) -> str:
        return f"{counted(len(self.tables), 'table')} and {counted(len(self.accounts), 'account')}"

    @property
    def stored(self) -> list[TableSummary]:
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


def read_rows(engine: sa.Engine, table: sa.Table, *names: str) -> Sequence[Any]:
    """Sorted. There are none where the schema is too old to have the table."""
    columns = table.c[names] if names else table.c
    query = sa.select(*columns).order_by(*columns)
    return fetch(engine, query) if sa.inspect(engine).has_table(table.name) else []


def contents(engine: sa.Engine) -> Contents:
    tables = read_rows(engine, TABLES, *TableSummary._fields)
    accounts = [(key, name) for name, key in read_rows(engine, ACCOUNTS, "name", "id")]
    return Contents(tuple(TableSummary(*row) for row in tables), tuple(accounts))
