"""A group flies to one place and home again, sharing one ride from the airport and one back."""

import re
from collections.abc import Iterable, Mapping
from random import Random
from typing import NamedTuple

from mathcore.errors import InputError, quoted
from mathcore.optimise.annealing.search import Plan, Problem, differences
from mathcore.params import Domain, Param
from mathcore.worked import Table, Value

WAITING = Param("waiting", "w", "Cost of a minute’s wait", Domain(0, 1e6), 1, (0, 3))
MAX_TRAVELLERS, MAX_FLIGHTS = 20, 2000
_DAY = 24 * 60


class Flight(NamedTuple):
    """Times are minutes after the midnight before it leaves."""

    origin: str
    destination: str
    departs: int
    arrives: int
    price: float

    @classmethod
    def of(
        cls, origin: str, destination: str, departs: str, arrives: str, price: float
    ) -> "Flight":
        """From times such as 14:05. One that lands before it leaves lands on the next day."""
        if not 0 <= price <= 1e9:
            raise InputError("table", f"A price is {price:g}. Keep prices between 0 and 1e9.")
        leaves, lands = _minutes(departs), _minutes(arrives)
        return cls(origin, destination, leaves, lands + _DAY * (lands < leaves), price)

    @property
    def row(self) -> tuple[str, str, str, str, float]:
        """As a timetable has it."""
        return self.origin, self.destination, _clock(self.departs), _clock(self.arrives), self.price

    @property
    def times(self) -> str:
        day = " next day" if self.arrives >= _DAY else ""
        return f"{_clock(self.departs)}–{_clock(self.arrives)}{day}"


def _clock(minutes: int) -> str:
    return f"{minutes % _DAY // 60:02}:{minutes % 60:02}"


def _minutes(text: str) -> int:
    if not (match := re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])(?::00)?", text.strip())):
        raise InputError("table", f"{quoted(text)} is not a time of day. Write one like 14:05.")
    return int(match[1]) * 60 + int(match[2])


class Flights(Problem):
    """A plan picks each traveller's flight out, and then each one's flight home."""

    def __init__(
        self,
        timetable: Iterable[Flight],
        homes: Mapping[str, str],
        destination: str,
        waiting: float = 1,
    ) -> None:
        if not isinstance(homes, Mapping):
            raise InputError("homes", "Give a dict of each traveller’s home airport.")
        if set(map(type, timetable := list(timetable))) - {Flight}:
            raise InputError("timetable", "Give a list with a Flight for each flight.")
        if not 1 <= len(homes) <= MAX_TRAVELLERS:
            raise InputError("travellers", f"Name from 1 to {MAX_TRAVELLERS} travellers.")
        routes: dict[tuple[str, str], list[Flight]] = {}
        for flight in sorted(timetable, key=lambda each: each.departs):
            routes.setdefault((flight[0].casefold(), flight[1].casefold()), []).append(flight)
        trips = [(home, destination) for home in homes.values()]
        self.legs = []
        for start, end in [*trips, *((end, start) for start, end in trips)]:
            if not (choices := routes.get((start.casefold(), end.casefold()))):
                cause = f"The timetable has no flight from {quoted(start)} to {quoted(end)}"
                raise InputError("travellers", f"{cause}. Check both names, or add one.")
            self.legs.append(choices)
        self.names, self.waiting = list(homes), WAITING.check(waiting)
        self.work = 6 + len(self.legs)
        self._open = [leg for leg, choices in enumerate(self.legs) if len(choices) > 1]

    def random(self, chance: Random) -> Plan:
        return tuple(int(chance.random() * len(choices)) for choices in self.legs)

    def neighbour(self, plan: Plan, chance: Random) -> Plan:
        if not self._open:
            return plan
        leg = chance.choice(self._open)
        count = len(self.legs[leg])
        return (*plan[:leg], (plan[leg] + chance.randrange(1, count)) % count, *plan[leg + 1 :])

    def booked(self, plan: Plan) -> tuple[list[Flight], list[Flight]]:
        flights = [choices[pick] for choices, pick in zip(self.legs, plan, strict=True)]
        return flights[: len(self.names)], flights[len(self.names) :]

    def totals(self, plan: Plan) -> tuple[float, int]:
        """The fares, and the minutes waited for the last to land and since the first left."""
        out, home = self.booked(plan)
        lands, leaves = [each.arrives for each in out], [each.departs for each in home]
        waited = len(out) * (max(lands) - min(leaves)) - sum(lands) + sum(leaves)
        return sum([each.price for each in out + home]), waited

    def cost(self, plan: Plan) -> float:
        fares, waited = self.totals(plan)
        return fares + self.waiting * waited

    def change(self, before: Plan, after: Plan) -> str:
        for leg in differences(before, after):
            way, who = divmod(leg, len(self.names))
            times = self.legs[leg][after[leg]].times
            return f"Move {self.names[who]} to the {times} flight {('out', 'home')[way]}."
        return "There is no other flight to choose."

    def table(self, plan: Plan) -> Table:
        out, home = self.booked(plan)
        last, first = max(each.arrives for each in out), min(each.departs for each in home)
        rows = [
            [name, a.times, b.times, a.price + b.price, last - a.arrives + b.departs - first]
            for name, a, b in zip(self.names, out, home, strict=True)
        ]
        columns = ["Traveller", "Out", "Home", "Fares", "Minutes waited"]
        return Table(columns, rows, ["Total", "", "", *self.totals(plan)])

    def costing(self, plan: Plan) -> tuple[str, str, dict[str, Value]]:
        fares, waited = self.totals(plan)
        return (
            "Everyone waits for the last to land, and goes back to the airport with the first to "
            "leave. The cost is the fares, plus $w for each minute that anyone waits.",
            r"\text{cost} = $fares + $w \times $waited = $cost",
            {"fares": fares, "w": self.waiting, "waited": waited, "cost": self.cost(plan)},
        )

    def ideal(self) -> Plan:
        """Once the time of a shared ride is fixed, each traveller can choose alone."""
        count = len(self.names)
        out = self._cheapest([[each.arrives for each in leg] for leg in self.legs[:count]], 0)
        home = self._cheapest([[-each.departs for each in leg] for leg in self.legs[count:]], count)
        return (*out, *home)

    def _cheapest(self, times: list[list[int]], offset: int) -> list[int]:
        """Sweep through the possible times of the ride, keeping each traveller's best so far."""
        events = [(t, who, pick) for who, own in enumerate(times) for pick, t in enumerate(own)]
        held: dict[int, tuple[float, int]] = {}
        best: tuple[float, list[int]] = float("inf"), []
        for time, who, pick in sorted(events):
            offer = self.legs[offset + who][pick].price - self.waiting * time, pick
            held[who] = min(held.get(who, offer), offer)
            total = sum(value for value, _ in held.values()) + self.waiting * time * len(times)
            if len(held) == len(times) and total < best[0]:
                best = total, [held[each][1] for each in range(len(times))]
        return best[1]
