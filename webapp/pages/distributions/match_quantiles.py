"""From a statement such as "90% lie between 3 and 12" to a distribution."""

from collections.abc import Iterator, Mapping, Sequence

from mathcore import distributions
from mathcore.events.notation import distribution_formula
from mathcore.fitting import Match, match_probability
from mathcore.formatting.numbers import exact_text
from mathcore.params import Domain
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts.density import Shade
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Entries
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import ChoiceField, Field, Group, Inputs, NumberField, Query
from webapp.lessons.fields.distribution import FAMILIES, FamilyChoice
from webapp.lessons.lesson import Example, Lesson
from webapp.pages.distributions.plots import distribution_charts
from webapp.render.links import distribution_link

_FAMILY = FamilyChoice().menu
_SHARE = Domain(0, 1, True, True)
_INTERVAL = Group(
    "The interval, ends included",
    [
        NumberField("lower", "From", optional=True),
        NumberField("upper", "To", optional=True),
        NumberField("probability", "Probability", _SHARE, typical=(0.01, 0.99), default="0.95"),
        NumberField(
            "below",
            "Probability below it",
            _SHARE,
            optional=True,
            hint="For two unknowns. If empty, the tails are equal.",
        ),
    ],
)


class MatchQuantiles(Lesson[Match]):
    slug = "match-quantiles"
    title = "Match a distribution to an interval"
    summary = "The parameters that put a given probability between two values."
    intro = (
        "Often you know a range and not the parameters: nine deliveries in ten take from 3 to 12 "
        "days. Choose a family, leave one or two of its parameters empty, and they are solved for."
    )
    synonyms = (
        "parameters from percentiles, parameters from quantiles, mean and standard deviation from "
        "percentiles, unknown mean and standard deviation, prior elicitation"
    )
    topic = Topic.FITTING
    position = 50
    checkable = {"parameters": Entries("parameter")}
    examples = (
        Example(
            "90% of deliveries take 3 to 12 days",
            {"family": "gamma", "lower": "3", "upper": "12", "probability": "0.9"},
        ),
        Example(
            "A prior for a rate of 20% to 50%", {"family": "beta", "lower": "0.2", "upper": "0.5"}
        ),
        Example(
            "Fill so that 99% hold 500 g",
            {"family": "normal", "sigma": "4", "lower": "500", "probability": "0.99"},
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        fields: list[Field] = [_FAMILY]
        if (slug := _FAMILY.text(query)) in FAMILIES:
            family = distributions.get(slug)
            for param in family.params:
                blank = {} if param.domain.whole else {"default": "", "optional": True}
                fields.append(NumberField.of(param, "", typical=None, **blank))
            fields += map(ChoiceField.of, family.options)
        return Group("Leave empty what is to be found", fields), _INTERVAL

    def solve(self, inputs: Inputs) -> Calculation[Match]:
        family = distributions.get(inputs["family"])
        names = [*(param.name for param in family.params), *(each.name for each in family.options)]
        known = {name: inputs[name] for name in names if inputs[name] is not None}
        ends = inputs["lower"], inputs["upper"]
        return match_probability(family, known, ends, inputs["probability"], inputs["below"])

    def answer(self, result: Match) -> Mapping[str, Value]:
        solutions = [solution.parameters for solution in result.solutions]
        return {"parameters": solutions[0] if solutions else None, "solutions": solutions}

    def show(self, result: Match, inputs: Inputs, query: Query) -> Iterator[Block]:
        if not result.solutions:
            text = "No member of this family was found with that probability in that interval."
            yield Answer([Formula(r"\text{No match}")], Prose(text))
            yield Steps()
            return
        first = result.solutions[0]
        found = [
            Formula("$name = $value", name=param.name, value=first.parameters[param.name])
            for param in first.params
            if inputs[param.name] is None
        ]
        ends = (("X >=", inputs["lower"]), ("X <=", inputs["upper"]))
        event = ", ".join(f"{test} {exact_text(end)}" for test, end in ends if end is not None)
        links = [
            distribution_link(distribution_formula(each), each, event=event)
            for each in result.solutions
        ]
        text = "$link gives the interval probability $p."
        yield Answer(
            [Formula.join(r"\qquad", found)], Prose(text, link=links[0], p=inputs["probability"])
        )
        yield from distribution_charts({first.title: first}, [Shade(result.region, "The interval")])
        rows = [
            [link, *each.parameters.values(), each.mean, each.sd]
            for link, each in zip(links, result.solutions, strict=True)
        ]
        labels = [param.label for param in first.params]
        yield Listing("solutions", "Solutions", Table(["", *labels, "E(X)", "SD(X)"], rows))
        yield Steps()
