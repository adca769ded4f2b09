"""The page of one distribution."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from operator import attrgetter

from mathcore import InputError, distributions
from mathcore.answer_check import Alternative
from mathcore.descriptive.moments import sample_statistics
from mathcore.distributions import Distribution
from mathcore.events import Event, plot_range, probability, read_event, slips
from mathcore.events.notation import definition, function_at, symbolic_formula
from mathcore.events.phrases import units_in
from mathcore.events.snippets import code_snippets
from mathcore.events.summary import FUNCTIONS, Questions, Summary, summarise
from mathcore.grammar.errors import check_length
from mathcore.numerics.floats import as_float
from mathcore.params import PROBABILITY, Domain
from mathcore.reading.values.units import measure_of, same_unit
from mathcore.worked import Calculation, Formula, Table, Value, answer_of
from webapp.charts import Chart, Colour, Handle
from webapp.charts.density import Shade, off_chart
from webapp.charts.histogram import histogram_chart
from webapp.lessons.blocks import Answer, Block, Code, Facts, Heading, Listing, Prose, Steps
from webapp.lessons.checkable import A_PROBABILITY, Checkable, Entries
from webapp.lessons.fields import SEED, Group, Inputs, NumberField, NumbersField, Query, TextField
from webapp.lessons.fields.distribution import Parameters
from webapp.lessons.lesson import Lesson
from webapp.lessons.submission import as_query
from webapp.pages.distributions.event_builder import BOUND_FIELDS, event_builder, simple_shape
from webapp.pages.distributions.overlay import SECOND, Second, second_curve, solve_second
from webapp.pages.distributions.plots import distribution_charts
from webapp.render.links import Link, QueryText

MAX_DRAWS = 100_000


@dataclass(frozen=True)
class _EventField(TextField):
    """Units are dropped, so the event's must be among the `units` of the parameters."""

    units: tuple[str, ...] = ()

    def parse(self, text: str) -> str:
        check_length(text, self.name)
        for unit, other in product(filter(measure_of, units_in(text)), self.units):
            if measure_of(unit) == measure_of(other) and not same_unit(unit, other):
                cause = f"The event is in {unit}, but a parameter is in {other}"
                raise InputError(self.name, f"{cause}. Give both in one unit.")
        return text


_EVENT = _EventField(
    "event", "Event", optional=True, hint="Such as 4 < X <= 8, at least 3 or X > μ + σ."
)
_LISTS = Group(
    "Values and quantiles",
    [
        NumbersField("at", "Values of x", optional=True, hint="A list, or start:stop:step."),
        NumbersField("probs", "Probabilities, for quantiles", PROBABILITY, optional=True),
    ],
    folded=True,
)
SAMPLE = Group(
    "Random sample",
    [NumberField("draws", "Draws", Domain(0, MAX_DRAWS, whole=True), optional=True), SEED],
    folded=True,
    side_by_side=True,
)
_MOMENTS = ("mean", "variance", "sd", "median", "skewness", "excess_kurtosis")
_DRAWS_LISTED = 5
_QUESTIONS = "event", "at", "probs"
_OFF_CHART = "The event names $off_chart, far off the chart."
_LEFT_OVER = " It is still the example’s event, so change it to suit your parameters."
_MOST_FAR = 4


@dataclass(frozen=True)
class Result:
    summary: Summary
    second: Second | None


