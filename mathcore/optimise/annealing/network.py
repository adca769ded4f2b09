"""A network is drawn with straight links, so that few of them cross."""

import math
from collections.abc import Iterable
from operator import length_hint
from random import Random

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.optimise.annealing.search import Plan, Problem, differences, swapped
from mathcore.worked import Table, Value

MAX_NODES, MAX_LINKS = 30, 80
_CLEARANCE = 0.3  # of a grid square: a link that passes nearer seems to end at the node


class Network(Problem):
    """A plan gives each node its own point of a square grid, so crossings are decided exactly."""

    def __init__(self, links: Iterable[tuple[str, str]]) -> None:
        if not np.iterable(links) or set(map(length_hint, links := list(links))) - {2}:
            raise InputError("links", 'Give a list of pairs of names, such as [("a", "b")].')
        pairs = list({frozenset(link): link for link in links}.values())
        self.names = list(dict.fromkeys(name for pair in pairs for name in pair))
        if not pairs or len(pairs) > MAX_LINKS or len(self.names) > MAX_NODES:
            raise InputError("links", f"Give 1 to {MAX_LINKS} links among up to {MAX_NODES} nodes.")
        for start, end in pairs:
            if start == end:
                raise InputError("links", f"{quoted(start)} is linked to itself. Remove that link.")
        self.starts, self.ends = np.array([list(map(self.names.index, pair)) for pair in pairs]).T
        self.side = 2 * math.isqrt(len(self.names)) + 3
        self.work = 45 + len(pairs) ** 2 // 100 + len(pairs) * len(self.names) // 60

    def random(self, chance: Random) -> Plan:
        return tuple(chance.sample(range(self.side**2), len(self.names)))

    def neighbour(self, plan: Plan, chance: Random) -> Plan:
        node = chance.randrange(len(plan))
        point = (plan[node] + chance.randrange(1, self.side**2)) % self.side**2
        if point in plan:
            return swapped(plan, node, plan.index(point))
        return (*plan[:node], point, *plan[node + 1 :])

    def positions(self, plan: Plan) -> tuple[Array, Array]:
        up, across = np.divmod(plan, self.side)
        return across, up

    def faults(self, plan: Plan) -> tuple[Array, Array]:
        """Which links cross which, and which links run over which nodes."""
        x, y = self.positions(plan)
        points = x + 1j * y
        runs = (points[self.ends] - points[self.starts])[:, None]
        # Each node as seen from each link: how far along it, and how far to its left.
        seen = (points - points[self.starts, None]) * runs.conj()
        along, left, squares = seen.real, seen.imag, (runs * runs.conj()).real
        parts = left[:, self.starts] * left[:, self.ends] < 0
        is_near = left**2 < _CLEARANCE**2 * squares
        return parts & parts.T, is_near & (along > 0) & (along < squares)

    def counts(self, plan: Plan) -> tuple[int, int]:
        crossed, grazed = self.faults(plan)
        return int(np.count_nonzero(crossed)) // 2, int(np.count_nonzero(grazed))

    def cost(self, plan: Plan) -> float:
        crossings, grazes = self.counts(plan)
        return crossings + 2 * grazes

    def change(self, before: Plan, after: Plan) -> str:
        x, y = self.positions(after)
        moves = (f"{self.names[k]} to ({x[k]}, {y[k]})" for k in differences(before, after))
        return f"Move {', and '.join(moves)}."

    def table(self, plan: Plan) -> Table:
        x, y = self.positions(plan)
        return Table(["Node", "x", "y"], list(zip(self.names, x.tolist(), y.tolist(), strict=True)))

    def costing(self, plan: Plan) -> tuple[str, str, dict[str, Value]]:
        crossings, grazes = self.counts(plan)
        return (
            "Each pair of links that cross costs 1. A link that runs over a node costs 2, or the "
            "search would hide its crossings there.",
            r"\text{cost} = $crossings + 2 \times $grazes = $cost",
            {"crossings": crossings, "grazes": grazes, "cost": self.cost(plan)},
        )
