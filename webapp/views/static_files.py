"""The stylesheets, scripts and font."""

import hashlib
from functools import cache
from importlib import resources
from importlib.metadata import distribution
from pathlib import Path

from flask import Flask, Response, abort, url_for

from webapp.accounts.permissions import Permission, needs
from webapp.server.caching import cached

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FOR_A_YEAR = {"Cache-Control": "public, max-age=31536000, immutable"}


def register(app: Flask) -> None:
    app.add_url_rule("/static/<version>/<filename>", view_func=cached(static))
    app.add_url_rule("/fonts/maths.ttf", view_func=cached(maths_font))
    app.add_template_global(asset)


@cache
def _files() -> dict[str, bytes]:
    files = sorted(resources.files("webapp.static").iterdir(), key=lambda file: file.name)
    return {file.name: file.read_bytes() for file in files if Path(file.name).suffix in _TYPES}


@cache
def _version() -> str:
    """One folder for all files, so that the scripts which a script imports are as new as it."""
    return hashlib.sha256(b"\0".join(_files().values())).hexdigest()[:10]


def asset(filename: str) -> str:
    return url_for("static", version=_version(), filename=filename)


@needs(Permission.ENTER)
def static(version: str, filename: str) -> Response:
    content = _files().get(filename) or abort(404)
    headers = _FOR_A_YEAR if version == _version() else {}
    return Response(content, mimetype=_TYPES[Path(filename).suffix], headers=headers)


@needs(Permission.ENTER)
def maths_font() -> Response:
    # Found without importing ziamath, which would parse the whole font.
    font = distribution("ziamath").locate_file("ziamath/fonts/STIXTwoMath-Regular.ttf")
    return Response(Path(str(font)).read_bytes(), mimetype="font/ttf", headers=_FOR_A_YEAR)
