"""The time and memory that a request may use, and what its reader is told at each limit."""

import math
import os
from dataclasses import dataclass
from typing import Self

from flask import Flask, Response, current_app, has_request_context, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from mathcore.errors import InputError
from webapp.server.error_replies import asks_for_file, plain_error, prefers_json

# Keys of the WSGI environment.
REFUSAL = "workings.refusal"  # an error, to be given in place of the page
EXTEND = "workings.extend"  # a function that adds seconds to the request's deadline

CHANGE_SECONDS = 660  # past the ten minutes after which an import stops itself
TRANSFER_SECONDS = 3600  # to receive an upload, or to send a download
SILENCE_SECONDS = 60  # in the middle of either

_SMALLER = "Use fewer rows, columns or steps, or shorter numbers."


class LimitError(HTTPException):
    def __init__(self, code: int, title: str, description: str) -> None:
        super().__init__(description)
        self.code, self._title = code, title

    @property
    def name(self) -> str:
        return self._title


@dataclass(frozen=True)
class Limits:
    seconds: float  # of work on one page
    megabytes: float  # of one worker, with the libraries that it has loaded

    @classmethod
    def from_environment(cls) -> Self:
        return cls(
            _setting("WORKINGS_DEADLINE_SECONDS", 30, least=1),
            _setting("WORKINGS_MEMORY_MB", 2000, least=600),
        )

    @property
    def wait_seconds(self) -> float:
        return max(2 * self.seconds, 60)

    def too_large(self) -> LimitError:
        cause = (
            f"This needs more than the {self.megabytes:,g} MB of memory that one request may use"
        )
        return LimitError(503, "This needs too much memory", f"{cause}. {_SMALLER}")

    def too_busy(self) -> LimitError:
        cause = (
            f"This waited {self.wait_seconds:g} seconds behind other long jobs, and was not done"
        )
        return LimitError(503, "The site is busy", f"{cause}. Try again in a minute.")


def too_slow(seconds: float) -> LimitError:
    span = f"{seconds:g} second{'s' * (seconds != 1)}"
    cause = f"This was stopped after {span}, which is the most that it may take."
    return LimitError(504, "This took too long", f"{cause} {_SMALLER}")


def cut_short() -> LimitError:
    cause = "The process that was working on this ended before it had an answer."
    return LimitError(503, "This was cut short", f"{cause} Try again.")


def not_received() -> LimitError:
    rule = f"It may take {TRANSFER_SECONDS // 60} minutes, and pause for {SILENCE_SECONDS} seconds."
    return LimitError(408, "This did not arrive", f"The upload was too slow. {rule} Try again.")


def _setting(name: str, default: float, least: float) -> float:
    try:
        value = float(os.environ.get(name) or default)
    except ValueError:
        value = math.nan
    if not least <= value <= 1e6:
        raise InputError(name, f"Set this to a number from {least} to 1000000, or leave it unset.")
    return value


def extend_deadline(seconds: float) -> None:
    """For a wait that has a stated limit of its own."""
    if has_request_context() and (extend := request.environ.get(EXTEND)):
        extend(seconds)


def register(app: Flask) -> None:
    limits = Limits.from_environment()
    app.before_request(_refuse)
    app.register_error_handler(MemoryError, lambda _: _explained(limits.too_large()))


def _refuse() -> ResponseReturnValue | None:
    error: Exception | None = request.environ.get(REFUSAL)
    if isinstance(error, LimitError):
        return _explained(error)
    if error:
        raise error
    return None


def _explained(error: LimitError) -> Response:
    if asks_for_file() or prefers_json():
        return plain_error(error.code or 500, str(error.description))
    return current_app.make_response(current_app.handle_http_exception(error))
