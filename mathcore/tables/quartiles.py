"""The quartiles and box plot of a number column in each group."""

from collections.abc import Sequence
from typing import NamedTuple

import sqlalchemy as sa

from mathcore.descriptive.description import Box, description_of
from mathcore.numerics.decimals import as_typed
from mathcore.tables import queries
from mathcore.tables.arrays import group_code, tallied_rows
from mathcore.tables.categories import Key
from mathcore.tables.counts import MAX_GROUPS, Grouping
from mathcore.tables.source import Column
from mathcore.tables.sql import Clause, Statement, integer_literal


class Quartiles(NamedTuple):
    lower: float
    median: float
    upper: float


def quartiles(
    grouping: Grouping, column: Column, where: Sequence[Clause] = ()
) -> tuple[dict[Key, Quartiles], Statement]:
    """Interpolated as in R, NumPy and spreadsheets, by the database. Largest groups come first."""
    source, one = grouping.source, integer_literal(1)
    where = [*where, *grouping.complete, *source.present([column])]
    *keys, x, n = queries.grouped(source, [*grouping.keys, source.sql(column)], where).subquery().c
    passed = sa.func.sum(n).over(partition_by=keys or None, order_by=x, rows=(None, 0))
    size = sa.func.sum(n).over(partition_by=keys or None)
    running = sa.select(*keys, x.label("x"), passed.label("passed"), size.label("size")).subquery()
    *keys, x, so_far, total = running.c
    ends = []
    for quarter in (1, 2, 3):
        # The values on either side of position 1 + (n − 1)p, found without dividing.
        four, place = integer_literal(4), (total - one) * integer_literal(quarter)
        tests = four * so_far > place, four * (so_far - one) >= place
        if source.are_shares:  # n is not known, so find where the shares reach p and pass it
            place = total * integer_literal(quarter)
            tests = four * so_far >= place, four * so_far > place
        ends += [sa.func.min(sa.case((test, x))) for test in tests]
    count = sa.func.max(total).label("n")
    ties = source.nulls_last(keys) if source.keep_missing else keys
    statement = sa.select(*keys, count, *ends).group_by(*keys).order_by(count.desc(), *ties)
    statement, found = statement.limit(MAX_GROUPS + 1), {}
    for row in source.fetch(statement):
        if rows := row[len(keys)]:
            parts = [2 if source.are_shares else (int(rows) - 1) * k % 4 for k in (1, 2, 3)]
            found[grouping.key(row[: len(keys)])] = Quartiles(
                *map(_between, row[-6::2], row[-5::2], parts)
            )
    return found, statement


def _between(low: float, high: float, quarters: int) -> float:
    return float(as_typed(low) + (as_typed(high) - as_typed(low)) * quarters / 4)


def boxes(grouping: Grouping, column: Column, keys: Sequence[Key]) -> dict[Key, Box]:
    """For a few of the groups. Their values are fetched."""
    source = grouping.source
    code = group_code(source, grouping.columns, keys)
    where = [*source.present([column]), code < integer_literal(len(keys))]
    parts = tallied_rows(source, [column], [code], where)[0].split(0)
    samples = {keys[at]: each.frequencies(source.are_shares) for at, each in parts.items()}
    return {key: description_of(sample).box for key, sample in samples.items()}
