"""The parts of a date, and the days between two, as SQL."""

from datetime import datetime

import sqlalchemy as sa

from mathcore.tables.preparing import arithmetic
from mathcore.tables.preparing.arithmetic import Term, as_float, built, number
from mathcore.tables.sql import Expression, bound, integer_literal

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
        return _named(part("month", day, dialect), _MONTHS.split(), 1)
    if name == "weekday":
        since_monday = days_between(seconds(day, dialect), number(-3 * _DAY))
        place = arithmetic.remainder(arithmetic.floor(since_monday), number(7))
        return _named(place, _WEEKDAYS.split(), 0)
    return built(as_float(sa.extract(name, day.sql)), day, high=4, places=0)


def _named(place: Term, names: list[str], first: int) -> Term:
    cases = [(integer_literal(n), bound(name)) for n, name in enumerate(names, first)]
    sql = sa.case(*cases, value=place.sql)
    return built(sql, *[place] * len(names), kind="text", order=tuple(names))
