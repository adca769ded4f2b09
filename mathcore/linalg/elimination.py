"""Row operations on exact fractions: the one loop behind determinants, LU, inverses and systems."""

from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mathcore.algebra.sums import abridged, signed_sum
from mathcore.linalg.entries import MAX_EXACT_SIDE
from mathcore.linalg.matrix import Matrix
from mathcore.numerics.arrays import Array
from mathcore.steps import Marked
from mathcore.worked import Calculation, Formula, Step, Value

ROW_OPERATION = "row-operation"  # the key of each step
_MOST_OPERATIONS_SHOWN = 16


class Echelon(NamedTuple):
    """Row `i` of `matrix` began as row `order[i]`. `multipliers[i, k]` cleared it under pivot k."""

    matrix: Matrix
    pivot_columns: tuple[int, ...]
    order: list[int]
    swaps: int
    multipliers: Array


def uses_fractions(a: Matrix) -> bool:
    return a.is_exact and min(a.shape) <= MAX_EXACT_SIDE


def eliminate(
    start: Matrix, bar: int | None = None, *, reduce: bool = False, largest: bool = False
) -> Calculation[Echelon]:
    """Clear each column left of `bar` below its pivot; with `reduce`, above a pivot of 1 too.

    The pivot is the first entry that is not 0, or the `largest`, where the upper row wins a tie.
    """
    rows, (height, width) = start.array.copy(), start.shape
    order, swaps = list(range(height)), 0
    multipliers = np.full((height, min(height, width)), Fraction(0))
    pivot_columns: list[int] = []

    def step(title: str, text: str, operations: Iterable[Formula], **values: Value) -> Step:
        values |= {"column": column + 1, "row": top + 1, "pivot": rows[top, column]}
        values["operations"] = abridged(r"\quad", operations, _MOST_OPERATIONS_SHOWN)
        values["after"] = Marked(Matrix.wrap(rows.copy()), (top, column), bar)
        return Step(title, text, r"$operations \qquad $after", values, key=ROW_OPERATION)

    for column in range(width if bar is None else bar):
        if (top := len(pivot_columns)) == height:
            break
        candidates = rows[top:, column]
        found = top + int(np.argmax(abs(candidates) if largest else candidates != 0))
        if not rows[found, column]:
            text = "From row $row down it holds only zeros, so there is nothing to clear it with."
            place = {"column": column + 1, "row": top + 1}
            yield Step("Column $column has no pivot", text, values=place)
            continue
        if found != top:
            for each in (rows, multipliers):
                each[[top, found]] = each[[found, top]]
            order[top], order[found], swaps = order[found], order[top], swaps + 1
            swap = Formula(r"R_{$i} \leftrightarrow R_{$j}", i=top + 1, j=found + 1)
            yield step("Swap rows $row and $other", _WHY_SWAP[largest], [swap], other=found + 1)
        if reduce and (pivot := rows[top, column]) != 1:
            rows[top, column:] /= pivot
            by = "$by" if pivot > 0 else r"\left($by\right)"
            scale = Formula(r"R_{$i} \leftarrow R_{$i} \div " + by, i=top + 1, by=pivot)
            text = "Dividing row $row by $old makes its pivot 1."
            yield step("Scale row $row", text, [scale], old=pivot)
        targets = [i for i in range(0 if reduce else top, height) if i != top and rows[i, column]]
        for i in targets:
            multipliers[i, top] = rows[i, column] / rows[top, column]
            rows[i, column:] -= multipliers[i, top] * rows[top, column:]
        if targets:
            done = (_subtraction(i, top, multipliers[i, top]) for i in targets)
            yield step("Clear column $column", _WHY_CLEAR[reduce], done)
        pivot_columns.append(column)
    return Echelon(Matrix.wrap(rows), tuple(pivot_columns), order, swaps, multipliers)


_WHY_SWAP = {
    False: "A pivot cannot be 0, so the first row below with another number in column $column "
    "comes up.",
    True: "From row $row down, $pivot is the largest entry of column $column in size, so it "
    "becomes the pivot.",
}
_WHY_CLEAR = {
    False: "The pivot is $pivot. Each row below loses the multiple of row $row that leaves 0 under "
    "it: that row’s entry divided by the pivot.",
    True: "Each other row loses the multiple of row $row that leaves 0 in the pivot’s column.",
}


def _subtraction(target: int, top: int, times: Fraction) -> Formula:
    rows = [Formula("R_{$i}", i=i + 1) for i in (target, top)]
    return Formula.join(r"\leftarrow", [rows[0], signed_sum([1, -times], rows)])
