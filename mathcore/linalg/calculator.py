"""Typed matrix expressions, worked from the inside out. A number is a 1 × 1 matrix."""

import re
from collections.abc import Callable, Mapping
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mathcore.algebra.exact import HEADS, NoValueError, value_of
from mathcore.algebra.expressions import (
    CONSTANTS,
    FUNCTIONS,
    reading_notices,
    typeset,
    unknown_name,
)
from mathcore.errors import InputError, quoted
from mathcore.grammar.expressions import ExpressionReader
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation, walk
from mathcore.grammar.vocabulary import Vocabulary
from mathcore.linalg import budget, powers, systems
from mathcore.linalg.entries import Entry
from mathcore.linalg.errors import NotPositiveDefiniteError, SingularError
from mathcore.linalg.matrix import Matrix
from mathcore.worked import Calculation, Formula, Notice, Step, answer_of, calculation, short_repr

_Meaning: TypeAlias = tuple[Callable[..., Any], str]  # what to do, and a sentence that says it

EXAMPLE = "inv(A' * A) * A' * b"
MAX_OPERATIONS = 60
MAX_ENTRIES = 40_000
MAX_POWER = 10**6
_FIELD = powers.FIELD
_RESULT_NAME = re.compile(r"\s*+([A-Za-z][0-9]?|ans|result) *:?=(?!=)(?=\s*[^\s?])")
_ROUNDED = "The exact fractions grew too long, so part of this was worked in floating point."
_MAGNIFIED = "So large a power magnifies rounding: the result may be right to only 10 digits."


@short_repr("value", "reason")
class Evaluation(NamedTuple):
    """`value` is a number or a matrix; if it is None, `reason` says why."""

    formula: Formula
    value: Matrix | Entry | None
    reason: str = ""


@calculation
def calculate(text: str, matrices: Mapping[str, Matrix | None]) -> Calculation[Evaluation]:
    """Names are matched in either case, as the keys of `matrices` are lower case.

    >>> calculate("det(2A)", {"a": Matrix([[2, 1], [1, 3]])}).answer.value
    Fraction(20, 1)
    """
    words = Vocabulary([*map(str.upper, matrices), "I"], _FUNCTIONS, "matrices")
    named = _RESULT_NAME.match(text)
    span = named.end() if named else 0, len(text.rstrip("=?; \t\r\n"))
    reading = ExpressionReader(text, _FIELD, EXAMPLE, words, [span])
    expression = reading.expression()
    if named:
        yield Notice(f"{quoted(named[1])}, before the equals sign, only names the result.")
    yield from map(Notice, reading.notices + reading_notices(expression))
    if sum(isinstance(node, Operation | Call) for node in walk(expression)) > MAX_OPERATIONS:
        raise InputError(_FIELD, f"This has more than {MAX_OPERATIONS} operations. Split it up.")
    try:
        value = yield from _Calculator(matrices).value(expression)
    except (SingularError, NotPositiveDefiniteError, NoValueError) as error:
        return Evaluation(typeset(expression), None, error.message)
    except InputError as error:
        raise InputError(_FIELD, error.message) from None
    return Evaluation(typeset(expression), _plain(value))


