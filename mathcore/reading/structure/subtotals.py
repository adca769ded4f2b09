"""Finds subtotals and groups' averages among a table's rows. A label suggests; figures prove."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice, takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathcore.errors import counted
from mathcore.reading.structure.layout import Row, is_text, quoted_row
from mathcore.reading.structure.summary_rows import (
    MEAN_WORD,
    TOTAL_WORD,
    is_proven,
    is_statistic,
    is_summary,
)
from mathcore.reading.values.category_order import is_grade
from mathcore.reading.values.number_forms import MARKS, to_float

# The patterns serve both Python's `re` and Arrow's RE2.
_WORD = rf"(?i:{TOTAL_WORD}|results?|ergebnis|(?:zwischen|teil)summe|sous-total|{MEAN_WORD})"
LABEL_ENDS = _LEADING, _TRAILING = rf"^{_WORD}(?:[ :.]|$)", rf" {_WORD}[:.]?$"
_LABEL = re.compile("|".join(LABEL_ENDS))
_MEAN = re.compile(rf"(?i)(?:^| )(?:{MEAN_WORD})(?:[ :.]|$)")
_DRESSING = re.compile(rf"{_LEADING}(?: *(?:for|of|für|-) )?|(?: -)?{_TRAILING}")
_IDLE = {"", "all", "(all)", "alle", "total", "overall", "grand", "gesamt"}
LONGEST_LABEL = 80
_MOST_TRIED = 200  # labelled rows, before a table in which few of them add up is let be
_MOST_BESIDE, _LARGEST_GROUP = 8, 1000  # of rows such as Highest, and of the rows that prove them
_STARTS_KEPT = 200  # how many groups an outer subtotal may span, unless it starts at the top


class Block(NamedTuple):
    """Some of a table's rows, one after another."""

    figures: NDArray[np.float64]  # by row, decimal mark and column
    labels: Mapping[int, int]  # the rows that have such a label, in order, each with its column
    row: Callable[[int], Row]


@dataclass
class Subtotals:
    rows: Sequence[int] = ()  # from 0
    notices: Sequence[str] = ()


@dataclass
class _Labelled:
    """A row whose label might be that of a subtotal."""

    number: int
    label: str
    text: str
    named: bool  # whether the label is unmistakable: Subtotal, or North Total under North
    sparse: bool  # whether it leaves empty a cell that the row above fills
    span: int = 0  # how many rows it is the sum or the mean of

    @property
    def is_mean(self) -> bool:
        return bool(_MEAN.search(self.label))

    @property
    def what(self) -> str:
        return "mean" if self.is_mean else "sum" if _LABEL.search(self.label) else "statistic"


def is_worth_searching(labels: Mapping[int, int], row: Callable[[int], Row]) -> bool:
    """Whether any of a block's first labelled rows looks like a subtotal, figures aside."""
    tried = islice(labels.items(), _MOST_TRIED)
    return any(_may_be_subtotal(row(at), place, row(max(at - 1, 0))) for at, place in tried)


def _may_be_subtotal(row: Row, place: int, above: Row) -> bool:
    """Whether the row says nothing of its own beside its label, as a case's name would."""
    if is_grade(row[place], [above[place]]):
        return False
    others = [cell for at, cell in enumerate(row) if at != place and cell.lower() not in _IDLE]
    return bool(others) and all(cell in above or not is_text(cell) for cell in others)


def without_subtotals(rows: Sequence[Row]) -> tuple[list[Row], Sequence[str]]:
    """The other rows of a small table, and notices."""
    filled = [number for number, row in enumerate(rows) if any(row)]
    width = max(map(len, rows), default=0)
    labels: dict[int, int] = {}
    for at, number in enumerate(filled):
        for place, cell in enumerate(rows[number]):
            if len(cell) < LONGEST_LABEL and _LABEL.search(cell):
                labels.setdefault(at, place)
    if not labels or len(filled) * width > 2 * sum(map(len, rows)):  # too ragged for a table
        return list(rows), ()
    table = [[*rows[number], *[""] * (width - len(rows[number]))] for number in filled]
    figures = [[[to_float(cell, mark) for cell in row] for mark in MARKS] for row in table]
    found = find_subtotals([Block(np.array(figures, float), labels, table.__getitem__)], width)
    gone = {filled[at] for at in found.rows}
    return [row for number, row in enumerate(rows) if number not in gone], found.notices


