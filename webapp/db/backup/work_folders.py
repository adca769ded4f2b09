"""The working folders of backups and restores, and what becomes of one whose command was killed.

A restore changes nothing until its working folder holds all the new data, checked, and then a plan.
Each step from there can be repeated, so whoever finds a plan carries it out. Any other working
folder is removed.
"""

import json
import os
import re
import secrets
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa
from filelock import BaseFileLock, FileLock, Timeout

from webapp.db import data_folder
from webapp.db.backup import snapshots
from webapp.db.data_folder import SECRET_FILENAME, TABLES_FOLDER, SiteError
from webapp.db.database import FILENAME, SETTING
from webapp.db.schema import migration_transaction
from webapp.db.table_store import TableStore, summary_path

PARTIAL_NOTE = "partial"  # holds the path of the ZIP file that a backup is writing
_PLAN = "plan.json"
_SHARED = 0o077 if os.name == "posix" else 0  # working folders are made private
# As the first release named them too. One named after a date is the host's.
_WORKING_FOLDER = re.compile(r"(backup|restore)-(?![\d_]{8})[a-z0-9_]{8}")


class RestorePlan(NamedTuple):
    engine: str
    unusable: bool  # whether the site's SQLite file is missing or damaged
    removed: list[str]


def _lock(instance: Path) -> BaseFileLock:
    return FileLock(instance / "backup.lock")


@contextmanager
def working_folder(instance: Path, purpose: str) -> Iterator[Path]:
    """A path for one, which the caller makes. Backups and restores take turns."""
    folder = instance / f"{purpose}-x{secrets.token_hex(4)[1:]}"
    with _lock(instance):
        if any(instance.glob(f"restore-*/{_PLAN}")):
            raise SiteError("Another restore was interrupted. Run this again, to finish it first.")
        try:
            yield folder
        finally:
            if folder.exists() and not (folder / _PLAN).exists():
                _remove(folder)


def clear(instance: Path, engine: sa.Engine, warn: Callable[[str], None]) -> None:
    found = [path for path in instance.glob("*-*") if _WORKING_FOLDER.fullmatch(path.name)]
    for folder in found:
        if not os.access(folder, os.R_OK) and folder.exists():
            warn(f"Another user’s backup or restore left {folder}. Run any command as that user.")
        if not _is_ours(folder):
            continue
        planned = (folder / _PLAN).exists()
        with suppress(Timeout), _lock(instance).acquire(timeout=-1 if planned else 0):
            if (folder / _PLAN).exists():
                with TableStore(instance, engine).lock():
                    _finish(folder, engine)
                warn("Finished a restore that had been interrupted.")
            elif folder.exists():
                _remove(folder)


def _is_ours(folder: Path) -> bool:
    """A host's own folder may have such a name."""
    names = {FILENAME, SECRET_FILENAME, TABLES_FOLDER, PARTIAL_NOTE, _PLAN, "start.lock"}
    with suppress(OSError):
        held = {re.sub(r"(\.part|-journal)$", "", path.name) for path in folder.iterdir()}
        return held <= names and not folder.is_symlink() and not folder.stat().st_mode & _SHARED
    return False


def _remove(folder: Path) -> None:
    with suppress(OSError):
        Path((folder / PARTIAL_NOTE).read_bytes().decode()).unlink()
    shutil.rmtree(folder, ignore_errors=True)


def apply_plan(folder: Path, engine: sa.Engine, plan: RestorePlan) -> None:
    """If the database refuses the change, the site is left as it was. Needs the tables' lock."""
    instance = folder.parent
    added = data_folder.table_files(folder) - data_folder.table_files(instance)
    try:
        data_folder.write_atomically(folder / _PLAN, json.dumps(plan._asdict()).encode())
        _put_in_place(folder, engine, plan)
    except Exception:
        if (folder / FILENAME).exists():
            (folder / _PLAN).unlink(missing_ok=True)
            for file in added:
                (instance / TABLES_FOLDER / file).unlink(missing_ok=True)
        raise
    _finish(folder, engine)


def _finish(folder: Path, engine: sa.Engine) -> None:
    instance, plan = folder.parent, RestorePlan(**json.loads((folder / _PLAN).read_text()))
    if plan.engine != engine.name:
        raise SiteError(f"A restore was interrupted. Set {SETTING} as it was then, and try again.")
    _put_in_place(folder, engine, plan)
    if (folder / SECRET_FILENAME).exists():
        (folder / SECRET_FILENAME).replace(instance / SECRET_FILENAME)
        data_folder.fsync(instance)
    removed = [instance / TABLES_FOLDER / file for file in plan.removed]
    for path in (*removed, *map(summary_path, removed), *instance.glob("uploads/*")):
        with suppress(OSError):  # Windows, while it is being read; `prune` clears it
            path.unlink()
    (folder / _PLAN).unlink()
    _remove(folder)


def _put_in_place(folder: Path, engine: sa.Engine, plan: RestorePlan) -> None:
    """Adds the files beside those of the site, then changes the database in one step."""
    instance, database = folder.parent, folder / FILENAME
    if not database.exists():
        return
    (instance / TABLES_FOLDER).mkdir(mode=0o700, exist_ok=True)
    for file in data_folder.table_files(folder):
        (folder / TABLES_FOLDER / file).replace(instance / TABLES_FOLDER / file)
    data_folder.fsync(instance / TABLES_FOLDER)
    if engine.name != "sqlite":
        source = snapshots.from_bytes(database.read_bytes())
        with source.connect() as backup, migration_transaction(engine, instance) as site:
            snapshots.copy_rows(backup, site)
    elif plan.unusable:
        engine.dispose()
        for suffix in ("-journal", "-wal", "-shm"):  # or SQLite would apply them to the new file
            (instance / f"{FILENAME}{suffix}").unlink(missing_ok=True)
        database.replace(instance / FILENAME)
    else:
        # Through SQLite, which makes it one transaction, and lets a running site see it.
        with (
            closing(sqlite3.connect(database)) as new,
            closing(sqlite3.connect(instance / FILENAME, timeout=30)) as old,
        ):
            new.backup(old, progress=snapshots.give_up_if_busy)
    database.unlink(missing_ok=True)
    data_folder.fsync(folder)
