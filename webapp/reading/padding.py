"""Finds the numbers that a sheet shows with leading zeros, such as the postcode 02134.

calamine gives only a cell's value, so the formats are read from the XML of XLSX and ODS.
"""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import repeat
from typing import BinaryIO
from xml.etree.ElementTree import Element, ParseError, iterparse, parse

Patterns = dict[int, str]  # by column from 0, with a 0 for each digit: 00000-0000

_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
# In a format code: an escape, a quoted mark, a tag such as [Red] or [<=999], or later sections.
_DRESSING = re.compile(r'\\|"(0|[- ]*)"|\[[^>=].*?]|;.*')
_MOST_COLUMNS = 16_384  # in a sheet
_LONGEST_PATTERN = 40


def padded(digits: str, pattern: str) -> str:
    """
    >>> padded("21340001", "00000-0000")
    '02134-0001'
    """
    digits = digits.zfill(places := pattern.count("0"))
    return digits[:-places] + pattern.replace("0", "{}").format(*digits[-places:])


def patterns_by_row(file: BinaryIO, sheet: str) -> Iterator[Patterns]:
    """From the sheet's first row. It ends at once if the workbook has no such format."""
    if not zipfile.is_zipfile(file):
        return
    # calamine forgives XML that this parser does not. The values then stand as they are.
    with suppress(ParseError, LookupError, ValueError), zipfile.ZipFile(file) as archive:
        parts = set(archive.namelist())
        if parts >= {"xl/workbook.xml", "xl/styles.xml"}:
            yield from _in_xlsx(archive, sheet)
        elif "content.xml" in parts:
            yield from _in_ods(archive, sheet)


def _in_xlsx(archive: zipfile.ZipFile, sheet: str) -> Iterator[Patterns]:
    styles = _tree(archive, "xl/styles.xml")
    codes = {
        each.get("numFmtId"): _DRESSING.sub(r"\1", each.get("formatCode", "")[:200])
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    patterns = {
        str(number): code.replace("#", "0")
        for number, each in enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        if re.fullmatch(r"0[-0# ]+[0#](?<!#0)", code := codes.get(each.get("numFmtId"), ""))
    }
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
    listed = _tree(archive, "xl/workbook.xml").iterfind("{*}sheets/{*}sheet")
    attributes = {each.get("name"): each.attrib for each in listed}[sheet]
    link = {name.rpartition("}")[2]: value for name, value in attributes.items()}["id"]
    links = _tree(archive, "xl/_rels/workbook.xml.rels")
    target = {each.get("Id"): each.get("Target", "") for each in links}[link]
    return "xl/" + target.removeprefix("/").removeprefix("xl/")


def _column(reference: str) -> int:
    place = 0
    for letter in reference.rstrip("0123456789").upper()[:3]:
        place = place * 26 + ord(letter) - ord("A") + 1
    return place - 1


def _in_ods(archive: zipfile.ZipFile, sheet: str) -> Iterator[Patterns]:
    """A cell holds its text as shown, beside its value."""
    shared = _tree(archive, "styles.xml").iter() if "styles.xml" in archive.namelist() else ()
    pads, name = any(map(_pads, shared)), None
    with archive.open("content.xml") as xml:
        for event, each in iterparse(xml, ("start", "end")):
            if event == "start" and each.tag == f"{_TABLE}table":
                if not pads or name == sheet:
                    return
                name = each.get(f"{_TABLE}name")
            elif event == "end" and each.tag == f"{_TABLE}table-row":
                if name == sheet:
                    times = int(each.get(f"{_TABLE}number-rows-repeated", 1))
                    yield from repeat(_in_ods_row(each), times)
                each.clear()
            else:
                pads = pads or _pads(each)


def _pads(element: Element) -> bool:
    least = element.get(f"{_STYLE}min-integer-digits", "1")
    return element.tag == f"{_STYLE}number" and least not in ("0", "1")


def _in_ods_row(row: Element) -> Patterns:
    found: Patterns = {}
    place = 0
    for cell in row:
        start, place = place, place + int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        shown = cell.findtext("{*}p", "")[:_LONGEST_PATTERN]
        if f"{_OFFICE}value" in cell.attrib and re.fullmatch(r"0[-\d ]+\d|\d+-[-\d]+", shown):
            pattern = re.sub(r"\d", "0", shown)
            found |= dict.fromkeys(range(start, min(place, _MOST_COLUMNS)), pattern)
    return found


def _tree(archive: zipfile.ZipFile, part: str) -> Element:
    with archive.open(part) as xml:
        return parse(xml).getroot()