def find_subtotals(blocks: Iterable[Block], width: int) -> Subtotals:
    """One decision for each label. Where Total is a category, few of its rows add up by chance."""
    labelled, adding = [], 0
    for each in _labelled(blocks, width):
        labelled.append(each)
        adding += bool(each.span)
        if len(labelled) >= _MOST_TRIED and adding * 4 < len(labelled):
            return Subtotals()
    uses = Counter(each.label for each in labelled)
    sums = Counter(each.label for each in labelled if each.span)
    proven = {each.label for each in labelled if each.span > 1 or (each.span and each.named)}
    usual = {label for label in uses if sums[label] * 4 >= uses[label] * 3}
    sure = [e for e in labelled if e.span and e.label in proven and (e.named or e.label in usual)]
    # One such row may be a pupil called Max.
    sure = [each for each in sure if each.what != "statistic" or sums[each.label] > 1]
    if len(sure) == 1 and is_summary(sure[0].label):  # which may fit a few rows by chance
        sure = [each for each in sure if each.span > 3 or each.named or each.sparse]
    notices = []
    for what, kind in (("sum", "subtotals"), ("mean", "averages"), ("statistic", "statistics")):
        if rows := [each for each in sure if each.what == what]:
            which = f"{counted(len(rows), 'row')} of {kind}, starting {rows[0].text}"
            notices.append(f"Left out: {which}. Each is the {what} of rows above it.")
    if wrong := [each for each in labelled if each.named and not each.span]:
        more = f", and so do {len(wrong) - 1:,} more like it" * (len(wrong) > 1)
        cause = f"{wrong[0].text} is no {wrong[0].what} of rows above it"
        notices.append(f"{cause}, so it counts as data{more}.")
    numbers = {each.number for each in sure}
    kept = (each for each in labelled if each.number not in numbers and each.is_mean)
    if doubtful := next((each for each in kept if each.span > 1), None):
        notices.append(f"{doubtful.text} may be the mean of rows above it, but counts as data.")
    return Subtotals(sorted(numbers), notices)


def _labelled(blocks: Iterable[Block], width: int) -> Iterator[_Labelled]:
    running, means = _Running(width), _Running(width)
    above: Row = [""] * width
    passed = 0
    for block in blocks:
        (figures, labels, row_at), done = block, 0
        for beside in _statistics_beside(block):
            figures[beside.number] = np.nan
            yield replace(beside, number=passed + beside.number)
        for number, place in labels.items():
            if number > done:
                running.add(figures[done:number])
                above = row_at(number - 1)
            row, done = row_at(number), number + 1
            shaped = _may_be_subtotal(row, place, above)
            group = _DRESSING.sub("", row[place]).strip()
            named = group in above if group else row[place].lower().startswith(("sub", "zw", "sou"))
            named &= shaped
            sparse = any(over and not cell for over, cell in zip(above, row, strict=False))
            found = _Labelled(passed + number, row[place], quoted_row(row), named, sparse)
            # A year that is repeated beside the label is no sum.
            repeated = np.array([cell == over for cell, over in zip(row, above, strict=True)])
            if shaped:
                found.span = running.span(figures[number], repeated, found.is_mean)
            if shaped and found.is_mean:
                if found.span:
                    means.add(figures[number:done])
                else:  # a grand average is often taken of the groups' own
                    found.span = means.span(figures[number], repeated, is_mean=True)
            if not (found.span or found.named):
                running.add(figures[number:done])
                above = row
            running.mark(bool(found.span or found.named))
            yield found
        if len(figures) > done:
            running.add(figures[done:])
            above = row_at(len(figures) - 1)
        passed += len(figures)


