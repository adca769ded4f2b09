"""The pages that take a file or a paste, preview it and store it."""

import io
from dataclasses import asdict, replace
from pathlib import PureWindowsPath
from typing import IO, Any

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from mathcore.errors import InputError, counted, quoted
from mathcore.reading.points import pairs_as_table
from mathcore.reading.structure.layout import clean_name
from mathcore.reading.structure.options import MAX_COLUMNS, PER_COLUMN
from mathcore.wording import listed
from webapp.accounts import csrf
from webapp.accounts.permissions import Permission, needs
from webapp.datasets import access
from webapp.datasets.importing import Options, Question
from webapp.datasets.importing.replacing.differences import Difference
from webapp.datasets.importing.replacing.recipe import Recipe
from webapp.datasets.importing.replacing.recipe_matching import fit_recipe
from webapp.datasets.parquet.drafts import CONFIRM, Drafts, doubts_of
from webapp.datasets.parquet.store import checked_title
from webapp.datasets.quotas import MB
from webapp.db.full_disk import ignoring_full_disk
from webapp.db.models.tables import DRAFTS, Draft, Review, TableRecord
from webapp.lessons import catalogue
from webapp.render.links import address
from webapp.server.error_replies import prefers_json
from webapp.views.forms import confirm, flash_and_redirect, form_field
from webapp.views.tables.preview import Preview, options_from, places_from

MAX_PASTE_MB = 20
PATIENCE_SECONDS = 2.0  # an import that takes longer gets a page of progress

blueprint = Blueprint("uploads", __name__, url_prefix="/uploads")


def drafts() -> Drafts:
    found: Drafts = current_app.extensions["drafts"]
    return found


@blueprint.post("")
@needs(Permission.KEEP_TABLES)
def receive() -> ResponseReturnValue:
    csrf.check_origin()
    return accept()


def accept(replaces: str = "", title: str = "") -> ResponseReturnValue:
    """Keeps what the upload form sent, and leads on to its preview or back to its lesson."""
    onward = paste = ""
    scripted = prefers_json()
    try:
        file, name = _uploaded_file()
        onward, paste = _lesson_address(form_field("onward")), form_field("paste")
        if replaces:
            csrf.check_token()
        if file is None:
            raise InputError("file", "Nothing was sent. Choose a file, or paste a table.")
        draft = drafts().add(file, access.enrol(), title or name, onward, replaces)
    except InputError as error:
        if scripted:
            return {"errors": {error.field: error.message}}, 400
        page = render_template(
            "stored/refused.html", error=error, onward=onward, paste=paste, replaces=replaces
        )
        return page, 400
    if onward and not replaces:
        drafts().start(draft, PATIENCE_SECONDS)
    target = url_for("uploads.show", token=draft.token)
    return {"address": target} if scripted else redirect(target, 303)


def _uploaded_file() -> tuple[IO[bytes] | None, str]:
    limit = drafts().quotas.upload_mb
    request.max_content_length = limit * MB + 100_000  # with room for the rest of the form
    request.max_form_memory_size = MAX_PASTE_MB * MB
    too_large = InputError(
        "file",
        f"A file may have up to {limit:,} MB, and a paste {min(limit, MAX_PASTE_MB)} MB. "
        "Whoever runs this site can store a larger one with “workings import”.",
    )
    try:
        upload, paste = request.files.get("file"), form_field("paste")
    except RequestEntityTooLarge:
        raise too_large from None
    if upload and upload.filename:
        if upload.stream.seek(0, io.SEEK_END) > limit * MB:
            raise too_large
        return upload.stream, clean_name(PureWindowsPath(upload.filename).stem)[:100] or "Table"
    if not paste.strip():
        return None, ""
    taken = {entry.title for entry in access.own_tables()}
    titles = (f"Pasted table {number}" for number in range(1, len(taken) + 2))
    path = form_field("onward").partition("?")[0]
    lesson = next((each for each in catalogue.lessons() if address(each.path, {}) == path), None)
    file = io.BytesIO((lesson.pasted(paste) if lesson else pairs_as_table(paste)).encode())
    return file, next(title for title in titles if title not in taken)


def _lesson_address(text: str) -> str:
    """The address, if it is one of this site's lessons, so that no form can lead elsewhere."""
    known = {address(lesson.path, {}) for lesson in catalogue.lessons()}
    return text if text.partition("?")[0] in known and text.isprintable() else ""


def _own_draft(token: str) -> Draft:
    owner = access.visitor()
    found = drafts().of(owner, DRAFTS.c.token == token) if owner else []
    if not found:
        abort(404, "There is no such upload. Uploads need cookies, and wait for one day.")
    return found[0]


@blueprint.get("/<token>")
@needs(Permission.KEEP_TABLES)
def show(token: str) -> ResponseReturnValue:
    draft = _own_draft(token)
    if draft.progress is not None and not draft.result:
        if drafts().is_running(draft):
            return render_template("stored/progress.html", draft=draft)
        draft = _own_draft(token)  # it may have ended just now
    if not draft.result:
        return _preview(draft, {})
    table = access.table(draft.result)
    target = address(table.path, {})
    if draft.onward:
        target = f"{draft.onward}{'&' if '?' in draft.onward else '?'}table={table.slug}"
    return flash_and_redirect(_outcome(draft, table), target)


def _outcome(draft: Draft, table: TableRecord) -> str:
    title, rows = quoted(table.title), counted(table.rows, "row")
    if not draft.replaces:
        return f"{title} is stored, with {rows}."
    if not draft.size:  # a change to its columns has no file
        return f"The columns of {title} are changed."
    return f"The rows of {title} are replaced. It now has {rows}, at the same address."


