"""A table's About page, with its downloads and the forms that change and share the table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from flask import Blueprint, Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError, quoted
from webapp.accounts import csrf
from webapp.accounts.identity import accounts
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.datasets.csv_export import csv_chunks
from webapp.datasets.external.session import DatabaseError
from webapp.datasets.importing import Column
from webapp.datasets.loading import external_table
from webapp.datasets.parquet.store import checked_title, slugify
from webapp.db.models.accounts import ACCOUNTS, Account
from webapp.db.models.tables import TABLES, TableRecord, is_member
from webapp.lessons.fields import ChoicesField
from webapp.render.links import address
from webapp.views.forms import confirm, errors_on, flash_and_redirect, form_field
from webapp.views.tables import explorer, upload

_MOST_NAMES = 1000

blueprint = Blueprint("tables", __name__, url_prefix="/tables/<slug>")


def _columns(record: TableRecord) -> Sequence[Column]:
    """A connected table's identifiers are judged on its rows as they are, if it can be reached."""
    live: dict[str, bool] = {}
    if record.connection:
        with suppress(DatabaseError):
            live = {each.name: each.identifier for each in external_table(record).columns}
    return [replace(c, identifier=live.get(c.name, c.identifier)) for c in record.reading.columns]


def _about(record: TableRecord, errors: dict[str, str]) -> str:
    mine, changeable = access.may_manage(record), access.may_change(record)
    columns = _columns(record) if changeable else []
    names = {column.name: column.name for column in columns}
    return render_template(
        "stored/about.html",
        table=record,
        tabs=explorer.tabs(record),
        mine=mine,
        changeable=changeable,
        identifiers_field=ChoicesField("identifiers", "These columns are identifiers", names),
        identifiers=[column.name for column in columns if column.identifier],
        holder=_ownership(record) if mine or not record.public else "",
        readers=accounts().shares([record.slug])[record.slug] if mine else [],
        errors=errors,
    )


def _ownership(record: TableRecord) -> str:
    if not record.owner:
        return "It has no owner."
    if record.owner == access.visitor():
        return "It belongs to you." if is_member(record.owner) else "It belongs to this browser."
    found = accounts().entries(ACCOUNTS.c.id == record.owner)
    return f"It belongs to {found[0].name if found else 'a guest'}."


@blueprint.get("/about")
@needs(Permission.READ)
def about(slug: str) -> str:
    return _about(access.table(slug), {})


def _require_file(record: TableRecord) -> TableRecord:
    if record.connection:
        abort(404, "This table stays in its own database. Its Rows tab has a CSV download.")
    return record


@blueprint.get("/download.csv")
@needs(Permission.READ)
def download_csv(slug: str) -> Response:
    record = _require_file(access.table(slug))
    response = Response(csv_chunks(access.store().path(record)), mimetype="text/csv")
    name = f"{slugify(record.title)}.csv"
    response.headers.set("Content-Disposition", "attachment", filename=name)
    return response


@blueprint.get("/download.parquet")
@needs(Permission.READ)
def download_parquet(slug: str) -> Response:
    record = _require_file(access.table(slug))
    name = f"{slugify(record.title)}.parquet"
    return send_file(access.store().path(record), "application/vnd.apache.parquet", True, name)


@blueprint.post("/rename")
@needs(Permission.KEEP_TABLES)
def rename(slug: str) -> ResponseReturnValue:
    record = _changeable(slug)
    with errors_on(_about, record):
        access.store().update(slug, title=(title := checked_title(form_field("title"))))
    return _back(
        record, f"{quoted(record.title)} is renamed {quoted(title)}. Its links still work."
    )


@blueprint.post("/identifiers")
@needs(Permission.KEEP_TABLES)
def identifiers(slug: str) -> ResponseReturnValue:
    record = _changeable(slug)
    ticked = set(request.form.getlist("identifiers"))
    roles = {
        column.name: "data" if column.identifier else "identifier"
        for column in _columns(record)
        if column.identifier != (column.name in ticked)
    }
    access.store().set_roles(record, roles)
    return _back(record, "The choice of identifiers is saved.")


