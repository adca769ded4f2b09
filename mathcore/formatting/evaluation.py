"""What a reader's calculator makes of the arithmetic in a formula."""

import math
import operator
from collections.abc import Callable, Sequence
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import lru_cache, reduce
from statistics import NormalDist
from typing import Any

import numpy as np

NUMBER = "#"  # the token that stands for one of a formula's values
# Takes the values in their printed order, and the sign to read ± as. A matrix is an array.
Calculator = Callable[[Sequence[Any], int], Any]
_WIDE = Context(350, Emin=MIN_EMIN, Emax=MAX_EMAX)  # for sums, so that 1 − Φ(z) keeps its tail


def _in_floats(function: Callable[..., float]) -> Callable[..., Decimal]:
    return lambda *numbers: Decimal(function(*map(float, numbers)))


def _gamma(x: Decimal) -> Decimal:
    if 0 < x < 1000 and x == int(x):
        return Decimal(math.factorial(int(x) - 1))
    return Decimal(math.gamma(x))


def _normal_cdf(z: Decimal) -> Decimal:
    tail = Decimal(math.erfc(float(abs(z)) / math.sqrt(2)) / 2)
    return _WIDE.subtract(1, tail) if z > 0 else tail


def _times(x: Any, y: Any) -> Any:
    return x @ y if isinstance(x, np.ndarray) and isinstance(y, np.ndarray) else x * y


def _power(x: Decimal, y: Decimal) -> Decimal:
    return Decimal(x) ** y if y else Decimal(1)


_SUMS = {"+": np.frompyfunc(_WIDE.add, 2, 1), "-": np.frompyfunc(_WIDE.subtract, 2, 1)}
_PRODUCTS: dict[str, Callable[[Any, Any], Any]]
_PRODUCTS = {r"\cdot": _times, r"\times": _times, "/": operator.truediv}
_CONSTANTS = {"e": Decimal(1).exp(), r"\pi": Decimal("3.141592653589793238462643383")}
_BRACKETS: dict[str, tuple[str, Callable[[Decimal], Decimal]]] = {
    "(": (")", operator.pos),
    "[": ("]", operator.pos),
    "{": ("}", operator.pos),
    "|": ("|", abs),
    r"\lceil": (r"\rceil", lambda x: x.to_integral("ROUND_CEILING")),
    r"\lfloor": (r"\rfloor", lambda x: x.to_integral("ROUND_FLOOR")),
}
_OF_TWO: dict[str, Callable[[Decimal, Decimal], Decimal]] = {
    **dict.fromkeys([r"\frac", r"\tfrac", r"\dfrac"], operator.truediv),
    r"\binom": lambda n, k: _gamma(n + 1) / _gamma(k + 1) / _gamma(n - k + 1),
}
_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    r"\ln": Decimal.ln,
    r"\exp": Decimal.exp,
    r"\Gamma": _gamma,
    r"\mathrm{B}": lambda a, b: _gamma(a) * _gamma(b) / _gamma(a + b),
    r"\Phi": _normal_cdf,
    r"\arctan": _in_floats(math.atan),
    r"\operatorname{sgn}": lambda x: x.compare(0),
    **{rf"\{name}": _in_floats(getattr(math, name)) for name in ("tan", "sinh", "cosh", "tanh")},
}
_INVERSES = {r"\Phi": _in_floats(NormalDist().inv_cdf), r"\sinh": _in_floats(math.asinh)}
_ENDS = {"", ",", r"\pm", *_SUMS, *(closing for closing, _ in _BRACKETS.values())}


class _NotArithmeticError(Exception):
    pass


@lru_cache(maxsize=4096)
def calculator(tokens: tuple[str, ...]) -> Calculator | None:
    r"""Nothing, if the LaTeX `tokens` hold a letter, a sum or anything else without a value.

    >>> calculator(("#", "-", r"\frac", "1", "#"))([Decimal(3), Decimal(4)], 1)
    Decimal('2.75')
    """
    parser = _Parser(tokens)
    try:
        whole = parser.sum()
        parser.expect("")
    except _NotArithmeticError:
        return None
    return whole


