"""The pieces that queries are built from, and a query as text for the reader."""

import operator
import re
import sqlite3
from collections.abc import Callable
from contextlib import closing
from copy import copy
from typing import Any, TypeAlias

import sqlalchemy as sa

from mathcore.tables.categories import Cell, display_value

Clause: TypeAlias = sa.ColumnElement[bool]
Expression: TypeAlias = sa.ColumnElement[Any]
Statement: TypeAlias = sa.Select[*tuple[Any, ...]]

OPERATORS: dict[str, Callable[[Any, Any], Clause]] = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_QUERY_DEPTH = 30  # of the 100 places on that stack, as many as a query round it may take
_CLAUSE_BREAK = re.compile(r" ?\n ?| (?=(?:GROUP|ORDER) BY )")


def bound(value: Cell) -> sa.BindParameter[Any]:
    """A value that is sent beside the query, as everything from a reader must be."""
    return sa.bindparam("value", value, unique=True)


def integer_literal(number: int) -> Expression:
    """A whole number of our own, written into the SQL."""
    return sa.literal_column(f"{number:d}", sa.Integer)


def flag(test: Clause) -> Expression:
    """1 where the test holds, and otherwise 0."""
    return sa.case((test, integer_literal(1)), else_=integer_literal(0))


def is_too_deep(expression: Expression, dialect: Any) -> bool:
    """Whether SQLite could not parse it inside a query. Its parser has a short stack."""
    if dialect.name != "sqlite":
        return False
    text = expression.compile(dialect=dialect, compile_kwargs={"render_postcompile": True})
    with closing(sqlite3.connect(":memory:")) as empty:
        try:
            empty.execute(f"EXPLAIN SELECT {'(' * _QUERY_DEPTH}{text}{')' * _QUERY_DEPTH}")
        except sqlite3.Error as error:
            return "stack overflow" in str(error)
    return False


def format_sql(statement: Statement, dialect: Any) -> str:
    """A query in this dialect, with its bound values listed beneath."""
    named = copy(dialect)  # a new one would not know what this version of the server can do
    named.paramstyle, named.positional = "named", False
    named.identifier_preparer = named.preparer(named)
    compiled = statement.compile(dialect=named)
    text = _CLAUSE_BREAK.sub("\n", str(compiled)).replace(", count(", ",\n       count(")
    values = (f"-- :{name} = {display_value(value)!r}" for name, value in compiled.params.items())
    return "\n".join([text.replace(" AND ", "\n             AND "), *values])
