"""Checks that a form was sent from this site, and from a page of the present session."""

from urllib.parse import urlsplit

from flask import abort, request
from flask_wtf.csrf import validate_csrf
from wtforms import ValidationError


def is_from_here() -> bool:
    site, origin = request.headers.get("Sec-Fetch-Site"), request.origin
    if site is None and origin:
        return urlsplit(origin).netloc == request.host
    return site in (None, "same-origin", "none")


def check_origin() -> None:
    """Refuses a form sent from another site.

    An upload form carries no token, since that would need a cookie on every public page.
    """
    if not is_from_here():
        abort(403, "This form was sent from another site. Use the form on this one.")


def has_token() -> bool:
    """Whether the form comes from a page of the present session."""
    try:
        validate_csrf(request.form.get("csrf_token"))
    except ValidationError:
        return False
    return True


def check_token() -> None:
    check_origin()
    if not has_token():
        abort(400, "This form is out of date. Go back, reload the page and try again.")
