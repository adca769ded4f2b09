"""Random trees, tournaments, crossover and mutation."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple, TypeVar

from mathcore.evolution.fitness import Scored
from mathcore.evolution.nodes import ARITY, KINDS, MEMORY_KINDS, Node, Program, branch, grafted
from mathcore.evolution.settings import Settings

Item = TypeVar("Item")

_EARLY_LEAF, _CONSTANT_LEAF = 0.25, 0.3


class Change(NamedTuple):
    """`graft` takes the place of the nodes `cut`. In crossover it is the donor's nodes `taken`."""

    before: Program
    cut: slice
    graft: Program
    taken: slice = slice(0)

    @property
    def after(self) -> Program:
        return grafted(self.before, self.cut, self.graft)

    @property
    def added(self) -> slice:
        return slice(self.cut.start, self.cut.start + len(self.graft))


class Birth(NamedTuple):
    """A tournament is its entrants' places in the ranked generation; the lowest wins."""

    child: Program
    tournaments: list[list[int]]
    crossover: Change | None
    mutation: Change | None


class Breeder:
    def __init__(self, settings: Settings, columns: int) -> None:
        self.settings = settings
        # Only random() is promised to give the same numbers in every version of Python.
        self.random = Random(settings.seed).random
        chosen = [
            [Node(kind, slot) for slot in range(settings.slots if kind in MEMORY_KINDS else 1)]
            for kind in KINDS
            if kind in settings.nodes
        ]
        self.parents = [nodes for nodes in chosen if ARITY[nodes[0].kind]]
        self.leaves = [Node("input", column) for column in range(columns)]
        self.leaves += [node for nodes in chosen for node in nodes if node.kind == "recall"]

    def pick(self, items: Sequence[Item]) -> Item:
        return items[int(self.random() * len(items))]

    def leaf(self) -> Node:
        if self.random() >= _CONSTANT_LEAF:
            return self.pick(self.leaves)
        if self.random() < 0.7:
            return Node("constant", self.pick((-1.0, 0.5, 1.0, 2.0, 3.0, 4.0, 5.0)))
        return Node("constant", round(self.random() * 20 - 10, 1))

    def tree(self, depth: int, room: int) -> Program:
        """A random tree of at most `room` nodes, which goes at most `depth` below its root."""
        nodes: list[Node] = []
        waiting = [depth]
        while waiting:
            below = waiting.pop()
            node = self.pick(self.pick(self.parents))
            fits = len(nodes) + len(waiting) + ARITY[node.kind] < room
            if below and fits and not (nodes and self.random() < _EARLY_LEAF):
                waiting += [below - 1] * ARITY[node.kind]
            else:
                node = self.leaf()
            nodes.append(node)
        return tuple(nodes)

    def first_generation(self) -> list[Program]:
        return [self.tree(1 + n % 3, self.settings.size) for n in range(self.settings.population)]

    def birth(self, ranked: Sequence[Scored]) -> Birth:
        tournaments = [self.tournament(len(ranked))]
        child = ranked[min(tournaments[0])].program
        crossover = mutation = None
        if self.random() < self.settings.crossover:
            tournaments.append(self.tournament(len(ranked)))
            crossover = self.cross(child, ranked[min(tournaments[1])].program)
            child = crossover.after
        if self.random() < self.settings.mutation:
            mutation = self.mutate(child)
            child = mutation.after
        return Birth(child, tournaments, crossover, mutation)

    def tournament(self, population: int) -> list[int]:
        return [int(self.random() * population) for _ in range(self.settings.tournament)]

    def cross(self, parent: Program, donor: Program) -> Change:
        cut, room = self._cut(parent)
        taken = branch(donor, self.pick(range(len(donor))))
        while taken.stop - taken.start > room:
            taken = branch(donor, self.pick(range(taken.start + 1, taken.stop)))
        return Change(parent, cut, donor[taken], taken)

    def mutate(self, program: Program) -> Change:
        """Change one node, put a new node above a branch, or grow a branch afresh."""
        cut, room = self._cut(program)
        old, way = program[cut], self.random()
        if way < 0.4 and (node := self._altered(old[0])) != old[0]:
            return Change(program, slice(cut.start, cut.start + 1), (node,))
        parent = self.pick(self.pick(self.parents))
        if way < 0.7 and len(old) + ARITY[parent.kind] <= room:
            others = tuple(self.leaf() for _ in range(ARITY[parent.kind] - 1))
            place = self.pick(range(len(others) + 1))
            return Change(program, cut, (parent, *others[:place], *old, *others[place:]))
        while (graft := self.tree(self.pick((0, 1, 2)), room)) == old:
            pass
        return Change(program, cut, graft)

    def _altered(self, node: Node) -> Node:
        if node.kind == "constant":
            if self.random() < 0.5:
                return Node("constant", float(round(node.value) + self.pick((-1, 0, 1))))
            return Node("constant", float(f"{node.value * (0.5 + self.random()):.3g}"))
        alike = [nodes for nodes in self.parents if ARITY[nodes[0].kind] == ARITY[node.kind]]
        return self.pick(self.pick(alike)) if alike else self.leaf()

    def _cut(self, program: Program) -> tuple[slice, int]:
        """A random branch, and how many nodes may take its place."""
        cut = branch(program, self.pick(range(len(program))))
        return cut, self.settings.size - len(program) + cut.stop - cut.start
