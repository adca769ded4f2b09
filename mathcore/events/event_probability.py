"""The probability of an event, worked: formula, substitution and value."""

from collections.abc import Iterator, Mapping, Sequence

from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.distributions.base import check_distribution
from mathcore.errors import InputError
from mathcore.events import interval_probability as intervals
from mathcore.events.interval_probability import IntervalProbability, Term, interval_probabilities
from mathcore.events.notation import definition, function_at, inequality, substitution
from mathcore.events.parsing import Event, read_event
from mathcore.worked import Calculation, Formula, Step, TailArea, calculation

_MOST_TERMS_SHOWN = 12
_TITLES = {
    "pdf": "The probability of exactly $x",
    "cdf": "The probability up to $x",
    "sf": "The probability above $x",
}
REASONS = {
    "pdf": "Put the numbers into the probability function.",
    "cdf": "Put the numbers into the cumulative distribution function.",
    "sf": "This equals 1 − F($x), but is computed directly so that a small tail keeps its digits.",
}


@calculation
def probability(distribution: Distribution, event: Event | str) -> Calculation[float | None]:
    """The probability of an `event` under a `distribution`; None if its condition cannot happen.

    >>> probability(distributions.Uniform(0, 4), "X > 3 given X > 2").answer
    0.5
    """
    check_distribution(distribution)
    event = (event if isinstance(event, Event) else read_event(event)).about(distribution)
    yield from event.working
    if event.given is None:
        parts = interval_probabilities(distribution, event.region)
        return (yield from _unconditional(distribution, parts, event.formula))
    joint = interval_probabilities(distribution, event.region & event.given)
    condition = interval_probabilities(distribution, event.given)
    yield Step(
        "Use the definition of conditional probability",
        "Only outcomes that meet the condition count. Of their probability, find the share that "
        "also lies in the event.",
        r"$event = \frac{$joint}{$condition}",
        {"event": event.formula, "joint": _name(distribution, joint)}
        | {"condition": _name(distribution, condition)},
        key="conditional",
    )
    bottom = yield from _unconditional(distribution, condition, Formula(r"P(\text{condition})"))
    if intervals.probability_ratio(0, bottom) is None:
        text = "The condition has probability 0, and dividing by 0 is undefined."
        yield Step("There is no answer", text, outcome="undefined")
        return None
    top = yield from _unconditional(distribution, joint, Formula(r"P(\text{both})"))
    return (yield from divide(event.formula, top, bottom))


def divide(name: Formula, top: float, bottom: float) -> Calculation[float | None]:
    """The last step of a conditional probability."""
    value = intervals.probability_ratio(top, bottom)
    yield Step(
        "Divide",
        "The probability of both, over the probability of the condition.",
        r"$event = \frac{$top}{$bottom} = $value",
        {"event": name, "top": top, "bottom": bottom, "value": value},
        outcome="undefined" * (value is None),
    )
    return value


def tail_area(family: str, parameters: Mapping[str, float], event: str) -> TailArea:
    """A p-value: the probability of a typed `event` under a `family` with these `parameters`.

    >>> round(tail_area("t", {"df": 10}, "|X| > 2.228").probability, 3)
    0.05
    """
    if not isinstance(parameters, Mapping):
        raise InputError("parameters", 'Give them by name, such as {"df": 10}.')
    null, tail = distributions.get(family)(**parameters), read_event(event)
    if tail.given is not None:
        raise InputError("event", "A tail area has no condition. Use `probability` for that.")
    return TailArea(intervals.region_probability(null, tail.region), null, event)


def _name(distribution: Distribution, parts: Sequence[IntervalProbability]) -> Formula:
    names = [Formula("P($part)", part=inequality(distribution, part.interval)) for part in parts]
    return Formula.join("+", names or [0])


