"""Who the visitor is, and the one check on which tables they may use."""

import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, g, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_wtf.csrf import generate_csrf, validate_csrf
from wtforms import ValidationError

from webapp.caching import mark_changeable
from webapp.stored.records import TABLES, Entry, Record, now
from webapp.stored.store import Store

_NO_SUCH_TABLE = (
    "There is no such table, or it is private. A private table opens only in the browser "
    "that uploaded it."
)


class _Sessions(SecureCookieSessionInterface):
    def get_cookie_secure(self, app: Flask) -> bool:
        return request.is_secure

    def get_cookie_path(self, app: Flask) -> str:
        return request.script_root or "/"


def register(app: Flask) -> None:
    app.config.update(
        SESSION_COOKIE_NAME="workings",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),  # the most that browsers allow
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.session_interface = _Sessions()
    app.after_request(_forbid_caching)
    app.add_template_global(generate_csrf, "csrf_token")


def store() -> Store:
    found: Store = current_app.extensions["store"]
    return found


def visitor() -> str | None:
    """The owner that this browser's cookie names. A page that asks may not be cached."""
    mark_changeable()
    owner: str | None = session.get("guest")
    if owner:
        g.personal = True
    return owner


def enrol() -> str:
    """The visitor, who is given a cookie now if they had none."""
    session.permanent = True
    g.personal = True
    owner: str = session.setdefault("guest", secrets.token_hex(16))
    return owner


def may_manage(entry: Entry) -> bool:
    return entry.owner is not None and entry.owner == visitor()


def table(slug: str, manage: bool = False) -> Record:
    """The table, if this visitor may read it, or with `manage` change it. Otherwise 404."""
    opened: dict[str, Record] = g.setdefault("tables", {})
    record = opened.get(slug) or _claimed(store().find(TABLES.c.slug == slug))
    if not record or not ((record.public and not manage) or may_manage(record)):
        abort(404, _NO_SUCH_TABLE)
    if slug not in opened and record.used != (today := now().date()):
        store().update(slug, used=today)
        if not record.public:
            session.modified = True  # so the cookie lasts for as long as it is used
    opened[slug] = record
    return record


def _claimed(record: Record | None) -> Record | None:
    """A private table from `workings import` goes to the first browser that opens its link."""
    if record and not record.public and record.owner is None and request.method == "GET":
        store().update(record.slug, TABLES.c.owner.is_(None), owner=enrol())
        return store().find(TABLES.c.slug == record.slug)
    return record


def own_tables() -> list[Entry]:
    owner = visitor()
    return store().entries(TABLES.c.owner == owner) if owner else []


def public_tables() -> list[Entry]:
    return sorted(store().entries(TABLES.c.public), key=lambda entry: entry.title.casefold())


def check_origin() -> None:
    """Refuses a form sent from another site.

    An upload form carries no token, since that would need a cookie on every public page.
    """
    site, origin = request.headers.get("Sec-Fetch-Site"), request.origin
    if site is None and origin:
        site = "same-origin" if urlsplit(origin).netloc == request.host else "cross-site"
    if site not in (None, "same-origin", "none"):
        abort(403, "This form was sent from another site. Use the form on this one.")


def check_token() -> None:
    check_origin()
    try:
        validate_csrf(request.form.get("csrf_token"))
    except ValidationError:
        abort(400, "This form is out of date. Go back, reload the page and try again.")


def _forbid_caching(response: Response) -> Response:
    if g.get("personal") or response.status_code == 404:
        response.headers["Cache-Control"] = "private, no-store"
    return response
