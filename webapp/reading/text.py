"""CSV, TSV and space-aligned text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import BinaryIO, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import webencodings

from mathcore.errors import InputError, quoted
from webapp.reading.cells import tidy
from webapp.reading.delimiters import CHARACTERS, find_delimiter, gutters, is_datum, split
from webapp.reading.grid import Batch, Grid, batch_of
from webapp.reading.layout import HEAD_ROWS, Row, is_value
from webapp.reading.options import CHOICES, Options, Question, UnsettledError, counted
from webapp.reading.vectors import Bytes, Texts, is_repetitive

CHUNK_CHARACTERS = 1 << 23
LONGEST_LINE = 1 << 22
_PIECES = 128
_BLOCK_BYTES = 1 << 22
_SHORTEST_FOR_ARROW = 2000


class TextGrid(Grid):
    def __init__(self, file: BinaryIO, options: Options) -> None:
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        # A byte-order mark outranks the label, as in a browser.
        self._encoding = webencodings.decode(file.read(4), options.encoding or "utf-8")[1]
        skip = int(options.skip or 0)
        with self._text() as text:
            lines = _opening(text, skip + HEAD_ROWS)
        if "\0" in "".join(lines)[:4]:
            raise self._undecodable()
        declared = re.fullmatch(r'"?sep=(.)"?\s*', lines[0]) if lines else None
        named = [name for name, mark in CHARACTERS.items() if declared and mark == declared[1]]
        with _csv_errors():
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

    @contextmanager
    def _text(self) -> Iterator[TextIO]:
        self._file.seek(0)
        text = io.TextIOWrapper(self._file, self._encoding.codec_info.name, errors="strict")
        try:
            if text.read(1) != "\ufeff":
                text.seek(0)
            yield text
        except UnicodeError:
            raise self._undecodable() from None
        finally:
            if not self._file.closed:
                text.detach()

    def _undecodable(self) -> UnsettledError:
        text = f"The file is not {self._encoding.name.upper()} text. Which encoding is it in?"
        return UnsettledError(Question("encoding", text, [*CHOICES["encoding"]]))

    def batches(self, start: int, width: int) -> Iterator[Batch]:
        batches = self._parsed(start, width)
        return _one_ahead(batches) if self._size > CHUNK_CHARACTERS else batches

    def _parsed(self, start: int, width: int) -> Iterator[Batch]:
        self._short: list[int] = []
        self._types: dict[str, object] = {}
        with self._text() as text, _csv_errors():
            self._line = 0
            rows = split(self._counted(_lines(text)), self._delimiter)
            if self._listed:
                cells: Iterator[str] = chain.from_iterable(
                    row or [""] for row in islice(rows, self._skip, None)
                )
                cells = islice(cells, start - self._skip, None)
                while some := list(islice(cells, CHUNK_CHARACTERS // 8)):
                    yield [pa.array(some, pa.string())]
                return
            for _ in islice(rows, start):
                pass
            while chunk := _chunk(text):
                self.done = self._file.tell() / self._size
                yield self._quickly(chunk, width) or self._carefully(chunk.decode(), text, width)

    def _counted(self, lines: Iterator[str]) -> Iterator[str]:
        for line in lines:
            self._line += 1
            yield line

    def _quickly(self, chunk: bytes, width: int) -> Batch | None:
        """Arrow's parser, for a chunk of whole rows that are all regular."""
        if len(chunk) < _SHORTEST_FOR_ARROW or self._delimiter == "aligned":
            return None
        mark = CHARACTERS.get(self._delimiter, " " if self._delimiter == "space" else "\x1f")
        quotes = b'"' in chunk
        if self._delimiter == "space" and quotes:
            # Runs of spaces cannot be closed up here, since some may be inside quotes.
            if any(gap in b"\n%b\n" % chunk for gap in (b"  ", b"\t", b"\n ", b" \n")):
                return None
        elif self._delimiter == "space":
            single = pc.replace_substring_regex(chunk, "[ \t]+", " ")
            chunk = pc.replace_substring_regex(single, "(?m)^ | $", "").as_py()
        data = np.frombuffer(chunk, np.uint8)
        if quotes and not _is_well_quoted(data, mark):
            return None
        types = self._types or {str(place): pa.string() for place in range(width)}
        # Without quotes a line break always ends a row, so threads can take a block each.
        shared = not quotes and len(data) > _BLOCK_BYTES
        block = _BLOCK_BYTES if shared else len(data) + 1
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(pa.py_buffer(data)),
                pyarrow.csv.ReadOptions(
                    use_threads=shared, block_size=block, column_names=list(types)
                ),
                pyarrow.csv.ParseOptions(
                    delimiter=mark, newlines_in_values=quotes, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(check_utf8=False, column_types=types),
            )
        except pa.ArrowInvalid:
            return None
        self._line += int(np.count_nonzero(data == ord("\n"))) if quotes else table.num_rows
        batch = [each.chunk(0) for each in table.combine_chunks().columns]
        self._types = self._types or dict(zip(types, map(_cheapest_type, batch), strict=True))
        return batch

    def _carefully(self, chunk: str, text: TextIO, width: int) -> Batch:
        """Python's parser, which reads past the chunk to finish a row and allows short ones."""
        lines = io.StringIO(chunk).readlines()
        if self._cuts:
            self._check_alignment(lines)
        last = self._line + len(lines)
        ended: list[bool] = []
        source = chain(self._counted(chain(lines, _lines(text))), _note_the_end(ended))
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


