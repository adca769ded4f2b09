"""An outside table as a lesson uses it. The database filters, and sends the rows that pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa
from numpy.typing import NDArray

from mathcore.errors import InputError
from mathcore.tables import scans
from mathcore.tables.settings import filtering
from mathcore.tables.source import Expression
from mathcore.worked import run
from webapp.datasets.dataset import Dataset
from webapp.datasets.external.session import DatabaseError
from webapp.datasets.external.table import LiveSource, LiveTable
from webapp.datasets.importing import Column, Reading

MAX_CELLS = 25_000_000
_BATCH_CELLS = 100_000


@dataclass(frozen=True, eq=False)
class LiveDataset(Dataset):
    """`content` is a `LiveTable`."""

    fetched: dict[str, Any] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, title: str, slug: str, table: LiveTable) -> "LiveDataset":
        reading = Reading(table.columns, table.source.count(), table.notices)
        return cls(title, reading, table, {"table": [slug]})

    def filtered(self, where: str) -> Dataset:
        worked = run(filtering(self.content.source.with_letter_case(self.letter_case), where))
        source = worked.answer[0]
        rows = scans.count(source)
        return replace(
            self,
            reading=replace(self.reading, rows=rows),
            content=replace(self.content, source=source),
            query={**self.query, "where": [where]},
            filter_notices=(*worked.notices, self._share(rows)),
        )

    def matrix(self, names: Sequence[str], field: str = "table") -> NDArray[np.float64]:
        self._fetch([self.column(name, field, "number") for name in names])
        return super().matrix(names, field)

    def _values(self, column: Column) -> Any:
        self._fetch([column])
        return self.fetched[column.name]

    def _fetch(self, columns: Sequence[Column]) -> None:
        table: LiveTable = self.content
        # Without a key, two queries need not send the rows in the same order.
        names = dict.fromkeys(each.name for each in (columns if table.keyed else self.columns))
        if not (wanted := [name for name in names if name not in self.fetched]):
            return
        if (len(wanted) + len(self.fetched)) * self.rows > MAX_CELLS:
            cause = f"A lesson may fetch {MAX_CELLS:,} cells from a database, and this needs more."
            view = "" if table.keyed else ", or connect a view with fewer columns"
            raise InputError("where", f"{cause} Filter the rows{view}.")
        source = table.source
        cells = [source.cell(source.column(name, "table")) for name in wanted]
        arrays = _arrays(source, cells, source.row_order if table.keyed else (), self.rows)
        if len(arrays[0]) < self.rows:
            raise DatabaseError(503, "The table changed while it was being read. Try again.")
        self.fetched.update(zip(wanted, arrays, strict=True))


def _arrays(
    source: LiveSource, cells: Sequence[Expression], order: Sequence[Expression], rows: int
) -> list[Any]:
    """Each column as Arrow holds it, taken a batch at a time."""
    labelled = (cell.label(f"c{n}") for n, cell in enumerate(cells))
    statement = source.select(*labelled).order_by(*order).limit(rows)
    options = {"yield_per": max(_BATCH_CELLS // len(cells), 1)}

    def stream(connection: sa.Connection) -> list[list[Any]]:
        batches = []
        for batch in connection.execute(statement, execution_options=options).partitions():
            batches.append(list(map(_array, zip(*batch, strict=True), cells)))
            if source.session.remaining <= 0:
                raise TimeoutError
        return batches or [[_array((), cell) for cell in cells]]

    return [_joined(parts) for parts in zip(*source.session.run(stream), strict=True)]


def _array(values: Sequence[Any], cell: Expression) -> Any:
    if isinstance(cell.type, sa.String):
        return pa.array(values, pa.string())
    if isinstance(cell.type, sa.Date | sa.DateTime):
        return pa.array(values, pa.date32() if isinstance(cell.type, sa.Date) else "timestamp[us]")
    # SQLite lets a column of integers hold 2.5, and MariaDB's run to 2⁶⁴.
    if isinstance(cell.type, sa.Integer) and all(
        value is None or (type(value) is int and value < 2**63) for value in values
    ):
        return pa.array(values, pa.int64())
    return pa.array(np.array(values, np.float64), from_pandas=True)


def _joined(parts: Sequence[Any]) -> Any:
    if len({part.type for part in parts}) > 1:
        parts = [part.cast(pa.float64(), safe=False) for part in parts]
    return pa.chunked_array(parts)
