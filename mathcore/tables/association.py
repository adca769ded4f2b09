"""The chi-square test of whether two columns are independent."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from mathcore.inference import TestResult, independence
from mathcore.inference.decision import undefined
from mathcore.tables.categories import Category, display_value
from mathcore.tables.counts import Counts, count_rows
from mathcore.tables.cross_tables import two_columns
from mathcore.tables.source import Source
from mathcore.worked import Calculation

MAX_TESTED_CELLS = 10_000


@dataclass(frozen=True)
class Association:
    """`observed` has a list for each of `down`. All three are empty if there are too many cells."""

    counts: Counts
    result: TestResult
    down: Sequence[Category] = ()
    across: Sequence[Category] = ()
    observed: Sequence[Sequence[int]] = ()

    @property
    def df(self) -> int | None:
        tested = self.result.statistic is not None
        return (len(self.down) - 1) * (len(self.across) - 1) if tested else None

    @property
    def expected(self) -> list[list[float]]:
        totals = list(map(sum, zip(*self.observed, strict=True)))
        return [[n * t / self.counts.total for t in totals] for n in map(sum, self.observed)]

    @property
    def greatest_surplus(self) -> tuple[int, int]:
        """The row and column of the cell with the greatest Pearson residual."""
        expected = self.expected
        cells = [(i, j) for i in range(len(self.down)) for j in range(len(self.across))]

        def residual(cell: tuple[int, int]) -> float:
            i, j = cell
            return (self.observed[i][j] - expected[i][j]) / math.sqrt(expected[i][j])

        return max(cells, key=residual)

    @property
    def cramers_v(self) -> float | None:
        if self.result.statistic is None:
            return None
        greatest = self.counts.total * (min(len(self.down), len(self.across)) - 1)
        return math.sqrt(self.result.statistic / greatest)


def chi_square(
    source: Source, down: str, across: str, level: float = 0.95
) -> Calculation[Association]:
    counts = yield from count_rows(source, two_columns(source, down, across))
    yield from counts.notices(counts.groups)
    return (yield from association_of(counts, level))


def association_of(counts: Counts, level: float = 0.95) -> Calculation[Association]:
    margins = [counts.margin([column]) for column in (counts.columns[0], counts.columns[-1])]
    if counts.cut or margins[0].groups * margins[1].groups > MAX_TESTED_CELLS:
        reason = "There are too many combinations of values to test. Filter or bin them."
        return Association(counts, (yield from undefined(r"\chi^2", reason)))
    down, across = ([key[0] for key in each.listed(each.groups)] for each in margins)
    observed = [[counts.cells.get((row, column), 0) for column in across] for row in down]
    labels = list(map(display_value, down)), list(map(display_value, across))
    result = yield from independence(observed, *labels, level)
    return Association(counts, result, down, across, observed)
