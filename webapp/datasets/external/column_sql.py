"""The SQL by which each database's columns are read, so that all give the same answers.

Text is compared and sorted by code point. NaN, infinities, impossible dates and those outside
the years 1 to 9999 are missing.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any, ClassVar

import sqlalchemy as sa
from sqlalchemy.dialects import mysql, postgresql

from mathcore.tables.categories import Cell
from mathcore.tables.source import Kind
from mathcore.tables.sql import Clause, Expression, bound, integer_literal

# The ways in which a column can be stored, with its kind and the type that it is read as.
FORMS: dict[str, tuple[Kind, sa.types.TypeEngine[Any]]] = {
    "text": ("text", sa.Text()),
    "other": ("text", sa.Text()),  # read as the database writes it: UUIDs, times of day, enums
    "boolean": ("text", sa.Text()),
    "whole": ("number", sa.BigInteger()),
    "decimal": ("number", sa.Numeric()),
    "boundless": ("number", sa.Numeric()),  # a decimal that can be too large for a float
    "money": ("number", sa.Numeric()),
    "single": ("number", sa.Double()),
    "double": ("number", sa.Double()),
    "day": ("date", sa.Date()),
    "moment": ("date", sa.DateTime()),
    "zoned": ("date", sa.DateTime()),
}
_FAMILIES: tuple[tuple[Any, str], ...] = (
    (sa.Boolean, "boolean"),
    (sa.Integer, "whole"),
    (sa.Float, "double"),
    (sa.Numeric, "decimal"),
    (sa.DateTime, "moment"),
    (sa.Date, "day"),
    ((sa.Enum, sa.CHAR, sa.Uuid, sa.Time), "other"),
    (sa.String, "text"),
    ((postgresql.INET, postgresql.INTERVAL), "other"),
)
_sql: Callable[[str], Expression] = sa.literal_column
_LARGEST = _sql("1.7976931348623157e308")
_DAYS = _sql("DATE '0001-01-01'"), _sql("DATE '9999-12-31'")
_MOMENTS = _sql("TIMESTAMP '0001-01-01 00:00:00'"), _sql("TIMESTAMP '9999-12-31 23:59:59.999999'")
_DAYS_OF_YEAR_0 = integer_literal(365)


class ColumnSQL:
    """Each method reads the form of its name. A form with no method is read as it is."""

    collation: ClassVar[str] = ""
    # The forms that can lack a value without a NULL.
    gappy: ClassVar[set[str]] = {"single", "double", "day", "moment", "zoned"}

    def form(self, stored: Any) -> str:
        """Empty for a type that questions cannot be asked of: bytes, arrays, JSON."""
        form = next((form for family, form in _FAMILIES if isinstance(stored, family)), "")
        if form == "moment" and stored.timezone:
            return "zoned"
        return "single" if isinstance(stored, sa.REAL | sa.FLOAT) else form

    def name(self, reflected: str) -> str:
        return reflected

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

    def parameter(self, value: Cell) -> Expression:
        return bound(value)

    def other(self, column: Expression) -> Expression:
        return sa.cast(column, sa.String)

    def boolean(self, column: Expression) -> Expression:
        return self.other(column)

    def single(self, column: Expression) -> Expression:
        """By way of text, so that 0.1 is not 0.10000000149."""
        return self.double(sa.cast(sa.cast(column, sa.String), sa.Double))

    def double(self, column: Expression) -> Expression:
        return sa.case((sa.func.abs(column) <= _LARGEST, column))

    def day(self, column: Expression) -> Expression:
        return sa.case((column.between(*_DAYS), column))

    def moment(self, column: Expression) -> Expression:
        return sa.case((column.between(*_MOMENTS), column))

    def zoned(self, column: Expression) -> Expression:
        return self.moment(sa.func.timezone(_sql("'UTC'"), column))


def _true_or_false(_: ColumnSQL, column: Expression) -> Expression:
    words = (column == _sql("1"), _sql("'true'")), (column == _sql("0"), _sql("'false'"))
    return sa.case(*words, else_=sa.cast(column, sa.String))


class SQLiteColumnSQL(ColumnSQL):
    """Any column can hold anything, and what does not fit the declared type is missing."""

    collation = "BINARY"
    gappy = {"whole", "double", "day", "moment"}

    def form(self, stored: Any) -> str:
        if isinstance(stored, sa.types.NullType):
            return "untyped"
        form = super().form(stored)
        return {"decimal": "double", "single": "double", "zoned": "moment"}.get(form, form)

    text = ColumnSQL.other
    boolean = _true_or_false

    def whole(self, column: Expression) -> Expression:
        # Text and bytes sort after every number.
        return sa.case((column.between(-_LARGEST, _LARGEST), column))

    double = whole

    def day(self, column: Expression) -> Expression:
        return sa.func.date(self._written(column), _sql("'+0 days'"))

    def moment(self, column: Expression) -> Expression:
        """In the one spelling that bound values have. `strftime` would drop microseconds."""
        column = self._written(column)
        exact = column.op("GLOB")(_sql(f"'????-??-?????:??:??.{'[0-9]' * 6}'"))
        spelt = sa.func.replace(column, _sql("'T'"), _sql("' '"))
        rounded = sa.func.strftime(_sql("'%Y-%m-%d %H:%M:%f000'"), column, _sql("'+0 days'"))
        return sa.case((sa.and_(exact, rounded.is_not(None)), spelt), else_=rounded)

    def _written(self, column: Expression) -> Expression:
        """A number in a column of dates is taken for Unix time."""
        written = sa.func.coalesce(sa.func.datetime(column, _sql("'unixepoch'")), column)
        # SQLite takes 2024-02-31 and the year 0 for dates.
        day = sa.func.substr(written, integer_literal(1), integer_literal(10))
        exists = sa.func.date(day, _sql("'+0 days'")) == day
        return sa.case((sa.and_(exists, sa.func.date(written) >= _sql("'0001-01-01'")), written))


class PostgreSQLColumnSQL(ColumnSQL):
    collation = '"C"'
    gappy = ColumnSQL.gappy | {"decimal", "boundless"}

    def finite(self, column: Expression, form: str) -> Clause | None:
        if form not in ("double", "decimal", "boundless", "day", "moment"):
            return None
        test: Clause = getattr(self, form)(column).whens[0][0]
        return test.is_(sa.true())

    def money(self, column: Expression) -> Expression:
        return sa.cast(column, sa.Numeric)

    def decimal(self, column: Expression) -> Expression:
        return sa.case((column != _sql("'NaN'"), column))

    boundless = ColumnSQL.double


class DuckDBColumnSQL(ColumnSQL):
    collation = '"binary"'

    def double(self, column: Expression) -> Expression:
        return sa.case((sa.func.isfinite(column), column))

    def moment(self, column: Expression) -> Expression:
        return super().moment(sa.cast(column, sa.TIMESTAMP))  # nanoseconds cannot reach the year 1


class MariaDBColumnSQL(ColumnSQL):
    collation = "utf8mb4_nopad_bin"  # utf8mb4_bin would ignore spaces at the end
    gappy = {"day", "moment"}

    def form(self, stored: Any) -> str:
        if isinstance(stored, mysql.TINYINT) and stored.display_width == 1:
            return "boolean"
        if isinstance(stored, mysql.YEAR):
            return "whole"
        return "other" if isinstance(stored, mysql.SET) else super().form(stored)

    def name(self, reflected: str) -> str:
        return reflected.replace("``", "`")  # SQLAlchemy leaves it as CREATE TABLE spells it

    text = ColumnSQL.other  # which gives it the connection's character set
    boolean = _true_or_false

    def single(self, column: Expression) -> Expression:
        """The shortest decimal that is this float. MariaDB's own text has only six digits."""
        wide = sa.cast(column, sa.Double)
        exponent = sa.cast(sa.func.floor(sa.func.log10(sa.func.abs(wide))), sa.Integer)

        def spelt(digits: int) -> Expression:
            places = integer_literal(digits - 1) - exponent
            steps = sa.func.round(wide * sa.func.power(integer_literal(10), places))
            return sa.func.concat(steps, _sql("'e'"), -places)

        six = sa.cast(sa.cast(column, sa.Float), sa.String)  # a FLOAT(20, 10) would show more
        *short, longest = (sa.cast(each, sa.Double) for each in (six, *map(spelt, (7, 8, 9))))
        return sa.case(*((sa.cast(x, sa.Float) == column, x) for x in short), else_=longest)

    def double(self, column: Expression) -> Expression:
        return column

    def day(self, column: Expression) -> Expression:
        """0000-00-00, 2024-01-00 and 2024-02-31 can be stored."""
        exists = sa.func.dayofmonth(column) <= sa.func.dayofmonth(sa.func.last_day(column))
        return sa.case((sa.and_(sa.func.to_days(column) > _DAYS_OF_YEAR_0, exists), column))

    moment = day


