"""A matrix: plain rows, MATLAB, NumPy and LaTeX notation, or cells from a spreadsheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.errors import InputError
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


@short_repr()
@dataclass(frozen=True)
class NumberGrid:
    """Rows of numbers. The labels are empty unless the text had some."""

    rows: Sequence[Sequence[Fraction]]
    row_labels: Sequence[str] = ()
    column_labels: Sequence[str] = ()
    notices: Sequence[str] = ()


def read_matrix(text: str, field: str = "matrix", *, upright: bool = False) -> NumberGrid:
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


def grid_of(table: TypedTable, field: str, text: str = "") -> NumberGrid:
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
