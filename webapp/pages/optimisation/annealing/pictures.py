"""A plan of each problem, and the searches' progress."""

from collections.abc import Sequence

import numpy as np

from mathcore.optimise.annealing import Flights, Network, Problem, Rooms
from mathcore.optimise.annealing.search import METHODS, Plan, Race
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Label, Line, Mark, Points
from webapp.charts.bars import bar_chart


def picture(problem: Problem, plan: Plan) -> Chart:
    if isinstance(problem, Flights):
        return _itinerary(problem, plan)
    if isinstance(problem, Network):
        return _drawing(problem, plan)
    assert isinstance(problem, Rooms)
    regrets = problem.regrets(plan)
    costs = sorted({0, *regrets, problem.unwanted})
    return bar_chart(
        ["unlisted" if cost == problem.unwanted else cost + 1 for cost in costs],
        {"People": [regrets.count(cost) for cost in costs]},
        name="plan",
        title="Who gets which choice",
        description="How many people get their first choice, their second, and so on.",
        x_label="Choice",
        y_label="People",
    )


def _gapped(starts: Sequence[float], ends: Sequence[float]) -> np.ndarray:
    """One coordinate of separate segments, as a single line with gaps."""
    return np.column_stack([starts, ends, np.full(len(starts), np.nan)]).ravel()


def _itinerary(problem: Flights, plan: Plan) -> Chart:
    out, home = problem.booked(plan)
    lands, leaves = [each.arrives for each in out], [each.departs for each in home]
    count = len(out)
    left, right = ([place + side for place in range(count)] for side in (-0.15, 0.15))
    waits = _gapped(lands + leaves, [max(lands)] * count + [min(leaves)] * count) / 60
    marks: list[Mark] = [
        Line(_gapped(left + right, left + right), waits, colour=Colour.ORANGE, label="Waiting")
    ]
    for x, flights, colour, label in (
        (left, out, Colour.BLUE, "Out"),
        (right, home, Colour.GREEN, "Home"),
    ):
        hours = _gapped([each.departs for each in flights], [each.arrives for each in flights]) / 60
        marks.append(Line(_gapped(x, x), hours, colour=colour, width=6, label=label))
    return Chart(
        name="plan",
        title="The flights, and the waits",
        description="Each traveller’s flight out and, on a later day, home, with the time waited.",
        data=problem.table(plan),
        marks=marks,
        x_label="Traveller",
        y_label="Hour of the day",
        x_range=(-0.6, count - 0.4),
        categories=problem.names,
    )


def _drawing(problem: Network, plan: Plan) -> Chart:
    x, y = problem.positions(plan)
    crossed, grazed = problem.faults(plan)
    faulty = crossed.any(axis=1) | grazed.any(axis=1)
    marks: list[Mark] = []
    for links, colour, label in (
        (~faulty, Colour.BLUE, "Clear"),
        (faulty, Colour.ORANGE, "Crossing"),
    ):
        if links.any():
            ends = (
                _gapped(v[problem.starts[links]].tolist(), v[problem.ends[links]].tolist())
                for v in (x, y)
            )
            marks.append(Line(next(ends), next(ends), colour=colour, label=label))
    marks += [Points(x, y, colour=Colour.INK), Label(x, y, texts=problem.names, colour=Colour.INK)]
    return Chart(
        name="plan",
        title="The network",
        description="The nodes on their grid, joined by straight links.",
        data=problem.table(plan),
        marks=marks,
        x_label="",
        y_label="",
        x_range=(-0.7, problem.side - 0.3),
        y_range=(-0.5, problem.side),
        bare=True,
    )


def progress(race: Race) -> Chart:
    tries, current, _ = zip(*race.searches["annealing"].trace, strict=True)
    best = {METHODS[key]: [row[2] for row in each.trace] for key, each in race.searches.items()}
    marks = [Line(tries, current, colour=Colour.SKY, width=1, label="Annealing’s current plan")]
    marks += [
        Line(tries, costs, colour=Colour.series(number), label=label)
        for number, (label, costs) in enumerate(best.items())
    ]
    rows = list(zip(tries, *best.values(), current, strict=True))
    return Chart(
        name="progress",
        title="The lowest cost so far",
        description="Each method’s best cost so far, and the rises that annealing accepts.",
        data=Table(["Try", *best, "Annealing’s current plan"], rows),
        marks=marks,
        x_label="Try",
        y_label="Cost",
        traced=True,
    )
