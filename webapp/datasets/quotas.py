"""How much guests and members may keep. Tables from `workings import` are not counted."""

import os
from dataclasses import dataclass, fields
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.errors import InputError
from webapp.db.models.tables import DRAFTS, MEMBER, TABLES, is_member

MB = 1_000_000


class Usage(NamedTuple):
    tables: int
    size: int


@dataclass(frozen=True)
class Quotas:
    """Each is set by the environment variable of its name: WORKINGS_UPLOAD_MB and so on."""

    upload_mb: int = 250
    guest_mb: int = 500
    guest_tables: int = 200
    all_guests_mb: int = 10_000
    member_mb: int = 5_000
    member_tables: int = 1_000

    @classmethod
    def from_environment(cls) -> "Quotas":
        chosen = {}
        for each in fields(cls):
            variable = f"WORKINGS_{each.name.upper()}"
            if text := os.environ.get(variable):
                if not text.isdecimal():
                    raise InputError(variable, "Set this to a whole number, or leave it unset.")
                chosen[each.name] = int(text)
        return cls(**chosen)

    def most_mb(self, owner: str | None) -> int:
        return self.member_mb if is_member(owner) else self.guest_mb

    def most_tables(self, owner: str | None) -> int:
        return self.member_tables if is_member(owner) else self.guest_tables

    def check(self, database: sa.Connection, owner: str) -> None:
        """Call this after a change and before its commit, which an error here prevents."""
        mine = usage(database, owner)
        mend = "Delete a table or an unfinished upload under Tables, and try again."
        who = "A member" if is_member(owner) else "A guest"
        if mine.tables > self.most_tables(owner):
            raise InputError("file", f"{who} may keep {self.most_tables(owner):,} tables. {mend}")
        if mine.size > self.most_mb(owner) * MB:
            raise InputError("file", f"{who} may keep {self.most_mb(owner):,} MB in all. {mend}")
        if not is_member(owner) and usage(database).size > self.all_guests_mb * MB:
            cause = f"The {self.all_guests_mb:,} MB that this site keeps for all guests is used up."
            raise InputError("file", f"{cause} Ask whoever runs it to make room.")


def usage(database: sa.Connection, owner: str | None = None) -> Usage:
    """What one owner keeps, or all guests, with unfinished uploads."""
    tables = size = 0
    kept = TABLES, TABLES.c.name.is_(None), sa.true()
    unfinished = DRAFTS, DRAFTS.c.result == "", DRAFTS.c.replaces == ""
    for table, test, is_new in (kept, unfinished):
        query = sa.select(sa.func.count().filter(is_new), sa.func.sum(table.c.size))
        whose = table.c.owner == owner if owner else ~table.c.owner.startswith(MEMBER)
        count, total = database.execute(query.where(test, whose)).one()
        tables, size = tables + count, size + int(total or 0)
    return Usage(tables, size)


def size_text(size: int) -> str:
    return f"{size / MB:,.1f} MB" if size >= MB / 10 else f"{-(-size // 1000)} kB"
