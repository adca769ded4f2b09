"""A figure such as the mean, down all the rows or down those of each group."""

import math
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError
from mathcore.tables.preparing.arithmetic import Term
from mathcore.tables.source import Source
from mathcore.tables.sql import Expression, integer_literal

MAX_GROUPS = 500


def figures(
    source: Source, name: str, x: Term, keys: Sequence[Expression]
) -> dict[tuple[Any, ...], tuple[float, int]]:
    """Each group's figure and its count of values, whatever the filter, if it has enough."""
    if name in ("sum", "mean", "sd") and not -130 < x.low <= x.high + 20 < 160:
        raise InputError("", f"These numbers are too large or too small for {name}(…).")
    cells = [*keys, x.sql]
    labelled = (cell.label(f"c{n}") for n, cell in enumerate(cells))
    rows = sa.select(*labelled).select_from(source.selectable)
    *groups, value, taken = _terms(name, rows.where(*(c.is_not(None) for c in cells)).subquery())
    totals = sa.func.count(), sa.func.min(value), sa.func.max(value)
    total = sa.func.sum(taken) if name in ("sum", "mean", "sd") else sa.func.min(taken)
    statement = sa.select(*groups, *totals, total, sa.func.max(taken)).group_by(*groups)
    found = source.fetch(statement.order_by(*groups).limit(MAX_GROUPS + 1))
    if len(found) > MAX_GROUPS:
        raise InputError("", f"{name}(…) takes at most {MAX_GROUPS} groups, and here has more.")
    return {
        tuple(key): (_figure(name, x.places, n, *rest), n)
        for key, (n, *rest) in ((row[: len(keys)], row[len(keys) :]) for row in found)
        if n > (name == "sd")
    }


def _terms(name: str, rows: sa.Subquery) -> list[Expression]:
    """The keys, the value, and what the row gives towards the figure."""
    *groups, value = rows.c
    within: dict[str, Any] = {"partition_by": groups or None}
    taken: Expression
    if name == "sd":
        deviation = value - sa.func.avg(value, type_=sa.Double).over(**within)
        taken = deviation * deviation
    elif name == "median":
        rank = sa.func.row_number().over(order_by=value, **within)
        past_half = rank * integer_literal(2) - sa.func.count().over(**within)
        taken = sa.case((past_half.between(integer_literal(0), integer_literal(2)), value))
    else:
        return [*rows.c, value]
    return list(sa.select(*rows.c, taken.label("taken")).subquery().c)


def _figure(
    name: str, places: int | None, n: int, least: float, greatest: float, total: float, upper: float
) -> float:
    """For a median, `total` and `upper` are the two middle values."""
    if name in ("min", "max"):
        return least if name == "min" else greatest
    if name == "median":
        return total / 2 + upper / 2
    if name == "sd":
        return math.sqrt(total / (n - 1)) if least < greatest else 0.0
    total = total if places is None else round(total, places)
    return total if name == "sum" else min(max(total / n, least), greatest)
