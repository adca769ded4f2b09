"""Bayes' rule: for a test result, for a list of hypotheses, and for an unknown proportion."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from mathcore.answer_check import Slip
from mathcore.errors import InputError, quoted
from mathcore.formatting.text import plain_text
from mathcore.params import PROBABILITY
from mathcore.prediction import bayes, proportion
from mathcore.prediction.bayes import MAX_HYPOTHESES, MAX_OBSERVATIONS, Belief
from mathcore.prediction.proportion import COUNT, MAX_BATCHES, Proportion
from mathcore.reading.lists import NumberList
from mathcore.reading.spellings import places_of
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.checkable import A_PROBABILITY, Entries
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import (
    ChoiceField,
    DataField,
    Field,
    Group,
    Inputs,
    NumberField,
    NumbersField,
    Query,
)
from webapp.lessons.fields.matrix import LabelledMatrix, MatrixField
from webapp.lessons.fields.typed_data import NamesField
from webapp.lessons.lesson import Example, Lesson
from webapp.pages.prediction import bayes_pictures as pictures
from webapp.render.links import distribution_link

_MODEL = ChoiceField(
    "model",
    "Reason about",
    {"hypotheses": "Rival hypotheses", "test": "A test result", "proportion": "An unknown chance"},
    default="hypotheses",
    reshapes=True,
)
_RESULTS = {"+": True, "positive": True, "-": False, "−": False, "negative": False}
_FIELDS: dict[str, list[Field]] = {
    "test": [
        NumberField.of(bayes.PREVALENCE),
        NumberField.of(
            bayes.SENSITIVITY, hint="The share of those who have it that test positive."
        ),
        NumberField.of(bayes.SPECIFICITY, hint="The share of the others that test negative."),
        DataField(
            "results",
            "Results",
            default="positive",
            hint=f"positive or negative, for each of up to {MAX_OBSERVATIONS} independent tests.",
        ),
    ],
    "hypotheses": [
        NamesField("hypotheses", "Hypotheses", optional=True, hint="Names, split by commas."),
        NumbersField(
            "prior",
            "Prior",
            domain=PROBABILITY,
            default="1/2, 1/2",
            hint=f"The chance of each beforehand, for up to {MAX_HYPOTHESES}. They sum to 1.",
        ),
        MatrixField(
            "likelihood",
            "Likelihood",
            3,
            labelled=True,
            default="3/4, 1/2",
            hint="The chance of what was seen, under each hypothesis. Give a line for each of "
            f"up to {MAX_OBSERVATIONS} independent observations.",
        ),
    ],
    "proportion": [
        NumberField.of(proportion.PRIOR_A),
        NumberField.of(proportion.PRIOR_B),
        NumbersField("successes", "Successes seen", domain=COUNT, shares=True, default="7"),
        NumbersField(
            "trials",
            "Out of",
            domain=COUNT,
            default="10",
            hint=f"One number, or a list of up to {MAX_BATCHES} batches.",
        ),
        NumberField.of(proportion.LEVEL),
        NumberField.of(proportion.FUTURE, hint="Up to 1000."),
    ],
}


class Bayes(Lesson[Belief | Proportion]):
    slug = "bayes"
    title = "Bayes’ rule"
    summary = "How evidence should change a belief, in probabilities and in counts of cases."
    intro = (
        "Start with how likely each explanation is: the prior. Ask how often each would give the "
        "evidence you saw: the likelihood. Bayes’ rule combines them into the posterior. It is "
        "easiest to see in a crowd of cases, keeping only those that match the evidence."
    )
    topic = Topic.PROBABILITY
    position = 10
    synonyms = "Bayes theorem, prior, posterior, base rate, false positive, sensitivity"
    courses = {Course.PROBABILITY: 20}
    checkable = {
        "mean": "mean",
        "probability": A_PROBABILITY,
        "posterior": Entries("posterior", names="hypotheses", headline="probability"),
        "evidence": "probability of the evidence",
        "sd": "standard deviation",
    }
    examples = (
        Example("A positive screening test", {"model": "test"}),
        Example("A second test", {"model": "test", "results": "positive, positive"}),
        Example(
            "Which machine made the dud?",
            {"hypotheses": "old, middle, new", "prior": "0.2, 0.3, 0.5"}
            | {"likelihood": "0.05, 0.03, 0.01"},
        ),
        Example(
            "Which die rolled 3, then 5?",
            {"hypotheses": "4 sides, 6 sides, 8 sides, 12 sides", "prior": "1/4, 1/4, 1/4, 1/4"}
            | {"likelihood": "1/4, 1/6, 1/8, 1/12\n0, 1/6, 1/8, 1/12"},
        ),
        Example(
            "Is the coin fair?",
            {"model": "proportion", "a": "2", "b": "2", "successes": "7, 13", "trials": "10, 20"},
        ),
    )

    def form(self, query: Query) -> Sequence[Group]:
        return [Group("", [_MODEL, *_FIELDS.get(_MODEL.text(query), _FIELDS["hypotheses"])])]

    def solve(self, inputs: Inputs) -> Calculation[Belief | Proportion]:
        given: dict[str, Any] = {
            field.name: inputs[field.name] for field in _FIELDS[inputs["model"]]
        }
        if inputs["model"] == "proportion":
            given["successes"] = given["successes"].of(given["trials"], "successes")
            return proportion.learn(**given)
        if inputs["model"] == "test":
            return bayes.diagnose(**given | {"results": _results(given["results"])})
        return _update(given["prior"], given["likelihood"], given["hypotheses"])

    def answer(self, result: Belief | Proportion) -> Mapping[str, Value]:
        if isinstance(result, Belief):
            chance = result.posterior and result.posterior[result.place]
            keys = "hypotheses", "prior", "joint", "evidence", "posterior"
            return {"probability": chance} | {key: getattr(result, key) for key in keys}
        spread = {"sd": result.posterior.sd, "interval": result.interval}
        return {**result.posterior.parameters, "mean": result.mean, **spread}

    def slips(self, key: str, result: Belief | Proportion, inputs: Inputs) -> Iterable[Slip]:
        return result.slips() if isinstance(result, Belief) and key == "probability" else ()

    def show(self, result: Belief | Proportion, inputs: Inputs, query: Query) -> Iterator[Block]:
        if isinstance(result, Proportion):
            yield from _proportion(result, inputs)
            return
        results = _results(inputs["results"]) if inputs["model"] == "test" else []
        seen = ("positive" if results[0] else "negative") if len(results) == 1 else "evidence"
        yield _headline(result, seen)
        yield from pictures.belief_charts(result, seen)
        after = result.posterior or [None] * len(result.prior)
        rows = list(zip(result.hypotheses, result.prior, result.joint, after, strict=True))
        columns = ["Hypothesis", "Prior", "Prior × likelihood", "Posterior"]
        total = ["Total", 1, result.evidence, 1 if result.posterior else None]
        yield Listing("posterior", "Every hypothesis", Table(columns, rows, total))
        yield Steps(draw=lambda belief: [pictures.shift(belief)])


def _update(
    prior: NumberList, typed: LabelledMatrix, names: Sequence[str] | None
) -> Calculation[Belief]:
    """Labels name the hypotheses and pair them up. A column of likelihoods is one observation."""
    likelihood, labels = typed.matrix, typed.column_labels
    is_a_column = likelihood.shape == (len(prior), 1)
    if is_a_column or (typed.row_labels and set(typed.row_labels) == set(names or prior.labels)):
        likelihood, labels = likelihood.T, typed.row_labels
    names = names or prior.labels or labels
    rows = likelihood.array[:, places_of(names, labels, "likelihood")] if labels else likelihood
    return bayes.update(prior.in_order(names, "prior"), rows, names or None)


def _results(text: str) -> list[bool]:
    words = re.findall(r"\w+|[^\s,;]", text.lower())
    if not 0 < len(words) <= MAX_OBSERVATIONS or set(words) - _RESULTS.keys():
        mend = f"Type positive or negative, up to {MAX_OBSERVATIONS} times."
        raise InputError("results", f"{quoted(text)} is not a list of results. {mend}")
    return [_RESULTS[word] for word in words]


def _headline(belief: Belief, seen: str) -> Answer:
    if not belief.posterior:
        text = "No hypothesis with any chance allows this evidence, so the posterior is undefined."
        return Answer([Formula(r"P(\text{evidence}) = 0")], Prose(text))
    place = belief.place
    name, chance, cases = belief.hypotheses[place], belief.posterior[place], belief.frequencies()
    value = chance
    if isinstance(chance, Fraction) and "/" in plain_text(chance, 6):
        value = Formula(r"$p \approx $decimal", p=chance, decimal=float(chance))
    return Answer(
        [Formula(r"P($name \mid $seen) = $p", name=name, seen=seen, p=value)],
        Prose(
            "Out of $crowd cases, expect $all to give this evidence. “$name” is true in $some of "
            "those. So its chance goes from $prior to $p.",
            crowd=cases.crowd,
            all=cases.matching,
            some=cases.showing[place],
            name=name,
            prior=belief.prior[place],
            p=chance,
        ),
    )


def _proportion(result: Proportion, inputs: Inputs) -> Iterator[Block]:
    low, high = result.interval
    yield Answer(
        [Formula(r"\theta \sim \operatorname{Beta}($a, $b)", **result.posterior.parameters)],
        Prose(
            "The chance of success θ is now estimated as $mean. With probability $level it lies "
            "between $low and $high.",
            mean=result.mean,
            level=inputs["level"],
            low=low,
            high=high,
        ),
    )
    yield pictures.densities(result.prior, result.posterior, result.interval)
    yield pictures.prediction(result, inputs["future"])
    onward = [
        distribution_link("The chance that θ is above 0.5", result.posterior, event="X > 0.5"),
        distribution_link("Ask about the trials to come", result.predictive),
    ]
    yield Links("Go on", onward)
    yield Steps(draw=lambda pair: [pictures.densities(*pair)])
