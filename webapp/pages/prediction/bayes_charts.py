"""Pictures of belief: crowds of cases, and densities of an unknown chance."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from mathcore.distributions import Distribution
from mathcore.events import Region, plot_range
from mathcore.formatting.text import plain_text
from mathcore.prediction.bayes import Belief
from mathcore.prediction.beta_posterior import Proportion
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Polygons
from webapp.charts.bars import bar_chart
from webapp.charts.density import Shade, density_chart
from webapp.charts.diagram import Box, Edge, diagram

_ACROSS, _DOWN = 40, 25
_MOST_COLOURS, _MOST_BRANCHES = 6, 3


def belief_charts(belief: Belief, seen: str) -> Iterator[Chart]:
    if len(belief.hypotheses) <= _MOST_COLOURS:
        yield _crowd(belief)
    if len(belief.hypotheses) <= _MOST_BRANCHES:
        yield _tree(belief, seen.replace("evidence", "seen"))
    if belief.posterior and len(belief.hypotheses) > 2:
        yield shift(belief)


def shift(belief: Belief) -> Chart:
    return bar_chart(
        belief.hypotheses,
        {"Prior": belief.prior, "Posterior so far": belief.posterior or belief.prior},
        name="beliefs",
        title="Before and after",
        description="The probability of each hypothesis, before the evidence and after it.",
        x_label="Hypothesis",
        y_label="Probability",
        colours=[Colour.ORANGE, Colour.BLUE],
    )


def _crowd(belief: Belief) -> Chart:
    cases = belief.whole_cases(_ACROSS * _DOWN)
    column, row = np.divmod(np.arange(_ACROSS * _DOWN), _DOWN)
    x = column[:, None] + np.array([0, 0.8, 0.8, 0])
    y = -row[:, None] - np.array([0, 0, 0.8, 0.8])
    marks, start = [], 0
    for (absent, place), count in np.ndenumerate(cases):
        cells, start = slice(start, start + count), start + count
        colour, opacity = Colour.series(place), 0.2 if absent else 1
        label = "" if absent else str(belief.hypotheses[place])
        marks.append(Polygons(x[cells], y[cells], colour=colour, opacity=opacity, label=label))
    rows = list(zip(belief.hypotheses, *cases.tolist(), strict=True))
    return Chart(
        name="crowd",
        title="1000 cases: the solid ones give this evidence",
        description="One square for each case, to the nearest whole one, coloured by the "
        "hypothesis that is true of it. The posterior is a colour’s share of the solid squares.",
        data=Table(["Hypothesis", "Give this evidence", "Do not"], rows),
        marks=marks,
        bare=True,
    )


def _tree(belief: Belief, seen: str) -> Chart:
    crowd, holding, showing, others, _ = belief.frequencies()
    boxes: dict[object, Box] = {"all": Box([f"{crowd} cases"], Colour.MUTED)}
    edges = []
    for place, name in enumerate(belief.hypotheses):
        colour = Colour.series(place)
        boxes[place] = Box([str(name), plain_text(holding[place], 4)], colour)
        boxes[place, True] = Box([seen, plain_text(showing[place], 4)], colour)
        boxes[place, False] = Box(["not", plain_text(others[place], 4)], Colour.MUTED)
        edges.append(Edge("all", place, plain_text(belief.prior[place], 3)))
        edges += [Edge(place, (place, shows)) for shows in (True, False)]
    rows = list(zip(belief.hypotheses, holding, showing, others, strict=True))
    return diagram(
        boxes,
        edges,
        name="tree",
        title="The same in natural frequencies",
        description="A crowd of cases, split by hypothesis and then by whether the evidence shows.",
        data=Table(["Hypothesis", "Cases", "Give this evidence", "Do not"], rows),
    )


def densities(
    before: Distribution, after: Distribution, interval: tuple[float, float] | None = None
) -> Chart:
    low, high = plot_range.central_range(after)
    margin = 3 * (high - low)
    span = max(low - margin, 0), min(high + margin, 1)
    shades = []
    if interval:
        region = Region.where(">=", interval[0]) & Region.where("<=", interval[1])
        shades.append(Shade(region, "Interval", Colour.BLUE, 0.25))
    chart = density_chart(
        before if after is before else {"Posterior": after, "Prior": before},
        shades,
        name="densities",
        title="Belief about the chance of success",
        description="The density of θ before and after the data. More data makes it narrower.",
        x_label="Chance of success θ",
        x_range=span if span[0] < span[1] else (0, 1),
    )
    rows = [(row[0], row[-1], row[1]) for row in chart.data.rows]
    return replace(chart, data=Table(["θ", "Prior", "Posterior"], rows))


def prediction(result: Proportion, future: int) -> Chart:
    counts = range(future + 1)
    return bar_chart(
        counts,
        {"Probability": result.predictive.pdf(counts).tolist()},
        "Successes",
        name="predictive",
        title=f"Successes in the next {future}",
        description="The beta-binomial distribution: a binomial, averaged over the posterior.",
    )
