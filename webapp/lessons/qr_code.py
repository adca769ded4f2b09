"""The QR code by which a room follows the projected page."""

import os
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

import segno
from flask import g, request
from markupsafe import Markup

from webapp.lessons.fields import Query
from webapp.lessons.short_links import short_path
from webapp.render.links import address
from webapp.server.logs import log_fault

_SPARSE_LINK = 78  # the characters that 33 × 33 squares hold
_LONGEST_LINK = 1000  # a denser code cannot be scanned even from paper


@dataclass(frozen=True)
class Invitation:
    """A link with its code, or why there is none: "private", "local", "unsaved" or "long"."""

    link: str = ""
    code: Markup | None = None
    obstacle: str = ""


def public_link(path: str, query: Query) -> str:
    """Where other machines reach a page."""
    root = os.environ.get("WORKINGS_PUBLIC_URL") or request.url_root
    return root.rstrip("/") + address(path, query).removeprefix(request.script_root)


def is_local(url: str) -> bool:
    host = urlsplit(url).hostname or "localhost"
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"


def invitation(path: str, query: Query, shorten: bool = False) -> Invitation:
    """The code for a page. A short link expires, so one that will be printed is not shortened."""
    if any(not table.public for table in g.get("tables", {}).values()):
        return Invitation(obstacle="private")
    query = {key: texts for key, texts in query.items() if key not in ("view", "step")}
    if is_local(link := public_link(path, query)):
        return Invitation(obstacle="local")
    if shorten and len(link) > _SPARSE_LINK:
        try:
            link = public_link(short_path(path, query), {})
        except OSError as error:
            log_fault("A short link could not be saved", error)
            return Invitation(obstacle="unsaved")
    if len(link) > _LONGEST_LINK:
        return Invitation(obstacle="long")
    code = segno.make_qr(link, error="l", mask=0)  # trying all eight masks takes most of the time
    return Invitation(link, Markup(code.svg_inline(omitsize=True, light="#fff")))
