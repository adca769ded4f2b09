"""The pages that take a file or a paste, preview it and store it."""

import io
from dataclasses import asdict, replace
from pathlib import PureWindowsPath
from typing import IO

from flask import Blueprint, abort, current_app, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import RequestEntityTooLarge

from mathcore.errors import InputError
from mathcore.reading.layout import clean_name
from mathcore.reading.options import MAX_COLUMNS, PER_COLUMN
from webapp import catalogue
from webapp.accounts.permissions import Permission, needs
from webapp.links import address
from webapp.reading import Options, Question
from webapp.stored import access
from webapp.stored.drafts import Drafts
from webapp.stored.preview import Preview, options_from
from webapp.stored.quotas import MB
from webapp.stored.records import DRAFTS, Draft
from webapp.stored.store import checked_title

MAX_PASTE_MB = 20
PATIENCE_SECONDS = 2.0  # an import that takes longer gets a page of progress

pages = Blueprint("uploads", __name__, url_prefix="/uploads")


def drafts() -> Drafts:
    found: Drafts = current_app.extensions["drafts"]
    return found


@pages.post("")
@needs(Permission.KEEP_TABLES)
def receive() -> ResponseReturnValue:
    access.check_origin()
    return accept()


def accept(replaces: str = "", title: str = "") -> ResponseReturnValue:
    """Keeps what the upload form sent, and leads on to its preview or back to its lesson."""
    onward = paste = ""
    scripted = request.accept_mimetypes.best == "application/json"
    try:
        file, name = _sent()
        onward, paste = (
            _lesson_address(request.form.get("onward", "")),
            request.form.get("paste", ""),
        )
        if replaces:
            access.check_token()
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
    if onward:
        drafts().start(draft, PATIENCE_SECONDS)
    target = url_for("uploads.show", token=draft.token)
    return {"address": target} if scripted else redirect(target, 303)


def _sent() -> tuple[IO[bytes] | None, str]:
    limit = drafts().quotas.upload_mb
    request.max_content_length = limit * MB + 100_000  # with room for the rest of the form
    request.max_form_memory_size = MAX_PASTE_MB * MB
    too_large = InputError(
        "file",
        f"A file may have up to {limit:,} MB, and a paste {min(limit, MAX_PASTE_MB)} MB. "
        "Whoever runs this site can store a larger one with “workings import”.",
    )
    try:
        upload, paste = request.files.get("file"), request.form.get("paste", "")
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
    return io.BytesIO(paste.encode()), next(title for title in titles if title not in taken)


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


@pages.get("/<token>")
@needs(Permission.KEEP_TABLES)
def show(token: str) -> ResponseReturnValue:
    draft = _own_draft(token)
    if draft.progress is not None and not draft.result:
        if drafts().is_running(draft):
            return render_template("stored/progress.html", draft=draft)
        draft = _own_draft(token)  # it may have ended just now
    if not draft.result:
        return _preview(draft, {})
    if draft.onward:
        joint = "&" if "?" in draft.onward else "?"
        return redirect(f"{draft.onward}{joint}table={draft.result}", 303)
    return redirect(address(f"/tables/{draft.result}", {}), 303)


def _preview(draft: Draft, errors: dict[str, str]) -> ResponseReturnValue:
    preview = Preview.of(drafts().path(draft.token), Options(**draft.options))
    failure = draft.failure or {}
    preview.errors |= failure.get("errors", {}) | errors
    preview.ask([Question(**each) for each in failure.get("questions", ())])
    if "questions" in failure and not draft.onward:
        preview.errors["file"] = "The file can be read in more than one way. Answer below."
    if draft.progress is not None:
        preview.errors["file"] = "The import was interrupted, and nothing was stored. Try again."
    page = render_template("stored/preview.html", draft=draft, preview=preview)
    return page, 400 if preview.errors else 200


@pages.post("/<token>")
@needs(Permission.KEEP_TABLES)
def choose(token: str) -> ResponseReturnValue:
    request.max_content_length = request.max_form_memory_size = 5 * MB
    request.max_form_parts = (len(PER_COLUMN) + 1) * MAX_COLUMNS
    draft = _own_draft(token)
    access.check_token()
    action = request.form.get("do")
    if action == "discard":
        drafts().discard(DRAFTS.c.token == token)
        return redirect(draft.onward or address("/tables", {}), 303)
    if not draft.result and not drafts().is_running(draft):
        if draft.replaces:
            access.changeable(draft.replaces)  # it may have changed hands since the upload
        try:
            options = asdict(options_from(request.form, Options(**draft.options)))
            title = checked_title(request.form.get("title", draft.title))
        except InputError as error:
            return _preview(draft, {error.field: error.message})
        drafts().update(token, options=options, title=title, failure=None, progress=None)
        if action == "store":
            drafts().start(replace(draft, options=options, title=title), PATIENCE_SECONDS)
    return redirect(url_for("uploads.show", token=token), 303)
