"""Checks a backup, and puts it in place of a site's data."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db.backup import snapshots
from webapp.db.backup.archive import Archive, NotWholeError
from webapp.db.backup.contents import Contents, Table, contents, fault
from webapp.db.backup.create import Outcome, drop, listed
from webapp.db.backup.regained_access import regained
from webapp.db.backup.work_folders import Plan, carry_out, working_folder
from webapp.db.data_folder import (
    SECRET_FILENAME,
    TABLES_FOLDER,
    DamageError,
    SiteError,
    keep_secret,
    read_secret,
    sync,
    table_files,
    write_whole,
)
from webapp.db.database import FILENAME, migrate, revision
from webapp.db.models.accounts import SIGN_INS, TOKENS
from webapp.db.table_store import TableStore


class _Present(NamedTuple):
    """The site that is to be replaced."""

    database: sa.Engine | None = None
    contents: Contents = Contents()
    damage: str = ""


def restore(store: TableStore, backup: Archive, replace: bool, skip_damaged: bool) -> Outcome:
    instance, copy = store.instance, backup.database
    with working_folder(instance, "restore") as work:
        work.mkdir(mode=0o700)
        notes = _unpack(store, backup, work, skip_damaged)
        migrate(copy, work)
        new = contents(copy)
        with store.lock():
            present, secret = _present(store), read_secret(instance)
            removed = table_files(instance) - new.files
            losses = _losses(present, new, removed)
            gains = (
                regained(present.database, copy) if present.database and present.contents else []
            )
            if present.contents or losses:
                _check_consent(backup, present, new, losses, gains, replace)
            if present.database and present.contents.accounts:
                _drop_ended_keys(present.database, copy)
            write_whole(work / FILENAME, snapshots.to_bytes(copy))
            keep_secret(work, backup.secret or secret)
            plan = Plan(store.engine.name, not present.database, sorted(removed))
            carry_out(work, store.engine, plan)
    if losses:
        notes.append(listed("Given up:", losses))
    if gains:
        notes.append(listed("Access given back:", gains))
    if not backup.secret:
        instead = "the site keeps its own" if secret else "a new one was made"
        uses = f" {new.uses_of_secret}" * new.needs_secret
        notes.append(f"The backup has no {SECRET_FILENAME}, so {instead}.{uses}")
    if secret != read_secret(instance) or not present.database:
        notes.append("If the site is running, restart it.")
    return Outcome(len(new.files), notes)


def _unpack(store: TableStore, backup: Archive, work: Path, skip_damaged: bool) -> list[str]:
    """Leaves only whole tables, in `work` and in the backup's database. Gives what to say of it."""
    if (strays := backup.files - backup.contents.files) and not backup.contents.tables:
        held = counted(len(strays), "table file")
        raise NotWholeError(backup.path, f"its database lists no table, beside {held}")
    (work / TABLES_FOLDER).mkdir()
    faults = {t: why for t in backup.contents.stored if (why := _extract(backup, t, work))}
    sync(work / TABLES_FOLDER)
    damage = [f"{table}, {TABLES_FOLDER}/{table.file}: {why}" for table, why in faults.items()]
    damage += [f"{TABLES_FOLDER}/{file}: the database does not list it" for file in sorted(strays)]
    if backup.secret_fault:
        damage.append(f"{SECRET_FILENAME} {backup.secret_fault}")
    if damage and not skip_damaged:
        cause = listed(f"{backup.path} is not a whole backup of a Workings site:", damage)
        raise SiteError(f"{cause}\nNothing was changed. Add --skip-damaged to restore the rest.")
    present = table_files(store.instance)
    spared = [
        table
        for table in faults
        if table.file in present and not fault(backup.database, table, store.folder / table.file)
    ]
    drop(backup.database, faults.keys() - spared)
    notes: dict[str, Sequence[object]] = {
        "Skipped, as damaged:": damage,
        "Kept the site’s own copy of:": spared,
        "Left out when this backup was made:": backup.left_out,
    }
    return [listed(heading, lines) for heading, lines in notes.items() if lines]


def _extract(backup: Archive, table: Table, work: Path) -> str:
    """Says what is wrong with the table, if anything."""
    if table.file not in backup.files:  # which also keeps its name from leading out of the folder
        return "its file is missing"
    path = work / TABLES_FOLDER / table.file
    with path.open("wb") as out:
        mismatch = backup.fault(table.file, out)
    if why := fault(backup.database, table, path) or mismatch:
        path.unlink()
    else:
        sync(path)
    return why


def _present(store: TableStore) -> _Present:
    try:
        if not revision(store.engine):
            return _Present()
        copy = snapshots.of_site(store.engine)
    except DamageError as error:
        if store.engine.name != "sqlite":  # another program's, which is not ours to replace
            raise
        return _Present(damage=f"the site’s database, which {error}")
    return _Present(copy, contents(copy))


def _losses(present: _Present, new: Contents, removed: set[str]) -> list[str]:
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
    present: _Present,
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
            lines.append(listed("It would delete:", losses))
        if gains:
            lines.append(listed("It would give back access:", gains))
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
