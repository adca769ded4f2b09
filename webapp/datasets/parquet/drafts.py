"""Uploaded files and changes to columns that await their owner, and the imports that store them."""

import math
import secrets
import threading
import time
import weakref
from dataclasses import asdict, replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import IO, Any

import sqlalchemy as sa
from filelock import BaseFileLock, FileLock, Timeout

from mathcore.columns.roles import HOLDS
from mathcore.errors import InputError, quoted
from webapp.datasets.importing import AmbiguousFileError, Options
from webapp.datasets.importing.file_import import ImportResult, RowSink, import_file
from webapp.datasets.importing.reader import Progress
from webapp.datasets.importing.replacing.differences import Difference
from webapp.datasets.parquet.column_changes import ColumnChanges
from webapp.datasets.parquet.store import Store, add_file
from webapp.datasets.quotas import Quotas
from webapp.db.database import execute, fetch
from webapp.db.full_disk import ignoring_full_disk
from webapp.db.models.tables import DRAFTS, TABLES, Draft, TableRecord, utc_now
from webapp.server.logs import log_fault

CONFIRM = "Nothing is changed yet. Check what will change, and confirm it."
LIFETIME = timedelta(days=1)
_SWEEP_SECONDS = 60
_REPORT_SECONDS = 0.5
_LONGEST_MINUTES = 10
# A process's imports take turns beyond this, which bounds their memory.
_running_imports = threading.Semaphore(2)


class UnseenError(Exception):
    """Storing would do something that the preview did not show."""

    def __init__(self, outcome: ImportResult) -> None:
        super().__init__()
        self.outcome = outcome


class Drafts:
    def __init__(self, store: Store, quotas: Quotas) -> None:
        self.store, self.quotas = store, quotas

    def path(self, token: str) -> Path:
        return self.store.upload_path(token)

    def add(self, file: IO[bytes], owner: str, title: str, onward: str, replaces: str) -> Draft:
        self.expire()
        size = file.seek(0, 2)
        draft = Draft(secrets.token_hex(16), owner, title, size, utc_now(), onward, replaces, {})
        with self.store.changing() as change:
            change.database.execute(DRAFTS.insert().values(asdict(draft)))
            self.quotas.check(change.database, owner)
            add_file(change, file, self.path(draft.token))
        return draft

    def add_edit(self, table: TableRecord, owner: str) -> Draft:
        """Starts a change to a table's columns, in place of any that this owner left unfinished."""
        draft = Draft(secrets.token_hex(16), owner, table.title, 0, utc_now(), "", table.slug, {})
        draft = replace(draft, review={"editing": True})
        same = (DRAFTS.c.owner == owner) & (DRAFTS.c.replaces == table.slug) & (DRAFTS.c.size == 0)
        with self.store.changing() as change:
            self.store.remove_drafts(change, same)
            change.database.execute(DRAFTS.insert().values(asdict(draft)))
        return draft

    def of(self, owner: str, *tests: sa.ColumnElement[bool]) -> list[Draft]:
        self.expire()
        query = DRAFTS.select().where(DRAFTS.c.owner == owner, ~_expired(), *tests)
        rows = fetch(self.store.engine, query.order_by(DRAFTS.c.created))
        return [Draft(**row._asdict()) for row in rows]

    def update(self, token: str, **values: Any) -> bool:
        statement = DRAFTS.update().where(DRAFTS.c.token == token).values(values)
        return bool(execute(self.store.engine, statement))

    def discard(self, test: sa.ColumnElement[bool]) -> None:
        with self.store.changing() as change:
            self.store.remove_drafts(change, test)

    def expire(self) -> None:
        if fetch(self.store.engine, sa.select(DRAFTS.c.token).where(_expired()).limit(1)):
            with ignoring_full_disk():
                self.discard(_expired())

    def sweep(self) -> None:
        """Also clears files that no upload awaits, as a killed process or a restore leaves."""
        self.expire()
        if not any(self.path("*").parent.glob("*")):
            return
        with self.store.changing() as change:
            waiting = sa.select(DRAFTS.c.token).where(DRAFTS.c.result == "")
            tokens = set(change.database.scalars(waiting))
            files = self.path("*").parent.glob("*")
            change.retired.extend(p for p in files if p.stem not in tokens and p.is_file())

    def keep_sweeping(self) -> None:
        """Sweeps now, and then for as long as this site exists, whether or not anyone visits."""
        self.sweep()
        self.store.engine.dispose()  # so that no connection is shared with a forked worker
        threading.Thread(target=_sweep_while_used, args=(weakref.ref(self),), daemon=True).start()

    def _lock(self, token: str) -> BaseFileLock:
        """Held during an import. The system lets go of it if the process dies."""
        return FileLock(self.path(token).with_suffix(".lock"), thread_local=False)

    def is_running(self, draft: Draft) -> bool:
        try:
            with self._lock(draft.token).acquire(timeout=0.1):
                return False
        except Timeout:
            return True

    def start(self, draft: Draft, wait: float) -> None:
        """Imports in the background, and waits up to `wait` seconds for it to finish."""
        lock = self._lock(draft.token)
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            return
        if not self.of(draft.owner, DRAFTS.c.token == draft.token, DRAFTS.c.result == ""):
            lock.release()  # the form was sent twice
            return
        self.update(draft.token, progress=0, rows=0, failure=None)
        thread = threading.Thread(target=self._run, args=(draft, lock), daemon=True)
        thread.start()
        thread.join(wait)

    def _run(self, draft: Draft, lock: BaseFileLock) -> None:
        try:
            with _running_imports:
                self._import(draft)
        except Exception as error:
            options = Options(**draft.options)
            if isinstance(error, UnseenError):  # so that the preview shows the types as they are
                kinds = {name: error.outcome.fates[name].kind for name in error.outcome.surprises}
                options = replace(options, type={**options.type, **kinds})
            failure = failure_of(error)
            self.update(draft.token, progress=None, failure=failure, options=asdict(options))
        finally:
            lock.release()

    def _import(self, draft: Draft) -> None:
        started = reported = time.monotonic()

        def report(share: float, rows: int) -> None:
            nonlocal reported
            if time.monotonic() - reported > _REPORT_SECONDS:
                reported = time.monotonic()
                if reported - started > _LONGEST_MINUTES * 60:
                    cause = f"The import took more than {_LONGEST_MINUTES} minutes."
                    raise InputError("file", f"{cause} Use a smaller file.")
                if not self.update(draft.token, progress=share, rows=rows):
                    raise InputError("file", "The upload was cancelled.")

        store = self.store
        table = store.find(TABLES.c.slug == draft.replaces) if draft.replaces else None
        if draft.replaces and (not table or table.version != draft.review.get("version")):
            raise InputError("file", "The table was changed meanwhile. Check this, and try again.")
        # A table from `workings import` has no quota, but an upload that replaces it has.
        unlimited = draft.editing and table and table.name
        most_mb = math.inf if unlimited else self.quotas.most_mb(draft.owner)
        with (
            store.staging(partial(self._read, draft, table), report, most_mb) as staged,
            store.changing() as change,
        ):
            # Read again, since a guest may have signed in meanwhile.
            this = DRAFTS.c.token == draft.token
            if not (owner := change.database.scalar(sa.select(DRAFTS.c.owner).where(this))):
                raise InputError("file", "The upload was cancelled.")
            if table:
                slug, owner = table.slug, store.replace(change, staged, table).owner or owner
            else:
                slug = store.add(change, staged, draft.title, owner)
            done = {"result": slug, "options": {}, "review": {}}
            change.database.execute(DRAFTS.update().where(this).values(done))
            self.quotas.check(change.database, owner)
            change.retired.append(self.path(draft.token))

    def _read(
        self, draft: Draft, table: TableRecord | None, keep: RowSink, progress: Progress
    ) -> ImportResult:
        options, review = Options(**draft.options), draft.review
        if table and draft.editing:
            edit = ColumnChanges(self.store.path(table), table, options, review.get("places", {}))
            outcome = edit.run(keep, progress)
        else:
            with self.path(draft.token).open("rb") as file:
                outcome = import_file(file, options, table, keep, progress)
        if "shown" not in review:  # a lesson stores an upload without a preview
            outcome = replace(outcome, surprises={})
        asked = [each for each in [*doubts_of(draft), *outcome.differences] if each.option]
        unseen = {each.text for each in asked} - {*review.get("shown", ())}
        if (unseen or outcome.surprises) and not outcome.questions:
            raise UnseenError(outcome)
        return outcome


