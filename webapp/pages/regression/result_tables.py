"""A regression's tables."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mathcore.grammar.tree import Call
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.regression import Analysis, Diagnostics, Fit
from mathcore.regression.diagnostics import largest
from mathcore.regression.normal_equations import MOST_NAMED
from mathcore.regression.prediction import unlogged
from mathcore.worked import Table, Value
from webapp.lessons.blocks import Listing, Prose

_MOST_ROWS_SHOWN = 20
_ROWS_AT_A_TIME = 10_000


class ArrayRows(Sequence[Sequence[Value]]):
    """Columns side by side, made into rows only when read, since few pages are downloaded."""

    def __init__(self, columns: Sequence[Array]) -> None:
        self.columns = columns

    def __len__(self) -> int:
        return len(self.columns[0])

    def __getitem__(self, picked: Any) -> Any:
        if isinstance(picked, int):
            return self[[picked]][0]
        return list(zip(*(_cells(column[picked]) for column in self.columns), strict=True))

    def __iter__(self) -> Iterator[Sequence[Value]]:
        for start in range(0, len(self), _ROWS_AT_A_TIME):
            yield from self[start : start + _ROWS_AT_A_TIME]


def _cells(column: Array) -> list[Value]:
    cells = np.where(column == column, column, np.array(None)) if column.dtype == float else column
    return list(cells.tolist())


def results(result: Analysis, fit: Fit) -> Iterator[Listing]:
    yield _coefficients(fit, result.level)
    if result.cases:
        yield _predictions(result)
    if (test := result.comparison) and result.rival:
        texts = [result.model.text, result.rival.text]
        small, large = texts if test.smaller is fit else texts[::-1]
        rows: list[list[Value]] = [
            [small, test.smaller.error_df, test.smaller.sse, "", "", ""],
            [large, test.larger.error_df, test.larger.sse, test.df, test.f, test.test],
        ]
        table = Table(["Model", "Error df", "SSE", "df", "F", "p"], rows)
        note = Prose("A small p says that the larger model’s extra terms explain more than chance.")
        yield Listing("comparison", "The F test between the two models", table, note)


def _coefficients(fit: Fit, level: float) -> Listing:
    limits = fit.confidence_intervals(level)
    ends = [(None, None)] * len(fit.terms) if limits is None else limits.tolist()
    rows = [(*x[:3], *pair, *x[3:]) for x, pair in zip(fit.coefficient_table, ends, strict=True)]
    headings = ["Term", "Coefficient", "Std. error", "Lower", "Upper", "t", "p"]
    note = Prose("Lower and upper bound the $percent% confidence interval.", percent=100 * level)
    return Listing("coefficients", "Coefficients", Table(headings, rows), note)


def inflation(fit: Fit, checks: Diagnostics) -> Listing:
    rows = list(zip(fit.terms, checks.inflation, strict=True))
    table = Table(["Term", "VIF"], rows[fit.intercept :])
    note = Prose(
        "How many times a coefficient’s variance is raised by its term’s overlap with the others. "
        "Above 10 or so, their separate effects are hard to tell apart."
    )
    return Listing("inflation", "Variance inflation", table, note, narrow=True)


def _predictions(result: Analysis) -> Listing:
    response = result.model.response.expression
    function = response.function if isinstance(response, Call) else ""
    rows: list[list[Value]] = []
    for number, (place, values, found) in enumerate(result.cases, 1):
        label = f"Row {place}" if place else f"New {number}"
        for each in filter(None, [found, unlogged(found, function)]):
            intervals = (each.confidence_interval, each.prediction_interval)
            ends = [end for interval in intervals for end in interval or (None, None)]
            name = label if each is found else f"{label}, log undone"
            rows.append([name, *values.values(), as_float(each.value), *ends])
    limits = ["Mean from", "Mean to", "One case from", "One case to"]
    text = "The $percent% intervals are for the mean of such cases, and for one of them."
    if any(case.row for case in result.cases):
        text += " The first rows that lack only the response are predicted too."
    if len(rows) > len(result.cases):
        text += " Undoing the logarithm gives a median, not a mean."
    table = Table(["Case", *result.cases[0].values, "Predicted", *limits], rows)
    return Listing("predictions", "Predictions", table, Prose(text, percent=100 * result.level))


def each_row(result: Analysis, fit: Fit, checks: Diagnostics) -> Iterator[Listing]:
    design, places = fit.design, result.rows.numbers
    headings = ["Row", design.response_name, "Fitted", "Residual", "Standardised"]
    headings += ["Leverage", "Cook’s distance"]
    columns = [places, design.response.floats, fit.fitted, fit.residuals, checks.standardised]
    columns += [checks.leverage, checks.cooks_distance]
    if design.counts is not None:
        headings.insert(1, "Cases")
        columns.insert(1, design.counts)
    every = ArrayRows(columns)
    if len(places) <= _MOST_ROWS_SHOWN:
        yield Listing("rows", "Each row", Table(headings, list(every)))
    else:
        picked = largest(checks.cooks_distance if fit.sse else checks.leverage, 10)
        note = Prose("The download has all $n rows.", n=f"{len(places):,}")
        table, whole = Table(headings, every[picked]), Table(headings, every)
        yield Listing("rows", "The rows that pull hardest on the fit", table, note, whole)
    if len(dropped := result.dropped) > MOST_NAMED:
        table = Table(["Row"], ArrayRows([dropped]))
        yield Listing("dropped", "Rows left out", table, narrow=True).first(3)
