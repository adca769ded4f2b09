"""How often each combination of values occurs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from mathcore.errors import quoted
from mathcore.reading.values.category_order import natural_order
from mathcore.tables import queries
from mathcore.tables.bins import binning
from mathcore.tables.categories import MISSING, Bin, Category, Key, category_text, display_value
from mathcore.tables.conditions import left_out_notice, relation_formula
from mathcore.tables.probability import fraction, share
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.tables.sql import Clause, Statement
from mathcore.wording import named
from mathcore.worked import Calculation, Formula, Notice, Step, Table, Value, short_repr

MAX_GROUPS = 5000  # fetched by one query
MAX_LISTED = 100


@short_repr("names", "total", "cells")
@dataclass(frozen=True)
class Counts:
    """Of very many combinations `cells` holds the commonest, but `sizes` always covers them all."""

    source: Source
    columns: tuple[Column, ...]
    required: tuple[Column, ...]  # a row that lacks one of these is left out
    cells: Mapping[Key, float]
    sizes: Mapping[float, int]  # how many combinations have each count
    rows: float
    statement: Statement
    _margins: dict[Any, "Counts"] = field(default_factory=dict, init=False, compare=False)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def sql(self) -> str:
        return self.source.sql_text(self.statement)

    @cached_property
    def total(self) -> float:
        return sum(size * times for size, times in self.sizes.items())

    @property
    def groups(self) -> int:
        return sum(self.sizes.values())

    @property
    def left_out(self) -> float:
        return self.rows - self.total

    @property
    def cut(self) -> bool:
        return self.groups > len(self.cells)

    def share(self, count: float) -> Fraction | None:
        return share(count, self.total)

    def margin(self, columns: Sequence[Column]) -> "Counts":
        """The counts of some of the columns, over the same rows."""
        columns = tuple(dict.fromkeys(columns))
        if columns == self.columns:
            return self
        if columns not in self._margins:
            self._margins[columns] = self._summed(columns)
        return self._margins[columns]

    def sizes_of(self, columns: Sequence[Column]) -> Mapping[float, int]:
        """A margin's `sizes`, for which the order of the columns does not matter."""
        return self.margin([column for column in self.columns if column in columns]).sizes

    def _summed(self, columns: tuple[Column, ...]) -> "Counts":
        if self.cut and columns:
            others = (c for c in self.required if c not in columns and not self.source.keep_missing)
            margin = count_groups(self.source, columns, self.source.present(others))
            return replace(margin, required=self.required)
        sums: Any = Counter()  # which adds up weights too, though it is typed for whole numbers
        places = [self.columns.index(column) for column in columns]
        for key, count in self.cells.items() if columns else [((), self.total)]:
            sums[tuple(key[place] for place in places)] += count
        return replace(self, columns=columns, cells=+sums, sizes=Counter((+sums).values()))

    def split(self, given: Sequence[Column]) -> dict[Key, list[float]]:
        """For each combination of the given columns, the counts of the combinations within it."""
        places, found = list(map(self.columns.index, dict.fromkeys(given))), defaultdict(list)
        for key, count in self.listed(None).items():
            found[tuple(key[place] for place in places)].append(count)
        return found

    def listed(self, most: int | None = MAX_LISTED) -> dict[Key, float]:
        """The commonest combinations, or all of `cells`, in the natural order of their values."""
        keys = sorted(self.cells, key=self.cells.__getitem__, reverse=True)[:most]
        places = [category_places(c, [key[n] for key in keys]) for n, c in enumerate(self.columns)]
        keys.sort(key=lambda key: [place[cell] for place, cell in zip(places, key, strict=True)])
        return {key: self.cells[key] for key in keys}

    def table(
        self, figures: Mapping[Any, Iterable[Value]], *total: Value, most: int | None = MAX_LISTED
    ) -> Table:
        """The `listed` combinations beside columns of figures. `total` starts with its label."""
        lines = zip(self.listed(most), *figures.values(), strict=True)
        rows = [[*map(display_value, key), *cells] for key, *cells in lines]
        foot = [total[0], *[""] * (len(self.columns) - 1), *total[1:]] if total else None
        return Table([*self.names, *figures], rows, foot)

    def equalities(self, key: Key) -> Formula:
        tests = zip(self.columns, key, strict=True)
        return Formula.join(",", (relation_formula(column, "=", cell) for column, cell in tests))

    def spell(self, key: Key) -> str:
        """The typed test for a combination."""
        return ", ".join(map(Column.spell, self.columns, key))

    def notices(self, most: int = MAX_LISTED) -> Iterator[Notice]:
        yield from left_out_notice(self.left_out, self.rows, self.required)
        yield from self.lost_notices() if len(self.required) > 1 else ()
        yield from self.cut_notice(most)

    def lost_notices(self) -> Iterator[Notice]:
        """Names the groups whose rows are all left out."""
        for column in self.columns if self.left_out and not self.cut else ():
            kept = self.margin([column])
            if kept.groups > MAX_LISTED or binning(self.source, column):
                continue
            every = count_groups(self.source, [column]).listed()
            if lost := [category_text(key[0]) for key in every if key not in kept.cells]:
                values = named(lost, "or")
                yield Notice(f"That leaves no row in which {quoted(column.name)} is {values}.")

    def cut_notice(self, most: int) -> Iterator[Notice]:
        if self.groups > most:
            names = ", ".join(self.names)
            yield Notice(
                f"Only the {most:,} commonest of the {self.groups:,} values of {names} are listed. "
                "Totals, probabilities and entropies take in all of them."
            )


