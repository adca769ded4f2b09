"""What every format needs of a matrix: the cells to show, its text, its table and its links."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple, TypeGuard

from mathcore.linalg import Marked, Matrix
from mathcore.worked import Formula, Step, Table, Value
from webapp.render.links import Link
from webapp.render.numbers import in_full

MAX_MATRIX_SIDE = 16
_MOST_LINKED_ENTRIES = 400
_LONGEST_LINK = 4000
_LONGEST_FRACTION_BITS = 140  # so that an entry fits in a typed number


class Cell(NamedTuple):
    value: Value
    is_pivot: bool
    after_bar: bool


def visible_cells(shown: Matrix | Marked) -> list[list[Cell]]:
    """A matrix's entries; of a large one, its corners with dots between."""
    marked = shown if isinstance(shown, Marked) else Marked(shown)
    height, width = marked.matrix.shape
    bar = marked.bar or width
    pivot_row, pivot_column = marked.pivot or (None, None)
    columns = _visible(range(bar), pivot_column) + _visible(range(bar, width))

    def cell(row: int | None, column: int | None) -> Cell:
        if row is not None and column is not None:
            return Cell(marked.matrix[row, column], (row, column) == marked.pivot, column == bar)
        dots = r"\cdots" if row is not None else r"\ddots" if column is None else r"\vdots"
        return Cell(Formula(dots), False, column == bar)

    rows = [[cell(row, column) for column in columns] for row in _visible(range(height), pivot_row)]
    if any(_is_short_fraction(each.value) and _recurs(each.value) for row in rows for each in row):
        # Beside 2/3, a half reads better as 1/2 than as 0.5.
        return [[each._replace(value=_as_fraction(each.value)) for each in row] for row in rows]
    return rows


def _is_short_fraction(value: Value) -> TypeGuard[Fraction]:
    return isinstance(value, Fraction) and 1 < value.denominator < 100 and abs(value) < 100


def _recurs(value: Fraction) -> bool:
    return bool(10**6 % value.denominator)


def _as_fraction(value: Value) -> Value:
    if not _is_short_fraction(value):
        return value
    latex = "-" * (value < 0) + r"\frac{$top}{$bottom}"
    return Formula(latex, top=abs(value.numerator), bottom=value.denominator)


def _visible(indices: range, pivot: int | None = None) -> list[int | None]:
    if len(indices) <= MAX_MATRIX_SIDE:
        return list(indices)
    kept = {*indices[:4], *indices[-3:], pivot}
    shown: list[int | None] = []
    for index in sorted(each for each in kept if each is not None):
        shown += [None, index] if index > indices[0] and index - 1 not in kept else [index]
    return shown


def complex_formula(number: complex) -> Formula:
    parts = {"real": number.real, "size": abs(number.imag)}
    if not number.imag:
        return Formula("$real", **parts)
    sign = "-" if number.imag < 0 else "+" if number.real else ""
    return Formula(
        f"{'$real' * bool(number.real)} {sign} {'$size' * (parts['size'] != 1)} i", **parts
    )


def typed_matrix(matrix: Matrix) -> str:
    """Text that a matrix field reads back as this matrix; very long fractions are rounded.

    >>> typed_matrix(Matrix([[1, Fraction(1, 3)], [0.25, -2]]))
    '1 1/3; 0.25 -2'
    """

    def entry(number: Fraction | float) -> str:
        if isinstance(number, Fraction) and (
            max(abs(number.numerator), number.denominator).bit_length() < _LONGEST_FRACTION_BITS
        ):
            return in_full(number)
        return repr(float(number)).removesuffix(".0")

    return "; ".join(" ".join(map(entry, row)) for row in matrix)


def opened(matrix: Matrix, label: Value, page: str = "properties") -> Link | None:
    """A link that opens the matrix in a matrix page, if it is real and fits in an address."""
    if matrix.array.size > _MOST_LINKED_ENTRIES or matrix.array.dtype == complex:
        return None
    try:
        text = typed_matrix(matrix)
    except OverflowError:
        return None
    return Link(label, f"/matrix/{page}", {"a": text}) if len(text) <= _LONGEST_LINK else None


def matrix_table(matrix: Matrix) -> Table:
    rows: Any = matrix.array  # not copied, since a large one may never be asked for
    return Table([f"Column {j + 1}" for j in range(matrix.shape[1])], rows)


class Onward(NamedTuple):
    """Where one of a step's matrices leads. `part` names its CSV, if the step cuts it short."""

    name: str
    link: Link | None
    part: str | None


def onward(number: int, step: Step) -> Iterator[Onward]:
    for name, part, matrix in _results(number, step):
        link = opened(matrix, f"Open {name}") if min(matrix.shape) > 1 else None
        if link or _is_cut(matrix):
            yield Onward(name, link, part if _is_cut(matrix) else None)


def whole_matrices(number: int, step: Step) -> dict[str, Table]:
    """The tables of the matrices that a step shows only by their corners, by `part`."""
    return {part: matrix_table(each) for _, part, each in _results(number, step) if _is_cut(each)}


def _is_cut(matrix: Matrix) -> bool:
    return max(matrix.shape) > MAX_MATRIX_SIDE


def _results(number: int, step: Step) -> list[tuple[str, str, Matrix]]:
    """The name and part of each matrix whose key is a capital letter, or else of the last one."""
    found = {key: value for key, value in step.values.items() if isinstance(value, Matrix)}
    named = [(key, f"step-{number}-{key}", each) for key, each in found.items() if key.isupper()]
    return named or [("this matrix", f"step-{number}-matrix", each) for each in found.values()][-1:]
