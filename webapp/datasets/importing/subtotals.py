"""Hands a file's batches to the search for subtotals, with a look at few of their cells."""

from collections.abc import Sequence
from functools import partial

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from mathcore.reading.structure.subtotals import (
    LABEL_ENDS,
    LONGEST_LABEL,
    Block,
    is_worth_searching,
)
from mathcore.reading.values.number_forms import MARKS
from webapp.datasets.importing.column_types.arrow_text import as_mask
from webapp.datasets.importing.column_types.cells import Cells


def block_of(batch: Sequence[Cells]) -> Block:
    return Block(_figures(batch), _label_rows(batch, range(len(batch))), partial(_row, batch))


def may_hold_subtotals(batch: Sequence[Cells], places: Sequence[int]) -> bool:
    """Whether labels in these columns make it worth reading the table once more, to search."""
    return is_worth_searching(_label_rows(batch, places), partial(_row, batch))


def _label_rows(batch: Sequence[Cells], places: Sequence[int]) -> dict[int, int]:
    """The rows that have such a label, in order, each with the column that holds it."""
    found: dict[int, int] = {}
    for place in reversed(places):
        cells, values = batch[place], batch[place].values
        hits = pc.or_(*(pc.match_substring_regex(values, each) for each in LABEL_ENDS))
        if hits.true_count:
            hits = pc.and_(hits, pc.less(pc.binary_length(values), LONGEST_LABEL))
            found |= dict.fromkeys(np.flatnonzero(as_mask(cells.by_row(hits))).tolist(), place)
    return dict(sorted(found.items()))


def _row(batch: Sequence[Cells], number: int) -> list[str]:
    return [cells.at(number) for cells in batch]


def _figures(batch: Sequence[Cells]) -> NDArray[np.float64]:
    """The batch's numbers by row, decimal mark and column, since the mark is not yet settled."""
    figures = np.empty((len(batch[0]), len(MARKS), len(batch)))
    for place, cells in enumerate(batch):
        for way, mark in enumerate(MARKS):
            values = cells.numbers.converted(cells.present(frozenset([""])), mark, whole=False)
            figures[:, way, place] = np.array(cells.by_row(values))
    return figures
