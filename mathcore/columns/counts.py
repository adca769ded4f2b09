"""A labelled table of counts, made from rows, and where it departs most from what was expected."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from mathcore.columns.count_layouts import MAX_CELLS, CountLayout
from mathcore.columns.profiles import ColumnProfile
from mathcore.columns.rows import Categories, RowReader, Rows
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.reading.lists import read_numbers
from mathcore.reading.structure.count_columns import NOT_COUNTS
from mathcore.reading.structure.heading_words import heading_key
from mathcore.reading.structure.summary_rows import is_total
from mathcore.reading.two_way_tables import TwoWayTable, read_two_way
from mathcore.reading.values.spellings import places_of
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

_LARGEST = 1e15
TOTALS = {"total": "It is their total", "count": "It is a count"}


class Departure(NamedTuple):
    row: str
    column: str
    observed: int
    expected: float

    @property
    def residual(self) -> float:
        return (self.observed - self.expected) / math.sqrt(self.expected or math.ulp(0))


@dataclass(frozen=True)
class Counts:
    """One-way counts have one row."""

    rows: Sequence[Sequence[int]]
    row_labels: Sequence[str]
    column_labels: Sequence[str]

    @property
    def columns(self) -> dict[str, NDArray[np.float64]]:
        return dict(zip(self.column_labels, np.array(self.rows, float).T, strict=True))

    def most_over(self, shares: Sequence[Fraction] = ()) -> Departure | None:
        """The cell with the largest Pearson residual, if any has more cases than expected.

        Each row is expected to follow `shares`, or else the column totals.
        """
        shares = shares or [Fraction(sum(column)) for column in zip(*self.rows, strict=True)]
        whole = sum(shares) or 1
        cells = (
            Departure(label, column, count, float(total * share / whole))
            for label, row, total in zip(
                self.row_labels, self.rows, map(sum, self.rows), strict=True
            )
            for column, count, share in zip(self.column_labels, row, shares, strict=True)
        )
        over = [cell for cell in cells if cell.observed > cell.expected]
        return max(over, key=lambda cell: cell.residual, default=None)


def in_order_of(
    names: Sequence[str], numbers: Sequence[Fraction], labels: Sequence[str], field: str
) -> list[Fraction]:
    """A number for each name: by their labels if those are the names, and otherwise in turn."""
    if len(numbers) != len(names):
        raise InputError(field, f"Give {len(names)} values, one for each of {named(names)}.")
    return [numbers[at] for at in places_of(names, labels, field)] if labels else list(numbers)


def counted_rows(
    read: RowReader, table: Sequence[ColumnProfile], tally: CountLayout, others: Sequence[str] = ()
) -> Calculation[Rows]:
    """The complete rows, with these `others` too, which need not be counts."""
    counts = [name for name in (tally.count, *tally.columns) if name not in ("", *others)]
    if shares := [each.name for each in table if each.name in counts and each.is_share]:
        raise InputError("columns", f"There are percentages in {quoted(shares[0])}. {NOT_COUNTS}")
    return read([*counts, *others], [*filter(None, [tally.group, tally.column])], "column")


def tabulate(rows: Rows, tally: CountLayout) -> Calculation[Counts]:
    """The counts that these complete rows hold."""
    numbered = [f"row {number}" for number in rows.numbers[:MAX_CELLS].tolist()]
    if tally.columns:
        _check_size(len(rows) * len(tally.columns))
        grid = np.column_stack([whole_counts(rows, name, "columns") for name in tally.columns])
        labels = rows.texts(tally.group) if tally.group else numbered
        counts = yield from _with_numbered_headings(Counts(grid.tolist(), labels, tally.columns))
        return (yield from _without_totals(counts))
    weights = (
        whole_counts(rows, tally.count, "count") if tally.count else np.ones(len(rows), np.int64)
    )
    if not tally.column:
        _check_size(len(rows))
        return Counts([weights.tolist()], [""], numbered)
    across, labels = rows.categories[tally.column][0], list(rows.categories[tally.column][1])
    down, groups = rows.categories[tally.group] if tally.group else (0 * across, ("",))
    _check_size(len(groups) * len(labels))
    cells = np.zeros((len(groups), len(labels)), np.int64)
    np.add.at(cells, (down, across), weights)
    # Counts come in their author's order, which a typed list of shares will follow.
    order = list(dict.fromkeys(across.tolist()) if tally.count else range(len(labels)))
    return Counts(cells[:, order].tolist(), groups, [labels[place] for place in order])


def count_samples(samples: Mapping[str, Categories]) -> Counts:
    """A row of counts for each sample of outcomes."""
    tallies: list[Counter[str]] = [Counter() for _ in samples]
    for tally, cells in zip(tallies, samples.values(), strict=True):
        for label, cases in zip(cells.labels, cells.counts, strict=True):
            tally[label.casefold()] += cases
    outcomes = sorted(set().union(*tallies))
    return Counts([[each[label] for label in outcomes] for each in tallies], [*samples], outcomes)


@lru_cache(32)
def written_counts(text: str, two_way: bool) -> TwoWayTable | None:
    """Counts typed as a list or grid, each under its own label. A list makes one column."""
    if two_way:
        found = read_two_way(text, "data")
        is_grid = len(found.rows) > 1 < len(found.rows[0])
    else:
        numbers = read_numbers(text, "data", counts=True)
        found = TwoWayTable([[int(n)] for n in numbers], numbers.labels, ["count"], numbers.notices)
        are_counts = not numbers.unit and all(n >= 0 and n.denominator == 1 for n in numbers)
        is_grid = len(numbers) > 1 and are_counts
    return found if is_grid and len(set(found.row_labels)) == len(found.row_labels) else None


def without_closing_sum(counts: Counts, last: str = "") -> Calculation[Counts]:
    """One-way counts, whose last may be their total. `last`, one of `TOTALS`, settles it."""
    (*parts, total), label = counts.rows[0], counts.column_labels[-1]
    if len(parts) < 2 or total != sum(parts) or total <= max(parts):
        return counts
    is_named = is_total(label) or heading_key(label) in ("all", "n", "overall")
    if not (last or is_named) and re.fullmatch(r"(?:row |column ?)\d+", label):
        question = (
            f"The last number, {total:,}, is the sum of the others. Is it their total? "
            "Set last to total or count."
        )
        raise AmbiguityError.respelling("last", question, {b: a for a, b in TOTALS.items()})
    if last == "count" or not (last or is_named):
        return counts
    yield Notice(f"Left out: the last number, {total:,}, which is the total of the others.")
    return Counts([parts], counts.row_labels, counts.column_labels[:-1])


def _with_numbered_headings(counts: Counts) -> Calculation[Counts]:
    """The table reader takes ratings such as 1, 2, 3 along the top for data."""
    top, *body = counts.rows
    is_nameless = all(label.startswith("column") for label in counts.column_labels)
    if not (is_nameless and len(body) > 1 and len(top) > 2 and top == [*range(1, len(top) + 1)]):
        return counts
    yield Notice(f"The numbers 1 to {len(top)} in the first row are read as names, not counts.")
    return Counts(body, counts.row_labels[1:], list(map(str, top)))


def whole_counts(rows: Rows, name: str, field: str) -> NDArray[Any]:
    values = rows.values[name]
    if values.dtype.kind == "M":
        raise InputError(field, f"{quoted(name)} holds dates. Choose a column of counts.")
    if (wrong := (values < 0) | (values % 1 != 0)).any():
        cell = f"{values[wrong][0]:g} in row {rows.numbers[wrong][0]:,} of {quoted(name)}"
        raise InputError(field, f"{cell} is not a count. Use whole numbers of cases.")
    if values.sum(dtype=float) > _LARGEST:
        raise InputError(field, f"The counts in {quoted(name)} may add up to {_LARGEST:g} at most.")
    return values.astype(np.int64)


def _check_size(cells: int) -> None:
    if cells > MAX_CELLS:
        cause = f"This makes {cells:,} counts, and the limit is {MAX_CELLS:,}."
        raise InputError("column", f"{cause} Choose columns with fewer categories.")


def _without_totals(counts: Counts) -> Calculation[Counts]:
    *body, last = counts.rows
    adds_up = len(body) > 1 and list(map(sum, zip(*body, strict=True))) == list(last)
    label = counts.row_labels[-1]
    if not (
        adds_up and (label.startswith("row ") or is_total(label) or heading_key(label) == "all")
    ):
        return counts
    yield Notice("Left out: the last row, which holds the totals of the others.")
    return replace(counts, rows=body, row_labels=counts.row_labels[:-1])
