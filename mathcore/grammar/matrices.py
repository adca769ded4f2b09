"""Typed matrices: plain rows, MATLAB, NumPy and LaTeX notation, or cells from a spreadsheet."""

import re
from fractions import Fraction

from mathcore.errors import InputError, quoted
from mathcore.grammar.numbers import parse_number

MAX_ENTRIES = 10_000
MAX_SIDE = 1000
_MAX_LENGTH = 40 * MAX_ENTRIES

_NAMED = re.compile(r"\A[A-Za-z_]\w* *= *")
_CALL = re.compile(
    r"(?:\w+\.)?(?:array|asarray|matrix|mat)\((?P<rows>.*?)(?:, ?dtype ?= ?[\w.'\"]+)?\)",
    re.I | re.S,
)
_LATEX = re.compile(r"\\begin\{[bpv]?matrix\}(?P<rows>.*)\\end\{[bpv]?matrix\}", re.S)
_TRANSPOSED = re.compile(r"(?<=[\])])(?:\.?'|\.T)\Z")
_BRACKETS = str.maketrans("{}()", "[][]")


def parse_rows(text: str, field: str) -> list[list[Fraction]]:
    """
    >>> parse_rows("np.array([[1, 2], [3, 4]])", "a") == parse_rows("A = [1 3; 2 4]';", "a")
    True
    """
    return read_cells(split_cells(text, field), field)


def read_cells(cells: list[list[str]], field: str) -> list[list[Fraction]]:
    if not cells:
        raise InputError(field, "There are no numbers here. Type rows such as 1 2; 3 4.")
    rows = []
    for i, row in enumerate(cells, 1):
        if len(row) != len(cells[0]):
            count = f"{len(row)} {'entry' if len(row) == 1 else 'entries'}"
            cause = f"Row {i} has {count}, but row 1 has {len(cells[0])}"
            raise InputError(field, f"{cause}. Give every row the same number.")
        rows.append([_entry(cell, f"Row {i}, column {j}", field) for j, cell in enumerate(row, 1)])
    return rows


def split_cells(text: str, field: str) -> list[list[str]]:
    """The text of each entry, row by row."""
    if len(text) > _MAX_LENGTH:
        raise _too_large(field)
    if is_from_a_spreadsheet(text):
        lines = [line.split("\t") for line in text.splitlines() if line.strip()]
        cells = _without_empty_edges([[cell.strip() for cell in line] for line in lines])
    else:
        cells = _typed_cells(text, field)
    _check_size(len(cells), max(map(len, cells), default=0), field)
    return cells


def is_from_a_spreadsheet(text: str) -> bool:
    """Whether tabs split the cells, and do not just pad another notation."""
    return bool(re.search(r"\S ?\t", text)) and not re.search(r"[\[{;&]|,\t", text)


def _without_empty_edges(cells: list[list[str]]) -> list[list[str]]:
    """Without the rows that are wholly empty, and the empty columns at either side."""
    rows = [row for row in cells if any(row)]
    used = [j for row in rows for j, cell in enumerate(row) if cell]
    first, last = min(used, default=0), max(used, default=0)
    return [row[first : last + 1] for row in rows]


def _check_size(rows: int, columns: int, field: str) -> None:
    if rows * columns > MAX_ENTRIES or max(rows, columns) > MAX_SIDE:
        raise _too_large(field)


def _too_large(field: str) -> InputError:
    limits = f"{MAX_ENTRIES} entries, and {MAX_SIDE} rows or columns"
    return InputError(field, f"This matrix is too large: the limits are {limits}.")


def _typed_cells(text: str, field: str) -> list[list[str]]:
    text = "\n".join(" ".join(line.split()) for line in text.splitlines())
    text = _NAMED.sub("", text.strip().rstrip("; "))
    text, transposed = _TRANSPOSED.subn("", text)
    if call := _CALL.fullmatch(text):
        text = call["rows"].strip("'\" \n")
    if latex := _LATEX.fullmatch(text):
        text = re.sub(r"\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}", r"\1/\2", latex["rows"])
        text = text.replace("\n", " ").replace(r"\\", ";").replace("&", ",")
    if word := re.search(r"[A-Za-z]{2,20}\(", text):
        cause = f"{quoted(word[0] + '…)')} cannot be worked out here"
        raise InputError(field, f"{cause}. Type each entry as a decimal or a fraction.")
    cells = [_entries(row) for row in _rows(text.translate(_BRACKETS), field) if row.strip(", ")]
    if transposed and len(set(map(len, cells))) == 1:
        return [list(column) for column in zip(*cells, strict=True)]
    return cells


def _rows(text: str, field: str) -> list[str]:
    if text.count("[") != text.count("]"):
        raise InputError(
            field, "The brackets do not pair up. Write [1 2; 3 4] or [[1, 2], [3, 4]]."
        )
    if text.count("[") <= 1 and not re.search(r"[^\s]\s?\[|\]\s?[^\s]", text):
        return re.split(r"[;\n]", text.strip("[] \n").replace("...\n", " "))
    # Each innermost pair of brackets is a row, however many lines NumPy printed it on.
    row = re.compile(r"\[([^\[\];]*)\]")
    if stray := re.search(r"[^\[\]\s,;]+", row.sub("", text)):
        cause = f"{quoted(stray[0])} is not inside one row’s brackets"
        raise InputError(field, f"{cause}. Write [1 2; 3 4] or [[1, 2], [3, 4]].")
    return [each.replace("\n", " ") for each in row.findall(text)]


def _entries(row: str) -> list[str]:
    row = re.sub(r" ?/ ?", "/", " ".join(row.split())).replace(" %", "%").removesuffix(",")
    return re.split(r" ?, ?| ", row.strip())


def _entry(cell: str, place: str, field: str) -> Fraction:
    if not cell:
        raise InputError(field, f"{place} is empty. Type 0 if that is what it holds.")
    try:
        return parse_number(cell, field)
    except InputError as error:
        raise InputError(field, f"{place}: {error.message}") from None
