"""A text file as chunks of whole lines in UTF-8, which can be parsed side by side."""

import codecs
import io
from collections.abc import Iterable, Iterator
from functools import partial
from typing import BinaryIO, TextIO

import numpy as np

from mathcore.errors import InputError

LONGEST_LINE = 4 << 20
_LINES_IN_A_CELL = 200  # how far back to look for the end of a row


def chunks_of(file: BinaryIO, encoding: str, size: int) -> Iterator[bytes]:
    """From where the file stands. Lines keep their endings, and UTF-8 is not checked here."""
    pieces: Iterator[bytes] = iter(partial(file.read, size), b"")
    if encoding != "utf-8":
        pieces = map(str.encode, codecs.iterdecode(pieces, encoding))
    rest = b""
    for piece in pieces:
        room = LONGEST_LINE - (len(rest) - _line_start(rest, len(rest)))  # for the open line
        if len(piece) > room and not _line_start(piece, room + 1):
            raise InputError("file", f"A line is over {LONGEST_LINE >> 20} MB long. Is it a table?")
        # A final CR may be half of a CRLF.
        if end := _line_start(piece, len(piece) - piece.endswith(b"\r")):
            end = _row_end(piece, end, rest.count(b'"'))
            yield b"".join([rest, memoryview(piece)[:end]])
            rest = b""
        rest += piece[end:]
    if rest:
        yield rest


def _line_start(piece: bytes, before: int) -> int:
    feed = piece.rfind(b"\n", 0, before)
    return max(feed, piece.rfind(b"\r", feed + 1, before)) + 1


def _row_end(piece: bytes, end: int, quotes: int) -> int:
    """The last line break outside quotation marks, if one is near. Any other only costs time."""
    if b'"' in piece:
        quotes += int(np.count_nonzero(np.frombuffer(piece, np.uint8, end) == ord('"')))
    start = end
    for _ in range(_LINES_IN_A_CELL):
        if quotes % 2 == 0:
            return start or end
        earlier = _line_start(piece, max(piece.rfind(b'"', 0, start), 0))
        quotes -= piece.count(b'"', earlier, start)
        start = earlier
    return end


def as_text(chunk: bytes) -> TextIO:
    """Every line of it ends in a line feed."""
    return io.TextIOWrapper(io.BytesIO(chunk), "utf-8")


class Lines(Iterator[str]):
    """Chunks read a line at a time, for as long as the caller needs."""

    def __init__(self, chunks: Iterable[bytes]) -> None:
        self._chunks = iter(chunks)
        self._text = as_text(b"")
        self.count = 0

    def __next__(self) -> str:
        while not (line := self._text.readline()):
            self._text = as_text(next(self._chunks))
        self.count += 1
        return line

    def rest(self) -> bytes:
        """What is left of the chunk that the last line came from."""
        return self._text.read().encode()
