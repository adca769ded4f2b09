"""Rows held in memory, as a table in in-memory SQLite."""

import math
import re
import weakref
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError, quoted
from mathcore.params import as_names
from mathcore.reading.structure.identifiers import is_identifier
from mathcore.reading.values.category_order import natural_order
from mathcore.tables.data_frames import read_columns
from mathcore.tables.source import Column, Kind, Source

MAX_CATEGORIES = 200
MOST_VALUES = 1000  # among which spellings of one value are looked for
_STORABLE_NAME = re.compile(r"[^\0%\[]+")  # SQLAlchemy marks its own parameters with % and [


def from_rows(
    rows: Any,
    names: Sequence[str] | None = None,
    orders: Mapping[str, Sequence[str]] | None = None,
) -> Source:
    """A table of `rows`: a pandas or Polars data frame, a mapping of columns, or a list of rows.

    Rows that are not mappings need their column `names`; otherwise these pick columns.
    None, NaN, NA and NaT are missing. A column is of numbers or dates if all its values are, and
    otherwise of text, as True and False are. Categories keep a frame's order, or take the natural
    one, unless `orders` gives another.

    >>> from_rows({"sky": ["sun", "rain"], "degrees": [24, 11]}).columns
    (Column(name='sky', kind='text'), Column(name='degrees', kind='number'))
    """
    given, orders = read_columns(rows, names), orders or {}
    if not isinstance(orders, Mapping):
        raise InputError("orders", "Give a mapping from a column’s name to its values in order.")
    if unknown := [name for name in orders if name not in given]:
        raise InputError("orders", f"There is no column {quoted(unknown[0])}.")
    names = list(given)
    table, columns, stored = sa.Table("data", sa.MetaData()), [], []
    for index, (name, sql_name) in enumerate(zip(names, sql_names(names), strict=True)):
        kind, sql_type, cells = _typed(name, given[name].cells)
        distinct = set(cells) - {None} if kind == "text" else set()
        order = as_names(orders.get(name))
        ordered = bool(order) and len(distinct - set(order)) < 2
        order = order or [x for x in map(str, given[name].order) if x in distinct]
        if order or len(distinct) <= MAX_CATEGORIES:
            order = list(dict.fromkeys([*order, *natural_order(distinct)]))
        values = tuple(sorted(distinct)) if len(distinct) <= MOST_VALUES else ()
        identifier = is_identifier(name, cells, names)
        columns.append(Column(name, kind, tuple(order), identifier, values=values, ordered=ordered))
        table.append_column(sa.Column(sql_name, sql_type, key=f"c{index}", nullable=None in cells))
        stored.append(cells)

    engine = sa.create_engine(
        "sqlite://", poolclass=sa.NullPool, connect_args={"check_same_thread": False}
    )
    source = Source(engine.connect(), table, tuple(columns))
    weakref.finalize(source, source.connection.close)
    table.create(source.connection)
    if stored[0]:
        keys = table.c.keys()
        records = [dict(zip(keys, row, strict=True)) for row in zip(*stored, strict=True)]
        source.connection.execute(table.insert(), records)
    source.connection.commit()
    return source


def sql_names(names: Sequence[str]) -> list[str]:
    """The names themselves, unless a database could not hold one or tell two apart."""
    distinct = len({name.lower() for name in names}) == len(names)
    short = all(len(name.encode(errors="replace")) < 64 for name in names)
    if distinct and short and all(map(_STORABLE_NAME.fullmatch, names)):
        return list(names)
    return [f"column_{number}" for number in range(1, len(names) + 1)]


def _typed(name: str, cells: list[Any]) -> tuple[Kind, sa.types.TypeEngine[Any], list[Any]]:
    types = {type(cell) for cell in cells if cell is not None}

    def only(kinds: Any) -> bool:
        return bool(types) and bool not in types and all(issubclass(t, kinds) for t in types)

    def converted(convert: Any) -> list[Any]:
        return [None if cell is None else convert(cell) for cell in cells]

    if only(Real | Decimal):
        limit = 2**63 if only(Integral) else math.inf
        if any(cell is not None and not -limit < cell < limit for cell in cells):
            raise InputError("rows", f"Column {quoted(name)} holds a number too large to store.")
        if only(Integral):
            return "number", sa.BigInteger(), converted(int)
        return "number", sa.Double(), converted(float)
    if not only(date):
        return "text", sa.Text(), converted(str)
    if types == {date}:
        return "date", sa.Date(), cells
    if any(getattr(cell, "tzinfo", None) for cell in cells):
        mend = "Convert to one, and drop it."
        raise InputError("rows", f"Column {quoted(name)} has time zones. {mend}")
    moments = converted(_moment)
    # pandas has no type for days, and holds them as its own kind of midnight.
    if datetime not in types and all(each.time() == time() for each in moments if each):
        return "date", sa.Date(), [each and each.date() for each in moments]
    return "date", sa.DateTime(), moments


def _moment(day: date) -> datetime:
    return day if isinstance(day, datetime) else datetime.combine(day, time())
