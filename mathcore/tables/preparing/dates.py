"""The parts of a date, and the days between two, as SQL."""

from collections.abc import Iterable
from datetime import datetime

import sqlalchemy as sa

from mathcore.tables.preparing import arithmetic
from mathcore.tables.preparing.arithmetic import Term, as_float, built, number
from mathcore.tables.sql import Clause, Expression, bound, integer_literal

PARTS = {
    "year": "Year",
    "quarter": "Quarter (1 to 4)",
    "month": "Month (1 to 12)",
    "month_name": "Name of the month",
    "day": "Day of the month",
    "weekday": "Day of the week",
    "hour": "Hour",
    "minute": "Minute",
    "date": "Date without its time",
}
_MONTHS = "January February March April May June July August September October November December"
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_DAY = 86_400
_SECONDS_TO_1970 = 719_528 * _DAY  # from the year 0
_SINCE_A_MONDAY = 719_162 * _DAY  # to 1970, from the first day of the year 1


def seconds_at(moment: datetime) -> Term:
    return number((moment - datetime(1970, 1, 1)).total_seconds())


def seconds(day: Term, dialect: str) -> Term:
    """Whole seconds since 1970."""
    sql: Expression
    if dialect == "mariadb":
        sql = sa.func.to_seconds(day.sql) - integer_literal(_SECONDS_TO_1970)
    elif dialect == "sqlite":
        sql = sa.extract("epoch", sa.func.substr(day.sql, integer_literal(1), integer_literal(19)))
    elif dialect == "trino":
        sql = sa.func.floor(sa.func.to_unixtime(day.sql))
    else:
        sql = sa.func.floor(sa.extract("epoch", day.sql))
    return built(as_float(sql), day, high=11.5, places=0)


def days_between(end: Term, start: Term) -> Term:
    """Of two counts of seconds."""
    return arithmetic.divide(arithmetic.subtract(end, start), number(_DAY))


def part(name: str, day: Term, dialect: str) -> Term:
    if name == "date":
        return built(sa.func.date(day.sql, type_=sa.Date), day, kind="date")
    if name == "quarter":
        return arithmetic.ceiling(arithmetic.divide(part("month", day, dialect), number(3)))
    if name == "month_name":
        months = (sa.extract("month", day.sql) == integer_literal(n) for n in range(1, 13))
        return _named(zip(months, _MONTHS.split(), strict=True), day)
    if name == "weekday":
        since = sa.cast(seconds(day, dialect).sql, sa.BigInteger) + integer_literal(_SINCE_A_MONDAY)
        into_week = since % integer_literal(7 * _DAY)
        ends = (into_week < integer_literal(n * _DAY) for n in range(1, 8))
        return _named(zip(ends, _WEEKDAYS.split(), strict=True), day)
    return built(as_float(sa.extract(name, day.sql)), day, high=4, places=0)


def _named(tests: Iterable[tuple[Clause, str]], day: Term) -> Term:
    names = {name: test for test, name in tests}
    sql = sa.case(*((test, bound(name)) for name, test in names.items()))
    return built(sql, *[day] * len(names), kind="text", order=tuple(names))
