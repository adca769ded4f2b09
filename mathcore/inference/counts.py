"""Pearson's chi-square tests, cell by cell and without continuity correction."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from typing import SupportsFloat

from mathcore.errors import InputError
from mathcore.inference.decision import Hypothesis, TestResult, decide, undefined
from mathcore.numerics.floats import as_float
from mathcore.worked import Calculation, Notice, Step, Table, Value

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


def goodness_of_fit(
    observed: Sequence[int],
    shares: Sequence[SupportsFloat] = (),
    labels: Sequence[Value] = (),
    estimated: int = 0,
    level: float = 0.95,
) -> Calculation[TestResult]:
    """Do counts follow the given shares (equal by default), which may be a ratio like 9:3:3:1?"""
    weights = [Fraction(float(w)) if not isinstance(w, Fraction) else w for w in shares]
    weights = weights or [Fraction(1)] * len(observed)
    n = sum(observed)
    if len(observed) < 2 + estimated or n < 1 or min(observed) < 0:
        raise InputError("observed", "Give at least two counts, none negative and not all 0.")
    if len(weights) != len(observed) or min(weights) <= 0:
        raise InputError("expected", f"Give {len(observed)} shares above 0, one for each count.")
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
    cells = list(zip(labels or range(1, len(observed) + 1), observed, expected, strict=True))
    return (yield from _cell_by_cell(cells, len(observed) - 1 - estimated, why, level))


def independence(
    counts: Sequence[Sequence[int | Fraction]],
    row_labels: Sequence[Value] = (),
    column_labels: Sequence[Value] = (),
    level: float = 0.95,
) -> Calculation[TestResult]:
    """Are the rows of a table of counts independent of its columns?"""
    if any(count < 0 for row in counts for count in row):
        raise InputError("observed", "A count cannot be negative.")
    across, down = list(map(sum, counts)), list(map(sum, zip(*counts, strict=True)))
    rows, columns = ([i for i, total in enumerate(totals) if total] for totals in (across, down))
    if len(rows) < len(across) or len(columns) < len(down):
        yield Notice("Rows and columns with no cases are left out of the test.")
    if len(rows) < 2 or len(columns) < 2:
        return (yield from undefined(_SYMBOL, "The test needs cases in two rows and two columns."))
    n = sum(across)
    row_labels = row_labels or [f"row {i + 1}" for i in range(len(across))]
    column_labels = column_labels or [f"column {j + 1}" for j in range(len(down))]
    cells = [
        ((row_labels[i], column_labels[j]), counts[i][j], Fraction(across[i] * down[j]) / n)
        for i, j in product(rows, columns)
    ]
    yield Step(
        "The expected counts",
        "H₀ says that rows and columns are independent. Every row would then divide among the "
        "columns in the same proportions. For the first cell:",
        r"E = \frac{\text{row total} \cdot \text{column total}}{n} = \frac{$r \cdot $c}{$n} = $e",
        {"r": across[rows[0]], "c": down[columns[0]], "n": n, "e": cells[0][2]},
    )
    df = (len(rows) - 1) * (len(columns) - 1)
    return (yield from _cell_by_cell(cells, df, "(rows − 1) × (columns − 1)", level))


def _cell_by_cell(
    cells: Sequence[tuple[Value, int | Fraction, Fraction]], df: int, why: str, level: float
) -> Calculation[TestResult]:
    terms = [as_float((observed - expected) ** 2 / expected) for _, observed, expected in cells]
    statistic, n = sum(terms), sum(observed for _, observed, _ in cells)
    rows = [[*cell[:2], as_float(cell[2]), term] for cell, term in zip(cells, terms, strict=True)]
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
    hypothesis = Hypothesis(0, "greater", level)
    return (yield from decide(_SYMBOL, statistic, "chi-square", {"df": df}, hypothesis))
