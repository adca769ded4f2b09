"""Spreadsheets: XLSX, XLS, XLSB and ODS."""

import datetime as dt
import io
import subprocess
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from typing import BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mathcore.errors import InputError, quoted
from mathcore.reading.layout import HEAD_ROWS, Row
from mathcore.reading.options import Options
from webapp.reading import trial
from webapp.reading.cells import Cells
from webapp.reading.grid import Grid, Prepare, batch_of
from webapp.reading.padding import padded, patterns_by_row

MAX_UNPACKED_BYTES = 800_000_000
_BATCH_CELLS = 500_000
_DAMAGE = (CalamineError, zipfile.BadZipFile, RuntimeError, ValueError, OSError)
_MEND = "Save the sheet as CSV, and use that."


class WorkbookGrid(Grid):
    def __init__(self, file: BinaryIO, options: Options) -> None:
        self._file = file
        with _damage():
            _check_size(file)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            self.sheets = [each.name for each in listed]
            if options.sheet and options.sheet not in self.sheets:
                known = ", ".join(map(quoted, self.sheets))
                raise InputError(
                    "sheet", f"No sheet is named {quoted(options.sheet)}. Use: {known}."
                )
            shown = [each.name for each in listed if each.visible == SheetVisibleEnum.Visible]
            names = [options.sheet] if options.sheet else shown or self.sheets
            self._sheet = _first_table(_loaded(book, name) for name in names)
            self.head = list(islice(self._rows(), int(options.skip or 0) + HEAD_ROWS))
        self.used = {"sheet": self._sheet.name}
        if len(self.sheets) > 1 and not options.sheet:
            self.notices = [f"Of {len(self.sheets)} sheets, {quoted(self._sheet.name)} is read."]

    def _rows(self) -> Iterator[Row]:
        """Text that is merged down a column, as a group's name is, stands in each of its rows."""
        if not (sheet := self._sheet).start:
            return
        merges = defaultdict(list)
        with suppress(MergedCellsNotSupported):
            for (top, left), (bottom, right) in sheet.merged_cell_ranges:
                if left == right and 0 <= left - sheet.start[1] < sheet.width:
                    merges[top].append((left - sheet.start[1], bottom))
        carried: dict[int, tuple[str, int]] = {}
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        patterns = patterns_by_row(self._file, sheet.name)
        for number, cells in enumerate(rows):
            row = list(map(_spelt, cells))
            for column, pattern in next(patterns, {}).items():
                place = column - sheet.start[1]
                numeric = 0 <= place < len(row) and not isinstance(cells[place], str)
                if numeric and row[place].isdigit():
                    row[place] = padded(row[place], pattern)
            for place, (text, bottom) in carried.items():
                if number <= bottom:
                    row[place] = row[place] or text
            for place, bottom in merges.get(number, ()):
                if isinstance(cells[place], str):
                    carried[place] = row[place], bottom
            yield row

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        rows = islice(self._rows(), start, None)
        with _damage():
            while some := list(islice(rows, _BATCH_CELLS // width)):
                start += len(some)
                self.done = min(start / self._sheet.height, 1)
                yield prepare(batch_of(some, width))


@contextmanager
def _damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except _DAMAGE:
        cause = "This is not a workbook that can be opened. It may be damaged or locked."
        raise InputError("file", f"{cause} {_MEND}") from None


def _loaded(book: CalamineWorkbook, name: str) -> CalamineSheet:
    with suppress(MergedCellsNotSupported):  # in ODS
        return book.get_sheet_by_name(name, load_merged_cells=True)
    return book.get_sheet_by_name(name, load_merged_cells=False)


def _first_table(sheets: Iterator[CalamineSheet]) -> CalamineSheet:
    """The first sheet that looks like data, not notes; failing that, the largest."""
    largest = None
    for sheet in sheets:
        rows = sheet.to_python(nrows=HEAD_ROWS)
        if sum(sum(cell != "" for cell in row) > 1 for row in rows) > 2:
            return sheet
        if largest is None or sheet.height * sheet.width > largest.height * largest.width:
            largest = sheet
    if largest is None:
        raise InputError("file", "This workbook has no sheet of cells.")
    return largest


def _spelt(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        if cell.is_integer() and abs(cell) < 1e18:
            return str(int(cell))
        # A fourth decimal shows that the point of 1.234 does not mark thousands.
        return (text := repr(cell)) + "0" * (text[-4:-3] == "." and 1 <= abs(cell) < 1000)
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, CellError):
        return cell.value
    return cell.isoformat() if isinstance(cell, dt.date | dt.time) else str(cell)


def _check_size(file: BinaryIO) -> None:
    """A workbook may take memory in proportion to what it holds, not to what it declares."""
    size = file.seek(0, io.SEEK_END)
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            size = sum(member.file_size for member in archive.infolist())
    if size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES // 10**6} MB"
        raise InputError("file", f"This workbook unpacks to more than {limit}. {_MEND}")
    command = [sys.executable, "-P", trial.__file__, str(size)]
    file.seek(0)
    status = subprocess.run(command, input=file.read(), capture_output=True, check=False).returncode
    if status == trial.DAMAGED:
        raise CalamineError
    if status:
        cause = f"A sheet spans more than {trial.MAX_CELLS:,} cells, or far more than it fills."
        raise InputError("file", f"{cause} Clear any stray cell far from the table. {_MEND}")
