"""Makes a backup. The data folder is only read, so it may be that of an earlier version."""

from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path

import sqlalchemy as sa

from mathcore.errors import counted
from webapp.db import data_folder
from webapp.db.backup import archive, snapshots
from webapp.db.backup.archive import Archive, IncompleteBackupError
from webapp.db.backup.contents import Contents, TableSummary, contents
from webapp.db.backup.report import Report, damage_lines, indented_list, lists, table_fault
from webapp.db.backup.work_folders import PARTIAL_NOTE, working_folder
from webapp.db.data_folder import SECRET_FILENAME, TABLES_FOLDER, SiteError
from webapp.db.models.tables import utc_now
from webapp.db.schema import revision
from webapp.db.startup import lost_secret_message, may_lack_secret
from webapp.db.table_store import TableStore

_SKIP = "No backup was made. Add --skip-damaged to save all the rest."


def back_up(store: TableStore, target: Path, skip_damaged: bool = False) -> Report:
    """`target` is touched only once the new backup has been written and read back."""
    instance = store.instance
    with working_folder(instance, "backup") as work, ExitStack() as locked:
        locked.enter_context(store.lock())
        copy, secret = snapshots.of_site(store.engine), data_folder.read_secret(instance)
        held = contents(copy)
        strays, folder = data_folder.table_files(instance) - held.files, store.folder
        # Links hold on to the files, so the site need not wait while they are copied. On a disk
        # that is full or has no links, it waits.
        with suppress(OSError):
            _link(store, held.files & data_folder.table_files(instance), work, target)
            folder = work / TABLES_FOLDER
            locked.close()

        faults = {each: why for each in held.stored if (why := _fault(copy, each, folder))}
        damage = damage_lines(faults)
        notes = [] if secret else [_without_secret(store, held, skip_damaged)]
        if damage and not skip_damaged:
            raise SiteError(indented_list("This is damaged:", damage) + f"\n{_SKIP}")
        notes += lists({"Left out, as damaged:": damage})
        if strays:
            count = counted(len(strays), "file")
            notes.append(f"Left out {count} that no table uses. See “workings prune”.")
        snapshots.drop_tables(copy, faults)
        files = [folder / file for file in sorted(contents(copy).files)]
        with data_folder.atomic_file(target) as partial:
            with partial.open("wb") as out:
                archive.write(out, snapshots.to_bytes(copy), secret, files, damage)
            with archive.open_archive(partial) as new:
                if new.secret_fault or any(map(new.fault, new.files)):
                    raise IncompleteBackupError(partial, "it did not read back as it was written")
                keep = target.exists() and _compare(target, new, faults, strays)
            if keep:
                kept = target.with_stem(f"{target.stem}-before-{utc_now():%Y%m%d-%H%M%S}")
                target.replace(kept)
                notes.append(f"The site is now empty, so the earlier backup is kept as {kept}")
    return Report(len(files), notes)


def _link(store: TableStore, files: set[str], work: Path, target: Path) -> None:
    work.mkdir(mode=0o700)
    (work / PARTIAL_NOTE).write_bytes(f"{target.absolute()}.part".encode(errors="replace"))
    (work / TABLES_FOLDER).mkdir()
    for file in files:
        (work / TABLES_FOLDER / file).hardlink_to(store.folder / file)


def _fault(copy: sa.Engine, table: TableSummary, folder: Path) -> str:
    try:
        return table_fault(copy, table, folder / table.file)
    except OSError as error:
        return f"its file cannot be read ({error.strerror})"


def _without_secret(store: TableStore, held: Contents, knowingly: bool) -> str:
    if held and not knowingly and not may_lack_secret(store.instance, revision(store.engine)):
        raise SiteError(f"{lost_secret_message(store.instance, held)}\n{_SKIP}")
    uses = f" {held.uses_of_secret}" * held.needs_secret
    return f"The data folder has no {SECRET_FILENAME}, so the backup has none.{uses}"


def _compare(target: Path, new: Archive, damaged: Iterable[TableSummary], strays: set[str]) -> bool:
    """Refuses to replace a better backup. Says whether it is the last that holds anything."""
    with suppress(IncompleteBackupError), archive.open_archive(target) as old:
        if not old.contents:
            return False
        if not _marks(old) & _marks(new):
            cause = f"{target} is a backup of another site, with {old.contents}."
            raise SiteError(f"{cause} It was kept. Check WORKINGS_INSTANCE, or name another file.")
        slugs = {table.slug for table in damaged}
        cut_short = old.secret != new.secret and old.secret.startswith(new.secret)
        lost = [SECRET_FILENAME] if cut_short else []
        for table in old.contents.stored:
            if table.file not in old.files:
                continue
            # A table's file never changes, so if two copies differ, one is damaged.
            differs = table.file in new.files and old.crc(table.file) != new.crc(table.file)
            if differs or table.slug in slugs or table.file in strays:
                lost.append(str(table))
        if lost:
            cause = f"{target} holds what is now damaged, altered or lost on the site:"
            raise SiteError(indented_list(cause, lost) + "\nIt was kept. Name another file.")
        return not new.contents
    return False


def _marks(backup: Archive) -> set[str]:
    """Random texts, which only backups of one site can share."""
    return {backup.secret, *backup.contents.files, *dict(backup.contents.accounts)} - {""}