class _Calculator:
    def __init__(self, matrices: Mapping[str, Matrix | None]) -> None:
        self.matrices = matrices
        self.known: dict[Expression, Matrix] = {}
        # Numbers as arithmetic on exact ones, so that no step inherits an earlier one's rounding.
        self.arithmetic: dict[Expression, Expression] = {}
        self.work_left = 4.0 * budget.MAX_WORK

    def value(self, node: Expression) -> Calculation[Matrix]:
        match node:
            case Number(number):
                return Matrix([[number]])
            case Operation("neg", (Number(number),)):
                return Matrix([[-number]])
        if node not in self.known:
            if isinstance(node, Name):
                result, text = self._named(node.text)
            else:
                result, text = yield from self._applied(node)
            self.known[node] = result
            shown = {"name": typeset(node), "value": _plain(result)}
            size = " ({} × {})".format(*result.shape) * (result.shape != (1, 1))
            yield Step(f"$name{size}", text, "$name = $value", shown)
        return self.known[node]

    def _named(self, name: str) -> tuple[Matrix, str]:
        if name.lower() in self.matrices:
            if (matrix := self.matrices[name.lower()]) is None:
                raise InputError(_FIELD, f"This uses {name}, which is empty. Fill it in.")
            return matrix, "As you gave it."
        if name == "I" and (first := self.matrices.get("a")):
            side, _ = _shape(first.shape[1], first.shape[1])
            return Matrix.identity(side), "The identity, as wide as A."
        if name in CONSTANTS:
            return Matrix([[CONSTANTS[name]]], exact=False), "A constant."
        raise unknown_name(_FIELD, name, [each.upper() for each in self.matrices])

    def _applied(self, node: Operation | Call) -> Calculation[tuple[Matrix, str]]:
        if isinstance(node, Call) and node.function.lower() in self.matrices:
            whole = yield from self.value(Name(node.function))
            return _part(whole, node), "The chosen rows and columns, counted from 1."
        function, text = _meaning(node)
        given = []
        for each in node.operands:
            given.append((yield from self.value(each)))
        if _head(node) == "|":
            function, text = _bars(node, given[0])
        operands = []
        for operand in given:
            if (work := budget.elimination_cost(operand)) > min(budget.MAX_WORK, self.work_left):
                operand, work = operand.to_floats(), 0
            self.work_left -= work
            operands.append(operand)
        try:
            result = self._number(node, given)
            result = function(*operands) if result is None else result
        except (SingularError, NotPositiveDefiniteError, NoValueError) as error:
            values = {"name": typeset(node), "reason": error.message}
            yield Step("$name has no value", "$reason", "", values, outcome=_OUTCOMES[type(error)])
            raise
        if not isinstance(result, Matrix):
            result = _number(result)
        if all(each.is_exact for each in given) and not all(each.is_exact for each in operands):
            yield Notice(_ROUNDED)
        if (name := _head(node)) in FUNCTIONS.keys() - _FUNCTIONS and min(result.shape) > 1:
            yield Notice(f"{name} works entry by entry here. It is not the matrix function {name}.")
        if function is _times and any(each.shape == (1, 1) for each in operands):
            text = "Multiply every entry by the number."
        if function is _power and node not in self.arithmetic and powers.loses_digits(*operands):
            yield Notice(_MAGNIFIED)
        return result, text

    def _number(self, node: Operation | Call, operands: list[Matrix]) -> Matrix | None:
        """The value of arithmetic on single numbers, if they are known exactly."""
        parts: list[Expression] = []
        for each, value in zip(node.operands, operands, strict=True):
            if value.shape == (1, 1) and value.is_exact:
                parts.append(Number(value[0, 0]))
            elif each in self.arithmetic or (isinstance(each, Name) and each.text in CONSTANTS):
                parts.append(self.arithmetic.get(each, each))
        head = _head(node).removeprefix(".")
        if head not in HEADS or len(parts) < len(operands):
            return None
        is_call = isinstance(node, Call)
        self.arithmetic[node] = Call.of(head, *parts) if is_call else Operation(head, tuple(parts))
        return _number(value_of(self.arithmetic[node], _FIELD))


def _head(node: Operation | Call) -> str:
    return node.operator if isinstance(node, Operation) else node.function


def _plain(value: Matrix) -> Matrix | Entry:
    return value[0, 0] if value.shape == (1, 1) else value


def _number(value: Entry) -> Matrix:
    if isinstance(value, Decimal) or value == np.inf:
        raise NoValueError(_FIELD, "The result is infinite, or outside the range of a float.")
    return Matrix([[value]], exact=False if isinstance(value, float | complex) else None)


def _whole(value: Matrix, what: str, low: int, high: int) -> int:
    number = value[0, 0]
    if value.shape != (1, 1) or number.imag or number.real % 1 or not low <= number.real <= high:
        raise InputError(_FIELD, f"{what} must be a whole number from {low} to {high}.")
    return int(number.real)


