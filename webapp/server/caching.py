"""Compression, ETags, and a bounded cache of replies that depend on their URL alone.

A reply is kept only if making it read no database and never asked who the visitor is, so it can
be neither private nor stale. The cache lives in the process, and so ends when the code changes.
"""

import gzip
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from threading import Lock
from typing import Any

from cachetools import LRUCache
from flask import Flask, Response, current_app, g, has_app_context, make_response, request
from flask.typing import ResponseReturnValue
from sqlalchemy import Engine, event

MAX_BYTES = 16 * 2**20  # for each process
# In the WSGI environment: this request's entry, which the server may supply, or keep for others.
ENTRY = "workings.entry"
_MAX_REPLY = 2 * 2**20
_OVERHEAD = 2000  # an entry's headers and bookkeeping
_LEAST_COMPRESSED = 500
_COMPRESSED_TYPES = ("text/", "application/json", "image/svg", "font/ttf")

View = Callable[..., ResponseReturnValue]


@dataclass(frozen=True)
class CachedReply:
    body: bytes
    headers: list[tuple[str, str]]
    view: str | None
    size: int


def register(app: Flask) -> None:
    app.extensions["replies"] = LRUCache(MAX_BYTES, lambda entry: entry.size), Lock()
    app.after_request(_revalidated)


def mark_uncacheable(*_: object) -> None:
    """Says that this reply rests on something other than its URL."""
    if has_app_context():
        g.changeable = True


event.listen(Engine, "before_cursor_execute", mark_uncacheable)


def cached(view: View) -> View:
    @wraps(view)
    def serve(**arguments: Any) -> Response:
        replies, lock = current_app.extensions["replies"]
        key = request.url_root, request.path, request.query_string, _takes_gzip()
        with lock:
            entry: CachedReply | None = request.environ.get(ENTRY) or replies.get(key)
        if entry:
            request.environ[ENTRY] = entry
            g.view = entry.view
            return Response(entry.body, headers=entry.headers)
        g.changeable = False
        response = make_response(view(**arguments))
        if response.status_code == 200 and not (g.changeable or g.get("personal")):
            body = _finished(response).get_data()
            size = len(body) + sum(map(len, key[:3])) + _OVERHEAD
            if size <= _MAX_REPLY:
                entry = CachedReply(body, list(response.headers), g.get("view"), size)
                with lock:
                    replies[key] = request.environ[ENTRY] = entry
        return response

    return serve


def _takes_gzip() -> bool:
    return request.accept_encodings["gzip"] > 0


def _finished(response: Response) -> Response:
    """Compressed and tagged, if that has not been done."""
    if "ETag" in response.headers:
        return response
    body = response.get_data()
    # Beside a secret, the size of a compressed page could give the secret away.
    if len(body) >= _LEAST_COMPRESSED and "csrf_token" not in g:
        response.vary.add("Accept-Encoding")
        if _takes_gzip() and (response.mimetype or "").startswith(_COMPRESSED_TYPES):
            response.set_data(gzip.compress(body, 4 if len(body) < _MAX_REPLY else 1, mtime=0))
            response.content_encoding = "gzip"
    response.add_etag()
    response.headers.setdefault("Cache-Control", "no-cache")
    return response


def _revalidated(response: Response) -> Response:
    if request.method not in ("GET", "HEAD") or response.status_code != 200 or response.is_streamed:
        return response
    _finished(response)
    if request.if_none_match:
        response.make_conditional(request)
    return response
