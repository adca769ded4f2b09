"""Typed matrix expressions, worked from the inside out. A number is a 1 × 1 matrix."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.expressions import CONSTANTS, FUNCTIONS, unknown_name, written
from mathcore.grammar.expressions import (
    Call,
    Expression,
    Name,
    Number,
    Operation,
    parse_expression,
    walk,
)
from mathcore.linalg import budget, systems
from mathcore.linalg.entries import Array, Entry, floats
from mathcore.linalg.errors import NotPositiveDefiniteError, SingularError
from mathcore.linalg.matrix import Matrix
from mathcore.worked import Formula, Notice, Step, Working, answer_of

EXAMPLE = "inv(A' * A) * A' * b"
MAX_OPERATIONS = 60
MAX_ENTRIES = 40_000
MAX_POWER = 10**6
_FIELD = "expr"
_ROUNDED = "The exact fractions grew too long, so part of this was worked in floating point."


class UndefinedError(InputError):
    """The expression makes sense, but has no value for these matrices."""


@dataclass(frozen=True)
class Calculation:
    """`value` is a number or a matrix; if it is None, `reason` says why."""

    formula: Formula
    value: Matrix | Entry | None
    reason: str = ""


def calculate(text: str, matrices: Mapping[str, Matrix | None]) -> Working[Calculation]:
    """Names are matched in either case, as the keys of `matrices` are lower case.

    >>> answer_of(calculate("det(2A)", {"a": Matrix([[2, 1], [1, 3]])})).value
    Fraction(20, 1)
    """
    expression = _with_transposes(parse_expression(text, _FIELD, EXAMPLE))
    if sum(isinstance(node, Operation | Call) for node in walk(expression)) > MAX_OPERATIONS:
        raise InputError(_FIELD, f"This has more than {MAX_OPERATIONS} operations. Split it up.")
    try:
        value = yield from _Calculator(matrices).value(expression)
    except (SingularError, NotPositiveDefiniteError, UndefinedError) as error:
        return Calculation(written(expression), None, error.message)
    except InputError as error:
        raise InputError(_FIELD, error.message) from None
    return Calculation(written(expression), _plain(value))


def _with_transposes(node: Expression) -> Expression:
    """With A^T and A.T spelt as A'."""
    match node:
        case Name(text) if text.endswith(".T"):
            return Operation("'", (Name(text[:-2]),))
        case Operation("^", (base, Name("T"))):
            return Operation("'", (_with_transposes(base),))
        case Operation(operator, operands):
            return Operation(operator, tuple(map(_with_transposes, operands)))
        case Call(function, operands, keywords):
            return Call(function, tuple(map(_with_transposes, operands)), keywords)
    return node


class _Calculator:
    def __init__(self, matrices: Mapping[str, Matrix | None]) -> None:
        self.matrices = matrices
        self.known: dict[Expression, Matrix] = {}
        self.work_left = 4.0 * budget.MAX_WORK

    def value(self, node: Expression) -> Working[Matrix]:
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
            shown = {"name": written(node), "value": _plain(result)}
            size = " ({} × {})".format(*result.shape) * (result.shape != (1, 1))
            yield Step(f"$name{size}", text, "$name = $value", shown)
        return self.known[node]

    def _named(self, name: str) -> tuple[Matrix, str]:
        if name.lower() in self.matrices:
            if (matrix := self.matrices[name.lower()]) is None:
                raise InputError(_FIELD, f"This uses {name}, which is empty. Fill it in.")
            return matrix, "As you gave it."
        if name == "I" and (first := self.matrices.get("a")):
            return _identity(Matrix([[first.shape[1]]])), "The identity, as wide as A."
        if name in CONSTANTS:
            return Matrix([[CONSTANTS[name]]], exact=False), "A constant."
        if set(name.lower()) <= set(self.matrices):
            raise InputError(_FIELD, f"Write a product with its signs: {quoted(' * '.join(name))}.")
        raise unknown_name(_FIELD, name, [each.upper() for each in self.matrices])

    def _applied(self, node: Operation | Call) -> Working[tuple[Matrix, str]]:
        if isinstance(node, Call) and node.function.lower() in self.matrices:
            whole = yield from self.value(Name(node.function))
            return _part(whole, node), "The chosen rows and columns, counted from 1."
        function, text = _meaning(node)
        operands, is_exact = [], True
        for each in node.operands:
            operand = yield from self.value(each)
            is_exact &= operand.is_exact
            if (work := budget.work(operand)) > min(budget.MAX_WORK, self.work_left):
                operand, work = operand.to_floats(), 0
            self.work_left -= work
            operands.append(operand)
        try:
            result = function(*operands)
        except (SingularError, NotPositiveDefiniteError, UndefinedError) as error:
            values = {"name": written(node), "reason": error.message}
            yield Step(
                "$name has no value", "$reason", values=values, outcome=_OUTCOMES[type(error)]
            )
            raise
        if not isinstance(result, Matrix):
            result = _number(result)
        if is_exact and not all(each.is_exact for each in operands):
            yield Notice(_ROUNDED)
        if function is _times and any(each.shape == (1, 1) for each in operands):
            text = "Multiply every entry by the number."
        return result, text