def _statistics_beside(block: Block) -> Iterator[_Labelled]:
    """Rows such as Highest and SD that stand by a group's average, and agree with the group."""
    start = 0
    for number, place in block.labels.items():
        if number < start:
            continue
        before = _statistics(block, place, range(number - 1, start - 1, -1))
        after = _statistics(block, place, range(number + 1, len(block.figures)))
        if (before or after) and number - start <= _LARGEST_GROUP:
            rows = [block.row(at)[place:] for at in range(start, number)]
            # A pupil called Max may close this group, or open the next.
            while before and not is_proven(rows[-len(before)], rows[: -len(before)]):
                before.pop()
            group = rows[: len(rows) - len(before)]
            while after and not is_proven(block.row(after[-1])[place:], group):
                after.pop()
            for at in before + after:
                if at not in block.labels and is_proven((row := block.row(at))[place:], group):
                    yield _Labelled(at, row[place], quoted_row(row), False, False, len(group))
        start = number + len(after) + 1


def _statistics(block: Block, place: int, rows: range) -> list[int]:
    return [*takewhile(lambda at: is_statistic(block.row(at)[place]), rows[:_MOST_BESIDE])]


class _Running:
    """Tallies of the rows of data so far, and what they were wherever a group may have begun."""

    def __init__(self, width: int) -> None:
        # The sums of the figures, how many there are, and how many rows.
        self._now = np.zeros((3, len(MARKS), width))
        # At the last labelled row, the subtotals from the latest back, and the top of the table.
        self._then = np.zeros((2, *self._now.shape))

    @np.errstate(all="ignore")
    def add(self, figures: NDArray[np.float64]) -> None:
        self._now[:2] += np.nansum(figures, axis=0), (figures == figures).sum(axis=0)
        self._now[2] += len(figures)

    def mark(self, after_subtotal: bool) -> None:
        self._then[0] = self._now
        if after_subtotal:
            self._then = self._then[np.r_[0, : min(len(self._then) - 1, _STARTS_KEPT), -1]]

    @np.errstate(all="ignore")
    def span(self, shown: NDArray[np.float64], repeated: NDArray[np.bool_], is_mean: bool) -> int:
        """How many rows these figures are the sums or the means of, or 0."""
        sums, sizes, rows = (self._now - self._then).swapaxes(0, 1)
        counts = rows[:, 0, 0]
        if is_mean:
            fits = _are_means(shown, repeated, sums / sizes)
        else:
            fits = _are_sums(shown, repeated, sums, counts)
        return int(next(iter(counts[fits & (counts > 0)]), 0))


def _are_means(shown: Any, repeated: Any, means: Any) -> Any:
    """For each group of rows, whether half of the figures are its means, as far as they go."""
    rounding = np.full(shown.shape, 1e-6)
    for places in range(5, -1, -1):
        rounding[shown.round(places) == shown] = 0.5 / 10**places
    # A small whole number is near some mean by chance.
    right = abs(means - shown) <= np.minimum(rounding, abs(shown) / 20) + abs(shown) / 1e9
    figures = ~np.isnan(shown)
    telling = figures & ~repeated if (figures & ~repeated).any() else figures
    agreeing = (right & telling).sum(axis=2)
    return ((agreeing > 0) & (agreeing * 2 >= telling.sum(axis=1))).any(axis=1)


def _are_sums(shown: Any, repeated: Any, sums: Any, counts: Any) -> Any:
    """For each group of rows, whether enough figures are its sums. Some may be means or shares."""
    # Figures that were rounded for print may be a little out.
    rounding = np.where(counts > 1, counts / 2, 0)[:, None, None]
    right = abs(sums - shown) <= np.minimum(abs(shown) / 1000, rounding) + abs(shown) / 1e9
    figures = (~np.isnan(shown) & ~repeated).sum(axis=1)
    telling = right & (shown != 0) if (abs(shown) > 0).any() else right
    return (telling.any(axis=2) & (right.sum(axis=2) * 3 >= figures)).any(axis=1)
