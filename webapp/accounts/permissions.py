"""The one table of permissions, and the check that every request passes."""

import os
from collections.abc import Callable
from enum import Enum, auto
from typing import NoReturn, TypeVar
from urllib.parse import quote

from flask import Flask, Response, abort, current_app, g, redirect, request, url_for
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized

from mathcore.errors import InputError
from webapp.accounts import identity
from webapp.db.models.accounts import ROLES, Account
from webapp.server.error_replies import asks_for_file

View = TypeVar("View", bound=Callable[..., object])


class Permission(Enum):
    ENTER = auto()  # the sign-in page, its assets and /healthz
    READ = auto()  # lessons, and the tables that are public, one's own or shared with one
    KEEP_TABLES = auto()
    USE_ACCOUNT = auto()
    SHARE = auto()
    PUBLISH = auto()
    READ_ALL_TABLES = auto()
    MANAGE_ALL_TABLES = auto()
    MANAGE_ACCOUNTS = auto()


_SIGNED_IN = set(ROLES)
_EVERYONE = {"guest", *ROLES}

# "outsider" is a guest of a site that requires sign-in. A token has what both its account's role
# and "token" have.
GRANTS = {
    Permission.ENTER: {*_EVERYONE, "token", "outsider"},
    Permission.READ: {*_EVERYONE, "token"},
    Permission.KEEP_TABLES: _EVERYONE,
    Permission.USE_ACCOUNT: _SIGNED_IN,
    Permission.SHARE: _SIGNED_IN,
    Permission.PUBLISH: {"teacher", "admin"},
    Permission.READ_ALL_TABLES: {"admin", "token"},
    Permission.MANAGE_ALL_TABLES: {"admin"},
    Permission.MANAGE_ACCOUNTS: {"admin"},
}
SETTING = "WORKINGS_REQUIRE_SIGN_IN"
_SWITCH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "": False}


def register(app: Flask) -> None:
    closed = _SWITCH.get(os.environ.get(SETTING, "").strip().lower())
    if closed is None:
        raise InputError(SETTING, "Set this to 1 or 0, or leave it unset.")
    app.config["REQUIRE_SIGN_IN"] = closed
    app.before_request(_enforce)
    if closed:
        app.after_request(_mark_private)
    app.jinja_env.globals.update(
        can=can, ROLES=ROLES, Permission=Permission, sign_in_address=sign_in_address
    )


def needs(permission: Permission) -> Callable[[View], View]:
    """Declares what a view demands. It is enforced ahead of any cache round the view."""

    def declare(view: View) -> View:
        view.permission = permission  # type: ignore[attr-defined]
        return view

    return declare


def can(permission: Permission) -> bool:
    return _allowed(permission, identity.account)


def demand(permission: Permission) -> None:
    if not can(permission):
        _refuse()


def _allowed(permission: Permission, find: Callable[[], Account | None]) -> bool:
    roles = GRANTS.get(permission, set())
    stranger = "outsider" if current_app.config["REQUIRE_SIGN_IN"] else "guest"
    if identity.token() is not None:
        account = find()
        reads = "token" in roles and request.method in ("GET", "HEAD")
        return reads and account is not None and account.role in roles
    if stranger in roles and roles >= _SIGNED_IN:
        return True  # whoever it is, so the cookie is not even read
    account = find()
    return (account.role if account else stranger) in roles


def _required() -> Permission | None:
    """Even to learn that an address does not exist, one must be let in."""
    if not request.endpoint:
        return Permission.READ
    return getattr(current_app.view_functions[request.endpoint], "permission", None)


def _enforce() -> None:
    if (permission := _required()) is None:
        abort(403, "This address declares no permission, so nobody may open it.")
    if not _allowed(permission, identity.peek_account):
        _refuse()


def _refuse() -> NoReturn:
    g.personal = True
    scripted = identity.token() is not None
    if identity.peek_account():
        cause = "A token can only read" if scripted else "Your role does not allow this"
        abort(403, f"{cause}. Sign in with an account that may do it.")
    if not scripted and _wants_page():
        abort(redirect(sign_in_address()))
    message = "This token is unknown or revoked." if scripted else "This needs an account."
    mend = "Sign in, or send a token from your Account page as a Bearer header."
    raise Unauthorized(f"{message} {mend}", www_authenticate=WWWAuthenticate("bearer"))


def sign_in_address() -> str:
    """The sign-in page, leading back to this address with its inputs."""
    here = quote(request.script_root + request.path)
    query = request.query_string.decode(errors="replace")
    return url_for("account.sign_in", next=f"{here}?{query}" if query else here)


def _wants_page() -> bool:
    navigates = request.headers.get("Sec-Fetch-Mode", "navigate") == "navigate"
    return navigates and request.method in ("GET", "HEAD") and not asks_for_file()


def _mark_private(response: Response) -> Response:
    """Only now, so that the reply cache still serves what is the same for every member."""
    if _required() is not Permission.ENTER:
        g.personal = True
    return response
