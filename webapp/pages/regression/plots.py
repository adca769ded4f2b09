"""A regression's charts. Many rows are thinned on a grid, which keeps every outlying point."""

from collections.abc import Iterator, Sequence

import numpy as np

from mathcore.linalg.entries import Array
from mathcore.regression import Analysis, Diagnostics, Fit
from mathcore.regression.curves import curves
from mathcore.regression.diagnostics import largest, thinned
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Label, Line, Mark, Points
from webapp.lessons.blocks import Prose
from webapp.pages.regression.listings import ArrayRows

MOST_POINTS = 1000
_GRID = (48, 32)
_MOST_LISTED = 40
_MOST_QUANTILES = 150
_MOST_GROUPS = 6
_CROWDS = ((1, 0.3), (10, 0.6), (100, 1.0))  # the rows in a cell, and its point's opacity
THINNING = Prose(
    "With this many rows, each chart draws one point for every small cell that holds any, darker "
    "from 10 rows and from 100. Outlying rows have cells to themselves, so all of them show."
)


def cloud(x: Array, y: Array, colour: Colour = Colour.BLUE) -> list[Mark]:
    if len(x) <= MOST_POINTS:
        radius, opacity = (3.5, 1.0) if len(x) <= 60 else (2.5, 0.6)
        return [Points(x, y, radius=radius, colour=colour, opacity=opacity)]
    kept, counts = thinned(x, y, *_GRID)
    shades = np.digitize(counts, [least for least, _ in _CROWDS]) - 1
    return [
        Points(x[at], y[at], radius=3, colour=colour, opacity=opacity)
        for k, (_, opacity) in enumerate(_CROWDS)
        for at in [kept[shades == k]]
    ]


def _scatter(
    name: str,
    texts: tuple[str, str],
    axes: Sequence[tuple[str, Array]],
    places: Array,
    marks: Sequence[Mark],
    extreme: Array,
) -> Chart:
    """`extreme` picks the rows that the chart's own table lists when there are many."""
    (x_label, x), (y_label, y) = axes
    title, description = texts
    rows = ArrayRows([places, x, y])
    if len(rows) > _MOST_LISTED:
        description += f" The table lists the {len(extreme)} rows that stand out most."
    return Chart(
        name=name,
        title=title + " (thinned)" * (len(rows) > MOST_POINTS),
        description=description,
        data=Table(
            ["Row", x_label, y_label], rows[extreme if len(rows) > _MOST_LISTED else slice(None)]
        ),
        marks=marks,
        x_label=x_label,
        y_label=y_label,
        whole_x=x is places,
    )


def _guide(x: Sequence[float], y: Sequence[float], label: str = "") -> Line:
    return Line(x, y, colour=Colour.ORANGE, label=label, width=1.5)


def of_fit(result: Analysis, fit: Fit) -> Iterator[Chart | Prose]:
    places, name, y = result.rows.places, fit.design.response_name, fit.design.response.floats
    worst = largest(np.abs(fit.residuals), _MOST_LISTED // 2)
    ends = [fit.fitted.min(), fit.fitted.max()]
    if drawn := curves(result, fit, _MOST_GROUPS):
        marks: list[Mark] = []
        for k, curve in enumerate(drawn.curves):
            colour = Colour.series(k)
            marks += cloud(drawn.x[curve.rows], y[curve.rows], colour)
            colour = colour if curve.label else Colour.ORANGE
            marks.append(Line(curve.x, curve.y, colour=colour, label=curve.label or "Fitted"))
        texts = f"{name} against {drawn.name}", "The data, with the fitted model drawn through."
        yield _scatter("fit", texts, [(drawn.name, drawn.x), (name, y)], places, marks, worst)
    else:
        texts = f"{name} against its fitted value", "The nearer the diagonal, the better the fit."
        marks = [*cloud(fit.fitted, y), _guide(ends, ends, "Perfect fit")]
        yield _scatter("fit", texts, [("Fitted", fit.fitted), (name, y)], places, marks, worst)
    yield _scatter(
        "residuals",
        (
            "Residuals against fitted values",
            "If the model suits the data, the points scatter about 0 with no pattern.",
        ),
        [("Fitted", fit.fitted), ("Residual", fit.residuals)],
        places,
        [*cloud(fit.fitted, fit.residuals), _guide(ends, [0, 0], "Perfect fit")],
        worst,
    )
    if fit.n > MOST_POINTS:
        yield THINNING


def of_checks(result: Analysis, checks: Diagnostics) -> Iterator[Chart | Prose]:
    fit, places = checks.fit, result.rows.places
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
    yield _scatter(
        "leverage",
        ("Residuals against leverage", "The numbered rows have the largest Cook’s distances."),
        [("Leverage", leverage), ("Standardised residual", scores)],
        places,
        [*cloud(leverage, scores), *[limit] * (high < 1), Label(leverage[top], scores[top], names)],
        strongest,
    )
    yield _scatter(
        "cook",
        ("Cook’s distance", "A row far above the rest, or above 1, deserves a second look."),
        [("Row number", places), ("Cook’s distance", cook)],
        places,
        [*cloud(places, cook), Label(places[top], cook[top], names)],
        strongest,
    )


def _quantile_chart(checks: Diagnostics) -> Chart:
    expected, found = checks.quantiles(_MOST_QUANTILES)
    axes, ends = ["Normal quantile", "Standardised residual"], [*expected[:1], *expected[-1:]]
    listed = np.unique(np.linspace(0, len(found) - 1, min(len(found), _MOST_LISTED)).astype(int))
    return Chart(
        name="qq",
        title="Normal Q-Q plot" + " (thinned)" * (checks.fit.n > _MOST_QUANTILES),
        description="The residuals in order, against where normal ones would fall.",
        data=Table(axes, ArrayRows([expected, found])[listed]),
        marks=[*cloud(expected, found), _guide(ends, ends, "Normal errors")],
        x_label=axes[0],
        y_label=axes[1],
    )
