"""Arithmetic in as many digits as are asked for, with an estimate of each result's error."""

import operator
from collections.abc import Callable
from decimal import Decimal, getcontext, localcontext
from fractions import Fraction
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

_GUARD = 10  # the last digits of a result, which are not trusted


class Ball(NamedTuple):
    """A number known to lie within about `radius` of `middle`."""

    middle: Decimal
    radius: Decimal

    @classmethod
    def of(cls, number: "Fraction | Ball") -> "Ball":
        if isinstance(number, Ball):
            return number
        middle = Decimal(number.numerator) / number.denominator
        return cls(middle, Decimal(0)) if middle == number else cls.around(middle)

    @classmethod
    def around(cls, rounded: Decimal) -> "Ball":
        return cls(rounded, abs(rounded).scaleb(_GUARD - getcontext().prec))


@lru_cache(maxsize=512)  # the calculator asks for every part of an expression in turn
def apply(name: str, digits: int, *operands: Ball) -> Ball:
    """Each operand is moved by its radius, to see how far that moves the result.

    `digits` is the precision of the current decimal context.
    """
    function, middles = FUNCTIONS[name], [each.middle for each in operands]
    middle, radius = Ball.around(function(*middles))
    for index, each in enumerate(operands):
        if each.radius:
            moved = [*middles[:index], each.middle + each.radius, *middles[index + 1 :]]
            radius += 2 * abs(function(*moved) - middle)
    return Ball(middle, radius)


def _series(term: Decimal, ratio: Callable[[int], Decimal]) -> Decimal:
    total = term
    for k in count(1):
        term *= ratio(k)
        if total + term == total:
            break
        total += term
    return total


@cache
def _pi(digits: int) -> Decimal:
    with localcontext(prec=digits + _GUARD):
        return 4 * _atan(Decimal(1))


def _atan(x: Decimal) -> Decimal:
    for _ in range(4):  # each pass halves the angle
        x /= 1 + (1 + x * x).sqrt()
    return 16 * _series(x, lambda k: -x * x * (2 * k - 1) / (2 * k + 1))


def _asin(x: Decimal) -> Decimal:
    return 2 * _atan(x / (1 + ((1 - x) * (1 + x)).sqrt()))


def _sin(x: Decimal, quarter_turns: int = 0) -> Decimal:
    digits = getcontext().prec
    if x.adjusted() > digits:
        raise ArithmeticError("the angle's place on the circle is lost")
    with localcontext(prec=3 * digits):
        pi = _pi(3 * digits)
        angle = (x + quarter_turns * pi / 2).remainder_near(2 * pi)
        angle = max(min(angle, pi - angle), -pi - angle)
    return _series(+angle, lambda k: -angle * angle / (2 * k * (2 * k + 1)))


def _sinh(x: Decimal) -> Decimal:
    if abs(x) < 1:
        return _series(x, lambda k: x * x / (2 * k * (2 * k + 1)))
    return (x.exp() - (-x).exp()) / 2


def _cosh(x: Decimal) -> Decimal:
    return (x.exp() + (-x).exp()) / 2


CONSTANTS: dict[str, Callable[[], Decimal]] = {
    "pi": lambda: +_pi(getcontext().prec),
    "e": Decimal(1).exp,
}
FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": operator.pow,
    "neg": operator.neg,
    "abs": abs,
    "sign": lambda x: x.compare(0),
    "min": min,
    "max": max,
    "sqrt": Decimal.sqrt,
    "cbrt": lambda x: (abs(x) ** (Decimal(1) / 3)).copy_sign(x),
    "exp": Decimal.exp,
    "log": Decimal.ln,
    "ln": Decimal.ln,
    "log2": lambda x: x.ln() / Decimal(2).ln(),
    "log10": Decimal.log10,
    "sin": _sin,
    "cos": lambda x: _sin(x, 1),
    "tan": lambda x: _sin(x) / _sin(x, 1),
    "asin": _asin,
    "acos": lambda x: 2 * _asin(((1 - x) / 2).sqrt()),
    "atan": _atan,
    "sinh": _sinh,
    "cosh": _cosh,
    "tanh": lambda x: _sinh(x) / _cosh(x),
}
