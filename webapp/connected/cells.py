"""The SQL by which each database's columns are read, so that all give the same answers.

Text is compared and sorted by code point. NaN, infinities and impossible dates are missing.
"""

from collections.abc import Callable
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.dialects import mysql, postgresql

from mathcore.tables.source import Clause, Expression, Kind

# The ways in which a column can be stored, with its kind and the type that it is read as.
FORMS: dict[str, tuple[Kind, sa.types.TypeEngine[Any]]] = {
    "text": ("text", sa.Text()),
    "other": ("text", sa.Text()),  # read as the database writes it: UUIDs, times of day, enums
    "boolean": ("text", sa.Text()),
    "whole": ("number", sa.BigInteger()),
    "decimal": ("number", sa.Numeric()),
    "boundless": ("number", sa.Numeric()),
    "money": ("number", sa.Numeric()),
    "single": ("number", sa.Double()),
    "double": ("number", sa.Double()),
    "day": ("date", sa.Date()),
    "moment": ("date", sa.DateTime()),
    "zoned": ("date", sa.DateTime()),
}
_FAMILIES: tuple[tuple[Any, str | None], ...] = (
    (sa.Boolean, "boolean"),
    (sa.Integer, "whole"),
    (sa.Float, "double"),
    (sa.Numeric, "decimal"),
    (sa.DateTime, "moment"),
    (sa.Date, "day"),
    ((sa.Enum, sa.CHAR, sa.Uuid, sa.Time, postgresql.CITEXT), "other"),
    (sa.String, "text"),
    ((postgresql.INET, postgresql.CIDR, postgresql.MACADDR, postgresql.INTERVAL), "other"),
)
_sql: Callable[[str], Expression] = sa.literal_column
_LARGEST = _sql("1.7976931348623157e308")


class Cells:
    """Each method reads the form of its name. A form with no method is read as it is."""

    collation: ClassVar[str] = ""
    gappy: ClassVar[set[str]] = {"single", "double"}  # forms that can lack a value without a NULL

    def form(self, stored: Any) -> str | None:
        """None for a type that questions cannot be asked of: bytes, arrays, JSON."""
        form = next((form for family, form in _FAMILIES if isinstance(stored, family)), None)
        if form == "moment" and stored.timezone:
            return "zoned"
        return "single" if form == "double" and self.is_single(stored) else form

    def name(self, reflected: str) -> str:
        return reflected

    def is_single(self, stored: Any) -> bool:
        return isinstance(stored, sa.REAL | sa.FLOAT)

    def read(self, column: Expression, form: str) -> Expression:
        reader: Callable[[Expression], Expression] | None = getattr(self, form, None)
        cell = reader(column) if reader else column
        kind, read_as = FORMS[form]
        if kind == "text" and self.collation:
            cell = cell.op("COLLATE", precedence=100)(_sql(self.collation))
        return cell if cell is column else sa.type_coerce(cell, read_as)

    def finite(self, column: Expression, form: str) -> Clause | None:
        """The test that a stored value can be used as it is, if reading it takes only that."""
        return None

    def other(self, column: Expression) -> Expression:
        return sa.cast(column, sa.String)

    def boolean(self, column: Expression) -> Expression:
        return self.other(column)

    def single(self, column: Expression) -> Expression:
        """By way of text, so that 0.1 is not 0.10000000149."""
        return self.double(sa.cast(sa.cast(column, sa.String), sa.Double))

    def double(self, column: Expression) -> Expression:
        return sa.case((sa.func.abs(column) <= _LARGEST, column))


def _true_or_false(column: Expression) -> Expression:
    words = (column == _sql("1"), _sql("'true'")), (column == _sql("0"), _sql("'false'"))
    return sa.case(*words, else_=sa.cast(column, sa.String))


