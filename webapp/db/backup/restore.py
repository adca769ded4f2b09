"""Checks a backup, and puts it in place of a site's data."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db.backup import snapshots
from webapp.db.backup.archive import Archive, IncompleteBackupError
from webapp.db.backup.contents import Contents, TableSummary, contents
from webapp.db.backup.regained_access import regained_access
from webapp.db.backup.report import Report, damage_lines, indented_list
from webapp.db.backup.table_check import table_fault
from webapp.db.backup.work_folders import RestorePlan, apply_plan, working_folder
from webapp.db.data_folder import (
    SECRET_FILENAME,
    TABLES_FOLDER,
    CorruptionError,
    SiteError,
    fsync,
    read_secret,
    table_files,
    write_atomically,
    write_secret,
)
from webapp.db.database import FILENAME
from webapp.db.models.accounts import SIGN_INS, TOKENS
from webapp.db.schema import migrate, revision
from webapp.db.table_store import TableStore


class _CurrentSite(NamedTuple):
    """The site that is to be replaced."""

    database: sa.Engine | None = None
    contents: Contents = Contents()
    damage: str = ""


def restore(store: TableStore, backup: Archive, replace: bool, skip_damaged: bool) -> Report:
    instance, copy = store.instance, backup.database
    with working_folder(instance, "restore") as work:
        work.mkdir(mode=0o700)
        notes = _unpack(store, backup, work, skip_damaged)
        migrate(copy, work)
        new = contents(copy)
        with store.lock():
            present, secret = _current_site(store), read_secret(instance)
            removed = table_files(instance) - new.files
            losses = _losses(present, new, removed)
            gains = (
                regained_access(present.database, copy)
                if present.database and present.contents
                else []
            )
            if present.contents or losses:
                _check_consent(backup, present, new, losses, gains, replace)
            if present.database and present.contents.accounts:
                _drop_ended_keys(present.database, copy)
            write_atomically(work / FILENAME, snapshots.to_bytes(copy))
            write_secret(work, backup.secret or secret)
            plan = RestorePlan(store.engine.name, not present.database, sorted(removed))
            apply_plan(work, store.engine, plan)
    if losses:
        notes.append(indented_list("Given up:", losses))
    if gains:
        notes.append(indented_list("Access given back:", gains))
    if not backup.secret:
        instead = "the site keeps its own" if secret else "a new one was made"
        uses = f" {new.uses_of_secret}" * new.needs_secret
        notes.append(f"The backup has no {SECRET_FILENAME}, so {instead}.{uses}")
    if secret != read_secret(instance) or not present.database:
        notes.append("If the site is running, restart it.")
    return Report(len(new.files), notes)


def _unpack(store: TableStore, backup: Archive, work: Path, skip_damaged: bool) -> list[str]:
    """Leaves only whole tables, in `work` and in the backup's database. Gives what to say of it."""
    if (strays := backup.files - backup.contents.files) and not backup.contents.tables:
        held = counted(len(strays), "table file")
        raise IncompleteBackupError(backup.path, f"its database lists no table, beside {held}")
    (work / TABLES_FOLDER).mkdir()
    faults = {t: why for t in backup.contents.stored if (why := _extract(backup, t, work))}
    fsync(work / TABLES_FOLDER)
    damage = damage_lines(faults)
    damage += [f"{TABLES_FOLDER}/{file}: the database does not list it" for file in sorted(strays)]
    if backup.secret_fault:
        damage.append(f"{SECRET_FILENAME} {backup.secret_fault}")
    if damage and not skip_damaged:
        cause = indented_list(f"{backup.path} is not a whole backup of a Workings site:", damage)
        raise SiteError(f"{cause}\nNothing was changed. Add --skip-damaged to restore the rest.")
    present = table_files(store.instance)
    spared = [
        table
        for table in faults
        if table.file in present
        and not table_fault(backup.database, table, store.folder / table.file)
    ]
    snapshots.drop_tables(backup.database, faults.keys() - spared)
    notes: dict[str, Sequence[object]] = {
        "Skipped, as damaged:": damage,
        "Kept the site’s own copy of:": spared,
        "Left out when this backup was made:": backup.left_out,
    }
    return [indented_list(heading, lines) for heading, lines in notes.items() if lines]


def _extract(backup: Archive, table: TableSummary, work: Path) -> str:
    """Says what is wrong with the table, if anything."""
    if table.file not in backup.files:  # which also keeps its name from leading out of the folder
        return "its file is missing"
    path = work / TABLES_FOLDER / table.file
    with path.open("wb") as out:
        mismatch = backup.fault(table.file, out)
    if why := table_fault(backup.database, table, path) or mismatch:
        path.unlink()
    else:
        fsync(path)
    return why


def _current_site(store: TableStore) -> _CurrentSite:
    try:
        if not revision(store.engine):
            return _CurrentSite()
        copy = snapshots.of_site(store.engine)
    except CorruptionError as error:
        if store.engine.name != "sqlite":  # another program's, which is not ours to replace
            raise
        return _CurrentSite(damage=f"the site’s database, which {error}")
    return _CurrentSite(copy, contents(copy))


def _losses(present: _CurrentSite, new: Contents, removed: set[str]) -> list[str]:
    files, accounts = {table.slug: table.file for table in new.tables}, dict(new.accounts)
    losses = [present.damage] if present.damage else []
    for table in present.contents.tables:
        if table.slug not in files:
            losses.append(str(table))
        elif table.file != files[table.slug]:
            losses.append(f"the present rows of {table}")
    losses += [f"account {name}" for key, name in present.contents.accounts if key not in accounts]
    return losses + [f"{TABLES_FOLDER}/{file}" for file in sorted(removed - present.contents.files)]


def _check_consent(
    backup: Archive,
    present: _CurrentSite,
    new: Contents,
    losses: list[str],
    gains: list[str],
    replace: bool,
) -> None:
    if not new or (backup.contents.tables and not new.tables):
        cause = f"{backup.path} holds no table to restore, and would only empty this site."
        raise SiteError(f"{cause} Nothing was changed. Use another backup, or an empty folder.")
    if not replace:
        held = f"This site has {present.contents}" if present.contents else "This folder has data"
        lines = [f"{held}, which a restore would replace."]
        if losses:
            lines.append(indented_list("It would delete:", losses))
        if gains:
            lines.append(indented_list("It would give back access:", gains))
        raise SiteError("\n".join([*lines, "Add --replace, or use an empty data folder."]))


def _drop_ended_keys(present: sa.Engine, copy: sa.Engine) -> None:
    """A token revoked since the backup, or a browser signed out, must not come back with it."""
    accounts = dict(contents(present).accounts)
    with present.connect() as site, copy.begin() as backup:
        for keys in (TOKENS, SIGN_INS):
            live = set(site.scalars(sa.select(keys.c.digest)))
            for digest, account in backup.execute(sa.select(keys.c.digest, keys.c.account)).all():
                if account in accounts and digest not in live:
                    backup.execute(keys.delete().where(keys.c.digest == digest))
