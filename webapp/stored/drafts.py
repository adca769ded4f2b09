"""Uploaded files on their way to being tables, and the imports that take them there."""

import secrets
import threading
import time
from dataclasses import asdict
from datetime import timedelta
from pathlib import Path
from typing import IO, Any

import sqlalchemy as sa
from filelock import BaseFileLock, FileLock, Timeout

from mathcore.errors import InputError
from webapp.logs import log_fault
from webapp.reading import Options, UnsettledError
from webapp.stored.quotas import Quotas
from webapp.stored.records import DRAFTS, Draft, now
from webapp.stored.store import Store

LIFETIME = timedelta(days=1)
_REPORT_SECONDS = 0.5
_LONGEST_MINUTES = 10
# A process's imports take turns beyond this, which bounds their memory.
_turns = threading.Semaphore(2)


class Drafts:
    def __init__(self, store: Store, quotas: Quotas) -> None:
        self.store, self.quotas = store, quotas

    def path(self, token: str) -> Path:
        return self.store.instance / "uploads" / token

    def add(self, file: IO[bytes], owner: str, title: str, onward: str, replaces: str) -> Draft:
        self.expire()
        size = file.seek(0, 2)
        draft = Draft(secrets.token_hex(16), owner, title, size, now(), onward, replaces, {})
        with self.store.changing() as change:
            change.database.execute(DRAFTS.insert().values(asdict(draft)))
            self.quotas.check(change.database, owner)
            change.add_file(file, self.path(draft.token))
        return draft

    def of(self, owner: str, *tests: sa.ColumnElement[bool]) -> list[Draft]:
        query = DRAFTS.select().where(DRAFTS.c.owner == owner, *tests).order_by(DRAFTS.c.created)
        with self.store.engine.connect() as database:
            return [Draft(**row._asdict()) for row in database.execute(query)]

    def update(self, token: str, **values: Any) -> bool:
        with self.store.engine.begin() as database:
            statement = DRAFTS.update().where(DRAFTS.c.token == token).values(values)
            return bool(database.execute(statement).rowcount)

    def discard(self, test: sa.ColumnElement[bool]) -> None:
        with self.store.changing() as change:
            for token in change.database.scalars(
                DRAFTS.delete().where(test).returning(DRAFTS.c.token)
            ):
                change.retired.extend([self.path(token), Path(self._lock(token).lock_file)])

    def expire(self) -> None:
        self.discard(DRAFTS.c.created < now() - LIFETIME)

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
            with _turns:
                self._import(draft)
        except Exception as error:
            self.update(draft.token, progress=None, failure=failure_of(error))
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

        store, path = self.store, self.path(draft.token)
        most_mb = self.quotas.most_mb(draft.owner)
        with (
            path.open("rb") as file,
            store.staging(file, Options(**draft.options), report, most_mb) as staged,
            store.changing() as change,
        ):
            file.close()
            # Read again, since a guest may have signed in meanwhile.
            this = DRAFTS.c.token == draft.token
            if not (owner := change.database.scalar(sa.select(DRAFTS.c.owner).where(this))):
                raise InputError("file", "The upload was cancelled.")
            if slug := draft.replaces:
                store.replace(change, staged, slug)
            else:
                slug = store.add(change, staged, draft.title, owner)
            change.database.execute(DRAFTS.update().where(this).values(result=slug))
            self.quotas.check(change.database, owner)
            change.retired.append(path)


def failure_of(error: Exception) -> dict[str, Any]:
    if isinstance(error, UnsettledError):
        return {"questions": list(map(asdict, error.questions))}
    if isinstance(error, InputError):
        return {"errors": {error.field: error.message}}
    log_fault("An import failed", error)
    cause = error.strerror if isinstance(error, OSError) else "a fault on our side"
    return {"errors": {"file": f"The import stopped ({cause}), and nothing was stored."}}