class SQLiteCells(Cells):
    """Any column can hold anything, and what does not fit the declared type is missing."""

    collation = "BINARY"
    gappy = {"whole", "double", "day", "moment"}

    def form(self, stored: Any) -> str | None:
        if isinstance(stored, sa.types.NullType):
            return "untyped"
        form = super().form(stored)
        return {"decimal": "double", "single": "double", "zoned": "moment"}.get(form or "", form)

    def text(self, column: Expression) -> Expression:
        return self.other(column)

    def boolean(self, column: Expression) -> Expression:
        return _true_or_false(column)

    def whole(self, column: Expression) -> Expression:
        # Text and bytes sort after every number.
        return sa.case((column.between(-_LARGEST, _LARGEST), column))

    double = whole

    def day(self, column: Expression) -> Expression:
        return sa.func.date(self._written(column))

    def moment(self, column: Expression) -> Expression:
        """In the one spelling that bound values have. `strftime` would drop microseconds."""
        column = self._written(column)
        exact = column.op("GLOB")(_sql(f"'????-??-?????:??:??.{'[0-9]' * 6}'"))
        spelt = sa.func.replace(column, _sql("'T'"), _sql("' '"))
        rounded = sa.func.strftime(_sql("'%Y-%m-%d %H:%M:%f000'"), column)
        return sa.case((sa.and_(exact, rounded.is_not(None)), spelt), else_=rounded)

    def _written(self, column: Expression) -> Expression:
        """A number in a column of dates is taken for Unix time."""
        seconds = sa.func.datetime(column, _sql("'unixepoch'"))
        return sa.func.coalesce(seconds, column)


class PostgreSQLCells(Cells):
    collation = '"C"'
    gappy = {"single", "double", "decimal", "boundless", "day", "moment", "zoned"}

    def form(self, stored: Any) -> str | None:
        while isinstance(stored, postgresql.DOMAIN):
            stored = stored.data_type
        form = super().form(stored)
        if form == "decimal" and stored.precision is None:
            return "boundless"
        return "money" if isinstance(stored, postgresql.MONEY) else form

    def finite(self, column: Expression, form: str) -> Clause | None:
        if form not in ("double", "decimal", "boundless", "day", "moment"):
            return None
        test: Clause = getattr(self, form)(column).whens[0][0]
        return test.is_(sa.true())

    def money(self, column: Expression) -> Expression:
        return sa.cast(column, sa.Numeric)

    def double(self, column: Expression) -> Expression:
        return sa.case((sa.func.abs(column) < _sql("'Infinity'"), column))

    boundless = double

    def decimal(self, column: Expression) -> Expression:
        return sa.case((column != _sql("'NaN'"), column))

    def day(self, column: Expression) -> Expression:
        return sa.case((sa.func.isfinite(column), column))

    moment = day

    def zoned(self, column: Expression) -> Expression:
        return self.day(sa.func.timezone(_sql("'UTC'"), column))


class DuckDBCells(PostgreSQLCells):
    collation = '"binary"'
    gappy = PostgreSQLCells.gappy - {"decimal"}

    def finite(self, column: Expression, form: str) -> None:
        return None

    def decimal(self, column: Expression) -> Expression:
        return column

    def double(self, column: Expression) -> Expression:
        return self.day(column)


class MariaDBCells(Cells):
    collation = "utf8mb4_nopad_bin"  # utf8mb4_bin would ignore spaces at the end
    gappy = {"day", "moment"}

    def form(self, stored: Any) -> str | None:
        if isinstance(stored, mysql.TINYINT) and stored.display_width == 1:
            return "boolean"
        if isinstance(stored, mysql.YEAR):
            return "whole"
        return "other" if isinstance(stored, mysql.SET) else super().form(stored)

    def name(self, reflected: str) -> str:
        return reflected.replace("``", "`")  # SQLAlchemy leaves it as CREATE TABLE spells it

    def text(self, column: Expression) -> Expression:
        return self.other(column)  # which gives it the connection's character set

    def boolean(self, column: Expression) -> Expression:
        return _true_or_false(column)

    def double(self, column: Expression) -> Expression:
        return column

    def day(self, column: Expression) -> Expression:
        """0000-00-00 and 2024-01-00 can be stored."""
        return sa.case((sa.func.to_days(column).is_not(None), column))

    moment = day


class TrinoCells(Cells):
    def other(self, column: Expression) -> Expression:
        return sa.func.rtrim(super().other(column))  # CHAR is padded

    def moment(self, column: Expression) -> Expression:
        return sa.cast(column, _Microseconds())

    def zoned(self, column: Expression) -> Expression:
        return self.moment(sa.func.at_timezone(column, _sql("'UTC'")))


class _Microseconds(sa.types.UserDefinedType[Any]):
    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "TIMESTAMP(6)"
