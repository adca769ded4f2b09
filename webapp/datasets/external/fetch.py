"""Fetches the columns of an external table for a lesson, as Arrow arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from mathcore.errors import InputError
from mathcore.tables.sql import Expression
from webapp.datasets.external.session import DatabaseError
from webapp.datasets.external.table import ExternalSource, ExternalTable

MAX_CELLS = 25_000_000
_BATCH_CELLS = 100_000


def fetch_column(table: ExternalTable, name: str, rows: int) -> Any:
    """Each is fetched once."""
    fetched, source = table.fetched, table.source
    # Without a key, two queries need not send the rows in the same order.
    wanted = [name] if table.keyed else source.names
    if name not in fetched:
        if (len(wanted) + len(fetched)) * rows > MAX_CELLS:
            cause = f"A lesson may fetch {MAX_CELLS:,} cells from a database, and this needs more."
            view = "" if table.keyed else ", or connect a view with fewer columns"
            raise InputError("where", f"{cause} Filter the rows{view}.")
        cells = [source.cells[source.names.index(each)] for each in wanted]
        arrays = _arrays(source, cells, source.row_order if table.keyed else (), rows)
        if len(arrays[0]) < rows:
            raise DatabaseError(503, "The table changed while it was being read. Try again.")
        fetched.update(zip(wanted, arrays, strict=True))
    return fetched[name]


def _arrays(
    source: ExternalSource, cells: Sequence[Expression], order: Sequence[Expression], rows: int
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
