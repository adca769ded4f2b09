"""A labelled table of counts, made from a table's rows or from typed text."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from mathcore.columns.count_layouts import MAX_CELLS, NO_COUNT, CountLayout
from mathcore.columns.rows import Rows
from mathcore.columns.sample_layouts import NO_FREQUENCIES
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.reading.lists import NumberList, read_numbers
from mathcore.reading.matrices import NumberGrid
from mathcore.reading.structure.heading_words import heading_key
from mathcore.reading.structure.summary_rows import is_total
from mathcore.reading.two_way_tables import read_two_way
from mathcore.wording import named, numbered
from mathcore.worked import Calculation, Notice

_LARGEST = 1e15
# Pages word this choice in their own ways, and each takes the others' words from a link.
EACH_ROW_ONCE = ("(each row once)", NO_COUNT, NO_FREQUENCIES)
SHARES_REFUSED = (
    "Shares and weights do not say how many cases there were, which this page needs. "
    "Use whole numbers of cases."
)
TOTALS = {"total": "It is their total", "count": "It is a count"}


class Counts(NamedTuple):
    """One-way counts have one row."""

    rows: Sequence[Sequence[int]]
    row_labels: Sequence[str]
    column_labels: Sequence[str]

    @classmethod
    def of(cls, table: NumberGrid[int]) -> "Counts":
        down = table.row_labels or numbered("row", len(table.rows))
        return cls(table.rows, down, table.column_labels or numbered("column", len(table.rows[0])))

    @property
    def columns(self) -> dict[str, Array]:
        return dict(zip(self.column_labels, np.array(self.rows, float).T, strict=True))

    def sums(self, *labels: str) -> list[int]:
        """Each row's total in these columns."""
        places = [place for place, label in enumerate(self.column_labels) if label in labels]
        return [sum(row[place] for place in places) for row in self.rows]


def in_order_of(names: Sequence[str], numbers: NumberList, field: str) -> list[Fraction]:
    """A number for each name: by their labels if those are the names, and otherwise in turn."""
    if len(numbers) != len(names):
        raise InputError(field, f"Give {len(names)} values, one for each of {named(names)}.")
    return numbers.in_order(names, field)


def tabulate(rows: Rows, layout: CountLayout) -> Calculation[Counts]:
    """The counts that these complete rows hold."""
    places = [f"row {number}" for number in rows.numbers[:MAX_CELLS].tolist()]
    if layout.columns:
        _check_size(len(rows) * len(layout.columns))
        grid = np.column_stack([whole_counts(rows, name, "columns") for name in layout.columns])
        names = rows.texts(layout.group) if layout.group else places
        return (yield from _without_margins(grid.tolist(), names, layout.columns))
    weights = whole_counts(rows, layout.count, "count") if layout.count else np.ones(len(rows), int)
    if not layout.column:
        _check_size(len(rows))
        return Counts([weights.tolist()], [""], places)
    across, labels = rows.categories[layout.column]
    down, groups = rows.categories[layout.group] if layout.group else (0 * across, ("",))
    _check_size(len(groups) * len(labels))
    cells = np.zeros((len(groups), len(labels)), np.int64)
    np.add.at(cells, (down, across), weights)
    # Counts come in their author's order, which a typed list of shares will follow.
    order = list(dict.fromkeys(across.tolist()) if layout.count else range(len(labels)))
    return Counts(cells[:, order].tolist(), groups, [labels[code] for code in order])


@lru_cache(32)
def written_counts(text: str, two_way: bool) -> NumberGrid[int] | None:
    """Counts typed as a list or grid, each under its own label. A list makes one column."""
    if two_way:
        found = read_two_way(text, "data")
        is_grid = len(found.rows) > 1 < len(found.rows[0])
    else:
        numbers = read_numbers(text, "data", counts=True)
        found = NumberGrid([[int(n)] for n in numbers], numbers.labels, ["count"], numbers.notices)
        are_counts = not numbers.unit and all(n >= 0 and n.denominator == 1 for n in numbers)
        is_grid = len(numbers) > 1 and are_counts
    return found if is_grid and len(set(found.row_labels)) == len(found.row_labels) else None


def without_closing_sum(counts: Counts, last: str = "") -> Calculation[Counts]:
    """One-way counts, whose last may be their total. `last`, one of `TOTALS`, settles it."""
    (*parts, total), label = counts.rows[0], counts.column_labels[-1]
    if len(parts) < 2 or total != sum(parts) or total <= max(parts):
        return counts
    if is_total(label) or heading_key(label) in ("all", "n", "overall"):
        last = last or "total"
    if not last and re.fullmatch(r"(?:row |column ?)\d+", label):
        cause = f"The last number, {total:,}, is the sum of the others."
        question = f"{cause} Is it their total? Set last to total or count."
        raise AmbiguityError.respelling("last", question, {b: a for a, b in TOTALS.items()})
    if last != "total":
        return counts
    yield Notice(f"Left out: the last number, {total:,}, which is the total of the others.")
    return Counts([parts], counts.row_labels, counts.column_labels[:-1])


def whole_counts(rows: Rows, name: str, field: str) -> Array:
    values = rows.values[name]
    if values.dtype.kind == "M":
        raise InputError(field, f"{quoted(name)} holds dates. Choose a column of counts.")
    if (wrong := (values < 0) | (values % 1 != 0)).any():
        cell = f"{values[wrong][0]:g} in row {rows.numbers[wrong][0]:,} of {quoted(name)}"
        mend = "Use whole numbers of cases." if values[wrong][0] < 0 else SHARES_REFUSED
        raise InputError(field, f"{cell} is not a count. {mend}")
    if values.sum(dtype=float) > _LARGEST:
        raise InputError(field, f"The counts in {quoted(name)} may add up to {_LARGEST:g} at most.")
    return values.astype(np.int64)


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        cause = f"This makes {cells:,} counts, and the limit is {MAX_CELLS:,}."
        raise InputError("column", f"{cause} Choose columns with fewer categories.")


def _without_margins(
    rows: list[list[int]], down: Sequence[str], across: Sequence[str]
) -> Calculation[Counts]:
    """A grid whose first row may be headings, such as ratings, and whose last may be totals."""
    top, is_nameless = rows[0], all(label.startswith("column") for label in across)
    if is_nameless and len(rows) > 2 < len(top) and top == [*range(1, len(top) + 1)]:
        yield Notice(f"The numbers 1 to {len(top)} in the first row are read as names, not counts.")
        rows, down, across = rows[1:], down[1:], list(map(str, top))
    adds_up = len(rows) > 2 and list(map(sum, zip(*rows[:-1], strict=True))) == rows[-1]
    last = down[-1]
    if adds_up and (last.startswith("row ") or is_total(last) or heading_key(last) == "all"):
        yield Notice("Left out: the last row, which holds the totals of the others.")
        rows, down = rows[:-1], down[:-1]
    return Counts(rows, down, across)
