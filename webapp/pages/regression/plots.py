"""A regression's charts: the fit, its residuals and the checks of its assumptions."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mathcore.numerics.arrays import Array
from mathcore.regression import Analysis, Diagnostics, Fit
from mathcore.regression.diagnostics import largest
from mathcore.regression.effects import curves
from mathcore.regression.formula import columns_of
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Label, Line
from webapp.charts.clouds import numbered
from webapp.charts.scatter import MOST_POINTS, scatter_chart
from webapp.lessons.blocks import Prose
from webapp.pages.regression.result_tables import ArrayRows

_MOST_LISTED = 40
_MOST_QUANTILES = 150
_MOST_GROUPS = 6
THINNING = Prose(
    "With this many rows, each chart shades a small cell by how many it holds, as its key says. A "
    "row with a cell to itself is a dot, so every outlying one shows."
)


def _scatter(
    name: str,
    texts: tuple[str, str],
    axes: Sequence[tuple[str, Array]],
    places: Array,
    counts: Array | None,
    extreme: Array,
    **options: Any,
) -> Chart:
    """`extreme` picks the rows that the chart's own table lists when there are many."""
    (x_label, x), (y_label, y) = axes
    title, description = texts
    columns = [places, x, y, *([] if counts is None else [counts])]
    rows, is_long = ArrayRows(columns), len(places) > _MOST_LISTED
    description += f" The table lists the {len(extreme)} rows that stand out most." * is_long
    data = Table(
        ["Row", x_label, y_label, "Count"][: len(columns)],
        rows[extreme if is_long else slice(None)],
    )
    options |= {"name": name, "title": title, "description": description, "data": data}
    options |= {"names": numbered(places), "counts": counts}
    return scatter_chart(x, y, x_label, y_label, whole_x=x is places, **options)


def fit_charts(result: Analysis, fit: Fit) -> Iterator[Chart | Prose]:
    places, name, y = result.rows.numbers, fit.design.response_name, fit.design.response.floats
    worst = largest(np.abs(fit.residuals), _MOST_LISTED // 2)
    if drawn := curves(result, fit, _MOST_GROUPS):
        colours = map(Colour.series, range(len(drawn))) if drawn[0].label else [Colour.ORANGE]
        lines = [
            Line(curve.x, curve.y, colour=colour, label=curve.label or "Fitted")
            for curve, colour in zip(drawn, colours, strict=True)
        ]
        (column,) = columns_of(result.model.factors, False)
        label = column + ", in days" * (column in result.rows.origins)
        texts = f"{name} against {label}", "The data, with the fitted model drawn through."
        axes = [(label, np.asarray(result.rows.amounts(column), float)), (name, y)]
        groups = [curve.rows for curve in drawn]
        yield _scatter(
            "fit", texts, axes, places, fit.design.counts, worst, groups=groups, over=lines
        )
    else:
        texts = f"{name} against its fitted value", "The nearer the diagonal, the better the fit."
        axes = [("Fitted", fit.fitted), (name, y)]
        yield _scatter("fit", texts, axes, places, fit.design.counts, worst, diagonal="Perfect fit")
    ends = [fit.fitted.min(), fit.fitted.max()]
    zero = Line(ends, [0, 0], colour=Colour.ORANGE, label="Perfect fit", width=1.5)
    text = "If the model suits the data, the points scatter about 0 with no pattern."
    texts = "Residuals against fitted values", text
    axes = [("Fitted", fit.fitted), ("Residual", fit.residuals)]
    yield _scatter("residuals", texts, axes, places, fit.design.counts, worst, over=[zero])
    if len(places) > MOST_POINTS:
        yield THINNING


def diagnostic_charts(result: Analysis, checks: Diagnostics) -> Iterator[Chart | Prose]:
    fit, places = checks.fit, result.rows.numbers
    if not fit.sse:
        yield Prose("Every residual is 0, so there are no errors to check.")
        return
    yield Prose(
        "The intervals and tests assume errors that are roughly normal, which puts the Q-Q plot’s "
        "points near its line. A row with high leverage has unusual predictors; if its residual is "
        "large too, so is its Cook’s distance, which says how far the fit would move without it."
    )
    yield _quantile_chart(checks)
    leverage, scores, cook = checks.leverage, checks.standardised, checks.cooks_distance
    strongest = largest(cook, _MOST_LISTED // 2)
    top, high = strongest[:3], 2 * len(fit.terms) / fit.n
    names = list(map(str, places[top]))
    span = [np.nanmin(scores), np.nanmax(scores)] if len(top) else []
    limit = Line([high] * len(span), span, True, 1.5, colour=Colour.ORANGE, label="Twice the mean")
    texts = "Residuals against leverage", "The numbered rows have the largest Cook’s distances."
    axes = [("Leverage", leverage), ("Standardised residual", scores)]
    over = [*[limit] * (high < 1), Label(leverage[top], scores[top], names)]
    yield _scatter("leverage", texts, axes, places, fit.design.counts, strongest, over=over)
    texts = "Cook’s distance", "A row far above the rest, or above 1, deserves a second look."
    axes = [("Row number", places), ("Cook’s distance", cook)]
    over = [Label(places[top], cook[top], names)]
    yield _scatter("cook", texts, axes, places, fit.design.counts, strongest, over=over)


def _quantile_chart(checks: Diagnostics) -> Chart:
    expected, found = checks.quantiles(_MOST_QUANTILES)
    axes = "Normal quantile", "Standardised residual"
    listed = np.unique(np.linspace(0, len(found) - 1, min(len(found), _MOST_LISTED)).astype(int))
    return scatter_chart(
        expected,
        found,
        *axes,
        diagonal="Normal errors",
        name="qq",
        title="Normal Q-Q plot"
        + f" (thinned from {checks.fit.n:,})" * (checks.fit.n > _MOST_QUANTILES),
        description="The residuals in order, against where normal ones would fall.",
        data=Table(axes, ArrayRows([expected, found])[listed]),
    )
