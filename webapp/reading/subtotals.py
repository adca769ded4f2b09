"""Finds rows of subtotals among a table's rows. A label suggests one, and its sum proves it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from mathcore.errors import counted
from mathcore.reading.delimiters import is_datum
from mathcore.reading.layout import TOTAL_WORD, Row, is_total, spelt
from mathcore.reading.number_forms import MARKS
from webapp.reading.cells import Cells
from webapp.reading.vectors import as_mask

_WORD = rf"(?i:{TOTAL_WORD}|results?|ergebnis|(?:zwischen|teil)summe|sous-total)"
_LEADING, _TRAILING = rf"^{_WORD}(?:[ :]|$)", rf" {_WORD}:?$"
_DRESSING = re.compile(rf"{_LEADING}(?: *(?:for|of|für|-) )?|(?: -)?{_TRAILING}")
_IDLE = {"", "all", "(all)", "alle", "total"}
_LONGEST_LABEL = 80
_TRIED = 200  # labelled rows, before a table in which few of them add up is let be
_STARTS_KEPT = 200  # how many groups an outer subtotal may span, unless it starts at the top


@dataclass
class Subtotals:
    rows: NDArray[np.intp] = field(default_factory=lambda: np.zeros(0, np.intp))  # from 0
    notices: Sequence[str] = ()


@dataclass
class _Labelled:
    """A row whose label might be that of a subtotal."""

    number: int
    label: str
    text: str
    named: bool  # whether the label is unmistakable: Subtotal, or North Total under North
    sparse: bool  # whether it leaves empty a cell that the row above fills
    span: int = 0  # how many rows it is the sum of

    @property
    def may_be_chance(self) -> bool:
        return is_total(self.label) and self.span < 4 and not (self.named or self.sparse)


def _label_rows(batch: Sequence[Cells], places: Sequence[int]) -> dict[int, int]:
    """The rows that have such a label, in order, each with the column that holds it."""
    found: dict[int, int] = {}
    for place in reversed(places):
        cells, values = batch[place], batch[place].values
        hits = pc.or_(*(pc.match_substring_regex(values, each) for each in (_LEADING, _TRAILING)))
        if hits.true_count:
            hits = pc.and_(hits, pc.less(pc.binary_length(values), _LONGEST_LABEL))
            found |= dict.fromkeys(np.flatnonzero(as_mask(cells.by_row(hits))).tolist(), place)
    return dict(sorted(found.items()))


def _row(batch: Sequence[Cells], number: int) -> list[str]:
    return [cells.at(number) for cells in batch]


def _sums_up(row: Row, place: int, above: Row) -> bool:
    """Whether the row says nothing of its own beside its label, as a case's name would."""
    others = [cell for at, cell in enumerate(row) if at != place and cell.lower() not in _IDLE]
    return bool(others) and all(cell in above or is_datum(cell) for cell in others)


def may_hold(batch: Sequence[Cells], places: Sequence[int]) -> bool:
    """Whether labels in these columns make it worth reading the table once more, to search."""
    return any(
        _sums_up(_row(batch, number), place, _row(batch, max(number - 1, 0)))
        for number, place in islice(_label_rows(batch, places).items(), _TRIED)
    )


def find_subtotals(batches: Iterable[Sequence[Cells]], width: int) -> Subtotals:
    """One decision for each label. Where Total is a category, few of its rows add up by chance."""
    labelled, adding = [], 0
    for each in _labelled(batches, width):
        labelled.append(each)
        adding += bool(each.span)
        if len(labelled) >= _TRIED and adding * 4 < len(labelled):
            return Subtotals()
    uses = Counter(each.label for each in labelled)
    sums = Counter(each.label for each in labelled if each.span)
    proven = {each.label for each in labelled if each.span > 1 or (each.span and each.named)}
    sure = [
        each
        for each in labelled
        if each.span and each.label in proven
        if each.named or sums[each.label] * 4 >= uses[each.label] * 3
    ]
    if len(sure) == 1 and sure[0].may_be_chance:
        sure = []
    notices = []
    if sure:
        what = f"{counted(len(sure), 'row')} of subtotals, starting {sure[0].text}"
        notices.append(f"Left out: {what}. Each is the sum of rows above it.")
    if wrong := [each for each in labelled if each.named and not each.span]:
        more = f", and so do {len(wrong) - 1:,} more like it" * (len(wrong) > 1)
        notices.append(f"{wrong[0].text} is no sum of rows above it, so it counts as data{more}.")
    return Subtotals(np.array([each.number for each in sure], np.intp), notices)