def _cheapest_type(column: Texts) -> object:
    """Arrow lists a column's distinct values at almost no cost while it parses."""
    return pa.dictionary(pa.int32(), pa.string()) if is_repetitive(column) else pa.string()


def _one_ahead(batches: Iterator[Batch]) -> Iterator[Batch]:
    """Parses each batch on a second thread while the one before it is examined."""
    with ThreadPoolExecutor(1) as thread:
        coming = thread.submit(lambda: next(batches, []))
        while batch := coming.result():
            coming = thread.submit(lambda: next(batches, []))
            yield batch


def _chunk(text: TextIO) -> bytes:
    """The next whole lines, as UTF-8. Small pieces are recoded within the processor's cache."""
    pieces = [text.read(CHUNK_CHARACTERS // _PIECES).encode() for _ in range(_PIECES)]
    return b"".join([*pieces, next(_lines(text), "").encode()])


def _lines(text: TextIO) -> Iterator[str]:
    while line := text.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise InputError("file", f"A line has over {LONGEST_LINE:,} characters. Is it a table?")
        yield line


def _opening(text: TextIO, count: int) -> list[str]:
    lines, size = [], 0
    for line in islice(_lines(text), count):
        lines.append(line)
        if (size := size + len(line)) > LONGEST_LINE:
            break
    return lines


def _note_the_end(ended: list[bool]) -> Iterator[str]:
    ended.append(True)
    yield from ()


def _is_well_quoted(data: Bytes, mark: str) -> bool:
    """Whether quotation marks come in pairs, each round a whole cell or doubled inside one."""
    quotes = np.flatnonzero(data == ord('"'))
    outside = data.take(quotes[::2] - 1, mode="clip"), data.take(quotes[1::2] + 1, mode="clip")
    stray = b"".join(map(bytes, outside)).translate(None, f'{mark}\n"'.encode())
    return len(quotes) % 2 == 0 and not stray


def _is_lone_list(head: Sequence[Row]) -> bool:
    """Whether the file is one row of numbers, to be stood up as a column."""
    rows = [row for row in head if any(map(tidy, row))]
    if len(rows) != 1 or len(rows[0]) < 2 or len(head) >= HEAD_ROWS:
        return False
    return all(is_datum(tidy(cell)) for cell in rows[0][:HEAD_ROWS])


@contextmanager
def _csv_errors() -> Iterator[None]:
    try:
        yield
    except csv.Error:
        cause = f"A cell has over {csv.field_size_limit():,} characters."
        raise InputError("file", f"{cause} Look for a quotation mark left open.") from None
