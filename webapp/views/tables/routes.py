"""Opens the site's tables, and adds the addresses of their list and of the explorer."""

from pathlib import Path

from flask import Flask, g, redirect, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy.exc import DBAPIError

from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access, linked
from webapp.datasets.examples import EXAMPLES
from webapp.datasets.parquet.drafts import Drafts
from webapp.datasets.parquet.store import Store
from webapp.datasets.quotas import Quotas, size_text, usage
from webapp.db.models.tables import DRAFTS, TABLES, is_member
from webapp.lessons.curriculum import Subject
from webapp.lessons.fields import TextField
from webapp.lessons.view import MEDIA_TYPES
from webapp.views.forms import personal_messages
from webapp.views.tables import explorer, upload, visibility
from webapp.views.tables.data_link import data_link
from webapp.views.tables.result_link import public_readers, result_link


def register(app: Flask) -> None:
    store = Store(Path(app.instance_path), app.extensions["database"])
    store.clear_partial_files()
    quotas = Quotas.from_environment()
    drafts = Drafts(store, quotas)
    drafts.keep_sweeping()
    app.extensions.update(store=store, drafts=drafts)
    app.jinja_env.globals.update(quotas=quotas, title_field=TextField("title", "Name"))
    for each in (visibility.audience, visibility.audiences, visibility.new_audience):
        app.add_template_global(each)
    app.jinja_env.globals.update(result_link=result_link, public_readers=public_readers)
    app.jinja_env.globals.update(personal_messages=personal_messages, is_linked=linked.is_linked)
    app.add_template_filter(size_text)
    app.add_url_rule("/tables/<slug>/link", view_func=data_link)
    app.add_url_rule("/tables", "/tables", index, strict_slashes=False)
    for path in ("/tables/<slug>", "/tables/<slug>/<view>"):
        for rule in (path, f"{path}.<any({','.join(MEDIA_TYPES)}):suffix>"):
            app.add_url_rule(rule, view_func=explorer.explore)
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
        section=Subject.TABLES,
        own=access.own_tables(),
        shared=access.shared_tables(),
        public=access.public_tables(),
        examples=EXAMPLES.values(),
        unfinished=[draft for draft in waiting if not draft.editing],
        used=used,
        owner=owner,
        member=is_member(owner),
    )
