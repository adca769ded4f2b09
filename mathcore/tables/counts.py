"""How often each combination of values occurs: distributions and cross-tables."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeAlias

import sqlalchemy as sa

from mathcore.errors import InputError
from mathcore.params import Option
from mathcore.tables.conditions import left_out_notice, relation_formula
from mathcore.tables.order import natural_order
from mathcore.tables.probability import fraction, share
from mathcore.tables.source import Cell, Clause, Column, Source, bound
from mathcore.worked import Formula, Notice, Step, Working

Key: TypeAlias = tuple[Cell, ...]

MAX_GROUPS = 5000  # fetched by one query
MAX_LISTED = 100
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
class Counts:
    """Of very many combinations `cells` holds the commonest, but `sizes` always covers them all."""

    source: Source
    columns: tuple[Column, ...]
    required: tuple[Column, ...]  # a row that lacks one of these is left out
    cells: Mapping[Key, int]
    sizes: Mapping[int, int]  # how many combinations have each count
    rows: int
    sql: str

    @cached_property
    def total(self) -> int:
        return sum(size * times for size, times in self.sizes.items())

    @property
    def groups(self) -> int:
        return sum(self.sizes.values())

    @property
    def left_out(self) -> int:
        return self.rows - self.total

    @property
    def cut(self) -> bool:
        return self.groups > len(self.cells)

    def share(self, count: int) -> Fraction | None:
        return share(count, self.total)

    def project(self, key: Key, columns: Sequence[Column]) -> Key:
        return tuple(key[self.columns.index(column)] for column in columns)

    def margin(self, columns: Sequence[Column]) -> "Counts":
        """The counts of some of the columns, over the same rows."""
        columns = tuple(dict.fromkeys(columns))
        if columns == self.columns:
            return self
        if columns not in self._margins:
            self._margins[columns] = self._summed(columns)
        return self._margins[columns]

    def sizes_of(self, columns: Sequence[Column]) -> Mapping[int, int]:
        """A margin's `sizes`, for which the order of the columns does not matter."""
        return self.margin([column for column in self.columns if column in columns]).sizes

    @cached_property
    def _margins(self) -> dict[tuple[Column, ...], "Counts"]:
        return {}

    def _summed(self, columns: tuple[Column, ...]) -> "Counts":
        if self.cut and columns:
            return count_groups(self.source, columns, self.required)
        sums: Counter[Key] = Counter()
        places = [self.columns.index(column) for column in columns]
        for key, count in self.cells.items() if columns else [((), self.total)]:
            sums[tuple(key[place] for place in places)] += count
        return replace(self, columns=columns, cells=+sums, sizes=Counter((+sums).values()))

    def listed(self, most: int = MAX_LISTED) -> dict[Key, int]:
        """The commonest combinations, in the natural order of their values."""
        keys = heapq.nlargest(most, self.cells, key=self.cells.__getitem__)
        places = [
            _places(column, [key[i] for key in keys]) for i, column in enumerate(self.columns)
        ]
        keys.sort(key=lambda key: [place[cell] for place, cell in zip(places, key, strict=True)])
        return {key: self.cells[key] for key in keys}

    def notices(self, most: int = MAX_LISTED) -> Iterator[Notice]:
        yield from left_out_notice(self.left_out, self.rows, self.required)
        if self.groups > most:
            names = ", ".join(column.name for column in self.columns)
            yield Notice(
                f"Only the {most:,} commonest of the {self.groups:,} values of {names} are listed. "
                "Totals, probabilities and entropies take in all of them."
            )


def _places(column: Column, cells: list[Any]) -> dict[Cell, int]:
    ordered = [*column.order, *natural_order(cells)] if column.kind == "text" else sorted(cells)
    return {cell: place for place, cell in enumerate(dict.fromkeys(ordered))}


