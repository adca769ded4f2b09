"""What every `mathcore.tables.Source` of the site needs, wherever its rows are kept."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import replace
from functools import lru_cache
from typing import Any, TypeVar, cast

import pyarrow as pa
import pyarrow.compute as pc
import sqlalchemy as sa
from flask import g

from mathcore import tables
from mathcore.tables.in_memory import MAX_CATEGORIES
from mathcore.tables.source import Kind
from webapp.db.models.columns import Column

Opened = TypeVar("Opened")

_SQL_TYPES: dict[Any, Any] = {
    pa.int64(): sa.BigInteger,
    pa.float64(): sa.Double,
    pa.date32(): sa.Date,
    pa.timestamp("us"): sa.DateTime,
}


def for_request(key: Hashable, opener: Callable[[], AbstractContextManager[Opened]]) -> Opened:
    """Opened once in a request, and closed when it ends."""
    opened: dict[Hashable, Opened] = g.setdefault("opened", {})
    if key not in opened:
        opened[key] = g.setdefault("sources", ExitStack()).enter_context(opener())
    return opened[key]


def source_on(
    connection: sa.Connection,
    name: str,
    schema: Any,
    columns: Sequence[Column],
    kind: Callable[..., tables.Source] = tables.Source,
) -> tables.Source:
    """The table or view of this name, whose types are those of an Arrow schema."""
    fields = zip(schema, columns, strict=True)
    schema = pa.schema([each.with_nullable(column.missing > 0) for each, column in fields])
    return kind(connection, selectable(name, schema), tuple(map(source_column, columns)))


def source_column(column: Column) -> tables.Column:
    values = tuple(column.categories)
    order = values if len(values) <= MAX_CATEGORIES else ()
    kind, settled = cast(Kind, column.kind), bool(column.role)
    found = tables.Column(column.name, kind, order, column.identifier, column.unit, settled, values)
    return replace(found, ordered=column.ordered, codes=column.codes)


def numbers_for(labels: Any, numbers: Mapping[str, float]) -> Any:
    """An Arrow column of categories, as the number that each stands for."""
    places = pc.index_in(labels.cast(pa.string()), pa.array(list(numbers), pa.string()))
    return pc.take(pa.array(numbers.values(), pa.float64()), places)


@lru_cache(256)
def selectable(name: str, schema: Any) -> sa.Table:
    """One object for each shape of table, so that SQLAlchemy can reuse compiled queries."""
    columns = (
        sa.Column(
            each.name, _SQL_TYPES.get(each.type, sa.Text), key=f"c{n}", nullable=each.nullable
        )
        for n, each in enumerate(schema)
    )
    return sa.Table(name, sa.MetaData(), *columns)
