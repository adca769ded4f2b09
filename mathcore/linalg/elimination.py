"""Gauss-Jordan elimination on exact fractions."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Reduction:
    """Reduced row echelon form. `scale` is the signed product of the pivots."""

    rows: list[list[Fraction]]
    pivot_columns: tuple[int, ...]
    scale: Fraction


def reduce_rows(entries: Sequence[Sequence[Fraction]], columns: int) -> Reduction:
    """Eliminate in the first `columns` columns, carrying the others along.

    >>> reduce_rows([[Fraction(2), Fraction(1)], [Fraction(4), Fraction(2)]], 2).pivot_columns
    (0,)
    """
    rows = [list(row) for row in entries]
    pivot_columns: list[int] = []
    scale = Fraction(1)
    for column in range(columns):
        top = len(pivot_columns)
        found = next((index for index in range(top, len(rows)) if rows[index][column]), None)
        if found is None:
            continue
        rows[top], rows[found] = rows[found], rows[top]
        pivot = rows[top][column]
        scale *= pivot if found == top else -pivot
        rows[top] = [entry / pivot for entry in rows[top]]
        for index, row in enumerate(rows):
            if index != top and (factor := row[column]):
                rows[index] = [a - factor * b for a, b in zip(row, rows[top], strict=True)]
        pivot_columns.append(column)
    return Reduction(rows, tuple(pivot_columns), scale)
