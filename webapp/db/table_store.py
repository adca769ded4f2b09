"""Adds and deletes the records of tables, and the files that come and go with them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from filelock import BaseFileLock, FileLock

from webapp.db.data_folder import TABLES_FOLDER
from webapp.db.database import execute, fetch
from webapp.db.models.tables import DRAFTS, SHARES, TABLES, TableEntry, TableRecord, as_description


@dataclass(frozen=True)
class Change:
    """A transaction, with the files that go if it fails and those that go if it succeeds."""

    database: sa.Connection
    added: list[Path]
    retired: list[Path]


class TableStore:
    def __init__(self, instance: Path, engine: sa.Engine) -> None:
        self.instance, self.engine = instance, engine
        self.folder = instance / TABLES_FOLDER

    def path(self, entry: TableEntry) -> Path:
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

    def find(self, *tests: sa.ColumnElement[bool]) -> TableRecord | None:
        """No check of ownership is made here. Pages go through `access`."""
        rows = fetch(self.engine, TABLES.select().where(*tests).limit(1))
        return TableRecord(**rows[0]._asdict()) if rows else None

    def entries(self, *tests: sa.ColumnElement[bool]) -> list[TableEntry]:
        columns = [column for column in TABLES.c if column.name != "description"]
        query = sa.select(*columns).where(*tests).order_by(TABLES.c.stored.desc())
        return [TableEntry(**row._asdict()) for row in fetch(self.engine, query)]

    def update(self, slug: str, *tests: sa.ColumnElement[bool], **values: Any) -> bool:
        statement = TABLES.update().where(TABLES.c.slug == slug, *tests).values(values)
        return bool(execute(self.engine, statement))

    def set_roles(self, record: TableRecord, roles: Mapping[str, str]) -> None:
        """Nothing changes if the table has been replaced since `record` was read."""
        description = record.description | as_description(record.reading.with_roles(roles))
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


def summary_path(file: Path) -> Path:
    return file.with_suffix(".summary")


def _remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(PermissionError):  # Windows, while it is being read; `prune` clears it
            path.unlink(missing_ok=True)
