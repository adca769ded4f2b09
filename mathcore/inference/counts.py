"""Pearson's chi-square tests, cell by cell and without continuity correction."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from mathcore.errors import InputError
from mathcore.inference.decision import Cell, TestResult, decide_upper, undefined
from mathcore.numerics.arrays import Data, as_array
from mathcore.numerics.floats import as_float
from mathcore.wording import numbered
from mathcore.worked import Calculation, Notice, Step, Table, Value, calculation

_SYMBOL = r"\chi^2"
_FEW = 5
_MOST_CELLS_SHOWN = 200
_TOTAL_BITS = 4096


def short_total(shares: Sequence[Fraction]) -> Fraction:
    """Their sum, rounded if it has over a thousand digits, which is far past what a float shows.

    The exact sum of unlike fractions is as long as all of them together, and dividing each by it
    would take cubic time.
    """
    total = Fraction(sum(shares))
    top, bottom = (part.bit_length() for part in total.as_integer_ratio())
    if min(top, bottom) <= _TOTAL_BITS:
        return total
    unit = Fraction(2) ** (top - bottom - _TOTAL_BITS)
    return total // unit * unit


@calculation
def goodness_of_fit(
    observed: Data,
    shares: Data = (),
    labels: Sequence[Value] = (),
    estimated: int = 0,
    level: float = 0.95,
) -> Calculation[TestResult]:
    """Do the `observed` counts, of classes with these `labels`, follow these `shares`?

    Those may be a ratio like 9:3:3:1, and are equal if not given. So many parameters were
    `estimated` from the data. `level` is the confidence level.

    >>> goodness_of_fit([24, 16], [3, 1]).answer.statistic
    4.8
    """
    counts = as_array(observed, "observed", exact=True).tolist()
    weights = list(map(Fraction, as_array(shares, "expected", least=0, exact=True).tolist()))
    weights, n = weights or [Fraction(1)] * len(counts), sum(counts)
    if len(counts) < 2 + estimated or n < 1 or min(counts) < 0:
        raise InputError("observed", "Give at least two counts, none negative and not all 0.")
    if len(weights) != len(counts) or min(weights) <= 0:
        raise InputError("expected", f"Give {len(counts)} shares above 0, one for each count.")
    whole = short_total(weights)
    expected = [n * weight / whole for weight in weights]
    yield Step(
        "The expected counts",
        "If H₀ were true, each class would expect its share of the $n cases.",
        r"E_1 = n p_1 = $n \cdot $share = $expected",
        {"n": n, "share": weights[0] / whole, "expected": expected[0]},
    )
    why = "one fewer than the number of classes"
    why += ", less one for each parameter estimated from the data" * bool(estimated)
    labels = _labels(labels, range(1, len(counts) + 1))
    cells = list(map(Cell, labels, counts, expected))
    return (yield from _cell_by_cell(cells, len(counts) - 1 - estimated, why, level))


@calculation
def independence(
    counts: Data,
    row_labels: Sequence[Value] = (),
    column_labels: Sequence[Value] = (),
    level: float = 0.95,
) -> Calculation[TestResult]:
    """Are the rows of a table of `counts` independent of its columns, at a confidence `level`?

    The steps name the cells by `row_labels` and `column_labels`.

    >>> independence([[15, 5], [5, 15]]).answer.statistic
    10.0
    """
    grid = as_array(counts, "observed", 2, least=0, exact=True)
    if (grid < 0).any():
        raise InputError("observed", "A count cannot be negative.")
    table = grid.tolist()
    across, down = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))
    rows, columns = ([i for i, total in enumerate(totals) if total] for totals in (across, down))
    if len(rows) < len(across) or len(columns) < len(down):
        yield Notice("Rows and columns with no cases are left out of the test.")
    if len(rows) < 2 or len(columns) < 2:
        return (yield from undefined(_SYMBOL, "The test needs cases in two rows and two columns."))
    n = sum(across)
    row_labels = _labels(row_labels, numbered("row", len(across)))
    column_labels = _labels(column_labels, numbered("column", len(down)))
    cells = [
        Cell((row_labels[i], column_labels[j]), table[i][j], Fraction(across[i] * down[j]) / n)
        for i, j in product(rows, columns)
    ]
    yield Step(
        "The expected counts",
        "H₀ says that rows and columns are independent. Every row would then divide among the "
        "columns in the same proportions. For the first cell:",
        r"E = \frac{\text{row total} \cdot \text{column total}}{n} = \frac{$r \cdot $c}{$n} = $e",
        {"r": across[rows[0]], "c": down[columns[0]], "n": n, "e": cells[0].expected},
    )
    df = (len(rows) - 1) * (len(columns) - 1)
    return (yield from _cell_by_cell(cells, df, "(rows − 1) × (columns − 1)", level))


def _labels(given: Sequence[Value], usual: Sequence[Value]) -> Sequence[Value]:
    if len(given) not in (0, len(usual)):
        raise InputError("labels", f"Give {len(usual)} labels, not {len(given)}.")
    return list(given) or usual


def _cell_by_cell(
    cells: Sequence[Cell], df: int, why: str, level: float
) -> Calculation[TestResult]:
    terms = [as_float((observed - expected) ** 2 / expected) for _, observed, expected in cells]
    statistic, n = sum(terms), sum(observed for _, observed, _ in cells)
    rows = [(*cell[:2], as_float(cell[2]), term) for cell, term in zip(cells, terms, strict=True)]
    cut = " The first $shown cells are listed." * (len(rows) > _MOST_CELLS_SHOWN)
    yield Step(
        "Compare cell by cell",
        "Square each gap between observed and expected, scale it by the expected count, and add "
        f"up. The degrees of freedom are {why}: $df.{cut}",
        rf"{_SYMBOL} = \sum \frac{{(O - E)^2}}{{E}} = $statistic",
        {"statistic": statistic, "df": df, "shown": _MOST_CELLS_SHOWN},
        Table(
            ["Cell", "Observed", "Expected", "(O − E)² / E"],
            rows[:_MOST_CELLS_SHOWN],
            ["Total", n, n, statistic],
        ),
    )
    if few := sum(as_float(expected) < _FEW - 1e-6 for _, _, expected in cells):
        yield Notice(
            f"The expected count is under {_FEW} in {few} of {len(cells)} cells, so the "
            "chi-square p-value is only rough."
        )
    result = yield from decide_upper(_SYMBOL, statistic, "chi-square", level, df=df)
    over = [place for place, row in enumerate(rows) if row[1] > row[2]]
    return replace(result, most_over=cells[max(over, key=terms.__getitem__)]) if over else result