class DistributionPage(Lesson[Result]):
    """Everything that can be asked of one distribution. Subclasses say which one."""

    parameters: Parameters
    section = "distributions"
    checkable = {
        "probability": A_PROBABILITY,
        "icdf": "quantile",
        "cdf": "P(X ≤ x)",
        "pdf": "density or mass",
        "sf": "P(X > x)",
        "mean": Checkable("mean", unless_typed=True),
        "variance": Checkable("variance", unless_typed=True),
        "sd": Checkable("standard deviation", unless_typed=True),
        "median": Checkable("median", unless_typed=True),
        "skewness": Checkable("skewness", unless_typed=True),
        "excess_kurtosis": "excess kurtosis",
        "vs_probability": "vs probability",
        "vs_probability_corrected": "vs probability corrected",
    }

    def described(self, distribution: Distribution, inputs: Inputs) -> Prose:
        """What stands beside the answer."""
        return self.parameters.described(distribution, inputs)

    @property
    def card_query(self) -> QueryText:
        return {**self.examples[0].query, "at": "", "draws": ""}

    def form(self, query: Query) -> Sequence[Group]:
        fields = self.parameters.fields(query)
        try:
            current = self.parameters.read(query)
        except InputError:
            current = None
        units = tuple(each.unit(query) for each in fields if isinstance(each, NumberField))
        builder = event_builder(_EVENT.text(query), current)
        events = Group("Probability", [replace(_EVENT, units=units), builder])
        return Group("Parameters", fields), events, _LISTS, second_curve(query, current), SAMPLE

    def act(self, action: str, query: Query) -> Query:
        switched = self.parameters.switched(action, query) or SECOND.switched(action, query)
        return switched or super().act(action, query)

    def solve(self, inputs: Inputs) -> Calculation[Result]:
        distribution = yield from self.parameters.build(inputs)
        questions = Questions(
            read_event(inputs["event"], "event", distribution) if inputs["event"] else None,
            inputs["at"] or (),
            inputs["probs"] or (),
            inputs["draws"] or 0,
            inputs["seed"],
        )
        summary = yield from summarise(distribution, questions)
        return Result(summary, (yield from solve_second(distribution, questions.event, inputs)))

    def answer(self, result: Result) -> Mapping[str, Value]:
        summary, asked = result.summary, result.summary.questions
        answer = {
            key: getattr(summary.distribution, key) for key in ("parameters", "support", *_MOMENTS)
        }
        if asked.event:
            answer["probability"] = summary.probability
        if asked.at:
            answer["at"] = list(map(float, asked.at))
            answer |= {function: summary.values[function] for function in FUNCTIONS}
        if asked.probs:
            answer |= {"probs": list(map(float, asked.probs)), "icdf": summary.quantiles}
        if asked.draws:
            answer |= {"sample": summary.sample, "seed": asked.seed}
        if second := result.second:
            answer |= {"vs_parameters": second.distribution.parameters, **second.probabilities}
        return answer

    def more_checkable(
        self, result: Result, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        more: dict[str, tuple[Checkable, Value]] = {}
        for key, (function, x) in _areas(result.summary).items():
            side, at = "below" if function == "cdf" else "above", as_float(x)
            area = getattr(result.summary.distribution, function)(at)
            more[key] = Checkable(f"probability {side} {at:.6g}", in_menu=False), area
        distribution = result.summary.distribution
        if (asked := result.summary.questions.event) and inputs["mine"]:
            said: Checkable = Entries("z-score", symbols=["z"], any_order=True, in_menu=False)
            more["z_scores"] = said, slips.z_scores(distribution, asked)
        for n, (name, event) in enumerate(_named_events(inputs["mine"], distribution).items(), 1):
            said = Checkable(name, may_be_undefined=True, in_menu=False)
            more[f"event-{n}"] = said, answer_of(probability(distribution, event))
        return more

    def slips(self, key: str, result: Result, inputs: Inputs) -> Iterator[Alternative]:
        distribution, asked = result.summary.distribution, result.summary.questions
        given = self.parameters.given(inputs)
        if key == "probability" and asked.event:
            yield from slips.event_slips(distribution, given, asked.event)
            yield from slips.approximations(distribution, asked.event)
        elif key.startswith("event-"):
            events = list(_named_events(inputs["mine"], distribution).values())
            event = events[int(key.removeprefix("event-")) - 1]
            yield from slips.event_slips(distribution, given, event)
            yield from slips.approximations(distribution, event)
        elif key == "icdf":
            yield from slips.quantile_slips(distribution, given, asked.probs[0])
        elif key in FUNCTIONS:
            yield from slips.function_slips(distribution, given, key, asked.at[0])
        elif area := _areas(result.summary).get(key):
            yield from slips.function_slips(distribution, given, *area)
        elif key in _MOMENTS:
            yield from slips.parameter_slips(distribution, given, attrgetter(key), "moments")
            yield from slips.moment_slips(distribution, key)

    def _leftovers(self, distribution: Distribution, query: Query) -> set[str]:
        """The fields that still hold an example's question, though its parameters have gone."""
        left, fitting = set[str](), set[str]()
        for example in (as_query(each.query) for each in self.examples):
            if same := {key for key in _QUESTIONS if query.get(key) == example.get(key, [""])}:
                is_unchanged = self.parameters.read(example).parameters == distribution.parameters
                (fitting if is_unchanged else left).update(same)
        return left - fitting

    def show(self, result: Result, inputs: Inputs, query: Query) -> Iterator[Block]:
        summary, distribution = result.summary, result.summary.distribution
        leftovers, meaning = (
            self._leftovers(distribution, query),
            self.described(distribution, inputs),
        )
        density, *others = _charts(result, inputs["event"] or "", leftovers)
        if isinstance(density, Chart) and (far := off_chart(density, _shades(summary), ())):
            hint = _OFF_CHART + _LEFT_OVER * ("event" in leftovers)
            meaning = Prose(f"{hint} {meaning.text}", **meaning.values, off_chart=far[:_MOST_FAR])
        yield from (Answer(_headlines(summary), meaning), density, *others)
        yield from _listings(summary)
        if result.second and result.second.probabilities:
            yield result.second.listing(summary.probability)
        yield Steps()
        if summary.questions.draws:
            yield Heading("A random sample")
            yield histogram_chart(
                summary.sample,
                curves={"Theory": distribution},
                spacing=distribution.discrete,
                span=plot_range.central_range(distribution),
            )
            yield _sample_listing(summary)
        yield Heading("About this distribution")
        yield from _facts(distribution)
        yield Heading("The same in code")
        yield Code(code_snippets(distribution, summary.questions))


def _named_events(mine: str | None, distribution: Distribution) -> dict[str, Event]:
    """Those that the reader's answer is about, as in P(X ≤ 2) = 0.32. The page's may be another."""
    events = {}
    for name in re.findall(r"Pr?\([^()]*\b[Xx]\b[^()]*\)(?= ?[=≈])", mine or "")[:4]:
        with suppress(InputError):
            events[name] = read_event(name, "mine", distribution)
    return events


def _areas(summary: Summary) -> dict[str, tuple[str, Fraction]]:
    event = summary.questions.event
    found = slips.areas_looked_up(summary.distribution, event) if event else ()
    return {f"area_{number}": each for number, each in enumerate(found, 1)}


def _headlines(result: Summary) -> list[Formula]:
    distribution, asked = result.distribution, result.questions
    formulas = [Formula.chain(asked.event.formula, result.probability)] if asked.event else []
    if len(asked.probs) == 1:
        formulas.append(Formula("F^{-1}($q) = $x", q=asked.probs[0], x=result.quantiles[0]))
    if len(asked.at) == 1:
        values = [
            Formula.chain(function_at(distribution, name, asked.at[0]), value)
            for name, (value,) in result.values.items()
        ]
        formulas.append(Formula.join(r"\qquad", values))
    moments = r"\mathrm{E}(X) = $mean \qquad \mathrm{Var}(X) = $variance"
    return formulas or [Formula(moments, mean=distribution.mean, variance=distribution.variance)]


def _shades(summary: Summary) -> list[Shade]:
    shades = []
    if event := summary.questions.event:
        if event.given is not None:
            shades.append(Shade(event.given, "Condition", Colour.BLUE, 0.25))
        shades.append(Shade(event.region & event.given if event.given else event.region, "Event"))
    return shades


def _charts(result: Result, event_text: str, leftovers: set[str]) -> Iterator[Chart | Prose]:
    summary, second = result.summary, result.second
    asked = summary.questions
    bounds = simple_shape(event_text, summary.distribution)[1]
    drawn = {summary.distribution.title: summary.distribution}
    if second:
        drawn[f"{second.distribution.title} (second)"] = second.distribution
    return distribution_charts(
        drawn,
        _shades(summary),
        list(map(float, asked.at)),
        list(zip(summary.quantiles, map(float, asked.probs), strict=True)),
        [Handle(float(x), field) for x, field in zip(bounds, BOUND_FIELDS, strict=False)],
        leftovers,
    )


def _listings(result: Summary) -> Iterator[Listing]:
    asked = result.questions
    if asked.at:
        height = "P(X = x)" if result.distribution.discrete else "Density"
        rows = list(zip(asked.at, *result.values.values(), strict=True))
        table = Table(["x", height, "P(X ≤ x)", "P(X > x)"], rows)
        yield Listing("values", "At your values", table, narrow=bool(asked.probs))
    if asked.probs:
        rows = list(zip(asked.probs, result.quantiles, strict=True))
        yield Listing("quantiles", "Quantiles", Table(["Probability", "x"], rows), narrow=True)


def _sample_listing(result: Summary) -> Listing:
    distribution, sample = result.distribution, result.sample
    theory = (distribution.mean, distribution.sd, distribution.median)
    names = "Mean", "Standard deviation", "Median"
    rows = zip(names, sample_statistics(sample), theory, strict=True)
    note = Prose(
        "Seed $seed gives these $count draws, which begin $first. The CSV holds them all.",
        seed=result.questions.seed,
        count=len(sample),
        first=sample[:_DRAWS_LISTED].tolist(),
    )
    summary = Table(["", "Sample", "Theory"], list(rows))
    return Listing(
        "sample", "The draws", summary, note, Table(["x"], sample[:, None].tolist()), narrow=True
    )


def _facts(distribution: Distribution) -> Iterator[Block]:
    formulas, symbolic = distribution.formulas, partial(symbolic_formula, distribution)

    def moment(template: str, value: Value) -> Value:
        return Formula.chain(symbolic(template), value) if template else value

    facts = {
        "Notation": Formula(r"X \sim $name", name=symbolic(formulas.notation)),
        "Support": symbolic(formulas.support),
        "Probability" if distribution.discrete else "Density": definition(distribution, "pdf"),
        "Cumulative": definition(distribution, "cdf"),
        "Mean": moment(formulas.mean, distribution.mean),
        "Variance": moment(formulas.variance, distribution.variance),
        "Standard deviation": distribution.sd,
        "Median": distribution.median,
        "Skewness": distribution.skewness,
        "Excess kurtosis": distribution.excess_kurtosis,
    }
    yield Facts(list(facts.items()))
    if notes := f"{formulas.glossary} {distribution.moment_note}".strip():
        yield Prose("$notes", notes=notes)
    related = [
        (Link(distributions.get(slug).title, f"/distributions/{slug}"), reason)
        for slug, reason in distribution.related.items()
    ]
    yield from (Heading("Related distributions"), Facts(related))
