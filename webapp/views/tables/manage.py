"""The list of tables, and the pages that describe, download, change and share one."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from flask import (
    Blueprint,
    Flask,
    Response,
    abort,
    g,
    redirect,
    render_template,
    request,
    send_file,
    url_for,
)
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import DBAPIError

from mathcore.errors import InputError
from webapp.accounts.identity import accounts
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.datasets.csv_export import csv_chunks
from webapp.datasets.external.opening import live_table
from webapp.datasets.external.session import DatabaseError
from webapp.datasets.importing import Column
from webapp.datasets.parquet.drafts import Drafts
from webapp.datasets.parquet.store import Store, checked_title, stem
from webapp.datasets.quotas import Quotas, size_text, usage
from webapp.db.models.accounts import ACCOUNTS, Account
from webapp.db.models.tables import DRAFTS, TABLES, Record, is_member
from webapp.lessons import catalogue
from webapp.lessons.fields import ChoicesField, TextField
from webapp.lessons.view import MEDIA_TYPES
from webapp.render.links import address
from webapp.views.accounts.forms import done, sent, shown_again
from webapp.views.tables import explorer, upload

_MOST_NAMES = 1000

pages = Blueprint("tables", __name__, url_prefix="/tables/<slug>")


def register(app: Flask) -> None:
    store = Store(Path(app.instance_path), app.extensions["database"])
    store.clear_partial_files()
    quotas = Quotas.from_environment()
    drafts = Drafts(store, quotas)
    drafts.keep_sweeping()
    app.extensions.update(store=store, drafts=drafts)
    access.register(app)
    app.jinja_env.globals.update(quotas=quotas, title_field=TextField("title", "Name"))
    app.add_template_filter(size_text)
    app.add_url_rule("/tables", "/tables", index, strict_slashes=False)
    for path in ("/tables/<slug>", "/tables/<slug>/<view>"):
        for rule in (path, f"{path}.<any({','.join(MEDIA_TYPES)}):suffix>"):
            app.add_url_rule(rule, view_func=explorer.explore)
    app.register_blueprint(pages)
    app.register_blueprint(upload.pages)
    app.teardown_appcontext(explorer.close_sources)
    for error in (DBAPIError, FileNotFoundError):
        app.register_error_handler(error, _ask_again)


def _ask_again(error: Exception) -> ResponseReturnValue:
    """A table that is replaced or deleted in the middle of a request loses its file."""
    for record in g.get("tables", {}).values():
        if not access.store().entries(TABLES.c.file == record.file):
            return redirect(request.script_root + request.full_path, 307)
    raise error


@needs(Permission.READ)
def index() -> str:
    owner = access.visitor()
    with access.store().engine.connect() as database:
        used = usage(database, owner) if owner else None
    waiting = upload.drafts().of(owner, DRAFTS.c.result == "") if owner else []
    return render_template(
        "stored/index.html",
        section=next(section for section in catalogue.sections() if section.slug == "tables"),
        own=access.own_tables(),
        shared=access.shared_tables(),
        public=access.public_tables(),
        unfinished=[draft for draft in waiting if not draft.editing],
        used=used,
        owner=owner,
        member=is_member(owner),
    )


def _columns(record: Record) -> Sequence[Column]:
    """A connected table's identifiers are judged on its rows as they are, if it can be reached."""
    live: dict[str, bool] = {}
    if record.connection:
        with suppress(DatabaseError):
            live = {each.name: each.identifier for each in live_table(record).columns}
    return [replace(c, identifier=live.get(c.name, c.identifier)) for c in record.reading.columns]


def _about(record: Record, errors: dict[str, str]) -> str:
    mine, changeable = access.may_manage(record), access.may_change(record)
    columns = _columns(record) if changeable else []
    return render_template(
        "stored/about.html",
        table=record,
        tabs=explorer.tabs(record),
        mine=mine,
        changeable=changeable,
        identifiers_field=ChoicesField(
            "identifiers", "These columns are identifiers", {c.name: c.name for c in columns}
        ),
        identifiers=[column.name for column in columns if column.identifier],
        holder=_holder(record) if mine or not record.public else "",
        readers=accounts().readers(record.slug) if mine else [],
        errors=errors,
    )


def _holder(record: Record) -> str:
    if not record.owner:
        return "It has no owner."
    if record.owner == access.visitor():
        return "It belongs to you." if is_member(record.owner) else "It belongs to this browser."
    found = accounts().entries(ACCOUNTS.c.id == record.owner)
    return f"It belongs to {found[0].name if found else 'a guest'}."


@pages.get("/about")
@needs(Permission.READ)
def about(slug: str) -> str:
    return _about(access.table(slug), {})