def category_places(column: Column, categories: Sequence[Any]) -> dict[Category, int]:
    """Where each category comes in the column's own order. A gap comes last."""
    values = [each for each in categories if each is not MISSING]
    is_text = column.kind == "text"
    ordered = [*column.order, *natural_order(values)] if is_text else sorted(values, key=_magnitude)
    return {each: place for place, each in enumerate(dict.fromkeys([*ordered, MISSING]))}


def _magnitude(value: Any) -> Any:
    if not isinstance(value, Bin):
        return value
    # As text, days and moments can be compared with each other.
    return (value.low is not None, str(value.low) if isinstance(value.low, date) else value.low)


class Grouping:
    """The SQL that groups rows by some columns, and the categories that its results stand for."""

    def __init__(self, source: Source, columns: Sequence[Column]) -> None:
        self.source, self.columns = source, tuple(dict.fromkeys(columns))
        self.binnings = [binning(source, each) for each in self.columns]
        self.complete = [] if source.keep_missing else source.present(self.columns)
        pairs = zip(self.columns, self.binnings, strict=True)
        self.keys = [bins.sql(source) if bins else source.sql(c) for c, bins in pairs]

    def key(self, cells: Sequence[Any]) -> Key:
        return tuple(
            MISSING if cell is None else bins.bins[cell] if bins else cell
            for cell, bins in zip(cells, self.binnings, strict=True)
        )

    def steps(self) -> Iterator[Step]:
        return (bins.step() for bins in self.binnings if bins)

    def counts(
        self, cells: Mapping[Key, float], cut: bool, where: Sequence[Clause], statement: Statement
    ) -> Counts:
        sizes: Mapping[float, int] = Counter(cells.values())
        if cut:
            # n rows have fewer than √(2n) different counts, so this answer is always short.
            n = queries.grouped(self.source, self.keys, [*where, *self.complete]).subquery().c.n
            sizes = dict(self.source.fetch(sa.select(n, sa.func.count()).group_by(n)))
        rows = queries.count(self.source)
        return Counts(self.source, self.columns, self.columns, cells, sizes, rows, statement)


def count_groups(source: Source, columns: Sequence[Column], where: Sequence[Clause] = ()) -> Counts:
    """One pass, unless there are bins to find or more than MAX_GROUPS combinations."""
    source = source.with_memo()
    grouping = Grouping(source, columns)
    if where:
        return _count_groups(grouping, where)
    # A ranking wants the target's counts once for every column.
    return source.memoised(("groups", grouping.columns), lambda: _count_groups(grouping))


def _count_groups(grouping: Grouping, where: Sequence[Clause] = ()) -> Counts:
    source = grouping.source
    statement = queries.grouped(source, grouping.keys, where)
    *keys, n = statement.selected_columns
    ties = source.nulls_last(keys) if source.present(grouping.columns) else keys
    statement = statement.order_by(n.desc(), *ties).limit(MAX_GROUPS + 1)
    found = source.fetch(statement)
    kept = (row for row in found[:MAX_GROUPS] if source.keep_missing or None not in row)
    cells, cut = {grouping.key(row[:-1]): row[-1] for row in kept}, len(found) > MAX_GROUPS
    if not (cut or where):
        source.memoise("cases", sum(row[-1] for row in found))
    return grouping.counts(cells, cut, where, statement)


def count_rows(source: Source, columns: Sequence[Column]) -> Calculation[Counts]:
    counts = count_groups(source, columns)
    yield from Grouping(counts.source, columns).steps()
    yield Step(
        "Count the rows",
        "The database groups the rows by $names and counts each group. Groups found: $groups. "
        "Rows counted: $total.",
        values={"names": counts.names, "groups": counts.groups, "total": counts.total},
        code=counts.sql,
        method="counting in SQL",
        outcome="" if counts.total else "undefined",
    )
    return counts


@table_calculation
def distribution(source: Source, names: Sequence[str]) -> Calculation[Counts]:
    """How often each combination of values occurs in the columns of `source` with these `names`.

    >>> from mathcore.tables import from_rows
    >>> distribution(from_rows({"pet": ["cat", "dog", "cat"]}), ["pet"]).answer.cells
    {('cat',): 2, ('dog',): 1}
    """
    counts = yield from count_rows(source, source.named(names, "columns"))
    yield from counts.notices()
    for key, count in counts.listed(1).items():
        text = "Each probability is a count over the total. For the commonest:"
        yield division_step(
            "Divide by the total", text, counts.equalities(key), count, counts.total
        )
    return counts


def division_step(title: str, text: str, event: Formula, count: float, total: float) -> Step:
    values = {"event": event, "counted": fraction(count, total), "value": count / total}
    return Step(title, text, "P($event) = $counted = $value", values)
