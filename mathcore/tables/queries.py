"""The queries that count. They honour a source's filter and count column, and use its summary.

Where that column holds shares, a count that is not whole comes as a `Weight`.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import sqlalchemy as sa
from sqlalchemy.sql import operators, visitors

from mathcore.descriptive.frequencies import Frequencies
from mathcore.numerics.weights import weight_of
from mathcore.tables.source import Column, Source, Summary
from mathcore.tables.sql import OPERATORS, Clause, Expression, Statement, integer_literal

_GLANCE = 3000  # rows that usually show a column to have many values


class Units(sa.TypeDecorator[Any]):
    """Shares, which a database adds up exactly as whole numbers. They come back as a `Weight`."""

    impl, cache_ok = sa.BigInteger, True

    def __init__(self, scale: int) -> None:
        super().__init__()
        self.scale = scale

    def process_result_value(self, value: Any, dialect: Any) -> Any:
        return None if value is None else weight_of(int(value), self.scale)


def _columns_in(source: Source, expressions: Iterable[Expression]) -> set[Any]:
    return {part for each in expressions for part in visitors.iterate(each)} & source.stored


def _summary_for(source: Source, expressions: Iterable[Expression]) -> Summary | None:
    """The first summary that holds every column which these name."""
    named = _columns_in(source, expressions) if source.summaries else set()
    cells = source.selectable.c
    return next((s for s in source.summaries if named <= {cells[n] for n in s.places}), None)


class Scan:
    """The shortest table that can answer for some expressions: a summary, or else the rows."""

    def __init__(self, source: Source, expressions: Iterable[Expression]) -> None:
        self.table, self.filters = source.selectable, source.filters
        self.weight = source.sql(source.weight) if source.weight else None
        if self.weight is not None and source.are_shares:
            scale = source.share_scale
            self.weight = sa.cast(sa.func.round(times(self.weight, scale)), Units(scale))
        self._swaps: dict[Any, Any] = {}
        self._by_row = source.connection.dialect.name == "postgresql"
        self.summary = None
        if self.weight is not None:
            self.filters += (self.weight > integer_literal(0),)
        elif summary := _summary_for(source, [*expressions, *self.filters]):
            self.summary, self.table = summary, summary.selectable
            *held, self.weight = list(self.table.c)[: len(summary.places) + 1]
            originals = (source.selectable.c[place] for place in summary.places)
            self._swaps = dict(zip(originals, held, strict=True))

    def rewritten(self, expression: Any) -> Any:
        swaps: Any = self._swaps.get
        return visitors.replacement_traverse(expression, {}, swaps) if self._swaps else expression

    def select(self, *expressions: Expression, where: Sequence[Clause] = ()) -> Statement:
        tests = map(self.rewritten, (*self.filters, *where))
        return sa.select(*map(self.rewritten, expressions)).select_from(self.table).where(*tests)

    def size(self, clauses: Sequence[Clause] = ()) -> Expression:
        if not clauses:
            return size(self.weight)
        if self.weight is None and self._by_row:
            return sa.func.count().filter(*_cheapest_first(clauses))
        if self.weight is None:
            return sa.func.count(sa.case((sa.and_(*clauses), integer_literal(1))))
        return size(sa.case((sa.and_(*clauses), self.weight)))

    def labelled(
        self, keys: Sequence[Expression], where: Sequence[Clause], **values: Expression
    ) -> tuple[sa.Subquery, list[Expression], Expression | None]:
        """The rows as a subquery, with its keys and its weight.

        Some databases cannot see that two copies of an expression with bound values are the same,
        so such a key is worked out once here and grouped by name outside.
        """
        named = {f"key_{number}": key for number, key in enumerate(keys, 1)}
        extra = values if self.weight is None else values | {"weight": self.weight}
        labels = (each.label(name) for name, each in (named | extra).items())
        rows = self.select(*labels, where=where).subquery("keyed")
        return rows, [rows.c[name] for name in named], rows.c.get("weight")


def _cheapest_first(clauses: Sequence[Clause]) -> list[Expression]:
    """For a database that tries tests in turn on each row: each once, and those for gaps last."""
    whole = sa.and_(*clauses)
    joined = isinstance(whole, sa.BooleanClauseList) and whole.operator is operators.and_
    parts: Any = getattr(whole, "clauses", ()) if joined else [whole]
    relations = {test: getattr(test, "operator", None) for test in parts}
    gaps = [test for test, each in relations.items() if each in (operators.is_, operators.is_not)]
    # A comparison with NULL is never true, so it needs no test for one.
    compared = {test.left for test, each in relations.items() if each in OPERATORS.values()}
    needed = [test for test in gaps if test.operator is operators.is_ or test.left not in compared]
    return [*(test for test in relations if test not in set(gaps)), *needed]


def times(cell: Expression, scale: int) -> Expression:
    return sa.cast(cell, sa.Double) * integer_literal(scale)


def size(weight: Expression | None) -> Expression:
    if weight is None:
        return sa.func.count()
    kind = weight.type if isinstance(weight.type, Units) else sa.BigInteger()
    return sa.cast(sa.func.sum(weight), kind)


def in_units(statement: Statement) -> Statement:
    """The same query, with its shares left as the whole numbers that the database holds."""
    columns = statement.selected_columns
    if not any(isinstance(each.type, Units) for each in columns):
        return statement
    whole = (sa.type_coerce(c, sa.BigInteger) if isinstance(c.type, Units) else c for c in columns)
    return statement.with_only_columns(*whole, maintain_column_froms=True)


def grouped(source: Source, keys: Sequence[Expression], where: Sequence[Clause] = ()) -> Statement:
    """Each combination of the keys, and then its count, `n`."""
    scan = Scan(source, [*keys, *where])
    if all(key in source.stored for key in keys):
        labels = (key.label(f"key_{number}") for number, key in enumerate(keys, 1))
        statement = scan.select(*labels, scan.size().label("n"), where=where)
        return statement.group_by(*map(scan.rewritten, keys))
    _, names, weight = scan.labelled(keys, where)
    return sa.select(*names, size(weight).label("n")).group_by(*names)


def count_tests(
    source: Source, tests: Mapping[str, Sequence[Clause]]
) -> tuple[dict[str, float], list[Statement]]:
    """How many rows pass each list of clauses, and the queries that found out.

    One pass does it all, unless a summary can answer only some of the tests.
    """
    batches: dict[bool, dict[str, Sequence[Clause]]] = {}
    for name, clauses in tests.items():
        summary = _summary_for(source, [*source.filters, *clauses])
        batches.setdefault(bool(source.summaries and not summary), {})[name] = clauses
    statements = [
        (_count_unsummarised if unsummarised else _count_each)(source, batch)
        for unsummarised, batch in batches.items()
    ]
    found = (n or 0 for statement in statements for n in source.fetch(statement)[0])
    counts = dict(zip(chain(*batches.values()), found, strict=True))
    for name in (name for name, clauses in tests.items() if not clauses):
        source.memoise("cases", counts[name])
    return counts, statements


def _count_each(source: Source, tests: Mapping[str, Sequence[Clause]]) -> Statement:
    clauses = list(chain(*tests.values()))
    scan = Scan(source, clauses)
    if len(tests) == 1:
        return scan.select(scan.size().label(*tests), where=clauses)
    return scan.select(*(scan.size(each).label(name) for name, each in tests.items()))


def _count_unsummarised(source: Source, tests: Mapping[str, Sequence[Clause]]) -> Statement:
    """For a long table kept by column, where WHERE and GROUP BY are much faster than CASE."""
    shared = [c for c in next(iter(tests.values())) if all(c in set(t) for t in tests.values())]
    tests = {name: [c for c in clauses if c not in set(shared)] for name, clauses in tests.items()}
    named = _columns_in(source, chain(*tests.values()))
    places = [place for place, cell in enumerate(source.cells) if cell in named]
    if len(places) != 1 or not source.columns[places[0]].order or source.weight:
        return _count_each(source.narrowed(*shared), tests)
    cell = source.cells[places[0]]
    groups = grouped(source, [cell], shared)
    # Adding up a test on whole numbers is a third quicker than picking the rows that pass it.
    if shared and all(isinstance(c.type, sa.Integer) for c in _columns_in(source, shared)):
        passed = size(sa.cast(sa.and_(*shared), sa.Integer))
        groups = source.select(cell.label("key_1"), passed.label("n")).group_by(cell)
    source = replace(source, summaries=(Summary(places, groups.subquery("groups")),), filters=())
    return _count_each(source, tests)


def count(source: Source, *clauses: Clause) -> float:
    """How many rows pass the filter and these clauses, each standing for its count."""

    def counted() -> float:
        return count_tests(source, {"n": clauses})[0]["n"]

    return counted() if clauses else source.memoised("cases", counted)


def in_order(source: Source, column: Column) -> Frequencies | None:
    """A column's values, if they have been fetched and sorted, which spares asking again."""
    return (source.memo or {}).get((Frequencies, column))