def _figures(batch: Sequence[Cells]) -> NDArray[np.float64]:
    """The batch's numbers by row, decimal mark and column, since the mark is not yet settled."""
    figures = np.empty((len(batch[0]), len(MARKS), len(batch)))
    for place, cells in enumerate(batch):
        for way, mark in enumerate(MARKS):
            values = cells.numbers.converted(cells.present(frozenset([""])), mark, whole=False)
            figures[:, way, place] = np.array(cells.by_row(values))
    return figures


def _labelled(batches: Iterable[Sequence[Cells]], width: int) -> Iterator[_Labelled]:
    running = _Running(width)
    passed, above = 0, list[str]()
    for batch in batches:
        figures, done = _figures(batch), 0
        for number, place in _label_rows(batch, range(len(batch))).items():
            if number > done:
                running.add(figures[done:number])
                above = _row(batch, number - 1)
            row, done = _row(batch, number), number + 1
            shaped = _sums_up(row, place, above)
            group = _DRESSING.sub("", row[place]).strip()
            named = group in above if group else row[place].lower().startswith(("sub", "zw", "sou"))
            sparse = any(over and not cell for over, cell in zip(above, row, strict=False))
            found = _Labelled(passed + number, row[place], spelt(row), named and shaped, sparse)
            # A year that is repeated beside the label is no sum.
            repeated = [cell == over for cell, over in zip(row, above or row, strict=True)]
            found.span = running.span(figures[number], np.array(repeated)) if shaped else 0
            if not (found.span or found.named):
                running.add(figures[number:done])
                above = row
            running.mark(bool(found.span or found.named))
            yield found
        if len(figures) > done:
            running.add(figures[done:])
            above = _row(batch, len(figures) - 1)
        passed += len(figures)


class _Running:
    """The sums of the rows of data so far, and what they were wherever a group may have begun."""

    def __init__(self, width: int) -> None:
        self._count, self._sums = 0, np.zeros((len(MARKS), width))
        # The last labelled row, the subtotals from the latest back, and the top of the table.
        self._counts_then = np.zeros(2, int)
        self._sums_then = np.zeros((2, len(MARKS), width))

    def add(self, figures: NDArray[np.float64]) -> None:
        self._count += len(figures)
        with np.errstate(all="ignore"):
            self._sums += np.nansum(figures, axis=0)

    def mark(self, after_subtotal: bool) -> None:
        self._counts_then[0], self._sums_then[0] = self._count, self._sums
        if after_subtotal:
            kept = np.r_[0, : min(len(self._counts_then) - 1, _STARTS_KEPT), -1]
            self._counts_then, self._sums_then = self._counts_then[kept], self._sums_then[kept]

    def span(self, shown: NDArray[np.float64], repeated: NDArray[np.bool_]) -> int:
        """How many rows these figures are the sums of, or 0."""
        for starts in (slice(1), slice(1, None)):  # the first nearly always settles it
            counts = self._count - self._counts_then[starts]
            with np.errstate(all="ignore"):
                fits = _are_sums(shown, repeated, self._sums - self._sums_then[starts], counts)
            if (fits := fits & (counts > 0)).any():
                return int(counts[fits][0])
        return 0


def _are_sums(shown: Any, repeated: Any, sums: Any, counts: Any) -> Any:
    """For each group of rows, whether enough figures are its sums. Some may be means or shares."""
    # Figures that were rounded for print may be a little out.
    rounding = np.where(counts > 1, counts / 2, 0)[:, None, None]
    right = abs(sums - shown) <= np.minimum(abs(shown) / 1000, rounding) + abs(shown) / 1e9
    figures = (~np.isnan(shown) & ~repeated).sum(axis=1)
    telling = right & (shown != 0) if (abs(shown) > 0).any() else right
    return (telling.any(axis=2) & (right.sum(axis=2) * 3 >= figures)).any(axis=1)
