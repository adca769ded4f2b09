"""A table's rows, filtered, sorted and a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError
from mathcore.grammar import parse_question
from mathcore.grammar.questions import Probability
from mathcore.tables.conditions import Criterion, Reader
from mathcore.tables.counts import Key
from mathcore.tables.probability import Chance
from mathcore.tables.source import Clause, Column, Source, bound
from mathcore.worked import Step, Working

PAGE_SIZE = 50


@dataclass(frozen=True)
class Page:
    cells: Sequence[Key]
    number: int
    pages: int
    first: int  # the place of its first row among those that match, from 1
    matching: int
    rows: int
    criterion: Criterion | None
    where: Sequence[Clause]


def example_test(source: Source) -> str:
    """A test that suits this table, to offer as a model."""
    spelt = (c.spell(c.order[0]) for c in source.columns if c.order and not c.identifier)
    return next(spelt, "column=value")


def browse(
    source: Source,
    where: str = "",
    sort: str | None = None,
    descending: bool = False,
    page: int = 1,
    size: int = PAGE_SIZE,
) -> Working[Page]:
    """A page past the end gives the last one."""
    condition = None
    if where:
        question = parse_question(where, "where", example_test(source))
        if not isinstance(question, Probability) or question.given:
            raise InputError("where", f"A filter is a plain test, such as {example_test(source)}.")
        condition = question.event
    reader = Reader(source, "where", condition)
    criterion = reader.read(condition) if condition else None
    tests = [criterion.clause] if criterion else []
    order = [] if sort is None else _ordering(source, source.column(sort, "sort"), descending)
    counts, sql = yield from reader.tally({"matching": tests})
    matching = counts["matching"]
    text = "The filter is met by $matching of the $all_rows rows." if where else "Rows: $all_rows."
    yield Step("Count the rows", text, values=counts, code=sql, method="counting in SQL")

    pages = max(1, -(-matching // size))
    page = min(max(page, 1), pages)
    clauses, skipped = [*reader.complete, *tests], (page - 1) * size
    statement = source.select(*source.selectable.c).where(*clauses).order_by(*order)
    statement = statement.limit(size).offset(skipped)
    text = "The database sorts the rows and sends only this page of them."
    yield Step("Fetch one page", text, code=source.written(statement))
    cells = source.fetch(statement)
    return Page(cells, page, pages, skipped + 1, matching, counts["all_rows"], criterion, clauses)


def _ordering(source: Source, column: Column, descending: bool) -> list[sa.ColumnElement[Any]]:
    """Categories in their own order, missing values last, and no ties to blur the pages."""
    cell = source.sql(column)
    keys = [cell]
    if column.order:
        places = [(cell == bound(value), _figure(n)) for n, value in enumerate(column.order)]
        keys.insert(0, sa.case(*places, else_=_figure(len(places))))
    gaps = [sa.case((test, _figure(0)), else_=_figure(1)) for test in source.present([column])]
    ties = [each for each in source.columns if each.identifier][:1] or source.columns
    directed = [key.desc() if descending else key for key in keys]
    return [*gaps, *directed, *(source.sql(each) for each in ties if each != column)]


def _figure(number: int) -> sa.ColumnElement[int]:
    return sa.literal_column(str(number))


def rows_in_play(source: Source, chance: Chance, most: int = PAGE_SIZE) -> list[tuple[Key, bool]]:
    """The first rows of a probability's denominator, and whether each meets the event."""
    hit = sa.case((chance.event.clause, _figure(1)), else_=_figure(0))
    statement = source.select(*source.selectable.c, hit).where(*chance.among).limit(most)
    return [(row[:-1], bool(row[-1])) for row in source.fetch(statement)]
