"""A plan of each problem, and the searches' progress."""

import numpy as np

from mathcore.optimise.annealing import Flights, Network, Problem, Rooms
from mathcore.optimise.annealing.search import METHODS, Plan, Race
from mathcore.worked import Table
from webapp.charts import Chart, Colour, Label, Line, Mark, Points, segments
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
    )


def _itinerary(problem: Flights, plan: Plan) -> Chart:
    out, home = problem.booked(plan)
    (starts, lands), (leaves, returns) = (
        np.transpose([(each.departs, each.arrives) for each in flights]) / 60
        for flights in (out, home)
    )
    left, right = (np.arange(len(out)) + side for side in (-0.15, 0.15))
    waits = segments(left, lands, left, lands.max()), segments(right, leaves, right, leaves.min())
    x, y = np.hstack(waits)
    marks = [
        Line(x, y, colour=Colour.ORANGE, label="Waiting"),
        Line(*segments(left, starts, left, lands), width=6, label="Out"),
        Line(*segments(right, leaves, right, returns), colour=Colour.GREEN, width=6, label="Home"),
    ]
    return Chart(
        name="plan",
        title="The flights, and the waits",
        description="Each traveller’s flight out and, on a later day, home, with the time waited.",
        data=problem.table(plan),
        marks=marks,
        x_label="Traveller",
        y_label="Hour of the day",
        x_range=(-0.6, len(out) - 0.4),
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
            a, b = problem.starts[links], problem.ends[links]
            marks.append(Line(*segments(x[a], y[a], x[b], y[b]), colour=colour, label=label))
    marks += [Points(x, y, colour=Colour.INK), Label(x, y, texts=problem.names, colour=Colour.INK)]
    return Chart(
        name="plan",
        title="The network",
        description="The nodes on their grid, joined by straight links.",
        data=problem.table(plan),
        marks=marks,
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
