"""An external table as it is now. Its columns are looked up afresh for every request."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np
import pyarrow as pa
import sqlalchemy as sa

from mathcore import tables
from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.tables.categories import Cell
from mathcore.tables.in_memory import MAX_CATEGORIES
from mathcore.tables.source import as_arrays
from mathcore.tables.sql import Clause, Expression, Statement
from webapp.datasets.external.column_sql import FORMS, ColumnSQL
from webapp.datasets.external.engines import DeclaredColumn, Engine
from webapp.datasets.external.session import DatabaseError, Session
from webapp.datasets.importing import Column
from webapp.datasets.importing.column_types.conversion import Converter
from webapp.datasets.importing.column_types.type_inference import ColumnPlan
from webapp.datasets.sources import source_column

SAMPLE_ROWS = 1000
MAX_CELLS = 25_000_000
_BATCH_CELLS = 100_000

# Columns of such types are left out with a notice of our own. A type's length is of no use here.
warnings.filterwarnings("ignore", "Did not recognize type|Could not instantiate", sa.exc.SAWarning)


class TableName(NamedTuple):
    schema: str | None
    table: str

    def __str__(self) -> str:
        return ".".join(filter(None, self))


@dataclass(frozen=True, kw_only=True)
class ExternalSource(tables.Source):
    """`finite` has, for some columns, a test that spares working out `read_as` again and again."""

    is_local: ClassVar[bool] = False

    session: Session
    finite: Mapping[str, Clause]

    def over(self, rows: sa.Subquery, **changes: Any) -> Self:
        return super().over(rows, finite={}, **changes)

    def as_text(self, text: Expression) -> Expression:
        return self.session.database.kind.cells.read(text, "text")

    def bare(self, column: tables.Column) -> Expression:
        if column.name not in self.finite:
            return self.cell(column)
        return cast(Expression, self.selectable.c[self.columns.index(column)])

    def present(self, columns: Iterable[tables.Column]) -> list[Clause]:
        usual = super().present
        tests = ([self.finite[c.name]] if c.name in self.finite else usual([c]) for c in columns)
        return [test for each in tests for test in each]

    def compare(self, column: tables.Column, relation: str, value: Cell) -> Clause:
        clause = super().compare(column, relation, value)
        return sa.and_(clause, self.finite[column.name]) if column.name in self.finite else clause

    def parameter(self, value: Cell) -> Expression:
        return self.session.database.kind.cells.parameter(value)

    def fetch(self, statement: Statement) -> list[tuple[Any, ...]]:
        rows = self.session.run(lambda connection: connection.execute(statement).all())
        return [tuple(_plain(x) if type(x) is Decimal else x for x in row) for row in rows]

    def arrays(self, statement: Statement) -> list[Array]:
        return self.session.run(lambda c: as_arrays(self.batches(c, statement), statement))

    def batches(self, connection: sa.Connection, statement: Statement) -> Iterator[Sequence[Any]]:
        options = {"yield_per": max(_BATCH_CELLS // len(statement.selected_columns), 1)}
        for batch in connection.execute(statement, execution_options=options).partitions():
            yield batch
            if self.session.remaining <= 0:
                raise TimeoutError


def _plain(number: Decimal) -> int | float | Decimal:
    """As an upload would hold it, unless that loses digits. So 1.5 and 1.50 are one value."""
    whole, as_float = number == number.to_integral_value(), float(number)
    if Decimal(repr(as_float)) == number and not (whole and abs(number) < 2**63):
        return as_float
    return int(number) if whole else number


@dataclass(frozen=True)
class ExternalTable:
    source: ExternalSource
    columns: Sequence[Column]
    keyed: bool  # whether it has a primary key, which gives its rows an order
    notices: Sequence[str]
    fetched: dict[str, Any] = field(default_factory=dict, init=False)  # Arrow arrays, by name

    def fetch_column(self, name: str, rows: int) -> Any:
        """As an Arrow array, for a lesson. Each is fetched once."""
        fetched, source = self.fetched, self.source
        # Without a key, two queries need not send the rows in the same order.
        wanted = [name] if self.keyed else source.names
        if name not in fetched:
            if (len(wanted) + len(fetched)) * rows > MAX_CELLS:
                cause = f"A lesson may fetch {MAX_CELLS:,} cells from a database"
                view = "" if self.keyed else ", or connect a view with fewer columns"
                raise InputError("where", f"{cause}, and this needs more. Filter the rows{view}.")
            cells = [source.cells[source.names.index(each)] for each in wanted]
            arrays = _arrays(source, cells, source.row_order if self.keyed else (), rows)
            if len(arrays[0]) < rows:
                raise DatabaseError(503, "The table changed while it was being read. Try again.")
            fetched.update(zip(wanted, arrays, strict=True))
        return fetched[name]


def open_table(
    session: Session, place: TableName, surveyed: Sequence[Column] = ()
) -> ExternalTable:
    """`surveyed` supplies chosen roles, and categories that the first rows may lack."""
    kind = session.database.kind
    cells = kind.cells
    connection, stored, key = session.run(lambda opened: (opened, *_reflect(opened, place, kind)))
    usable = tuple(each for each in stored if each.form)
    if not usable:
        raise DatabaseError(503, "This table has no column of text, numbers or dates.")
    table, read_as = _selectable(place, usable, cells)
    labels = [n for n, c in enumerate(usable) if c.form == "whole" or FORMS[c.form][0] == "text"]
    glance = sa.select(*(read_as[n].label(f"c{n}") for n in labels or [0])).limit(SAMPLE_ROWS + 1)
    rows = session.run(lambda opened: opened.execute(glance).all())
    samples = dict(zip(labels, zip(*rows, strict=True), strict=False))
    known = {each.name: each for each in surveyed if len(rows) > SAMPLE_ROWS}
    names, roles = [each.name for each in usable], {each.name: each.role for each in surveyed}
    columns = [
        _described(each, names, samples.get(n, ()), known).in_role(roles.get(each.name, ""))
        for n, each in enumerate(usable)
    ]

    raw = {each.name: column for each, column in zip(usable, table.c, strict=True)}
    tests = {each.name: cells.finite(raw[each.name], each.form) for each in usable}
    keyed = bool(key) and all(name in raw for name in key)
    # A key's own column can be read in order from its index.
    order = tuple(raw[name] for name in key) if keyed else read_as
    finite = {name: test for name, test in tests.items() if test is not None}
    parts = connection, table, tuple(map(source_column, columns))
    source = ExternalSource(
        *parts, read_as=read_as, row_order=order, session=session, finite=finite
    )
    text = "Column {} is left out, since it does not hold text, numbers or dates."
    notices = [text.format(quoted(each.name)) for each in stored if not each.form]
    return ExternalTable(source, columns, keyed, notices)


def _reflect(
    connection: sa.Connection, place: TableName, kind: Engine
) -> tuple[list[DeclaredColumn], list[str]]:
    stored = []
    for name, declared, nullable in kind.columns(connection, place.table, place.schema):
        form = _guessed(connection, place, name) if declared == "untyped" else declared
        stored.append(DeclaredColumn(name, form, nullable or form in kind.cells.gappy))
    key = sa.inspect(connection).get_pk_constraint(place.table, place.schema)
    return stored, key["constrained_columns"]


def _guessed(connection: sa.Connection, place: TableName, name: str) -> str:
    """SQLite declares no type for a column that a view works out."""
    column = sa.table(place.table, sa.column(name), schema=place.schema).c[0]
    values = connection.scalars(sa.select(column).where(column.is_not(None)).limit(SAMPLE_ROWS))
    types = set(map(type, values))
    if types and types <= {int, float}:
        return "whole" if types == {int} else "double"
    return "" if bytes in types else "text"


@lru_cache(64)
def _selectable(
    place: TableName, stored: tuple[DeclaredColumn, ...], cells: ColumnSQL
) -> tuple[sa.Table, tuple[Expression, ...]]:
    """One object for each shape of table, so that SQLAlchemy can reuse compiled queries."""
    columns = [
        sa.Column(name, FORMS[form][1], key=f"c{n}", nullable=nullable, quote=True)
        for n, (name, form, nullable) in enumerate(stored)
    ]
    table = sa.Table(place.table, sa.MetaData(), *columns, schema=place.schema, quote=True)
    return table, tuple(cells.read(c, each.form) for c, each in zip(columns, stored, strict=True))


def _described(
    stored: DeclaredColumn, names: Sequence[str], sample: Sequence[Any], known: Mapping[str, Column]
) -> Column:
    """By the rules for an uploaded column."""
    kind, values = FORMS[stored.form][0], dict.fromkeys(sample)
    values.pop(None, None)
    found = Converter(ColumnPlan(kind), len(sample), sample.count(None), first=list(sample))
    if kind == "text":
        before = known.get(stored.name)
        values |= dict.fromkeys(before.categories if before else ())
        if len(values) <= MAX_CATEGORIES and (before is None or before.categories):
            found.seen = values
    return found.column(stored.name, names, (), (), "")


def _arrays(
    source: ExternalSource, cells: Sequence[Expression], order: Sequence[Expression], rows: int
) -> list[Any]:
    """Each column as Arrow holds it, taken a batch at a time."""
    labelled = (cell.label(f"c{n}") for n, cell in enumerate(cells))
    statement = source.select(*labelled).order_by(*order).limit(rows)

    def stream(connection: sa.Connection) -> list[list[Any]]:
        found = source.batches(connection, statement)
        batches = [list(map(_array, zip(*batch, strict=True), cells)) for batch in found]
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
