"""CSV, TSV and space-aligned text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import chain, islice
from typing import BinaryIO

import pyarrow as pa
import webencodings

from mathcore.errors import InputError, counted, quoted
from mathcore.reading.structure.delimiters import (
    CHARACTERS,
    find_delimiter,
    gutters,
    spaced_headings,
    split,
)
from mathcore.reading.structure.layout import HEAD_ROWS, Row, is_text, is_value
from mathcore.reading.structure.options import CHOICES, AmbiguousFileError, Options, Question
from mathcore.reading.values.cells import strip_cell
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.formats import arrow_csv
from webapp.datasets.importing.formats.chunks import LONGEST_LINE, Lines, as_text, chunks_of
from webapp.datasets.importing.formats.grid import (
    Batch,
    Grid,
    Prepare,
    batch_of,
    prefetched,
    undecodable,
)

CHUNK_BYTES = 1 << 22
_HEAD_BYTES = 1 << 16
_ESCAPE = re.compile(rb'\\(["\\])')


class TextGrid(Grid):
    def __init__(self, file: BinaryIO, options: Options) -> None:
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        # A byte-order mark outranks the label, as in a browser.
        self._encoding = webencodings.decode(file.read(4), options.encoding or "utf-8")[1]
        self._skip = skip = int(options.skip or 0)
        self._quotes = ""  # until it is known how a cell holds a quotation mark
        lines = self._opening()
        if "\0" in "".join(lines)[:4]:
            raise undecodable(self._encoding.name)
        declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
        named = [name for name, each in CHARACTERS.items() if declared and each == declared[1]]
        with self._text_errors():
            self._delimiter = options.delimiter or (named or [find_delimiter(lines[skip:])])[0]
            self._cuts = gutters(lines[skip:]) if self._delimiter == "aligned" else []
            if mark := CHARACTERS.get(self._delimiter):
                self._quotes = options.quotes or "backslash" * _uses_backslashes(lines[skip:], mark)
            if self._quotes == "backslash":
                lines = self._opening()
            self.head = list(split(lines, self._delimiter, self._cuts))
        if self._delimiter == "space" and (names := spaced_headings(lines[skip:])):
            self.head[skip] = names
        if declared:
            self.head[0] = []
        encoding = self._encoding.name
        self.used = {"encoding": encoding, "delimiter": self._delimiter, "quotes": self._quotes}
        is_lone = options.header != "yes" and _is_lone_list(self.head)
        self._listed = self._delimiter == "list" or is_lone
        if self._listed:
            cells = (cell for row in self.head[skip:] for cell in row or [""])
            self.head[skip:] = [[cell] for cell in islice(cells, HEAD_ROWS)]
        if self._delimiter == "list":
            self.notices = ["The values are read as one list, line after line."]

    def _opening(self) -> list[str]:
        found, size = [], 0
        with self._text_errors():
            for line in islice(Lines(self._chunks(_HEAD_BYTES)), self._skip + HEAD_ROWS):
                found.append(line)
                if (size := size + len(line)) > LONGEST_LINE:
                    break
        return found

    def _chunks(self, size: int) -> Iterator[bytes]:
        self._file.seek(0)
        chunks = chunks_of(self._file, self._encoding.codec_info.name, size)
        chunks = chain([next(chunks, b"").removeprefix("\ufeff".encode())], chunks)
        if self._quotes == "backslash":
            return _standardised(chunks, CHARACTERS[self._delimiter])
        return chunks

    @contextmanager
    def _text_errors(self) -> Iterator[None]:
        try:
            yield
        except UnicodeError:
            raise undecodable(self._encoding.name) from None
        except csv.Error:
            cause = f"A cell has over {csv.field_size_limit():,} characters."
            raise InputError("file", f"{cause} Look for a quotation mark left open.") from None

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        self._short: list[int] = []
        with self._text_errors():
            chunks = self._chunks(CHUNK_BYTES)
            lines = Lines(chunks)
            rows = split(lines, self._delimiter)
            if self._listed:
                listed = (cell for row in islice(rows, self._skip, None) for cell in row or [""])
                cells = islice(listed, start - self._skip, None)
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
        types = arrow_csv.cheapest_types(first, self._delimiter, width)

        def quickly(chunk: bytes) -> tuple[list[Cells], int]:
            batch, lines = arrow_csv.parse(chunk, self._delimiter, types) or ([], 0)
            return prepare(batch), lines

        with closing(prefetched(quickly, filter(None, chain([first], chunks)))) as tried:
            later = Lines(chunk for chunk, _ in tried)
            for chunk, (cells, lines) in tried:
                if cells:
                    self._line += lines
                    yield cells
                    continue
                while chunk:
                    yield prepare(self._carefully(list(as_text(chunk)), later, width))
                    chunk = later.rest()

    def _carefully(self, lines: Sequence[str], later: Lines, width: int) -> Batch:
        """Python's parser, which reads on into `later` to finish a row, and allows short ones."""
        if self._cuts:
            self._check_alignment(lines)
        last = self._line + len(lines)
        taken: list[str] = []
        rows = []
        for row in split(_noting(chain(lines, later), taken), self._delimiter, self._cuts):
            if len(taken) > 1 or '\\"' in taken[0]:
                self._check_quotes(taken)
            if len(row) != width:
                self._check_length(row, width, self._line + 1)
            rows.append(row)
            self._line += len(taken)
            taken.clear()
            if self._line >= last:
                break
        return batch_of(rows, width)

    def _check_quotes(self, row: Sequence[str]) -> None:
        """A stray quotation mark swallows the lines up to the next one, which opens a cell."""
        mark, opened = CHARACTERS.get(self._delimiter), self._line + 1
        if row[-1] and (not mark or _is_standard(row, mark)):
            return
        # Read as standard, a row with \" may have run on into others, or ended inside a cell.
        tries = (row, row[:1], [*row, '"']) if not self._quotes else ()
        if mark and any(_uses_backslashes(each, mark) for each in tries):
            cause = f'Line {opened:,} has \\" in a quoted cell.'
            text = f"{cause} How does a cell hold a quotation mark?"
            raise AmbiguousFileError(Question("quotes", text, [*CHOICES["quotes"]]))
        if len(row) > 1:
            fate = f"still open on line {self._line + len(row):,}" if row[-1] else "never closed"
            cause = f"A quotation mark on line {opened:,} is {fate}."
            raise InputError("file", f"{cause} Close it, or remove it.")

    def _check_length(self, row: Row, width: int, line: int) -> None:
        filled = sum(bool(strip_cell(cell)) for cell in row)
        figures = any(map(is_value, row))
        # Between spaces, nothing shows which cell of a short row is the empty one.
        if any(map(strip_cell, row[width:])) or (self._delimiter == "space" and figures):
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


