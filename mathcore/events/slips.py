"""Slips and conventions with distributions, each found by rerunning the calculation that way."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from operator import methodcaller
from typing import Any, NamedTuple

from mathcore import distributions
from mathcore.answer_check import (
    JOINT,
    REVERSED,
    UNCONDITIONAL,
    Alternative,
    Convention,
    Rounding,
    Slip,
    attempt,
)
from mathcore.distributions import Distribution, Normal
from mathcore.events.comparison import continuity_corrected, needs_correction
from mathcore.events.interval_probability import (
    conditional_probability,
    quantile,
    within_support,
)
from mathcore.events.parsing import Event
from mathcore.events.printed_tables import (
    LARGE_SAMPLE,
    LAST_FULL_ROW,
    table_degrees,
    table_probabilities,
    table_quantiles,
    two_for_z,
)
from mathcore.events.regions import END, START, Cut, Region
from mathcore.numerics.floats import as_float

Ask = Callable[[Distribution], float | None]

_MOST_BOUNDS = 4
_BELL_SHAPED = 2.5  # the least variance of a binomial that expects 5 successes and 5 failures
_LIKE_SPREADS = 1.12  # a ratio of variances, which allows a Poisson for p up to a tenth
N_FOR_DF = " That is n in place of n − 1."
_LEAST_TELLING = 0.01  # a smaller entry of a table has so few digits that it may match by chance


class _Misread(NamedTuple):
    """The event that a slip answers, and the multiple of its probability that it gives."""

    text: str
    region: Region
    given: Region | None
    step: str
    times: int = 1


def parameter_slips(
    distribution: Distribution, given: Mapping[str, Any], ask: Ask, step: str = ""
) -> Iterator[Alternative]:
    """`given` holds the parameters in the conventions that the reader used."""

    def ask_with(changed: Mapping[str, Any]) -> float | None:
        return ask(type(distribution)(**changed))

    degrees = {name: value for name, value in given.items() if name.startswith("df")}
    for text, rows in table_degrees(degrees):
        yield Rounding(text, attempt(text, partial(ask_with, {**given, **rows})).value, step)
    for option in distribution.options:
        chosen = given.get(option.name, option.default)
        # A reader who has changed the option has said what the question is.
        kind = Convention if chosen == option.default else Slip
        for word in option.choices.keys() - {chosen}:
            counted, meant = (option.choices[each].lower() for each in (word, chosen))
            text = f"You counted {counted}, as some books do. Here X counts {meant}."
            yield kind(
                text, attempt(text, partial(ask_with, {**given, option.name: word})).value, step
            )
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
    for text, changed in _misreadings(given, degrees):
        yield attempt(text, partial(ask_with, changed), step)
    if distribution.slug == "t":
        by_z = ask(distributions.get("normal")())
        if degrees["df"] >= LARGE_SAMPLE:
            yield Convention("For a large sample, many books use z in place of t.", by_z, step)
        else:
            yield Slip("You used the normal distribution, where Student’s t is needed.", by_z, step)


def _misreadings(
    given: Mapping[str, Any], degrees: dict[str, Any]
) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for name, value in degrees.items():
        # Among many degrees of freedom, one more matters less than rounding does.
        for change in (1, -1, 2, -2) if value <= LAST_FULL_ROW and not value % 1 else ():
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
) -> Iterator[Alternative]:
    yield from table_probabilities(distribution, event.region, event.given)
    misread = list(_misread_events(distribution, event))
    for text, region, condition, step, times in misread:
        value = conditional_probability(distribution, region, condition)
        yield Slip(text, None if value is None else times * value, step)
    ask = partial(conditional_probability, region=event.region, given=event.given)
    yield from parameter_slips(distribution, given, ask, "formula")
    if not event.given:
        yield from _not_areas(distribution, event.region)
    # A reader who works from a printed table makes the same slips with its figures.
    for text, region, condition, step, times in misread:
        for value in _looked_up(distribution, region, condition):
            yield Slip(text, times * value, step)
    if isinstance(distribution, Normal) or distribution.discrete:
        ways = parameter_slips(
            distribution,
            given,
            lambda x: next(_looked_up(x, event.region, event.given), None),
            "formula",
        )
        yield from (each for each in ways if isinstance(each, Slip))


def _looked_up(distribution: Distribution, region: Region, given: Region | None) -> Iterator[float]:
    values = (float(each.value or 0) for each in table_probabilities(distribution, region, given))
    return (value for value in values if value >= _LEAST_TELLING)


def _misread_events(distribution: Distribution, event: Event) -> Iterator[_Misread]:
    for text, region in _other_regions(distribution, event.region):
        yield _Misread(text, region, event.given, "plan")
    if event.given:
        yield _Misread(REVERSED, event.given, event.region, "conditional")
        yield _Misread(JOINT, event.region & event.given, None, "conditional")
        yield _Misread(UNCONDITIONAL, event.region, None, "conditional")
    elif len(within_support(distribution, event.region).bounds) == 1:
        text = "You doubled the tail, but this event has only one."
        yield _Misread(text, event.region, None, "plan", times=2)


def _not_areas(distribution: Distribution, region: Region) -> Iterator[Slip]:
    mean, sd = distribution.mean or 0, distribution.sd or 1
    for bound in region.bounds[:_MOST_BOUNDS]:
        x = as_float(bound)
        if isinstance(distribution, Normal) and (z := (x - mean) / sd) != x:
            text = f"That is z for {x:.6g}, which is right so far. Now look up its probability."
            yield Slip(text, z, "formula")
        text = f"That is the density at {x:.6g}: the height of the curve, not an area under it."
        if distribution.discrete:
            text = f"That is the probability of exactly {x:.6g}, not of the whole event."
        yield Slip(text, distribution.pdf(x), "formula")


def approximations(distribution: Distribution, event: Event) -> Iterator[Alternative]:
    """Each is a convention where the usual rules of thumb allow it, and a slip elsewhere."""
    for other in distribution.approximations().values() if distribution.discrete else ():
        variances = distribution.variance or 0, other.variance or 0
        fair = max(variances) <= _LIKE_SPREADS * min(variances)
        events = {"": (event.region, event.given)}
        if needs_correction(distribution, other):
            fair = variances[0] >= _BELL_SHAPED
            corrected = (
                continuity_corrected(event.region),
                event.given and continuity_corrected(event.given),
            )
            events = {
                " with continuity correction": corrected,
                " without continuity correction": events[""],
            }
        for how, asked in events.items():
            text = f"You used the {other.title} approximation{how}."
            if not (value := conditional_probability(other, *asked)) or value == 1:
                continue
            if not fair:
                yield Slip(f"{text} It is too rough for these parameters.", value)
                continue
            yield Convention(f"{text} The answer here is exact.", value)
            for each in table_probabilities(other, *asked):
                yield Convention(f"{text} {each.text}", each.value)


def function_slips(
    distribution: Distribution, given: Mapping[str, Any], function: str, x: Fraction
) -> Iterator[Alternative]:
    """For "pdf", "cdf" or "sf" at `x`."""
    if relation := {"cdf": "<=", "sf": ">"}.get(function):
        yield from table_probabilities(distribution, Region.where(relation, x))
    yield from parameter_slips(distribution, given, methodcaller(function, float(x)))


def areas_looked_up(distribution: Distribution, event: Event) -> list[tuple[str, Fraction]]:
    """The "cdf" and "sf" at each bound, which the working shows and a z table gives otherwise."""
    if not isinstance(distribution, Normal):
        return []
    bounds = [*event.region.bounds, *(event.given.bounds if event.given else ())]
    return [(function, Fraction(x)) for x in bounds[:_MOST_BOUNDS] for function in ("cdf", "sf")]


def moment_slips(distribution: Distribution, key: str) -> Iterator[Slip]:
    mean, variance, excess = distribution.mean, distribution.variance, distribution.excess_kurtosis
    if key == "variance" and mean is not None and variance is not None:
        text = "That is E(X²). Subtract the square of the mean."
        yield Slip(text, variance + mean * mean, "moments")
    elif key == "excess_kurtosis" and excess is not None:
        yield Slip("That is the plain kurtosis. Subtract 3 for the excess.", excess + 3)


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


def quantile_slips(
    distribution: Distribution, given: Mapping[str, Any], level: Fraction
) -> Iterator[Alternative]:
    yield from table_quantiles(distribution, level)
    yield from parameter_slips(distribution, given, partial(quantile, level=level), "quantile")
    yield from two_for_z(distribution, level)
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
    elif distribution.slug == "normal":
        text = "That is z. Multiply it by the standard deviation, and add the mean."
        yield Slip(text, quantile(distributions.get("normal")(), level), "quantile")


def z_scores(distribution: Distribution, event: Event) -> list[float]:
    """Of the event's bounds, where a reader would look them up in a z table."""
    if distribution.slug != "normal":
        return []
    mu, sigma = (float(distribution.parameters[key]) for key in ("mu", "sigma"))
    return [(bound - mu) / sigma for bound in event.bounds if math.isfinite(bound)]