@blueprint.post("/change")
@needs(Permission.KEEP_TABLES)
def change(slug: str) -> ResponseReturnValue:
    record = _require_file(_changeable(slug))
    draft = upload.drafts().add_edit(record, access.enrol())
    return redirect(url_for("uploads.show", token=draft.token), 303)


@blueprint.post("/replace", endpoint="replace")
@needs(Permission.KEEP_TABLES)
def replace_rows(slug: str) -> ResponseReturnValue:
    return upload.accept(slug, _require_file(access.changeable(slug)).title)


@blueprint.route("/delete", methods=["GET", "POST"])
@needs(Permission.KEEP_TABLES)
def delete(slug: str) -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("stored/delete.html", table=access.table(slug, manage=True))
    record = _managed(slug)
    access.store().delete(slug)
    fate = "is off the site. Its database is not touched" if record.connection else "is deleted"
    return flash_and_redirect(f"{quoted(record.title)} {fate}.", url_for("/tables"))


def _managed(slug: str) -> TableRecord:
    record = access.table(slug, manage=True)
    csrf.check_token()
    return record


def _changeable(slug: str) -> TableRecord:
    record = access.changeable(slug)
    csrf.check_token()
    return record


def _back(record: TableRecord, message: str) -> ResponseReturnValue:
    return flash_and_redirect(message, address(f"{record.path}/about", {}))


def _confirm(record: TableRecord, question: str, effect: str, button: str) -> None:
    confirm(question, effect, button, address(f"{record.path}/about", {}))


def _keep_from_claims(slug: str) -> None:
    """Once others know the link of a table with no owner, the admin who let them takes it."""
    access.store().update(slug, TABLES.c.owner.is_(None), owner=access.visitor())


def _named_accounts() -> list[Account]:
    names = set(form_field("names").replace(",", " ").replace(";", " ").split())
    if not 0 < len(names) <= _MOST_NAMES:
        raise InputError("names", f"Type 1 to {_MOST_NAMES:,} names, with commas between.")
    return [accounts().named(name, "names") for name in sorted(names)]


@blueprint.post("/share", defaults={"shared": True})
@blueprint.post("/unshare", defaults={"shared": False})
@needs(Permission.SHARE)
def share(slug: str, shared: bool) -> ResponseReturnValue:
    record = _managed(slug)
    with errors_on(_about, record):
        readers = _named_accounts()
    who = readers[0].name if len(readers) == 1 else f"{len(readers):,} accounts"
    if not shared:
        question = f"Stop sharing {quoted(record.title)} with {who}?"
        effect = "Their links to it stop working, unless they may read it for another reason."
        _confirm(record, question, effect, "Stop sharing")
    _keep_from_claims(slug)
    accounts().share(slug, readers, shared)
    return _back(record, f"It is {'now' if shared else 'no longer'} shared with {who}.")


@blueprint.post("/publish")
@needs(Permission.PUBLISH)
def publish(slug: str) -> ResponseReturnValue:
    record = _managed(slug)
    access.store().update(slug, public=True)
    return _back(record, "It is published, at the same address.")


@blueprint.post("/withdraw")
@needs(Permission.KEEP_TABLES)
def withdraw(slug: str) -> ResponseReturnValue:
    record = _managed(slug)
    effect = (
        "Links to it stop working for all but its owner, the admins and those it is shared with. "
        "Pages that are embedded in other sites stop working for everyone."
    )
    _confirm(record, f"Make {quoted(record.title)} private?", effect, "Make it private")
    _keep_from_claims(slug)
    access.store().update(slug, public=False)
    return _back(record, "It is no longer public.")


@blueprint.post("/give")
@needs(Permission.MANAGE_ALL_TABLES)
def give(slug: str) -> ResponseReturnValue:
    record = _managed(slug)
    with errors_on(_about, record):
        owner = accounts().named(form_field("owner"), "owner")
    effect = "The new owner can change and delete it. The present one may no longer open its links."
    _confirm(record, f"Hand {quoted(record.title)} over to {owner.name}?", effect, "Hand it over")
    access.store().update(slug, owner=owner.id)
    return _back(record, f"It is handed over to {owner.name}.")
