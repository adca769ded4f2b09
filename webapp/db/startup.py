"""Opens a site's data: starts a new site only where asked, and never over the remains of one."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa
from flask import Flask, request

from mathcore.errors import counted
from webapp.db import data_folder, database
from webapp.db.backup import work_folders
from webapp.db.backup.contents import Contents, contents
from webapp.db.data_folder import SECRET_FILENAME, TABLES_FOLDER, CorruptionError, SiteError
from webapp.db.database import FILENAME, SETTING, ServerError, site_engine
from webapp.db.schema import check_integrity, detect_corruption, migrate, revision, revisions
from webapp.db.secure_delete import erase_traces
from webapp.db.urls import redacted_error

Warn = Callable[[str], None]

RESTORE = "“workings restore FILE --replace” puts a backup in its place."
_LAST_WITH_LATE_SECRET = "0006"  # until then a site had no secret before it was first served
_log = logging.getLogger(__name__)


def register(app: Flask) -> None:
    instance = Path(app.instance_path)
    database.register(app, engine := open_site(instance))
    app.secret_key = data_folder.read_secret(instance)
    if not app.secret_key:
        raise SiteError(lost_secret_message(instance, contents(engine)))

    @app.before_request
    def clear_leftovers() -> None:
        """A backup or restore may be killed while the site runs."""
        if request.method == "POST":
            work_folders.clear(instance, engine, _log.info)

    @app.teardown_request
    def erase(_: BaseException | None) -> None:
        if request.method == "POST":
            erase_traces(engine)


def open_site(instance: Path, warn: Warn = _log.warning, create: bool = True) -> sa.Engine:
    """The site's database, at the newest schema."""
    with open_unmigrated(instance, warn, create) as engine, data_folder.start_lock(instance):
        if found := revision(engine):
            check_integrity(engine)
        if not data_folder.read_secret(instance):
            _make_first_secret(instance, engine, found, warn)
        if found != revisions()[-1]:
            migrate(engine, instance)
        engine.dispose()  # SQLite leaves WAL mode only if no other connection is open
        erase_traces(engine)
    return engine


@contextmanager
def open_unmigrated(instance: Path, warn: Warn, create: bool = False) -> Iterator[sa.Engine]:
    """The site's database as it is, once what a killed backup or restore left is dealt with."""
    with open_engine(instance, warn) as engine:
        if revision(engine):
            if engine.name != "sqlite":
                _check_folder_of_server(instance, engine, create)
        elif files := data_folder.table_files(instance):
            held = counted(len(files), "table file")
            raise CorruptionError(f"is missing or empty, though the data folder holds {held}")
        elif not create:
            raise _no_site(instance, engine)
        instance.mkdir(mode=0o700, parents=True, exist_ok=True)
        yield engine


@contextmanager
def open_engine(instance: Path, warn: Warn) -> Iterator[sa.Engine]:
    """The engine of a database that may not exist yet."""
    if instance.exists() and not instance.is_dir():
        raise SiteError(f"{instance} is a file. Set WORKINGS_INSTANCE to a folder.")
    engine = site_engine(instance)
    try:
        with explain_failures(instance, engine):
            work_folders.clear(instance, engine, warn)
            yield engine
    finally:
        engine.dispose()  # so that no connection is shared with a forked worker


@contextmanager
def explain_failures(instance: Path, engine: sa.Engine) -> Iterator[None]:
    name = instance / FILENAME if engine.name == "sqlite" else f"which {SETTING} names"
    try:
        with detect_corruption():
            yield
    except CorruptionError as error:
        raise SiteError(f"The site’s database, {name}, {error}. {RESTORE}") from None
    except (ServerError, sa.exc.DBAPIError) as error:
        said = error if isinstance(error, ServerError) else redacted_error(error, engine.url)
        raise SiteError(f"The site’s database, {name}, cannot be used. {said}") from None


def _no_site(instance: Path, engine: sa.Engine) -> SiteError:
    settings = "WORKINGS_INSTANCE" + f" and {SETTING}" * (engine.name != "sqlite")
    mend = f"Check {settings}, or start one with “workings serve”."
    return SiteError(f"There is no site in {instance}, and nothing was created. {mend}")


def _check_folder_of_server(instance: Path, engine: sa.Engine, create: bool) -> None:
    """With the database on a server, finding it does not show that the folder is the right one."""
    if any((instance / name).exists() for name in (SECRET_FILENAME, TABLES_FOLDER, "tables.lock")):
        return
    if held := contents(engine):
        cause = f"The database that {SETTING} names has {held}, but {instance} is not its folder."
        raise SiteError(f"{cause} Check WORKINGS_INSTANCE. If the folder is lost, {RESTORE}")
    if not create:
        raise _no_site(instance, engine)


def _make_first_secret(instance: Path, engine: sa.Engine, found: str | None, warn: Warn) -> None:
    """Makes none for a site that has data and has had a secret."""
    held = contents(engine) if found else Contents()
    if held and not may_lack_secret(instance, found):
        return
    if held.needs_secret:
        cause = f"This data folder of an earlier version has no {SECRET_FILENAME}, so one was made."
        mend = "If it had one, “workings secret --from BACKUP --replace” brings that back."
        warn(f"{cause} {held.uses_of_secret} {mend}")
    data_folder.write_secret(instance)


def may_lack_secret(instance: Path, found: str | None) -> bool:
    early = not found or (found <= _LAST_WITH_LATE_SECRET and found != revisions()[-1])
    return early and not (instance / SECRET_FILENAME).exists()


def lost_secret_message(instance: Path, held: Contents) -> str:
    return (
        f"The site’s secret, {instance / SECRET_FILENAME}, is missing or empty. "
        f"{held.uses_of_secret}\n"
        "Put the file back, or take it from a backup with “workings secret --from FILE”. "
        "To go on without it, run “workings secret --new”."
    )
