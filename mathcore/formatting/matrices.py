"""The cells of a matrix that a format shows, and complex entries as formulas."""

from fractions import Fraction
from typing import Any, NamedTuple, TypeGuard

import numpy as np
from numpy.typing import NDArray

from mathcore.formatting.numbers import DecimalFraction
from mathcore.steps import Formula, Grid, Marked, Value

MAX_MATRIX_SIDE = 16
_MOST_STACKED = 10  # rows of fractions that fit on a projector


class Cell(NamedTuple):
    value: Value
    is_pivot: bool
    after_bar: bool


def visible_cells(matrix: Grid | Marked) -> list[list[Cell]]:
    """A matrix's entries; of a large one, its corners with dots between."""
    marked = matrix if isinstance(matrix, Marked) else Marked(matrix)
    entries = alike(marked.matrix.array)
    height, width = entries.shape
    bar = marked.bar or width
    pivot_row, pivot_column = marked.pivot or (None, None)
    columns = _visible(range(bar), pivot_column) + _visible(range(bar, width))

    def cell(row: int | None, column: int | None) -> Cell:
        if row is not None and column is not None:
            return Cell(entries.item(row, column), (row, column) == marked.pivot, column == bar)
        dots = r"\cdots" if row is not None else r"\ddots" if column is None else r"\vdots"
        return Cell(Formula(dots), False, column == bar)

    rows = [[cell(row, column) for column in columns] for row in _visible(range(height), pivot_row)]
    values = (each.value for row in rows for each in row)
    if any(is_short_fraction(value) and _recurs(value) for value in values):
        # Beside a recurring 2/3, a half reads better as 1/2 than as 0.5.
        return [[each._replace(value=_as_fraction(each.value)) for each in row] for row in rows]
    return rows


def alike(entries: NDArray[Any]) -> NDArray[Any]:
    """All are shown as decimals if one fraction is too long, or if they are a column of data."""
    if entries.dtype != object:
        return entries
    fractions = [x for x in entries.flat if isinstance(x, Fraction) and x.denominator > 1]
    is_data = entries.size == len(entries) > _MOST_STACKED
    if not is_data and all(map(is_short_fraction, fractions)):
        return entries
    as_decimal = np.frompyfunc(lambda x: DecimalFraction(x) if isinstance(x, Fraction) else x, 1, 1)
    return np.asarray(as_decimal(entries))


def is_short_fraction(value: Value) -> TypeGuard[Fraction]:
    """It may have more digits if no decimal is exact."""
    if type(value) is not Fraction or not 1 < value.denominator < 10**7 or abs(value) >= 10**7:
        return False
    return len(f"{abs(value.numerator)}{value.denominator}") <= (7 if _recurs(value) else 5)


def _recurs(value: Fraction) -> bool:
    return bool(10**12 % value.denominator)


def _as_fraction(value: Value) -> Value:
    if not is_short_fraction(value):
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
    real, size = number.real, abs(number.imag)
    sign = "-" if number.imag < 0 else "+" if real else ""
    latex = f"{'$real' * bool(real)} {sign} {'$size' * (size != 1)} i" if size else "$real"
    return Formula(latex, real=real, size=size)
