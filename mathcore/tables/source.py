"""A table that questions can be asked of, wherever its rows are kept."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, wraps
from itertools import chain
from typing import Any, ClassVar, Literal, ParamSpec, Self, TypeAlias, TypeVar, cast

import numpy as np
import sqlalchemy as sa
from sqlalchemy.sql import visitors

from mathcore.errors import InputError, quoted, suggestion
from mathcore.grammar.questions import spell_column, spell_value
from mathcore.numerics.arrays import Array
from mathcore.params import as_names
from mathcore.tables.categories import MISSING, Bin, Category, Cell, category_text
from mathcore.tables.spellings import CASE_RULE, Spellings, merge_spellings, near_duplicates
from mathcore.tables.sql import OPERATORS, Clause, Expression, Statement, bound, format_sql
from mathcore.worked import Calculation, Formula, Working, calculation, short_repr

Kind: TypeAlias = Literal["text", "number", "date"]
Found = TypeVar("Found")
Arguments = ParamSpec("Arguments")


@short_repr("name", "kind")
@dataclass(frozen=True)
class Column:
    """`order` lists a text column's categories as they should be shown; it may be empty.

    `unit` is what its numbers are counted in. With "%", a stored 12 is 12%.
    """

    name: str
    kind: Kind = "text"
    order: tuple[str, ...] = field(default=(), hash=False)
    identifier: bool = False
    unit: str = ""
    settled: bool = False  # whether the reader has said if it is an identifier
    values: tuple[str, ...] = field(default=(), compare=False)  # where too many for `order`
    ordered: bool = field(default=False, compare=False)  # whether `order` was given as a ranking
    codes: Mapping[str, float] = field(default_factory=dict, compare=False)  # behind its labels
    # For arithmetic in a question: how it was read, and what the reader should know of it.
    formula: Formula | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False)

    @property
    def labels(self) -> tuple[str, ...]:
        """The values of a text column, as far as they are known."""
        return (self.order or self.values) if self.kind == "text" else ()

    def spell(self, value: Category) -> str:
        """The typed test that this column holds `value`."""
        name = spell_column(self.name)
        if value is MISSING:
            return f"{name} is missing"
        ends = value.ends if isinstance(value, Bin) else [("=", value)]
        tests = (f"{name}{relation}{spell_value(category_text(end))}" for relation, end in ends)
        return ", ".join(tests) or f"{name} is not missing"


@short_repr("places", "measures")
@dataclass(frozen=True)
class Summary:
    """How often each combination of some columns occurs, in a table that never changes.

    `selectable` holds the columns at `places`, in that order, and then the count. For the column
    at each of `measures` there follow its `SUMS`, in which d is measured by a `power_sums.Scaling`.
    """

    SUMS: ClassVar = ("n", "d", "dd", "least", "greatest", "centre", "places")

    places: Sequence[int]
    selectable: sa.FromClause
    measures: Sequence[int] = ()

    def sums(self, place: int) -> dict[str, Expression]:
        start = len(self.places) + 1 + len(self.SUMS) * self.measures.index(place)
        return dict(zip(self.SUMS, list(self.selectable.c)[start:], strict=False))


@dataclass(frozen=True)
class BinRule:
    method: str  # "width", "frequency", "edges" or "none"
    count: int = 0
    edges: tuple[Cell, ...] = ()


@short_repr("names")
@dataclass(frozen=True)
class Source:
    """`columns` describes the columns of `selectable`, one for one and in the same order.

    `read_as` gives SQL for each column, where the stored values will not do as they are.
    `row_order` settles the order of rows in a database that keeps none.
    The fields after those say what is counted; `explore` sets them from typed settings.
    """

    is_local: ClassVar[bool] = True  # whether fetching every row is cheap

    connection: sa.Connection
    selectable: sa.FromClause
    columns: tuple[Column, ...]
    summaries: tuple[Summary, ...] = ()
    _: KW_ONLY
    read_as: tuple[Expression, ...] = ()
    row_order: tuple[Expression, ...] = ()
    filters: tuple[Clause, ...] = ()
    weight: Column | None = None
    share_scale: int = 0  # if `weight` holds shares, what makes whole numbers of them
    keep_missing: bool = False
    bins: Mapping[Column, BinRule] = field(default_factory=dict, hash=False)
    histograms: bool = False
    letter_case: str = ""
    spelt: dict[str, Spellings] = field(default_factory=dict, compare=False)  # of columns in use
    binned: dict[Column, Any] = field(default_factory=dict, compare=False)  # each `Binning` in use
    computed: dict[Column, Expression] = field(default_factory=dict, compare=False)  # by questions
    origin: "Source | None" = None  # kept alive, since it may own the connection
    memo: dict[Hashable, Any] | None = field(default=None, compare=False)

    @property
    def are_shares(self) -> bool:
        """Whether counts are only in the right proportions, so that n is not known."""
        return bool(self.share_scale)

    def units(self, count: float) -> int:
        """A count as the database holds it, which is whole even for shares."""
        return round(count * (self.share_scale or 1))

    def narrowed(self, *filters: Clause) -> "Source":
        """A copy for one calculation, which remembers what it finds out. The rows may change."""
        return replace(self, filters=(*self.filters, *filters), origin=self, memo={})

    def over(self, rows: sa.Subquery, **changes: Any) -> Self:
        """A table that is a query of this one, in the same database."""
        fresh: dict[str, Any] = {"spelt": {}, "binned": {}, "computed": {}, "memo": None}
        return replace(self, selectable=rows, filters=(), origin=self, **fresh, **changes)

    def with_letter_case(self, letter_case: str) -> Self:
        """With "matters" every spelling is a value; with "ignored" even F and f are one."""
        return replace(self, letter_case=CASE_RULE.check(letter_case), spelt={}, origin=self)

    def with_memo(self) -> "Source":
        return self.narrowed() if self.memo is None else self

    def memoised(self, key: Hashable, find: Callable[[], Found]) -> Found:
        found: Found = self.memo[key] if self.memo and key in self.memo else find()
        self.memoise(key, found)
        return found

    def memoise(self, key: Hashable, found: object) -> None:
        if self.memo is not None:
            self.memo[key] = found

    @cached_property
    def cells(self) -> tuple[Expression, ...]:
        return self.read_as or tuple(self.selectable.c)

    @cached_property
    def stored(self) -> frozenset[object]:
        return frozenset(self.cells)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def find(self, name: str) -> Column | None:
        stored = (self.columns[place] for place in _places(self.names, name))
        return next(
            chain(stored, (each for each in list(self.computed) if each.name == name)), None
        )

    def column(self, name: str, field: str) -> Column:
        return self.find(str(name)) or self.columns[column_place(self.names, str(name), field)]

    def named(self, names: Sequence[str], field: str) -> list[Column]:
        if not (listed := as_names(names)):
            raise InputError(field, "Name at least one column.")
        return [self.column(name, field) for name in listed]

    def cell(self, column: Column) -> Expression:
        """The column's values as they are stored."""
        if column in self.computed:
            return self.computed[column]
        return self.cells[self.columns.index(column)]

    def sql(self, column: Column, *beside: Column) -> Expression:
        """Its values as they are counted: in one spelling, shared with any column `beside` it."""
        cell, kept = self.cell(column), self.spellings(column, *beside).kept
        changes = [(cell == bound(old), bound(new)) for old, new in kept.items() if old != new]
        return sa.case(*changes, else_=cell) if changes else cell

    def spellings(self, *columns: Column) -> Spellings:
        """Looked into when a column is first used, and only if two of its labels are alike."""
        if self.letter_case == "matters":
            return Spellings()
        columns = tuple(sorted(columns, key=lambda each: each.name))
        if not (labels := near_duplicates(label for each in columns for label in each.labels)):
            return Spellings()
        name = " and ".join(each.name for each in columns)
        if name not in self.spelt:
            rows = sum(map(self._rows_by_value, columns), Counter())
            commonest = sorted(labels, key=rows.__getitem__, reverse=True)
            self.spelt[name] = merge_spellings(commonest, name, self.letter_case)
        return self.spelt[name]

    @property
    def spelling_notices(self) -> list[str]:
        return [notice for each in self.spelt.values() for notice in each.notices]

    def _rows_by_value(self, column: Column) -> Counter[str]:
        """Whatever the filter, so that a value has the same spelling on every page."""
        if column in self.computed:
            return Counter()
        place, cell = self.columns.index(column), self.cell(column)
        size: Expression = sa.func.count()
        if summary := next((each for each in self.summaries if place in each.places), None):
            held = summary.selectable.c
            cell, size = held[summary.places.index(place)], sa.func.sum(held[len(summary.places)])
        return Counter(dict(self.fetch(sa.select(cell.label("x"), size).group_by(cell))))

    def bare(self, column: Column) -> Expression:
        """`cell`, or something quicker that holds only for rows known to be `present`."""
        return self.cell(column)

    def compare(self, column: Column, relation: str, value: Cell) -> Clause:
        cell = self.bare(column)
        if isinstance(value, str) and (spellings := self.spellings(column).of(value)):
            among = cell.in_(list(map(bound, spellings)))
            return among if relation == "=" else ~among
        if isinstance(cell.type, sa.DateTime) and type(value) is date:
            cell = sa.func.date(cell)  # a date without a time means the whole day
        if isinstance(cell.type, sa.Numeric) and isinstance(value, float | Decimal):
            boundless = self.connection.dialect.name == "postgresql"
            value = Decimal(category_text(value)) if boundless else _for_decimals(value)
        return OPERATORS[relation](cell, self.parameter(value))

    def parameter(self, value: Cell) -> Expression:
        return bound(value)

    def as_text(self, text: Expression) -> Expression:
        """Text that was worked out, to be compared and grouped as a stored column's is."""
        return text

    def has_gaps(self, place: int) -> bool:
        return getattr(self.selectable.c[place], "nullable", True)

    def present(self, columns: Iterable[Column]) -> list[Clause]:
        """The tests that a row has a value in each of these columns."""
        gappy = (c for c in columns if c in self.computed or self.has_gaps(self.columns.index(c)))
        return [self.cell(column).is_not(None) for column in gappy]

    def nulls_last(self, keys: Iterable[Expression]) -> list[Expression]:
        """An ORDER BY that puts NULL last, which SQLite and MariaDB would put first."""
        if self.connection.dialect.name not in ("sqlite", "mariadb"):
            return list(keys)
        terms = ([k.is_(None), k] if getattr(k, "nullable", True) else [k] for k in keys)
        return list(chain(*terms))

    def select(self, *expressions: sa.ColumnElement[Any]) -> Statement:
        return sa.select(*expressions).select_from(self.selectable).where(*self.filters)

    def fetch(self, statement: Statement) -> list[tuple[Any, ...]]:
        return [tuple(row) for row in self.connection.execute(statement)]

    def arrays(self, statement: Statement) -> list[Array]:
        """The columns of a query that gives numbers and dates, with no gaps."""
        return as_arrays([self.fetch(statement)], statement)

    def select_present(self, column: Column) -> Statement:
        return self.select(self.sql(column)).where(*self.present([column]))

    def numbers(self, column: Column) -> Array:
        """What `select_present` gives, for a column of numbers."""
        return self.arrays(self.select_present(column))[0]

    def count(self) -> int:
        """How many stored rows pass the filter."""
        return int(self.fetch(self.select(sa.func.count()))[0][0])

    def sql_text(self, statement: Statement) -> str:
        """A prepared table goes by its name, since its own query is shown once."""
        if isinstance(rows := self.selectable, sa.Subquery):
            named = sa.table(rows.name, *(sa.column(each.name, each.type) for each in rows.c))
            swaps: Any = {rows: named, **dict(zip(rows.c, named.c, strict=True))}.get
            statement = cast(Statement, visitors.replacement_traverse(statement, {}, swaps))
        return format_sql(statement, self.connection.dialect)