def _in_file(record: Record) -> Record:
    if record.connection:
        abort(404, "This table stays in its own database. Its Rows tab has a CSV download.")
    return record


@pages.get("/download.csv")
@needs(Permission.READ)
def download_csv(slug: str) -> Response:
    record = _in_file(access.table(slug))
    response = Response(csv_chunks(access.store().path(record)), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=f"{stem(record.title)}.csv")
    return response


@pages.get("/download.parquet")
@needs(Permission.READ)
def download_parquet(slug: str) -> Response:
    record = _in_file(access.table(slug))
    name = f"{stem(record.title)}.parquet"
    return send_file(access.store().path(record), "application/vnd.apache.parquet", True, name)


@pages.post("/rename")
@needs(Permission.KEEP_TABLES)
def rename(slug: str) -> ResponseReturnValue:
    record = access.changeable(slug)
    access.check_token()
    try:
        access.store().update(slug, title=checked_title(request.form.get("title", "")))
    except InputError as error:
        return _about(record, {error.field: error.message}), 400
    return redirect(address(f"{record.path}/about", {}), 303)


@pages.post("/identifiers")
@needs(Permission.KEEP_TABLES)
def identifiers(slug: str) -> ResponseReturnValue:
    record = access.changeable(slug)
    access.check_token()
    ticked = set(request.form.getlist("identifiers"))
    roles = {
        column.name: "data" if column.identifier else "identifier"
        for column in _columns(record)
        if column.identifier != (column.name in ticked)
    }
    access.store().set_roles(record, roles)
    return _back(record, "The choice of identifiers is saved.")


@pages.post("/change")
@needs(Permission.KEEP_TABLES)
def change(slug: str) -> ResponseReturnValue:
    record = _in_file(access.changeable(slug))
    access.check_token()
    draft = upload.drafts().add_edit(record, access.enrol())
    return redirect(url_for("uploads.show", token=draft.token), 303)


@pages.post("/replace", endpoint="replace")
@needs(Permission.KEEP_TABLES)
def replace_rows(slug: str) -> ResponseReturnValue:
    return upload.accept(slug, _in_file(access.changeable(slug)).title)


@pages.route("/delete", methods=["GET", "POST"])
@needs(Permission.KEEP_TABLES)
def delete(slug: str) -> ResponseReturnValue:
    record = access.table(slug, manage=True)
    if request.method != "POST":
        return render_template("stored/delete.html", table=record)
    access.check_token()
    access.store().delete(slug)
    return redirect(address("/tables", {}), 303)


def _managed(slug: str) -> Record:
    record = access.table(slug, manage=True)
    access.check_token()
    return record


def _back(record: Record, message: str) -> ResponseReturnValue:
    return done(message, address(f"{record.path}/about", {}))


def _keep_from_claims(slug: str) -> None:
    """Once others know the link of a table with no owner, the admin who let them takes it."""
    access.store().update(slug, TABLES.c.owner.is_(None), owner=access.visitor())


def _named() -> list[Account]:
    names = set(sent("names").replace(",", " ").replace(";", " ").split())
    if not 0 < len(names) <= _MOST_NAMES:
        raise InputError("names", f"Type 1 to {_MOST_NAMES:,} names, with commas between.")
    return [accounts().named(name, "names") for name in sorted(names)]


@pages.post("/share", defaults={"shared": True})
@pages.post("/unshare", defaults={"shared": False})
@needs(Permission.SHARE)
def share(slug: str, shared: bool) -> ResponseReturnValue:
    record = _managed(slug)
    try:
        readers = _named()
    except InputError as error:
        return shown_again(_about, error, record)
    _keep_from_claims(slug)
    accounts().share(slug, readers, shared)
    who = readers[0].name if len(readers) == 1 else f"{len(readers):,} accounts"
    return _back(record, f"It is {'now' if shared else 'no longer'} shared with {who}.")


@pages.post("/publish")
@needs(Permission.PUBLISH)
def publish(slug: str) -> ResponseReturnValue:
    record = _managed(slug)
    access.store().update(slug, public=True)
    return _back(record, "It is published, at the same address.")


@pages.post("/withdraw")
@needs(Permission.KEEP_TABLES)
def withdraw(slug: str) -> ResponseReturnValue:
    record = _managed(slug)
    _keep_from_claims(slug)
    access.store().update(slug, public=False)
    return _back(record, "It is no longer public.")


@pages.post("/give")
@needs(Permission.MANAGE_ALL_TABLES)
def give(slug: str) -> ResponseReturnValue:
    record = _managed(slug)
    try:
        owner = accounts().named(sent("owner"), "owner")
    except InputError as error:
        return shown_again(_about, error, record)
    access.store().update(slug, owner=owner.id)
    return _back(record, f"It is handed over to {owner.name}.")
