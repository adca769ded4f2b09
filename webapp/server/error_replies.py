"""Error replies that need no template. The usual error page asks the database who is signed in."""

from flask import Response, current_app, request


def asks_for_file() -> bool:
    return "." in request.path.rpartition("/")[2]


def prefers_json() -> bool:
    return request.accept_mimetypes.best == "application/json"


def plain_error(status: int, message: str) -> Response:
    """A file is refused in JSON, as it is for bad input."""
    if asks_for_file() or prefers_json():
        return current_app.make_response(({"errors": {"page": message}}, status))
    return Response(message, status, mimetype="text/plain")
