"""Model formulas such as `y ~ a * b + I(x^2)`, read into terms. No typed text is ever run."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from typing import TypeAlias

from mathcore.algebra.expressions import CONSTANTS
from mathcore.columns import ColumnHeading
from mathcore.errors import InputError, quoted, suggestion
from mathcore.grammar.errors import check_length
from mathcore.grammar.expressions import ExpressionReader
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation, names_in
from mathcore.grammar.vocabulary import UNARY, Vocabulary, name_key
from mathcore.regression.backticks import backticked, with_backticks

MAX_COEFFICIENTS = 200
MAX_DEGREE = 30
_MOST_CROSSED = 6
_EXAMPLE = "y ~ x1 + x2, with `backticks` round a name that has spaces or signs"
_BINDING = {"+": 0, "-": 0, "neg": 0, "*": 1, "/": 1, "^": 2}


@dataclass(frozen=True)
class Factor:
    """A column, or arithmetic on columns. A categorical one is compared with its `reference`."""

    expression: Expression
    categorical: bool = False
    reference: str = field(default="", compare=False)

    @property
    def name(self) -> str:
        if isinstance(self.expression, Name):
            return self.expression.text
        text = spell(self.expression)
        return text if isinstance(self.expression, Call) else f"I({text})"


Term: TypeAlias = tuple[Factor, ...]  # their product; the intercept is the empty one


@dataclass(frozen=True)
class Model:
    text: str
    field: str
    response: Factor
    terms: tuple[Term, ...]
    notices: tuple[str, ...]

    @property
    def intercept(self) -> bool:
        return () in self.terms

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    def holds(self, other: "Model") -> bool:
        return set(map(frozenset, self.terms)) >= set(map(frozenset, other.terms))


def columns_of(factors: Iterable[Factor], categorical: bool | None = None) -> list[str]:
    """The columns that these factors name; or only the categorical ones, or only the others."""
    factors = (each for each in factors if categorical in (None, each.categorical))
    return list(dict.fromkeys(name for each in factors for name in names_in(each.expression)))


def spell_name(name: str) -> str:
    """
    >>> spell_name("Größe"), spell_name("net pay")
    ('Größe', '`net pay`')
    """
    plain = re.fullmatch(r"[^\W\d]\w*(?:\.\w+)*", name)
    return name if plain else backticked(name)


def spell(node: Expression, at_least: int = 0) -> str:
    """Arithmetic as it is typed, in brackets if it binds less tightly than `at_least`."""
    match node:
        case Number(value):
            return f"{Decimal(value.numerator) / value.denominator:.15g}"
        case Name(text):
            return spell_name(text)
        case Call(function, operands):
            return f"{function}({', '.join(map(spell, operands))})"
    binding, first, last = _BINDING.get(node.operator, 1), node.operands[0], node.operands[-1]
    if node.operator == "neg":
        text = f"-{spell(first, 1)}"
    else:
        sign = node.operator if binding else f" {node.operator} "
        text = spell(first, binding + (sign == "^")) + sign + spell(last, binding + 1)
    return f"({text})" if binding < at_least else text


def read_formula(text: str, headings: Sequence[ColumnHeading], field: str = "formula") -> Model:
    check_length(text, field)
    names = [each.name for each in headings]
    vocabulary = Vocabulary(names, style="columns")
    reading = ExpressionReader(with_backticks(text, names, field), field, _EXAMPLE, vocabulary)
    (left, right), (relation,) = reading.sides(fewest=2, most=2)
    if relation not in ("~", "="):
        raise InputError(field, f"Put ~ between the response and its predictors: {_EXAMPLE}.")
    reader = _Reader(headings, field)
    response = reader.factor(left)
    if response.categorical:
        cause = f"The response {quoted(response.name)} holds categories"
        raise InputError(field, f"{cause}. Put a column of numbers before the ~.")
    reader.taken = columns_of([response])
    terms = sorted(reader.extended([()], right), key=len)
    if not terms:
        raise InputError(field, "This leaves no terms. Add a predictor, or keep the intercept.")
    if (response,) in terms:
        cause = f"{quoted(response.name)} is on both sides of the ~"
        raise InputError(field, f"{cause}. Take it off the right.")
    return Model(text, field, response, tuple(terms), (*reading.notices, *reader.notices))


class _Reader:
    def __init__(self, headings: Sequence[ColumnHeading], field: str) -> None:
        self.columns, self.field = {each.name: each for each in headings}, field
        self.taken: list[str] = []  # by the response, and so no part of the dot
        self.notices: list[str] = []

    def extended(self, terms: list[Term], node: Expression, adding: bool = True) -> list[Term]:
        """`terms` with those of a sum added or taken away, from left to right."""
        match node:
            case Operation("+" | "-" as sign, (left, right)):
                terms = self.extended(terms, left, adding)
                return self.extended(terms, right, adding == (sign == "+"))
            case Operation("neg", (operand,)):
                return self.extended(terms, operand, not adding)
            case Number(value) if value in (0, 1):
                named: list[Term] = [()]
                adding = adding == bool(value)
            case _:
                named = self._terms(node)
        if adding:
            return self._distinct([*terms, *named])
        dropped = set(map(frozenset, named))
        return [term for term in terms if frozenset(term) not in dropped]

    def _terms(self, node: Expression) -> list[Term]:
        match node:
            case Name("."):
                return self._others()
            case Operation("*" | ":" as sign, (left, right)):
                return self._product(left, right, with_parts=sign == "*")
            case Operation("^" | "/") if self._is_arithmetic(node):
                return self._read_as("arithmetic", node)
            case Operation("^", (base, exponent)):
                return self._power(node, base, exponent)
            case Call("poly", (base, Number(degree), *_)) if degree in range(1, MAX_DEGREE + 1):
                self.notices.append("poly(…) gives plain powers here, not orthogonal polynomials.")
                powers = (Number(Fraction(k)) for k in range(2, int(degree) + 1))
                parts = [base, *(Operation("^", (base, power)) for power in powers)]
                return [(self.factor(part),) for part in parts]
            case Call("poly"):
                raise self._error(f"Write poly(x, 3), with a degree from 1 to {MAX_DEGREE}.")
            case Name() | Call():
                return [(self.factor(node),)]
        raise self._arithmetic_error(node)

    def _read_as(self, meaning: str, node: Expression) -> list[Term]:
        factor = self.factor(node)
        self.notices.append(f"{spell(node)} is read as {meaning}, {factor.name}.")
        return [(factor,)]

    def _is_arithmetic(self, node: Operation) -> bool:
        """Whether a power or a quotient has no meaning as terms, as with 1/x, e^x and (x - 3)^2."""
        if node.operator == "/":
            return any(isinstance(each, Number) for each in node.operands)
        base = node.operands[0]
        is_e = base == Name("e") and "e" not in self.columns
        return is_e or _adds_a_number(base)

    def _column(self, name: str) -> ColumnHeading:
        """The column, which may be spelt x₁ for x1, x1 for x_1, or in another case."""
        for key in (str, name_key, str.casefold):
            if len(alike := [each for each in self.columns if key(each) == key(name)]) == 1:
                return self.columns[alike[0]]
        raise self._error(f"There is no column {quoted(name)}. {suggestion(name, [*self.columns])}")

    def _applied(self, word: str) -> Call | None:
        """lnx as ln(x), where x is a column and lnx is not."""
        match = re.fullmatch(r"(ln|log|sqrt)(\D.*)", word)
        if match and match[2] in self.columns and word.lower() not in map(str.lower, self.columns):
            return Call.of(match[1], Name(match[2]))
        return None

    def _group(self, node: Expression) -> list[Term]:
        """One side of a product or a power."""
        terms = self.extended([], node)
        if not terms or _adds_a_number(node):
            raise self._arithmetic_error(node)
        return terms

    def _product(self, left: Expression, right: Expression, with_parts: bool) -> list[Term]:
        first, second = self._group(left), self._group(right)
        if len(first) == 1 and first == second:
            name = spell(left)
            raise self._error(f"A term cannot interact with itself. Write I({name}^2) to square.")
        return self._distinct([*(first + second) * with_parts, *self._crossed(first, second)])

    def _power(self, node: Expression, base: Expression, exponent: Expression) -> list[Term]:
        terms = crossed = self._group(base)
        if len(terms) == 1 and base != Name("."):
            return self._read_as("a power", node)
        if not isinstance(exponent, Number) or exponent.value.denominator > 1 or not exponent.value:
            raise self._arithmetic_error(node)
        for _ in range(min(int(exponent.value), _MOST_CROSSED + 1) - 1):
            crossed = self._distinct([*crossed, *self._crossed(crossed, terms)])
        return crossed

    def _crossed(self, first: list[Term], second: list[Term]) -> Iterable[Term]:
        return (tuple(dict.fromkeys(a + b)) for a in first for b in second)

    def _distinct(self, terms: Iterable[Term]) -> list[Term]:
        found: dict[frozenset[Factor], Term] = {}
        for term in terms:
            found.setdefault(frozenset(term), term)
            if len(found) > MAX_COEFFICIENTS:
                raise self._error(f"This has over {MAX_COEFFICIENTS} terms. Use fewer.")
            if len(term) > _MOST_CROSSED:
                raise self._error(f"At most {_MOST_CROSSED} predictors can interact. Cross fewer.")
        return list(found.values())

    def _others(self) -> list[Term]:
        terms: list[Term] = []
        for name, column in self.columns.items():
            if column.kind == "text" and column.identifier:
                self.notices.append(f"The dot leaves out {quoted(name)}, which only names rows.")
            elif name not in self.taken:
                terms.append((Factor(Name(name), column.kind == "text"),))
        return terms

    def factor(self, node: Expression) -> Factor:
        match node:
            case Name(text) if not self._applied(text):
                column = self._column(text)
                return Factor(Name(column.name), column.kind == "text")
            case Call("C" | "factor", (Name(text),)):
                return Factor(Name(self._column(text).name), True)
            case Call("C" | "factor", (Name() as name, Name() | Number() as base), ("", "ref")):
                reference = base.text if isinstance(base, Name) else spell(base)
                return replace(self.factor(name), categorical=True, reference=reference)
            case Call("C" | "factor"):
                raise self._error("Write C(column), or C(column, ref=value) to set the baseline.")
        factor = Factor(self._resolved(node))
        if not columns_of([factor]):
            raise self._error(f"{quoted(spell(node))} names no column. Name one.")
        return factor

    def _resolved(self, node: Expression) -> Expression:
        """Arithmetic with each column under its own name, and I(…) taken off."""
        match node:
            case Name(text) if text in CONSTANTS and text not in self.columns:
                return Number(Fraction(CONSTANTS[text]))
            case Name(text) if call := self._applied(text):
                self.notices.append(f"{quoted(text)} is no column, so it is read as {spell(call)}.")
                return self._resolved(call)
            case Name(text):
                column = self._column(text)
                if column.kind == "text":
                    cause = f"{quoted(column.name)} holds text, so it cannot be used in arithmetic"
                    raise self._error(f"{cause}. Name it alone to compare its categories.")
                return Name(column.name)
            case Call("I", (operand,)):
                return self._resolved(operand)
            case Call(name, (operand,)) if name in self.columns and name not in UNARY:
                return self._resolved(Operation("*", (Name(name), operand)))
            case Call() | Operation():
                return replace(node, operands=tuple(map(self._resolved, node.operands)))
        return node

    def _arithmetic_error(self, node: Expression) -> InputError:
        cause = f"{quoted(spell(node))} is not a term"
        mend = "Put arithmetic inside I(…), as in I(2*x), and a name in backticks, as in `2nd`"
        return self._error(f"{cause}. {mend}.")

    def _error(self, message: str) -> InputError:
        return InputError(self.field, message)


def _adds_a_number(node: Expression) -> bool:
    if isinstance(node, Operation) and node.operator in ("+", "-", "neg"):
        return any(map(_adds_a_number, node.operands))
    return isinstance(node, Number)
