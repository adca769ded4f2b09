"""A disk that takes no more: what is stored can still be read, and a change is refused in words."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Flask, Response
from sqlalchemy.engine import ExceptionContext

from webapp.server.error_replies import plain_error
from webapp.server.logs import log_fault

MESSAGE = (
    "The server’s disk is full, so this was not saved. Everything stored before is safe. "
    "Ask whoever runs this site to make room."
)
_CODES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
# SQLite reports a quota or a limit on file size as a failed write.
_SQLITE_CODES = ("SQLITE_FULL", "SQLITE_IOERR_WRITE")


def register(app: Flask) -> None:
    app.register_error_handler(OSError, _refuse)


def is_cause_of(error: BaseException) -> bool:
    code = getattr(error, "sqlite_errorname", None)
    return code in _SQLITE_CODES or (isinstance(error, OSError) and error.errno in _CODES)


def translate(context: ExceptionContext) -> None:
    """Makes SQLite's full disk the same error as a file's."""
    if is_cause_of(context.original_exception):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@contextmanager
def ignoring_full_disk() -> Iterator[None]:
    """Around bookkeeping that no reader should be turned away for."""
    try:
        yield
    except OSError as error:
        if error.errno not in _CODES:
            raise


def _refuse(error: OSError) -> Response:
    if error.errno not in _CODES:
        raise error
    log_fault("The disk is full", error)
    return plain_error(507, MESSAGE)
