"""Three searches that differ only in which plan they try next, and whether they move to it."""

import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from mathcore.errors import InputError
from mathcore.params import Domain, Param, as_budget
from mathcore.worked import Calculation, Notice, Step, Table, Value, short_repr, with_working

Plan: TypeAlias = tuple[int, ...]
AnyProblem = TypeVar("AnyProblem", bound="Problem")

TRIES = Param("tries", "", "Plans to try", Domain(10, 50_000, whole=True), 8000)
TEMPERATURE = Param("temperature", "T_0", "First temperature", Domain(1e-9, 1e15))
COOLING = Param("cooling", "", "Last temperature, as a share of the first", Domain(1e-6, 1), 0.03)
METHODS = {"annealing": "Annealing", "hill_climbing": "Hill climbing", "random": "Random search"}
_SHOWN, _STAGES, _PROBES, _TRACED = 6, 10, 40, 100


class Problem(ABC):
    """Something to arrange at the least cost. `work` is the effort of trying one plan."""

    work: int

    @abstractmethod
    def random(self, chance: Random) -> Plan: ...

    @abstractmethod
    def neighbour(self, plan: Plan, chance: Random) -> Plan:
        """The plan with one small change."""

    @abstractmethod
    def cost(self, plan: Plan) -> float: ...

    @abstractmethod
    def change(self, before: Plan, after: Plan) -> str:
        """What a neighbour changes, in words."""

    @abstractmethod
    def table(self, plan: Plan) -> Table: ...

    @abstractmethod
    def costing(self, plan: Plan) -> tuple[str, str, dict[str, Value]]:
        """The text, formula and values of a step that adds up the plan's cost."""

    def ideal(self) -> Plan | None:
        """A plan of the lowest possible cost, where a special method can find it."""
        return None


class Try(NamedTuple):
    before: Plan
    tried: Plan
    old: float
    new: float
    temperature: float
    draw: float | None  # the random number that decided, if one was needed
    taken: bool


@dataclass
class Search:
    """`plan` is the best one met. `trace` has the try, the cost then and the best cost so far."""

    plan: Plan
    cost: float
    trace: list[tuple[int, float, float]]


@short_repr("cost", "least", "tries")
@dataclass(frozen=True)
class Annealed(Generic[AnyProblem]):
    problem: AnyProblem
    searches: dict[str, Search]  # by the keys of `METHODS`
    first_cost: float
    temperature: float
    tries: int
    ideal: Plan | None

    @property
    def least(self) -> float | None:
        return None if self.ideal is None else self.problem.cost(self.ideal)

    @property
    def plan(self) -> Plan:
        return self.searches["annealing"].plan

    @property
    def cost(self) -> float:
        return self.searches["annealing"].cost


@with_working
def anneal(
    problem: AnyProblem,
    tries: int = 8000,
    temperature: float | None = None,
    cooling: float = 0.03,
    seed: int = 1,
    budget: float = math.inf,
) -> Calculation[Annealed[AnyProblem]]:
    """Anneal a `problem`, beside hill climbing and random search. A step's state is its plan.

    Each has the same start, drawn from `seed`, and as many `tries` as a `budget` of work allows.
    The `temperature` falls from its first value, by default a guess, to `cooling` times that.

    >>> from mathcore.optimise.annealing import Network
    >>> anneal(Network(["ab", "bc", "cd", "da", "ac", "bd"]), tries=500).cost
    0
    """
    if not isinstance(problem, Problem):
        raise InputError("problem", "Give a Network, Rooms, Flights or a Problem of your own.")
    tries, cooling, chance = int(TRIES.check(tries)), COOLING.check(cooling), Random(seed)
    if tries * problem.work > as_budget(budget):
        tries = max(int(budget / problem.work), _STAGES)
        yield Notice(f"To stay within the work budget, each method tries only {tries:,} plans.")
    start = problem.random(chance)
    first = problem.cost(start)
    yield _cost_step("Start from a random plan", problem, start)
    text = "The temperature T sets how large a rise in cost is likely to be accepted."
    if temperature is None:
        temperature = _first_temperature(problem, start, chance)
        text += " It starts at half the mean size of a few trial changes in cost."
    temperature, factor = TEMPERATURE.check(temperature), cooling ** (1 / (tries - 1))
    yield Step(
        "Set the temperature",
        text + " Each try multiplies it by $factor, so it ends at $last.",
        "T_0 = $first",
        {"first": temperature, "factor": factor, "last": temperature * cooling},
        method="simulated annealing",
    )
    searches = {key: Search(start, first, [(0, first, first)]) for key in METHODS}
    walk = _walk(problem, searches["annealing"], tries, chance, temperature, factor)
    yield from _walk_steps(problem, walk, tries)
    for key in ("hill_climbing", "random"):
        walk = _walk(problem, searches[key], tries, Random(f"{key} {seed}"), leaps=key == "random")
        deque(walk, maxlen=0)
    result = Annealed(problem, searches, first, temperature, tries, problem.ideal())
    yield _cost_step("Keep the best plan met", problem, result.plan)
    rows: list[list[Value]] = [[METHODS[key], each.cost] for key, each in searches.items()]
    rows += [["The best possible", result.least]] * (result.least is not None)
    yield Step(
        "Compare with simpler searches",
        "Each has the same start and $tries tries. Hill climbing makes the same small changes but "
        "never accepts a rise, so it can stick where only several changes together would help. "
        "Random search draws a whole new plan each time, and learns nothing from the last.",
        values={"tries": tries},
        table=Table(["Method", "Lowest cost"], rows),
    )
    return result


