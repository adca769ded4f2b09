"""Copies a site, running or not, to one ZIP file and back."""

import os
import re
import sqlite3
import tempfile
import zipfile
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa
from alembic.util import CommandError

from mathcore.errors import InputError
from webapp.accounts.records import ACCOUNTS, SIGN_INS, TOKENS
from webapp.database import FILENAME, open_file
from webapp.instance import SECRET_FILENAME, secret_key
from webapp.stored.records import DRAFTS, TABLES
from webapp.stored.store import Store, summary_path

_TABLE_MEMBER = re.compile(r"tables/[0-9a-f]+\.parquet")


def back_up(store: Store, target: Path) -> int:
    """Gives the number of tables. Unfinished uploads are not copied."""
    secret_key(store.instance)
    with tempfile.TemporaryDirectory(dir=store.instance, prefix="backup-") as scratch:
        snapshot = Path(scratch)
        (snapshot / "tables").mkdir()
        # Links hold on to the files at once, so the site need not wait while they are copied.
        with store.lock():
            _save_database(store, snapshot)
            files = [f"tables/{entry.file}" for entry in store.entries() if entry.file]
            for name in (SECRET_FILENAME, *files):
                (snapshot / name).hardlink_to(store.instance / name)
        with closing(sqlite3.connect(snapshot / FILENAME)) as database, database:
            database.execute(str(DRAFTS.delete()))
        partial = target.with_name(f"{target.name}.part")
        partial.touch(0o600)
        try:
            with partial.open("wb") as out:
                with zipfile.ZipFile(out, "w", strict_timestamps=False) as archive:
                    for name in (FILENAME, SECRET_FILENAME, *files):
                        archive.write(snapshot / name, name)
                out.flush()
                os.fsync(out.fileno())
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)
    return len(files)


def restore(store: Store, source: Path) -> int:
    """Puts the backup in place of the site's data, once all of it has been checked."""
    with tempfile.TemporaryDirectory(dir=store.instance, prefix="restore-") as scratch:
        copy = Path(scratch)
        files = _unpack(source, copy)
        with store.lock():
            with store.engine.connect() as database:
                before = set(database.scalars(sa.select(TABLES.c.file)))
            store.folder.mkdir(mode=0o700, exist_ok=True)
            for file in files:
                (copy / "tables" / file).replace(store.folder / file)
            (copy / SECRET_FILENAME).chmod(0o600)
            _drop_ended_keys(store, copy)
            _load_database(store, copy)
            (copy / SECRET_FILENAME).replace(store.instance / SECRET_FILENAME)
            gone = [store.folder / file for file in before - files if file]
            for path in (*gone, *map(summary_path, gone), *store.instance.glob("uploads/*")):
                path.unlink(missing_ok=True)
    return len(files)


def _drop_ended_keys(store: Store, folder: Path) -> None:
    """A token revoked since the backup, or a browser signed out, must not come back with it."""
    engine = open_file(folder)
    with store.engine.connect() as site, engine.begin() as backup:
        accounts = set(site.scalars(sa.select(ACCOUNTS.c.id)))
        for keys in (TOKENS, SIGN_INS):
            live = set(site.scalars(sa.select(keys.c.digest)))
            for digest, account in backup.execute(sa.select(keys.c.digest, keys.c.account)).all():
                if account in accounts and digest not in live:
                    backup.execute(keys.delete().where(keys.c.digest == digest))
    engine.dispose()


def _unpack(source: Path, folder: Path) -> set[str]:
    """Gives the files of the backup's tables, with its database brought up to date."""
    damaged = InputError("file", f"{source} is not a whole backup of a Workings site.")
    try:
        with zipfile.ZipFile(source) as archive:
            tables = set(filter(_TABLE_MEMBER.fullmatch, archive.namelist()))
            archive.extractall(folder, [FILENAME, SECRET_FILENAME, *tables])
        engine = open_file(folder)
    except (zipfile.BadZipFile, KeyError, sa.exc.DatabaseError):
        raise damaged from None
    except CommandError:
        raise InputError("file", "A later version made this backup. Upgrade first.") from None
    files = {entry.file for entry in Store(folder, engine).entries() if entry.file}
    engine.dispose()
    if any(f"tables/{file}" not in tables for file in files):
        raise damaged
    return files


def _save_database(store: Store, folder: Path) -> None:
    """A backup always holds SQLite, so it can be restored to either kind of site."""
    if store.engine.name == "sqlite":
        _copy_database(store.instance / FILENAME, folder / FILENAME)
    else:
        file = open_file(folder)
        _copy_rows(store.engine.execution_options(isolation_level="REPEATABLE READ"), file, file)


def _load_database(store: Store, folder: Path) -> None:
    if store.engine.name == "sqlite":
        _copy_database(folder / FILENAME, store.instance / FILENAME)
    else:
        file = open_file(folder)
        _copy_rows(file, store.engine, file)


def _copy_rows(source: sa.Engine, target: sa.Engine, file: sa.Engine) -> None:
    """In one transaction. `file` says which tables are the site's; a server may hold others."""
    schema = sa.MetaData()
    schema.reflect(file)
    with source.connect() as old, target.begin() as new:
        for table in reversed(schema.sorted_tables):
            new.execute(table.delete())
        for table in schema.sorted_tables:
            for column in table.c:  # SQLite's own types would write dates as text on a server
                column.type = column.type.as_generic()
            for rows in old.execute(table.select()).mappings().partitions(1000):
                new.execute(table.insert(), [dict(row) for row in rows])
    file.dispose()


def _copy_database(source: Path, target: Path) -> None:
    """SQLite's own backup gives one consistent state, whoever else has either file open."""
    with (
        closing(sqlite3.connect(source, timeout=30)) as old,
        closing(sqlite3.connect(target, timeout=30)) as new,
    ):
        old.backup(new)