def as_arrays(batches: Iterable[Sequence[Any]], statement: Statement) -> list[Array]:
    """Batches of a query's rows, as a column each of floats or of datetime64."""
    dated = (isinstance(c.type, sa.Date | sa.DateTime) for c in statement.selected_columns)
    parts = [[np.array([], "M8[us]" if each else float)] for each in dated]
    for batch in batches:
        for part, cells in zip(parts, zip(*batch, strict=True), strict=False):
            part.append(np.array(cells, part[0].dtype))
    return list(map(np.concatenate, parts))


def as_source(table: Any, field: str = "source") -> Source:
    """A `Source` as it is, or one of whatever `from_rows` takes."""
    from mathcore.tables.in_memory import from_rows  # which imports this module

    try:
        return table if isinstance(table, Source) else from_rows(table)
    except InputError as error:
        raise InputError(field, error.message) from None


def table_calculation(
    algorithm: Callable[Arguments, Calculation[Found]],
) -> Callable[Arguments, Working[Found]]:
    """As `calculation`, but even a long one ends at the call, so its connection may then close."""
    start = calculation(algorithm)

    @wraps(start)
    def finish(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Working[Found]:
        named: Any = {k: as_source(x) if k in ("source", "whole") else x for k, x in kwargs.items()}
        given: Any = *map(as_source, args[:1]), *args[1:]
        working = start(*given, **named)
        _ = working.answer
        return working

    return finish


def _places(names: Sequence[str], name: str) -> list[int]:
    found = [place for place, each in enumerate(names) if each.casefold() == name.casefold()]
    return [place for place in found if len(found) == 1 or names[place] == name]


def column_place(names: Sequence[str], name: str, field: str) -> int:
    """Where a name comes among the columns; letter case matters only where it tells two apart."""
    if not (places := _places(names, name)):
        raise InputError(field, f"There is no column {quoted(name)}. {suggestion(name, names)}")
    return places[0]


def _for_decimals(number: float | Decimal) -> float | Decimal:
    """An exact decimal, unless it has more places than every database can compare."""
    exact = Decimal(category_text(number))
    return exact if exact.adjusted() < 19 and Fraction(exact) * 10**18 % 1 == 0 else float(number)
