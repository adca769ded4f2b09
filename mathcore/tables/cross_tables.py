"""Two columns against each other, as counts or as shares."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction

import sqlalchemy as sa

from mathcore.errors import InputError
from mathcore.params import Option
from mathcore.tables.categories import Category, Key
from mathcore.tables.conditions import in_category
from mathcore.tables.counts import Counts, count_groups, count_rows, equalities
from mathcore.tables.probability import fraction, share
from mathcore.tables.source import Column, Source
from mathcore.worked import Calculation, Formula, Step

MAX_CROSS_ROWS, MAX_CROSS_COLUMNS = 40, 12
CELLS = Option(
    "cells",
    "Each cell shows",
    {
        "counts": "Counts",
        "joint": "Joint probabilities",
        "row": "Shares of each row",
        "column": "Shares of each column",
    },
)


@dataclass(frozen=True)
class CrossTable:
    counts: Counts
    down: Column
    across: Column
    row_totals: Mapping[Category, int]
    column_totals: Mapping[Category, int]
    cells: Mapping[Key, int]
    shows: str  # a choice of CELLS

    def count(self, row: Category, column: Category) -> int:
        """None for either stands for its total."""
        if row is None:
            return self.counts.total if column is None else self.column_totals[column]
        return self.row_totals[row] if column is None else self.cells.get((row, column), 0)

    def base(self, row: Category, column: Category) -> int:
        """The count that a cell is a share of."""
        return self.count(
            row if self.shows == "row" else None, column if self.shows == "column" else None
        )

    def value(self, row: Category, column: Category) -> int | Fraction | None:
        count = self.count(row, column)
        return count if self.shows == "counts" else share(count, self.base(row, column))


def two_columns(source: Source, down: str, across: str) -> tuple[Column, Column]:
    pair = source.column(down, "down"), source.column(across, "across")
    if pair[0] == pair[1]:
        raise InputError("across", "This needs two different columns. Change one.")
    return pair


def cross_table(
    source: Source, down: str, across: str, cells: str = "counts"
) -> Calculation[CrossTable]:
    shows = CELLS.check(cells)
    pair, source = two_columns(source, down, across), source.with_memo()
    counts = yield from count_rows(source, pair)
    totals = []
    for column, most in zip(pair, (MAX_CROSS_ROWS, MAX_CROSS_COLUMNS), strict=True):
        margin = counts.margin([column])
        yield from margin.notices(most)
        totals.append({key[0]: count for key, count in margin.listed(most).items()})
    inner = counts
    if counts.cut:
        shown = [
            sa.or_(sa.false(), *(in_category(source, column, each).clause for each in listed))
            for column, listed in zip(pair, totals, strict=True)
        ]
        inner = count_groups(source, pair, where=shown)
    table = CrossTable(counts, *pair, totals[0], totals[1], inner.cells, shows)
    if counts.total:
        yield from _cross_steps(table)
    return table


def _cross_steps(table: CrossTable) -> Iterator[Step]:
    row, column = next(iter(table.row_totals)), next(iter(table.column_totals))
    first, second = equalities([table.down], (row,)), equalities([table.across], (column,))
    terms = [table.count(row, each) for each in table.column_totals]
    rest = table.row_totals[row] - sum(terms)
    yield Step(
        "Add up the margins",
        "Each total is the sum of its row or column. For the first row:",
        "n($first) = $terms = $total",
        {
            "first": first,
            "terms": Formula.join("+", terms + [rest] * bool(rest)),
            "total": table.row_totals[row],
        },
    )
    event, whole = {
        "row": (Formula.join(r"\mid", [second, first]), "its row’s total"),
        "column": (Formula.join(r"\mid", [first, second]), "its column’s total"),
    }.get(table.shows, (Formula.join(",", [first, second]), "the grand total"))
    count, base = table.count(row, column), table.base(row, column)
    yield Step(
        "Divide",
        "A cell’s count over $whole is a probability. For the first cell:",
        "P($event) = $counted = $value",
        {"whole": whole, "event": event, "counted": fraction(count, base), "value": count / base},
    )
