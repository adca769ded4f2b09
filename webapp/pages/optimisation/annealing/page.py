"""Simulated annealing races hill climbing and random search."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence

from mathcore.optimise.annealing import Problem, search
from mathcore.optimise.annealing.search import Race
from mathcore.worked import Calculation, Formula, Value
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import SEED, ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.menu import Choice, Menu
from webapp.pages.optimisation.annealing import pictures
from webapp.render.links import Link

_BUDGET = 1_000_000
SEARCH = Group(
    "The search",
    [
        NumberField.of(search.TRIES, hint="Up to 50,000; fewer for a large problem."),
        NumberField.of(
            search.TEMPERATURE, optional=True, hint="Empty: half a typical change in cost."
        ),
        NumberField.of(search.COOLING),
        SEED,
    ],
    folded=True,
)


class Annealing(Menu):
    slug = "annealing"
    title = "Simulated annealing"
    summary = "Book flights, share out rooms or untangle a network, by sometimes going uphill."
    intro = (
        "When there are too many plans to try them all, start from any one and make small changes. "
        "Hill climbing keeps only those that cost no more, and can get stuck. Annealing also "
        "accepts some that cost more: often at first, then less and less as it cools. That lets "
        "it climb out of a shallow dip and find a deeper one. The examples are made up."
    )
    topic = Topic.OPTIMISATION
    position = 50
    synonyms = "hill climbing, random search"
    field = ChoiceField("problem", "Problem", default="flights")


class Search(Choice[Race]):
    menu = Annealing
    checkable = {
        "cost": "cost",
        "least_cost": "least cost",
        "first_cost": "first cost",
        "temperature": Checkable("temperature", unless_typed=True),
    }

    @abstractmethod
    def problem(self, inputs: Inputs) -> Calculation[Problem]: ...

    def form(self, query: Query) -> Sequence[Group]:
        return *self.groups, SEARCH

    def solve(self, inputs: Inputs) -> Calculation[Race]:
        problem = yield from self.problem(inputs)
        settings = {key: inputs[key] for key in ("tries", "temperature", "cooling", "seed")}
        return (yield from search.racing(problem, budget=_BUDGET, **settings))

    def answer(self, result: Race) -> Mapping[str, Value]:
        return {
            "cost": result.cost,
            "plan": result.problem.table(result.plan).rows,
            "costs": {key: each.cost for key, each in result.searches.items()},
            "least_cost": result.least,
            "first_cost": result.first_cost,
            "temperature": result.temperature,
            "tries": result.tries,
        }

    def show(self, result: Race, inputs: Inputs, query: Query) -> Iterator[Block]:
        problem = result.problem
        text = (
            "Annealing found this in $tries tries, from a start that cost $first. With as many, "
            "hill climbing reached $hill_climbing and random search $random. "
        )
        is_best = result.cost <= (result.least or 0) * (1 + 1e-12)
        if is_best:
            text += "No plan costs less."
        elif result.least is None:
            text += "A better plan may exist: try more plans, or another seed."
        else:
            text += "A method made for this one problem shows that the best possible is $least."
        costs = {key: each.cost for key, each in result.searches.items()}
        yield Answer(
            [Formula(r"\text{cost} = $cost", cost=result.cost)],
            Prose(text, tries=result.tries, first=result.first_cost, least=result.least, **costs),
        )
        yield pictures.picture(problem, result.plan)
        yield pictures.progress(result)
        yield Listing("best", "The best plan that annealing found", problem.table(result.plan))
        if result.ideal and not is_best:
            yield Listing("ideal", "The best possible plan", problem.table(result.ideal))
        again = {**query, "seed": str((inputs["seed"] + 1) % 2**32), "step": ""}
        yield Links("Go on", [Link("Search again with the next seed", self.path, again)])
        yield Steps(draw=lambda plan: [pictures.picture(problem, plan)])
