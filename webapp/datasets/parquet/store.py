"""Stored tables: an unchanging Parquet file each, and a row of the site's database.

A table exists once its row is committed, and by then its file is whole on disk.
"""

import json
import math
import re
import secrets
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

import sqlalchemy as sa
from filelock import BaseFileLock, FileLock

from mathcore.errors import InputError, quoted
from mathcore.reading.layout import clean_name
from webapp.datasets.importing import UnsettledError
from webapp.datasets.importing.file_import import Keep, Outcome
from webapp.datasets.importing.reader import Progress
from webapp.datasets.parquet.nameless import nameless_file, save_as
from webapp.datasets.parquet.writer import write_parquet
from webapp.datasets.quotas import MB
from webapp.db.models.tables import DRAFTS, SHARES, TABLES, Entry, Record, describe, now

BUILT_IN = {"customers": "Customers", "zarthan": "Zarthan"}
_LONGEST_TITLE = 100
_LONGEST_STEM = 40


@dataclass(frozen=True)
class Staged:
    """A table that has been read, in a nameless file that vanishes if the process dies."""

    outcome: Outcome
    parquet: IO[bytes]


@dataclass(frozen=True)
class Change:
    """A transaction, with the files that go if it fails and those that go if it succeeds."""

    database: sa.Connection
    added: list[Path]
    retired: list[Path]

    def add_file(self, source: IO[bytes], path: Path) -> int:
        """Puts `source` at `path`, whole or not at all, and gives its size."""
        path.parent.mkdir(mode=0o700, exist_ok=True)
        partial = path.with_suffix(".part")
        self.added.extend([partial, path])
        save_as(source, partial)
        return partial.replace(path).stat().st_size


