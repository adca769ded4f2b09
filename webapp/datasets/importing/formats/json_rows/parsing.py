"""JSON and JSON Lines as Python values. A number stays as it was written, in bytes."""

import io
import json
import re
from collections import Counter
from typing import Any, BinaryIO

import webencodings

from mathcore.errors import InputError, quoted
from webapp.datasets.importing.formats.grid import undecodable

MAX_VALUES = 10_000_000  # they are all held at once, and must fit in a worker's memory
MAX_BYTES = 300_000_000
# A heading such as [Time] or a class such as [0,10) starts with a bracket too.
_SURELY = re.compile(r"""\s*(?:\[\s*)*\{\s*(?:["'}]|\w+\s*:)|\s*\[\s*\[\s*["\d-]""")
_PERHAPS = re.compile(r"\s*\[[\s\[]*(?:[]\"\d-]|null|true|false|NaN|$)")
# Round the values there may be comments, and the fences of a block that was copied from Markdown.
_GAP = re.compile(r"(?:[ \t\r\n]+|(?://|#)[^\r\n]*|/\*(?s:.*?)\*/|```\w*)*+")


def parse(file: BinaryIO, encoding: str) -> list[Any] | None:
    """Each value at the top of the file, or None if it is some other text."""
    file.seek(0)
    start, found = webencodings.decode(file.read(4096), encoding or "utf-8")
    start = start[_after_gap(start, 0) :]
    is_sure = _SURELY.match(start)
    if not (is_sure or _PERHAPS.match(start)):
        return None
    try:
        values = _values(_text(file, found))
    except InputError as error:
        if is_sure or (isinstance(error, _TooLargeError) and "\n[" not in start):
            raise
        return None
    # R prints a vector as [1] 3 4 5, and each part of that is JSON.
    return values if is_sure or all(isinstance(each, list) for each in values) else None


def _after_gap(text: str, place: int) -> int:
    return gap.end() if (gap := _GAP.match(text, place)) else place


class _TooLargeError(InputError):
    def __init__(self) -> None:
        limit = f"about {MAX_VALUES:,} values or {MAX_BYTES // 10**6} MB"
        super().__init__("file", f"This JSON has more than {limit}. Save it as CSV or Parquet.")


def _text(file: BinaryIO, encoding: Any) -> str:
    if file.seek(0, io.SEEK_END) > MAX_BYTES:
        raise _TooLargeError
    file.seek(0)
    try:
        text: str = webencodings.decode(file.read(), encoding, "strict")[0]
    except UnicodeError:
        raise undecodable(encoding.name) from None
    if text.count(",") + text.count("[") + 3 * text.count("{") > MAX_VALUES:
        raise _TooLargeError
    return text


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError("file", f"An object in this JSON has {quoted(key)} twice. Rename one.")
    return found


def _values(text: str) -> list[Any]:
    number = str.encode
    decoder = json.JSONDecoder(
        parse_float=number, parse_int=number, parse_constant=str, object_pairs_hook=_object
    )
    values: list[Any] = []
    end = 0
    try:
        while (end := _after_gap(text, end)) < len(text):
            value, end = decoder.raw_decode(text, end)
            values.append(value)
            if len(values) > MAX_VALUES:
                raise _TooLargeError
    except json.JSONDecodeError as error:
        raise InputError("file", _fault(error)) from None
    except RecursionError:
        raise InputError("file", "This JSON is nested too deeply to be a table.") from None
    return values


def _fault(error: json.JSONDecodeError) -> str:
    rest = error.doc[error.pos : error.pos + 200].strip()
    if not rest or error.msg.startswith("Unterminated"):
        return f"This JSON is cut short in line {error.lineno:,}. Copy or save all of it."
    mends = {
        "'": "JSON puts text in double quotation marks.",
        "]}": "JSON has no comma before a closing bracket.",
        "/#": "JSON has no comments among its values.",
        ",": "Put [ and ] round rows that have commas between them.",
    }
    mend = next((text for signs, text in mends.items() if rest[0] in signs), "")
    where = f"line {error.lineno:,}, character {error.colno:,}: {quoted(rest.splitlines()[0][:20])}"
    return f"This JSON has a fault at {where}. {mend}".strip()
