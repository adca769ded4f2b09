"""Turns cells into typed values, and describes the finished column."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import InputError, quoted
from mathcore.tables import natural_order
from webapp.reading.cells import Cells
from webapp.reading.dates import to_dates
from webapp.reading.layout import is_total
from webapp.reading.numbers import cast_plain, to_numbers
from webapp.reading.survey import Plan
from webapp.reading.vectors import NO_TEXT

MAX_CATEGORIES = 1000
_ID_NAME = re.compile(r"(?i:(?:^|[ _.])id)$|[a-z]I[Dd]$")


@dataclass(frozen=True)
class Column:
    name: str
    kind: str  # "number", "text" or "date"
    missing: int = 0
    categories: Sequence[str] = ()  # of a text column, unless there are over MAX_CATEGORIES
    identifier: bool = False
    notes: Sequence[str] = ()


@dataclass
class Converter:
    plan: Plan
    nulls: int = 0
    seen: dict[str, None] = field(default_factory=dict)
    unique: bool | None = None  # whether no value repeats within a batch
    serial: bool = False  # whether whole numbers run on with few gaps

    def convert(self, cells: Cells) -> Any:
        """An Arrow array. Text is dictionary-encoded."""
        plan = self.plan
        if cells.shape and plan.kind == "number" and plan.style == "point":
            empty = pc.equal(cells.values, "")
            values = pc.if_else(empty, NO_TEXT, cells.values) if empty.true_count else cells.values
            result = cast_plain(values, not plan.fine)
        else:
            cells = Cells.of(cells.values, look_for_numbers=False) if cells.shape else cells
            marked = pc.is_in(cells.values, pa.array(plan.missing))
            result = self._distinct(cells.values, marked).take(cells.index)
        self.nulls += result.null_count
        if plan.kind == "text":
            self.unique = self.unique is not False and len(result.dictionary) == len(result)
        elif self.unique is None and plan.kind == "number" and not plan.fine and not self.nulls:
            low, high = pc.min_max(result).as_py().values()
            self.unique = len(result.unique()) == len(result)
            self.serial = high - low < 1.2 * len(result)
        return result

    def _distinct(self, values: Any, marked: Any) -> Any:
        plan = self.plan
        if plan.kind == "number":
            return to_numbers(pc.if_else(marked, "", values), plan.style, not plan.fine)
        if plan.kind == "date":
            return to_dates(pc.if_else(marked, "", values), plan.style, plan.fine)
        encoded = pc.if_else(marked, NO_TEXT, values).dictionary_encode()
        if len(self.seen) <= MAX_CATEGORIES:
            self.seen |= dict.fromkeys(encoded.dictionary[: MAX_CATEGORIES + 1].to_pylist())
        return encoded

    def column(self, name: str, rows: int, notes: Sequence[str], order: Sequence[str]) -> Column:
        found = natural_order(self.seen) if len(self.seen) <= MAX_CATEGORIES else ()
        categories = dict.fromkeys([*(value for value in order if value in self.seen), *found])
        notes = (*notes, *_oddities(found))
        label = self.plan.kind == "text" or self.serial or bool(_ID_NAME.search(name))
        identifier = bool(self.unique) and label and rows > 2
        listed = tuple(categories) if found else ()
        return Column(name, self.plan.kind, self.nulls, listed, identifier, notes)

    def check_order(self, name: str, order: Sequence[str]) -> None:
        if unknown := [value for value in order if value not in self.seen]:
            cause = f"{quoted(unknown[0])} is not a category of {quoted(name)}."
            raise InputError("order", f"{cause} List its values, with commas between them.")


def _oddities(categories: Sequence[str]) -> list[str]:
    notes = []
    spellings: dict[str, str] = {}
    for value in categories:
        key = re.sub(r"\s+", " ", unicodedata.normalize("NFKC", value).casefold().rstrip("."))
        if (other := spellings.setdefault(key, value)) != value:
            notes.append(f"{quoted(other)} and {quoted(value)} count as different values.")
    totals = [value for value in categories if is_total(value)]
    return notes[:3] + [f"Rows marked {quoted(value)} count as data." for value in totals[:1]]
