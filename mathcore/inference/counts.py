"""Pearson's chi-square tests, cell by cell and without continuity correction."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

from mathcore.errors import InputError
from mathcore.inference.decision import Cell, TestResult, decide_upper, undefined
from mathcore.numerics import arrays
from mathcore.numerics.arrays import Array, Data, as_array, by_label, column_names, labels_of
from mathcore.numerics.floats import as_float
from mathcore.params import Domain, Param
from mathcore.wording import numbered
from mathcore.worked import Calculation, Notice, Step, Table, Value, calculation

_SYMBOL = r"\chi^2"
_FEW = 5
_MOST_CELLS_SHOWN = 200
_TOTAL_BITS = 4096
_MARGINS = {"all", "total", "totals", "sum"}
_ESTIMATED = Param("estimated", "", "Parameters estimated", Domain(0, whole=True))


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
    `estimated` from the data. `level` is the confidence level. Dicts and labelled series are
    matched by name.

    >>> goodness_of_fit([24, 16], [3, 1]).answer.statistic
    4.8
    """
    labels = _listed(labels, "labels") or labels_of(observed) or labels_of(shares)
    observed, shares = by_label(observed, "observed", labels), by_label(shares, "shares", labels)
    arrays.check_paired(observed=observed, shares=shares)
    counts, estimated = _counts(observed, "observed", 1).tolist(), int(_ESTIMATED.check(estimated))
    weights = list(map(Fraction, as_array(shares, "shares", least=0, exact=True).tolist()))
    weights, n = weights or [Fraction(1)] * len(counts), sum(counts)
    if len(counts) < 2 + estimated or n < 1:
        raise InputError("observed", "Give at least two counts, none negative and not all 0.")
    if len(weights) != len(counts) or min(weights) <= 0:
        raise InputError("shares", f"Give {len(counts)} shares above 0, one for each count.")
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
    labels = _labels(labels, [], range(1, len(counts) + 1), "labels")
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

    The steps name the cells by `row_labels` and `column_labels`, or by a frame's own. Totals in a
    frame's last row and column are left out.

    >>> independence([[15, 5], [5, 15]]).answer.statistic
    10.0
    """
    grid = _counts(counts, "counts", 2)
    index = [] if isinstance(counts, Mapping) else labels_of(counts)
    headings = labels_of(counts.T) if hasattr(counts, "T") else column_names(counts)
    row_labels = _labels(row_labels, index, numbered("row", len(grid)), "row_labels")
    usual = numbered("column", grid.shape[1])
    column_labels = _labels(column_labels, headings, usual, "column_labels")
    if column_names(counts):
        grid = yield from _without_margins(grid, row_labels, column_labels)
    table = grid.tolist()
    across, down = list(map(sum, table)), list(map(sum, zip(*table, strict=True)))
    rows, columns = ([i for i, total in enumerate(totals) if total] for totals in (across, down))
    if len(rows) < len(across) or len(columns) < len(down):
        yield Notice("Rows and columns with no cases are left out of the test.")
    if len(rows) < 2 or len(columns) < 2:
        return (yield from undefined(_SYMBOL, "The test needs cases in two rows and two columns."))
    n = sum(across)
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


def _counts(values: Data, field: str, dimensions: int) -> Array:
    counts = as_array(values, field, dimensions, least=0, exact=True)
    if (counts < 0).any():
        raise InputError(field, "A count cannot be negative.")
    if (counts % 1).any():
        raise InputError(field, "Give whole counts of cases, not shares or percentages.")
    return counts


def _without_margins(grid: Array, *labels: Sequence[Value]) -> Calculation[Array]:
    """Sums in both margins are no accident. In one alone, they need a label such as All."""
    sums = [len(each) > 1 and (each[:-1].sum(axis=0) == each[-1]).all() for each in (grid, grid.T)]
    both = all(sums) and min(grid.shape) > 2
    row, column = (
        bool(is_sum and (both or str(names[-1]).casefold() in _MARGINS))
        for is_sum, names in zip(sums, labels, strict=True)
    )
    if what := " and the last ".join(["row"] * row + ["column"] * column):
        yield Notice(f"Left out: the totals in the last {what}.")
    return grid[: len(grid) - row, : grid.shape[1] - column]


def _listed(labels: object, field: str) -> list[Value]:
    if isinstance(labels, str) or not isinstance(labels, Iterable):
        raise InputError(field, "Give a list of labels.")
    return list(labels)


def _labels(
    given: Sequence[Value], own: Sequence[str], usual: Sequence[Value], field: str
) -> Sequence[Value]:
    """Counts keep their `own` labels, which any that are `given` must match."""
    if len(given := _listed(given, field)) not in (0, len(usual)):
        raise InputError(field, f"Give {len(usual)} labels, not {len(given)}.")
    by_label(dict.fromkeys(own), field, given)
    return own or given or usual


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
