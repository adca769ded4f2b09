"""The fields of each problem, and how it is read from them."""

import re
from collections.abc import Sequence

from mathcore.errors import InputError, quoted
from mathcore.optimise.annealing import Flight, Flights, Network, Problem, Rooms
from mathcore.optimise.annealing.flights import MAX_FLIGHTS, MAX_TRAVELLERS, WAITING
from mathcore.optimise.annealing.network import MAX_LINKS, MAX_NODES
from mathcore.optimise.annealing.rooms import MAX_PEOPLE, MAX_PLACES
from mathcore.worked import Notice, Working
from webapp.fields import Field, Inputs, NumberField, Query, TextField
from webapp.pages.prediction.forms import columns_for, split_names
from webapp.stored.dataset import Dataset
from webapp.stored.field import TableField

_HOMES = {"Ada": "Oslo", "Ben": "Porto", "Cleo": "Riga", "Dev": "Cork", "Eva": "Malta"}
_COLUMNS = {
    "from": "From",
    "to": "To",
    "departs": "Departs",
    "arrives": "Arrives",
    "price": "Price",
}
_TABLE = TableField(
    label="Timetable",
    optional=True,
    max_rows=MAX_FLIGHTS,
    resets=list(_COLUMNS),
    hint=f"Up to {MAX_FLIGHTS:,} flights: from, to, departs, arrives and price, with times like "
    "14:05. With none chosen, a made-up one is used.",
)
_TRIP = (
    TextField(
        "travellers",
        "Travellers",
        5,
        default="\n".join(f"{name}: {home}" for name, home in _HOMES.items()),
        hint=f"A name and a home airport to a line, for up to {MAX_TRAVELLERS}.",
    ),
    TextField("destination", "They meet in", default="Vienna"),
    NumberField.of(WAITING, hint="For each person, in the currency of the fares."),
)
_ROOMS = (
    TextField(
        "wishes",
        "Wishes",
        8,
        default="Ada: Attic, Garden\nBen: Attic, Tower\nCleo: Garden, Attic\nDev: Attic, Cellar\n"
        "Eva: Tower, Garden\nFinn: Garden, Porch\nGus: Tower, Attic\nHana: Garden, Tower\n"
        "Ivo: Porch, Cellar\nJo: Tower, Porch",
        hint=f"A person to a line, best choice first. Up to {MAX_PEOPLE} people.",
    ),
    TextField(
        "rooms",
        "Rooms or seats",
        2,
        optional=True,
        hint=f"Such as Attic: 2, Garden: 3, with up to {MAX_PLACES} places in all. Empty: those "
        "wished for, all of one size.",
    ),
)
_LINKS = TextField(
    "links",
    "Links",
    8,
    default="A: B, D, E\nB: C, F\nC: D, G\nD: H\nE: F, H\nF: G\nG: H",
    hint=f"A node, then those it is linked to. Up to {MAX_NODES} nodes and {MAX_LINKS} links.",
)


def fields(problem: str, query: Query) -> Sequence[Field]:
    if problem != "flights":
        return _ROOMS if problem == "rooms" else [_LINKS]
    menus = (_TABLE.column_menu(query, *each, "The next column") for each in _COLUMNS.items())
    return [*_TRIP, _TABLE, *(menus if _TABLE.peek(query) else ())]


def read(inputs: Inputs) -> Working[Problem]:
    if inputs["problem"] == "network":
        linked = _lists(inputs["links"], "links", "A: B, C")
        return Network((start, end) for start, ends in linked for end in ends)
    if inputs["problem"] == "rooms":
        wishes = _by_name(_lists(inputs["wishes"], "wishes", "Ada: Attic, Garden"), "wishes")
        return Rooms(wishes, _sizes(inputs["rooms"] or ""))
    lists = _by_name(_lists(inputs["travellers"], "travellers", "Ada: Oslo"), "travellers")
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


def _timetable(inputs: Inputs) -> Working[list[Flight]]:
    table: Dataset = inputs["table"]
    *names, price = columns_for(table, {key: inputs[key] for key in _COLUMNS})
    yield from map(Notice, table.notices([*names, price]))
    texts = [
        [(*labels, "")[code] for code in codes] for codes, labels in map(table.categories, names)
    ]
    rows = zip(*texts, table.numbers(price, "price").tolist(), strict=True)
    flights = [Flight.of(*row) for row in rows if all(row[:-1]) and row[-1] == row[-1]]
    if lost := table.rows - len(flights):
        yield Notice(f"Flights left out for lack of a place, a time or a price: {lost:,}.")
    return flights


def _lists(text: str, field: str, example: str) -> list[tuple[str, Sequence[str]]]:
    """Each line's name and list. Cells pasted from a spreadsheet do as well."""
    found: list[tuple[str, Sequence[str]]] = []
    for line in filter(str.strip, re.split(r"[;\r\n]", text)):
        name, *items = split_names(re.sub(r"[:\t]| - ", ",", line)) or [""]
        if not items:
            raise InputError(field, f"{quoted(line)} has only one part. Write it like {example}.")
        found.append((name, list(dict.fromkeys(items))))
    return found


def _by_name(lines: Sequence[tuple[str, Sequence[str]]], field: str) -> dict[str, Sequence[str]]:
    found = {}
    for name, items in lines:
        if name in found:
            raise InputError(field, f"{quoted(name)} is there twice. Make each name different.")
        found[name] = items
    return found


def _sizes(text: str) -> dict[str, int]:
    """A room with no number after it holds one person."""
    lines = []
    for item in split_names(re.sub(r"[;\r\n]", ",", text)) or ():
        name, _, size = (part.strip() for part in item.replace("\t", ":").partition(":"))
        if not re.fullmatch(r"[0-9]{0,4}", size):
            raise InputError("rooms", f"{quoted(item)} is not a room. Write it like Attic: 2.")
        lines.append((name, [size or "1"]))
    return {name: int(size[0]) for name, size in _by_name(lines, "rooms").items()}
