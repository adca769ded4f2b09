"""The problems that annealing is tried on: flights, rooms and a tangled network."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mathcore.columns import Role
from mathcore.optimise.annealing import Flight, Flights, Network, Rooms
from mathcore.optimise.annealing.flights import MAX_FLIGHTS, MAX_TRAVELLERS, WAITING
from mathcore.optimise.annealing.network import MAX_LINKS, MAX_NODES
from mathcore.optimise.annealing.rooms import MAX_PEOPLE, MAX_PLACES
from mathcore.optimise.annealing.search import Annealed, Plan
from mathcore.prediction.inputs import distinct_names
from mathcore.worked import Calculation, Table, Value
from webapp.charts import Chart, Colour, Label, Line, Mark, Points, segments
from webapp.charts.bars import bar_chart
from webapp.lessons.blocks import Block, Listing, Prose
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Group, Inputs, NumberField, Query, TextField
from webapp.lessons.fields.typed_data import LabelsField, NamedListsField
from webapp.lessons.lesson import Example
from webapp.pages.optimisation.annealing.page import SEARCH, AnnealingProblem

_HOMES = {"Ada": "Oslo", "Ben": "Porto", "Cleo": "Riga", "Dev": "Cork", "Eva": "Malta"}
_TEXT = ("text",)
_DATA = DataInput(
    [
        Role("from", "From", _TEXT, names=["from", "origin"], identifiers=True),
        Role("to", "To", _TEXT, names=["to", "destination", "dest"], identifiers=True),
        Role("departs", "Departs", _TEXT, names=["depart", "departure", "dep"], identifiers=True),
        Role("arrives", "Arrives", _TEXT, names=["arrive", "arrival", "arr"], identifiers=True),
        Role("price", "Price", names=["price", "fare", "cost"]),
    ],
    label="Timetable",
    optional=True,
    max_rows=MAX_FLIGHTS,
    no_counts="A flight that is listed twice is still one flight to choose.",
    hint=f"Up to {MAX_FLIGHTS:,} flights: from, to, departs, arrives and price, with times like "
    "14:05. With none chosen, a made-up one is used.",
)
_TRIP = (
    NamedListsField(
        "travellers",
        "Travellers",
        lines=5,
        default="\n".join(f"{name}: {home}" for name, home in _HOMES.items()),
        hint=f"A name and a home airport to a line, for up to {MAX_TRAVELLERS}.",
    ),
    TextField("destination", "They meet in", default="Vienna"),
    NumberField.of(WAITING, hint="For each person, in the currency of the fares."),
)
_ROOMS = (
    NamedListsField(
        "wishes",
        "Wishes",
        lines=8,
        default="Ada: Attic, Garden\nBen: Attic, Tower\nCleo: Garden, Attic\nDev: Attic, Cellar\n"
        "Eva: Tower, Garden\nFinn: Garden, Porch\nGus: Tower, Attic\nHana: Garden, Tower\n"
        "Ivo: Porch, Cellar\nJo: Tower, Porch",
        hint=f"A person to a line, best choice first. Up to {MAX_PEOPLE} people.",
    ),
    LabelsField(
        "rooms",
        "Rooms or seats",
        lines=2,
        optional=True,
        hint=f"Such as Attic: 2, Garden: 3, with up to {MAX_PLACES} places in all. Empty: those "
        "wished for, all of one size.",
    ),
)
_LINKS = NamedListsField(
    "links",
    "Links",
    lines=8,
    default="A: B, D, E\nB: C, F\nC: D, G\nD: H\nE: F, H\nF: G\nG: H",
    hint=f"A node, then those it is linked to. Up to {MAX_NODES} nodes and {MAX_LINKS} links.",
)


class Trip(AnnealingProblem[Flights]):
    value, label, position = "flights", "A group’s flights", 10
    title = "Booking a group’s flights by annealing"
    summary = "Find cheap flights that bring everyone in, and home again, with little waiting."
    synonyms = "scheduling, timetable"
    checkable = {**AnnealingProblem.checkable, "fares": "fares", "minutes_waited": "minutes waited"}
    examples = (
        Example("Five friends fly to Vienna", {"tries": "4000"}),
        Example("Too cold to explore", {"temperature": "1"}),
        Example("Too hot to settle", {"temperature": "2000", "cooling": "1"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", [*_TRIP, *_DATA.fields(query)]), SEARCH

    def solve(self, inputs: Inputs) -> Calculation[Annealed[Flights]]:
        lists = _by_name(inputs["travellers"].lists, "travellers")
        homes = {name: ", ".join(parts) for name, parts in lists.items()}
        timetable = (yield from _timetable(inputs)) if inputs["table"] else made_up_timetable()
        problem = Flights(timetable, homes, inputs["destination"], inputs["waiting"])
        return (yield from self.anneal(problem, inputs))

    def answer(self, result: Annealed[Flights]) -> Mapping[str, Value]:
        fares, waited = result.problem.totals(result.plan)
        return {**super().answer(result), "fares": fares, "minutes_waited": waited}

    def show(self, result: Annealed[Flights], inputs: Inputs, query: Query) -> Iterator[Block]:
        yield from super().show(result, inputs, query)
        rows = list(dict.fromkeys(each.row for leg in result.problem.legs for each in leg))
        whole = Table(["From", "To", "Departs", "Arrives", "Price"], rows)
        note = Prose("The download has every flight on these routes, to edit and bring back.")
        yield Listing("timetable", "The timetable", Table(whole.columns, rows[:8]), note, whole)

    def chart(self, problem: Flights, plan: Plan) -> Chart:
        times = [[(each.departs, each.arrives) for each in way] for way in problem.booked(plan)]
        (starts, lands), (leaves, returns) = np.transpose(times, (0, 2, 1)) / 60
        left, right = (np.arange(len(starts)) + side for side in (-0.15, 0.15))
        waits = segments(left, lands, left, max(lands)), segments(right, leaves, right, min(leaves))
        home = segments(right, leaves, right, returns)
        return Chart(
            name="plan",
            title="The flights, and the waits",
            description="Each traveller’s flight out and, on a later day, home, with the time "
            "waited.",
            data=problem.table(plan),
            marks=[
                Line(*np.hstack(waits), colour=Colour.ORANGE, label="Waiting"),
                Line(*segments(left, starts, left, lands), width=6, label="Out"),
                Line(*home, colour=Colour.GREEN, width=6, label="Home"),
            ],
            x_label="Traveller",
            y_label="Hour of the day",
            x_range=(-0.6, len(starts) - 0.4),
            categories=problem.names,
        )


class RoomSharing(AnnealingProblem[Rooms]):
    value, label, position = "rooms", "Rooms or seats", 20
    title = "Sharing out rooms by annealing"
    summary = "Give people rooms or seats as near as possible to their wishes."
    synonyms = "assignment, allocation, seating"
    examples = (Example("Rooms by preference", {}),)
    groups = (Group("", _ROOMS), SEARCH)

    def solve(self, inputs: Inputs) -> Calculation[Annealed[Rooms]]:
        sizes = dict(inputs["rooms"].counts) if inputs["rooms"] else {}
        return self.anneal(Rooms(_by_name(inputs["wishes"].lists, "wishes"), sizes), inputs)

    def chart(self, problem: Rooms, plan: Plan) -> Chart:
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


class Untangling(AnnealingProblem[Network]):
    value, label, position = "network", "Untangle a network", 30
    title = "Untangling a network by annealing"
    summary = "Draw a network with as few crossings as possible."
    synonyms = "graph drawing, graph layout"
    checkable = {**AnnealingProblem.checkable, "crossings": "crossings"}
    examples = (Example("Untangle a cube", {"tries": "3000"}),)
    groups = (Group("", [_LINKS]), SEARCH)

    def solve(self, inputs: Inputs) -> Calculation[Annealed[Network]]:
        links = [(start, end) for start, ends in inputs["links"].lists for end in ends]
        return self.anneal(Network(links), inputs)

    def answer(self, result: Annealed[Network]) -> Mapping[str, Value]:
        return {**super().answer(result), "crossings": result.problem.counts(result.plan)[0]}

    def chart(self, problem: Network, plan: Plan) -> Chart:
        x, y = problem.positions(plan)
        crossed, grazed = problem.faults(plan)
        faulty = crossed.any(axis=1) | grazed.any(axis=1)
        marks: list[Mark] = []
        kinds = (~faulty, Colour.BLUE, "Clear"), (faulty, Colour.ORANGE, "Crossing")
        for links, colour, label in kinds:
            if links.any():
                a, b = problem.starts[links], problem.ends[links]
                marks.append(Line(*segments(x[a], y[a], x[b], y[b]), colour=colour, label=label))
        marks += [Points(x, y, colour=Colour.INK), Label(x, y, problem.names, colour=Colour.INK)]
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


def made_up_timetable() -> list[Flight]:
    """Eight flights a day each way, with times and fares scattered by a fixed rule."""
    flights = []
    for route, home in enumerate([*_HOMES.values()] * 2):
        ends = (home, "Vienna") if route < len(_HOMES) else ("Vienna", home)
        for number in range(8):
            departs = 360 + 110 * number + 5 * ((7 * route + 11 * number) % 13)
            price = 60 + (53 * route + 37 * number**2 + 29 * route * number) % 190
            flights.append(Flight(*ends, departs, departs + 110 + 15 * (route % 5), price))
    return flights


def _timetable(inputs: Inputs) -> Calculation[list[Flight]]:
    *texts, price = (name for (name,) in (yield from _DATA.choose(inputs)).values())
    rows = yield from inputs["table"].complete_rows([price], texts, "price")
    flights = zip(*map(rows.texts, texts), rows.matrix()[:, 0].tolist(), strict=True)
    return [Flight.of(*flight) for flight in flights]


def _by_name(lines: Sequence[tuple[str, Sequence[str]]], field: str) -> dict[str, Sequence[str]]:
    distinct_names([name for name, _ in lines], len(lines), field)
    return dict(lines)
