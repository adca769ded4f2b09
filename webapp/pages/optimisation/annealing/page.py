"""Simulated annealing races hill climbing and random search."""

from abc import abstractmethod
from collections.abc import Iterator, Mapping
from typing import Any

from mathcore.optimise.annealing import anneal, search
from mathcore.optimise.annealing.search import METHODS, Annealed, AnyProblem, Plan
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Line
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import SEED, ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import attributes
from webapp.lessons.menu import Choice, Menu

_BUDGET = 1_000_000
_SETTINGS = (
    NumberField.of(search.TRIES, hint="Up to 50,000; fewer for a large problem."),
    NumberField.of(search.TEMPERATURE, optional=True, hint="Empty: half a typical change in cost."),
    NumberField.of(search.COOLING),
    SEED,
)
SEARCH = Group("The search", _SETTINGS, folded=True)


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
    synonyms = (
        "annealing, hill climbing, random search, local search, cooling schedule, metaheuristic, "
        "combinatorial optimisation, escape a local minimum"
    )
    field = ChoiceField("problem", "Problem", default="flights")


class AnnealingProblem(Choice[Annealed[AnyProblem]]):
    menu = Annealing
    checkable = {
        "cost": "cost",
        "least_cost": "least cost",
        "first_cost": "first cost",
        "temperature": Checkable("temperature", unless_typed=True),
    }

    @abstractmethod
    def chart(self, problem: AnyProblem, plan: Plan) -> Chart: ...

    def anneal(self, problem: AnyProblem, inputs: Inputs) -> Calculation[Annealed[AnyProblem]]:
        settings = {field.name: inputs[field.name] for field in _SETTINGS}
        return anneal.worked(problem, budget=_BUDGET, **settings)

    def answer(self, result: Annealed[AnyProblem]) -> Mapping[str, Value]:
        return {
            "cost": result.cost,
            "plan": result.problem.table(result.plan).rows,
            "costs": {key: each.cost for key, each in result.searches.items()},
            "least_cost": result.least,
            **attributes(result, "first_cost", "temperature", "tries"),
        }

    def show(self, result: Annealed[AnyProblem], inputs: Inputs, query: Query) -> Iterator[Block]:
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
        yield self.chart(problem, result.plan)
        yield _progress(result)
        yield Listing("best", "The best plan that annealing found", problem.table(result.plan))
        if result.ideal and not is_best:
            yield Listing("ideal", "The best possible plan", problem.table(result.ideal))
        seed = str((inputs["seed"] + 1) % 2**32)
        yield Links("Go on", [self.link_with("Search again with the next seed", query, seed=seed)])
        yield Steps(draw=lambda plan: [self.chart(problem, plan)])


def _progress(result: Annealed[Any]) -> Chart:
    tries, current, _ = zip(*result.searches["annealing"].trace, strict=True)
    best = {METHODS[key]: [row[2] for row in each.trace] for key, each in result.searches.items()}
    marks = [Line(tries, current, colour=Colour.SKY, width=1, label="Annealing’s current plan")]
    marks += [
        Line(tries, costs, colour=Colour.series(number), label=label)
        for number, (label, costs) in enumerate(best.items())
    ]
    rows = list(zip(tries, *best.values(), current, strict=True))
    return Chart(
        name="progress",
        title="The lowest cost so far",
        description="Each method’s best cost so far, and the rises that annealing accepts.",
        data=Table(["Try", *best, "Annealing’s current plan"], rows),
        marks=marks,
        x_label="Try",
        y_label="Cost",
        traced=True,
    )
