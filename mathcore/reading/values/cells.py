"""Cells and rows of text: the ways of writing a missing value, and the white space round one."""

from collections.abc import Sequence

_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!")
MISSING_IN_TEXT = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", r"\N", *_ERRORS})
# Among words these may be real answers; among numbers they cannot be.
MISSING_IN_NUMBERS = MISSING_IN_TEXT | {
    spelling
    for word in (
        *("?", "-", "--", "–", "—", ".", "..", "...", "…", "na", "n.a.", "nan", "NaT", "null"),
        *("none", "nil", "missing", "unknown", "inf", "-inf", "infinity", "-infinity", "∞", "-∞"),
    )
    for spelling in (word, word.upper(), word.title())
}

WHITESPACE = " \t\r\n\0\x1a\u00a0\u202f\u2009\u3000\u200b\ufeff"


def strip_cell(cell: str) -> str:
    return cell.strip(WHITESPACE)


def strip_rows(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    return [list(map(strip_cell, row)) for row in rows]


def filled_cells(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell]


def column_of(rows: Sequence[Sequence[str]], index: int) -> list[str]:
    return [row[index] for row in rows if index < len(row)]
