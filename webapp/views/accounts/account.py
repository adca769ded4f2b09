"""The pages under /account: signing in and out, and a member's password and tokens."""

from flask import abort, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError, quoted
from webapp.accounts import csrf, identity, lockout
from webapp.accounts.identity import accounts, credentials
from webapp.accounts.permissions import Permission, needs
from webapp.db.models.accounts import Account
from webapp.views.accounts import guests, saved_forms
from webapp.views.forms import confirm, errors_on, form_blueprint, form_field, return_address

blueprint = form_blueprint("account", "account.sign_in", "account.sign_out")


def _sign_in_page(errors: dict[str, str]) -> str:
    if unsent := saved_forms.posted_saved_form():
        return saved_forms.resume_page(unsent, errors)
    return render_template(
        "accounts/sign_in.html",
        onward=return_address(),
        errors=errors,
        unused=not accounts().exist(),
        ended=identity.has_ended(),
        lapsed=identity.has_lapsed(),
    )


@blueprint.route("/sign-in", methods=["GET", "POST"])
@needs(Permission.ENTER)
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return _sign_in_page({})
    unsent = saved_forms.posted_saved_form()
    with errors_on(_sign_in_page):
        if not csrf.has_token():
            raise InputError("password", "This form was out of date. Type your password again.")
        account = lockout.authenticate(form_field("name"), form_field("password"), "password")
        if not account:
            raise InputError("password", "The name or password is wrong. Check both.")
    identity.sign_in(account, bool(form_field("remember")))
    lockout.mark_known(account)
    if unsent:
        return saved_forms.resume_page(unsent, {})
    return guests.redirect_after_sign_in(return_address())


@blueprint.post("/sign-out")
@needs(Permission.ENTER)
def sign_out() -> ResponseReturnValue:
    """Also for a session that has ended already, whose browser then goes on as a guest."""
    if identity.account():
        csrf.check_token()
    identity.sign_out()
    onward = return_address() if form_field("next") else url_for(".sign_in", next=url_for(".show"))
    return redirect(onward, 303)


def _me() -> Account:
    return identity.account() or abort(401)


def _page(errors: dict[str, str], token: str = "") -> str:
    held = credentials().tokens(me := _me())
    return render_template("accounts/account.html", me=me, tokens=held, token=token, errors=errors)


@blueprint.get("")
@needs(Permission.USE_ACCOUNT)
def show() -> str:
    return _page({})


@blueprint.post("/password")
@needs(Permission.USE_ACCOUNT)
def change_password() -> ResponseReturnValue:
    me = _me()
    with errors_on(_page):
        if form_field("password") != form_field("again"):
            raise InputError("again", "The two new passwords differ. Type them again.")
        if not lockout.authenticate(me.name, form_field("current"), "current"):
            raise InputError("current", "This is not your present password. Type it again.")
        accounts().set_password(me, form_field("password"), keep_tokens=True)
    me = accounts().named(me.name)
    identity.sign_in(me, session.permanent)
    lockout.mark_known(me)
    flash("Your password is changed, and every other browser is signed out.")
    return guests.redirect_after_sign_in(url_for(".show"))


@blueprint.post("/tokens")
@needs(Permission.USE_ACCOUNT)
def make_token() -> ResponseReturnValue:
    with errors_on(_page):
        # No redirect, which would have to carry the token in a cookie or an address.
        return _page({}, credentials().make_token(_me(), form_field("label")))


@blueprint.post("/tokens/revoke")
@needs(Permission.USE_ACCOUNT)
def revoke_token() -> ResponseReturnValue:
    label = form_field("label")
    effect = "Scripts that send it will be refused. This cannot be undone."
    confirm(f"Revoke the token {quoted(label)}?", effect, "Revoke it", url_for(".show"))
    credentials().revoke(_me(), label)
    flash(f"The token {quoted(label)} is revoked.")
    return redirect(url_for(".show"), 303)
