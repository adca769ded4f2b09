"""What calamine does not give: hidden rows, and formats that change what a value means.

Those formats add leading zeros, as in the postcode 02134, or show a time as a duration. All are
read from the XML of XLSX and ODS.
"""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from itertools import repeat
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, fromstring, iterparse

Patterns = dict[int, str]  # by column from 0, with a 0 for each digit: 00000-0000
DURATION = "duration"  # in place of such a pattern

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
_NAMED = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
_ROW = re.compile(rb"<(?:\w{1,20}:)?row\b([^<>]*+)>")
_HIDDEN = re.compile(rb"""\shidden=["'](?:1|true)""")
_ROW_NUMBER = re.compile(rb"""\sr=["']([0-9]{1,9})""")
# In a format code: an escape, a quoted mark, a tag such as [Red] or [<=999], or later sections.
_DRESSING = re.compile(r'\\|"(0|[- ]*)"|\[[^>=].*?]|;.*')
_MOST_COLUMNS = 16_384  # in a sheet
_LONGEST_PATTERN = 40


def with_leading_zeros(digits: str, pattern: str) -> str:
    """A whole number as a format with this pattern shows it.

    >>> with_leading_zeros("21340001", "00000-0000")
    '02134-0001'
    """
    digits = digits.zfill(places := pattern.count("0"))
    return digits[:-places] + pattern.replace("0", "{}").format(*digits[-places:])


def patterns_by_row(file: BinaryIO, sheet: str) -> Iterator[Patterns]:
    """From the sheet's first row. It ends at once if the workbook has no such format."""
    with _opened(file) as archive:
        if archive and "xl/workbook.xml" in archive.namelist():
            yield from _in_xlsx(archive, sheet)
        elif archive:
            yield from _in_ods(archive, sheet)


def hidden_rows(file: BinaryIO, sheet: str, count: int) -> set[int]:
    """Which of the first `count` rows, from 0, are hidden by hand, by an outline or by a filter."""
    with _opened(file) as archive:
        if archive and "xl/workbook.xml" in archive.namelist():
            return set(_hidden_in_xlsx(archive, sheet))
        if archive and any(b"visibility=" in each for each in _pieces(archive, "content.xml")):
            return set(_hidden_in_ods(archive, sheet, count))
    return set()


@contextmanager
def _opened(file: BinaryIO) -> Iterator[zipfile.ZipFile | None]:
    # calamine forgives XML that this parser does not. The values then stand as they are.
    with (
        suppress(ParseError, LookupError, ValueError),
        zipfile.ZipFile(file) if zipfile.is_zipfile(file) else nullcontext() as archive,
    ):
        yield archive


