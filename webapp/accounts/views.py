"""Signing in and out, and a member's own page: their password and tokens."""

import re

from flask import (
    Flask,
    Response,
    abort,
    flash,
    make_response,
    redirect,
    render_template,
    request,
    session,
    url_for,
)
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError, counted
from webapp.accounts import admin, attempts, identity, passwords, permissions
from webapp.accounts.forms import done, guarded, sent, shown_again
from webapp.accounts.identity import accounts, keys
from webapp.accounts.permissions import Permission, needs
from webapp.accounts.records import ROLES, Account

pages = guarded("account")

# Browsers read a backslash as a slash and skip tabs, and "//" starts another site's address.
_LOCAL_PATH = re.compile(r"/(?!/)[^\\?\x00-\x20\x7f]*(\?[^\x00-\x1f\x7f]*)?")


def register(app: Flask) -> None:
    identity.register(app)
    permissions.register(app)
    app.register_blueprint(pages)
    app.register_blueprint(admin.pages)
    app.jinja_env.globals.update(ROLES=ROLES, SHORTEST_PASSWORD=passwords.SHORTEST)


def _onward() -> str:
    """Where signing in leads: `next`, or else the page that linked here, if it is on this site."""
    target = request.values.get("next") or (request.referrer or "").removeprefix(
        request.host_url[:-1]
    )
    ours = _LOCAL_PATH.fullmatch(target) and target.startswith(f"{request.script_root}/")
    return target if ours and not target.startswith(url_for(".sign_in")) else url_for(".show")


def _sign_in_page(errors: dict[str, str]) -> str:
    return render_template(
        "accounts/sign_in.html", onward=_onward(), errors=errors, unused=not accounts().exist()
    )


@pages.route("/sign-in", methods=["GET", "POST"])
@needs(Permission.ENTER)
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return _sign_in_page({})
    try:
        account = attempts.verified(accounts(), sent("name"), sent("password"), "password")
        if not account:
            raise InputError("password", "The name or password is wrong. Check both.")
    except InputError as error:
        return shown_again(_sign_in_page, error)
    return _enter(account, bool(sent("remember")), _onward())


def _enter(account: Account, remember: bool, target: str) -> Response:
    if moved := identity.sign_in(account, remember):
        flash(f"Your account now holds the {counted(moved, 'table')} from this browser.")
    response = make_response(redirect(target, 303))
    attempts.mark_known(response, account)
    return response


@pages.post("/sign-out")
@needs(Permission.USE_ACCOUNT)
def sign_out() -> ResponseReturnValue:
    identity.sign_out()
    return done("You are signed out.", url_for(".sign_in", next=url_for(".show")))


def _me() -> Account:
    return identity.account() or abort(401)


def _page(errors: dict[str, str], token: str = "") -> str:
    me = _me()
    return render_template(
        "accounts/account.html", me=me, tokens=keys().tokens(me), token=token, errors=errors
    )


@pages.get("")
@needs(Permission.USE_ACCOUNT)
def show() -> str:
    return _page({})


@pages.post("/password")
@needs(Permission.USE_ACCOUNT)
def change_password() -> ResponseReturnValue:
    me = _me()
    try:
        if sent("password") != sent("again"):
            raise InputError("again", "The two new passwords differ. Type them again.")
        if not attempts.verified(accounts(), me.name, sent("current"), "current"):
            raise InputError("current", "This is not your present password. Type it again.")
        accounts().set_password(me, sent("password"), keep_tokens=True)
    except InputError as error:
        return shown_again(_page, error)
    response = _enter(accounts().named(me.name), session.permanent, url_for(".show"))
    flash("Your password is changed, and every other browser is signed out.")
    return response


@pages.post("/tokens")
@needs(Permission.USE_ACCOUNT)
def make_token() -> ResponseReturnValue:
    try:
        # No redirect, which would have to carry the token in a cookie or an address.
        return _page({}, keys().make_token(_me(), sent("label")))
    except InputError as error:
        return shown_again(_page, error)


@pages.post("/tokens/revoke")
@needs(Permission.USE_ACCOUNT)
def revoke_token() -> ResponseReturnValue:
    keys().revoke(_me(), sent("label"))
    return done("The token is revoked.", url_for(".show"))