def _plain(value: Matrix) -> Matrix | Entry:
    return value[0, 0] if value.shape == (1, 1) else value


def _number(value: Entry) -> Matrix:
    if isinstance(value, Decimal) or value == np.inf:
        raise UndefinedError(_FIELD, "The result is infinite, or outside the range of a float.")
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


def _identity(size: Matrix) -> Matrix:
    return Matrix.identity(_size(size)[0])


def _stretched(left: Matrix, right: Matrix) -> tuple[Matrix, Matrix]:
    """With a lone number repeated to the other's size."""
    if left.shape == (1, 1):
        return Matrix.wrap(np.broadcast_to(left.array, right.shape)), right
    if right.shape == (1, 1):
        return left, Matrix.wrap(np.broadcast_to(right.array, left.shape))
    return left, right


def _entrywise(operation: Callable[[Matrix, Matrix], Matrix]) -> Callable[..., Matrix]:
    return lambda left, right: operation(*_stretched(left, right))


def _divided(left: Matrix, right: Matrix) -> Matrix:
    if not right.array.all():
        raise UndefinedError(_FIELD, "This divides by zero.")
    return left / right


def _times(left: Matrix, right: Matrix) -> Matrix:
    if (1, 1) in (left.shape, right.shape):
        return _entrywise(Matrix.__mul__)(left, right)
    if left.shape[1] == right.shape[0]:
        _shape(left.shape[0], right.shape[1])
    return left @ right


def _over(left: Matrix, right: Matrix) -> Matrix:
    if right.shape == (1, 1):
        return _divided(*_stretched(left, right))
    return _solved(right.T, left.T).T


def _solved(a: Matrix, b: Matrix) -> Matrix:
    _shape(a.shape[1], max(a.shape[1], b.shape[1]))
    if a.shape[0] == b.shape[0] and budget.work(a.beside(b)) > budget.MAX_WORK:
        a = a.to_floats()
    return a.solve(b)


def _short_enough(base: Matrix, exponent: int) -> Matrix:
    """The base, as floats if its exact power would be too long."""
    growth = base.is_exact and exponent * (budget.bits(base) + base.shape[0].bit_length())
    return base if growth * base.shape[0] <= budget.MAX_BITS else base.to_floats()


def _power(base: Matrix, exponent: Matrix) -> Matrix:
    if base.shape == exponent.shape == (1, 1):
        return _each_power(base, exponent)
    times = _whole(exponent, "A matrix’s power", -MAX_POWER, MAX_POWER)
    base = base.inverse() if times < 0 else base
    return base if abs(times) == 1 else _short_enough(base, abs(times)).power(abs(times))


def _each_power(base: Matrix, exponents: Matrix) -> Matrix:
    if base.shape != exponents.shape:
        raise base.mismatch(exponents, "Working entry by entry needs two matrices of one size")
    if exponents.is_exact and not (exponents.array % 1).any():
        base = _short_enough(base, int(abs(exponents.array).max()))
        if base.is_exact and (base.array[exponents.array < 0] != 0).all():
            return Matrix.wrap(base.array**exponents.array)
    return _in_floats(np.power, base, exponents)


