"""Totals that are marked as approximate where the printed cells above would not give them."""

import math
from dataclasses import replace
from decimal import localcontext

from mathcore.formatting.arithmetic import CONTEXT, as_printed, last_place
from mathcore.formatting.neighbours import cells_apart
from mathcore.formatting.numbers import Number, round_number
from mathcore.steps import Table, Value, unwrapped

_NOISE = 10**9  # a sum of floats is its total to one part in this many


def printed_table(table: Table, digits: int) -> Table:
    return with_marked_totals(cells_apart(table, digits), digits)


def with_marked_totals(table: Table, digits: int) -> Table:
    """Cells keep their digits, since more would widen a whole column.

    >>> with_marked_totals(Table(["x", "y"], [[1 / 3, 0.25]] * 3, [1.0, 0.75]), 1).total
    [1.0, '≈ 0.8']
    """
    if not table.total:
        return table
    columns = ([unwrapped(row[j]) for row in table.rows] for j in range(len(table.total)))
    with localcontext(CONTEXT):
        totals = [_marked(*each, digits) for each in zip(columns, table.total, strict=True)]
    return replace(table, total=totals)


def _marked(column: list[Value], total: Value, digits: int) -> Value:
    filled = [cell for cell in column if cell != ""]
    cells, number = [cell for cell in filled if isinstance(cell, Number)], unwrapped(total)
    if not (cells and len(cells) == len(filled) and isinstance(number, Number)):
        return total
    if any(each in (math.inf, -math.inf) for each in (*cells, number)):
        return total
    *exact, whole = (as_printed(each, 17) for each in (*cells, number))
    if abs(sum(exact) - whole) * _NOISE > sum(map(abs, exact)):
        return total  # no sum of these cells, but a mean, or the total of more rows
    miss = abs(sum(as_printed(cell, digits) for cell in cells) - as_printed(number, digits))
    if 2 * miss <= last_place(number, digits, max(map(abs, exact))):
        return total
    return f"≈ {round_number(number, digits)}"
