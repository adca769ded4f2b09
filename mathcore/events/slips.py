"""Common slips with distributions, each found by rerunning the calculation the wrong way."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from typing import Any

from mathcore import distributions
from mathcore.answer_check import JOINT, REVERSED, UNCONDITIONAL, Slip, attempt
from mathcore.distributions import Distribution
from mathcore.events.comparison import continuity_corrected, needs_correction
from mathcore.events.interval_probability import (
    conditional_probability,
    quantile,
    region_probability,
    within_support,
)
from mathcore.events.parsing import Event
from mathcore.events.regions import END, START, Cut, Region
from mathcore.numerics.floats import as_float

Ask = Callable[[Distribution], float | None]

_MOST_BOUNDS = 4
N_FOR_DF = " That is n in place of n − 1."


def parameter_slips(
    distribution: Distribution, given: Mapping[str, Any], ask: Ask, step: str = ""
) -> Iterator[Slip]:
    """`given` holds the parameters in the conventions that the reader used."""

    def ask_with(changed: Mapping[str, Any]) -> float | None:
        return ask(type(distribution)(**changed))

    for ways in distribution.conventions():
        for used in (each for each in ways if each.name in given):
            rest, value = {k: x for k, x in given.items() if k != used.name}, given[used.name]
            labels = defaultdict(list)  # an exponential's scale is its mean, so they are one slip
            for other in (each for each in ways if each is not used):
                slip = attempt("", partial(ask_with, rest | {other.name: value}))
                labels[slip.value].append(other.label.lower())
            for wrong, names in labels.items():
                text = f"You took {float(value):.6g} as the {' or '.join(names)}, but it is the"
                yield Slip(f"{text} {used.label.lower()}.", wrong, step)
    for text, changed in _misreadings(type(distribution), given):
        yield attempt(text, partial(ask_with, changed), step)
    if distribution.slug == "t":
        text = "You used the normal distribution, where Student’s t is needed."
        yield Slip(text, ask(distributions.get("normal")()), step)


def _misreadings(
    family: type[Distribution], given: Mapping[str, Any]
) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for option in family.options:
        chosen = given.get(option.name, option.default)
        meant = option.choices[chosen].lower()
        for word, label in option.choices.items():
            if word != chosen:
                text = f"You counted {label.lower()}, but X counts {meant}."
                yield text, {**given, option.name: word}
    degrees = {name: value for name, value in given.items() if name.startswith("df")}
    for name, value in degrees.items():
        for change in (1, -1, 2, -2):
            text = f"You used {float(value + change):g} degrees of freedom, not {float(value):g}."
            text += N_FOR_DF * (change == 1 and len(degrees) == 1)
            yield text, {**given, name: value + change}
    if len(degrees) == 2:
        swapped = dict(zip(degrees, reversed(degrees.values()), strict=True))
        yield "You swapped the two degrees of freedom.", {**given, **swapped}
    if "p" in given:
        yield "You swapped success and failure, using 1 − p for p.", {**given, "p": 1 - given["p"]}


def event_slips(
    distribution: Distribution, given: Mapping[str, Any], event: Event
) -> Iterator[Slip]:
    for text, region in _other_regions(distribution, event.region):
        yield Slip(text, conditional_probability(distribution, region, event.given), "plan")
    ask = partial(conditional_probability, region=event.region, given=event.given)
    yield from parameter_slips(distribution, given, ask, "formula")
    if event.given:
        yield from _conditional_slips(distribution, event.region, event.given)
        return
    if len(within_support(distribution, event.region).bounds) == 1:
        text = "You doubled the tail, but this event has only one."
        yield Slip(text, 2 * region_probability(distribution, event.region), "plan")
    for bound in event.region.bounds[:_MOST_BOUNDS]:
        x = as_float(bound)
        text = f"That is the density at {x:.6g}: the height of the curve, not an area under it."
        if distribution.discrete:
            text = f"That is the probability of exactly {x:.6g}, not of the whole event."
        yield Slip(text, distribution.pdf(x), "formula")


def approximation_slips(distribution: Distribution, event: Event) -> Iterator[Slip]:
    for other in distribution.approximations().values() if distribution.discrete else ():
        text = f"You used the {other.title} approximation"
        plain = conditional_probability(other, event.region, event.given)
        yield Slip(f"{text}. The answer here is exact.", plain)
        if needs_correction(distribution, other) and not event.given:
            corrected = region_probability(other, continuity_corrected(event.region))
            yield Slip(f"{text}, with continuity correction. The answer here is exact.", corrected)


def _other_regions(distribution: Distribution, region: Region) -> Iterator[tuple[str, Region]]:
    yield "You took the wrong tail: that is the probability of the opposite event.", ~region
    parts = region.intervals
    if len(parts) == 2:
        for part in parts:
            yield "You took one tail, but this event has two.", Region(tuple(part))
    bounds = region.bounds[:_MOST_BOUNDS]
    if len(parts) == 1 and len(bounds) == 2:
        low, high = parts[0]
        yield "You forgot to subtract what lies below the interval.", Region((START, high))
        yield "You forgot to subtract what lies above the interval.", Region((low, END))
    if not distribution.discrete:
        return
    for bound in bounds:
        point, name = Region.where("=", bound), f"{as_float(bound):.15g}"
        if bound in region:
            text = f"You left {name} out, using < where the event has ≤ (or > for ≥)."
            yield text, region & ~point
        else:
            text = f"You included {name}, using ≤ where the event has < (or ≥ for >)."
            yield text, Region.union([region, point])
    flipped = region.moved(lambda cut: Cut(cut.at, cut.above != cut.finite))
    if len(bounds) == 2:
        yield "You mixed up < and ≤ at both ends.", flipped
    elif flipped.cuts:
        yield "You took the wrong tail, by turning the inequality round.", ~flipped
    else:
        for bound in bounds:
            text = "That is the cumulative probability, not that of the one value."
            yield text, Region.where("<=", bound)


def _conditional_slips(distribution: Distribution, event: Region, given: Region) -> Iterator[Slip]:
    yield Slip(REVERSED, conditional_probability(distribution, given, event), "conditional")
    yield Slip(JOINT, region_probability(distribution, event & given), "conditional")
    yield Slip(UNCONDITIONAL, region_probability(distribution, event), "conditional")


def quantile_slips(
    distribution: Distribution, given: Mapping[str, Any], level: Fraction
) -> Iterator[Slip]:
    tail, sign = (1 - level, -1) if level > 0.5 else (level, 1)
    levels = {
        "You took the wrong tail: that value has this probability to its right.": 1 - level,
        "You split the tail in two, as for a two-sided interval, but here there is one.": (
            level - sign * tail / 2
        ),
        "You put the area of two tails into one.": level + sign * tail,
    }
    for text, other in levels.items():
        yield Slip(text, quantile(distribution, other), "quantile")
    text = "You put the probability into F, where its inverse is needed."
    yield Slip(text, distribution.cdf(float(level)), "quantile")
    if distribution.discrete:
        text = "You stopped one short: the quantile is the first x at which F(x) reaches the level."
        yield Slip(text, quantile(distribution, level) - 1, "quantile")
    yield from parameter_slips(distribution, given, partial(quantile, level=level), "quantile")
