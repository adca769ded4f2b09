"""Polynomials with exact coefficients, lowest power first, and their real roots."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

Polynomial: TypeAlias = tuple[Fraction, ...]

ONE: Polynomial = (Fraction(1),)
_PRECISION = 2**160  # of an irrational root, relative to its size


def trimmed(coefficients: Sequence[Fraction]) -> Polynomial:
    size = max((place + 1 for place, each in enumerate(coefficients) if each), default=0)
    return tuple(coefficients[:size])


def multiply(first: Polynomial, second: Polynomial) -> Polynomial:
    product = [Fraction(0)] * (len(first) + len(second))
    for i, a in enumerate(first):
        for j, b in enumerate(second):
            product[i + j] += a * b
    return trimmed(product)


def sign_at(polynomial: Sequence[Fraction | int], x: Fraction) -> int:
    # Scaled by a power of the denominator, whole coefficients need no fractions.
    total: Fraction | int = 0
    scale = 1
    for coefficient in reversed(polynomial):
        total = total * x.numerator + coefficient * scale
        scale *= x.denominator
    return (total > 0) - (total < 0)


def roots(polynomial: Polynomial) -> list[Fraction]:
    """The distinct real roots, rising: exact if rational, and otherwise to 48 digits.

    >>> [str(root) for root in roots(tuple(map(Fraction, (0, 1, -6, 9))))]
    ['0', '1/3']
    """
    if len(polynomial) <= 2:
        return [-polynomial[0] / polynomial[1]] if polynomial[1:] else []
    chain = _sturm_chain(polynomial)
    if len(chain[-1]) > 1:
        return roots(square_free(polynomial))
    *lower, leading = map(abs, chain[0])
    reach = Fraction(2 ** (max(lower) // leading + 2).bit_length())  # beyond Cauchy's bound
    return sorted(_refined(chain[0], *ends) for ends in _isolated(chain, -reach, reach))


def square_free(polynomial: Polynomial) -> Polynomial:
    """The polynomial with the same roots, each only once, and the same leading coefficient."""
    common = _sturm_chain(polynomial)[-1]
    return divide(polynomial, tuple(Fraction(each, common[-1]) for each in common))[0]


def whole_multiple(polynomial: Polynomial) -> list[int]:
    """The smallest positive multiple that has whole coefficients."""
    scale = math.lcm(*(each.denominator for each in polynomial))
    scaled = [int(each * scale) for each in polynomial]
    common = math.gcd(*scaled)
    return [each // common for each in scaled]


def divide(top: Polynomial, bottom: Polynomial) -> tuple[Polynomial, Polynomial]:
    """The quotient and the remainder, which is empty when it is 0."""
    quotient, rest = [Fraction(0)] * len(top), top
    while (shift := len(rest) - len(bottom)) >= 0:
        quotient[shift] = factor = rest[-1] / bottom[-1]
        top_terms = (a - factor * b for a, b in zip(rest[shift:], bottom, strict=True))
        rest = trimmed([*rest[:shift], *top_terms])
    return trimmed(quotient), rest


def _sturm_chain(polynomial: Polynomial) -> list[list[int]]:
    """It ends in the common factor of the polynomial and its derivative."""
    chain = [whole_multiple(polynomial)]
    rest = tuple(power * each for power, each in enumerate(polynomial))[1:]
    while rest:
        chain.append(whole_multiple(rest))
        top, bottom = (tuple(map(Fraction, each)) for each in chain[-2:])
        rest = tuple(-each for each in divide(top, bottom)[1])
    return chain


def _isolated(
    chain: list[list[int]], start: Fraction, end: Fraction
) -> Iterator[tuple[Fraction, Fraction]]:
    """Intervals (low, high] that hold one root each, counted by Sturm's theorem."""

    def changes(x: Fraction) -> int:
        signs = filter(None, (sign_at(each, x) for each in chain))
        return sum(a != b for a, b in pairwise(signs))

    waiting = [(start, changes(start), end, changes(end))]
    while waiting:
        low, before, high, after = waiting.pop()
        if before - after == 1:
            yield low, high
        elif before > after:
            between = changes(middle := (low + high) / 2)
            waiting += [(low, before, middle, between), (middle, between, high, after)]


def _refined(polynomial: list[int], low: Fraction, high: Fraction) -> Fraction:
    # A rational root is a whole number over the leading coefficient.
    leading, upper = abs(polynomial[-1]), sign_at(polynomial, high)
    widest = Fraction(1, 2 * leading)
    while upper and high - low > min(widest, (abs(low) + abs(high)) / _PRECISION):
        middle = (low + high) / 2
        if (sign := sign_at(polynomial, middle)) == -upper:
            low = middle
        else:
            high, upper = middle, sign
    rational = Fraction(round(high * leading), leading)
    return rational if low < rational <= high and not sign_at(polynomial, rational) else high
