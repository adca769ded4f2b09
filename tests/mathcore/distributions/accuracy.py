"""Compares one distribution with the oracle, from its middle to beyond underflow."""

import math
import random

from tests.mathcore.distributions import oracle

TOLERANCE = 2e-11
NUDGE = oracle.mp.mpf(2) ** -50  # four units in the last place


def _nudged(member, x):
    """The oracle's values with each inexact input moved by a few roundings, one at a time."""
    if not member.discrete and member.support[0] < x * (1 - NUDGE) < member.support[1]:
        yield oracle.values(member.slug, member.parameters, x * (1 - NUDGE))
    for param in member.params:
        if not param.domain.whole:
            moved = {**member.parameters, param.name: member.value_of(param.name) * (1 - NUDGE)}
            yield oracle.values(member.slug, moved, x)


def value_faults(member, x):
    for name, expected in oracle.values(member.slug, member.parameters, x).items():
        got = getattr(member, name)(x)
        # A log density passes through 0, where only its absolute error means anything.
        floor = 1e-13 if name == "logpdf" and not member.discrete else 1e-305
        error = 0 if got == float(expected) else abs(got - expected)
        if error <= TOLERANCE * abs(expected) + floor:
            continue
        if not error <= 4 * sum(abs(moved[name] - expected) for moved in _nudged(member, x)):
            yield f"{member}.{name}({x!r}) is {got!r}, not {float(expected)!r}"


def _true_tail(member, x, name):
    low, high = member.support
    if x >= high or x < low or (x == low and not member.discrete):
        return float((x >= high) == (name == "cdf"))
    return oracle.values(member.slug, member.parameters, x)[name]


def quantile_faults(member, q):
    """The true tail must pass q between just below the quantile and just above it."""
    for inverse, name, sign in (("icdf", "cdf", 1), ("isf", "sf", -1)):
        x = getattr(member, inverse)(q)
        near = max(-1.79e308, min(x, 1.79e308))
        if member.discrete and abs(x) < 1e11:
            below, above = x - 1, x
        else:
            margin = TOLERANCE * abs(near) + 1e-305
            below, above = min(x, near - margin), max(x, near + margin)
        slack = 1e-12 * min(q, 1 - q) + (2e-16 if q > 0.5 else 0)
        early = sign * (_true_tail(member, above, name) - q) < -slack
        late = sign * (_true_tail(member, below, name) - q) > slack
        if early or late:
            yield f"{member}.{inverse}({q!r}) is {x!r}"


def faults(member, rng: random.Random):
    low, high = member.support
    probabilities = [rng.random(), 10 ** rng.uniform(-12, -1), 10 ** rng.uniform(-300, -12)]
    points = [*member.icdf(probabilities).tolist(), *member.isf(probabilities[1:]).tolist()]
    middle, stretch = points[0], 10 ** rng.uniform(0, 2)
    points += [middle + (points[2] - middle) * stretch, middle + (points[4] - middle) * stretch]
    points.append(points[2] / stretch**3)
    for x in filter(math.isfinite, points):
        if member.discrete and low <= x <= high:
            yield from value_faults(member, float(math.floor(x)))
        elif low < x < high:
            yield from value_faults(member, x)
    for q in (*probabilities, 1 - probabilities[1]):
        yield from quantile_faults(member, q)
