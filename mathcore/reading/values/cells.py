"""The ways of writing that a value is missing, and the white space round a cell."""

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
