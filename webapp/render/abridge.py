"""How much of a long working, or of a chart's data, one page shows."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import TypeAlias

from mathcore.formatting.matrices import MAX_MATRIX_SIDE
from mathcore.linalg import Matrix
from mathcore.steps import Marked
from mathcore.worked import Formula, Step, Table, Value

Numbered: TypeAlias = tuple[int, Step]

# Sizes count the values to be typeset, at some 40 bytes of markup each.
OPENING, CLOSING = 6000, 2000
CHART_CELLS = 4000
_FRAME = 40  # a step's heading, sentence and links


def abridged(steps: Sequence[Numbered], wanted: Collection[int | None] = ()) -> list[Numbered]:
    """As many first and last steps as fit, at least one of each, and those numbered in `wanted`."""
    sizes = [_step_size(step) for _, step in steps]
    first = max(sum(total <= OPENING for total in accumulate(sizes)), 1)
    last = max(sum(total <= CLOSING for total in accumulate(reversed(sizes))), 1)
    middle = range(first, len(steps) - last)
    return [each for place, each in enumerate(steps) if place not in middle or each[0] in wanted]


def thinned(table: Table) -> Table:
    """Evenly spaced rows, from the first to the last, if all would be too many."""
    count, most = len(table.rows), max(CHART_CELLS // (len(table.columns) or 1), 2)
    if count <= most:
        return table
    return replace(table, rows=[table.rows[n * (count - 1) // (most - 1)] for n in range(most)])


def _step_size(step: Step) -> int:
    cells = _size(step.table.rows) if step.table else 0
    return _FRAME + cells + sum(map(_size, step.values.values()))


def _size(value: Value) -> int:
    if isinstance(value, Formula):
        return 1 + len(value.latex) // 10 + sum(map(_size, value.values.values()))
    if isinstance(value, list | tuple):
        return sum(map(_size, value))
    if isinstance(value, Matrix | Marked):
        height, width = (value.matrix if isinstance(value, Marked) else value).array.shape
        return min(height, MAX_MATRIX_SIDE) * min(width, MAX_MATRIX_SIDE)
    return 1