def _applied(function: Callable[..., Any], *parts: Calculator) -> Calculator:
    return lambda numbers, sign: function(*[part(numbers, sign) for part in parts])


def _constant(value: Decimal) -> Calculator:
    return lambda numbers, sign: value


class _Parser:
    def __init__(self, tokens: Sequence[str]) -> None:
        self.rest = ["", *reversed(tokens)]
        self.numbers = 0

    @property
    def next(self) -> str:
        return self.rest[-1]

    def take(self) -> str:
        return self.next and self.rest.pop()

    def accept(self, token: str) -> bool:
        return self.next == token and bool(self.take())

    def expect(self, *tokens: str) -> None:
        if any(self.take() != token for token in tokens):
            raise _NotArithmeticError

    def sum(self) -> Calculator:
        terms = [self.product()]
        while self.next in (*_SUMS, r"\pm"):
            terms.append(self.product())
        return _applied(lambda *values: reduce(_SUMS["+"], values), *terms)

    def product(self) -> Calculator:
        operations, factors = [_PRODUCTS[r"\cdot"]], [self.signed()]
        while self.next not in _ENDS:
            operations.append(_PRODUCTS[self.take()] if self.next in _PRODUCTS else _times)
            factors.append(self.signed())

        def multiply(*values: Decimal) -> Decimal:
            result = Decimal(1)
            for operation, value in zip(operations, values, strict=True):
                result = operation(result, value)
            return result

        return _applied(multiply, *factors) if len(factors) > 1 else factors[0]

    def signed(self) -> Calculator:
        if self.accept(r"\pm"):
            return _applied(operator.mul, lambda numbers, sign: Decimal(sign), self.signed())
        if self.next in _SUMS:
            return _applied(_SUMS[self.take()], _constant(Decimal(0)), self.signed())
        base = self.atom()
        if self.accept("!"):
            return _applied(lambda n: _gamma(n + 1), base)
        if self.accept("^"):
            return _applied(_power, base, self.argument())
        return base

    def argument(self) -> Calculator:
        r"""As in \frac12, where one digit is a whole argument."""
        return _constant(Decimal(self.take())) if self.next.isdecimal() else self.atom()

    def atom(self) -> Calculator:
        token = self.take()
        if token == NUMBER:
            place, self.numbers = self.numbers, self.numbers + 1
            return lambda numbers, sign: numbers[place]
        if token.isdecimal():
            while self.next.isdecimal() or (self.next == "." and "." not in token):
                token += self.take()
            return _constant(Decimal(token))
        if token in _CONSTANTS:
            return _constant(_CONSTANTS[token])
        if token in _BRACKETS:
            (closing, function), inside = _BRACKETS[token], self.sum()
            self.expect(closing)
            return _applied(function, inside)
        if token in _OF_TWO:
            return _applied(_OF_TWO[token], self.argument(), self.argument())
        if token == r"\sqrt" and self.next != "[":
            return _applied(Decimal.sqrt, self.argument())
        return self.call(token)

    def call(self, name: str) -> Calculator:
        if name == r"\log" and self.accept("_"):
            return _applied(lambda base, x: x.ln() / base.ln(), self.argument(), self.atom())
        if name in _INVERSES and self.accept("^"):
            self.expect("{", "-", "1", "}")
            return _applied(_INVERSES[name], self.atom())
        if name not in _FUNCTIONS:
            raise _NotArithmeticError
        if name != r"\mathrm{B}":
            return _applied(_FUNCTIONS[name], self.atom())
        self.expect("(")
        first = self.sum()
        self.expect(",")
        second = self.sum()
        self.expect(")")
        return _applied(_FUNCTIONS[name], first, second)
