"""The page of one family."""

from collections.abc import Iterator, Mapping, Sequence

from mathcore.distributions import Distribution

from mathcore import InputError
from mathcore.events import read_event
from mathcore.events.notation import definition, function_at, in_symbols
from mathcore.events.summary import FUNCTIONS, Questions, Summary, describe, summarise
from mathcore.params import PROBABILITY, Domain
from mathcore.worked import Formula, Table, Value, Working
from webapp.blocks import Answer, Block, Facts, Heading, Listing, Prose, Steps
from webapp.charts import Colour, Handle
from webapp.fields import Group, Inputs, NumberField, NumbersField, Query, TextField
from webapp.lesson import Example, Lesson
from webapp.links import QueryText
from webapp.pages.distribution.builder import BOUND_FIELDS, event_builder, simple_shape
from webapp.pages.distribution.parameters import Parameters
from webapp.pages.distribution.plots import Plots, Shade

MAX_DRAWS = 100_000
SEED = NumberField("seed", "Seed", Domain(0, 2**32 - 1, whole=True), default="1", optional=True)

_EVENT = TextField("event", "Event", optional=True, hint="Such as X < 6, 4 < X <= 8 or |X| > 2.")
_LISTS = Group(
    "Values and quantiles",
    [
        NumbersField("at", "Values of x", optional=True, hint="A list, or start:stop:step."),
        NumbersField("probs", "Probabilities, for quantiles", PROBABILITY, optional=True),
    ],
    folded=True,
)
_SAMPLE = Group(
    "Random sample",
    [NumberField("draws", "Draws", Domain(0, MAX_DRAWS, whole=True), optional=True), SEED],
    folded=True,
    side_by_side=True,
)
_SUPPORTS = {"real": "all numbers", "positive": "bounded below", "bounded": "bounded at both ends"}
_MOMENTS = ("mean", "variance", "sd", "median", "skewness", "excess_kurtosis")
_DRAWS_LISTED = 5


class FamilyPage(Lesson[Summary]):
    section = "distributions"

    def __init__(self, family: type[Distribution]) -> None:
        self.family = family
        self.parameters = Parameters(family)
        self.slug = family.slug
        self.title = f"{family.title} distribution"
        self.intro = family.story
        self.summary = family.story.partition(". ")[0].rstrip(".") + "."
        self.examples = [
            Example(example.title, {**example.query, "draws": "1000", "seed": "1"})
            for example in family.examples
        ]
        kind = "discrete" if family.discrete else "continuous"
        self.tags = {"kind": kind, "support": _SUPPORTS[family.support_kind]}

    @property
    def name(self) -> str:
        return self.family.title

    @property
    def card_query(self) -> QueryText:
        return {**self.examples[0].query, "at": "", "draws": ""}

    def form(self, query: Query) -> Sequence[Group]:
        def quartiles() -> Sequence[float]:
            try:
                return list(self.parameters.read(query).icdf([0.25, 0.75]))
            except InputError:
                return 0, 1

        builder = event_builder(_EVENT.text(query), quartiles)
        parameters = Group("Parameters", self.parameters.fields(query))
        return parameters, Group("Probability", [_EVENT, builder]), _LISTS, _SAMPLE

    def act(self, action: str, query: Query) -> Query:
        return self.parameters.switched(action, query) or super().act(action, query)

    def solve(self, inputs: Inputs) -> Working[Summary]:
        distribution = yield from self.parameters.build(inputs)
        questions = Questions(
            read_event(inputs["event"]) if inputs["event"] else None,
            inputs["at"] or (),
            inputs["probs"] or (),
            inputs["draws"] or 0,
            int(SEED.default) if inputs["seed"] is None else inputs["seed"],
        )
        return (yield from summarise(distribution, questions))

    def answer(self, result: Summary) -> Mapping[str, Value]:
        asked, distribution = result.questions, result.distribution
        answer: dict[str, Value] = {
            name: getattr(distribution, name) for name in ("parameters", "support", *_MOMENTS)
        }
        if asked.event:
            answer["probability"] = result.probability
        if asked.at:
            answer |= {"at": list(map(float, asked.at))}
            answer |= {function: result.values[function] for function in FUNCTIONS}
        if asked.probs:
            answer |= {"probs": list(map(float, asked.probs)), "icdf": result.quantiles}
        if asked.draws:
            answer |= {"sample": result.sample, "seed": asked.seed}
        return answer

    def show(self, result: Summary, inputs: Inputs, query: Query) -> Iterator[Block]:
        plots = _plots(result, inputs["event"] or "")
        yield Answer(_headlines(result), self.parameters.described(result.distribution, inputs))
        yield plots.density()
        yield plots.cumulative()
        if close_up := plots.close_up():
            yield close_up
        if beyond := plots.off_chart:
            yield Prose("Too far out to mark without hiding the shape: $xs.", xs=beyond[:20])
        yield from _listings(result)
        yield Steps()
        if result.questions.draws:
            yield Heading("A random sample")
            yield plots.histogram(result.sample)
            yield _sample_listing(result)
        yield Heading("About this distribution")
        yield from _facts(result.distribution)


