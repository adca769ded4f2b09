r"""Quotation marks inside quoted cells: "" in standard CSV, and \" from Spark and MySQL."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from webapp.datasets.importing.formats.chunks import Lines

_ESCAPE = re.compile(rb'\\(["\\])')


def is_standard(lines: Iterable[str], mark: str) -> bool:
    """Whether every quoted cell closes, and a delimiter or the end of its line follows."""
    try:
        list(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def needs_backslashes(lines: Sequence[str], mark: str) -> bool:
    """Whether these rows make sense only if a backslash escapes a quotation mark."""
    if not any('\\"' in line for line in lines) or is_standard(lines, mark):
        return False
    return is_standard(Lines(standardised(["".join(lines).encode()], mark)), mark)


def standardised(chunks: Iterable[bytes], mark: str) -> Iterator[bytes]:
    """Undoes backslashes inside quoted cells alone. Outside them, they are part of the value."""
    start = rf"(?<![^\r\n{re.escape(mark)}]) *+"
    cell = re.compile(rf'(?s)({start}"(?:[^"\\]++|\\.|"")*+)("?)'.encode())
    undone = partial(_ESCAPE.sub, lambda found: found[1].replace(b'"', b'""'))
    opening = b""  # stands in for the mark of a cell that began in an earlier chunk
    for chunk in chunks:
        # Between cells, a cell, its closing mark, between cells, and so on.
        parts = cell.split(opening + chunk)
        parts[1::3] = (undone(each) if b"\\" in each else each for each in parts[1::3])
        yield b"".join(parts).removeprefix(opening)
        opening = b'"' if len(parts) > 1 and not parts[-2] else b""
