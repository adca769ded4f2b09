"""How a number is rounded for display."""

import math
from decimal import MAX_EMAX, MIN_EMIN, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple, TypeAlias

import numpy as np

from mathcore.numerics.floats import Tiny

__all__ = ["DEFAULT_DIGITS", "Fixed", "Number", "exact_text", "input_text", "round_number"]

Number: TypeAlias = int | float | Fraction | Decimal | np.integer | np.floating

DEFAULT_DIGITS = 6
_WHOLE_DIGITS = 15  # numbers below 1e15 keep every digit before the point
_SHORT_DECIMAL = 12  # an exact decimal of this many digits is not rounded
_TYPED_PLACES = 4  # nor is such a float with so few places, unless the reader asks for few digits
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


class Fixed(float):
    """A number shown to a set number of decimal places, as printed tables do."""

    places: int

    @classmethod
    def of(cls, number: float, places: int) -> float:
        """Unless that would turn a tiny number into 0, or spell out a huge one."""
        if number and not 10**-places / 2 <= abs(number) < 10**_WHOLE_DIGITS:
            return number
        fixed = cls(number)
        fixed.places = places
        return fixed


class DecimalFraction(Fraction):
    """An exact number that is shown as a decimal, because its neighbours are."""

    __slots__ = ()


class Lengthened(float):
    """A number that needs at least so many digits."""

    number: Number
    digits: int

    @classmethod
    def of(cls, number: Number, digits: int) -> "Lengthened":
        lengthened = cls(number)
        lengthened.number, lengthened.digits = number, digits
        return lengthened


class RoundedNumber(NamedTuple):
    """A number ready to typeset: `digits`, over `denominator` or times ten to the `exponent`."""

    negative: bool
    digits: str
    denominator: str = ""
    exponent: str = ""

    def __str__(self) -> str:
        below = self.denominator and f"/{self.denominator}"
        power = self.exponent and f" × 10{self.exponent.translate(_SUPERSCRIPTS)}"
        return f"{'−' * self.negative}{self.digits}{below}{power}"

    def decimal(self) -> Decimal:
        """The value that a reader takes it for."""
        value = Decimal(f"{'-' * self.negative}{self.digits}e{self.exponent or 0}")
        return value / int(self.denominator) if self.denominator else value


class Printed(Decimal):
    """A number whose digits are settled, however many its neighbours get."""

    shown: RoundedNumber

    @classmethod
    def of(cls, number: Number, digits: int) -> "Printed":
        shown = round_number(number, digits)
        printed = cls(shown.decimal())
        printed.shown = shown
        return printed


def round_number(number: Number, digits: int) -> RoundedNumber:
    """Round `number` to significant `digits`. Trailing zeros stay only if something was lost.

    >>> [str(round_number(x, 4)) for x in (0.25, 0.99999, Fraction(6, 7), 1.381e-18, 139063428)]
    ['0.25', '1.000', '6/7', '1.381 × 10⁻¹⁸', '139063428']
    """
    if isinstance(number, Printed):
        return number.shown
    if isinstance(number, Lengthened):
        return round_number(number.number, max(digits, number.digits))
    if isinstance(number, Fixed):
        return RoundedNumber(number < 0, f"{abs(number):.{number.places}f}")
    if isinstance(number, Tiny):
        return _tiny(number, digits)
    if isinstance(number, Fraction):
        value = _context(40).divide(number.numerator, number.denominator)
        is_simple = number.denominator < 1000 and abs(number.numerator) < 10_000
        if _is_short(value):
            digits = max(digits, _SHORT_DECIMAL)
        elif is_simple and not isinstance(number, DecimalFraction):
            return RoundedNumber(number < 0, str(abs(number.numerator)), str(number.denominator))
    elif isinstance(number, Decimal):
        value = number
    elif isinstance(number, int | np.integer):
        value = Decimal(int(number))
    else:
        value = Decimal(repr(float(number)))
        if digits < 14 and not float(number).is_integer():
            value = _context(14).plus(value)  # without the noise that makes 0.5904 look inexact
            if digits >= DEFAULT_DIGITS and _looks_typed(value):
                digits = max(digits, _SHORT_DECIMAL)
    return _rounded(value, digits)


def _is_short(value: Decimal) -> bool:
    return len(value.as_tuple().digits) <= _SHORT_DECIMAL


def _looks_typed(value: Decimal) -> bool:
    bare = _context(14).normalize(value)
    return bare.is_finite() and int(bare.as_tuple().exponent) >= -_TYPED_PLACES and _is_short(bare)


def _tiny(number: Tiny, digits: int) -> RoundedNumber:
    power = number.log / math.log(10)
    # Each digit of the exponent costs the logarithm one digit of the mantissa.
    known = 13 - math.floor(math.log10(-power))
    if known < 1:
        return RoundedNumber(False, "1", exponent=f"{power:.{digits}g}")
    context = _context(min(digits, known))
    return _rounded(context.exp(Decimal(number.log)), digits)


def _rounded(value: Decimal, digits: int) -> RoundedNumber:
    if value.is_infinite() or not value:
        return RoundedNumber(value < 0, "∞" if value else "0")
    if value.adjusted() < _WHOLE_DIGITS:
        digits = max(digits, value.adjusted() + 1)
    context = _context(digits)
    rounded = context.abs(value)
    if rounded == value.copy_abs():
        rounded = context.normalize(rounded)
    if -5 < rounded.adjusted() < _WHOLE_DIGITS:
        return RoundedNumber(value < 0, f"{rounded:f}")
    mantissa, exponent = f"{rounded:e}".split("e")
    return RoundedNumber(value < 0, mantissa, exponent=str(int(exponent)))


def input_text(number: Number, digits: int = 15) -> str:
    """A computed `number` as it would be typed into a field, to significant `digits`.

    >>> input_text(0.1 + 0.2), input_text(1e6)
    ('0.3', '1000000')
    """
    return f"{float(number):.{digits}g}"


def exact_text(number: Fraction) -> str:
    """Text that reads back as exactly this `number`.

    >>> exact_text(Fraction(1, 3)), exact_text(Fraction(5, 2))
    ('1/3', '2.5')
    """
    decimal = _context(100).divide(number.numerator, number.denominator)
    if decimal != number:
        return str(number)
    is_plain = abs(decimal.adjusted()) < 16
    return f"{decimal:f}" if is_plain else f"{_context(100).normalize(decimal):e}"


@cache
def _context(digits: int) -> Context:
    return Context(digits, ROUND_HALF_UP, MIN_EMIN, MAX_EMAX, traps=[])
