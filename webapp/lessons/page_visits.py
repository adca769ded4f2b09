"""Totals of the moves between the site's fixed public pages. Nothing about a visitor is kept."""

import logging
import threading
from collections import Counter
from multiprocessing.util import Finalize
from typing import TypeAlias
from urllib.parse import parse_qs, urlsplit

import sqlalchemy as sa
from flask import Flask, Response, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

from webapp.accounts.permissions import Permission, needs
from webapp.datasets.examples import EXAMPLES
from webapp.db import database
from webapp.db.models import sql_table
from webapp.lessons import catalogue
from webapp.lessons.curriculum import Subject
from webapp.render.links import address

Move: TypeAlias = tuple[str, str]

BATCH_SECONDS = 30
# Marks a visit that the site suggested, which must not vote for the same suggestion again.
_SUGGESTED = "_next"
_MOVES = sql_table("page_moves", source=str, target=str, total=int)
_log = logging.getLogger(__name__)


class MoveCounter:
    """One process's moves. Its own thread writes them, so no page waits for the database."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self._waiting: Counter[Move] = Counter()
        self._timer: threading.Timer | None = None

    def add(self, moves: Counter[Move]) -> None:
        with self._lock:
            self._waiting.update(moves)
            if self._timer is None:
                self._timer = threading.Timer(BATCH_SECONDS, self.write)
                self._timer.daemon = True
                self._timer.start()

    def write(self) -> None:
        """Stores the batch. If that fails, it joins the next one."""
        with self._lock:
            if self._timer:
                self._timer.cancel()
            batch, self._waiting, self._timer = self._waiting, Counter(), None
        try:
            if batch:
                self._store(batch)
        except (sa.exc.SQLAlchemyError, OSError) as error:
            _log.warning("Page counts were not written: %s", error)
            self.add(batch)

    def _store(self, batch: Counter[Move]) -> None:
        with self._engine.begin() as connection:
            # In one order, so that two processes cannot each hold a row that the other needs.
            for (source, target), count in sorted(batch.items()):
                row = _MOVES.update().where(_MOVES.c.source == source, _MOVES.c.target == target)
                if not connection.execute(row.values(total=_MOVES.c.total + count)).rowcount:
                    connection.execute(_MOVES.insert().values((source, target, count)))


def register(app: Flask) -> None:
    tally = app.extensions["visits"] = MoveCounter(app.extensions["database"])
    # Unlike atexit, this also runs when one of multiprocessing's children stops.
    Finalize(None, tally.write, exitpriority=0)
    app.after_request(_count)
    app.add_url_rule("/next/<path:page>", view_func=go_next)
    app.add_template_global(next_address)


def pages() -> dict[str, str]:
    """The name of each page that is counted, by its path."""
    indexes = {subject.path: f"Index: {subject.title}" for subject in Subject}
    indexes["/lessons"] = "Index: Lessons"
    names = {"/": "Home"} | indexes | {each.path: each.name for each in catalogue.lessons()}
    uses = Counter(names.values())
    return {path: name if uses[name] == 1 else f"{name} ({path})" for path, name in names.items()}


def totals(source: str | None = None) -> dict[Move, int]:
    """What has been written, for the pages that still exist."""
    query = _MOVES.select() if source is None else _MOVES.select().where(_MOVES.c.source == source)
    rows, known = database.connection().execute(query), pages().keys()
    return {(start, end): total for start, end, total in rows if {start, end} <= known}


def next_address(path: str) -> str | None:
    """The same whatever the counts are, so the page that holds it can be cached."""
    return address(f"/next{path}", {}) if path in pages() else None


@needs(Permission.READ)
def go_next(page: str) -> ResponseReturnValue:
    """To the lesson most often opened from this one; until there is one, the next in the list."""
    source, paths = f"/{page}", [lesson.path for lesson in catalogue.lessons()]
    if source not in paths:
        abort(404)
    counts, place = totals(source), paths.index(source)
    others = paths[place + 1 :] + paths[:place]
    target = max(others, key=lambda path: counts.get((source, path), 0))
    response = redirect(address(target, {_SUGGESTED: "1"}))
    response.headers["Cache-Control"] = "no-store"
    return response


def _count(response: Response) -> Response:
    if response.status_code == 200 and _is_navigation():
        source, target = _page(request.referrer or ""), _page(request.url)
        if source and target and source != target:
            current_app.extensions["visits"].add(Counter([(source, target)]))
    return response


def _is_navigation() -> bool:
    headers = request.headers
    return (
        request.method == "GET"
        and headers.get("Sec-Fetch-Mode", "navigate") == "navigate"
        and "Sec-Purpose" not in headers  # a prefetch, which nobody may ever see
        and _SUGGESTED not in request.args
    )


def _page(url: str) -> str | None:
    """The path of a counted page of this site, unless it is open on a stored table."""
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.netloc != request.host or not parts.path.startswith(request.script_root):
        return None
    path = parts.path.removeprefix(request.script_root).rstrip("/") or "/"
    tables = parse_qs(parts.query).get("table", ())
    return path if path in pages() and all(table in EXAMPLES for table in tables) else None