class Store:
    def __init__(self, instance: Path, engine: sa.Engine) -> None:
        self.instance, self.engine = instance, engine
        self.folder = instance / "tables"

    def path(self, entry: Entry) -> Path:
        return self.folder / entry.file

    def upload_path(self, token: str) -> Path:
        return self.instance / "uploads" / token

    def lock(self) -> BaseFileLock:
        """Held by whatever adds or removes files, in any process."""
        return FileLock(self.instance / "tables.lock")

    @contextmanager
    def changing(self) -> Iterator[Change]:
        added: list[Path] = []
        retired: list[Path] = []
        with self.lock():
            try:
                with self.engine.begin() as database:
                    yield Change(database, added, retired)
            except Exception:
                _remove(added)
                raise
            _remove(retired)

    def clear_partial_files(self) -> None:
        with self.lock():
            _remove(list(self.instance.glob("*/*.part")))

    def strays(self, remove: bool) -> list[Path]:
        """Files that no table uses, which a process killed just before its commit can leave."""
        with self.lock():
            used = {self.path(entry).stem for entry in self.entries()}
            files = [*self.folder.glob("*.parquet"), *self.folder.glob("*.summary")]
            found = sorted(path for path in files if path.stem not in used)
            _remove(found if remove else [])
        return found

    def find(self, *tests: sa.ColumnElement[bool]) -> Record | None:
        """No check of ownership is made here. Pages go through `access`."""
        with self.engine.connect() as database:
            row = database.execute(TABLES.select().where(*tests)).first()
        return Record(**row._asdict()) if row else None

    def entries(self, *tests: sa.ColumnElement[bool]) -> list[Entry]:
        columns = [column for column in TABLES.c if column.name != "description"]
        query = sa.select(*columns).where(*tests).order_by(TABLES.c.stored.desc())
        with self.engine.connect() as database:
            return [Entry(**row._asdict()) for row in database.execute(query)]

    def update(self, slug: str, *tests: sa.ColumnElement[bool], **values: Any) -> bool:
        with self.engine.begin() as database:
            statement = TABLES.update().where(TABLES.c.slug == slug, *tests).values(values)
            return bool(database.execute(statement).rowcount)

    @contextmanager
    def staging(
        self,
        read: Callable[[Keep, Progress], Outcome],
        progress: Progress,
        most_mb: float = math.inf,
    ) -> Iterator[Staged]:
        def watch(share: float, rows: int) -> None:
            if parquet.tell() > most_mb * MB:
                raise InputError("file", f"Stored, this would pass the quota of {most_mb:,} MB.")
            progress(share, rows)

        with nameless_file(self.instance) as parquet:
            outcome = read(lambda tables: write_parquet(tables, parquet), watch)
            if outcome.questions:
                raise UnsettledError(*outcome.questions)
            yield Staged(outcome, parquet)

    def add(
        self,
        change: Change,
        staged: Staged,
        title: str,
        owner: str | None = None,
        name: str | None = None,
        public: bool = False,
    ) -> str:
        """Gives the new table's slug. A private one ends in 96 random bits."""
        slug = name if public and name else f"{name or stem(title)}-{secrets.token_hex(12)}"
        values = {"slug": slug, "name": name, "title": title, "owner": owner, "public": public}
        change.database.execute(TABLES.insert().values(values | self._contents(change, staged)))
        return slug

    def replace(self, change: Change, staged: Staged, old: Record) -> Record:
        """`old` is the table as it was when `staged` was made. Gives its latest owner and title."""
        this = TABLES.c.slug == old.slug
        row = change.database.execute(TABLES.select().where(this)).first()
        if not row or not self._retire(change, old.slug, TABLES.c.connection.is_(None)):
            raise InputError("file", "The table that this was to replace has been deleted.")
        if (latest := Record(**row._asdict())).version != old.version:
            raise InputError("file", "The table was changed meanwhile. Check this, and try again.")
        change.database.execute(TABLES.update().where(this).values(self._contents(change, staged)))
        return latest

    def set_roles(self, record: Record, roles: Mapping[str, str]) -> None:
        """Nothing changes if the table has been replaced since `record` was read."""
        description = record.description | describe(record.reading.with_roles(roles))
        self.update(record.slug, TABLES.c.stored == record.stored, description=description)

    def delete(self, slug: str, *tests: sa.ColumnElement[bool]) -> bool:
        with self.changing() as change:
            return self.remove(change, slug, *tests)

    def remove(self, change: Change, slug: str, *tests: sa.ColumnElement[bool]) -> bool:
        if found := self._retire(change, slug, *tests):
            for table in (SHARES, TABLES):
                change.database.execute(table.delete().where(table.c.slug == slug))
            self.remove_drafts(change, (DRAFTS.c.result == slug) | (DRAFTS.c.replaces == slug))
        return found

    def remove_drafts(self, change: Change, test: sa.ColumnElement[bool]) -> None:
        for token in change.database.scalars(DRAFTS.delete().where(test).returning(DRAFTS.c.token)):
            path = self.upload_path(token)
            change.retired.extend([path, path.with_suffix(".lock")])

    def _retire(self, change: Change, slug: str, *tests: sa.ColumnElement[bool]) -> bool:
        file = change.database.scalar(sa.select(TABLES.c.file).where(TABLES.c.slug == slug, *tests))
        if file:
            change.retired.extend([self.folder / file, summary_path(self.folder / file)])
        return file is not None

    def _contents(self, change: Change, staged: Staged) -> dict[str, Any]:
        file, reading = f"{secrets.token_hex(16)}.parquet", staged.outcome.reading
        description = describe(reading) | staged.outcome.recipe.saved()
        size = change.add_file(staged.parquet, self.folder / file) + len(json.dumps(description))
        return {
            "file": file,
            "size": size,
            "rows": reading.rows,
            "stored": now(),
            "used": now().date(),
            "description": description,
        }


def summary_path(file: Path) -> Path:
    return file.with_suffix(".summary")


def _remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(PermissionError):  # Windows, while it is being read; `prune` clears it
            path.unlink(missing_ok=True)


def stem(title: str) -> str:
    """The readable part of a slug."""
    plain = unicodedata.normalize("NFKD", title).encode("ascii", "ignore").decode().lower()
    return "-".join(re.findall(r"[a-z0-9_]+", plain))[:_LONGEST_STEM].strip("-") or "table"


def checked_title(text: str) -> str:
    if not (title := clean_name(text)):
        raise InputError("title", "The name is empty. Give the table a name.")
    if len(title) > _LONGEST_TITLE:
        raise InputError("title", f"{quoted(title)} is too long. Use {_LONGEST_TITLE} characters.")
    return title