def _noting(lines: Iterator[str], taken: list[str]) -> Iterator[str]:
    """Lists each line in `taken` as it goes, and then an empty one if more are asked for."""
    for line in lines:
        taken.append(line)
        yield line
    taken.append("")


def _is_lone_list(head: Sequence[Row]) -> bool:
    """Whether the file is one row of numbers, to be stood up as a column."""
    rows = [row for row in head if any(map(strip_cell, row))]
    if len(rows) != 1 or len(rows[0]) < 2 or len(head) >= HEAD_ROWS:
        return False
    return not any(is_text(strip_cell(cell)) for cell in rows[0][:HEAD_ROWS])


def _is_standard(lines: Iterable[str], mark: str) -> bool:
    """Whether every quoted cell closes, and a delimiter or the end of its line follows."""
    try:
        list(csv.reader(lines, delimiter=mark, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def _uses_backslashes(lines: Sequence[str], mark: str) -> bool:
    r"""Whether these rows make sense only with \" for a quotation mark, as Spark and MySQL have."""
    if not any('\\"' in line for line in lines) or _is_standard(lines, mark):
        return False
    return _is_standard(Lines(_standardised(["".join(lines).encode()], mark)), mark)


def _standardised(chunks: Iterable[bytes], mark: str) -> Iterator[bytes]:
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
