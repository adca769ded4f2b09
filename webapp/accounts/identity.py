"""Who is asking: a signed-in browser, a script with a token, or a guest."""

from dataclasses import dataclass
from datetime import timedelta

from flask import Flask, Request, current_app, g, request, session
from flask_login import LoginManager, UserMixin, current_user, login_user, logout_user

from webapp.accounts.keys import Keys
from webapp.accounts.records import Account
from webapp.accounts.registry import Accounts
from webapp.caching import mark_changeable

SITTING = timedelta(hours=12)
REMEMBERED = timedelta(days=30)


@dataclass(eq=False)
class _Holder(UserMixin):  # type: ignore[misc]
    """Flask-Login's user. Its id is one sign-in's key, so that each can be ended on the server."""

    account: Account
    id: str = ""


def register(app: Flask) -> None:
    app.config["REMEMBER_COOKIE_NAME"] = "workings_remember"  # never set; not another site's
    manager = LoginManager()
    manager.session_protection = None  # it ties a session to an address, and phones change theirs
    manager.user_loader(_from_cookie)
    manager.request_loader(_from_token)
    # Not `init_app`, whose hooks read the session for every reply and make it vary by cookie.
    app.login_manager = manager  # type: ignore[attr-defined]


def accounts() -> Accounts:
    return Accounts(current_app.extensions["store"])


def keys() -> Keys:
    return Keys(current_app.extensions["database"])


def token() -> str | None:
    """What the request sent as a Bearer header. It outranks any cookie."""
    sent = request.authorization
    return (sent.token or "") if sent and sent.type == "bearer" else None


def _from_cookie(key: str) -> _Holder | None:
    found = keys().signed_in(key) if token() is None else None
    return _Holder(found, key) if found else None


def _from_token(_: Request) -> _Holder | None:
    found = keys().bearer(sent) if (sent := token()) else None
    return _Holder(found) if found else None


def peek() -> Account | None:
    """The account, for a check that lets a reply through without shaping it."""
    return getattr(current_user, "account", None)


def account() -> Account | None:
    """The account. A page that asks may not be cached."""
    mark_changeable()
    if found := peek():
        g.personal = True
    return found


def sign_in(chosen: Account, remember: bool) -> int:
    """Starts a new session, and gives the number of the guest's tables that came along."""
    moved = accounts().adopt(chosen, guest) if (guest := session.get("guest")) else 0
    sign_out()
    session.permanent = remember
    login_user(_Holder(chosen, keys().sign_in(chosen, REMEMBERED if remember else SITTING)))
    return moved


def sign_out() -> None:
    if key := current_user.get_id():
        keys().sign_out(key)
    logout_user()
    session.clear()
