"""The pages on which an admin manages accounts and finds every table."""

from collections import Counter

from flask import abort, render_template, url_for
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError
from webapp.accounts import identity
from webapp.accounts.identity import accounts
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.db.models.accounts import Account
from webapp.db.models.tables import TABLES
from webapp.views.forms import confirm, errors_on, flash_and_redirect, form_blueprint, form_field

blueprint = form_blueprint("admin")


def _list_page(errors: dict[str, str]) -> str:
    held = Counter(entry.owner for entry in access.store().entries())
    listed = accounts().entries()
    return render_template("accounts/list.html", accounts=listed, held=held, errors=errors)


@blueprint.get("/accounts")
@needs(Permission.MANAGE_ACCOUNTS)
def list_accounts() -> str:
    return _list_page({})


@blueprint.post("/accounts")
@needs(Permission.MANAGE_ACCOUNTS)
def add() -> ResponseReturnValue:
    with errors_on(_list_page):
        account = accounts().add(form_field("name"), form_field("role"), form_field("password"))
    return flash_and_redirect(f"Added {account.name} as {account.role}.", url_for(".list_accounts"))


def _account(name: str) -> Account:
    return accounts().find(name) or abort(404, "There is no such account.")


def _page(account: Account, errors: dict[str, str]) -> str:
    shown = {"account": account, "tables": access.store().entries(TABLES.c.owner == account.id)}
    return render_template("accounts/manage.html", me=identity.account(), errors=errors, **shown)


@blueprint.get("/accounts/<name>/")
@needs(Permission.MANAGE_ACCOUNTS)
def show(name: str) -> str:
    return _page(_account(name), {})


@blueprint.post("/accounts/<name>/")
@needs(Permission.MANAGE_ACCOUNTS)
def change(name: str) -> ResponseReturnValue:
    account = _account(name)
    with errors_on(_page, account):
        message = _apply(account, form_field("do"))
    # Admins who change their own account may have given up these pages.
    onward = "account.show" if account == identity.account() else ".list_accounts"
    return flash_and_redirect(message, url_for(onward))


def _apply(account: Account, action: str) -> str:
    back = url_for(".show", name=account.name)
    own = " This is your own account, and only an admin can undo it." * (
        account == identity.account()
    )
    match action:
        case "role":
            question = f"Change the role of {account.name} to {form_field('role')}?"
            effect = "Only an admin can open every table, and only a teacher or admin can publish."
            confirm(question, effect + own, "Change the role", back)
            accounts().set_role(account, form_field("role"))
            return f"The role of {account.name} is now {form_field('role')}."
        case "password":
            accounts().set_password(account, form_field("password"))
            return f"{account.name} has a new password, and is signed out everywhere."
        case "disable" | "enable":
            if action == "disable":
                effect = "It is signed out everywhere, and its tokens stop until it is enabled."
                confirm(f"Disable {account.name}?", effect + own, "Disable the account", back)
            accounts().set_disabled(account, action == "disable")
            return f"{account.name} is {action}d."
        case "delete":
            if not form_field("sure"):
                raise InputError("sure", "Nothing was deleted. Tick the box to confirm.")
            with_tables = form_field("tables") == "delete"
            name = "" if with_tables else form_field("heir")
            heir = accounts().named(name, "heir") if name else None
            accounts().delete(account, heir, with_tables)
            fate = f" Its tables now belong to {heir.name}." if heir else ""
            return f"Deleted {account.name}{' and its tables' * with_tables}.{fate}"
    raise InputError("do", "No change was chosen. Use one of this page’s buttons.")


@blueprint.get("/tables")
@needs(Permission.MANAGE_ALL_TABLES)
def list_tables() -> str:
    names = {account.id: account.name for account in accounts().entries()}
    return render_template("accounts/tables.html", tables=access.store().entries(), names=names)
