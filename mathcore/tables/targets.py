"""What rankings, trees and naive Bayes share: the classes of a target, and its predictors."""

from typing import NamedTuple

import sqlalchemy as sa

from mathcore.columns.labels import UNKNOWN
from mathcore.errors import counted, quoted
from mathcore.tables import queries
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import bound
from mathcore.worked import Calculation, Notice


class KnownClasses(NamedTuple):
    """The rows whose class is not `?`, and how many others there are."""

    source: Source
    unknown: int


def known_classes(source: Source, target: Column) -> Calculation[KnownClasses]:
    """`?` says that a row's class is not known, unless missing values count as values."""
    source, cell = source.with_memo(), source.sql(target)
    if target.kind != "text" or source.keep_missing or UNKNOWN not in (target.order or [UNKNOWN]):
        return KnownClasses(source, 0)
    if not (unknown := queries.count(source, cell == bound(UNKNOWN))):
        return KnownClasses(source, 0)
    yield Notice(
        f"In {quoted(target.name)}, “{UNKNOWN}” is not a class, which leaves out "
        f"{counted(unknown, 'row')}. If it is one, count missing values as a value of their own."
    )
    known = source.narrowed(sa.or_(cell.is_(None), cell != bound(UNKNOWN)))
    source.memoise(("classified", target), known)  # so that its bins are reported
    return KnownClasses(known, unknown)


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


def _rows(source: Source) -> int:
    """In the whole table, which a column's `order` describes."""
    return _rows(source.origin) if source.filters and source.origin else queries.count(source)


def identifier_notice(column: Column) -> Notice:
    return Notice(
        f"{quoted(column.name)} is left out as an identifier, which labels the rows and predicts "
        "nothing. If it holds data, open “Identifiers” and tick it under “Take as data”."
    )
