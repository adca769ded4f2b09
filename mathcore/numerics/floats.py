"""Numbers at the edges of what a float can hold."""

import math
import sys
from collections.abc import Sequence
from decimal import Context
from fractions import Fraction
from typing import TypeAlias

Real: TypeAlias = float | Fraction

SMALLEST_PLAIN = 1e-300


class Tiny(float):
    """A positive number too small for a float. It acts as one, and keeps its logarithm."""

    log: float

    def __new__(cls, log: float) -> "Tiny":
        tiny = super().__new__(cls, math.exp(log))
        tiny.log = log
        return tiny


def from_log(log: float) -> float:
    if log > math.log(sys.float_info.max):
        return math.inf
    return Tiny(log) if -math.inf < log < math.log(SMALLEST_PLAIN) else math.exp(log)


def log_of(number: float) -> float:
    return number.log if isinstance(number, Tiny) else math.log(number) if number else -math.inf


def add(terms: Sequence[float]) -> float:
    """The sum of non-negative terms.

    >>> round(add([Tiny(-1000), Tiny(-1000)]).log, 4)
    -999.3069
    """
    total, top = math.fsum(terms), max(map(log_of, terms), default=-math.inf)
    if total >= SMALLEST_PLAIN or top == -math.inf:
        return total
    return from_log(top + math.log(math.fsum(math.exp(log_of(term) - top) for term in terms)))


def subtract(larger: float, smaller: float) -> float:
    if log_of(larger) <= log_of(smaller):
        return max(larger - smaller, 0.0)
    if larger - smaller >= SMALLEST_PLAIN:
        return larger - smaller
    return from_log(log_of(larger) + math.log(-math.expm1(log_of(smaller) - log_of(larger))))


def net(first: float, second: float) -> float:
    """A sum, which is 0 where its terms cancel to within their own rounding.

    >>> net(0.1 + 0.2, -0.3)
    0.0
    """
    return 0.0 if math.isclose(first, -second, rel_tol=2e-15) else first + second


def divide(top: float, bottom: float) -> float:
    return top / bottom if top >= SMALLEST_PLAIN else from_log(log_of(top) - log_of(bottom))


def as_float(number: Fraction | float) -> float:
    """The nearest float; infinite where there is none, as in float arithmetic."""
    try:
        return float(number)
    except OverflowError:
        return math.inf if number > 0 else -math.inf


def square_root(number: Fraction | float) -> float:
    """Correct even where the fraction itself is out of a float's range."""
    context = Context(prec=40)
    return float(context.sqrt(context.divide(*number.as_integer_ratio())))