def _current(draft: Draft) -> tuple[Draft, TableRecord | None]:
    """The draft, and the table that it replaces. It starts again if that has changed."""
    if not draft.replaces:
        return draft, None
    table = access.table(draft.replaces, manage=True)  # it may have changed hands since the upload
    if draft.review.get("version") == table.version:
        return draft, table
    options, review = Options(), Review(editing=draft.editing, version=table.version)
    if not draft.editing:
        with drafts().path(draft.token).open("rb") as file:
            options, doubts = fit_recipe(file, Recipe.of(table), options)
        review["doubts"] = list(map(asdict, doubts))
    cause = "The table was changed meanwhile, so this starts again from how it is now."
    failure = {"errors": {"file": cause}} if "version" in draft.review else None
    fresh: dict[str, Any] = {"options": asdict(options), "review": review, "failure": failure}
    drafts().update(draft.token, **fresh)
    return replace(draft, **fresh), table


def _preview(draft: Draft, errors: dict[str, str]) -> ResponseReturnValue:
    draft, table = _current(draft)
    options, failure = Options(**draft.options), draft.failure or {}
    if table and draft.editing:
        places = draft.review.get("places", {})
        preview = Preview.of_edit(access.store().path(table), options, table, places)
    else:
        preview = Preview.of_file(drafts().path(draft.token), options, table)
    if "differences" in failure:  # these are from every row
        preview.differences = [Difference(**each) for each in failure["differences"]]
    preview.differences = [*doubts_of(draft), *preview.differences]
    preview.errors |= failure.get("errors", {}) | errors
    preview.ask([Question(**each) for each in failure.get("questions", ())])
    if "questions" in failure and not draft.onward:
        preview.errors["file"] = "The file can be read in more than one way. Answer below."
    if draft.progress is not None:
        preview.errors["file"] = "The import was interrupted, and nothing was stored. Try again."
    headings = [view.name for view in preview.columns]
    seen = Review(headings=headings, shown=[each.text for each in preview.differences])
    with ignoring_full_disk():
        drafts().update(draft.token, review=draft.review | seen)
    page = render_template(
        "stored/preview.html",
        draft=draft,
        preview=preview,
        table=table,
        counted=preview.whole or "differences" in failure,
        confirming=preview.errors == {"file": CONFIRM},
    )
    return page, 400 if preview.errors else 200


@blueprint.post("/<token>")
@needs(Permission.KEEP_TABLES)
def choose(token: str) -> ResponseReturnValue:
    request.max_content_length = request.max_form_memory_size = 5 * MB
    request.max_form_parts = (len(PER_COLUMN) + 2) * MAX_COLUMNS
    draft = _own_draft(token)
    csrf.check_token()
    action, here = form_field("do"), url_for("uploads.show", token=token)
    if action == "discard":
        return _discard(draft, here)
    if not draft.result and not drafts().is_running(draft):
        if draft.replaces:
            access.changeable(draft.replaces)
        stale = "version" in draft.review
        current, table = _current(draft)
        if stale and current is not draft:  # the form was about other columns or choices
            return _preview(current, {})
        try:
            draft = _with_form_choices(current, table)
        except InputError as error:
            return _preview(current, {error.field: error.message})
        chosen = {"options": draft.options, "title": draft.title, "review": draft.review}
        drafts().update(token, **chosen, failure=None, progress=None)
        if action == "store":
            renamed = draft.options["rename"]
            if table and renamed and renamed != current.options.get("rename"):  # so not previewed
                names = listed([f"{quoted(old)} to {quoted(new)}" for old, new in renamed.items()])
                effect = "Links and scripts that name a column by its old name stop working."
                confirm(f"Rename {names}?", effect, "Change the table", here)
            drafts().start(draft, PATIENCE_SECONDS)
    return redirect(here, 303)


def _discard(draft: Draft, here: str) -> ResponseReturnValue:
    if draft.result:  # it was stored before the button was pressed
        return redirect(here, 303)
    if not draft.editing:
        effect = "What you sent is deleted from this site, with your choices on how to read it."
        confirm(f"Discard the upload {quoted(draft.title)}?", effect, "Discard it", here)
    drafts().discard(DRAFTS.c.token == draft.token)
    if draft.editing:
        back = address(f"/tables/{draft.replaces}/about", {})
        return flash_and_redirect("The columns are left as they were.", back)
    message = f"The upload {quoted(draft.title)} is discarded. No table was changed."
    return flash_and_redirect(message, draft.onward or address("/tables", {}))


def _with_form_choices(draft: Draft, table: TableRecord | None) -> Draft:
    form, review, before = request.form, draft.review.copy(), Options(**draft.options)
    if table and draft.editing:
        shown = [column.name for column in table.reading.columns]
        options = options_from(form, before, shown, None, None)
        review["places"] = places_from(form, shown)
    else:
        shown, old = review.get("headings", []), Recipe.of(table) if table else None
        options = options_from(form, before, shown, path := drafts().path(draft.token), old)
        if old and review.get("headings") == []:  # the recipe could not be fitted until now
            with path.open("rb") as file:
                before, doubts = fit_recipe(file, old, options.only([]))
            options, review["doubts"] = before, list(map(asdict, doubts))
    # A doubt about an option goes once the owner has changed that.
    review["doubts"] = [
        each
        for each in review.get("doubts", ())
        if getattr(options, each["option"]) == getattr(before, each["option"])
    ]
    title = checked_title(form.get("title", draft.title))
    return replace(draft, options=asdict(options), title=title, review=review)
