"""The list of tables, and the pages that describe, download, rename, replace and delete one."""

from pathlib import Path

from flask import Blueprint, Flask, Response, g, redirect, render_template, request, send_file
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import DBAPIError

from mathcore.errors import InputError
from webapp import catalogue
from webapp.fields import TextField
from webapp.links import address
from webapp.stored import access, explorer, uploads
from webapp.stored.download import csv_chunks
from webapp.stored.drafts import Drafts
from webapp.stored.quotas import Quotas, size_text, usage
from webapp.stored.records import DRAFTS, TABLES, Record
from webapp.stored.store import Store, checked_title, stem
from webapp.view import MEDIA_TYPES

pages = Blueprint("tables", __name__, url_prefix="/tables/<slug>")


def register(app: Flask) -> None:
    store = Store(Path(app.instance_path), app.extensions["database"])
    store.clear_partial_files()
    quotas = Quotas.from_environment()
    app.extensions.update(store=store, drafts=Drafts(store, quotas))
    access.register(app)
    app.jinja_env.globals.update(quotas=quotas, title_field=TextField("title", "Name"))
    app.add_template_filter(size_text)
    app.add_url_rule("/tables", "/tables", index, strict_slashes=False)
    for path in ("/tables/<slug>", "/tables/<slug>/<view>"):
        for rule in (path, f"{path}.<any({','.join(MEDIA_TYPES)}):suffix>"):
            app.add_url_rule(rule, view_func=explorer.explore)
    app.register_blueprint(pages)
    app.register_blueprint(uploads.pages)
    app.teardown_appcontext(explorer.close_sources)
    for error in (DBAPIError, FileNotFoundError):
        app.register_error_handler(error, _ask_again)


def _ask_again(error: Exception) -> ResponseReturnValue:
    """A table that is replaced or deleted in the middle of a request loses its file."""
    for record in g.get("tables", {}).values():
        if not access.store().entries(TABLES.c.file == record.file):
            return redirect(request.script_root + request.full_path, 307)
    raise error


def index() -> str:
    owner = access.visitor()
    with access.store().engine.connect() as database:
        used = usage(database, owner) if owner else None
    return render_template(
        "stored/index.html",
        section=next(section for section in catalogue.sections() if section.slug == "tables"),
        own=access.own_tables(),
        public=access.public_tables(),
        unfinished=uploads.drafts().of(owner, DRAFTS.c.result == "") if owner else [],
        used=used,
    )


def _about(record: Record, errors: dict[str, str]) -> str:
    return render_template(
        "stored/about.html",
        table=record,
        tabs=explorer.tabs(record),
        mine=access.may_manage(record),
        errors=errors,
    )


@pages.get("/about")
def about(slug: str) -> str:
    return _about(access.table(slug), {})


@pages.get("/download.csv")
def download_csv(slug: str) -> Response:
    record = access.table(slug)
    response = Response(csv_chunks(access.store().path(record)), mimetype="text/csv")
    response.headers.set("Content-Disposition", "attachment", filename=f"{stem(record.title)}.csv")
    return response


@pages.get("/download.parquet")
def download_parquet(slug: str) -> Response:
    record = access.table(slug)
    name = f"{stem(record.title)}.parquet"
    return send_file(access.store().path(record), "application/vnd.apache.parquet", True, name)


@pages.post("/rename")
def rename(slug: str) -> ResponseReturnValue:
    record = access.table(slug, manage=True)
    access.check_token()
    try:
        access.store().update(slug, title=checked_title(request.form.get("title", "")))
    except InputError as error:
        return _about(record, {error.field: error.message}), 400
    return redirect(address(f"{record.path}/about", {}), 303)


@pages.post("/replace")
def replace(slug: str) -> ResponseReturnValue:
    return uploads.accept(slug, access.table(slug, manage=True).title)


@pages.route("/delete", methods=["GET", "POST"])
def delete(slug: str) -> ResponseReturnValue:
    record = access.table(slug, manage=True)
    if request.method != "POST":
        return render_template("stored/delete.html", table=record)
    access.check_token()
    access.store().delete(slug)
    return redirect(address("/tables", {}), 303)
