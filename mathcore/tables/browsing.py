"""A table's rows, filtered, sorted and a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from mathcore.tables.categories import Key
from mathcore.tables.probability import ProbabilityResult
from mathcore.tables.queries import count
from mathcore.tables.settings import filtering
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, Expression, Statement, bound, integer_literal
from mathcore.worked import Calculation, Step

PAGE_SIZE = 50


@dataclass(frozen=True)
class RowPage:
    cells: Sequence[Key]
    number: int
    pages: int
    first: int  # the place of its first row among those that match, from 1
    matching: int
    statement: Statement  # for all the pages
    where: Sequence[Clause]


def browse(
    source: Source,
    where: str = "",
    sort: str | None = None,
    descending: bool = False,
    page: int = 1,
    size: int = PAGE_SIZE,
) -> Calculation[RowPage]:
    """A page past the end gives the last one."""
    source, _, _ = yield from filtering(source, where)
    order = source.row_order
    if sort is not None:
        order = _ordering(source, source.column(sort, "sort"), descending)
    matching = source.count() if source.weight else count(source)
    pages = max(1, -(-matching // size))
    page = min(max(page, 1), pages)
    everything, skipped = source.select(*source.cells).order_by(*order), (page - 1) * size
    statement = everything.limit(size).offset(skipped)
    text = "The database sorts the rows and sends only this page of them."
    yield Step("Fetch one page", text, code=source.sql_text(statement), method="SQL")
    return RowPage(
        source.fetch(statement), page, pages, skipped + 1, matching, everything, source.filters
    )


def _ordering(source: Source, column: Column, descending: bool) -> tuple[Expression, ...]:
    """Categories in their own order, missing values last, and no ties to blur the pages."""
    cell = source.cell(column)
    keys = [cell]
    if column.order:
        places = [
            (cell == bound(value), integer_literal(n)) for n, value in enumerate(column.order)
        ]
        keys.insert(0, sa.case(*places, else_=integer_literal(len(places))))
    gaps = [
        sa.case((test, integer_literal(0)), else_=integer_literal(1))
        for test in source.present([column])
    ]
    ties = sorted(source.columns, key=lambda each: not each.identifier)
    directed = [key.desc() if descending else key for key in keys]
    return (*gaps, *directed, *(source.row_order or source.nulls_last(map(source.cell, ties))))


def rows_in_play(
    source: Source, chance: ProbabilityResult, most: int = PAGE_SIZE
) -> list[tuple[Key, bool]]:
    """The first rows of a probability's denominator, and whether each meets the event."""
    hit = sa.case((chance.event.clause, integer_literal(1)), else_=integer_literal(0))
    statement = source.select(*source.cells, hit).where(*chance.among).limit(most)
    return [(row[:-1], bool(row[-1])) for row in source.fetch(statement)]