def _cost_step(title: str, problem: Problem, plan: Plan) -> Step:
    return Step(title, *problem.costing(plan), problem.table(plan), state=plan)


def _first_temperature(problem: Problem, plan: Plan, chance: Random) -> float:
    cost = problem.cost(plan)
    changes = [abs(problem.cost(problem.neighbour(plan, chance)) - cost) for _ in range(_PROBES)]
    mean = sum(changes) / (sum(map(bool, changes)) or 1) or 1.0
    return min(max(mean / 2, TEMPERATURE.domain.low), TEMPERATURE.domain.high)


def _walk(
    problem: Problem,
    search: Search,
    tries: int,
    chance: Random,
    temperature: float = 0,
    factor: float = 1,
    leaps: bool = False,
) -> Iterator[Try]:
    """Keeps `search` up to date. At a temperature of 0 this is hill climbing."""
    plan, cost, every = search.plan, search.cost, max(tries // _TRACED, 1)
    for number in range(1, tries + 1):
        tried = problem.random(chance) if leaps else problem.neighbour(plan, chance)
        new = problem.cost(tried)
        draw = chance.random() if temperature and new > cost else None
        taken = new <= cost if draw is None else draw < math.exp((cost - new) / temperature)
        attempt = Try(plan, tried, cost, new, temperature, draw, taken)
        if taken:
            plan, cost = tried, new
        if cost < search.cost:
            search.plan, search.cost = plan, cost
        if not number % every or number == tries:
            search.trace.append((number, cost, search.cost))
        yield attempt
        temperature *= factor


def _walk_steps(problem: Problem, walk: Iterator[Try], tries: int) -> Iterator[Step]:
    """The first tries one by one, and the rest in stages."""
    ends = {tries * stage // _STAGES for stage in range(1, _STAGES + 1)}
    since, rises, accepted = _SHOWN + 1, 0, 0
    for number, each in enumerate(walk, 1):
        if number <= _SHOWN:
            yield _try_step(problem, number, each)
            continue
        rises += each.draw is not None
        accepted += each.draw is not None and each.taken
        if number in ends:
            plan, cost = (each.tried, each.new) if each.taken else (each.before, each.old)
            counts = {"since": since, "number": number, "rises": rises, "accepted": accepted}
            yield Step(
                "Tries $since to $number",
                "Changes that would raise the cost: $rises, with $accepted accepted. The colder it "
                "gets, the more the search only goes downhill.",
                r"T = $t \qquad \text{cost} = $cost",
                {"t": each.temperature, "cost": cost, **counts},
                state=plan,
            )
            since, rises, accepted = number + 1, 0, 0


def _try_step(problem: Problem, number: int, each: Try) -> Step:
    rise = each.new - each.old
    latex = r"\Delta = $new - $old = $rise"
    text = "$change That costs no more, so accept it."
    values: dict[str, Value] = {**each._asdict(), "number": number, "rise": rise}
    values["change"] = problem.change(each.before, each.tried)
    if each.draw is not None:
        latex += r" \qquad p = e^{-\Delta / T} = e^{-$rise / $temperature} = $p"
        values["p"] = math.exp(-rise / each.temperature)
        text = "$change That costs more, so accept it only with chance p. The random draw, $draw, "
        text += "is below p: accept it." if each.taken else "is not below p: keep the old plan."
    return Step("Try $number", text, latex, values, state=each.tried if each.taken else each.before)


def swapped(plan: Plan, first: int, second: int) -> Plan:
    changed = list(plan)
    changed[first], changed[second] = plan[second], plan[first]
    return tuple(changed)


def differences(before: Plan, after: Plan) -> list[int]:
    return [place for place, (a, b) in enumerate(zip(before, after, strict=True)) if a != b]
