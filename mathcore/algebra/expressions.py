"""Floating-point evaluation of an expression tree, and its LaTeX."""

import re
from collections.abc import Callable, Mapping

import numpy as np
from numpy.typing import ArrayLike

from mathcore.errors import InputError, did_you_mean, quoted
from mathcore.grammar import tree
from mathcore.grammar.questions import RELATION_LATEX
from mathcore.grammar.tree import Call, Expression, Name, Number, Operation
from mathcore.grammar.vocabulary import SUBSCRIPTS, name_key
from mathcore.numerics.arrays import Floats
from mathcore.numerics.floats import as_float
from mathcore.worked import Formula

CONSTANTS = {"pi": np.pi, "e": np.e}
_AS_IN_NUMPY = "abs sign sqrt cbrt exp log log2 log10 sin cos tan asin acos atan sinh cosh tanh"
FUNCTIONS: dict[str, np.ufunc] = {name: getattr(np, name) for name in _AS_IN_NUMPY.split()}
FUNCTIONS |= {"ln": np.log, "min": np.minimum, "max": np.maximum}
_OPERATORS: dict[str, np.ufunc] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "neg": np.negative,
}


def evaluate(
    expression: Expression,
    variables: Mapping[str, ArrayLike],
    field: str,
    other_call: Callable[[Call], ArrayLike] | None = None,
) -> Floats:
    """The value in floating point; NaN or infinite where the arithmetic has no answer.

    >>> from mathcore.grammar.expressions import parse_expression
    >>> evaluate(parse_expression("3x^2 - 1", "f", ""), {"x": [1, 2]}, "f").tolist()
    [2.0, 11.0]
    """

    def value(node: Expression) -> ArrayLike:
        match node:
            case Number(number):
                return as_float(number)
            case Name(text) if text in variables:
                return np.asarray(variables[text], dtype=float)
            case Name(text) if text in CONSTANTS:
                return CONSTANTS[text]
            case Name(text):
                raise unknown_name(field, text, list(variables))
            case Call(name) if name not in FUNCTIONS and other_call:
                return other_call(node)
        return np.asarray(ufunc_of(node, field)(*map(value, node.operands)))

    with np.errstate(all="ignore"):
        return np.asarray(value(expression), dtype=float)


def unknown_name(field: str, name: str, known: list[str]) -> InputError:
    mend = did_you_mean(name, known)
    return InputError(field, f"The name {quoted(name)} is not known. {mend}".rstrip())


def ufunc_of(node: Operation | Call, field: str) -> np.ufunc:
    if isinstance(node, Operation):
        if node.operator not in _OPERATORS:
            raise InputError(field, f"{quoted(node.operator)} has no meaning here. Use + - * / ^.")
        return _OPERATORS[node.operator]
    if node.function == "factorial":
        raise InputError(field, "Here ! can only follow a whole number up to 170.")
    if node.function not in FUNCTIONS:
        cause = f"{quoted(node.function)} is not a function here"
        raise InputError(field, f"{cause}. Use one of {', '.join(FUNCTIONS)}, or * to multiply.")
    function = FUNCTIONS[node.function]
    if len(node.operands) != function.nin or any(node.keywords):
        wanted = "one value" if function.nin == 1 else "two values"
        raise InputError(field, f"{node.function}(…) takes {wanted}.")
    return function


_OR, _AND, _RELATION, _SUM, _PRODUCT, _POWER, _ATOM = range(7)
_BINDING = {"+": _SUM, "-": _SUM, "neg": _SUM, "^": _POWER, ".^": _POWER, "'": _POWER}
_LATEX = {"*": r"\cdot", "@": r"\cdot", ".*": r"\odot", "./": r"\oslash", "\\": r"\backslash"}
# The conditions in a formula over a table's columns.
_BINDING |= {"or": _OR, "and": _AND, "&": _AND} | dict.fromkeys([*RELATION_LATEX, "in"], _RELATION)
_LATEX |= {word: rf"\text{{ {word} }}" for word in ("and", "or")} | RELATION_LATEX
_LATEX |= {"&": r"\text{ \& }", "in": r"\in"}


