"""The problems that annealing is tried on: flights, rooms and a tangled network."""

from collections.abc import Iterator, Mapping, Sequence
from typing import cast

from mathcore.columns import Role
from mathcore.errors import InputError, quoted
from mathcore.optimise.annealing import Flight, Flights, Network, Problem, Rooms
from mathcore.optimise.annealing.flights import MAX_FLIGHTS, MAX_TRAVELLERS, WAITING
from mathcore.optimise.annealing.network import MAX_LINKS, MAX_NODES
from mathcore.optimise.annealing.rooms import MAX_PEOPLE, MAX_PLACES
from mathcore.optimise.annealing.search import Race
from mathcore.worked import Calculation, Table, Value
from webapp.datasets.dataset import Dataset
from webapp.lessons.blocks import Block, Listing, Prose
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Group, Inputs, NumberField, Query, TextField
from webapp.lessons.fields.typed_data import LabelsField, NamedListsField
from webapp.lessons.lesson import Example
from webapp.pages.optimisation.annealing.page import SEARCH, Search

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


class Trip(Search):
    value, label, position = "flights", "A group’s flights", 10
    title = "Booking a group’s flights by annealing"
    summary = "Find cheap flights that bring everyone in, and home again, with little waiting."
    synonyms = "scheduling, timetable"
    checkable = {**Search.checkable, "fares": "fares", "minutes_waited": "minutes waited"}
    examples = (
        Example("Five friends fly to Vienna", {"tries": "4000"}),
        Example("Too cold to explore", {"temperature": "1"}),
        Example("Too hot to settle", {"temperature": "2000", "cooling": "1"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return Group("", [*_TRIP, *_DATA.fields(query)]), SEARCH

    def problem(self, inputs: Inputs) -> Calculation[Problem]:
        lists = _by_name(inputs["travellers"].lists, "travellers")
        homes = {name: ", ".join(parts) for name, parts in lists.items()}
        timetable = (yield from _timetable(inputs)) if inputs["table"] else made_up_timetable()
        return Flights(timetable, homes, inputs["destination"], inputs["waiting"])

    def answer(self, result: Race) -> Mapping[str, Value]:
        fares, waited = cast(Flights, result.problem).totals(result.plan)
        return {**super().answer(result), "fares": fares, "minutes_waited": waited}

    def show(self, result: Race, inputs: Inputs, query: Query) -> Iterator[Block]:
        yield from super().show(result, inputs, query)
        legs = cast(Flights, result.problem).legs
        flights = list(dict.fromkeys(each for leg in legs for each in leg))
        whole = Table(["From", "To", "Departs", "Arrives", "Price"], [each.row for each in flights])
        note = Prose("The download has every flight on these routes, to edit and bring back.")
        yield Listing(
            "timetable", "The timetable", Table(whole.columns, whole.rows[:8]), note, whole
        )


class RoomSharing(Search):
    value, label, position = "rooms", "Rooms or seats", 20
    title = "Sharing out rooms by annealing"
    summary = "Give people rooms or seats as near as possible to their wishes."
    synonyms = "assignment, allocation, seating"
    examples = (Example("Rooms by preference", {}),)
    groups = (Group("", _ROOMS),)

    def problem(self, inputs: Inputs) -> Calculation[Problem]:
        yield from ()
        sizes = dict(inputs["rooms"].counts) if inputs["rooms"] else {}
        return Rooms(_by_name(inputs["wishes"].lists, "wishes"), sizes)


class Untangling(Search):
    value, label, position = "network", "Untangle a network", 30
    title = "Untangling a network by annealing"
    summary = "Draw a network with as few crossings as possible."
    synonyms = "graph drawing, graph layout"
    checkable = {**Search.checkable, "crossings": "crossings"}
    examples = (Example("Untangle a cube", {"tries": "3000"}),)
    groups = (Group("", [_LINKS]),)

    def problem(self, inputs: Inputs) -> Calculation[Problem]:
        yield from ()
        return Network((start, end) for start, ends in inputs["links"].lists for end in ends)

    def answer(self, result: Race) -> Mapping[str, Value]:
        crossings = cast(Network, result.problem).counts(result.plan)[0]
        return {**super().answer(result), "crossings": crossings}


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
    table: Dataset = inputs["table"]
    *texts, price = (name for (name,) in (yield from _DATA.choose(inputs)).values())
    rows = yield from table.complete_rows([price], texts, "price")
    flights = zip(*map(rows.texts, texts), rows.matrix()[:, 0].tolist(), strict=True)
    return [Flight.of(*flight) for flight in flights]


def _by_name(lines: Sequence[tuple[str, Sequence[str]]], field: str) -> dict[str, Sequence[str]]:
    found = {}
    for name, items in lines:
        if name in found:
            raise InputError(field, f"{quoted(name)} is there twice. Make each name different.")
        found[name] = items
    return found
