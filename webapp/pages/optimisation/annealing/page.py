"""Simulated annealing races hill climbing and random search."""

from collections.abc import Iterator, Mapping, Sequence

from mathcore.optimise.annealing import Flights, Network, search
from mathcore.optimise.annealing.search import Race
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import SEED, ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example, Lesson
from webapp.pages.optimisation.annealing import pictures, problems
from webapp.render.links import Link

_BUDGET = 1_000_000
_PROBLEM = ChoiceField(
    "problem",
    "Problem",
    {"flights": "A group’s flights", "rooms": "Rooms or seats", "network": "Untangle a network"},
    default="flights",
    reshapes=True,
)
_SEARCH = Group(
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


class Annealing(Lesson[Race]):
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
    synonyms = "hill climbing, random search, scheduling, assignment, graph drawing"
    checkable = {
        "cost": "cost",
        "least_cost": "least cost",
        "first_cost": "first cost",
        "temperature": Checkable("temperature", unless_typed=True),
        "fares": "fares",
        "minutes_waited": "minutes waited",
        "crossings": "crossings",
    }
    examples = (
        Example("Five friends fly to Vienna", {"problem": "flights", "tries": "4000"}),
        Example("Too cold to explore", {"problem": "flights", "temperature": "1"}),
        Example("Too hot to settle", {"problem": "flights", "temperature": "2000", "cooling": "1"}),
        Example("Rooms by preference", {"problem": "rooms"}),
        Example("Untangle a cube", {"problem": "network", "tries": "3000"}),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return (
            Group("", [_PROBLEM]),
            Group("", problems.fields(_PROBLEM.text(query), query)),
            _SEARCH,
        )

    def solve(self, inputs: Inputs) -> Calculation[Race]:
        problem = yield from problems.read(inputs)
        settings = {key: inputs[key] for key in ("tries", "temperature", "cooling", "seed")}
        return (yield from search.racing(problem, budget=_BUDGET, **settings))

    def answer(self, result: Race) -> Mapping[str, Value]:
        problem = result.problem
        answer: dict[str, Value] = {
            "cost": result.cost,
            "plan": problem.table(result.plan).rows,
            "costs": {key: each.cost for key, each in result.searches.items()},
            "least_cost": result.least,
            "first_cost": result.first_cost,
            "temperature": result.temperature,
            "tries": result.tries,
        }
        if isinstance(problem, Flights):
            answer["fares"], answer["minutes_waited"] = problem.totals(result.plan)
        if isinstance(problem, Network):
            answer["crossings"] = problem.counts(result.plan)[0]
        return answer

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
        if isinstance(problem, Flights):
            flights = list(dict.fromkeys(each for leg in problem.legs for each in leg))
            whole = Table(
                ["From", "To", "Departs", "Arrives", "Price"], [each.row for each in flights]
            )
            note = Prose("The download has every flight on these routes, to edit and bring back.")
            yield Listing(
                "timetable", "The timetable", Table(whole.columns, whole.rows[:8]), note, whole
            )
