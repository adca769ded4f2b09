"""Turns cells into typed values, and describes the finished column."""

import math
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import InputError, quoted
from mathcore.numerics.decimals import MOST_STEPS, crowded
from mathcore.reading.structure.identifiers import (
    JUDGED_ROWS,
    is_identifier,
    mostly_distinct,
    names_codes,
)
from mathcore.reading.structure.summary_rows import is_summary
from mathcore.reading.values.category_order import natural_order
from mathcore.reading.values.spellings import spelling_groups
from webapp.datasets.importing.column_types.arrow_text import Mask, null_unless
from webapp.datasets.importing.column_types.cells import Cells
from webapp.datasets.importing.column_types.missing_codes import MissingCodes
from webapp.datasets.importing.column_types.type_inference import ColumnPlan
from webapp.db.models.columns import Column

MAX_CATEGORIES = 1000
_ROWS_TRIED_FOR_REPEATS = 200_000
_DATE_NAME = re.compile(r"(?i)date|datum|fecha|(?:^|[ _])(?:day|dob|on|at)$")
_DAYS = [(40_000, 49_000)]  # 2009 to 2034
_DAYS_IF_NAMED = [(10_000, 60_000), (19_000_101, 21_001_231)]


@dataclass
class Converter:
    plan: ColumnPlan
    rows: int = 0
    nulls: int = 0
    seen: dict[str, None] = field(default_factory=dict)
    unique: bool | None = None  # whether hardly a value repeats within a batch
    varied: bool | None = None  # whether text is too varied for a dictionary
    span: tuple[int, int] | None = None  # the least and greatest of the first whole numbers
    first: list[Any] = field(default_factory=list)  # the values that say if it is an identifier
    rounded: Sequence[str] = ()  # a note, if the spread needs more digits than are kept
    codes: MissingCodes = field(default_factory=MissingCodes)
    total: float = 0
    last: float | None = None

    def convert(self, cells: Cells, plain_type: Any) -> Any:
        """An Arrow array. `plain_type` is that of the column's evidence."""
        plan, kept = self.plan, cells.present(self.plan.missing)
        if plan.kind == "text":
            result = self._text(cells, kept)
        elif (typed := cells.plain(plan.missing, plain_type)) is not None:
            result = cells.by_row(typed)
        elif plan.kind == "number":
            result = cells.by_row(cells.numbers.converted(kept, plan.style, not plan.fine))
        else:
            result = cells.by_row(cells.dates.converted(kept, plan.style, plan.fine, plan.century))
        if plan.kind == "number":
            self._measure(result)
            if plan.fine and not self.rows:
                self.rounded = _rounded(cells, result)
        if self.rows < JUDGED_ROWS:
            self.first += result[: JUDGED_ROWS - self.rows].to_pylist()
        self.rows += len(result)
        self.nulls += result.null_count
        return result

    def _text(self, cells: Cells, kept: Mask) -> Any:
        """Dictionary-encoded, unless the first batch has too many different values to gain."""
        values = null_unless(cells.values, kept)
        if self.varied and (not self.unique or self.rows > _ROWS_TRIED_FOR_REPEATS):
            return cells.by_row(values)
        encoded = values.dictionary_encode()
        found = encoded.dictionary
        self.unique = self.unique is not False and mostly_distinct(len(found), cells.count(kept))
        if len(self.seen) <= MAX_CATEGORIES:
            self.seen |= dict.fromkeys(found[: MAX_CATEGORIES + 1].to_pylist())
        if self.varied is None:
            self.varied = len(found) > max(MAX_CATEGORIES, len(cells) / 4)
        return cells.by_row(values if self.varied else encoded)

    def _measure(self, numbers: Any) -> None:
        self.total += pc.sum(numbers, min_count=0).as_py()
        self.codes.add(numbers)
        self.last = numbers[-1].as_py()
        if self.span is None and not self.plan.fine and numbers.null_count < len(numbers):
            self.span = tuple(pc.min_max(numbers).as_py().values())
            filled = numbers.drop_null()
            self.unique = mostly_distinct(len(filled.unique()), len(filled))

    @property
    def ends_in_total(self) -> bool:
        return bool(self.last) and math.isclose(self.total, 2 * (self.last or 0))

    @property
    def ends_in_mean(self) -> bool:
        """Whether the last number is the mean of the others, to two decimals."""
        if not self.last or (others := self.rows - self.nulls - 1) < 1:
            return False
        mean = (self.total - self.last) / others
        return abs(mean - self.last) <= min(0.005, abs(self.last) / 1e3)

    def _may_be_dates(self, name: str) -> list[str]:
        """A spreadsheet that loses a cell's format shows its date as a count of days."""
        ranges = _DAYS_IF_NAMED if _DATE_NAME.search(name) else _DAYS
        if self.span and any(low <= self.span[0] and self.span[1] <= high for low, high in ranges):
            return [f"If {self.span[0]} stands for a date, set the type to date."]
        return []

    def column(
        self, name: str, names: Sequence[str], notes: Sequence[str], order: Sequence[str], unit: str
    ) -> Column:
        found = natural_order(self.seen) if len(self.seen) <= MAX_CATEGORIES else ()
        notes = (*notes, *self._may_be_dates(name), *_oddities(found), *self.rounded)
        # Codes label their rows even if they repeat.
        judged = self.unique is not False or names_codes(name)
        identifier = judged and not unit and is_identifier(name, self.first, names)
        notes = (*notes, *(() if identifier or unit == "%" else self.codes.notes(name)))
        column = Column(name, self.plan.kind, self.nulls, found, identifier, notes, unit)
        return _in_order(column, order)


def ranked(column: Column, order: Sequence[str]) -> Column:
    """In the reader's order, which is a ranking if it leaves no place open."""
    if not order:
        return column
    is_whole = bool(column.categories) and len({*column.categories} - {*order}) < 2
    return replace(_in_order(column, order), ordered=is_whole)


def _in_order(column: Column, order: Sequence[str]) -> Column:
    """With these categories first, as far as it has them."""
    known = set(column.categories)
    first = (each for each in order if each in known)
    return replace(column, categories=tuple(dict.fromkeys([*first, *column.categories])))


def check_order(name: str, order: Sequence[str], known: Collection[str]) -> None:
    if unknown := [value for value in order if value not in known]:
        cause = f"{quoted(unknown[0])} is not a category of {quoted(name)}."
        raise InputError("order", f"{cause} List its values, with commas between them.")


def _rounded(cells: Cells, numbers: Any) -> list[str]:
    """A note on an early cell that a float may round, if they lie close enough to show."""
    first = np.array(numbers[:JUDGED_ROWS], float)
    if not (crowded(first) or len(np.unique(first[first == first])) == 1):
        return []
    texts = cells.texts[:JUDGED_ROWS].filter(pa.array(first == first)).to_pylist()
    for text in texts if len(set(texts)) > 1 else ():
        digits = re.sub(r"[eE].*|[^0-9]", "", text).strip("0")
        if int(digits[:20] or 0) > MOST_STEPS:
            cause = f"{quoted(text)} has more digits than the 15 that are sure to be kept"
            effect = "so differences between these numbers may be wrong"
            return [f"{cause}, {effect}. Subtract what they share first."]
    return []


def _oddities(categories: Sequence[str]) -> list[str]:
    notes = [
        f"{quoted(first)} and {quoted(other)} are stored as different values."
        for first, *others in spelling_groups(categories)
        for other in others
    ]
    totals = [value for value in categories if is_summary(value)]
    return notes[:3] + [f"Rows marked {quoted(value)} count as data." for value in totals[:1]]
