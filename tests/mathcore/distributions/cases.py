"""Test inputs, made from each family's own description."""

import contextlib
import itertools
import math
import random
import sys
from fractions import Fraction

from mathcore import InputError, distributions
from mathcore.distributions import pearson
from mathcore.worked import answer_of

FAMILIES = distributions.families()
FUNCTIONS_OF_X = ("pdf", "logpdf", "cdf", "sf", "logcdf", "logsf")
LARGEST, SMALLEST = sys.float_info.max, 5e-324


def from_example(family, example):
    words = {option.name for option in family.options}
    given = {k: v for k, v in example.items() if k not in ("event", "at", "probs")}
    return family(**{k: v if k in words else Fraction(v) for k, v in given.items()})


EXAMPLES = [
    from_example(family, example) for family in FAMILIES for example in family.examples.values()
]

# Skewness and plain kurtosis. Type V is the inverse gamma of shape 11.
PEARSON_SHAPES = {
    "0": (0, 3),
    "I": (0.5, 2.8),
    "II": (0, 2.2),
    "III": (1, 4.5),
    "IV": (0.5, 4),
    "V": (1.5, 3 + 264 / 56),
    "VI": (1, 4.7),
    "VII": (0, 4),
}
PEARSON = [
    answer_of(pearson.choose(3, 4, signed, kurtosis))
    for skewness, kurtosis in PEARSON_SHAPES.values()
    for signed in sorted({skewness, -skewness})
]
MEMBERS = EXAMPLES + PEARSON


def _random_value(domain, rng: random.Random, decades: float):
    size = 10 ** rng.uniform(-decades / 2, decades)
    if domain.high == 1:
        small = 10 ** rng.uniform(-1.5 * decades, 0)
        return rng.choice([small, 1 - small, rng.random()])
    if domain.low < 0:
        size = rng.choice([0, 1, -1]) * 10 ** rng.uniform(-decades / 2, decades / 4)
    return float(round(size)) if domain.whole else size


def random_member(family, rng: random.Random, decades: float):
    """A member that is not degenerate, with parameters up to 10 ** `decades`."""
    while True:
        with contextlib.suppress(InputError):
            member = family(*(_random_value(p.domain, rng, decades) for p in family.params))
            if member.support[0] < member.support[1]:
                return member


def extreme_members(family, sizes=(SMALLEST, 1.0, LARGEST)):
    """Every valid combination of these sizes and the ends of each parameter's domain."""
    choices = []
    for param in family.params:
        domain = param.domain
        candidates = {
            0.0,
            *sizes,
            -max(sizes),
            domain.low,
            domain.high,
            math.nextafter(domain.high, 0),
        }
        choices.append(sorted(value for value in candidates if value in domain))
    for values in itertools.product(*choices):
        with contextlib.suppress(InputError):
            yield family(*values)
