"""How often each combination of values occurs."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from fractions import Fraction
from functools import cached_property
from typing import Any

import sqlalchemy as sa

from mathcore.errors import InputError, quoted
from mathcore.reading.values.category_order import natural_order
from mathcore.tables import queries
from mathcore.tables.bins import Binning, binning
from mathcore.tables.categories import MISSING, Bin, Category, Key, category_text
from mathcore.tables.conditions import left_out_notice, relation_formula
from mathcore.tables.probability import fraction, share
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, Statement
from mathcore.worked import Calculation, Formula, Notice, Step

MAX_GROUPS = 5000  # fetched by one query
MAX_LISTED = 100
_MOST_NAMED = 8


@dataclass(frozen=True)
class Counts:
    """Of very many combinations `cells` holds the commonest, but `sizes` always covers them all."""

    source: Source
    columns: tuple[Column, ...]
    required: tuple[Column, ...]  # a row that lacks one of these is left out
    cells: Mapping[Key, int]
    sizes: Mapping[int, int]  # how many combinations have each count
    rows: int
    statement: Statement
    _margins: dict[tuple[Column, ...], "Counts"] = field(
        default_factory=dict, init=False, repr=False, compare=False
    )

    @property
    def sql(self) -> str:
        return self.source.sql_text(self.statement)

    @cached_property
    def total(self) -> int:
        return sum(size * times for size, times in self.sizes.items())

    @property
    def groups(self) -> int:
        return sum(self.sizes.values())

    @property
    def left_out(self) -> int:
        return self.rows - self.total

    @property
    def cut(self) -> bool:
        return self.groups > len(self.cells)

    def share(self, count: int) -> Fraction | None:
        return share(count, self.total)

    def project(self, key: Key, columns: Sequence[Column]) -> Key:
        return tuple(key[self.columns.index(column)] for column in columns)

    def margin(self, columns: Sequence[Column]) -> "Counts":
        """The counts of some of the columns, over the same rows."""
        columns = tuple(dict.fromkeys(columns))
        if columns == self.columns:
            return self
        if columns not in self._margins:
            self._margins[columns] = self._summed(columns)
        return self._margins[columns]

    def sizes_of(self, columns: Sequence[Column]) -> Mapping[int, int]:
        """A margin's `sizes`, for which the order of the columns does not matter."""
        return self.margin([column for column in self.columns if column in columns]).sizes

    def _summed(self, columns: tuple[Column, ...]) -> "Counts":
        if self.cut and columns:
            return count_groups(self.source, columns, self.required)
        sums: Counter[Key] = Counter()
        places = [self.columns.index(column) for column in columns]
        for key, count in self.cells.items() if columns else [((), self.total)]:
            sums[tuple(key[place] for place in places)] += count
        return replace(self, columns=columns, cells=+sums, sizes=Counter((+sums).values()))

    def listed(self, most: int = MAX_LISTED) -> dict[Key, int]:
        """The commonest combinations, in the natural order of their values."""
        keys = heapq.nlargest(most, self.cells, key=self.cells.__getitem__)
        places = [
            category_places(column, [key[i] for key in keys])
            for i, column in enumerate(self.columns)
        ]
        keys.sort(key=lambda key: [place[cell] for place, cell in zip(places, key, strict=True)])
        return {key: self.cells[key] for key in keys}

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
            if lost := [quoted(category_text(key[0])) for key in every if key not in kept.cells]:
                values = ", ".join(lost[:_MOST_NAMED]) + ", …" * (len(lost) > _MOST_NAMED)
                yield Notice(f"That leaves no row in which {quoted(column.name)} is {values}.")

    def cut_notice(self, most: int) -> Iterator[Notice]:
        if self.groups > most:
            names = ", ".join(column.name for column in self.columns)
            yield Notice(
                f"Only the {most:,} commonest of the {self.groups:,} values of {names} are listed. "
                "Totals, probabilities and entropies take in all of them."
            )


