"""Exact derivatives of an expression tree, tidied and bounded in size.

An expression is held as a sum of terms, each a coefficient times powers of numbered atoms. Like
terms and like factors then merge by themselves. Brackets are never multiplied out.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache, reduce
from typing import NamedTuple, TypeAlias

from mathcore.algebra.exact import bit_length
from mathcore.errors import InputError
from mathcore.grammar.expressions import MAX_DEPTH, parse_expression
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation, head_of

MAX_SIZE = 4000  # nodes in one derivative
_MAX_WORK = 60_000  # factors handled, for all the derivatives of one function
_MAX_BITS = 1000  # a longer power of a number stays a power

_Factors: TypeAlias = tuple[tuple[int, Fraction], ...]  # atoms and their exponents
_Sum: TypeAlias = tuple[tuple[_Factors, Fraction], ...]  # terms and their coefficients
_ONE = Fraction(1)

# The derivative of each function in its first operand u, and in its second operand v.
_RULES = {
    "abs": ["sign(u)"],
    "sign": ["0"],
    "cbrt": ["1/(3*cbrt(u)^2)"],
    "exp": ["exp(u)"],
    "log": ["1/u"],
    "ln": ["1/u"],
    "log2": ["1/(u*ln(2))"],
    "log10": ["1/(u*ln(10))"],
    "sin": ["cos(u)"],
    "cos": ["-sin(u)"],
    "tan": ["1/cos(u)^2"],
    "asin": ["1/sqrt(1 - u^2)"],
    "acos": ["-1/sqrt(1 - u^2)"],
    "atan": ["1/(1 + u^2)"],
    "sinh": ["cosh(u)"],
    "cosh": ["sinh(u)"],
    "tanh": ["1/cosh(u)^2"],
    "min": ["(1 - sign(u - v))/2", "(1 + sign(u - v))/2"],
    "max": ["(1 + sign(u - v))/2", "(1 - sign(u - v))/2"],
    "^": ["v*u^(v - 1)", "u^v*ln(u)"],
    "()": ["1"],
}


class _Atom(NamedTuple):
    """A name if it has no operands; else a function, a power `^` or a bracketed sum `()`."""

    head: str
    operands: tuple[_Sum, ...] = ()


class _Tree(NamedTuple):
    node: Expression
    size: int = 1
    depth: int = 1


@cache
def _rules(head: str) -> list[Expression]:
    return [parse_expression(rule, "", "") for rule in _RULES[head]]


def _constant(value: Fraction) -> _Sum:
    return (((), value),) if value else ()


def _value(terms: _Sum) -> Fraction | None:
    if not terms:
        return Fraction(0)
    return terms[0][1] if len(terms) == 1 and not terms[0][0] else None


class Differentiator:
    """Differentiates one expression, whose names and calls `evaluate` has accepted.

    >>> calculus = Differentiator(parse_expression("x^3 - 2x + 2", "f", ""), "f")
    >>> calculus.derivative("x") == parse_expression("3x^2 - 2", "f", "")
    True
    """

    def __init__(self, expression: Expression, field: str) -> None:
        self._field, self._work = field, 0
        self._atoms: dict[int, _Atom] = {}
        self._numbers: dict[_Atom, int] = {}
        self._slopes: dict[tuple[int, str], _Sum] = {}
        self._trees: dict[int, _Tree] = {}
        self._whole = self._read(expression, {})

    def derivative(self, *variables: str) -> Expression:
        """The derivative in each of these variables in turn."""
        return self._tree(reduce(self._slope, variables, self._whole)).node

    def _read(self, node: Expression, bound: dict[str, _Sum]) -> _Sum:
        if isinstance(node, Number):
            return _constant(node.value)
        if isinstance(node, Name):
            return bound[node.text] if node.text in bound else self._atom(node.text)
        parts = [self._read(operand, bound) for operand in node.operands]
        match head_of(node):
            case "+":
                return self._add(parts)
            case "-" | "neg":
                return self._add([*parts[:-1], tuple((term, -c) for term, c in parts[-1])])
            case "*":
                return self._times(*parts)
            case "/":
                return self._times(parts[0], self._power(parts[1], _constant(-_ONE)))
            case "^":
                return self._power(*parts)
            case "sqrt":
                return self._power(parts[0], _constant(_ONE / 2))
            case "ln" | "log" if parts[0] == self._atom("e"):
                return _constant(_ONE)
            case head:
                return self._atom(head, *parts)

    def _atom(self, head: str, *operands: _Sum, exponent: Fraction = _ONE) -> _Sum:
        atom = _Atom(head, operands)
        number = self._numbers.setdefault(atom, len(self._numbers))
        self._atoms[number] = atom
        return ((((number, exponent),), _ONE),)

    def _spend(self, work: int) -> None:
        self._work += work
        if self._work > _MAX_WORK:
            raise self._too_long()

    def _too_long(self) -> InputError:
        cause = f"The derivatives of this function are too long: the limit is {MAX_SIZE} symbols"
        return InputError(self._field, f"{cause}. Use fewer factors or fewer nested functions.")

    def _add(self, sums: Iterable[_Sum]) -> _Sum:
        total: dict[_Factors, Fraction] = {}
        for terms in sums:
            for factors, coefficient in terms:
                self._spend(len(factors))
                total[factors] = total.get(factors, 0) + coefficient
        return tuple(term for term in total.items() if term[1])

    def _times(self, left: _Sum, right: _Sum) -> _Sum:
        if not left or not right:
            return ()
        for number, other in ((_value(left), right), (_value(right), left)):
            if number in (1, -1):
                return tuple((factors, c * number) for factors, c in other)
        (first, a), (second, b) = (
            (terms if len(terms) == 1 else self._atom("()", terms))[0] for terms in (left, right)
        )
        self._spend(len(first) + len(second))
        powers = dict(first)
        for atom, exponent in second:
            powers[atom] = powers.get(atom, 0) + exponent
        return ((tuple(sorted(each for each in powers.items() if each[1])), a * b),)

    def _power(self, base: _Sum, exponent: _Sum) -> _Sum:
        power = _value(exponent)
        if power is None:
            return self._atom("^", base, exponent)
        if power in (0, 1):
            return base if power else _constant(_ONE)
        if len(base) == 1:
            factors, coefficient = base[0]
            is_short = abs(coefficient) == 1 or bit_length(coefficient) * abs(power) < _MAX_BITS
            if power.denominator == 1 and is_short:
                raised = tuple((atom, each * power) for atom, each in factors)
                return ((raised, coefficient**power.numerator),)
            # Only a plain atom takes a fractional power inside: (x²)^½ is not x.
            if coefficient == 1 and len(factors) == 1 and factors[0][1] == 1:
                return ((((factors[0][0], power),), _ONE),)
        return self._atom("()", base, exponent=power)

    def _slope(self, terms: _Sum, variable: str) -> _Sum:
        """The sum, product and power rules."""
        parts = []
        for factors, coefficient in terms:
            for index, (atom, power) in enumerate(factors):
                if inner := self._atom_slope(atom, variable):
                    lowered = ((atom, power - 1),) if power != 1 else ()
                    rest = factors[:index] + lowered + factors[index + 1 :]
                    parts.append(self._times(((rest, coefficient * power),), inner))
        return self._add(parts)

    def _atom_slope(self, number: int, variable: str) -> _Sum:
        """The chain rule."""
        head, operands = self._atoms[number]
        if not operands:
            return _constant(Fraction(head == variable))
        if (number, variable) not in self._slopes:
            bound = dict(zip("uv", operands, strict=False))
            self._slopes[number, variable] = self._add(
                self._times(self._read(rule, bound), inner)
                for rule, operand in zip(_rules(head), operands, strict=True)
                if (inner := self._slope(operand, variable))
            )
        return self._slopes[number, variable]

    def _joined(self, head: str, *parts: _Tree) -> _Tree:
        size, depth = 1 + sum(part.size for part in parts), 1 + max(part.depth for part in parts)
        if size > MAX_SIZE or depth > MAX_DEPTH:
            raise self._too_long()
        nodes = tuple(part.node for part in parts)
        if head in ("+", "-", "*", "/", "^", "neg"):
            return _Tree(Operation(head, nodes), size, depth)
        return _Tree(Call.of(head, *nodes), size, depth)

    def _tree(self, terms: _Sum) -> _Tree:
        if not terms:
            return _Tree(Number(Fraction(0)))
        total = self._term(*terms[0])
        for factors, c in terms[1:]:
            total = self._joined("+" if c > 0 else "-", total, self._term(factors, abs(c)))
        return total

    def _term(self, factors: _Factors, coefficient: Fraction) -> _Tree:
        self._spend(len(factors))
        # Names come before brackets and functions, as in 2x cos(x).
        ordered = sorted(factors, key=lambda factor: bool(self._atoms[factor[0]].operands))
        above = [self._factor(atom, power) for atom, power in ordered if power > 0]
        below = [self._factor(atom, -power) for atom, power in ordered if power < 0]
        size = abs(coefficient)
        if below and 1 < size.denominator < 1000:
            below.insert(0, _Tree(Number(Fraction(size.denominator))))
            size = Fraction(size.numerator)
        if size != 1 or not above:
            above.insert(0, _Tree(Number(size)))
        if coefficient < 0 and not below:
            above[0] = self._joined("neg", above[0])
        top, *bottom = (
            reduce(lambda a, b: self._joined("*", a, b), side) for side in (above, below) if side
        )
        if not bottom:
            return top
        quotient = self._joined("/", top, *bottom)
        return self._joined("neg", quotient) if coefficient < 0 else quotient

    def _factor(self, number: int, power: Fraction) -> _Tree:
        if number not in self._trees:
            head, operands = self._atoms[number]
            parts = [self._tree(operand) for operand in operands]
            if not parts:
                self._trees[number] = _Tree(Name(head))
            else:
                self._trees[number] = parts[0] if head == "()" else self._joined(head, *parts)
        base = self._trees[number]
        if power == _ONE / 2:
            return self._joined("sqrt", base)
        return base if power == 1 else self._joined("^", base, _Tree(Number(power)))
