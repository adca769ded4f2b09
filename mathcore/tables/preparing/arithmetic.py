"""Arithmetic as SQL that gives one answer in every database, and never makes one raise an error.

All of it is done in floats, so 7 / 2 is 3.5. What has no answer is NULL, with a `Fault` to say why.
Each number knows how large and how small it can be, so only those that could overflow are tested.
It also knows its decimal places, so that 0.1 + 0.2 can be put back to 0.3.
"""

import math
import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce
from typing import Any, NamedTuple

import sqlalchemy as sa

from mathcore.errors import InputError
from mathcore.tables.sql import Clause, Expression, bound, flag, integer_literal

MAX_COST = 4000
_ZERO, _ONE = integer_literal(0), integer_literal(1)
_DIGITS = 14  # that survive the rounding errors of a long formula
_MOST_PLACES = 6  # that are looked for in a column
_MOST_OPERANDS = 90  # that SQLite lets a function have
_LARGEST, _SMALLEST = 308.25, -307.0  # as powers of ten
_TOO_LARGE = "a number too large to hold"


class Fault(NamedTuple):
    cause: str
    rows: Clause


@dataclass(frozen=True)
class Term:
    """A value for each row. Unless it is 0, a number's size is from 10^`low` to 10^`high`."""

    sql: Expression
    kind: str = "number"  # or text, date, test; or gap, for a missing value of no kind
    low: float = 0
    high: float = 0
    places: int | None = None
    drifted: bool = False  # whether rounding errors may have taken it off its decimal places
    nonzero: bool = False
    faults: tuple[Fault, ...] = ()
    cost: int = 1  # the length of its SQL, in operands
    order: tuple[str, ...] = ()  # of a text's values
    ordered: bool = False  # whether that is a ranking

    @property
    def is_whole(self) -> bool:
        return self.places == 0 and self.high < 15.9


def built(sql: Any, *parts: Term, fault: Fault | None = None, **known: Any) -> Term:
    """A term made from `parts`, which lists each as often as the SQL repeats it."""
    faults = {id(each): each for part in parts for each in part.faults}
    cost = 1 + sum(part.cost for part in parts)
    if cost > MAX_COST:
        raise InputError("", "With the columns that it builds on, this is too long to work out.")
    return Term(sql, faults=(*faults.values(), *filter(None, [fault])), cost=cost, **known)


def as_float(sql: Any) -> Expression:
    return sa.cast(sql, sa.Double)


def _call(name: str, *operands: Any) -> Expression:
    found: Expression = getattr(sa.func, name)(*operands, type_=sa.Double)
    return found


def _written(number: float) -> Expression:
    return sa.literal_column(repr(number), sa.Double)


def _times(a: Expression, b: Expression) -> Expression:
    return a.op("*", precedence=8, return_type=sa.Double)(b)


def _over(a: Expression, b: Expression) -> Expression:
    return a.op("/", precedence=8, return_type=sa.Double)(b)


def _log_size(x: Expression) -> Expression:
    return _call("ln", _call("nullif", _call("abs", x), _ZERO))


def number(value: Fraction | float) -> Term:
    typed, size = Fraction(repr(float(value))), math.log10(abs(float(value)) or 1)
    places = next((n for n in range(_DIGITS) if 10**n % typed.denominator == 0), None)
    return Term(
        as_float(bound(float(value))), low=size, high=size, places=places, nonzero=bool(value)
    )


def survey(cell: Expression) -> list[Expression]:
    """The aggregates from which `measured` knows a column."""
    x = as_float(cell)
    size = _call("abs", x)
    grids = [(_on_grid(x, n) == x, integer_literal(n)) for n in range(_MOST_PLACES + 1)]
    none = integer_literal(_DIGITS)
    places = sa.case((x.is_(None), _ZERO), (size > _written(1e16), none), *grids, else_=none)
    return [sa.func.min(_call("nullif", size, _ZERO)), sa.func.max(size), sa.func.max(places)]


def measured(cell: Expression, least: Any, greatest: Any, places: int | None) -> Term:
    low, high = math.log10(least or 1), math.log10(greatest or 1)
    sql = cell if isinstance(cell.type, sa.Double) else as_float(cell)
    return Term(sql, low=low, high=high, places=None if places == _DIGITS else places or 0)


def _in_last_places(x: Expression, places: int) -> Expression:
    return _call("round", _times(x, integer_literal(10**places)) if places else x)


def _on_grid(x: Expression, places: int) -> Expression:
    steps = _in_last_places(x, places)
    return _over(steps, integer_literal(10**places)) if places else steps


def exact(x: Term) -> Term:
    """The float nearest to the true decimal, where that is known."""
    if not (x.drifted and x.places):
        return x
    return replace(x, sql=_on_grid(x.sql, x.places), drifted=False)


