"""What can be chosen about an evolution."""

from collections.abc import Sequence
from dataclasses import dataclass

from mathcore.errors import InputError, quoted
from mathcore.evolution.nodes import KINDS, MEMORY_KINDS
from mathcore.params import NON_NEGATIVE, PROBABILITY, Domain, Option, Param

ARITHMETIC = ("add", "subtract", "multiply", "divide")
MEMORY = Option("memory", "The slots are", {"own": "Each program’s own", "shared": "Shared by all"})
PARAMS = {
    param.name: param
    for param in (
        Param("population", "", "Programs in a generation", Domain(4, 1000, whole=True)),
        Param("generations", "", "Most generations", Domain(1, 200, whole=True)),
        Param("tournament", "", "Programs in a tournament", Domain(1, 12, whole=True)),
        Param("crossover", "", "Chance of crossover", PROBABILITY),
        Param("mutation", "", "Chance of mutation", PROBABILITY),
        Param("size", "", "Most nodes in a tree", Domain(3, 40, whole=True)),
        Param("penalty", "", "Penalty for each node", Domain(0, 1)),
        Param("tolerance", "", "Stop at an error of", NON_NEGATIVE),
        Param("slots", "", "Slots", Domain(1, 4, whole=True)),
    )
}


@dataclass(frozen=True, kw_only=True)
class Settings:
    """With `scaled`, each tree gets the multiplier and offset that suit it best."""

    nodes: Sequence[str] = ARITHMETIC
    population: int = 200
    generations: int = 60
    tournament: int = 6
    crossover: float = 0.8
    mutation: float = 0.5
    size: int = 21
    penalty: float = 0.02
    tolerance: float = 0
    slots: int = 1
    memory: str = MEMORY.default
    scaled: bool = True
    seed: int = 1

    def __post_init__(self) -> None:
        for name, param in PARAMS.items():
            number = param.check(getattr(self, name))
            object.__setattr__(self, name, int(number) if param.domain.whole else number)
        MEMORY.check(self.memory)
        for name in self.nodes:
            if name not in KINDS:
                mend = f"Use any of: {', '.join(KINDS)}."
                raise InputError("nodes", f"{quoted(name)} is not a kind of node. {mend}")
        needs = [KINDS[name].arity + 1 for name in self.nodes]
        if max(needs, default=1) == 1:
            raise InputError("nodes", "Choose at least one kind of node that has children.")
        if max(needs) > self.size:
            cause = f"One of the chosen kinds needs a tree of {max(needs)} nodes."
            raise InputError("size", f"{cause} Allow at least that many.")

    @property
    def survivors(self) -> int:
        """How many of the best pass unchanged into the next generation."""
        return max(1, self.population // 10)

    @property
    def has_memory(self) -> bool:
        return not MEMORY_KINDS.isdisjoint(self.nodes)

    @property
    def empty_slots(self) -> tuple[float, ...]:
        return (0.0,) * self.slots * self.has_memory
