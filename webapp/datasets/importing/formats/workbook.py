"""Spreadsheets: XLSX, XLS, XLSB and ODS."""

import datetime as dt
import io
import re
import subprocess
import sys
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import islice
from typing import Any, BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mathcore.errors import InputError, counted, quoted, suggestion
from mathcore.reading.structure.layout import HEAD_ROWS, Layout, Row
from mathcore.reading.structure.options import Options
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.formats import sheet_xml, workbook_guard
from webapp.datasets.importing.formats.grid import IN_SECONDS, Grid, Prepare, batch_of, refusing

MAX_UNPACKED_BYTES = 800_000_000
_BATCH_CELLS = 500_000
_DAMAGE = (CalamineError, zipfile.BadZipFile, RuntimeError, ValueError, OSError)
_MEND = "Save the sheet as CSV, and use that."
_DAMAGED = f"This is not a workbook that can be opened. It may be damaged or locked. {_MEND}"
_ODS_DURATION = re.compile(r"(-?)PT([0-9]{1,9})H([0-9]{2})M([0-9]{2}(?:\.[0-9]+)?)S")
_LARGEST_EXACT = 2**53


class WorkbookGrid(Grid):
    def __init__(self, file: BinaryIO, options: Options) -> None:
        self._file = file
        self.notes: dict[int, list[str]] = {}
        self.pointed: dict[int, str] = {}
        with refusing(_DAMAGE, _DAMAGED):
            _check_size(file)
            file.seek(0)
            book = CalamineWorkbook.from_filelike(file)
            listed = [each for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
            self.sheets = [each.name for each in listed]
            if options.sheet and options.sheet not in self.sheets:
                mend = suggestion(options.sheet, self.sheets)
                raise InputError("sheet", f"No sheet is named {quoted(options.sheet)}. {mend}")
            shown = [each.name for each in listed if each.visible == SheetVisibleEnum.Visible]
            names = [options.sheet] if options.sheet else shown or self.sheets
            self._sheet = _first_table(_loaded(book, name) for name in names)
            head = islice(self._rows(), int(options.skip or 0) + HEAD_ROWS)
            self.head = [row for row, _ in head]
            self._hidden = self._filled_hidden_rows()
        self.used = {"sheet": self._sheet.name}
        self._skipped = self._hidden if options.hidden == "skip" else set()
        if len(self.sheets) > 1 and not options.sheet:
            self.notices = [f"Of {len(self.sheets)} sheets, {quoted(self._sheet.name)} is read."]

    def _filled_hidden_rows(self) -> set[int]:
        sheet = self._sheet
        hidden = sheet.end and sheet_xml.hidden_rows(self._file, sheet.name, sheet.end[0] + 1)
        if not hidden:
            return set()
        rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
        return {at for at, cells in enumerate(rows) if at in hidden and any(map(_spelt, cells))}

    def layout(self, options: Options) -> Layout:
        layout = super().layout(options)
        if hidden := sorted(number + 1 for number in self._hidden if number >= layout.start):
            self.used = {**self.used, "hidden": options.hidden or "keep"}
            where = f"{'row' if len(hidden) == 1 else 'the first is row'} {hidden[0]:,}"
            what = f"{counted(len(hidden), 'row')} that the sheet hides or filters out ({where})"
            kept = f"Kept: {what}. To leave out hidden rows, set the hidden option to skip."
            layout.notices.append(f"Left out: {what}." if self._skipped else kept)
        return layout

    def _rows(self) -> Iterator[tuple[Row, Sequence[object]]]:
        """Each row as text and as values.

        Text that is merged down a column, as a group's name is, stands in each of its rows.
        """
        if not (sheet := self._sheet).start:
            return
        merges = defaultdict(list)
        with suppress(MergedCellsNotSupported):
            for (top, left), (bottom, right) in sheet.merged_cell_ranges:
                if left == right and 0 <= left - sheet.start[1] < sheet.width:
                    merges[top].append((left - sheet.start[1], bottom))
        carried: dict[int, tuple[str, int]] = {}
        rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True)
        patterns = sheet_xml.patterns_by_row(self._file, sheet.name)
        for number, cells in enumerate(rows):
            row = list(map(_spelt, cells))
            for column, pattern in next(patterns, {}).items():
                place = column - sheet.start[1]
                if 0 <= place < len(row):
                    cells[place] = _formatted(cells[place], pattern)
                    row[place] = _spelt(cells[place])
            for place, (text, bottom) in carried.items():
                if number <= bottom:
                    row[place] = row[place] or text
            for place, bottom in merges.get(number, ()):
                if isinstance(cells[place], str):
                    carried[place] = row[place], bottom
            yield row, cells

    def batches(self, start: int, width: int, prepare: Prepare) -> Iterator[list[Cells]]:
        rows = self._data(start, width)
        with refusing(_DAMAGE, _DAMAGED):
            while some := list(islice(rows, _BATCH_CELLS // width)):
                start += len(some)
                self.done = min(start / self._sheet.height, 1)
                yield prepare(batch_of(some, width))

    def _data(self, start: int, width: int) -> Iterator[Row]:
        """Takes note of what the rows' values show and their text does not."""
        for number, (row, cells) in islice(enumerate(self._rows()), start, None):
            if number in self._skipped:
                continue
            for place, cell in enumerate(cells[:width]):
                if isinstance(cell, float | dt.timedelta):
                    if row[place][-4:-3] == ".":
                        self.pointed.setdefault(place, row[place])
                    if not isinstance(cell, float):
                        self.notes[place] = [IN_SECONDS]
            yield row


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


def _formatted(cell: object, pattern: str) -> object:
    if pattern != sheet_xml.DURATION:
        is_whole = not isinstance(cell, str) and _spelt(cell).isdigit()
        return sheet_xml.with_leading_zeros(_spelt(cell), pattern) if is_whole else cell
    # calamine gives a time of day, or in ODS text if it is no such time.
    if isinstance(cell, dt.time):
        return dt.datetime.combine(dt.date.min, cell) - dt.datetime.min
    if isinstance(cell, str) and (found := _ODS_DURATION.fullmatch(cell)):
        hours, minutes, seconds = (float(found[1] + part) for part in found.groups()[1:])
        return dt.timedelta(hours=hours, minutes=minutes, seconds=seconds)
    return cell


def _spelt(cell: object) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, dt.timedelta):
        cell = cell.total_seconds()
    if isinstance(cell, float):
        # A spreadsheet shows and compares 15 digits, so that 0.1 + 0.2 is 0.3. A longer whole
        # number that is exact may be an identifier.
        if cell.is_integer() and abs(cell) <= _LARGEST_EXACT:
            return str(int(cell))
        text = f"{cell:.15g}"
        return f"{Decimal(text):f}" if 1e-9 <= abs(cell) < 1e18 and "e" in text else text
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
    command = [sys.executable, "-P", workbook_guard.__file__, str(size)]
    file.seek(0)
    status = subprocess.run(command, input=file.read(), capture_output=True, check=False).returncode
    if status == workbook_guard.DAMAGED:
        raise CalamineError
    if status:
        most = workbook_guard.MAX_CELLS
        cause = f"A sheet spans more than {most:,} cells, or far more than it fills."
        raise InputError("file", f"{cause} Clear any stray cell far from the table. {_MEND}")
