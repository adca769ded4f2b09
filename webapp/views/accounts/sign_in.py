"""Signing in and out, and a member's own page: their password and tokens."""

from flask import (
    Flask,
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

from mathcore.errors import InputError
from webapp.accounts import identity, lockout, passwords, permissions
from webapp.accounts.identity import accounts, keys
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.db.models.accounts import ROLES, Account
from webapp.views.accounts import admin, guests, saved_forms
from webapp.views.accounts.forms import done, guarded, onward, sent, shown_again
from webapp.views.tables import claim, visibility

pages = guarded("account", "account.sign_in", "account.sign_out")


def register(app: Flask) -> None:
    identity.register(app)
    permissions.register(app)
    saved_forms.register(app)
    for blueprint in (pages, admin.pages, guests.pages, claim.pages):
        app.register_blueprint(blueprint)
    app.jinja_env.globals.update(
        ROLES=ROLES,
        SHORTEST_PASSWORD=passwords.SHORTEST,
        audience=visibility.audience,
        audiences=visibility.audiences,
        new_audience=visibility.new_audience,
        guest_holdings=guests.holdings,
    )


def _sign_in_page(errors: dict[str, str]) -> str:
    if unsent := saved_forms.carried():
        return saved_forms.page(unsent, errors)
    return render_template(
        "accounts/sign_in.html",
        onward=onward(),
        errors=errors,
        unused=not accounts().exist(),
        ended=identity.has_ended(),
        lapsed=identity.has_lapsed(),
    )


@pages.route("/sign-in", methods=["GET", "POST"])
@needs(Permission.ENTER)
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return _sign_in_page({})
    unsent = saved_forms.carried()
    try:
        if not access.has_token():
            raise InputError("password", "This form was out of date. Type your password again.")
        account = lockout.verified(accounts(), sent("name"), sent("password"), "password")
        if not account:
            raise InputError("password", "The name or password is wrong. Check both.")
    except InputError as error:
        return shown_again(_sign_in_page, error)
    identity.sign_in(account, bool(sent("remember")))
    return _welcome(account, saved_forms.page(unsent, {}) if unsent else guests.ask_first(onward()))


def _welcome(account: Account, reply: ResponseReturnValue) -> ResponseReturnValue:
    response = make_response(reply)
    lockout.mark_known(response, account)
    return response


@pages.post("/sign-out")
@needs(Permission.ENTER)
def sign_out() -> ResponseReturnValue:
    """Also for a session that has ended already, whose browser then goes on as a guest."""
    if identity.account():
        access.check_token()
    identity.sign_out()
    return redirect(onward() if sent("next") else url_for(".sign_in", next=url_for(".show")), 303)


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
        if not lockout.verified(accounts(), me.name, sent("current"), "current"):
            raise InputError("current", "This is not your present password. Type it again.")
        accounts().set_password(me, sent("password"), keep_tokens=True)
    except InputError as error:
        return shown_again(_page, error)
    me = accounts().named(me.name)
    identity.sign_in(me, session.permanent)
    flash("Your password is changed, and every other browser is signed out.")
    return _welcome(me, guests.ask_first(url_for(".show")))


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