def stored(x: Term) -> Expression:
    """As a column holds it. Adding 0 turns −0 into 0."""
    return sa.cast(x.sql, sa.BigInteger) if x.is_whole else exact(x).sql + _ZERO


def _decimal(places: int | None, low: float, high: float) -> dict[str, Any]:
    if places is not None and (max(high, 0) + places <= _DIGITS or (not places and high < 15.9)):
        return {"low": -places, "high": high, "places": places, "drifted": True}
    return {"low": low, "high": high}


def _bounded(sql: Expression, log: Expression, *parts: Term, **known: Any) -> Term:
    """`log` is a thousandth of the logarithm of its size, which can be found without overflow."""
    if known["low"] > _SMALLEST and known["high"] < _LARGEST:
        return built(sql, *parts, **known)
    huge = log > _written(0.70978)
    sql = sa.case((huge, sa.null()), (log < _written(-0.708), as_float(_ZERO)), else_=sql)
    known |= {"low": max(known["low"], _SMALLEST - 1), "high": min(known["high"], _LARGEST)}
    fault = Fault(_TOO_LARGE, huge)
    return built(sa.type_coerce(sql, sa.Double), *parts * 3, fault=fault, **known)


def _thousandth(x: Expression) -> Expression:
    return _over(x, integer_literal(1000))


def negative(x: Term) -> Term:
    return replace(x, sql=_ZERO - x.sql)


def size_of(x: Term) -> Term:
    return replace(x, sql=_call("abs", x.sql))


def add(a: Term, b: Term, sign: str = "+") -> Term:
    def total(x: Expression, y: Expression) -> Expression:
        return x + y if sign == "+" else x - y

    high = max(a.high, b.high) + math.log10(1 + 10 ** -abs(a.high - b.high))
    places = None if a.places is None or b.places is None else max(a.places, b.places)
    if (known := _decimal(places, min(a.low, b.low) - 17, high)).get("places") is None:
        a, b = exact(a), exact(b)
    if high < _LARGEST:
        return built(total(a.sql, b.sql), a, b, **known)
    halves = (_over(each.sql, integer_literal(2)) for each in (a, b))
    huge = _call("abs", total(*halves)) > _written(8.988e307)
    sql, fault = sa.case((~huge, total(a.sql, b.sql))), Fault(_TOO_LARGE, huge)
    return built(sql, a, b, a, b, fault=fault, low=known["low"], high=_LARGEST)


def subtract(a: Term, b: Term) -> Term:
    return add(a, b, "-")


def multiply(a: Term, b: Term) -> Term:
    places = None if a.places is None or b.places is None else a.places + b.places
    a, b = exact(a), exact(b)
    log = _thousandth(_log_size(a.sql) + _log_size(b.sql))
    known = _decimal(places, a.low + b.low, a.high + b.high)
    return _bounded(_times(a.sql, b.sql), log, a, b, **known)


def divide(a: Term, b: Term) -> Term:
    places = _DIGITS if a.places is None or b.places is None else max(a.places, b.places)
    a, b = exact(a), exact(b)
    top, bottom = a.sql, b.sql
    if places and max(a.high, b.high, 1) + places <= _DIGITS:  # so that 0.3 / 0.1 is 3
        top, bottom = _in_last_places(top, places), _in_last_places(bottom, places)
    if not b.nonzero:
        b = replace(b, faults=(*b.faults, Fault("division by zero", b.sql == _ZERO)))
        bottom = _call("nullif", bottom, _ZERO)
    log = _thousandth(_log_size(a.sql) - _log_size(b.sql))
    return _bounded(_over(top, bottom), log, a, b, b, low=a.low - b.high, high=a.high - b.low)


def _only(x: Term, allowed: Clause, cause: str, *tested: Term) -> Term:
    sql, fault = sa.case((allowed, x.sql)), Fault(cause, ~allowed)
    return built(sql, x, *tested, fault=fault, low=x.low, high=x.high, places=x.places)


def power(a: Term, b: Term, fixed: Fraction | None = None) -> Term:
    """`fixed` is the exponent, if that is a plain number."""
    a, b = exact(a), exact(b)
    if fixed is None or fixed < 0:
        a = _only(a, sa.or_(a.sql != _ZERO, b.sql >= _ZERO), "division by zero", a, b)
    if b.places != 0:
        real = sa.or_(a.sql >= _ZERO, _call("round", b.sql) == b.sql)
        a = _only(a, real, "a root of a negative number", a, b, b)
    reach = max(-a.low, a.high, 0) * 10 ** min(b.high, 20)
    known: dict[str, Any] = {"low": -reach, "high": reach}
    if fixed is not None and fixed.denominator == 1 and 0 < fixed < _DIGITS:
        places = None if a.places is None else a.places * int(fixed)
        known = _decimal(places, a.low * int(fixed), a.high * int(fixed))
    log = _times(_thousandth(b.sql), _log_size(a.sql))
    return _bounded(_call("power", a.sql, b.sql), log, a, b, **known)


