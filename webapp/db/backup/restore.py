"""Checks a backup, and puts it in place of a site's data."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db import data_folder
from webapp.db.backup import snapshots
from webapp.db.backup.archive import Archive, IncompleteBackupError
from webapp.db.backup.contents import Contents, TableSummary, contents, read_rows
from webapp.db.backup.report import Report, damage_lines, indented_list, lists, table_fault
from webapp.db.backup.work_folders import RestorePlan, apply_plan, working_folder
from webapp.db.data_folder import SECRET_FILENAME, TABLES_FOLDER, CorruptionError, SiteError
from webapp.db.database import FILENAME
from webapp.db.models.accounts import ACCOUNTS, ROLES, SIGN_INS, TOKENS
from webapp.db.models.tables import SHARES, TABLES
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
            present, secret = _current_site(store), data_folder.read_secret(instance)
            removed = data_folder.table_files(instance) - new.files
            losses = _losses(present, new, removed)
            gains = []
            if (site := present.database) and present.contents:
                gains = [*_regained_accounts(site, copy), *_regained_tables(site, copy)]
            if present.contents or losses:
                _check_not_empty(backup, new)
                if not replace:
                    raise _unasked(present.contents, losses, gains)
            if site and present.contents.accounts:
                _drop_ended_keys(site, copy)
            data_folder.write_atomically(work / FILENAME, snapshots.to_bytes(copy))
            data_folder.write_secret(work, backup.secret or secret)
            plan = RestorePlan(store.engine.name, not present.database, sorted(removed))
            apply_plan(work, store.engine, plan)
    notes += lists({"Given up:": losses, "Access given back:": gains})
    if not backup.secret:
        instead = "the site keeps its own" if secret else "a new one was made"
        uses = f" {new.uses_of_secret}" * new.needs_secret
        notes.append(f"The backup has no {SECRET_FILENAME}, so {instead}.{uses}")
    if secret != data_folder.read_secret(instance) or not present.database:
        notes.append("If the site is running, restart it.")
    return Report(len(new.files), notes)


def _unpack(store: TableStore, backup: Archive, work: Path, skip_damaged: bool) -> list[str]:
    """Leaves only whole tables, in `work` and in the backup's database. Gives what to say of it."""
    if (strays := backup.files - backup.contents.files) and not backup.contents.tables:
        held = counted(len(strays), "table file")
        raise IncompleteBackupError(backup.path, f"its database lists no table, beside {held}")
    (work / TABLES_FOLDER).mkdir()
    faults = {t: why for t in backup.contents.stored if (why := _extract(backup, t, work))}
    data_folder.fsync(work / TABLES_FOLDER)
    damage = damage_lines(faults)
    damage += [f"{TABLES_FOLDER}/{file}: the database does not list it" for file in sorted(strays)]
    if backup.secret_fault:
        damage.append(f"{SECRET_FILENAME} {backup.secret_fault}")
    if damage and not skip_damaged:
        cause = indented_list(f"{backup.path} is not a whole backup of a Workings site:", damage)
        raise SiteError(f"{cause}\nNothing was changed. Add --skip-damaged to restore the rest.")
    present = data_folder.table_files(store.instance)
    own = {table: store.folder / table.file for table in faults if table.file in present}
    spared = [table for table, path in own.items() if not table_fault(backup.database, table, path)]
    snapshots.drop_tables(backup.database, faults.keys() - spared)
    notes = lists({"Skipped, as damaged:": damage, "Kept the site’s own copy of:": spared})
    return notes + lists({"Left out when this backup was made:": backup.left_out})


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
        data_folder.fsync(path)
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


def _check_not_empty(backup: Archive, new: Contents) -> None:
    if not new or (backup.contents.tables and not new.tables):
        cause = f"{backup.path} holds no table to restore, and would only empty this site."
        raise SiteError(f"{cause} Nothing was changed. Use another backup, or an empty folder.")


def _unasked(present: Contents, losses: list[str], gains: list[str]) -> SiteError:
    held = f"This site has {present}" if present else "This folder has data"
    lines = [f"{held}, which a restore would replace."]
    lines += lists({"It would delete:": losses, "It would give back access:": gains})
    return SiteError("\n".join([*lines, "Add --replace, or use an empty data folder."]))


def _drop_ended_keys(present: sa.Engine, copy: sa.Engine) -> None:
    """A token revoked since the backup, or a browser signed out, must not come back with it."""
    accounts = dict(contents(present).accounts)
    with present.connect() as site, copy.begin() as backup:
        for keys in (TOKENS, SIGN_INS):
            live = set(site.scalars(sa.select(keys.c.digest)))
            for digest, account in backup.execute(sa.select(keys.c.digest, keys.c.account)).all():
                if account in accounts and digest not in live:
                    backup.execute(keys.delete().where(keys.c.digest == digest))


def _regained_accounts(site: sa.Engine, backup: sa.Engine) -> Iterator[str]:
    """Who would get back, by a restore, access that they do not have now."""
    present = {each.id: each for each in read_rows(site, ACCOUNTS)}
    for old in sorted(read_rows(backup, ACCOUNTS), key=lambda each: each.name):
        if old.disabled:
            continue
        if not (now := present.get(old.id)):
            yield f"account {old.name} comes back, as {old.role}"
            continue
        if now.disabled:
            yield f"account {old.name} is enabled again"
        if ROLES.index(old.role) > ROLES.index(now.role):
            yield f"account {old.name} is raised from {now.role} to {old.role}"
        if old.password_hash != now.password_hash:
            yield f"account {old.name} has its earlier password again"


def _regained_tables(site: sa.Engine, backup: sa.Engine) -> Iterator[str]:
    public, was_public = (
        {slug for slug, is_public in read_rows(each, TABLES, "slug", "public") if is_public}
        for each in (site, backup)
    )
    shares = set(read_rows(backup, SHARES)) - set(read_rows(site, SHARES))
    owners = {table.slug: table.owner for table in contents(site).tables}
    held = contents(backup)
    names = dict(held.accounts)
    for table in held.tables:
        if table.slug in was_public - public:
            yield f"{table} is public again"
        if owners.get(table.slug, table.owner) != table.owner:
            owner = names.get(table.owner, "a guest’s browser") if table.owner else "no owner"
            yield f"{table} goes back to {owner}"
        if readers := [names[key] for slug, key in shares if slug == table.slug and key in names]:
            yield f"{table} is shared again with {', '.join(sorted(readers))}"
