"""People are given seats or rooms, as high on their own lists as can be."""

import math
from collections.abc import Mapping, Sequence
from random import Random

from scipy.optimize import linear_sum_assignment

from mathcore.errors import InputError, quoted, suggestion
from mathcore.optimise.annealing.search import Plan, Problem, differences, swapped
from mathcore.worked import Formula, Table, Value

MAX_PEOPLE, MAX_PLACES = 100, 300


class Rooms(Problem):
    """A plan orders all the places. The first go to the people, and the rest stay empty.

    Without `sizes`, the rooms are those that are wished for, all just large enough.
    """

    def __init__(
        self, wishes: Mapping[str, Sequence[str]], sizes: Mapping[str, int] | None = None
    ) -> None:
        if not isinstance(wishes, Mapping) or not isinstance(sizes, Mapping | None):
            raise InputError("wishes", "Give a dict of each person’s rooms, and one of any sizes.")
        wanted = dict.fromkeys(room for each in wishes.values() for room in each)
        if not wanted or len(wishes) > MAX_PEOPLE:
            raise InputError("wishes", f"Give the wishes of 1 to {MAX_PEOPLE} people.")
        sizes = sizes or dict.fromkeys(wanted, math.ceil(len(wishes) / len(wanted)))
        total = sum(sizes.values())
        if total < len(wishes) or max(total, len(sizes)) > MAX_PLACES:
            mend = f"Give one for each person, and at most {MAX_PLACES}."
            raise InputError("rooms", f"There are {total} places for {len(wishes)} people. {mend}")
        for room in wanted:
            if room not in sizes:
                mend = suggestion(room, list(sizes))
                raise InputError("wishes", f"There is no room {quoted(room)}. {mend}")
        self.names = list(wishes)
        self.places = [room for room, size in sizes.items() for _ in range(size)]
        self.unwanted = max(map(len, wishes.values())) + 1
        self.costs = [
            [each.index(room) if room in each else self.unwanted for room in self.places]
            for each in wishes.values()
        ]
        self.work = 6 + len(self.places) // 3

    def random(self, chance: Random) -> Plan:
        return tuple(sorted(range(len(self.places)), key=lambda _: chance.random()))

    def neighbour(self, plan: Plan, chance: Random) -> Plan:
        person = chance.randrange(len(self.names))
        other = person + 1 + int(chance.random() * (len(plan) - 1))
        return swapped(plan, person, other % len(plan))

    def regrets(self, plan: Plan) -> list[int]:
        return [costs[place] for costs, place in zip(self.costs, plan, strict=False)]

    def cost(self, plan: Plan) -> float:
        return sum(self.regrets(plan))

    def change(self, before: Plan, after: Plan) -> str:
        moved = [
            who
            for who in differences(before, after)
            if who < len(self.names) and self.places[before[who]] != self.places[after[who]]
        ]
        moves = [f"{self.names[who]} to {self.places[after[who]]}" for who in moved]
        return f"Move {', and '.join(moves)}." if moves else "This swap changes nobody’s room."

    def table(self, plan: Plan) -> Table:
        rows = [
            [name, self.places[place], "unlisted" if cost == self.unwanted else cost + 1, cost]
            for name, place, cost in zip(self.names, plan, self.regrets(plan), strict=False)
        ]
        return Table(["Person", "Gets", "Choice", "Cost"], rows, ["Total", "", "", self.cost(plan)])

    def costing(self, plan: Plan) -> tuple[str, str, dict[str, Value]]:
        regrets = self.regrets(plan)
        terms = [
            Formula(r"$count \times $cost", count=regrets.count(cost), cost=cost)
            for cost in sorted(set(regrets))
        ]
        return (
            "A first choice costs 0, a second 1, and so on. A room that is not on the person’s "
            "list costs $unwanted. Count the people at each cost, and add up.",
            r"\text{cost} = $sum = $cost",
            {"unwanted": self.unwanted, "sum": Formula.join("+", terms), "cost": sum(regrets)},
        )

    def ideal(self) -> Plan:
        return tuple(linear_sum_assignment(self.costs)[1].tolist())
