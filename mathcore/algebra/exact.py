"""Exact evaluation of an expression tree: in fractions, or right to a float's last digit."""

import decimal
import math
import operator
import re
import sys
from collections.abc import Callable, Sequence
from decimal import Context, Decimal, Overflow, Underflow, getcontext, localcontext
from fractions import Fraction
from typing import Any

from mathcore.errors import InputError, counted, quoted
from mathcore.grammar.expressions import parse_expression
from mathcore.grammar.tree import Expression, Name, Number, head_of
from mathcore.grammar.vocabulary import Vocabulary
from mathcore.numerics import multiprecision
from mathcore.numerics.floats import as_float
from mathcore.numerics.multiprecision import Ball

__all__ = ["parse_exact_number"]

MAX_FACTORIAL = 3000
_MAX_BITS = 8000  # a longer fraction is rounded
_DIGITS = (50, 150, 400)  # the last can tell 0 from the smallest float
_MOST_ROUNDED = 60  # functions and powers with no exact value
_EXAMPLE = "2.5, 1/3 or 18.2/sqrt(45)"
_BROKEN_EXPONENT = re.compile(
    r"[-+−]?(?:[0-9.,]++(?!e[-+−–]?[0-9])\s*+e[-+−–(\s]*+[0-9]*+\)?|1e[\^⁻].*)"
)
_NO_NAMES = Vocabulary(variables=())

# These keep fractions exact.
RATIONAL: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "neg": operator.neg,
    "abs": abs,
    "sign": lambda x: type(x)((x > 0) - (x < 0)),
    "min": min,
    "max": max,
}
HEADS = frozenset({*multiprecision.FUNCTIONS, "factorial"})  # the operators and functions
_LOGARITHMS = ("log", "ln", "log2", "log10")
_EXACT_AT = (
    {(name, 0): 0 for name in ("sin", "tan", "asin", "atan", "sinh", "tanh")}
    | {(name, 0): 1 for name in ("exp", "cos", "cosh")}
    | {(name, 1): 0 for name in (*_LOGARITHMS, "acos")}
)


class NoValueError(InputError):
    """The arithmetic can be read, but has no value that a float can hold."""


def parse_exact_number(text: str, field: str) -> Fraction:
    """The value of `text` that holds arithmetic, such as 18.2/sqrt(45). An error names `field`.

    >>> [str(parse_exact_number(text, "x")) for text in ("(77-32)*5/9", "∛8", "1.5×10⁻³")]
    ['25', '2', '3/2000']
    """
    return exact_value(parse_constant(text, field), field)


def parse_constant(text: str, field: str) -> Expression:
    if re.fullmatch(r"\s*[(\[{][-−]?[0-9]+,[0-9]+[)\]}]\s*", text):
        raise InputError(field, f"{quoted(text)} looks like a pair. Type one number, like 2.5.")
    if _BROKEN_EXPONENT.fullmatch(text.strip()):
        mend = "Type a power of ten like 2e-6, with no spaces, or 2*e for the constant"
        raise InputError(field, f"{quoted(text)} is not a number. {mend}.")
    return parse_expression(text, field, _EXAMPLE, _NO_NAMES)


def exact_value(expression: Expression, field: str) -> Fraction:
    """As `value_of`, with a float as the fraction that its shortest decimal spells."""
    value = value_of(expression, field)
    if value and not math.ulp(0) <= abs(as_float(value)) <= sys.float_info.max:
        raise _out_of_range(field)
    return Fraction(repr(value)) if isinstance(value, float) else value


def value_of(expression: Expression, field: str) -> Fraction | float:
    """A fraction if the value is one of modest length, and otherwise the nearest float."""
    for digits in _DIGITS:
        context = Context(prec=digits, Emin=decimal.MIN_EMIN, Emax=decimal.MAX_EMAX)
        context.traps[Underflow] = True
        try:
            with localcontext(context):
                value = _Evaluation(field).value(expression)
                if isinstance(value, Fraction):
                    return value
                low, high = _ends(value)
        except ArithmeticError as error:  # with too few digits, rounding alone may cause it
            if digits == _DIGITS[-1] and isinstance(error, Overflow | Underflow):
                raise _out_of_range(field) from None
            continue
        if float(low) == float(high):
            if math.isinf(float(low)) or (not float(low) and not low <= 0 <= high):
                raise _out_of_range(field)
            return float(low) + 0.0
    cause = "This cannot be worked out to full precision: it may divide by zero"
    raise NoValueError(field, f"{cause}, or lie at the very edge of where a function is defined.")


