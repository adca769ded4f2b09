"""A table's rows as arrays, for what needs every value: pictures, and quick sorting."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self, cast

import numpy as np
import sqlalchemy as sa

from mathcore.descriptive.frequencies import Frequencies
from mathcore.errors import InputError
from mathcore.numerics.arrays import Array
from mathcore.numerics.weights import weight_of
from mathcore.tables import queries
from mathcore.tables.bins import binning
from mathcore.tables.categories import MISSING, Bin, Key, category_text
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, Expression, Statement, flag, integer_literal

MAX_CELLS = 25_000_000


@dataclass(frozen=True)
class RowArrays:
    """`values` are numbers or datetime64, and each of `codes` numbers the rows' groups."""

    values: Sequence[Array]
    codes: Sequence[Array]
    weights: Array | None  # how many cases each entry stands for, if not 1
    numbers: Array | None = None  # its place in the table, from 1
    scale: int = 0  # of shares, what they were multiplied by to give `weights`

    def __len__(self) -> int:
        return len([*self.values, *self.codes][0])

    @property
    def cases(self) -> int:
        units = len(self) if self.weights is None else int(self.weights.sum())
        return cast(int, weight_of(units, self.scale))

    def own(self, units: Any) -> Any:
        """Sums of `weights`, as sums of the reader's own column."""
        return units / self.scale if self.scale > 1 else units

    def frequencies(self, shares: bool) -> Frequencies:
        """Of the first of `values`."""
        return Frequencies.of(self.values[0], self.weights, shares)

    def take(self, kept: Array) -> Self:
        return replace(
            self,
            values=[each[kept] for each in self.values],
            codes=[each[kept] for each in self.codes],
            weights=None if self.weights is None else self.weights[kept],
            numbers=None if self.numbers is None else self.numbers[kept],
        )

    def split(self, place: int) -> dict[int, Self]:
        """The rows of each group that occurs, by one of the `codes`."""
        codes = self.codes[place]
        return {code: self.take(codes == code) for code in np.bincount(codes).nonzero()[0].tolist()}


def group_code(source: Source, columns: Sequence[Column], keys: Sequence[Key]) -> Expression:
    """The place of a row's combination among `keys`. Any other comes after them."""

    def test(column: Column, value: Any) -> Clause:
        if value is MISSING:
            return source.cell(column).is_(None)
        if isinstance(value, Bin) and (bins := binning(source, column)):
            return bins.sql(source) == integer_literal(bins.bins.index(value))
        return source.compare(column, "=", value)

    places = [(sa.and_(*map(test, columns, key)), integer_literal(n)) for n, key in enumerate(keys)]
    return sa.case(*places, else_=integer_literal(len(keys)))


def tallied_rows(
    source: Source, columns: Sequence[Column], codes: Sequence[Expression], where: Sequence[Clause]
) -> tuple[RowArrays, Statement]:
    """In no order. Equal rows come as one, unless it is quicker to send them all."""
    cells = [*map(source.sql, columns), *codes]
    scan = queries.Scan(source, [*cells, *where])
    is_short = source.is_local and len(cells) * queries.count(source) <= MAX_CELLS
    if columns and is_short and scan.weight is None:
        labelled = (cell.label(f"key_{n}") for n, cell in enumerate(cells, 1))
        statement = scan.select(*labelled, where=where)
        found, weights = source.arrays(statement), None
    else:
        statement = queries.grouped(source, cells, where)
        *found, weights = _fetched(source, statement)
    return _as_rows(source, found, len(columns), weights), statement


def numbered_rows(
    source: Source, columns: Sequence[Column], codes: Sequence[Expression], where: Sequence[Clause]
) -> tuple[RowArrays, Statement]:
    """Each row by itself, with its number."""
    cases = queries.Scan(source, []).weight if source.weight else None
    weight = [] if cases is None else [cases]
    where = [*where, *(each > integer_literal(0) for each in weight)]
    statement = _numbered(source, [*map(source.sql, columns), *codes, *weight], where)
    numbers, *found = _fetched(source, statement)
    weights = found.pop() if weight else None
    rows = _as_rows(source, found, len(columns), weights)
    return replace(rows, numbers=numbers.astype(np.int64)), statement


def row_names(source: Source, numbers: Sequence[int]) -> Mapping[int, str]:
    """Such as "Row 3", followed by what the table's first identifier calls it."""
    names = {number: f"Row {number:,}" for number in numbers}
    if names and (column := next((each for each in source.columns if each.identifier), None)):
        statement = _numbered(source, [source.cell(column)], ())
        wanted = statement.selected_columns[0].in_(list(map(integer_literal, names)))
        for number, cell in source.fetch(statement.where(wanted)):
            names[number] += "" if cell is None else f" · {column.name}: {category_text(cell)[:60]}"
    return names


def _numbered(source: Source, cells: Sequence[Expression], where: Sequence[Clause]) -> Statement:
    """Another database numbers only the rows that pass the filter, as it may hold billions."""
    before, after = ((), source.filters) if source.is_local else (source.filters, ())
    number = sa.func.row_number(type_=sa.BigInteger).over(order_by=source.row_order or None)
    labelled = [cell.label(f"key_{n}") for n, cell in enumerate(cells, 1)]
    kept = [flag(sa.and_(*tests)).label("kept")] if (tests := [*after, *where]) else []
    inner = sa.select(number.label("place"), *labelled, *kept).select_from(source.selectable)
    rows = inner.where(*before).subquery("numbered")
    statement = sa.select(*list(rows.c)[: len(cells) + 1])
    return statement.where(rows.c.kept == integer_literal(1)) if kept else statement


def _fetched(source: Source, statement: Statement) -> list[Array]:
    most = MAX_CELLS // len(statement.selected_columns)
    found = source.arrays(queries.in_units(statement).limit(most + 1))
    if len(found[0]) > most:
        raise InputError("where", f"This chart can be drawn from {most:,} rows. Filter the rows.")
    return found


def _as_rows(
    source: Source, found: Sequence[Array], values: int, weights: Array | None
) -> RowArrays:
    codes = [each.astype(np.intp) for each in found[values:]]
    whole = None if weights is None else weights.astype(np.int64)
    return RowArrays(found[:values], codes, whole, scale=source.share_scale)
