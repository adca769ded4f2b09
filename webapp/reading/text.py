"""CSV, TSV and space-aligned text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import BinaryIO

import pyarrow as pa
import webencodings

from mathcore.errors import InputError, quoted
from webapp.reading import regular
from webapp.reading.ahead import ahead
from webapp.reading.cells import Cells, tidy
from webapp.reading.chunks import LONGEST_LINE_MB, Lines, as_text, chunks_of
from webapp.reading.delimiters import (
    CHARACTERS,
    find_delimiter,
    gutters,
    is_datum,
    split,
    with_doubled_quotes,
)
from webapp.reading.grid import Batch, Grid, Prepare, batch_of
from webapp.reading.layout import HEAD_ROWS, Row, is_value
from webapp.reading.options import CHOICES, Options, Question, UnsettledError, counted

CHUNK_BYTES = 1 << 22
_HEAD_BYTES = 1 << 16


class TextGrid(Grid):
    def __init__(self, file: BinaryIO, options: Options) -> None:
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        # A byte-order mark outranks the label, as in a browser.
        self._encoding = webencodings.decode(file.read(4), options.encoding or "utf-8")[1]
        skip = int(options.skip or 0)
        with self._text_errors():
            lines = _opening(Lines(self._chunks(_HEAD_BYTES)), skip + HEAD_ROWS)
        if "\0" in "".join(lines)[:4]:
            raise self._undecodable()
        declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
        named = [name for name, mark in CHARACTERS.items() if declared and mark == declared[1]]
        with self._text_errors():
            self._delimiter = options.delimiter or (named or [find_delimiter(lines[skip:])])[0]
            self._cuts = gutters(lines[skip:]) if self._delimiter == "aligned" else []
            self.head = list(split(lines, self._delimiter, self._cuts))
        if declared:
            self.head[0] = []
        self.used = {"encoding": self._encoding.name, "delimiter": self._delimiter}
        self._listed = self._delimiter == "list" or (
            options.header != "yes" and _is_lone_list(self.head)
        )
        if self._listed:
            rows = self.head[skip:]
            self.head[skip:] = [[cell] for row in rows for cell in row[:HEAD_ROWS] or [""]][
                :HEAD_ROWS
            ]
        if self._delimiter == "list":
            self.notices = ["The values are read as one list, line after line."]
        self._skip = skip

    def _chunks(self, size: int) -> Iterator[bytes]:
        self._file.seek(0)
        chunks = chunks_of(self._file, self._encoding.codec_info.name, size)
        return chain([next(chunks, b"").removeprefix("\ufeff".encode())], chunks)

    @contextmanager
    def _text_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise self._undecodable() from None
        except csv.Error:
            cause = f"A cell has over {csv.field_size_limit():,} characters."
            raise InputError("file", f"{cause} Look for a quotation mark left open.") from None

    def _undecodable(self) -> UnsettledError:
        text = f"The file is not {self._encoding.name.upper()} text. Which encoding is it in?"
        return UnsettledError(Question("encoding", text, [*CHOICES["encoding"]]))

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        self._short: list[int] = []
        with self._text_errors():
            chunks = self._chunks(CHUNK_BYTES)
            lines = Lines(chunks)
            rows = split(lines, self._delimiter)
            if self._listed:
                cells: Iterator[str] = chain.from_iterable(
                    row or [""] for row in islice(rows, self._skip, None)
                )
                cells = islice(cells, start - self._skip, None)
                while some := list(islice(cells, CHUNK_BYTES // 8)):
                    yield prepare([pa.array(some, pa.string())])
                return
            for _ in islice(rows, start):
                pass
            self._line = lines.count
            for batch in self._parsed(lines.rest(), chunks, width, prepare):
                self.done = self._file.tell() / self._size
                yield batch

    def _parsed(
        self, first: bytes, chunks: Iterator[bytes], width: int, prepare: Prepare
    ) -> Iterator[list[Cells]]:
        types = regular.cheapest_types(first, self._delimiter, width)

        def quickly(chunk: bytes) -> tuple[list[Cells], int]:
            parsed = regular.parse(chunk, self._delimiter, types)
            return (prepare(parsed.batch), parsed.lines) if parsed else ([], 0)

        tried = ahead(quickly, filter(None, chain([first], chunks)))
        later = Lines(chunk for chunk, _ in tried)
        for chunk, (cells, lines) in tried:
            if cells:
                self._line += lines
                yield cells
                continue
            while chunk:
                yield prepare(self._carefully(list(as_text(chunk)), later, width))
                chunk = later.rest()

    def _counted(self, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            self._line += 1
            yield line

    def _carefully(self, lines: Sequence[str], later: Lines, width: int) -> Batch:
        """Python's parser, which reads on into `later` to finish a row, and allows short ones."""
        if self._cuts:
            self._check_alignment(lines)
        last = self._line + len(lines)
        ended: list[bool] = []
        source = chain(self._counted(chain(lines, later)), _note_the_end(ended))
        rows = []
        opened = self._line + 1
        for row in split(source, self._delimiter, self._cuts):
            if ended:
                cause = f"A quotation mark on line {opened:,} is never closed."
                raise InputError("file", f"{cause} Close it, or remove it.")
            if opened < self._line <= last and self._delimiter in CHARACTERS:
                self._check_closing(lines[opened - last - 1 : self._line - last or None], opened)
            if len(row) != width:
                self._check_length(row, width, opened)
            rows.append(row)
            opened = self._line + 1
            if self._line >= last:
                break
        return batch_of(rows, width)

    def _check_closing(self, lines: Sequence[str], opened: int) -> None:
        """A stray quotation mark swallows the rows up to the next one, which opens a cell."""
        mark = CHARACTERS[self._delimiter]
        lines = [with_doubled_quotes(line, mark) for line in lines]
        try:
            next(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True))
        except csv.Error:
            cause = f"A quotation mark on line {opened:,} is still open on line {self._line:,}."
            raise InputError("file", f"{cause} Close it, or remove it.") from None

    def _check_length(self, row: Row, width: int, line: int) -> None:
        filled = sum(bool(tidy(cell)) for cell in row)
        figures = any(map(is_value, row))
        # Between spaces, nothing shows which cell of a short row is the empty one.
        if any(map(tidy, row[width:])) or (self._delimiter == "space" and figures):
            cause = f"Line {line:,} has {counted(len(row), 'cell')}, but the table has {width}"
            mend = "Put quotes round any cell that holds the delimiter, or choose another one."
            if len(row) < width:
                mend = "Write NA for each missing value."
            raise InputError("delimiter", f"{cause}: {quoted(' '.join(row))}. {mend}")
        if len(row) < width and (filled > 1 or figures):
            first, count = self._short or (line, 0)
            self._short = [first, count + 1]
            cause = f"Cells are lacking in {counted(count + 1, 'row')}, first on line {first:,}"
            self.notices = [f"{cause}. The last columns are read as missing there."]

    def _check_alignment(self, lines: Sequence[str]) -> None:
        for number, line in enumerate(lines, self._line + 1):
            if any(re.fullmatch(r"\S\S", line[cut - 1 : cut + 1]) for cut in self._cuts):
                cause = f"Line {number:,} does not line up with the columns above it."
                raise InputError("delimiter", f"{cause} Align it, or choose another delimiter.")


def _opening(lines: Lines, count: int) -> list[str]:
    found, size = [], 0
    for line in islice(lines, count):
        found.append(line)
        if (size := size + len(line)) > LONGEST_LINE_MB << 20:
            break
    return found


def _note_the_end(ended: list[bool]) -> Iterator[str]:
    ended.append(True)
    yield from ()


def _is_lone_list(head: Sequence[Row]) -> bool:
    """Whether the file is one row of numbers, to be stood up as a column."""
    rows = [row for row in head if any(map(tidy, row))]
    if len(rows) != 1 or len(rows[0]) < 2 or len(head) >= HEAD_ROWS:
        return False
    return all(is_datum(tidy(cell)) for cell in rows[0][:HEAD_ROWS])