def _shape(rows: int, columns: int) -> tuple[int, int]:
    if rows * columns > MAX_ENTRIES:
        cause = f"A {rows} × {columns} result is too large"
        raise InputError(_FIELD, f"{cause}: the limit is {MAX_ENTRIES} entries.")
    return rows, columns


def _size(*sizes: Matrix) -> tuple[int, int]:
    return _shape(*(_whole(each, "A size", 1, MAX_ENTRIES) for each in (sizes[0], sizes[-1])))


def _entrywise(operation: Callable[[Matrix, Matrix], Matrix]) -> Callable[..., Matrix]:
    """The operation, with a lone number repeated to the other's size."""

    def repeated(one: Matrix, other: Matrix) -> Matrix:
        return Matrix.wrap(np.broadcast_to(one.array, other.shape)) if one.shape == (1, 1) else one

    return lambda left, right: operation(repeated(left, right), repeated(right, left))


def _divided(left: Matrix, right: Matrix) -> Matrix:
    if not right.array.all():
        raise NoValueError(_FIELD, "This divides by zero.")
    return left / right


def _times(left: Matrix, right: Matrix) -> Matrix:
    if (1, 1) in (left.shape, right.shape):
        return _entrywise(Matrix.__mul__)(left, right)
    if left.shape[1] == right.shape[0]:
        _shape(left.shape[0], right.shape[1])
    return left @ right


def _over(left: Matrix, right: Matrix) -> Matrix:
    return (
        _entrywise(_divided)(left, right) if right.shape == (1, 1) else _solved(right.T, left.T).T
    )


def _solved(a: Matrix, b: Matrix) -> Matrix:
    _shape(a.shape[1], max(a.shape[1], b.shape[1]))
    if a.shape[0] == b.shape[0] and budget.elimination_cost(a.beside(b)) > budget.MAX_WORK:
        a = a.to_floats()
    return a.solve(b)


def _power(base: Matrix, exponent: Matrix) -> Matrix:
    if base.shape == exponent.shape == (1, 1):
        return powers.entry_powers(base, exponent)
    return powers.matrix_power(base, _whole(exponent, "A matrix’s power", -MAX_POWER, MAX_POWER))


def _diagonal(a: Matrix) -> Matrix:
    if min(a.shape) > 1:
        return Matrix.wrap(a.array.diagonal())
    _shape(a.array.size, a.array.size)
    return Matrix.diagonal(a.array)


def _part(whole: Matrix, call: Call) -> Matrix:
    def picked(node: Expression, size: int) -> slice:
        ends = node.operands if isinstance(node, Operation) and node.operator == ":" else (node,)
        numbers = [Matrix([[end.value if isinstance(end, Number) else 0]]) for end in ends]
        first = _whole(numbers[0], "A row or column", 1, size)
        return slice(first - 1, _whole(numbers[-1], "The end of a range", first, size))

    if len(call.operands) != 2:
        raise InputError(_FIELD, f"Write {call.function}(1:2, 3) for a part, or * to multiply.")
    rows, columns = map(picked, call.operands, whole.shape)
    return whole[rows, columns]


