"""A table part-way through its preparation: SQL for each column, over the stored rows.

Each step rewrites that SQL and wraps nothing round it, so a query is no deeper for more steps.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, cast

import sqlalchemy as sa
from sqlalchemy.sql import visitors

from mathcore.errors import InputError
from mathcore.reading.structure.options import MAX_COLUMNS
from mathcore.tables.in_memory import sql_names
from mathcore.tables.source import Column, Source, Summary
from mathcore.tables.sql import Clause, Expression, Statement
from mathcore.worked import Formula, Table


class Part(NamedTuple):
    """One column. `gaps` counts its missing values, unless they are as in the stored table."""

    column: Column
    sql: Expression
    gaps: int | None = None
    cost: int = 1


@dataclass(frozen=True)
class Report:
    """What one step did. `tables` list rows that it could not treat as the rest, by title."""

    outcome: str
    columns: Sequence[str]
    notices: Sequence[str] = ()
    formula: Formula | None = None
    tables: Mapping[str, Table] = field(default_factory=dict)


@dataclass(frozen=True)
class View:
    base: Source
    table: sa.FromClause
    parts: tuple[Part, ...]
    filters: tuple[Clause, ...]
    order: tuple[Expression, ...]
    summaries: tuple[Summary, ...] = ()
    rows: int | None = None  # unless they are the stored rows

    def __post_init__(self) -> None:
        if len(self.parts) > max(MAX_COLUMNS, len(self.base.columns) + 100):
            raise InputError("", f"This makes too many columns: {len(self.parts):,}.")

    @classmethod
    def of(cls, base: Source) -> "View":
        parts = tuple(map(Part, base.columns, base.cells))
        summaries = () if base.filters else base.summaries
        return cls(base, base.selectable, parts, base.filters, base.row_order, summaries)

    @cached_property
    def _selected(self) -> list[Expression]:
        """The columns, and then whatever else the order of the rows needs."""
        cells = [part.sql for part in self.parts]
        return [*cells, *(key for key in self.order if key not in set(cells))]

    @cached_property
    def statement(self) -> Statement:
        hidden = (f"_order_{n}" for n in range(len(self._selected) - len(self.parts)))
        names = sql_names([*(part.column.name for part in self.parts), *hidden])
        labelled = (sql.label(name) for sql, name in zip(self._selected, names, strict=True))
        return sa.select(*labelled).select_from(self.table).where(*self.filters)

    @cached_property
    def source(self) -> Source:
        rows = self.statement.subquery("prepared")
        for place, (part, cell) in enumerate(zip(self.parts, rows.c, strict=False)):
            has_gaps = self.base.has_gaps(place) if part.gaps is None else part.gaps > 0
            cast(Any, cell).nullable = has_gaps
        exposed = dict(zip(self._selected, rows.c, strict=True))
        return self.base.over(
            rows,
            columns=tuple(part.column for part in self.parts),
            read_as=tuple(rows.c)[: len(self.parts)],
            row_order=tuple(exposed[key] for key in self.order),
            summaries=self.summaries,
        )

    @property
    def costs(self) -> dict[str, int]:
        return {part.column.name: part.cost for part in self.parts}

    def flat(self, sql: Any) -> Expression:
        """SQL over `source`, as SQL over the stored rows."""
        swaps: Any = dict(zip(self.source.selectable.c, self._selected, strict=True)).get
        found: Expression = visitors.replacement_traverse(sql, {}, swaps)
        return found

    def part(self, column: Column) -> Part:
        return self.parts[self.source.columns.index(column)]

    def with_part(self, part: Part) -> "View":
        """At the end, or in place of the column of that name."""
        if not (old := self.source.find(part.column.name)):
            return replace(self, parts=(*self.parts, part))
        place = self.source.columns.index(old)
        summaries = (s for s in self.summaries if place not in (*s.places, *s.measures))
        parts = (*self.parts[:place], part, *self.parts[place + 1 :])
        return replace(self, parts=parts, summaries=tuple(summaries))

    def numbered(self) -> "View":
        """With an order for its rows that a join cannot upset."""
        if self.order:
            return self
        cells = (part.sql.label(f"c{n}") for n, part in enumerate(self.parts))
        rows = sa.select(*cells, sa.func.row_number().over().label("row")).select_from(self.table)
        table = rows.where(*self.filters).subquery("numbered")
        parts = (part._replace(sql=cell) for part, cell in zip(self.parts, table.c, strict=False))
        return replace(self, table=table, parts=tuple(parts), filters=(), order=(table.c.row,))

    def recounted(self) -> "View":
        """For a step that changes the rows."""
        counts = sa.select(sa.func.count(), *(sa.func.count(part.sql) for part in self.parts))
        rows, *present = self.base.fetch(counts.select_from(self.table).where(*self.filters))[0]
        parts = (part._replace(gaps=rows - n) for part, n in zip(self.parts, present, strict=True))
        return replace(self, parts=tuple(parts), summaries=(), rows=rows)


def free_name(name: str, taken: Sequence[str]) -> str:
    names = [name, *(f"{name}_{n}" for n in range(2, len(taken) + 2))]
    used = set(map(str.casefold, taken))
    return next(each for each in names if each.casefold() not in used)