def _unconditional(
    distribution: Distribution, parts: list[IntervalProbability], name: Formula
) -> Calculation[float]:
    value = intervals.total_probability(parts)
    terms = list(dict.fromkeys(term for part in parts for term in part.terms))
    if not terms:
        yield _trivial(parts, name, value)
        return value
    plan = Formula.join("+", [_combination(distribution, part, numbers=False) for part in parts])
    sides = [name, _name(distribution, parts), plan]
    if [term.function for term in terms] == ["sf"]:
        sides.append(Formula("1 - F($x)", x=terms[0].x))
    text, chain = _restating(distribution, parts), Formula.chain(*sides)
    yield Step("Say what is needed", text, "$chain", {"chain": chain}, key="plan")
    explained: set[str] = set()
    for term in terms[:_MOST_TERMS_SHOWN]:
        reason = f"{REASONS[term.function]} {distribution.formulas.glossary}".strip()
        text = "" if term.function in explained else reason
        yield term_step(distribution, term, _TITLES[term.function], text, "formula")
        explained.add(term.function)
    if len(terms) > 1 or len(parts) > 1:
        numbers = Formula.join("+", [_combination(distribution, p, numbers=True) for p in parts])
        text = "Combine the values found above."
        if any(part.direct for part in parts):
            source = "adding the bars" if distribution.discrete else "integrating the density"
            text = f"The values above nearly cancel, so the result comes from {source} instead."
        values = {"name": name, "numbers": numbers, "value": value}
        yield Step("Put it together", text, "$name = $numbers = $value", values)
    if distribution.discrete:
        yield from _term_by_term(distribution, parts, name, value)
    return value


def _trivial(parts: Sequence[IntervalProbability], name: Formula, value: float) -> Step:
    if value:
        text = "Every value that X can take lies in this event, so it is certain."
    elif parts:
        text = (
            "A single point has no area under a density, so its probability is 0. The density "
            "there is not a probability."
        )
    else:
        text = "No value that X can take lies in this event, so it is impossible."
    return Step("No calculation is needed", text, "$name = $value", {"name": name, "value": value})


def _restating(distribution: Distribution, parts: Sequence[IntervalProbability]) -> str:
    if distribution.discrete:
        text = "X takes whole values, so it matters whether each end is included."
    else:
        text = "The probability is an area under the density, so < and ≤ give the same answer."
    if len(parts) > 1:
        text += " The event has separate pieces, whose probabilities add."
    if any(term.function != "pdf" for part in parts for term in part.terms):
        text += " F(x) is the probability that X is at most x."
    return text


def _combination(distribution: Distribution, part: IntervalProbability, numbers: bool) -> Formula:
    if numbers and part.direct:
        low, high = part.interval
        if distribution.discrete:
            return Formula(r"\sum_{x=$a}^{$b} P(X = x)", a=low.at + 1, b=high.at)
        return Formula(r"\int_{$a}^{$b} f(x) \, dx", a=low.at, b=high.at)
    terms = [t.value if numbers else function_at(distribution, t.function, t.x) for t in part.terms]
    return Formula.join("-", terms or [0])


def term_step(distribution: Distribution, term: Term, title: str, text: str, key: str = "") -> Step:
    """A formula with the numbers in it. With no `text`, it has been explained before."""
    rule, numbers = definition(distribution, term.function), substitution(distribution, term)
    latex = r"$rule \qquad " * bool(text) + "$numbers"
    values = {"x": term.x, "rule": rule, "numbers": numbers}
    return Step(title, text or "The same formula again.", latex, values, key=key)


def _term_by_term(
    distribution: Distribution, parts: Sequence[IntervalProbability], name: Formula, value: float
) -> Iterator[Step]:
    ends = [intervals.integer_ends(distribution, part.interval) for part in parts]
    if not 1 < sum(last - first + 1 for first, last in ends) <= _MOST_TERMS_SHOWN:
        return
    xs = [x for first, last in ends for x in range(int(first), int(last) + 1)]
    terms = Formula.join("+", intervals.evaluate(distribution, "pdf", xs))
    yield Step(
        "Check by adding the bars",
        "The event holds just the values $xs. Their probabilities add up to the same answer.",
        "$name = $terms = $value",
        {"xs": xs, "name": name, "terms": terms, "value": value},
    )
