"""Two columns against each other, as counts or as shares, and the chi-square test of them."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import sqlalchemy as sa

from mathcore.columns.counts import SHARES_REFUSED
from mathcore.errors import InputError
from mathcore.inference import TestResult, independence
from mathcore.inference.decision import undefined
from mathcore.params import Option
from mathcore.tables.categories import Category, Key, display_value
from mathcore.tables.conditions import in_category
from mathcore.tables.counts import Counts, count_groups, count_rows, division_step
from mathcore.tables.probability import share
from mathcore.tables.source import Column, Source, table_calculation
from mathcore.worked import Calculation, Formula, Step, short_repr

MAX_CROSS_ROWS, MAX_CROSS_COLUMNS = 40, 12
MAX_TESTED_CELLS = 10_000
CELLS = Option(
    "cells",
    "Each cell shows",
    {
        "counts": "Counts",
        "joint": "Joint probabilities",
        "row": "Shares of each row",
        "column": "Shares of each column",
    },
)


@short_repr("cells", "row_totals", "column_totals")
@dataclass(frozen=True)
class CrossTable:
    counts: Counts
    down: Column
    across: Column
    row_totals: Mapping[Category, float]
    column_totals: Mapping[Category, float]
    cells: Mapping[Key, float]
    shows: str  # a choice of CELLS

    def count(self, row: Category, column: Category) -> float:
        """None for either stands for its total."""
        if row is None:
            return self.counts.total if column is None else self.column_totals[column]
        return self.row_totals[row] if column is None else self.cells.get((row, column), 0)

    def base(self, row: Category, column: Category) -> float:
        """The count that a cell is a share of."""
        return self.count(
            row if self.shows == "row" else None, column if self.shows == "column" else None
        )

    def value(self, row: Category, column: Category) -> float | Fraction | None:
        count = self.count(row, column)
        return count if self.shows == "counts" else share(count, self.base(row, column))


def _two_columns(source: Source, down: str, across: str) -> tuple[Column, Column]:
    pair = source.column(down, "down"), source.column(across, "across")
    if pair[0] == pair[1]:
        raise InputError("across", "This needs two different columns. Change one.")
    return pair


@table_calculation
def cross_table(
    source: Source, down: str, across: str, cells: str = "counts"
) -> Calculation[CrossTable]:
    """The columns `down` and `across` of `source`, set against each other.

    `cells` is "counts", "joint", or "row" or "column" for shares of those.

    >>> from mathcore.tables import from_rows
    >>> cross_table(from_rows({"a": [0, 0, 1], "b": [0, 1, 1]}), "a", "b", "row").answer.value(0, 1)
    Fraction(1, 2)
    """
    shows = CELLS.check(cells)
    pair, source = _two_columns(source, down, across), source.with_memo()
    counts = yield from count_rows(source, pair)
    totals = []
    for column, most in zip(pair, (MAX_CROSS_ROWS, MAX_CROSS_COLUMNS), strict=True):
        margin = counts.margin([column])
        yield from margin.notices(most)
        totals.append({key[0]: count for key, count in margin.listed(most).items()})
    inner = counts
    if counts.cut:
        shown = [
            sa.or_(sa.false(), *(in_category(source, column, each).clause for each in listed))
            for column, listed in zip(pair, totals, strict=True)
        ]
        inner = count_groups(source, pair, shown)
    table = CrossTable(counts, *pair, totals[0], totals[1], inner.cells, shows)
    if counts.total:
        yield from _cross_steps(table)
    return table


def _cross_steps(table: CrossTable) -> Iterator[Step]:
    row, column = next(iter(table.row_totals)), next(iter(table.column_totals))
    first = table.counts.margin([table.down]).equalities((row,))
    second = table.counts.margin([table.across]).equalities((column,))
    terms, total = [table.count(row, each) for each in table.column_totals], table.row_totals[row]
    terms += filter(None, [total - sum(terms)])
    text = "Each total is the sum of its row or column. For the first row:"
    values = {"first": first, "terms": Formula.join("+", terms), "total": total}
    yield Step("Add up the margins", text, "n($first) = $terms = $total", values)
    event, whole = {
        "row": (Formula.join(r"\mid", [second, first]), "its row’s total"),
        "column": (Formula.join(r"\mid", [first, second]), "its column’s total"),
    }.get(table.shows, (Formula.join(",", [first, second]), "the grand total"))
    text = f"A cell’s count over {whole} is a probability. For the first cell:"
    yield division_step("Divide", text, event, table.count(row, column), table.base(row, column))


@short_repr("statistic", "df", "p", "cramers_v")
@dataclass(frozen=True)
class Association:
    """`observed` has a list for each of `down`. All three are empty if there are too many cells."""

    counts: Counts
    result: TestResult
    down: Sequence[Category] = ()
    across: Sequence[Category] = ()
    observed: Sequence[Sequence[int]] = ()

    @property
    def statistic(self) -> float | None:
        return self.result.statistic

    @property
    def p(self) -> float | None:
        return self.result.p

    @property
    def df(self) -> int | None:
        return None if self.statistic is None else (len(self.down) - 1) * (len(self.across) - 1)

    @property
    def expected(self) -> list[list[float]]:
        totals = list(map(sum, zip(*self.observed, strict=True)))
        return [[n * t / self.counts.total for t in totals] for n in map(sum, self.observed)]

    @property
    def greatest_surplus(self) -> tuple[int, int]:
        """The row and column of the cell with the greatest Pearson residual."""
        expected = np.array(self.expected)
        residuals = (np.array(self.observed) - expected) / np.sqrt(expected)
        return divmod(int(residuals.argmax()), len(self.across))

    @property
    def cramers_v(self) -> float | None:
        greatest = self.counts.total * (min(len(self.down), len(self.across)) - 1)
        return self.statistic and math.sqrt(self.statistic / greatest)


@table_calculation
def chi_square(
    source: Source, down: str, across: str, level: float = 0.95
) -> Calculation[Association]:
    """Tests, at this `level`, whether the columns `down` and `across` of `source` are related.

    >>> from mathcore.tables import from_rows
    >>> chi_square(from_rows({"a": [0, 0, 1, 1], "b": [0, 0, 1, 1]}), "a", "b").answer.statistic
    4.0
    """
    if source.are_shares:
        raise InputError("count", SHARES_REFUSED)
    counts = yield from count_rows(source, _two_columns(source, down, across))
    yield from counts.notices(counts.groups)
    return (yield from association_of(counts, level))


def association_of(counts: Counts, level: float = 0.95) -> Calculation[Association]:
    margins = [counts.margin([column]) for column in (counts.columns[0], counts.columns[-1])]
    if counts.source.are_shares:
        return Association(counts, (yield from undefined(r"\chi^2", SHARES_REFUSED)))
    if counts.cut or margins[0].groups * margins[1].groups > MAX_TESTED_CELLS:
        reason = "There are too many combinations of values to test. Filter or bin them."
        return Association(counts, (yield from undefined(r"\chi^2", reason)))
    down, across = ([key[0] for key in each.listed(None)] for each in margins)
    observed = [[int(counts.cells.get((row, column), 0)) for column in across] for row in down]
    labels = list(map(display_value, down)), list(map(display_value, across))
    result = yield from independence(observed, *labels, level)
    return Association(counts, result, down, across, observed)
