"""Bayes' rule: for a test result, for a list of hypotheses, and for an unknown proportion."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from mathcore.answer_check import Alternative
from mathcore.errors import InputError, quoted
from mathcore.formatting.text import plain_text
from mathcore.params import PROBABILITY
from mathcore.prediction import bayes, beta_posterior
from mathcore.prediction.bayes import MAX_HYPOTHESES, MAX_OBSERVATIONS, Belief
from mathcore.prediction.beta_posterior import COUNT, MAX_BATCHES, Proportion
from mathcore.reading.values.spellings import places_of
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable, Entries, Interval
from webapp.lessons.curriculum import Course, Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.fields.matrix import MatrixField
from webapp.lessons.fields.typed_data import DataField, NamesField, NumbersField
from webapp.lessons.lesson import Example, attributes
from webapp.lessons.menu import Choice, Menu
from webapp.pages.prediction import bayes_charts as charts
from webapp.pages.prediction.leftovers import without_leftovers
from webapp.render.links import distribution_link

_RESULTS = {"+": True, "positive": True, "-": False, "−": False, "negative": False}


class Bayes(Menu):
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
    synonyms = (
        "Bayes, Bayesian, Bayes theorem, Bayes formula, Bayes law, prior, posterior, conditional "
        "probability, update a belief"
    )
    courses = {Course.PROBABILITY: 20}
    field = ChoiceField("model", "Reason about", default="hypotheses")


class BeliefUpdate(Choice[Belief]):
    menu = Bayes
    checkable = {
        "probability": Checkable("posterior probability", may_be_undefined=True),
        "posterior": Entries("posterior", entry="posterior of “{}”", names="hypotheses"),
        "evidence": "probability of the evidence",
    }

    def evidence_name(self, inputs: Inputs) -> str:
        return "evidence"

    def notation(self, result: Belief, inputs: Inputs) -> tuple[list[list[str]], list[str]]:
        """What a reader may call each hypothesis, and the evidence."""
        letters = [x for x in ("E", "D", "evidence", "data") if x not in result.hypotheses]
        return [[name] for name in result.hypotheses], letters

    def more_checkable(
        self, result: Belief, inputs: Inputs
    ) -> Mapping[str, tuple[Checkable, Value]]:
        hypotheses, seen = self.notation(result, inputs)
        after = [[f"P({h}|{e})" for h in names for e in seen] for names in hypotheses]
        before = [[f"P({h})" for h in names] for names in hypotheses]
        posterior = self.checkable["posterior"]
        assert isinstance(posterior, Entries)
        prior = Entries("prior", names="hypotheses", in_menu=False, entry_symbols=lambda _: before)
        evidence = Checkable("probability of the evidence", symbols=[f"P({e})" for e in seen])
        return {
            "posterior": (replace(posterior, entry_symbols=lambda _: after), result.posterior),
            "evidence": (evidence, result.evidence),
            "prior": (prior, result.prior),
        }

    def answer(self, result: Belief) -> Mapping[str, Value]:
        chance = result.posterior and result.posterior[result.place]
        keys = "hypotheses", "prior", "joint", "evidence", "posterior"
        return {"probability": chance} | attributes(result, *keys)

    def slips(self, key: str, result: Belief, inputs: Inputs) -> Iterable[Alternative]:
        places = {f"posterior:{name}": place for place, name in enumerate(result.hypotheses)}
        place = result.place if key == "probability" else places.get(key)
        return () if place is None else result.slips(place)

    def show(self, result: Belief, inputs: Inputs, query: Query) -> Iterator[Block]:
        seen = self.evidence_name(inputs)
        yield _headline(result, seen)
        yield from charts.belief_charts(result, seen)
        after = result.posterior or [None] * len(result.prior)
        rows = list(zip(result.hypotheses, result.prior, result.joint, after, strict=True))
        columns = ["Hypothesis", "Prior", "Prior × likelihood", "Posterior"]
        total = ["Total", 1, result.evidence, 1 if result.posterior else None]
        yield Listing("posterior", "Every hypothesis", Table(columns, rows, total))
        yield Steps(draw=lambda belief: [charts.shift(belief)])


class Diagnosis(BeliefUpdate):
    value, label, position = "test", "A test result", 10
    title = "Bayes’ rule for a test result"
    summary = "What does a positive or a negative result mean?"
    synonyms = (
        "base rate, false positive, false negative, sensitivity, specificity, predictive value, "
        "PPV, NPV, screening, medical test, drug test, diagnosis, diagnostic test, disease, "
        "prevalence, tests positive, positive result, cancer"
    )
    examples = (
        Example("A positive screening test", {}),
        Example("A second test", {"results": "positive, positive"}),
    )
    fields = (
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
    )
    groups = (Group("", fields),)

    def slips(self, key: str, result: Belief, inputs: Inputs) -> Iterable[Alternative]:
        yield from super().slips(key, result, inputs)
        if key == "probability" and result.posterior:
            yield bayes.complement(result, _results(inputs["results"]))

    def solve(self, inputs: Inputs) -> Calculation[Belief]:
        rates = {key: inputs[key] for key in ("prevalence", "sensitivity", "specificity")}
        return bayes.diagnose(**rates, results=_results(inputs["results"]))

    def evidence_name(self, inputs: Inputs) -> str:
        first, *more = _results(inputs["results"])
        return "evidence" if more else "positive" if first else "negative"

    def notation(self, result: Belief, inputs: Inputs) -> tuple[list[list[str]], list[str]]:
        has, lacks = result.hypotheses
        name = self.evidence_name(inputs)
        signs = {"positive": ["+", "pos", "T+"], "negative": ["-", "neg", "T-"]}.get(name, [])
        return [[has, "D", "disease"], [lacks, "not D", "D'", "no disease"]], [name, "E", *signs]


class RivalHypotheses(BeliefUpdate):
    value, label, position = "hypotheses", "Rival hypotheses", 20
    title = "Bayes’ rule for rival hypotheses"
    summary = "Which of several explanations is likeliest, given what was seen?"
    synonyms = (
        "total probability, law of total probability, which machine, which urn, came from, Monty "
        "Hall, suppliers"
    )
    checkable = {
        **BeliefUpdate.checkable,
        "posterior": Entries(
            "posterior", entry="posterior of “{}”", names="hypotheses", headline="probability"
        ),
    }
    examples = (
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
    )
    fields = (
        NamesField("hypotheses", "Hypotheses", optional=True, hint="Names, split by commas."),
        NumbersField(
            "prior",
            "Prior",
            domain=PROBABILITY,
            default="1/2, 1/2",
            most=MAX_HYPOTHESES,
            hint="The chance of each beforehand. They sum to 1.",
        ),
        MatrixField(
            "likelihood",
            "Likelihood",
            3,
            labelled=True,
            default="3/4, 1/2",
            size=f"{MAX_OBSERVATIONS} observations by {MAX_HYPOTHESES} hypotheses",
            hint="The chance of what was seen, under each hypothesis. Give a line for each "
            "independent observation.",
        ),
    )
    groups = (Group("", fields),)

    def solve(self, inputs: Inputs) -> Calculation[Belief]:
        # Labels name the hypotheses and pair them up. A column of likelihoods is one observation.
        prior, typed = inputs["prior"], inputs["likelihood"]
        likelihood, labels = typed.matrix, typed.column_labels
        own = len(prior), prior.labels or labels
        inputs = yield from without_leftovers(self.examples, inputs, "hypotheses", *own)
        names = inputs["hypotheses"]
        names_rows = typed.row_labels and set(typed.row_labels) == set(names or prior.labels)
        if names_rows or likelihood.shape == (len(prior), 1):
            likelihood, labels = likelihood.T, typed.row_labels
        names = names or prior.labels or labels
        rows = likelihood.array[:, places_of(names, labels, "likelihood")] if labels else likelihood
        return (yield from bayes.update_belief(prior.in_order(names, "prior"), rows, names or None))


class UnknownChance(Choice[Proportion]):
    menu = Bayes
    value, label, position = "proportion", "An unknown chance", 30
    title = "Bayes’ rule for an unknown chance"
    summary = "What do successes and failures say about the chance of success?"
    synonyms = (
        "beta prior, conjugate prior, credible interval, Bayesian proportion, Bayesian inference, "
        "posterior distribution"
    )
    checkable = {
        "mean": "mean",
        "sd": "standard deviation",
        "interval": Interval("credible interval"),
    }
    examples = (
        Example(
            "Is the coin fair?", {"a": "2", "b": "2", "successes": "7, 13", "trials": "10, 20"}
        ),
    )
    hint = "One number, or one for each batch."
    fields = (
        NumberField.of(beta_posterior.PRIOR_A),
        NumberField.of(beta_posterior.PRIOR_B),
        NumbersField(
            "successes", "Successes seen", COUNT, shares=True, default="7", most=MAX_BATCHES
        ),
        NumbersField("trials", "Out of", COUNT, default="10", most=MAX_BATCHES, hint=hint),
        NumberField.of(beta_posterior.LEVEL),
        NumberField.of(beta_posterior.FUTURE, hint="Up to 1,000."),
    )
    groups = (Group("", fields),)

    def solve(self, inputs: Inputs) -> Calculation[Proportion]:
        given = {field.name: inputs[field.name] for field in self.fields}
        given["successes"] = given["successes"].of(given["trials"], "successes")
        return beta_posterior.beta_binomial.worked(**given)

    def answer(self, result: Proportion) -> Mapping[str, Value]:
        spread = {"sd": result.posterior.sd, "interval": result.interval}
        return {**result.posterior.parameters, "mean": result.mean, **spread}

    def show(self, result: Proportion, inputs: Inputs, query: Query) -> Iterator[Block]:
        low, high = result.interval
        beta = Formula(r"\theta \sim \operatorname{Beta}($a, $b)", **result.posterior.parameters)
        text = (
            "The chance of success θ is now estimated as $mean. With probability $level it lies "
            "between $low and $high."
        )
        meaning = Prose(text, mean=result.mean, level=inputs["level"], low=low, high=high)
        yield Answer([beta], meaning)
        yield charts.densities(result.prior, result.posterior, result.interval)
        yield charts.prediction(result, inputs["future"])
        onward = [
            distribution_link("The chance that θ is above 0.5", result.posterior, event="X > 0.5"),
            distribution_link("Ask about the trials to come", result.predictive),
        ]
        yield Links("Go on", onward)
        yield Steps(draw=lambda pair: [charts.densities(*pair)])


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
    text = (
        "Out of $crowd cases, expect $matching to give this evidence. Of those, $some fall under "
        "“$name”. So its chance goes from $prior to $p."
    )
    values = {"name": name, "some": cases.showing[place], "prior": belief.prior[place], "p": chance}
    headline = Formula(r"P($name \mid $seen) = $p", name=name, seen=seen, p=value)
    return Answer([headline], Prose(text, **values, crowd=cases.crowd, matching=cases.matching))