class TrinoColumnSQL(ColumnSQL):
    def parameter(self, value: Cell) -> Expression:
        if isinstance(value, datetime):  # the driver misspells years before 1000
            return sa.cast(bound(value.isoformat(" ")), _Microseconds())
        return bound(value)

    def other(self, column: Expression) -> Expression:
        return sa.func.rtrim(super().other(column))  # CHAR is padded

    def single(self, column: Expression) -> Expression:
        """Trino's own text has seven digits. A CASE for each length makes queries too large."""
        layout, decimal = _sql("layout_"), _sql("decimal_")
        spelt = layout.op("->")(sa.try_cast(sa.func.format(layout, column), sa.Double))
        tries = sa.func.transform(_sql("ARRAY['%.5e', '%.6e', '%.7e', '%.8e']"), spelt)
        fitting = sa.func.filter(tries, decimal.op("->")(sa.cast(decimal, sa.REAL) == column))
        return sa.case((sa.func.is_finite(column), sa.func.element_at(fitting, integer_literal(1))))

    def moment(self, column: Expression) -> Expression:
        return super().moment(sa.cast(column, _Microseconds()))

    def zoned(self, column: Expression) -> Expression:
        return self.moment(sa.func.at_timezone(column, _sql("'UTC'")))


class _Microseconds(sa.types.UserDefinedType[Any]):
    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "TIMESTAMP(6)"
