"""The fields of each problem, and how it is read from them."""

from collections.abc import Sequence

from mathcore.columns import Role
from mathcore.errors import InputError, quoted
from mathcore.optimise.annealing import Flight, Flights, Network, Problem, Rooms
from mathcore.optimise.annealing.flights import MAX_FLIGHTS, MAX_TRAVELLERS, WAITING
from mathcore.optimise.annealing.network import MAX_LINKS, MAX_NODES
from mathcore.optimise.annealing.rooms import MAX_PEOPLE, MAX_PLACES
from mathcore.worked import Calculation
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Field, Inputs, NumberField, Query, TextField
from webapp.lessons.fields.typed_data import LabelsField, NamedListsField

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


def fields(problem: str, query: Query) -> Sequence[Field]:
    if problem != "flights":
        return _ROOMS if problem == "rooms" else [_LINKS]
    return [*_TRIP, *_DATA.fields(query)]


def read(inputs: Inputs) -> Calculation[Problem]:
    if inputs["problem"] == "network":
        return Network((start, end) for start, ends in inputs["links"].lists for end in ends)
    if inputs["problem"] == "rooms":
        sizes = dict(inputs["rooms"].counts) if inputs["rooms"] else {}
        return Rooms(_by_name(inputs["wishes"].lists, "wishes"), sizes)
    lists = _by_name(inputs["travellers"].lists, "travellers")
    homes = {name: ", ".join(parts) for name, parts in lists.items()}
    timetable = (yield from _timetable(inputs)) if inputs["table"] else made_up_timetable()
    return Flights(timetable, homes, inputs["destination"], inputs["waiting"])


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