def _headlines(result: Summary) -> list[Formula]:
    asked = result.questions
    formulas = [Formula.chain(asked.event.formula, result.probability)] if asked.event else []
    if len(asked.probs) == 1:
        formulas.append(Formula("F^{-1}($q) = $x", q=asked.probs[0], x=result.quantiles[0]))
    if len(asked.at) == 1:
        formulas.append(
            Formula.join(
                r"\qquad",
                (
                    Formula.chain(function_at(result.distribution, name, asked.at[0]), values[0])
                    for name, values in result.values.items()
                ),
            )
        )
    distribution = result.distribution
    moments = Formula(
        r"\mathrm{E}(X) = $mean \qquad \mathrm{Var}(X) = $variance",
        mean=distribution.mean,
        variance=distribution.variance,
    )
    return formulas or [moments]


def _plots(result: Summary, event_text: str) -> Plots:
    asked = result.questions
    shades = []
    if event := asked.event:
        if event.given is not None:
            shades.append(Shade(event.given, "Condition", Colour.BLUE, 0.25))
        shades.append(Shade(event.region & event.given if event.given else event.region, "Event"))
    bounds = simple_shape(event_text)[1]
    return Plots(
        result.distribution,
        shades,
        list(map(float, asked.at)),
        list(zip(result.quantiles, map(float, asked.probs), strict=True)),
        [Handle(float(x), field) for x, field in zip(bounds, BOUND_FIELDS, strict=False)],
    )


def _listings(result: Summary) -> Iterator[Listing]:
    asked = result.questions
    paired = bool(asked.at and asked.probs)
    if asked.at:
        height = "P(X = x)" if result.distribution.discrete else "Density"
        rows = list(zip(asked.at, *result.values.values(), strict=True))
        table = Table(["x", height, "P(X ≤ x)", "P(X > x)"], rows)
        yield Listing("values", "At your values", table, narrow=paired)
    if asked.probs:
        rows = list(zip(asked.probs, result.quantiles, strict=True))
        yield Listing("quantiles", "Quantiles", Table(["Probability", "x"], rows), narrow=True)


def _sample_listing(result: Summary) -> Listing:
    distribution, sample = result.distribution, result.sample
    theory = (distribution.mean, distribution.sd, distribution.median)
    rows = zip(("Mean", "Standard deviation", "Median"), describe(sample), theory, strict=True)
    note = Prose(
        "Seed $seed always gives these $count draws, which begin $first. The CSV holds them all.",
        seed=result.questions.seed,
        count=len(sample),
        first=sample[:_DRAWS_LISTED].tolist(),
    )
    summary = Table(["", "Sample", "Theory"], list(rows))
    return Listing(
        "sample", "The draws", summary, note, Table(["x"], sample[:, None].tolist()), narrow=True
    )


def _facts(distribution: Distribution) -> Iterator[Block]:
    formulas = distribution.formulas

    def moment(template: str, value: Value) -> Value:
        return Formula.chain(in_symbols(distribution, template), value) if template else value

    yield Facts(
        [
            (
                "Notation",
                Formula(r"X \sim $name", name=in_symbols(distribution, formulas.notation)),
            ),
            ("Support", in_symbols(distribution, formulas.support)),
            (
                "Probability" if distribution.discrete else "Density",
                definition(distribution, "pdf"),
            ),
            ("Cumulative", definition(distribution, "cdf")),
            ("Mean", moment(formulas.mean, distribution.mean)),
            ("Variance", moment(formulas.variance, distribution.variance)),
            ("Standard deviation", distribution.sd),
            ("Median", distribution.median),
            ("Skewness", distribution.skewness),
            ("Excess kurtosis", distribution.excess_kurtosis),
        ]
    )
    if notes := f"{formulas.glossary} {distribution.moment_note}".strip():
        yield Prose("$notes", notes=notes)