def bit_length(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


class _Evaluation:
    def __init__(self, field: str) -> None:
        self.field, self.rounded = field, 0

    def value(self, node: Expression) -> Fraction | Ball:
        if isinstance(node, Number):
            return node.value
        if isinstance(node, Name):
            if node.text not in multiprecision.CONSTANTS:
                raise InputError(self.field, f"{quoted(node.text)} is not a number.")
            return Ball.around(multiprecision.CONSTANTS[node.text]())
        head = head_of(node)
        operands = [self.value(operand) for operand in node.operands]
        wanted = 2 if head in ("+", "-", "*", "/", "^", "min", "max") else 1
        if head not in HEADS:
            raise InputError(self.field, f"{quoted(head)} has no meaning in a number.")
        if len(operands) != wanted or any(getattr(node, "keywords", ())):
            raise InputError(self.field, f"{head}(…) takes {counted(wanted, 'value')}.")
        self._check_domain(head, operands[0], operands[-1])
        fractions = [each for each in operands if isinstance(each, Fraction)]
        exact = apply_exactly(head, fractions) if len(fractions) == len(operands) else None
        if head == "factorial":
            exact = Fraction(math.factorial(int(fractions[0])))
        if exact is not None:
            return exact if bit_length(exact) <= _MAX_BITS else Ball.of(exact)
        self.rounded += head not in RATIONAL
        if self.rounded > _MOST_ROUNDED:
            cause = f"This has more than {_MOST_ROUNDED} roots, powers and functions"
            raise InputError(self.field, f"{cause}. Use fewer.")
        return multiprecision.apply(head, getcontext().prec, *map(Ball.of, operands))

    def _check_domain(self, head: str, first: Fraction | Ball, last: Fraction | Ball) -> None:
        low, high = _ends(first)
        is_whole = isinstance(last, Fraction) and last.denominator == 1
        if (head == "/" and last == 0) or (head == "^" and first == 0 and _ends(last)[1] < 0):
            cause = "This divides by zero."
        elif head == "factorial" and not (is_whole and 0 <= low <= MAX_FACTORIAL):
            cause = f"A factorial needs a whole number from 0 to {MAX_FACTORIAL}."
        elif head == "sqrt" and high < 0:
            cause = "This takes the square root of a negative number."
        elif head == "^" and high < 0 and not is_whole:
            cause = "A negative number has only whole powers. For a cube root, write cbrt(-8)."
        elif head in _LOGARITHMS and high <= 0:
            cause = "This takes the logarithm of a number that is not positive."
        elif head in ("asin", "acos") and (low > 1 or high < -1):
            cause = f"{head}(…) takes a number from -1 to 1."
        elif low <= 0 <= high and head in (*_LOGARITHMS, "sign") and first != 0:
            raise ArithmeticError("the operand may be 0")
        else:
            return
        raise NoValueError(self.field, cause)


def _ends(number: Fraction | Ball) -> tuple[Fraction | Decimal, Fraction | Decimal]:
    if isinstance(number, Fraction):
        return number, number
    return number.middle - number.radius, number.middle + number.radius


def apply_exactly(
    head: str, operands: Sequence[Fraction], most_bits: int = _MAX_BITS
) -> Fraction | None:
    """One operator or function; None if it is undefined, irrational or too long a power."""
    first, last = operands[0], operands[-1]
    if head in RATIONAL:
        return None if head == "/" and not last else RATIONAL[head](*operands)
    if head == "^":
        return _power(first, last, most_bits)
    if head == "sqrt":
        return _power(first, Fraction(1, 2), most_bits)
    if head == "cbrt":
        root = _power(abs(first), Fraction(1, 3), most_bits)
        return -root if root and first < 0 else root
    value = _EXACT_AT.get((head, int(first))) if first.denominator == 1 else None
    return None if value is None else Fraction(value)


def _power(base: Fraction, exponent: Fraction, most_bits: int) -> Fraction | None:
    if (base < 0 and exponent.denominator > 1) or (not base and exponent < 0):
        return None
    if base in (0, 1, -1):
        return base ** (2 - exponent.numerator % 2) if exponent else Fraction(1)
    if (bit_length(base) - 1) * abs(exponent) > most_bits:
        return None
    if exponent.denominator == 1:
        return base**exponent.numerator
    top, bottom = (_root(part, exponent.denominator) for part in base.as_integer_ratio())
    return Fraction(top, bottom) ** exponent.numerator if top and bottom else None


def _root(number: int, degree: int) -> int | None:
    """The root, by Newton's method from above, if it is whole."""
    if degree > number.bit_length():
        return 1 if number == 1 else None
    root = 1 << -(-number.bit_length() // degree)
    while (lower := ((degree - 1) * root + number // root ** (degree - 1)) // degree) < root:
        root = lower
    return root if root**degree == number else None


def _out_of_range(field: str) -> NoValueError:
    return NoValueError(field, "The value is out of range: sizes go from 5e-324 to 1.7e308.")
