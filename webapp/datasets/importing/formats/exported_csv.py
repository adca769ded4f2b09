"""A CSV file that this site wrote. Nothing about it has to be worked out."""

import io
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import InputError
from mathcore.reading.structure.options import MAX_COLUMNS
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.formats.arrow_csv import read_columns
from webapp.datasets.importing.formats.chunks import LONGEST_LINE
from webapp.datasets.importing.formats.grid import Grid, Prepare, prefetched
from webapp.render import csv_dialect


class ExportedCsvGrid(Grid):
    def __init__(self, file: BinaryIO, names: Sequence[str], texts: Sequence[bool]) -> None:
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        self.names = _unguarded(pa.array(names)).to_pylist()
        self.kinds = ["text" if is_text else "" for is_text in texts]

    @classmethod
    def of(cls, file: BinaryIO) -> "ExportedCsvGrid | None":
        size = file.seek(0, io.SEEK_END)
        file.seek(max(size - 1, 0))
        closed = file.read(1) == b"\n"
        file.seek(0)
        start = file.read(LONGEST_LINE)
        whole = len(start) == size
        try:
            text = start.decode(errors="strict" if whole else "ignore")
        except UnicodeError:
            return None
        found = csv_dialect.recognised(text, whole, closed)
        return cls(file, *found) if found and len(found[0]) <= MAX_COLUMNS else None

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        def prepared(numbered: tuple[int, bytes]) -> list[Cells]:
            # Arrow's parser alone keeps a carriage return inside a cell as it is.
            number, chunk = numbered
            columns = read_columns(chunk, ",", [pa.string()] * width)
            pairs = zip(columns if number else [c[1:] for c in columns], self.kinds, strict=True)
            return prepare([_unguarded(column) if kind else column for column, kind in pairs])

        try:
            with closing(prefetched(prepared, enumerate(self._whole_rows()))) as batches:
                yield from (cells for _, cells in batches if len(cells[0]))
        except (pa.ArrowInvalid, UnicodeError):
            cause = "This CSV file came from this site, but was since cut short or changed."
            mend = "Download it again, or open it in a spreadsheet and save it."
            raise InputError("file", f"{cause} {mend}") from None

    def _whole_rows(self) -> Iterator[bytes]:
        self._file.seek(0)
        rest = b""
        while len(rest) <= 2 * LONGEST_LINE and (piece := self._file.read(LONGEST_LINE)):
            self.done = self._file.tell() / self._size
            if end := _last_row_end(rest := rest + piece):
                yield rest[:end]
                rest = rest[end:]
        if len(rest) > 2 * LONGEST_LINE or rest.count(b'"') % 2:
            raise pa.ArrowInvalid
        yield from filter(None, [rest])


def _last_row_end(chunk: bytes) -> int:
    end, quotes = len(chunk), chunk.count(b'"')
    while (feed := chunk.rfind(b"\n", 0, end)) >= 0:
        quotes -= chunk.count(b'"', feed, end)
        if quotes % 2 == 0:
            break
        end = feed
    return feed + 1


def _unguarded(texts: Any) -> Any:
    if not pc.starts_with(texts, "'").true_count:
        return texts
    return pc.replace_substring_regex(texts, f"^'{csv_dialect.FORMULA}", r"\1")