def typeset(expression: Expression) -> Formula:
    """As `to_formula`, to show the reader how their text was read: log is ln, and x1 is x₁."""

    def explicit(node: Expression) -> Expression:
        match node:
            case Call("log", operands, keywords):
                return Call("ln", operands, keywords)
            case Name(text) if re.fullmatch(r"[A-Za-z]_?[0-9]+", text):
                return Name(name_key(text).translate(str.maketrans("0123456789", SUBSCRIPTS)))
        return node

    return to_formula(tree.transform(expression, explicit))


def reading_notices(*expressions: Expression) -> list[str]:
    """What a reader may have meant otherwise."""
    calls = (node for each in expressions for node in tree.walk(each) if isinstance(node, Call))
    if any(call.function == "log" for call in calls):
        return ["log is read as the natural logarithm, ln. For base 10, write log10."]
    return []


def to_formula(expression: Expression, at_least: int = _OR) -> Formula:
    """The expression as a formula, in brackets if it binds less tightly than `at_least`."""
    match expression:
        case Number(number):
            is_bare = number >= 0 and (at_least < _ATOM or number == int(number))
            bracketed = at_least > _SUM and not is_bare
            return Formula(r"\left($number\right)" if bracketed else "$number", number=number)
        case Name(text) if re.fullmatch(r"[A-Za-z][₀-₉]+", text):
            return Formula(f"{text[0]}_{{$index}}", index=name_key(text)[1:])
        case Name(text):
            is_letter = len(text) == 1 and text.isascii() and text.isalpha()
            return Formula(text if is_letter else r"\pi" if text == "pi" else "$name", name=text)
        case Call("sqrt", (operand,)):
            return Formula(r"\sqrt{$inner}", inner=to_formula(operand))
        case Call("factorial", (operand,)):
            return Formula("$inner!", inner=to_formula(operand, _ATOM))
        case Call("abs", (operand,)) | Operation("|", (operand,)):
            return Formula(r"\left|$inner\right|", inner=to_formula(operand))
        case Call(name, operands, keywords):
            arguments = [
                Formula("$key = $value" if key else "$value", key=key, value=to_formula(operand))
                for key, operand in zip(keywords, operands, strict=True)
            ]
            return Formula("$name($arguments)", name=name, arguments=arguments)
    formula = _operation(expression)
    if _BINDING.get(expression.operator, _PRODUCT) < at_least:
        return Formula(r"\left($inner\right)", inner=formula)
    return formula


def _operation(node: Operation) -> Formula:
    first, last = node.operands[0], node.operands[-1]
    match node.operator:
        case "neg":
            return Formula("-$a", a=to_formula(first, _PRODUCT))
        case "'":
            return Formula(r"${a}^{\mathsf{T}}", a=to_formula(first, _ATOM))
        case "/":
            return Formula(r"\frac{$a}{$b}", a=to_formula(first), b=to_formula(last))
        case "^" | ".^":
            latex = "${a}^{$b}" if node.operator == "^" else r"${a}^{\circ $b}"
            return Formula(latex, a=to_formula(first, _ATOM), b=to_formula(last))
    binding = _BINDING.get(node.operator, _PRODUCT)
    leading_minus = isinstance(first, Operation) and first.operator == "neg"
    left = to_formula(first, _SUM if leading_minus else binding)
    right = to_formula(last, binding + 1)
    if node.operator == "*" and tree.is_signed_number(first) and _starts_with_a_letter(last):
        return Formula("$a $b", a=left, b=right)
    return Formula(f"$a {_LATEX.get(node.operator, node.operator)} $b", a=left, b=right)


def _starts_with_a_letter(node: Expression) -> bool:
    """Whether a number can stand before this with no sign between, as in 3x² or 2(x + 1)."""
    if isinstance(node, Operation) and node.operator == "^":
        node = node.operands[0]
    if isinstance(node, Operation):
        return node.operator in ("+", "-")
    return isinstance(node, Name) and len(node.text) == 1