def distinct(source: Source, column: Column, most: int | None = None) -> int:
    """How many values a column has. Past `most`, the answer is only known to be greater."""
    if known := in_order(source, column):
        return len(known.values)
    cell = source.sql(column)
    scan = Scan(source, [cell])
    values = scan.select(cell.label("x"))
    for rows in [values] if most is None else [values.limit(max(_GLANCE, 2 * most)), values]:
        found: int = source.fetch(sa.select(sa.func.count(rows.subquery().c.x.distinct())))[0][0]
        if most is not None and found > most:
            break
    return found


def extremes(source: Source, column: Column) -> tuple[Any, ...]:
    if known := in_order(source, column):
        return tuple(known.values[[0, -1]].tolist())
    cell = source.sql(column)
    return source.fetch(Scan(source, [cell]).select(sa.func.min(cell), sa.func.max(cell)))[0]


def ranked_values(source: Source, column: Column, ranks: Sequence[int]) -> tuple[Any, ...]:
    """The values at these places, from 1, when a column is put in order. See `Source.units`."""
    if known := in_order(source, column):
        return tuple(known.values[known.cumulative.searchsorted(ranks)].tolist())
    groups = grouped(source, [source.sql(column)], source.present([column])).subquery()
    value, n = groups.c
    passed = sa.func.sum(n).over(order_by=value, rows=(None, 0))
    running = sa.select(value.label("x"), passed.label("passed")).subquery()
    firsts = (sa.case((running.c.passed >= integer_literal(rank), running.c.x)) for rank in ranks)
    return source.fetch(sa.select(*map(sa.func.min, firsts)))[0]
