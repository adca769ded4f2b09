"""A matrix: plain rows, MATLAB, NumPy and LaTeX notation, or cells from a spreadsheet."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Generic, TypeVar

from mathcore.errors import AmbiguityError, Choice, InputError
from mathcore.formatting.reprs import short_repr
from mathcore.reading.typed.notation import bracketed_rows, unwrapped
from mathcore.reading.typed.splitting import Line, is_quantity, is_word
from mathcore.reading.typed.table import MAX_LENGTH, TypedTable, find_table, read_lines
from mathcore.reading.values.numbers import amount_at, common_unit
from mathcore.reading.values.units import unit_notices

MAX_ENTRIES = 10_000
MAX_SIDE = 1000
_LIMITS = f"{MAX_ENTRIES} entries, and {MAX_SIDE} rows or columns"
_TOO_LARGE = f"This matrix is too large: the limits are {_LIMITS}."
_ROW_END = re.compile(r"[\n;\]]")
_RIGHT_SIDE = re.compile(r"\|([^\n;\]]*)")
_Entry = TypeVar("_Entry", Fraction, int)


@short_repr()
@dataclass(frozen=True)
class NumberGrid(Generic[_Entry]):
    """Rows of numbers. The labels are empty unless the text had some."""

    rows: Sequence[Sequence[_Entry]]
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    notices: Sequence[str] = ()


def read_matrix(text: str, field: str = "matrix", *, upright: bool = False) -> NumberGrid[Fraction]:
    """The rows of exact numbers in `text`, with any labels along the edges. Errors name `field`.

    Args:
        upright: One column is expected, so 1,5 on a line may well be one number.

    >>> read_matrix("np.array([[1, 2], [3, 4]])") == read_matrix("A = [1 3; 2 4]';")
    True
    """
    table = matrix_table(text, field, upright=upright).without_totals().without_texts()
    return grid_of(table, field, text)


def matrix_table(
    text: str, field: str, *, whole: bool = False, upright: bool = False
) -> TypedTable:
    """The cells, as yet unread. In brackets every cell is an entry, and none is a label."""
    if len(text) > MAX_LENGTH:
        raise InputError(field, _TOO_LARGE)
    inside, transposed = bracketed_rows(text, field) or (None, False)
    bare = (unwrapped(text) if "\t" not in text else text).strip("'") if inside is None else inside
    lines, notices = read_lines(bare, field, whole=whole, upright=upright)
    rows = [line.cells for line in lines if any(line.cells)]
    if sum(map(len, rows)) > MAX_ENTRIES + 2 * MAX_SIDE:
        raise InputError(field, _TOO_LARGE)
    lines = _as_one_row(lines)
    table = find_table(lines, notices) if inside is None else TypedTable(rows, notices=notices)
    if len(table.rows) * table.width > MAX_ENTRIES or max(len(table.rows), table.width) > MAX_SIDE:
        raise InputError(field, _TOO_LARGE)
    return table.transposed() if transposed and len(set(map(len, rows))) == 1 else table


def _as_one_row(lines: list[Line]) -> list[Line]:
    """A lone line such as a = 1, b = 2 is a row under its headings."""
    if len(lines) != 1 or len(cells := lines[0].cells) < 4 or len(cells) % 2:
        return lines
    is_paired = all(map(is_word, cells[::2])) and all(map(is_quantity, cells[1::2]))
    return [Line(cells[at::2], delimited=True) for at in (0, 1)] if is_paired else lines


def grid_of(table: TypedTable, field: str, text: str = "") -> NumberGrid[Fraction]:
    if not table.rows:
        raise InputError(field, "There are no numbers here. Type rows such as 1 2; 3 4.")
    amounts = []
    for i, row in enumerate(table.rows, 1):
        if len(row) != len(table.rows[0]):
            count = f"{len(row)} {'entry' if len(row) == 1 else 'entries'}"
            cause = f"Row {i} has {count}, but row 1 has {len(table.rows[0])}"
            raise InputError(field, f"{cause}. Give every row the same number.")
        cells = enumerate(row, 1)
        amounts.append([amount_at(c, f"Row {i}, column {j}", field, text) for j, c in cells])
    dropped = [common_unit(column, field) for column in zip(*amounts, strict=True)]
    rows = [[each.value for each in row] for row in amounts]
    return NumberGrid(rows, table.labels, table.headings, [*table.notices, *unit_notices(dropped)])


def split_system(a: str, b: str) -> dict[str, str] | None:
    """The texts of `a` and `b`, if `a` is [A | b]: each row has several entries and one bar.

    >>> split_system("[2 1|5; 1 3|10]", "")
    {'a': '[2 1; 1 3]', 'b': '5\\n10'}
    """
    rows = [row.split("|") for row in _ROW_END.split(a) if row.strip()]
    if not rows or not all(len(row) == 2 and row[0].replace(",", " ").split()[1:] for row in rows):
        return None
    parts = {"a": _RIGHT_SIDE.sub("", a), "b": "\n".join(right.strip() for _, right in rows)}
    if b.strip():
        choices = [
            Choice("What follows the bar", parts),
            Choice("The one given as b", {"a": parts["a"]}),
        ]
        question = "One right side follows the bar, and another is in b. Which is meant? Keep one."
        raise AmbiguityError("a", question, choices)
    return parts
