"""What the account and admin pages share."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, flash, g, redirect, request
from flask.typing import ResponseReturnValue

from mathcore.errors import InputError
from webapp.accounts import attempts
from webapp.stored import access

_MOST_BYTES = 100_000


def guarded(name: str) -> Blueprint:
    """Pages that are never cached, and whose every form needs its CSRF token."""
    pages = Blueprint(name, __name__, url_prefix=f"/{name}")

    @pages.before_request
    def guard() -> None:
        g.personal = True
        if request.method == "POST":
            request.max_content_length = _MOST_BYTES
            access.check_token()

    return pages


def sent(name: str) -> str:
    return request.form.get(name, "")


def done(message: str, target: str) -> ResponseReturnValue:
    flash(message)
    return redirect(target, 303)


def shown_again(
    page: Callable[..., str], error: InputError, *arguments: Any
) -> ResponseReturnValue:
    html = page(*arguments, errors={error.field: error.message})
    if isinstance(error, attempts.TooManyAttemptsError):
        return html, 429, {"Retry-After": str(attempts.MINUTES * 60)}
    return html, 400
