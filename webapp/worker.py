"""What each process of `workings serve` does before it takes its first request."""

import gc
import logging
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug.wsgi import ClosingIterator

from webapp import catalogue, create_app
from webapp.logs import described, log_fault
from webapp.routes import thumbnail
from webapp.turns import taking_turns

# A page waits this long for each busy thread whenever NumPy lets go of the interpreter.
_TURN_SECONDS = 0.001


def start() -> WSGIApplication:
    logging.basicConfig(format="%(asctime)s [%(levelname)s] %(message)s")
    threading.excepthook = lambda failure: log_fault("A thread failed", failure.exc_value)
    warnings.showwarning = _log_warning
    with suppress(OSError):
        tempfile.gettempdir()  # found by a trial write, so before the disk can fill
    app = create_app()
    warm(app)
    sys.setswitchinterval(_TURN_SECONDS)
    return _served(app)


def warm(app: Flask) -> None:
    """Does the work that would otherwise fall on the first visitors."""
    for name in app.jinja_env.list_templates(["html"]):
        app.jinja_env.get_template(name)
    for lesson in catalogue.lessons():
        with app.test_request_context():
            thumbnail(lesson)
    # A full collection would otherwise search every library's objects, and stall a page.
    gc.collect()
    gc.freeze()


def _log_warning(
    message: object,
    category: type[Warning],
    filename: str,
    lineno: int,
    file: object = None,
    line: str | None = None,
) -> None:
    """Without its message: matplotlib, for one, spells out the characters that a font lacks."""
    logging.getLogger(__name__).warning("%s at %s:%s", category.__name__, filename, lineno)


def _served(app: WSGIApplication) -> WSGIApplication:

    def chunks(body: Iterable[bytes]) -> Iterator[bytes]:
        with _without_messages():
            yield from body

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with _without_messages(), taking_turns():
            body = app(environ, start_response)
        return ClosingIterator(chunks(body), getattr(body, "close", None))

    return serve


@contextmanager
def _without_messages() -> Iterator[None]:
    """The server logs in full what Flask cannot catch, such as a fault during a download."""
    try:
        yield
    except Exception as error:
        raise RuntimeError(f"A reply was cut short\n{described(error)}") from None