_OUTCOMES = {
    SingularError: "singular",
    NotPositiveDefiniteError: "not-positive-definite",
    NoValueError: "undefined",
}
_PRODUCT = _times, "Each entry is a row of the left matrix times a column of the right, summed."
_TRANSPOSE = (lambda a: a.H), "Turn the rows into columns."
_SOLVE = _solved, "Solve for the x that the left matrix turns into the right, or comes nearest to."
_OPERATORS: dict[str, _Meaning] = {
    "+": (_entrywise(Matrix.__add__), "Add, entry by entry."),
    "-": (_entrywise(Matrix.__sub__), "Subtract, entry by entry."),
    "neg": (Matrix.__neg__, "Change the sign of every entry."),
    "*": _PRODUCT,
    "@": _PRODUCT,
    "|": (abs, ""),  # what bars mean depends on what they hold
    "/": (_over, "Divide: multiply on the right by the inverse."),
    "\\": _SOLVE,
    "^": (_power, "Multiply it by itself; a negative power uses the inverse."),
    "'": _TRANSPOSE,
    ".*": (_entrywise(Matrix.__mul__), "Multiply, entry by entry."),
    "./": (_entrywise(_divided), "Divide, entry by entry."),
    ".^": (_entrywise(powers.entry_powers), "Raise each entry to the power."),
}
_INVERSE = Matrix.inverse, "The inverse: the matrix that undoes this one."
_TRACE = Matrix.trace, "The sum of the diagonal."
_FUNCTIONS: dict[str, _Meaning] = {
    "inv": _INVERSE,
    "inverse": _INVERSE,
    "transpose": _TRANSPOSE,
    "det": (lambda a: answer_of(systems.determinant(a)), "The determinant, by elimination."),
    "trace": _TRACE,
    "tr": _TRACE,
    "rank": (Matrix.rank, "The number of independent columns."),
    "norm": (lambda a: a.norm(2), "The 2-norm: a vector’s length, or the most a matrix stretches."),
    "cond": (Matrix.cond, "The largest singular value over the smallest."),
    "rref": (Matrix.rref, "The reduced row echelon form."),
    "solve": _SOLVE,
    "chol": (lambda a: a.cholesky().L, "The lower triangular L for which LLᵀ is this matrix."),
    "eig": (lambda a: Matrix.wrap(a.eig().values), "The eigenvalues, by falling size."),
    "svd": (lambda a: Matrix.wrap(a.svd().singular_values), "The singular values, largest first."),
    "diag": (_diagonal, "A matrix’s diagonal as a column, or a vector laid along a diagonal."),
    "eye": (lambda size: Matrix.identity(_size(size)[0]), "The identity matrix."),
    "ones": (lambda *sizes: Matrix.ones(*_size(*sizes)), "A matrix of ones."),
    "zeros": (lambda *sizes: Matrix.zeros(*_size(*sizes)), "A matrix of zeros."),
    "magic": (lambda order: Matrix.magic(_size(order)[0]), "The magic square of this order."),
    "abs": (lambda a: Matrix.wrap(abs(a.array)), "The size of each entry."),
}
_COUNTS = {"solve": (2,), "ones": (1, 2), "zeros": (1, 2)}


def _no_factorial(_: Matrix) -> Matrix:
    raise InputError(_FIELD, "A factorial needs a single whole number.")


def _bars(node: Operation | Call, inner: Matrix) -> _Meaning:
    """|A| is a determinant, a vector's length or a number's size."""
    if isinstance(node.operands[0], Operation) and node.operands[0].operator == "|":
        raise InputError(_FIELD, "For double bars, write norm(A) or abs(det(A)).")
    return _FUNCTIONS["abs" if inner.shape == (1, 1) else "norm" if 1 in inner.shape else "det"]


def _meaning(node: Operation | Call) -> _Meaning:
    if isinstance(node, Operation):
        if node.operator not in _OPERATORS:
            raise InputError(_FIELD, "A range belongs inside a part, such as A(1:2, 3).")
        return _OPERATORS[node.operator]
    name = node.function
    if name == "factorial":
        return _no_factorial, "Multiply the whole numbers up to this one."
    each = FUNCTIONS.get(name)
    if name not in _FUNCTIONS and not (each and each.nin == 1):
        known = ", ".join(_FUNCTIONS)
        raise InputError(_FIELD, f"{quoted(name)} is not a function here. Use one of {known}.")
    counts = _COUNTS.get(name, (1,))
    if len(node.operands) not in counts or any(node.keywords):
        wanted = " or ".join(map(str, counts))
        raise InputError(_FIELD, f"{name}(…) takes {wanted} value{'s' * (counts != (1,))}.")
    by_entry = (lambda a: powers.entry_function(name, a)), "Apply the function to each entry."
    return _FUNCTIONS.get(name, by_entry)
