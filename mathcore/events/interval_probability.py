"""The probability of an interval, without cancellation or underflow."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from mathcore.distributions import Distribution
from mathcore.distributions.base import check_distribution
from mathcore.distributions.special.quadrature import panels
from mathcore.errors import InputError
from mathcore.events.regions import END, START, Bound, Cut, Interval, Region
from mathcore.numerics import floats

Function = Literal["pdf", "cdf", "sf"]
MOST_TERMS_SUMMED = 100_000
_CANCELLATION = 1e-4  # a difference this much smaller than its terms has lost four digits


def evaluate(
    distribution: Distribution, function: Function, xs: ArrayLike | Sequence[Fraction]
) -> list[float]:
    """A function's values at a list of x, with any that underflow kept as `Tiny`."""
    points = np.asarray(xs, dtype=float)
    values = getattr(distribution, function)(points)
    result: list[float] = values.tolist()
    if (small := np.flatnonzero(values < floats.SMALLEST_PLAIN)).size:
        logs = getattr(distribution, f"log{function}")(points[small])
        for index, log in zip(small, logs.tolist(), strict=True):
            result[index] = floats.from_log(log)
    return result


def quantile(distribution: Distribution, level: Fraction) -> float:
    # A typed 0.99999999999999999999 is 1 as a float, but its exact complement is still there.
    if level > 0.999:
        return distribution.isf(float(1 - level))
    return distribution.icdf(float(level))


@dataclass(frozen=True)
class Term:
    """One of a distribution's functions at one point."""

    function: Function
    x: Bound
    value: float


@dataclass(frozen=True)
class IntervalProbability:
    """An interval's probability: one term, the first term less the second, or no term at all."""

    interval: Interval
    terms: Sequence[Term]
    probability: float
    direct: bool = False  # found from the density, because the two terms nearly cancel


def within_support(distribution: Distribution, region: Region) -> Region:
    """The part of a region that can happen, opened out to infinity where it meets the support."""
    low, high = distribution.support
    support = Region.between(Cut(low, False), Cut(high, True))
    if distribution.discrete:
        region, support = region.moved(Cut.whole), support.moved(Cut.whole)
    first, last = support.cuts
    return (region & support).moved(
        lambda cut: START if cut == first else END if cut == last else cut
    )


def interval_probabilities(distribution: Distribution, region: Region) -> list[IntervalProbability]:
    return [_piece(distribution, part) for part in within_support(distribution, region).intervals]


def total_probability(parts: Sequence[IntervalProbability]) -> float:
    return min(floats.add([part.probability for part in parts]), 1.0)


def region_probability(distribution: Distribution, region: Region) -> float:
    """The probability that X, of this `distribution`, falls in a `region`.

    >>> from mathcore.distributions import Uniform
    >>> region_probability(Uniform(0, 4), Region.where(">", 3))
    0.25
    """
    check_distribution(distribution)
    if not isinstance(region, Region):
        raise InputError("region", "Give a Region. For an event as text, use `probability`.")
    return total_probability(interval_probabilities(distribution, region))


def conditional_probability(
    distribution: Distribution, region: Region, given: Region | None
) -> float | None:
    """The probability of a region, within another if one is given; None if that cannot happen."""
    if given is None:
        return region_probability(distribution, region)
    return probability_ratio(
        region_probability(distribution, region & given), region_probability(distribution, given)
    )


def probability_ratio(part: float, whole: float) -> float | None:
    return None if floats.log_of(whole) == -math.inf else min(floats.divide(part, whole), 1.0)


def integer_ends(distribution: Distribution, interval: Interval) -> tuple[Bound, Bound]:
    """The first and last value that a discrete X takes in an interval of `within_support`."""
    low, high = distribution.support
    return max(interval.low.at + 1, low), min(interval.high.at, high)


def _piece(distribution: Distribution, interval: Interval) -> IntervalProbability:
    def term(function: Function, x: Bound) -> Term:
        return Term(function, x, evaluate(distribution, function, [floats.as_float(x)])[0])

    low, high = interval
    if interval == (START, END) or low.at == high.at:
        return IntervalProbability(interval, (), float(low == START))
    first, last = integer_ends(distribution, interval)
    if distribution.discrete and first == last:
        only = term("pdf", first)
    elif low == START:
        only = term("cdf", high.at)
    elif high == END:
        only = term("sf", low.at)
    else:
        terms = term("cdf", high.at), term("cdf", low.at)
        # Textbooks subtract CDFs; far to the right, only the upper tails have any digits.
        if terms[1].value > 0.99:
            terms = term("sf", low.at), term("sf", high.at)
        return _difference(distribution, interval, *terms)
    return IntervalProbability(interval, (only,), only.value)


def _difference(
    distribution: Distribution, interval: Interval, big: Term, small: Term
) -> IntervalProbability:
    difference = floats.subtract(big.value, small.value)
    if floats.log_of(difference) < floats.log_of(big.value) + math.log(_CANCELLATION):
        low, high = Fraction(interval.low.at), Fraction(interval.high.at)
        if (direct := _from_density(distribution, low, high)) is not None:
            return IntervalProbability(interval, (big, small), direct, direct=True)
    return IntervalProbability(interval, (big, small), difference)


def _from_density(distribution: Distribution, low: Fraction, high: Fraction) -> float | None:
    """Sum or integrate over a narrow interval; None if that would be no more accurate."""
    width = floats.as_float(high - low)
    if distribution.discrete and width <= MOST_TERMS_SUMMED:
        return floats.add(evaluate(distribution, "pdf", float(low) + 1 + np.arange(width)))
    if distribution.discrete or not 0 < width < math.inf:
        return None
    logs = []
    for order in (16, 32):
        shares, weights = panels(np.array([0, 1]), order)
        densities = distribution.logpdf(float(low) + width * shares)
        logs.append(float(np.logaddexp.reduce(densities + np.log(weights))))
    agree = abs(logs[0] - logs[1]) < 1e-12 * max(1, abs(logs[1]))
    return floats.from_log(min(logs[1] + math.log(width), 0)) if agree else None
