"""What every grammar shares: a length limit, and errors that say where reading stopped."""

from mathcore.errors import InputError, quoted

MAX_TEXT_LENGTH = 2000


def check_length(text: str, field: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise InputError(field, f"This is too long: the limit is {MAX_TEXT_LENGTH} characters.")


def syntax_error(field: str, unread: str, example: str) -> InputError:
    cause = f"This cannot be read from {quoted(unread)} on" if unread else "This ends too soon"
    return InputError(field, f"{cause}. Write something like {example}.")
