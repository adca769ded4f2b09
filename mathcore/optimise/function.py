"""A typed function with its derivatives, made ready to be worked out many times."""

import math
import re
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from mathcore.algebra.derivatives import Differentiator
from mathcore.algebra.exact import RATIONAL, apply_exactly, bit_length
from mathcore.algebra.expressions import (
    CONSTANTS,
    evaluate,
    reading_notices,
    to_formula,
    typeset,
)
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.grammar.errors import check_length
from mathcore.grammar.expressions import ExpressionReader
from mathcore.grammar.tokens import WORD, plain_characters
from mathcore.grammar.tree import Expression, Name, Number, Operation, head_of, names_in, walk
from mathcore.grammar.vocabulary import UNARY, name_key
from mathcore.numerics.arrays import Floats
from mathcore.numerics.floats import as_float
from mathcore.reading.lists import NumberList
from mathcore.worked import Formula, short_repr

MAX_VARIABLES = 10
_LONGEST_WRITTEN = 200  # nodes
_MAX_EXACT_WORK = 60_000  # bits, summed over the operations of one evaluation

_ZERO = Number(Fraction(0))
_EXAMPLE = "x^3 - 2x cos(x)"
# Before brackets, min is the function of two values if there is a comma to part them.
_IS_VERB = r"(?=\s*:|\s+[^\s(]|\s*\([^,;]*\Z)"
_VERB = re.compile(rf"\s*(?:solve|minimi[sz]e|min{_IS_VERB})\b\s*:?", re.I)
_MAXIMISE = re.compile(rf"\s*(?:maximi[sz]e\b|max{_IS_VERB})", re.I)
_HEADING = re.compile(
    rf"\s*(?P<name>{WORD})\s*\((?P<variables>(?:[^\W\d]\w*+[\s,]*+)+)\)\s*:?=(?!=)"
)
# On one number, `math` is ten times as fast as NumPy.
_RENAMED = {"^": "pow", "ln": "log"}


class Tape:
    """Expressions as one list of operations, in which a repeated part is worked out once."""

    def __init__(self, expressions: Sequence[Expression], variables: Sequence[str]) -> None:
        self._slots: dict[object, int] = {name: index for index, name in enumerate(variables)}
        self._start: list[Any] = [0] * len(variables)
        self._operations: list[tuple[int, str, Callable[..., float], list[int]]] = []
        self._is_rational = True  # whether fractions in always give fractions out
        self._outputs = [self._record(expression) for expression in expressions]
        self._floats = [as_float(value) for value in self._start]

    def __len__(self) -> int:
        return len(self._start)

    def _slot(self, key: object, value: Any) -> int:
        if key not in self._slots:
            self._slots[key] = len(self._start)
            self._start.append(value)
        return self._slots[key]

    def _record(self, node: Expression) -> int:
        if isinstance(node, Number):
            return self._slot(node, node.value)
        if isinstance(node, Name):
            self._is_rational &= node.text not in CONSTANTS
            return self._slot(node.text, CONSTANTS.get(node.text))
        head, slots = head_of(node), [self._record(operand) for operand in node.operands]
        last = self._start[slots[-1]]
        if head == "neg" and isinstance(last, Fraction):
            return self._record(Number(-last))
        if (key := (head, *slots)) not in self._slots:
            is_whole_power = head == "^" and isinstance(last, Fraction) and last.denominator == 1
            self._is_rational &= head in RATIONAL or is_whole_power
            function = RATIONAL.get(head) or getattr(math, _RENAMED.get(head, head))
            self._operations.append((self._slot(key, 0), head, function, slots))
        return self._slots[key]

    def __call__(self, point: list[float]) -> list[float]:
        """In floating point: NaN where the arithmetic has no answer."""
        values = point + self._floats[len(point) :]
        for slot, _, function, slots in self._operations:
            first = values[slots[0]]
            operands = (first, values[slots[1]]) if len(slots) > 1 else (first,)
            try:
                values[slot] = function(*operands)
            except (ValueError, ZeroDivisionError):
                values[slot] = math.nan
            except OverflowError:
                with np.errstate(all="ignore"):
                    values[slot] = float(getattr(np, function.__name__)(*operands))
        return [values[slot] for slot in self._outputs]

    def exactly(self, x: Fraction) -> list[Fraction] | None:
        """For one variable, in fractions; None if there are none, or they would be slow."""
        if not self._is_rational:
            return None
        values, budget = [x, *self._start[1:]], _MAX_EXACT_WORK
        for slot, head, _, slots in self._operations:
            values[slot] = value = apply_exactly(head, [values[each] for each in slots], budget)
            if value is None or (budget := budget - bit_length(value)) < 0:
                return None
        return [values[slot] for slot in self._outputs]