def doubts_of(draft: Draft) -> list[Difference]:
    return [Difference(**each) for each in draft.review.get("doubts", ())]


def _expired() -> sa.ColumnElement[bool]:
    return DRAFTS.c.created < utc_now() - LIFETIME


def _sweep_while_used(site: "weakref.ref[Drafts]") -> None:
    while True:
        time.sleep(_SWEEP_SECONDS)
        if not (drafts := site()) or not drafts.store.instance.exists():
            return
        try:
            drafts.sweep()
            drafts.store.engine.dispose()
        except Exception as error:
            log_fault("Old uploads could not be cleared", error)
        del drafts


def failure_of(error: Exception) -> dict[str, Any]:
    if isinstance(error, UnseenError):
        return _unseen(error.outcome)
    if isinstance(error, AmbiguousFileError):
        return {"questions": list(map(asdict, error.questions))}
    if isinstance(error, InputError):
        return {"errors": {error.field: error.message}}
    log_fault("An import failed", error)
    cause = error.strerror if isinstance(error, OSError) else "a fault on our side"
    return {"errors": {"file": f"The import stopped ({cause}), and nothing was stored."}}


def _unseen(outcome: ImportResult) -> dict[str, Any]:
    errors = {}
    for number, (heading, fate) in enumerate(outcome.fates.items(), 1):
        if cause := outcome.surprises.get(heading):
            found = f"Further down, {quoted(fate.name)} turns out to hold {HOLDS[fate.kind]}"
            mend = f"Its type is now set to {fate.kind}. Keep that, or choose another, "
            mend += "and cells that do not fit will be missing."
            errors[f"type-{number}"] = f"{found}, since {cause}. {mend}"
    errors = errors or {"file": CONFIRM}
    return {"errors": errors, "differences": list(map(asdict, outcome.differences))}