def count_groups(
    source: Source,
    columns: Sequence[Column],
    required: Sequence[Column] = (),
    where: Sequence[Clause] = (),
) -> Counts:
    """One pass, unless there are more than MAX_GROUPS combinations."""
    columns = tuple(dict.fromkeys(columns))
    keys, size = list(map(source.sql, columns)), sa.func.count()
    others = source.present(column for column in required if column not in columns)
    grouped = source.select(*keys, size).where(*others, *where).group_by(*keys)
    statement = grouped.order_by(size.desc(), *keys).limit(MAX_GROUPS + 1)
    found = source.fetch(statement)
    cells = {row[:-1]: row[-1] for row in found[:MAX_GROUPS] if None not in row}
    sizes: Mapping[int, int] = Counter(cells.values())
    if cut := len(found) > MAX_GROUPS:
        # n rows have fewer than √(2n) different counts, so this answer is always short.
        each = grouped.with_only_columns(size.label("n")).where(*source.present(columns)).subquery()
        sizes = dict(source.fetch(sa.select(each.c.n, sa.func.count()).group_by(each.c.n)))
    rows = source.count() if cut or others or where else sum(row[-1] for row in found)
    sql = source.written(statement)
    return Counts(source, columns, tuple(required or columns), cells, sizes, rows, sql)


def counted(source: Source, columns: Sequence[Column]) -> Working[Counts]:
    counts = count_groups(source, columns)
    yield Step(
        "Count the rows",
        "The database groups the rows by $names and counts each group. Groups found: $groups. "
        "Rows counted: $total.",
        values={
            "names": [column.name for column in counts.columns],
            "groups": counts.groups,
            "total": counts.total,
        },
        code=counts.sql,
        method="counting in SQL",
        outcome="" if counts.total else "undefined",
    )
    return counts


def equalities(columns: Sequence[Column], key: Key) -> Formula:
    tests = zip(columns, key, strict=True)
    return Formula.join(",", (relation_formula(column, "=", cell) for column, cell in tests))


def distribution(source: Source, names: Sequence[str], field: str = "columns") -> Working[Counts]:
    """The distribution of one column, or the joint distribution of several."""
    if not names:
        raise InputError(field, "Name at least one column.")
    counts = yield from counted(source, [source.column(name, field) for name in names])
    yield from counts.notices()
    for key, count in counts.listed(1).items():
        yield Step(
            "Divide by the total",
            "Each probability is a count over the total. For the commonest:",
            "P($event) = $counted = $value",
            {
                "event": equalities(counts.columns, key),
                "counted": fraction(count, counts.total),
                "value": count / counts.total,
            },
        )
    return counts


@dataclass(frozen=True)
class CrossTable:
    counts: Counts
    down: Column
    across: Column
    row_totals: Mapping[Cell, int]
    column_totals: Mapping[Cell, int]
    cells: Mapping[Key, int]
    shows: str  # a choice of CELLS

    def count(self, row: Cell, column: Cell) -> int:
        """None for either stands for its total."""
        if row is None:
            return self.counts.total if column is None else self.column_totals[column]
        return self.row_totals[row] if column is None else self.cells.get((row, column), 0)

    def base(self, row: Cell, column: Cell) -> int:
        """The count that a cell is a share of."""
        return self.count(
            row if self.shows == "row" else None, column if self.shows == "column" else None
        )

    def value(self, row: Cell, column: Cell) -> int | Fraction | None:
        count = self.count(row, column)
        return count if self.shows == "counts" else share(count, self.base(row, column))


def cross_table(
    source: Source, down: str, across: str, cells: str = "counts"
) -> Working[CrossTable]:
    shows = CELLS.check(cells)
    pair = source.column(down, "down"), source.column(across, "across")
    if pair[0] == pair[1]:
        raise InputError("across", "A cross-table needs two different columns. Change one.")
    counts = yield from counted(source, pair)
    totals = []
    for column, most in zip(pair, (MAX_CROSS_ROWS, MAX_CROSS_COLUMNS), strict=True):
        margin = counts.margin([column])
        yield from margin.notices(most)
        totals.append({key[0]: count for key, count in margin.listed(most).items()})
    inner = counts
    if counts.cut:
        shown = [source.sql(c).in_(list(map(bound, t))) for c, t in zip(pair, totals, strict=True)]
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
