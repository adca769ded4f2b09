"""A table that questions can be asked of, wherever its rows are kept."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from difflib import get_close_matches
from functools import cache
from typing import Any, Literal, TypeAlias

import sqlalchemy as sa

from mathcore.errors import InputError, quoted
from mathcore.grammar.questions import spell_column, spell_value
from mathcore.worked import Value

Kind: TypeAlias = Literal["text", "number", "date"]
Cell: TypeAlias = str | int | float | Decimal | date | None
Clause: TypeAlias = sa.ColumnElement[bool]
Statement: TypeAlias = sa.Select[*tuple[Any, ...]]

_CLAUSE_BREAK = re.compile(r" ?\n ?| (?=(?:GROUP|ORDER) BY )")


@dataclass(frozen=True)
class Column:
    """`order` lists a text column's categories as they should be shown; it may be empty."""

    name: str
    kind: Kind = "text"
    order: tuple[str, ...] = ()
    identifier: bool = False

    def spell(self, value: Cell) -> str:
        """The typed test that this column holds `value`."""
        return f"{spell_column(self.name)}={spell_value(str(value))}"


@dataclass(frozen=True)
class Source:
    """`columns` describes the columns of `selectable`, one for one and in the same order."""

    connection: sa.Connection
    selectable: sa.FromClause
    columns: tuple[Column, ...]

    def find(self, name: str) -> Column | None:
        """The column of this name; letter case matters only where it tells two apart."""
        alike = [column for column in self.columns if column.name.casefold() == name.casefold()]
        exact = (column for column in alike if column.name == name)
        return alike[0] if len(alike) == 1 else next(exact, None)

    def column(self, name: str, field: str) -> Column:
        if column := self.find(name):
            return column
        names = [column.name for column in self.columns]
        raise InputError(field, f"There is no column {quoted(name)}. {suggestion(name, names)}")

    def sql(self, column: Column) -> sa.ColumnElement[Any]:
        return self.selectable.c[self.columns.index(column)]

    def present(self, columns: Iterable[Column]) -> list[Clause]:
        """The tests that a row has a value in each of these columns."""
        expressions = map(self.sql, columns)
        return [each.is_not(None) for each in expressions if getattr(each, "nullable", True)]

    def select(self, *expressions: sa.ColumnElement[Any]) -> Statement:
        return sa.select(*expressions).select_from(self.selectable)

    def fetch(self, statement: Statement) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self.connection.execute(statement)]

    def count(self) -> int:
        return int(self.fetch(self.select(sa.func.count()))[0][0])

    def written(self, statement: Statement) -> str:
        """A query in this database's SQL, with its bound values listed beneath."""
        dialect: Any = type(self.connection.dialect)
        compiled = statement.compile(dialect=_with_named_values(dialect))
        text = _CLAUSE_BREAK.sub("\n", str(compiled)).replace(", count(", ",\n       count(")
        values = (f"-- :{name} = {displayed(value)!r}" for name, value in compiled.params.items())
        return "\n".join([text.replace(" AND ", "\n             AND "), *values])


@cache
def _with_named_values(dialect: Any) -> Any:
    return dialect(paramstyle="named")


def bound(value: Cell) -> sa.BindParameter[Any]:
    return sa.bindparam("value", value, unique=True)


def displayed(cell: Cell) -> Value:
    """A cell as a value for a step or a table. A missing one is empty."""
    return "" if cell is None else str(cell) if isinstance(cell, date) else cell


def suggestion(text: str, known: Sequence[str]) -> str:
    """A sentence that offers the nearest of `known`, or else the first few."""
    wanted = text[:100].casefold()
    folded = {each[:100].casefold(): each for each in known}
    near = get_close_matches(wanted, folded) or [each for each in folded if wanted in each][:3]
    if near:
        return f"Did you mean {' or '.join(quoted(folded[each]) for each in near)}?"
    listed = ", ".join(map(quoted, known[:10])) + ", …" * (len(known) > 10)
    return f"Choose from {listed}." if known else "There are none to choose from."
