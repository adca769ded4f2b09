"""What every grammar shares: a length limit, and errors that say where reading stopped."""

from typing import Any

from lark import Lark, UnexpectedInput

from mathcore.errors import InputError, quoted

MAX_TEXT_LENGTH = 2000


def check_length(text: str, field: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(field, f"This is too long: the limit is {MAX_TEXT_LENGTH} characters.")


def parse(parser: Lark, text: str, field: str, example: str, start: str = "start") -> Any:
    check_length(text, field)
    try:
        return parser.parse(text, start)
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        rest = text[error.pos_in_stream :]
        cause = "This ends too soon" if ended else f"This cannot be read from {quoted(rest)} on"
        raise InputError(field, f"{cause}. Write something like {example}.") from None
    except InputError as error:
        raise InputError(field, error.message) from None
