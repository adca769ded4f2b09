"""Keeps a form that was sent after its session ended, until its sender has signed in again.

The form travels in the pages themselves. The site stores none of it, so none of it can wait on a
shared computer for the next person.
"""

import hashlib
from dataclasses import astuple, dataclass
from typing import Any

from flask import Flask, abort, g, render_template, request
from itsdangerous import BadData
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from webapp.accounts import csrf, identity
from webapp.accounts.permissions import Permission, can
from webapp.datasets.quotas import MB
from webapp.render.links import address
from webapp.server.error_replies import prefers_json
from webapp.views.tables import upload

ENDED = "Your session has ended."
_PASSWORDS = {
    "current": "Present password",
    "password": "New password",
    "again": "New password again",
}
# The upload form has no token, so its address says for whom it was made.
_UPLOAD, _SENDER, _GUEST = "uploads.receive", "by", "guest"
_CARRIED = "unsent"


@dataclass(frozen=True)
class SavedForm:
    path: str
    fields: list[tuple[str, str]]
    passwords: list[str]  # the names of the fields: a password is never sent back
    files: list[tuple[str, str]]  # the fields and their files' names: no page can fill these in
    multipart: bool
    for_guests: bool  # whether a guest could send it


def register(app: Flask) -> None:
    app.url_defaults(_name_sender)
    app.before_request(_check_sender)


def _sender() -> str:
    account = identity.account()
    return hashlib.sha256(account.id.encode()).hexdigest()[:12] if account else _GUEST


def _name_sender(endpoint: str, values: dict[str, Any]) -> None:
    if endpoint == _UPLOAD and identity.account():
        values[_SENDER] = _sender()


def _has_other_sender() -> bool:
    named = request.args.get(_SENDER)
    return named != _sender() if named else identity.has_lapsed()


def _check_sender() -> None:
    """What a member sends is never kept for a guest, or for another member, unasked."""
    if request.endpoint == _UPLOAD and request.method == "POST":
        csrf.check_origin()
        if _has_other_sender():
            abort(400, f"{ENDED} Go back, sign in from another tab, and send this again.")
        if identity.has_lapsed():
            identity.sign_out()  # they have chosen to go on as a guest


def interruption(error: HTTPException) -> str | dict[str, Any] | None:
    """The body of the reply to `error`, if that met a form from a session which has ended."""
    refused = request.method == "POST" and request.endpoint and error.code in (400, 401, 403, 404)
    if not refused or identity.token() is not None or not csrf.is_from_here():
        return None
    g.personal = True
    most_mb = upload.drafts().quotas.upload_mb if can(Permission.KEEP_TABLES) else 0
    request.max_content_length = (max(most_mb, upload.MAX_PASTE_MB) + 1) * MB
    request.max_form_memory_size = upload.MAX_PASTE_MB * MB
    try:
        stale = "csrf_token" in request.form and not csrf.has_token()
    except RequestEntityTooLarge:
        return None
    if not (stale or _has_other_sender() or (error.code == 401 and identity.has_ended())):
        return None
    if prefers_json():  # the page still has the file
        reload = stale or identity.account()
        mend = "reload this page, and choose the file" if reload else "and then send the file"
        message = f"{ENDED} Nothing was stored. Sign in from another tab, {mend} again."
        return {"errors": {"page": message}}
    return resume_page(_unsent(for_guests=error.code == 400), {})


def _unsent(for_guests: bool) -> SavedForm:
    fields = request.form.items(multi=True)
    return SavedForm(
        request.path,
        [(name, text) for name, text in fields if name not in {"csrf_token", *_PASSWORDS}],
        [name for name in _PASSWORDS if request.form.get(name)],
        [(name, file.filename) for name, file in request.files.items() if file.filename],
        request.mimetype == "multipart/form-data",
        for_guests,
    )


def posted_saved_form() -> SavedForm | None:
    """The form that came with the sign-in form. Ask before reading any of that one's fields."""
    if _CARRIED not in request.args:
        return None
    request.max_content_length = request.max_form_memory_size = 2 * upload.MAX_PASTE_MB * MB
    try:
        return SavedForm(*identity.signer(_CARRIED).loads(request.form.get(_CARRIED, "")))
    except BadData:
        return None


def resume_page(unsent: SavedForm, errors: dict[str, str]) -> str:
    """Shows the form, with a way to sign in and a button that sends it again."""
    return render_template(
        "accounts/resume.html",
        unsent=unsent,
        sealed=identity.signer(_CARRIED).dumps(astuple(unsent)),
        action=address(unsent.path, {_SENDER: _sender()} if unsent.multipart else {}),
        passwords={name: _PASSWORDS[name] for name in unsent.passwords},
        me=identity.account(),
        has_accounts=identity.accounts().exist(),
        errors=errors,
    )
