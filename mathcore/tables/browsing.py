"""A table's rows, filtered, sorted and a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa

from mathcore.params import Domain, Param
from mathcore.tables.categories import Key
from mathcore.tables.queries import count
from mathcore.tables.settings import filtered
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.tables.sql import Expression, Statement, bound, flag, integer_literal
from mathcore.worked import Calculation, Step, short_repr

PAGE_SIZE = 50
_SIZE = Param("size", "", "The size of a page", Domain(1, whole=True))


@short_repr("matching", "number", "pages", "cells")
@dataclass(frozen=True)
class RowPage:
    cells: Sequence[Key]
    number: int
    pages: int
    first: int  # the place of its first row among those that match, from 1
    matching: int
    statement: Statement  # for all the pages


@table_calculation
def browse(
    source: Source,
    where: str = "",
    sort: str | None = None,
    descending: bool = False,
    page: int = 1,
    size: int = PAGE_SIZE,
) -> Calculation[RowPage]:
    """The rows of `source` that pass `where`, by the column `sort`, rising unless `descending`.

    They come `size` to a `page`. A page past the end gives the last one.

    >>> from mathcore.tables import from_rows
    >>> browse(from_rows({"x": [3, 1, 2]}), "x>1", "x").answer.cells
    [(2,), (3,)]
    """
    size = int(_SIZE.check(size))
    source = yield from filtered.worked(source, where)
    order = source.row_order
    if sort is not None:
        order = _ordering(source, source.column(sort, "sort"), descending)
    matching = source.count() if source.weight else int(count(source))
    pages = max(1, -(-matching // size))
    page = min(max(page, 1), pages)
    everything, skipped = source.select(*source.cells).order_by(*order), (page - 1) * size
    statement = everything.limit(size).offset(skipped)
    text = "The database sorts the rows and sends only this page of them."
    yield Step("Fetch one page", text, code=source.sql_text(statement), method="SQL")
    return RowPage(source.fetch(statement), page, pages, skipped + 1, matching, everything)


def _ordering(source: Source, column: Column, descending: bool) -> tuple[Expression, ...]:
    """Categories in their own order, missing values last, and no ties to blur the pages."""
    cell = source.cell(column)
    keys = [cell]
    if column.order:
        places = [(cell == bound(each), integer_literal(n)) for n, each in enumerate(column.order)]
        keys.insert(0, sa.case(*places, else_=integer_literal(len(places))))
    gaps = [flag(test).desc() for test in source.present([column])]
    ties = sorted(source.columns, key=lambda each: not each.identifier)
    directed = [key.desc() if descending else key for key in keys]
    return (*gaps, *directed, *(source.row_order or source.nulls_last(map(source.cell, ties))))
