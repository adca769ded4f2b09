"""Everything that can be asked of a distribution at once, with its working."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mathcore.distributions import Distribution
from mathcore.events.event_probability import REASONS, probability, term_step
from mathcore.events.interval_probability import Function, Term, evaluate, quantile
from mathcore.events.notation import numeric_formula, symbolic_formula
from mathcore.events.parsing import Event
from mathcore.numerics.arrays import Array
from mathcore.worked import Calculation, Formula, Step, Value, calculation, short_repr

FUNCTIONS: tuple[Function, ...] = ("pdf", "cdf", "sf")


@dataclass(frozen=True)
class Questions:
    event: Event | None = None
    at: Sequence[Fraction] = ()
    probs: Sequence[Fraction] = ()
    draws: int = 0
    seed: int = 1


@short_repr("probability", "values", "quantiles")
@dataclass(frozen=True)
class Summary:
    distribution: Distribution
    questions: Questions
    probability: float | None
    values: dict[Function, list[float]]  # at `questions.at`
    quantiles: list[float]
    sample: Array


def build_distribution(family: type[Distribution], **given: Any) -> Calculation[Distribution]:
    """The distribution, with a step for each parameter given in another convention."""
    distribution = family(**given)
    params = {param.name: param for ways in family.conventions() for param in ways}
    symbols = {name: Formula(param.symbol) for name, param in params.items()}
    for alternative in family.alternatives:
        used, usual = alternative.param, params[alternative.replaces]
        if used.name in given:
            rule = Formula(alternative.latex, **symbols)
            numbers = Formula(alternative.latex, **distribution.parameters | given)
            chain = [symbols[usual.name], rule, numbers, distribution.parameters[usual.name]]
            yield Step(
                "Convert the parameter",
                "You gave “$used”. The formulas are written in terms of “$usual”.",
                "$chain",
                {"used": used.label, "usual": usual.label, "chain": Formula.chain(*chain)},
            )
    return distribution


@calculation
def summarise(distribution: Distribution, questions: Questions) -> Calculation[Summary]:
    chance = (yield from probability(distribution, questions.event)) if questions.event else None
    values = {name: evaluate(distribution, name, questions.at) for name in FUNCTIONS}
    yield from _value_steps(distribution, questions.at, values)
    quantiles = [quantile(distribution, level) for level in questions.probs]
    if quantiles:
        yield _quantile_step(distribution, questions.probs[0], quantiles[0])
    yield _moment_step(distribution)
    sample = distribution.sample(questions.draws, questions.seed)
    return Summary(distribution, questions, chance, values, quantiles, sample)


def _value_steps(
    distribution: Distribution, at: Sequence[Fraction], values: dict[Function, list[float]]
) -> Iterator[Step]:
    low, high = distribution.support
    for x, density in zip(at, values["pdf"], strict=True):
        if (low <= x <= high and x.denominator == 1) if distribution.discrete else low < x < high:
            name, text = "density", "A density is the height of the curve, not a probability."
            if distribution.discrete:
                name, text = "probability", REASONS["pdf"]
            text += " The other rows of the table are found in the same way." * (len(at) > 1)
            yield term_step(distribution, Term("pdf", x, density), f"The {name} at $x", text)
            return


def _quantile_step(distribution: Distribution, level: Fraction, x: float) -> Step:
    values: dict[str, Value] = {"q": level, "x": x}
    text = "The quantile is the x with probability $q to its left, so solve F(x) = $q."
    if level in (0, 1):
        text, latex = "At 0 and 1 the quantile is an end of the support.", "x = $x"
    elif distribution.discrete:
        before, after = evaluate(distribution, "cdf", [x - 1, x])
        text = "The quantile is the smallest x at which F(x) reaches $q, which here is $x."
        latex = r"F($previous) = $before < $q \qquad F($x) = $after \ge $q"
        values |= {"previous": x - 1, "before": before, "after": after}
    elif template := distribution.formulas.icdf:
        latex = "x = $rule = $numbers = $x"
        values["rule"] = symbolic_formula(distribution, template)
        values["numbers"] = numeric_formula(distribution, template, q=level)
    else:
        text += " No formula gives it; it is found numerically."
        latex = "x = F^{-1}($q) = $x"
    return Step("The $q quantile", text, latex, values, key="quantile")


def _moment_step(distribution: Distribution) -> Step:
    def chain(name: str, template: str, value: Value) -> Formula:
        rule = [symbolic_formula(distribution, template), numeric_formula(distribution, template)]
        return Formula.chain(Formula(name), *(rule if template else ()), value)

    formulas = distribution.formulas
    text = "The mean is the balance point; the variance is the mean squared distance from it."
    return Step(
        "The mean and variance",
        f"{text} {distribution.moment_note}".strip(),
        r"$mean \qquad $variance",
        {
            "mean": chain(r"\mathrm{E}(X)", formulas.mean, distribution.mean),
            "variance": chain(r"\mathrm{Var}(X)", formulas.variance, distribution.variance),
        },
        key="moments",
    )
