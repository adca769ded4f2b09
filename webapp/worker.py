"""What each process of `workings serve` does before it takes its first request."""

import gc
import logging
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from flask import Flask
from werkzeug.wsgi import ClosingIterator

from webapp import catalogue, create_app
from webapp.logs import described, log_fault
from webapp.routes import thumbnail

# A page waits this long for each busy thread whenever NumPy lets go of the interpreter.
_TURN_SECONDS = 0.001


def start() -> WSGIApplication:
    logging.basicConfig(format="%(asctime)s [%(levelname)s] %(message)s")
    threading.excepthook = lambda failure: log_fault("A thread failed", failure.exc_value)
    warnings.showwarning = _log_warning
    app = create_app()
    warm(app)
    sys.setswitchinterval(_TURN_SECONDS)
    return _discreet(app)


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


def _discreet(app: WSGIApplication) -> WSGIApplication:
    """The server logs in full what Flask cannot catch, such as a fault during a download."""

    def chunks(body: Iterable[bytes]) -> Iterator[bytes]:
        with _without_messages():
            yield from body

    def serve(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        with _without_messages():
            body = app(environ, start_response)
        return ClosingIterator(chunks(body), getattr(body, "close", None))

    return serve


@contextmanager
def _without_messages() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise RuntimeError(f"A reply was cut short\n{described(error)}") from None
