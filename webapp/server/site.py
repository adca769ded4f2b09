"""What the server knows of the site that it serves, and how it calls it."""

import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from flask import Flask
from werkzeug.wsgi import ClosingIterator

from webapp.server import caching, logs
from webapp.server.messages import Reply


@dataclass(frozen=True)
class Site:
    """It is pickled for each process, so its functions must be those of a module."""

    create_app: Callable[[], Flask]
    warm_up: Callable[[Flask], None]  # in each worker, before its first request
    clean_up: Callable[[Path, int], None]  # given the data folder, and an ended worker's id
    largest_body: int  # bytes
    instant_endpoints: set[str]  # which the front answers itself
    download_endpoints: set[str]  # which it streams
    deadline_factors: Mapping[str, int]  # for the endpoints that may take longer than a page

    def load(self) -> Flask:
        logs.configure()
        with suppress(OSError):
            tempfile.gettempdir()  # found by a trial write, so before the disk can fill
        return self.create_app()


def call(app: Flask, environ: dict[str, Any]) -> tuple[int, list[tuple[str, str]], ClosingIterator]:
    """The status, headers and body of the site's reply."""
    started: list[Any] = []
    environ["wsgi.errors"] = sys.stderr
    body = app(environ, lambda *head: started.extend(head))  # type: ignore[arg-type]
    return int(started[0][:3]), started[1], ClosingIterator(body)


def whole_reply(app: Flask, environ: dict[str, Any]) -> Reply:
    status, headers, chunks = call(app, environ)
    with closing(chunks):
        return Reply(status, headers, b"".join(chunks), environ.get(caching.ENTRY))
