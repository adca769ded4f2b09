"""The queries that count. They honour a source's filter and count column, and use its summary."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.sql import visitors

from mathcore.tables.source import Clause, Column, Expression, Source, Statement, figure

MAX_SUMMARY_ROWS = 250_000
_ROWS_TO_A_GROUP = 10  # a summary must be this much shorter than its table to be worth keeping
_MOST_SUMMARISED_VALUES = 1000
_FEWEST_SUMMARISED_ROWS = 30_000
_GLANCE = 3000  # rows that usually show a column to have many values


class Scan:
    """The shortest table that can answer for some expressions: the summary, or else the rows."""

    def __init__(self, source: Source, expressions: Iterable[Expression] | None = None) -> None:
        self.table, self.filters = source.selectable, source.filters
        self.weight = source.sql(source.weight) if source.weight else None
        self._swaps: dict[Any, Any] = {}
        if self.weight is not None:
            self.filters += (self.weight > figure(0),)
        elif source.summary and expressions is not None:
            *held, count = source.summary.selectable.c
            originals = (source.selectable.c[place] for place in source.summary.places)
            swaps = dict(zip(originals, held, strict=True))
            parts = (part for e in (*expressions, *self.filters) for part in visitors.iterate(e))
            if all(part in swaps for part in parts if part in source.stored):
                self.table, self.weight, self._swaps = source.summary.selectable, count, swaps

    @property
    def summarised(self) -> bool:
        return bool(self._swaps)

    def moved(self, expression: Any) -> Any:
        if not self._swaps:
            return expression
        return visitors.replacement_traverse(expression, {}, self._swapped)

    def _swapped(self, element: Any, **_: Any) -> Any:
        return self._swaps.get(element)

    def select(self, *expressions: Expression, where: Sequence[Clause] = ()) -> Statement:
        tests = map(self.moved, (*self.filters, *where))
        return sa.select(*map(self.moved, expressions)).select_from(self.table).where(*tests)

    def size(self, clauses: Sequence[Clause] = ()) -> Expression:
        if not clauses:
            return size(self.weight)
        if self.weight is None:
            return sa.func.count(sa.case((sa.and_(*clauses), figure(1))))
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


def size(weight: Expression | None) -> Expression:
    return sa.func.count() if weight is None else sa.cast(sa.func.sum(weight), sa.BigInteger)


def grouped(source: Source, keys: Sequence[Expression], where: Sequence[Clause] = ()) -> Statement:
    """Each combination of the keys, and then its count, `n`."""
    scan = Scan(source, [*keys, *where])
    if all(key in source.stored for key in keys):
        labels = (key.label(f"key_{number}") for number, key in enumerate(keys, 1))
        statement = scan.select(*labels, scan.size().label("n"), where=where)
        return statement.group_by(*map(scan.moved, keys))
    _, names, weight = scan.labelled(keys, where)
    return sa.select(*names, size(weight).label("n")).group_by(*names)


def count_tests(
    source: Source, tests: Mapping[str, Sequence[Clause]]
) -> tuple[dict[str, int], list[Statement]]:
    """How many rows pass each list of clauses, and the queries that found out.

    One pass does it all. But a table with a summary is kept by column, where a WHERE for each test
    that the summary cannot answer is quicker than a CASE.
    """
    apart = [n for n, t in tests.items() if source.summary and not Scan(source, t).summarised]
    together = {name: clauses for name, clauses in tests.items() if name not in apart}
    scan = Scan(source, [clause for clauses in together.values() for clause in clauses])
    sizes = [scan.size(clauses).label(name) for name, clauses in together.items()]
    statements, rows = [scan.select(*sizes)] if sizes else [], Scan(source)
    statements += [rows.select(rows.size().label(name), where=tests[name]) for name in apart]
    found = (count or 0 for statement in statements for count in source.fetch(statement)[0])
    counts = dict(zip([*together, *apart], found, strict=True))
    for name in (name for name, clauses in tests.items() if not clauses):
        source.note("cases", counts[name])
    return counts, statements


def count(source: Source, *clauses: Clause) -> int:
    """How many rows pass the filter and these clauses, each standing for its count."""

    def counted() -> int:
        return count_tests(source, {"n": clauses})[0]["n"]

    return counted() if clauses else source.remembered("cases", counted)


def distinct(source: Source, column: Column, most: int | None = None) -> int:
    """How many values a column has. Past `most`, the answer is only known to be greater."""
    cell = source.sql(column)
    scan = Scan(source, [cell])
    values = scan.select(cell.label("x"))
    for rows in [values] if most is None else [values.limit(max(_GLANCE, 2 * most)), values]:
        found: int = source.fetch(sa.select(sa.func.count(rows.subquery().c.x.distinct())))[0][0]
        if most is not None and found > most:
            break
    return found


def extremes(source: Source, column: Column) -> tuple[Any, ...]:
    cell = source.sql(column)
    return source.fetch(Scan(source, [cell]).select(sa.func.min(cell), sa.func.max(cell)))[0]


def ranked_values(source: Source, column: Column, ranks: Sequence[int]) -> tuple[Any, ...]:
    """The values at these places, from 1, when a column is put in order."""
    groups = grouped(source, [source.sql(column)], source.present([column])).subquery()
    value, n = groups.c
    passed = sa.func.sum(n).over(order_by=value, rows=(None, 0))
    running = sa.select(value.label("x"), passed.label("passed")).subquery()
    firsts = (sa.case((running.c.passed >= figure(rank), running.c.x)) for rank in ranks)
    return source.fetch(sa.select(*map(sa.func.min, firsts)))[0]


def summarise(source: Source) -> tuple[tuple[int, ...], Statement] | None:
    """For a large table that never changes: the makings of a `Summary`.

    These are the places of the columns with the fewest values, and the query that counts their
    combinations.
    """
    room = min(MAX_SUMMARY_ROWS, count(source) // _ROWS_TO_A_GROUP)
    if room * _ROWS_TO_A_GROUP < _FEWEST_SUMMARISED_ROWS:
        return None
    sizes = {}
    for place, column in enumerate(source.columns):
        values = len(column.order) or distinct(source, column, _MOST_SUMMARISED_VALUES)
        if values <= _MOST_SUMMARISED_VALUES:
            sizes[place] = max(values + len(source.present([column])), 1)
    places = []
    for place in sorted(sizes, key=sizes.__getitem__):
        if sizes[place] <= room:
            places.append(place)
            room //= sizes[place]
    places.sort()
    keys = [source.selectable.c[place] for place in places]
    return (tuple(places), grouped(source, keys)) if places else None
