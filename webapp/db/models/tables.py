"""What the site's database holds about stored tables and unfinished uploads."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from datetime import UTC, date, datetime
from functools import cached_property
from typing import Any, TypedDict, get_type_hints

from webapp.db.models import sql_table
from webapp.db.models.columns import Column, Reading

MEMBER = "member-"  # starts an owner that is an account; any other owner is a guest's cookie


def is_member(owner: str | None) -> bool:
    return owner is not None and owner.startswith(MEMBER)


def utc_now() -> datetime:
    return datetime.now(UTC).replace(tzinfo=None)


@dataclass(frozen=True)
class TableEntry:
    """A stored table, as lists show it."""

    slug: str
    name: str | None  # given to `workings import`; a guest's upload has none
    title: str
    owner: str | None  # None until an imported table is claimed or handed over
    public: bool
    file: str
    size: int
    rows: int
    stored: datetime
    used: date
    connection: str | None  # the outside database that it stays in; it then has no file

    @property
    def path(self) -> str:
        return f"/tables/{self.slug}"


@dataclass(frozen=True)
class TableRecord(TableEntry):
    """A stored table with the description of its columns."""

    description: dict[str, Any]

    @cached_property
    def reading(self) -> Reading:
        columns = [Column(**each) for each in self.description["columns"]]
        return Reading(columns, self.rows, self.description["notices"])

    @property
    def roles(self) -> dict[str, str]:
        """What its owner has said of its columns, which outlasts a change of its rows."""
        return {each.name: each.role for each in self.reading.columns if each.role}

    @property
    def version(self) -> str:
        """Changes with its rows or anything that is said of its columns."""
        return hashlib.sha256(json.dumps([self.file, self.description]).encode()).hexdigest()


def as_description(reading: Reading) -> dict[str, Any]:
    return {"columns": list(map(asdict, reading.columns)), "notices": reading.notices}


class Review(TypedDict, total=False):
    """What a draft's preview rests on, and what it has shown."""

    editing: bool  # it changes a table's columns, and has no file of its own
    places: dict[str, int]  # to which it moves them
    version: str  # of the table that it replaces
    doubts: list[dict[str, str]]  # about how that table's recipe fits the file
    headings: list[str]  # of the columns that were last shown
    shown: list[str]  # the differences from that table which were last shown


@dataclass(frozen=True)
class Draft:
    """An uploaded file that is not yet a table, or a change to a table that is not yet made."""

    token: str
    owner: str
    title: str
    size: int
    created: datetime
    onward: str  # the lesson to return to, if any
    replaces: str  # a table's slug, if any
    options: dict[str, Any]
    progress: float | None = None  # set while it is being imported
    rows: int = 0
    failure: dict[str, Any] | None = None  # why the last import stopped
    result: str = ""  # the slug, once it is stored
    review: Review = field(default_factory=lambda: Review())

    @property
    def editing(self) -> bool:
        return self.review.get("editing", False)


TABLES = sql_table("stored_tables", **get_type_hints(TableRecord))
DRAFTS = sql_table("drafts", **get_type_hints(Draft))
SHARES = sql_table("shares", slug=str, account=str)
