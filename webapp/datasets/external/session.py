"""One request's use of a database: read-only, on one snapshot, and under one deadline."""

import logging
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Self, TypeVar

import sqlalchemy as sa
from werkzeug.exceptions import HTTPException

from webapp.datasets.external.registry import Database
from webapp.db.urls import redacted_error
from webapp.server.limits import extend_deadline
from webapp.server.logs import format_fault

Found = TypeVar("Found")

THREADS = 8  # of each worker
MOST_FOR_ALL, MOST_FOR_ONE = THREADS - 2, THREADS // 2
QUICK_SECONDS = 2.0
_SLACK_SECONDS = 0.5  # by which the database's own limit may outlast the deadline
_ADMIN = "Try again later, or tell whoever runs this site."
_log = logging.getLogger(__name__)


class ConnectionLimiter:
    """Keeps slow databases from taking all of a worker's threads.

    A request past the limits waits its turn only while its database is answering quickly.
    A place at a database is held until the driver lets go, which may be long after the request
    has given up. So a server that never answers collects few connections.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._requests = 0
        self._places: Counter[str] = Counter()
        self._slow: set[str] = set()
        self._patient_until: dict[str, float] = {}

    def enter(self, name: str) -> bool:
        with self._changed:
            if not self._places[name] and name not in self._slow:
                self._patient_until[name] = time.monotonic() + QUICK_SECONDS
            arrived = time.monotonic()
            while self._requests >= MOST_FOR_ALL or self._places[name] >= MOST_FOR_ONE:
                until = min(self._patient_until.get(name, 0), arrived + 5 * QUICK_SECONDS)
                if (patience := until - time.monotonic()) <= 0:
                    self._slow.add(name)
                    return False
                self._changed.wait(patience)
            self._requests += 1
            self._places[name] += 1
            return True

    def leave(self, name: str, quick: bool) -> None:
        """The request is over."""
        with self._changed:
            self._requests -= 1
            if quick:
                self._slow.discard(name)
                self._patient_until[name] = time.monotonic() + QUICK_SECONDS
            else:
                self._slow.add(name)
            self._changed.notify_all()

    def release_connection(self, name: str) -> None:
        """The driver has let go."""
        with self._changed:
            self._places[name] -= 1
            self._changed.notify_all()


_limiter = ConnectionLimiter()


class DatabaseError(HTTPException):
    """`description` is for any reader. `detail`, the driver's words, is for the admin alone."""

    def __init__(self, code: int, description: str, detail: str = "") -> None:
        super().__init__(description)
        self.code, self.detail = code, detail


class Session:
    """The driver runs on a thread of its own, so the request can leave even if it never returns."""

    def __init__(self, database: Database) -> None:
        if not _limiter.enter(database.name):
            cause = "This table’s database is busy with other questions, or is not answering."
            raise DatabaseError(503, f"{cause} Try again in a moment.")
        extend_deadline(database.deadline)
        self.database = database
        self._started = time.monotonic()
        self._limited = float("-inf")
        self._connection: sa.Connection | None = None
        self._failure: DatabaseError | None = None
        self._jobs: SimpleQueue[tuple[Callable[[sa.Connection], Any], Future[Any]] | None]
        self._jobs = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        quick = time.monotonic() - self._started < QUICK_SECONDS and not self._failure
        self._jobs.put(None)
        self._thread.join(0 if self.remaining <= 0 else _SLACK_SECONDS)
        _limiter.leave(self.database.name, quick)

    @property
    def remaining(self) -> float:
        return self._started + self.database.deadline - time.monotonic()

    def run(self, job: Callable[[sa.Connection], Found]) -> Found:
        if not self._failure:
            done: Future[Found] = Future()
            if self.remaining > 0:
                self._jobs.put((job, done))
            finished = self._wait(done)
            error = done.exception() if finished else TimeoutError("The deadline has passed.")
            if not error:
                return done.result()
            if not (finished or self.database.kind.has_limit):
                self._cancel()
            self._failure = self._explained(error)
            # Once connected, the driver's words may quote a cell or a reader's question.
            said = self._failure.detail if self._connection is None else format_fault(error)
            _log.warning("Database %s: %s", self.database.name, said)
        raise self._failure

    def _wait(self, done: Future[Any]) -> bool:
        try:
            return bool(wait([done], max(self.remaining, 0)).done)
        except BaseException:  # the request is being stopped, so its query must be too
            self._failure = DatabaseError(503, "The request was stopped.")
            self._cancel()
            raise

    def _cancel(self) -> None:
        if self._connection:
            with suppress(Exception):
                self.database.kind.cancel(self._connection.engine, self._connection.connection)

    def _explained(self, error: BaseException) -> DatabaseError:
        detail = redacted_error(error, self.database.url)
        if self._connection is None or getattr(error, "connection_invalidated", False):
            return DatabaseError(503, f"This table’s database cannot be reached. {_ADMIN}", detail)
        if self.remaining <= 0:
            cause = f"The database did not answer within {self.database.deadline:g} seconds."
            mend = "Ask about fewer rows or columns, or try again when it is less busy."
            return DatabaseError(504, f"{cause} {mend}", detail)
        if isinstance(error, sa.exc.NoSuchTableError):
            cause = "This table is no longer in its database, or may no longer be read."
            return DatabaseError(503, f"{cause} Tell whoever runs this site.", "No such table.")
        if isinstance(error, sa.exc.DataError):
            cause = "The database cannot work with a value in this question or in its columns."
            mend = "Look for a number that is too large or a character that is not printable."
            return DatabaseError(400, f"{cause} {mend}", detail)
        return DatabaseError(503, f"This table’s database refused the query. {_ADMIN}", detail)

    def _serve(self) -> None:
        try:
            for job, done in iter(self._jobs.get, None):
                try:
                    done.set_result(job(self._ready()))
                except Exception as error:
                    done.set_exception(error)
            if self._connection:
                with suppress(Exception):
                    if self._failure:
                        self._connection.invalidate()
                    self._connection.close()
        finally:
            _limiter.release_connection(self.database.name)

    def _ready(self) -> sa.Connection:
        kind = self.database.kind
        if self._connection is None:
            connection = self.database.engine().connect()
            try:
                for statement in kind.opening:
                    connection.exec_driver_sql(statement)
                kind.limit(connection, self.remaining)
            except Exception:
                connection.invalidate()
                raise
            self._connection, self._limited = connection, time.monotonic()
        elif time.monotonic() - self._limited > _SLACK_SECONDS:
            kind.limit(self._connection, self.remaining)
            self._limited = time.monotonic()
        if self.remaining <= 0 or self._failure:
            raise TimeoutError
        return self._connection
