"""Spreadsheets: XLSX, XLS, XLSB and ODS."""

import datetime as dt
import re
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import IO, BinaryIO
from xml.parsers import expat

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from mathcore.errors import InputError, quoted
from webapp.reading.grid import Batch, Grid, batch_of
from webapp.reading.layout import HEAD_ROWS, Row
from webapp.reading.options import Options

MAX_CELLS = 20_000_000
MAX_UNPACKED_BYTES = 800_000_000
_BATCH_CELLS = 500_000
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, expat.ExpatError, RuntimeError, EOFError)
_MEND = "Save the sheet as CSV, and use that."


class WorkbookGrid(Grid):
    def __init__(self, file: BinaryIO, options: Options) -> None:
        try:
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
            self._sheet = _first_table(
                book.get_sheet_by_name(name, load_merged_cells=False) for name in names
            )
        except InputError:
            raise
        except (*_DAMAGE, ValueError, OSError):
            cause = "This is not a workbook that can be opened. It may be damaged or locked."
            raise InputError("file", f"{cause} {_MEND}") from None
        self.used = {"sheet": self._sheet.name}
        self.head = list(islice(self._rows(), int(options.skip or 0) + HEAD_ROWS))
        if len(self.sheets) > 1 and not options.sheet:
            self.notices = [f"Of {len(self.sheets)} sheets, {quoted(self._sheet.name)} is read."]

    def _rows(self) -> Iterator[Row]:
        rows = self._sheet.iter_rows(preserve_errors=True) if self._sheet.height else ()
        return ([_spelt(cell) for cell in row] for row in rows)

    def batches(self, start: int, width: int) -> Iterator[Batch]:
        rows = islice(self._rows(), start, None)
        while some := list(islice(rows, _BATCH_CELLS // width)):
            start += len(some)
            self.done = min(start / self._sheet.height, 1)
            yield batch_of(some, width)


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
    """calamine holds a sheet as a full rectangle, so one far-off cell could take all memory."""
    if not zipfile.is_zipfile(file):
        return
    with zipfile.ZipFile(file) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            limit = f"{MAX_UNPACKED_BYTES // 10**6} MB"
            raise InputError("file", f"This workbook unpacks to more than {limit}. {_MEND}")
        for name in archive.namelist():
            extent = _ods_extent if name == "content.xml" else _xlsx_extent
            with archive.open(name) as member:
                if name.lower().endswith(".xml") and extent(member) > MAX_CELLS:
                    cause = f"A sheet spans more than {MAX_CELLS:,} cells."
                    raise InputError("file", f"{cause} Clear any stray cell far from the table.")


def _xlsx_extent(sheet: IO[bytes]) -> int:
    """The cells in the rectangle from A1 to the furthest values of an XLSX sheet."""
    rows = columns = 0
    carried = b""
    while block := sheet.read(1 << 22):
        block, carried = carried + block, block[-200:]
        found = re.findall(rb""" r=["']([A-Z]{1,7})(\d{1,10})["'][^<>/]*>""", block)
        if found:
            letters, numbers = map(set, zip(*found, strict=True))
            rows = max(rows, *map(int, numbers))
            for name in letters:
                columns = max(columns, sum((c - 64) * 26**n for n, c in enumerate(name[::-1])))
    return rows * columns


def _ods_extent(content: IO[bytes]) -> int:
    """The same for all sheets of an ODS file, in which one row or cell may stand for many."""
    total = row = column = rows = columns = 0

    def repeats(attributes: dict[str, str], of: str) -> int:
        text = attributes.get(f"table:number-{of}-repeated", "")
        return int(text[:20]) if text.isdecimal() else 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal total, row, column, rows, columns
        if tag == "table:table":
            total, row, rows, columns = total + rows * columns, 0, 0, 0
        elif tag == "table:table-row":
            row, column = row + repeats(attributes, "rows"), 0
        elif tag.endswith("table-cell"):
            column += repeats(attributes, "columns")
            if any(name.startswith("office:") for name in attributes):
                rows, columns = row, max(columns, column)

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.ParseFile(content)
    return total + rows * columns
