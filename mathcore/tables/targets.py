"""What rankings, trees and naive Bayes share: the classes of a target, and its predictors."""

from collections.abc import Sequence

import sqlalchemy as sa

from mathcore.errors import InputError, counted, quoted
from mathcore.reading.points import UNKNOWN
from mathcore.tables import queries
from mathcore.tables.conditions import left_out_notice
from mathcore.tables.counts import Counts, Grouping, count_groups
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, bound
from mathcore.worked import Calculation, Notice


def known_classes(source: Source, target: Column) -> Calculation[tuple[Source, float]]:
    """The rows whose class is not `?`, unless gaps count as values; and how many are left out."""
    source, cell = source.with_memo(), source.sql(target)
    if target.kind != "text" or source.keep_missing or UNKNOWN not in (target.order or [UNKNOWN]):
        return source, 0
    if not (unknown := queries.count(source, cell == bound(UNKNOWN))):
        return source, 0
    yield Notice(
        f"In {quoted(target.name)}, “{UNKNOWN}” is not a class, which leaves out "
        f"{counted(unknown, 'row')}. If it is one, count missing values as a value of their own."
    )
    return source.narrowed(sa.or_(cell.is_(None), cell != bound(UNKNOWN))), unknown


def count_classes(
    source: Source, target: Column, most: int, where: Sequence[Clause], needed: Sequence[Column]
) -> Calculation[Counts]:
    """`where` tests that a row has a value in the `needed` columns."""
    counts = count_groups(source, [target], where)
    if counts.groups > most:
        cause = f"{quoted(target.name)} has {counts.groups:,} values"
        raise InputError("target", f"{cause}. Choose a target with at most {most}.")
    yield from left_out_notice(counts.left_out, counts.rows, list(dict.fromkeys(needed)))
    yield from counts.lost_notices()
    yield from Grouping(source, [target]).steps()
    return counts


def predictors(source: Source, target: Column) -> Calculation[list[Column]]:
    """The columns that could predict a target."""
    kept = []
    for column in source.columns:
        if column in (target, source.weight):
            continue
        # In a tallied table a category has one row, and only looks like an identifier.
        tallied = source.weight and column.kind == "text"
        if column.identifier and (column.settled or not tallied):
            yield identifier_notice(column)
            continue
        kept.append(column)
        if not (tallied or column.settled) and 2 < len(column.order) == _rows(source):
            yield Notice(
                f"{quoted(column.name)} differs in every row, so it fits these rows perfectly and "
                "may predict nothing. To leave it out, tick it under “Identifiers”."
            )
    return kept


def _rows(source: Source) -> float:
    """In the whole table, which a column's `order` describes."""
    return _rows(source.origin) if source.filters and source.origin else queries.count(source)


def unused_notice(column: Column, cause: str) -> Notice:
    return Notice(f"{quoted(column.name)} is left out{cause}.")


def identifier_notice(column: Column) -> Notice:
    mend = "If it holds data, open “Identifiers” and tick it under “Take as data”"
    cause = " as an identifier, which labels the rows and predicts nothing"
    return unused_notice(column, f"{cause}. {mend}")