def category_places(column: Column, categories: Sequence[Any]) -> dict[Category, int]:
    """Where each category comes in the column's own order. A gap comes last."""
    values = [each for each in categories if each is not MISSING]
    ordered: list[Any]
    if column.kind == "text":
        ordered = [*column.order, *natural_order(values)]
    else:
        ordered = sorted(values, key=_magnitude)
    ordered.append(MISSING)
    return {each: place for place, each in enumerate(dict.fromkeys(ordered))}


def _magnitude(value: Any) -> Any:
    if not isinstance(value, Bin):
        return value
    # As text, days and moments can be compared with each other.
    return (value.low is not None, str(value.low) if isinstance(value.low, date) else value.low)


class Grouping:
    """The SQL that groups rows by some columns, and the categories that its results stand for."""

    def __init__(self, source: Source, columns: Sequence[Column]) -> None:
        self.source, self.columns = source, tuple(dict.fromkeys(columns))
        self.binnings: list[Binning | None] = [binning(source, each) for each in self.columns]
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
        self, cells: Mapping[Key, int], cut: bool, where: Sequence[Clause], statement: Statement
    ) -> Counts:
        sizes: Mapping[int, int] = Counter(cells.values())
        if cut:
            # n rows have fewer than √(2n) different counts, so this answer is always short.
            n = queries.grouped(self.source, self.keys, [*where, *self.complete]).subquery().c.n
            sizes = dict(self.source.fetch(sa.select(n, sa.func.count()).group_by(n)))
        rows = queries.count(self.source)
        return Counts(self.source, self.columns, self.columns, cells, sizes, rows, statement)


def count_groups(
    source: Source,
    columns: Sequence[Column],
    required: Sequence[Column] = (),
    where: Sequence[Clause] = (),
) -> Counts:
    """One pass, unless there are bins to find or more than MAX_GROUPS combinations."""
    source = source.with_memo()
    grouping = Grouping(source, columns)
    others = (c for c in required if c not in grouping.columns and not source.keep_missing)
    if where := [*source.present(others), *where]:
        counts = _count_groups(grouping, where)
    else:  # a ranking wants the target's counts once for every column
        counts = source.memoised(("groups", grouping.columns), lambda: _count_groups(grouping))
    return replace(counts, required=tuple(required)) if required else counts


def _count_groups(grouping: Grouping, where: Sequence[Clause] = ()) -> Counts:
    source = grouping.source
    statement = queries.grouped(source, grouping.keys, where)
    *keys, n = statement.selected_columns
    gappy = source.present(grouping.columns)
    statement = statement.order_by(n.desc(), *(source.nulls_last(keys) if gappy else keys)).limit(
        MAX_GROUPS + 1
    )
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
        values={
            "names": [column.name for column in counts.columns],
            "groups": counts.groups,
            "total": counts.total,
        },
        code=counts.sql,
        method="counting in SQL",
        outcome="" if counts.total else "undefined",
    )
    return counts


def equalities(columns: Sequence[Column], key: Key) -> Formula:
    tests = zip(columns, key, strict=True)
    return Formula.join(",", (relation_formula(column, "=", cell) for column, cell in tests))


def distribution(
    source: Source, names: Sequence[str], field: str = "columns"
) -> Calculation[Counts]:
    """The distribution of one column, or the joint distribution of several."""
    if not names:
        raise InputError(field, "Name at least one column.")
    counts = yield from count_rows(source, [source.column(name, field) for name in names])
    yield from counts.notices()
    for key, count in counts.listed(1).items():
        yield Step(
            "Divide by the total",
            "Each probability is a count over the total. For the commonest:",
            "P($event) = $counted = $value",
            {
                "event": equalities(counts.columns, key),
                "counted": fraction(count, counts.total),
                "value": count / counts.total,
            },
        )
    return counts