def _in_floats(function: Callable[..., Array], *operands: Matrix) -> Matrix:
    with np.errstate(all="ignore"):
        result = function(*(floats(each.array) for each in operands))
    if not np.isfinite(result).all():
        raise UndefinedError(_FIELD, "For some entry this is infinite, too large or not real.")
    return Matrix.wrap(result)


def _diagonal(a: Matrix) -> Matrix:
    if min(a.shape) > 1:
        return Matrix.wrap(a.array.diagonal())
    _shape(a.array.size, a.array.size)
    return Matrix.diagonal(a.array)


def _eigenvalues(a: Matrix) -> Matrix:
    return Matrix.wrap(a.eig().values)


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
    UndefinedError: "undefined",
}
_PRODUCT = _times, "Each entry is a row of the left matrix times a column of the right, summed."
_TRANSPOSE = (lambda a: a.H), "Turn the rows into columns."
_SOLVE = _solved, "Solve for the x that the left matrix turns into the right, or comes nearest to."
_OPERATORS: dict[str, tuple[Callable[..., Any], str]] = {
    "+": (_entrywise(Matrix.__add__), "Add, entry by entry."),
    "-": (_entrywise(Matrix.__sub__), "Subtract, entry by entry."),
    "neg": (Matrix.__neg__, "Change the sign of every entry."),
    "*": _PRODUCT,
    "@": _PRODUCT,
    "/": (_over, "Divide: multiply on the right by the inverse."),
    "\\": _SOLVE,
    "^": (_power, "Multiply it by itself; a negative power uses the inverse."),
    "'": _TRANSPOSE,
    ".*": (_entrywise(Matrix.__mul__), "Multiply, entry by entry."),
    "./": (_entrywise(_divided), "Divide, entry by entry."),
    ".^": (_entrywise(_each_power), "Raise each entry to the power."),
}
_INVERSE = Matrix.inverse, "The inverse: the matrix that undoes this one."
_TRACE = Matrix.trace, "The sum of the diagonal."
_FUNCTIONS: dict[str, tuple[Callable[..., Any], str]] = {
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
    "eig": (_eigenvalues, "The eigenvalues, by falling size."),
    "svd": (lambda a: Matrix.wrap(a.svd().singular_values), "The singular values, largest first."),
    "diag": (_diagonal, "A matrix’s diagonal as a column, or a vector laid along a diagonal."),
    "eye": (_identity, "The identity matrix."),
    "ones": (lambda *sizes: Matrix.ones(*_size(*sizes)), "A matrix of ones."),
    "zeros": (lambda *sizes: Matrix.zeros(*_size(*sizes)), "A matrix of zeros."),
    "magic": (lambda order: Matrix.magic(_size(order)[0]), "The magic square of this order."),
    "abs": (lambda a: Matrix.wrap(abs(a.array)), "The size of each entry."),
}
_COUNTS = {"solve": (2,), "ones": (1, 2), "zeros": (1, 2)}


def _meaning(node: Operation | Call) -> tuple[Callable[..., Any], str]:
    if isinstance(node, Operation):
        if node.operator not in _OPERATORS:
            raise InputError(_FIELD, "A range belongs inside a part, such as A(1:2, 3).")
        return _OPERATORS[node.operator]
    name = node.function
    each = FUNCTIONS.get(name)
    if name not in _FUNCTIONS and not (each and each.nin == 1):
        known = ", ".join(_FUNCTIONS)
        raise InputError(_FIELD, f"{quoted(name)} is not a function here. Use one of {known}.")
    counts = _COUNTS.get(name, (1,))
    if len(node.operands) not in counts or any(node.keywords):
        wanted = " or ".join(map(str, counts))
        raise InputError(_FIELD, f"{name}(…) takes {wanted} value{'s' * (counts != (1,))}.")
    by_entry = (lambda a: _in_floats(FUNCTIONS[name], a)), "Apply the function to each entry."
    return _FUNCTIONS.get(name, by_entry)