def _pieces(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """A part's XML, cut between tags. To search it so is many times faster than to parse it."""
    rest = b""
    with archive.open(part) as xml:
        for piece in iter(partial(xml.read, 1 << 20), b""):
            whole, mark, tail = piece.rpartition(b"<")
            yield rest + whole
            rest = mark + tail
    yield rest


def _hidden_in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[int]:
    part = _sheet_part(archive, sheet)
    if not any(b"hidden=" in piece for piece in _pieces(archive, part)):
        return
    number = 0
    for piece in _pieces(archive, part):
        for attributes in _ROW.findall(piece):
            number = int(given[1]) if (given := _ROW_NUMBER.search(attributes)) else number + 1
            if _HIDDEN.search(attributes):
                yield number - 1


def _hidden_in_ods(archive: zipfile.ZipFile, sheet: str, count: int) -> Iterator[int]:
    end = 0
    for each in _ods_elements(archive, sheet):
        if each.tag == f"{_TABLE}table-row":
            start, end = end, end + _times(each, "rows")
            if each.get(f"{_TABLE}visibility", "visible") != "visible":
                yield from range(start, min(end, count))


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[Patterns]:
    styles = fromstring(archive.read("xl/styles.xml"))
    codes = {
        each.get("numFmtId"): _DRESSING.sub(r"\1", each.get("formatCode", "")[:200])
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    codes |= {"45": "mm:ss", "47": "mm:ss.0"}  # built in
    patterns = {}
    for number, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(each.get("numFmtId"), "")
        if re.fullmatch(r"0[-0# ]+[0#](?<!#0)", code):
            patterns[str(number)] = code.replace("#", "0")
        elif re.fullmatch(r"(?i)m{1,2}:ss(?:\.0+)?", code):
            patterns[str(number)] = DURATION
    if not patterns:
        return
    passed = 0
    with archive.open(_sheet_part(archive, sheet)) as xml:
        for _, row in iterparse(xml):
            if not row.tag.endswith("}row"):
                continue
            number = int(row.get("r", passed + 1))
            yield from repeat({}, number - passed - 1)
            passed = number
            found, place = {}, -1
            for cell in row:
                place = _column(cell.get("r", "")) if "r" in cell.attrib else place + 1
                if pattern := patterns.get(cell.get("s", "0")):
                    found[place] = pattern
            yield found
            row.clear()


def _sheet_part(archive: zipfile.ZipFile, sheet: str) -> str:
    listed = fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    attributes = {each.get("name"): each.attrib for each in listed}[sheet]
    link = {name.rpartition("}")[2]: value for name, value in attributes.items()}["id"]
    links = fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _column(reference: str) -> int:
    letters = reversed(reference.rstrip("0123456789").upper()[:3])
    return sum(26**power * (ord(each) - ord("A") + 1) for power, each in enumerate(letters)) - 1


def _ods_elements(archive: zipfile.ZipFile, sheet: str) -> Iterator[Element]:
    """The styles, then the sheet as it starts, and then its columns and rows."""
    if "styles.xml" in archive.namelist():
        yield from fromstring(archive.read("styles.xml")).iter()
    name = None
    with archive.open("content.xml") as xml:
        for event, each in iterparse(xml, ("start", "end")):
            if event == "start" and each.tag == f"{_TABLE}table":
                if name == sheet:
                    return
                name = each.get(f"{_TABLE}name", "")
                yield each
            elif event == "end" and name is None:
                yield each
            elif event == "end" and each.tag in (f"{_TABLE}table-row", f"{_TABLE}table-column"):
                if name == sheet:
                    yield each
                each.clear()


def _times(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}-repeated", 1))


def _in_ods(archive: zipfile.ZipFile, sheet: str) -> Iterator[Patterns]:
    """A cell holds its text as shown, beside its value."""
    pads, durations = False, set[str | None]()
    formats: dict[str | None, str | None] = {}  # by the name of a cell's style
    defaults: list[str | None] = []  # the columns' styles
    for each in _ods_elements(archive, sheet):
        if each.tag == f"{_TABLE}table" and not (pads or durations):
            return
        if each.tag == f"{_TABLE}table-row":
            timed = {style for style, name in formats.items() if name in durations}
            yield from repeat(_in_ods_row(each, timed, defaults), _times(each, "rows"))
        elif each.tag == f"{_TABLE}table-column":
            times = min(_times(each, "columns"), _MOST_COLUMNS - len(defaults))
            defaults += [each.get(f"{_TABLE}default-cell-style-name")] * times
        elif each.tag == f"{_STYLE}time-style":
            runs_on = each.get(f"{_STYLE}truncate-on-overflow") == "false"
            if runs_on or each.find(f"{_STYLE}hours") is None:
                durations.add(each.get(f"{_NAMED}name", ""))
        elif name := each.get(f"{_NAMED}data-style-name"):
            formats[each.get(f"{_NAMED}name", "")] = name
        if each.tag == f"{_STYLE}number":
            pads |= each.get(f"{_STYLE}min-integer-digits", "1") not in ("0", "1")


def _in_ods_row(row: Element, timed: set[str | None], defaults: list[str | None]) -> Patterns:
    found: Patterns = {}
    place = 0
    for cell in row:
        start, place = place, place + _times(cell, "columns")
        places = range(start, min(place, _MOST_COLUMNS))
        shown = cell.findtext("{*}p", "")[:_LONGEST_PATTERN]
        if f"{_OFFICE}value" in cell.attrib and re.fullmatch(r"0[-\d ]+\d|\d+-[-\d]+", shown):
            found |= dict.fromkeys(places, re.sub(r"\d", "0", shown))
        elif f"{_OFFICE}time-value" in cell.attrib:
            default = defaults[start] if start < len(defaults) else None
            if cell.get(f"{_TABLE}style-name", default) in timed:
                found |= dict.fromkeys(places, DURATION)
    return found
