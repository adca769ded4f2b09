"""The parameters that put a given probability in a given interval."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import optimize, special

from mathcore import distributions
from mathcore.distributions import Distribution
from mathcore.errors import InputError
from mathcore.events import Region, region_probability
from mathcore.events.notation import distribution_formula, region_formula
from mathcore.events.regions import Bound, Cut
from mathcore.numerics.arrays import as_array
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Formula, Notice, Step, calculation, short_repr

Gap = Callable[[float], float]

# Each parameter is searched along t, which `_Search.value` maps onto its domain.
_COARSE = [0.0, 0.5, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128, 256]
_FINE = np.concatenate([np.arange(0, 12, 0.125), np.arange(12, 64, 1.0), [64, 128, 256]])
_PROBABILITY = Param("probability", "", "The probability", Domain(0, 1, True, True))
_TOLERANCE = 1e-8
_LONGEST_TABLE = 10_001  # a search makes thousands of members


@short_repr("solutions")
@dataclass(frozen=True)
class Match:
    region: Region
    solutions: list[Distribution]


@calculation
def match_probability(
    family: type[Distribution] | str,
    known: Mapping[str, Any],
    ends: tuple[Fraction | None, Fraction | None],
    probability: Fraction,
    below: Fraction | None = None,
) -> Calculation[Match]:
    """The members of a `family` that give an interval a `probability`.

    Args:
        family: A class such as Normal, or its slug.
        known: All parameters but the one or two to solve for, by the names that the class takes.
        ends: Both are in the interval. None leaves that side open.
        below: The lower tail, which two unknowns need too. By default the tails are equal.

    >>> from mathcore.distributions import Normal
    >>> round(match_probability(Normal, {"sigma": 4}, (500, None), 0.99).answer.solutions[0].mu, 1)
    509.3
    """
    if not (isinstance(family, type) and issubclass(family, Distribution)):
        family = distributions.get(family)
    if not isinstance(known, Mapping):
        raise InputError("known", 'Give the parameters by name, such as {"sigma": 4}.')
    for name, value in known.items():  # the search passes over whatever the family refuses
        family.keyword(name).check(value)
    settled = {*known, *family.alternatives_among(known)}
    unknown = [param for param in family.params if param.name not in settled]
    _PROBABILITY.check(probability)
    given = as_array(ends, "ends", allow_missing=True, allow_infinite=True, exact=True).tolist()
    if len(given) != 2:
        raise InputError("ends", "Give the lower end and the upper end, with None for an open one.")
    low, high = (x if x == x else far for x, far in zip(given, (-math.inf, math.inf), strict=True))
    region = Region.between(Cut(low, False), Cut(high, True))
    _check(family, unknown, (low, high), probability, below)
    first, last = float(region.bounds[0]), float(region.bounds[-1])
    # An unbounded parameter is either in the units of X, or, like a lognormal's mu, of order 1.
    origins = (first / 2 + last / 2, last - first or abs(last) or 1), (0, 1)
    searches = [_Search(family, known, *origin) for origin in origins]
    values = {"names": [Formula(param.symbol) for param in unknown], "p": probability}
    values |= {"low": low, "high": high}
    if len(unknown) == 1:
        left, right = r"$low \le " * math.isfinite(low), r" \le $high" * math.isfinite(high)
        yield Step(
            "One equation, one unknown",
            "Find the value of $names that gives the interval its probability. It is tried across "
            "its whole range, and wherever the probability crosses $p the crossing is "
            "narrowed down.",
            f"P({left}X{right}) = $p",
            values,
        )
        found = (search.one(unknown[0], region, float(probability)) for search in searches)
    else:
        lower = (1 - probability) / 2 if below is None else below
        tails = {"lower": lower, "upper": 1 - probability - lower}
        yield Step(
            "Two equations, two unknowns",
            "Many values of $names give the interval probability $p. Saying how the rest is shared "
            "between the tails leaves one pair. For each trial value of one parameter, the other "
            "is set to meet the first equation, until the second holds too.",
            r"P(X < $low) = $lower \qquad P(X > $high) = $upper",
            values | tails,
        )
        found = (each.two(unknown, (low, high), *map(float, tails.values())) for each in searches)
    solutions: list[Distribution] = next(filter(None, found), [])
    yield from _conclusion(solutions, region)
    return Match(region, solutions)


def _check(
    family: type[Distribution],
    unknown: list[Param],
    ends: tuple[Bound, Bound],
    probability: Fraction,
    below: Fraction | None,
) -> None:
    open_ends = [
        name for name, end in zip(("lower", "upper"), ends, strict=True) if math.isinf(end)
    ]
    if not unknown:
        raise InputError(family.params[-1].name, "Leave one or two parameters empty, to solve for.")
    if len(unknown) > 2:
        cause = f"At most two parameters can be solved for, and {len(unknown)} are empty."
        raise InputError(unknown[-1].name, f"{cause} Fill in the rest.")
    for param in unknown:
        if param.domain.whole:
            raise InputError(param.name, f"{param.label} is a whole number. Fill it in.")
    if len(open_ends) > 2 - len(unknown):
        need = "Two unknowns need both ends" if len(unknown) == 2 else "The interval needs an end"
        raise InputError(open_ends[0], f"{need}. Fill this in.")
    if ends[0] > ends[1] or (ends[0] == ends[1] and not family.discrete):
        raise InputError("upper", "The upper end must be above the lower end.")
    if below is not None and len(unknown) == 1:
        raise InputError("below", "With one unknown the tails cannot be chosen. Leave this empty.")
    if below is not None and not 0 < below < 1 - probability:
        raise InputError("below", f"This must be above 0 and below {float(1 - probability):.15g}.")


def _conclusion(solutions: list[Distribution], region: Region) -> Iterator[Step | Notice]:
    if not solutions:
        text = (
            "No parameters were found that give this interval that probability. Check that the "
            "interval lies within the family’s support, or leave another parameter free."
        )
        yield Step("There is no match", text, outcome="infeasible")
    if len(solutions) > 1:
        yield Notice(f"{len(solutions)} different values work. All are listed; the first is drawn.")
    for solution in solutions:
        yield Step(
            "Check",
            "Under $name, the interval has the probability that was asked for.",
            "P($region) = $value",
            {"name": distribution_formula(solution)}
            | {
                "region": region_formula(solution, region),
                "value": region_probability(solution, region),
            },
        )


@dataclass(frozen=True)
class _Search:
    family: type[Distribution]
    known: Mapping[str, Any]
    centre: float
    width: float

    def value(self, param: Param, t: float) -> float:
        domain = param.domain
        if math.isfinite(domain.low) and math.isfinite(domain.high):
            return domain.low + (domain.high - domain.low) * float(special.expit(t))
        if math.isfinite(domain.low):
            return domain.low + math.exp(t)
        return self.centre + self.width * math.sinh(t)

    def member(self, *settings: tuple[Param, float]) -> Distribution | None:
        try:
            member = self.family(**self.known, **{p.name: self.value(p, t) for p, t in settings})
        except InputError:
            return None
        if member.table_size > _LONGEST_TABLE:
            limit = f"Matching this family allows counts of at most {_LONGEST_TABLE - 1:,}."
            raise InputError(self.family.params[0].name, f"{limit} Lower this.")
        return member

    def one(self, param: Param, region: Region, target: float) -> list[Distribution]:
        def gap(t: float) -> float:
            member = self.member((param, t))
            return region_probability(member, region) / target - 1 if member else math.nan

        gaps = {t: gap(t) for t in sorted({*_FINE.tolist(), *(-_FINE).tolist()})}
        ts = [t for t, value in gaps.items() if not math.isnan(value)]
        if ts and max(gaps[t] for t in ts) < 0:
            # The peak may cross the target between two trial values.
            best = max(ts, key=gaps.__getitem__)
            peak = optimize.minimize_scalar(
                lambda t: -np.nan_to_num(gap(t), nan=-1), bounds=(best - 0.125, best + 0.125)
            )
            gaps = dict(sorted((gaps | {float(peak.x): -float(peak.fun)}).items()))
        roots = (_root(gap, a, b) for a, b in pairwise(gaps.items()))
        distinct = {round(t, 9): t for t in roots if t is not None and abs(gap(t)) < _TOLERANCE}
        return list(filter(None, (self.member((param, t)) for t in distinct.values())))[:5]

    def two(
        self, unknown: list[Param], ends: tuple[Bound, Bound], lower: float, upper: float
    ) -> list[Distribution]:
        low = float(math.ceil(ends[0]) - 1 if self.family.discrete else ends[0])
        # A location moves the whole distribution, so it can always meet the first equation.
        unknown = sorted(unknown, key=lambda param: math.isinf(param.domain.low))

        def pinned(outer: Param, inner: Param, s: float) -> Distribution | None:
            def gap(t: float) -> float:
                member = self.member((outer, s), (inner, t))
                return member.cdf(low) / lower - 1 if member else math.nan

            t = _first_root(gap)
            return None if t is None else self.member((outer, s), (inner, t))

        def upper_gap(outer: Param, inner: Param, s: float) -> float:
            member = pinned(outer, inner, s)
            return member.sf(float(ends[1])) / upper - 1 if member else math.nan

        for outer, inner in (unknown, unknown[::-1]):
            s = _first_root(partial(upper_gap, outer, inner))
            if s is not None and (found := pinned(outer, inner, s)):
                return [found]
        return []


def _root(gap: Gap, first: tuple[float, float], second: tuple[float, float]) -> float | None:
    """Where the gap is 0 between two trials, one of which may lie where it is undefined."""
    for _ in range(50):
        if math.isnan(first[1]) == math.isnan(second[1]):
            break
        if math.isnan(first[1]):
            first, second = second, first
        middle = (first[0] + second[0]) / 2
        trial = middle, gap(middle)
        first, second = (trial, second) if trial[1] * first[1] > 0 else (first, trial)
    if not first[1] * second[1] <= 0 or first[1] == second[1]:
        return None
    try:
        return float(optimize.brentq(gap, first[0], second[0], xtol=1e-15, disp=False))
    except ValueError:  # undefined somewhere between
        return None


def _first_root(gap: Gap) -> float | None:
    """The root nearest t = 0, searching outwards on both sides."""
    last = dict.fromkeys((1, -1), (0.0, gap(0.0)))
    for distance in _COARSE[1:]:
        for side in last:
            trial = side * distance, gap(side * distance)
            t = _root(gap, last[side], trial)
            if t is not None and abs(gap(t)) < _TOLERANCE:
                return t
            last[side] = trial
    return None