@short_repr("variables")
class Function:
    """Its variables are its names other than e and pi, in alphabetical order.

    An equation is the function left side minus right side, and `is_equation` says so.

    >>> Function("x^2 * y").gradient_tape([3.0, 2.0])
    [12.0, 9.0]
    """

    def __init__(self, text: str, field: str = "f") -> None:
        if not isinstance(text, str):
            raise InputError(field, 'Give it as text, such as "x^2 - 2", to be differentiated.')
        self.field = field
        self.sides, self._heading, self.notices = _read_sides(text, field)
        left, right = self.sides[0], self.sides[-1]
        self.is_equation = len(self.sides) > 1
        is_whole = not self.is_equation or right == _ZERO
        self.expression = left if is_whole else Operation("-", (left, right))
        self.variables = sorted(_variables(self.expression), key=natural_key)
        if not 1 <= len(self.variables) <= MAX_VARIABLES:
            cause = f"This has {len(self.variables)} variables"
            raise InputError(field, f"{cause}. Use from 1 to {MAX_VARIABLES}, such as x and y.")
        self.over(*[0.0] * len(self.variables))  # names any call or operator that is not known
        self._calculus = Differentiator(self.expression, field)
        self.gradient = [self._calculus.derivative(name) for name in self.variables]
        self.value_tape = Tape([self.expression], self.variables)
        self.gradient_tape = Tape(self.gradient, self.variables)

    @cached_property
    def hessian(self) -> list[list[Expression]]:
        names = self.variables
        lower = [
            [self._calculus.derivative(other, name) for other in names[: row + 1]]
            for row, name in enumerate(names)
        ]
        return [[lower[max(i, j)][min(i, j)] for j in range(len(names))] for i in range(len(names))]

    @cached_property
    def hessian_tape(self) -> Tape:
        return Tape([entry for row in self.hessian for entry in row], self.variables)

    @cached_property
    def tangent_tape(self) -> Tape:
        return Tape([self.expression, *self.gradient], self.variables)

    @cached_property
    def formulas(self) -> list[Formula]:
        """The function, then its first derivatives."""
        return [short_formula(each) for each in (self.expression, *self.gradient)]

    @cached_property
    def as_read(self) -> Formula:
        """The typed function or equation, typeset."""
        if self.is_equation:
            return Formula.join("=", map(typeset, self.sides))
        names = [typeset(Name(name)) for name in self.variables]
        return Formula("f($names) = $f", names=names, f=typeset(self.expression))

    @cached_property
    def symbols(self) -> list[Formula]:
        return [to_formula(Name(name)) for name in self.variables]

    def point(self, numbers: NumberList, field: str) -> list[Fraction]:
        """Typed coordinates in the order of the variables. y=1, x=2 and y0=1, x0=2 name theirs."""
        keys = list(map(name_key, self.variables))
        if numbers.labels:
            given = map(name_key, numbers.labels)
            labels = [each if each in keys else each.removesuffix("0") for each in given]
            return NumberList(numbers, labels=labels).in_order(keys, field)
        is_reordered = self._heading != keys and sorted(self._heading) == sorted(keys)
        if is_reordered and len(numbers) == len(keys) and len(set(numbers)) > 1:
            texts = [
                ", ".join(f"{name}={float(x):.15g}" for name, x in zip(order, numbers, strict=True))
                for order in (self._heading, keys)
            ]
            question = f"Which number is which variable? Type {' or '.join(texts)}."
            raise AmbiguityError.respelling(field, question, {text: text for text in texts})
        return list(numbers)

    def over(self, *coordinates: ArrayLike) -> Floats:
        """The values at many points, with NaN wherever there is no finite one."""
        variables = dict(zip(self.variables, coordinates, strict=True))
        values = evaluate(self.expression, variables, self.field)
        return np.where(np.isfinite(values), values, np.nan)


def _read_sides(text: str, field: str) -> tuple[list[Expression], list[str], list[str]]:
    """The function or an equation's two sides, the variables of any f(x, y) =, and notices."""
    check_length(text, field)
    if _MAXIMISE.match(text):
        raise InputError(field, "For a maximum, minimise the negative: write -(…) around it.")
    start = verb.end() if (verb := _VERB.match(text)) else 0
    heading = _HEADING.match(plain_characters(text), start)
    spans, declared = [(start, len(text))], []
    if heading and _is_function_name(heading["name"], heading["variables"]):
        spans = [(heading.end(), len(text)), heading.span("variables")]
        declared = list(map(name_key, re.findall(r"\w+", heading["variables"])))
    reading = ExpressionReader(text, field, _EXAMPLE, spans=spans)
    sides, relations = reading.sides(most=3)
    if other := set(relations) - {"="}:
        raise InputError(field, f"{quoted(min(other))} has no meaning here. Use = or no relation.")
    for name, rest in ((sides[0], sides[1:]), (sides[-1], sides[:-1])):
        used = {each for side in rest for each in _variables(side)}
        if isinstance(name, Name) and used and name.text not in (*used, *CONSTANTS):
            sides = rest
            break
    if len(sides) > 2:
        raise InputError(field, "This has two equals signs. Write one equation, such as x^2 = 2.")
    return sides, declared, reading.notices + reading_notices(*sides)


def _is_function_name(name: str, variables: str) -> bool:
    """In f(x) = 2 it is; sin(x) = 0.5 and x(x) = 1 are equations."""
    is_applied = name.lower().endswith((*UNARY, "min", "max")) or name.lower().startswith("log")
    return not is_applied and name not in re.findall(WORD, variables)


def _variables(expression: Expression) -> set[str]:
    return set(names_in(expression)) - CONSTANTS.keys()


def natural_key(name: str) -> tuple[str, int, str]:
    """A sorting key that puts x2 before x10."""
    return name.rstrip("0123456789"), len(name), name


def short_formula(expression: Expression) -> Formula:
    size = sum(1 for _ in walk(expression))
    if size > _LONGEST_WRITTEN:
        return Formula("$note", note=f"a formula of {size} symbols")
    return to_formula(expression)
