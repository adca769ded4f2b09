"""Faults are logged by type and place. Their messages may quote someone's data, so are left out."""

import logging
import os
import threading
import traceback
import warnings
from typing import Any

from flask import Flask, request

_log = logging.getLogger(__name__)


def configure() -> None:
    """For each process of the server."""
    logging.basicConfig(format="%(asctime)s [%(levelname)s] %(message)s")
    threading.excepthook = lambda failure: log_fault("A thread failed", failure.exc_value)
    warnings.showwarning = _log_warning  # type: ignore[assignment]


def _log_warning(_: object, category: type[Warning], filename: str, lineno: int, *__: Any) -> None:
    """Without its message: matplotlib, for one, spells out the characters that a font lacks."""
    _log.warning("%s at %s:%s", category.__name__, filename, lineno)


def register(app: Flask) -> None:
    app.log_exception = _log_request_fault  # type: ignore[method-assign]


def _log_request_fault(exc_info: Any) -> None:
    # The rule, because a path may hold a private table's link.
    log_fault(f"{request.method} {request.url_rule} failed", exc_info[1])


def log_fault(what: str, error: BaseException | None) -> None:
    _log.error("%s\n%s", what, format_fault(error))


def format_fault(error: BaseException | None) -> str:
    """The traceback of an error and of each that led to it, the earliest first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    return "\n".join(
        "".join(traceback.format_tb(each.__traceback__)) + _kind(each) for each in reversed(chain)
    )


def _kind(error: BaseException) -> str:
    """An error's type, with the code that the system or a database gave it."""
    name = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    if isinstance(error, OSError) and isinstance(error.errno, int):
        return f"{name}: {os.strerror(error.errno)}"
    code = getattr(error, "sqlite_errorname", None) or getattr(error, "sqlstate", None)
    return f"{name}: {code}" if code else name
