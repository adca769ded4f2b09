"""A table with a column of frequencies, which says how many cases each row stands for."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mathcore.columns import complete_rows
from mathcore.columns.counts import SHARES_REFUSED, whole_counts
from mathcore.columns.roles import ColumnHeading
from mathcore.descriptive.frequencies import whole_weights
from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Array, Floats
from mathcore.numerics.weights import as_shares
from mathcore.worked import Calculation, Notice
from webapp.datasets.dataset import Dataset
from webapp.datasets.importing import Column

KEY = "count"
_ID_WORDS = ("id", "name", "key", "code")


@dataclass(frozen=True, eq=False, kw_only=True)
class Tallied(Dataset):
    """The `table` without its column of counts, and with the rows at `places`, which may recur."""

    table: Dataset
    count: str
    places: NDArray[np.intp] | None = None  # None for every row, once
    shares: Floats | None = None  # of each row, for a lesson that weighs them

    @property
    def rows(self) -> int:
        return self.table.rows if self.places is None else len(self.places)

    @property
    def row_numbers(self) -> NDArray[np.intp]:
        return self.table.row_numbers[slice(None) if self.places is None else self.places]

    def column(self, name: str, field: str = "table", kind: str = "") -> Column:
        if name == self.count:
            cause = f"{quoted(name)} is chosen for “Frequencies” too."
            raise InputError(field, f"{cause} Choose a different column for each.")
        return super().column(name, field, kind)

    def cells(self, column: Column) -> Any:
        if column.name in self.converted:
            return self.converted[column.name]
        cells = self.table.cells(self.table.column(column.name))
        return cells if self.places is None else cells.take(self.places)

    def _current_content(self) -> Any:
        return pa.table(list(map(self.cells, self.columns)), self.names())


def without_counts(table: Dataset, name: str) -> Tallied:
    """The other columns, for choosing among. Its links carry `count`."""
    name = table.column(name, KEY).name
    # In a tally each value has one row, and only looks like an identifier.
    columns = [
        replace(c, identifier=c.identifier and ColumnHeading(c.name).is_called(_ID_WORDS))
        for c in table.columns
        if c.name != name
    ]
    parts: dict[str, Any] = {each.name: getattr(table, each.name) for each in fields(Dataset)}
    parts |= {"reading": replace(table.reading, columns=columns), "converted": {}}
    parts["query"] = {**table.query, KEY: [name]}
    return Tallied(**parts, table=table, count=name)


def refuse_percentages(table: Dataset, name: str, field: str = KEY) -> None:
    """25% is stored as 25, which would pass for so many cases."""
    if table.column(name, field).unit == "%":
        raise InputError(field, f"{quoted(name)} holds percentages. {SHARES_REFUSED}")


def holds_shares(table: Dataset, name: str) -> bool:
    table = table.with_numbers([name], KEY)
    return table.column(name).unit == "%" or bool((table.numbers(name, KEY) % 1 > 0).any())


def weighted(
    table: Dataset, name: str, shares: bool = False
) -> Calculation[tuple[Tallied, NDArray[np.int64]]]:
    """The rows that stand for any case, and for how many. `shares` are scaled up until whole."""
    found = without_counts(table, name)
    name = found.count
    table = table.with_numbers([name], KEY)
    yield from (Notice(f"Column {quoted(name)}: {n}") for n in table.column(name).notes)
    if not shares:
        refuse_percentages(table, name)
    cells = {name: table.values(name, KEY)}
    rows = yield from complete_rows(cells, {}, table.row_numbers, field=KEY)
    counts = (
        whole_weights(rows.values[name], len(rows), True)[0]
        if shares
        else whole_counts(rows, name, KEY)
    )
    if not counts.any():
        raise InputError(KEY, f"Every count in {quoted(name)} is 0, so there are no cases.")
    if shares:
        yield Notice(f"{quoted(name)} holds shares, so the number of cases is not known.")
    else:
        cases = f"{int(counts.sum()):,} in all"
        yield Notice(f"Each row stands for as many cases as {quoted(name)} says: {cases}.")
    return replace(found, places=rows.places[counts > 0]), counts[counts > 0]


def with_shares(table: Dataset, name: str) -> Calculation[Tallied]:
    """Each row that has a share, once."""
    found, _ = yield from weighted(table, name, shares=True)
    shares = table.with_numbers([name], KEY).numbers(name, KEY)[found.places]
    return replace(found, shares=as_shares(shares, found.rows))


def shares_of(table: Dataset | None, places: Array | slice = slice(None)) -> Floats | None:
    """Of these rows, if the table's `count` holds shares."""
    shares = table.shares if isinstance(table, Tallied) else None
    return None if shares is None else shares[places]


def written_out(table: Dataset, name: str, most: int) -> Calculation[Tallied]:
    """Each row as often as it is counted, for a method that must look at every case."""
    found, counts = yield from weighted(table, name)
    if (total := int(counts.sum())) > most:
        cause = f"This page takes up to {most:,} cases, and {quoted(name)} adds up to {total:,}."
        raise InputError(KEY, f"{cause} Filter the rows, or divide the counts by a common factor.")
    assert found.places is not None
    return replace(found, places=found.places.repeat(counts))
