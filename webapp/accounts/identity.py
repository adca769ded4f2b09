"""Who is asking: a signed-in browser, a script with a token, or a guest."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from flask import Flask, Request, Response, after_this_request, current_app, g, request, session
from flask.sessions import SecureCookieSessionInterface
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user
from flask_wtf.csrf import generate_csrf
from itsdangerous import BadData, URLSafeSerializer

from webapp.accounts import passwords
from webapp.accounts.tokens import Credentials
from webapp.accounts.users import Accounts
from webapp.db.models.accounts import Account
from webapp.server.caching import mark_uncacheable

SESSION_LIFETIME = timedelta(hours=12)
REMEMBERED_LIFETIME = timedelta(days=30)
# A member's session may end when the browser closes, so a guest's key waits in a cookie apart.
_GUEST_COOKIE = "workings_guest"


@dataclass(eq=False)
class _User(UserMixin):  # type: ignore[misc]
    """Flask-Login's user. Its id is one sign-in's key, so that each can be ended on the server."""

    account: Account
    id: str = ""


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
    app.add_template_global(generate_csrf, "csrf_token")
    app.config["REMEMBER_COOKIE_NAME"] = "workings_remember"  # never set; not another site's
    manager = LoginManager()
    manager.session_protection = None  # it ties a session to an address, and phones change theirs
    manager.user_loader(_from_cookie)
    manager.request_loader(_from_token)
    # Not `init_app`, whose hooks read the session for every reply and make it vary by cookie.
    app.login_manager = manager  # type: ignore[attr-defined]
    app.jinja_env.globals["SHORTEST_PASSWORD"] = passwords.SHORTEST


def accounts() -> Accounts:
    return Accounts(current_app.extensions["store"])


def credentials() -> Credentials:
    return Credentials(current_app.extensions["database"])


def token() -> str | None:
    """What the request sent as a Bearer header. It outranks any cookie."""
    sent = request.authorization
    return (sent.token or "") if sent and sent.type == "bearer" else None


def _from_cookie(key: str) -> _User | None:
    found = credentials().signed_in(key) if token() is None else None
    return _User(found, key) if found else None


def _from_token(_: Request) -> _User | None:
    found = credentials().bearer(sent) if (sent := token()) else None
    return _User(found) if found else None


def peek_account() -> Account | None:
    """The account, for a check that lets a reply through without shaping it."""
    return getattr(current_user, "account", None)


def account() -> Account | None:
    """The account. A page that asks may not be cached."""
    mark_uncacheable()
    if found := peek_account():
        g.personal = True
    elif has_lapsed():
        g.personal = g.lapsed = True
    return found


def has_lapsed() -> bool:
    """Whether this browser still takes itself to be signed in, though the site does not."""
    return token() is None and "_user_id" in session and not peek_account()


def has_ended() -> bool:
    """Whether this browser's session has lapsed, or it has signed out and kept nothing since."""
    return has_lapsed() or (token() is None and "signed_out" in session)


def signer(purpose: str) -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt=purpose)


def guest() -> str | None:
    """The owner of what this browser stored as a guest, even while someone is signed in."""
    key: str | None = session.get("guest")
    if not key and (sealed := g.get("aside", request.cookies.get(_GUEST_COOKIE))):
        with suppress(BadData):
            key = signer(_GUEST_COOKIE).loads(sealed)
    return key


def keep_guest() -> str:
    """This browser's key as a guest, which is made if need be, in a cookie that starts afresh."""
    key = session["guest"] = guest() or secrets.token_hex(16)
    session.permanent = g.personal = True
    session.pop("signed_out", None)
    return key


def forget_guest() -> None:
    session.pop("guest", None)
    _set_guest_cookie(None)


def _set_guest_cookie(key: str | None) -> None:
    g.aside = signer(_GUEST_COOKIE).dumps(key) if key else ""
    set_cookie(_GUEST_COOKIE, g.aside, request.script_root or "/", "Lax")


def set_cookie(name: str, value: str, path: str, samesite: str) -> None:
    """On the reply to this request, for as long as a guest's session. An empty value deletes it."""
    age = current_app.permanent_session_lifetime if value else 0

    @after_this_request
    def write(response: Response) -> Response:
        response.set_cookie(
            name, value, age, path=path, secure=request.is_secure, httponly=True, samesite=samesite
        )
        return response


def sign_in(chosen: Account, remember: bool) -> None:
    """Starts a new session. No table changes hands."""
    _end_session()
    session.permanent = remember
    lifetime = REMEMBERED_LIFETIME if remember else SESSION_LIFETIME
    login_user(_User(chosen, credentials().sign_in(chosen, lifetime)))


def sign_out() -> None:
    _end_session()
    session["signed_out"] = True  # so that the browser's other tabs can be told


def _end_session() -> None:
    if key := current_user.get_id():
        credentials().sign_out(key)
    if owner := guest():
        _set_guest_cookie(owner)
    logout_user()
    session.clear()
