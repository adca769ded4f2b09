"""Looks into data folders and backups, and alters them."""

import sqlite3
import zipfile
from contextlib import closing


def state(folder):
    """Every file's bytes."""
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def sql(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement).fetchall()


def members(path):
    with zipfile.ZipFile(path) as whole:
        return {name: whole.read(name) for name in whole.namelist()}


def rewrite(path, changes):
    """None removes a member."""
    changed = members(path) | changes
    with zipfile.ZipFile(path, "w") as out:
        for name, content in changed.items():
            if content is not None:
                out.writestr(name, content)