def exp(x: Term) -> Term:
    x, reach = exact(x), 10 ** min(x.high, 20) / math.log(10)
    return _bounded(_call("exp", x.sql), _thousandth(x.sql), x, low=-reach, high=reach)


def ln(x: Term) -> Term:
    x = exact(x)
    x = _only(x, x.sql > _ZERO, "the logarithm of zero or of a negative number", x)
    return built(_call("ln", x.sql), x, low=-17, high=3)


def log(x: Term, base: Term) -> Term:
    """Whole at a power of the base, which a quotient of logarithms can just miss."""
    y = divide(ln(x), ln(base))
    whole = _call("round", y.sql)
    is_whole = sa.and_(whole != _ZERO, _call("abs", y.sql - whole) < _written(1e-13))
    return built(sa.case((is_whole, whole), else_=y.sql), *[y] * 5, low=y.low, high=y.high)


def sqrt(x: Term) -> Term:
    x = exact(x)
    x = _only(x, x.sql >= _ZERO, "a root of a negative number", x)
    return built(_call("sqrt", x.sql), x, low=x.low / 2, high=x.high / 2)


def circular(name: str, x: Term) -> Term:
    x = exact(x)
    if name in ("asin", "acos"):
        x = _only(x, _call("abs", x.sql) <= _ONE, f"{name} of a number beyond ±1", x)
    return built(_call(name, x.sql), x, low=min(x.low, -20), high=20 if name == "tan" else 1)


def ceiling(x: Term) -> Term:
    return built(as_float(_call("ceil", exact(x).sql)), x, high=max(x.high, 0) + 0.31, places=0)


def floor(x: Term) -> Term:
    return negative(ceiling(negative(x)))  # SQLAlchemy's floor for SQLite fails on NULL


def sign(x: Term) -> Term:
    return built(as_float(_call("sign", exact(x).sql)), x, places=0)


def truncate(x: Term) -> Term:
    return multiply(sign(x), floor(size_of(x)))


def rounded(x: Term, places: int = 0) -> Term:
    """Halves go away from zero, as at school and in spreadsheets."""
    if x.places is not None and x.places <= places:
        return x
    scale = number(10 ** abs(places))
    up, down = (multiply, divide) if places >= 0 else (divide, multiply)
    steps = multiply(sign(x), floor(add(up(size_of(x), scale), number(0.5))))
    found = down(steps, scale) if places else steps
    known = _decimal(max(places, 0), found.low, found.high)
    return replace(found, low=known["low"], places=known.get("places"), drifted=False)


def remainder(a: Term, b: Term) -> Term:
    """With the sign of the divisor, as in R, Python and spreadsheets."""
    return subtract(a, multiply(b, floor(divide(a, b))))


def one_of(sql: Expression, values: list[Term], *others: Term) -> Term:
    """For SQL that picks among `values`, which are exact and of one kind."""
    places = [each.places for each in values]
    return built(
        sql,
        *values,
        *others,
        kind=values[0].kind,
        low=min(each.low for each in values),
        high=max(each.high for each in values),
        places=None if None in places else max(each or 0 for each in places),
        order=tuple(dict.fromkeys(label for each in values for label in each.order)),
    )


def coalesce(values: list[Term]) -> Term:
    values = list(map(exact, values))
    return one_of(_call("coalesce", *(each.sql for each in values)), values)


def along_row(name: str, values: list[Term], skips_gaps: bool, dialect: str) -> Term:
    """Their sum, mean, min or max."""
    if name in ("min", "max"):
        return _extreme(name, values, skips_gaps, dialect)
    count = number(len(values))
    if skips_gaps:
        flags = (built(as_float(flag(x.sql.is_not(None))), x, places=0) for x in values)
        count, values = reduce(add, flags), [coalesce([x, number(0)]) for x in values]
        count = replace(count, sql=_call("nullif", count.sql, _ZERO), nonzero=True)
    total = reduce(add, values)
    return total if name == "sum" else divide(total, count)


def _extreme(name: str, values: list[Term], skips_gaps: bool, dialect: str) -> Term:
    """The databases' own functions disagree on gaps, so they are given none."""
    values = list(map(exact, values))
    loser = _written(-sys.float_info.max if name == "max" else sys.float_info.max)
    function = name if dialect == "sqlite" else {"max": "greatest", "min": "least"}[name]
    sql, cells = loser, [_call("coalesce", each.sql, loser) for each in values]
    for start in range(0, len(cells), _MOST_OPERANDS):
        sql = _call(function, sql, *cells[start : start + _MOST_OPERANDS])
    enough = (sa.or_ if skips_gaps else sa.and_)(*(each.sql.is_not(None) for each in values))
    return one_of(sa.case((enough, sql)), values, *values)
