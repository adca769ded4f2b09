"""Short addresses for projected QR codes, each a file in the data folder that holds the long one.

A file is named by a keyed hash of its address. So every worker gives a page the same link, nobody
can guess it, and a link that was dropped works again as soon as its page is projected.
"""

import hmac
import time
from base64 import b32encode
from contextlib import suppress
from pathlib import Path

from filelock import FileLock
from flask import Flask, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

from webapp.accounts.permissions import Permission, needs
from webapp.db.data_folder import write_atomically
from webapp.lessons.fields import Query
from webapp.render.links import address
from webapp.server.caching import mark_uncacheable

FOLDER = "short-links"
MAX_LINKS = 1000
MAX_BYTES = 20 * 2**20
LIFETIME = 7 * 24 * 3600  # seconds since the page was last projected
_SUFFIX = ".link"


def register(app: Flask) -> None:
    app.add_url_rule("/s/<token>", view_func=follow_short_link)


def short_path(path: str, query: Query) -> str:
    """Saves a short link to this page, or renews it."""
    mark_uncacheable()  # a cached page would outlive its link
    target = address(path, query).removeprefix(request.script_root).encode()
    digest = hmac.digest(
        current_app.config["SECRET_KEY"].encode(), b"short link " + target, "sha256"
    )
    token = b32encode(digest[:10]).decode().lower()
    file = _file(token)
    file.parent.mkdir(mode=0o700, exist_ok=True)
    with FileLock(file.with_name("lock")):
        if file.exists():
            file.touch()
        else:
            _make_room(file.parent, len(target))
            write_atomically(file, target)
    return f"/s/{token}"


@needs(Permission.READ)
def follow_short_link(token: str) -> ResponseReturnValue:
    target = ""
    with suppress(OSError):
        if token.isalnum() and (file := _file(token)).stat().st_mtime > time.time() - LIFETIME:
            target = file.read_text("utf-8")
    if not target:
        abort(404, "This short link is mistyped or has expired. Scan the code on the screen again.")
    return redirect(request.script_root + target)


def _file(token: str) -> Path:
    return Path(current_app.instance_path, FOLDER, token + _SUFFIX)


def _make_room(folder: Path, size: int) -> None:
    """Drops the links that have expired, and the oldest of those that leave no room for another."""
    files = {file: file.stat() for file in folder.glob(f"*{_SUFFIX}")}
    newest_first = sorted(files, key=lambda file: -files[file].st_mtime_ns)
    for count, file in enumerate(newest_first, 2):
        size += files[file].st_size
        if count > MAX_LINKS or size > MAX_BYTES or files[file].st_mtime < time.time() - LIFETIME:
            file.unlink()
