"""One syntax for arithmetic, matrix expressions, model formulas and equations.

The parser finds the structure only. Each user of it says which operators and names mean something.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

from lark import Lark, Token, Transformer, v_args

from mathcore.errors import InputError
from mathcore.grammar.parsing import parse

MAX_DEPTH = 150

_GRAMMAR = r"""
?start: sum
statement: sum RELATION sum

?sum: product | sum (PLUS | MINUS) product          -> binary
?product: crossed | product TIMES crossed           -> binary
?crossed: signed | crossed COLON signed             -> binary
?signed: factor | MINUS signed -> negative | PLUS signed -> positive
?factor: power | scaled
?power: postfix | postfix POWER signed              -> binary
?postfix: number | symbolic
scaled: number symbolic [POWER signed]
?symbolic: name | call | "(" sum ")" | symbolic "'" -> transpose
number: NUMBER
name: NAME | BACKTICKED
call: NAME "(" [argument ("," argument)*] ")"
?argument: sum | NAME "=" sum                       -> keyword

RELATION: /<=|>=|[=~≤≥]/
PLUS: "+"
MINUS: /[-−]/
TIMES: /\.[*\/]|\*(?!\*)|[\/\\@×·]/
COLON: ":"
POWER: /\.\^|\^|\*\*/
NUMBER: /(?:[0-9]+(?:\.(?![*\/^])[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?/
NAME: /[^\W\d]\w*(?:\.\w+)*/
BACKTICKED: /`(?:[^`]|``)+`/
%ignore /\s+/
"""
_SPELLINGS = {"−": "-", "×": "*", "·": "*", "**": "^", "≤": "<=", "≥": ">="}


@dataclass(frozen=True)
class Number:
    value: Fraction


@dataclass(frozen=True)
class Name:
    text: str


@dataclass(frozen=True)
class Operation:
    """`operator` is `neg` or `'` with one operand, or one of + - * / ^ .* ./ .^ \\ @ : with two."""

    operator: str
    operands: tuple["Expression", ...]


@dataclass(frozen=True)
class Call:
    function: str
    operands: tuple["Expression", ...]
    keywords: tuple[str, ...]  # each operand's keyword, or ""


Expression: TypeAlias = Number | Name | Operation | Call


@dataclass(frozen=True)
class Statement:
    left: Expression
    relation: str  # = ~ <= >=
    right: Expression


@v_args(inline=True)
class _Builder(Transformer[Token, Any]):
    def statement(self, left: Expression, relation: Token, right: Expression) -> Statement:
        return Statement(left, _SPELLINGS.get(relation, str(relation)), right)

    def binary(self, left: Expression, operator: Token, right: Expression) -> Operation:
        return Operation(_SPELLINGS.get(operator, str(operator)), (left, right))

    def scaled(
        self, number: Number, base: Expression, power: Token | None, exponent: Expression
    ) -> Operation:
        """A product written without its sign, such as 3x^2."""
        return Operation("*", (number, self.binary(base, power, exponent) if power else base))

    def negative(self, _: Token, operand: Expression) -> Operation:
        return Operation("neg", (operand,))

    def positive(self, _: Token, operand: Expression) -> Expression:
        return operand

    def transpose(self, operand: Expression) -> Operation:
        return Operation("'", (operand,))

    def number(self, token: Token) -> Number:
        if len(token) > 100 or abs(int(token.lower().partition("e")[2] or 0)) > 500:
            raise InputError("", "A number is out of range: sizes go from 5e-324 to 1.7e308.")
        return Number(Fraction(str(token)))

    def name(self, token: Token) -> Name:
        return Name(token[1:-1].replace("``", "`") if token.type == "BACKTICKED" else str(token))

    def keyword(self, name: Token, value: Expression) -> tuple[str, Expression]:
        return str(name), value

    def call(self, function: Token, *arguments: Expression | tuple[str, Expression] | None) -> Call:
        named = [each if isinstance(each, tuple) else ("", each) for each in arguments if each]
        return Call(str(function), tuple(v for _, v in named), tuple(k for k, _ in named))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder(), start=["start", "statement"])


def parse_expression(text: str, field: str, example: str) -> Expression:
    """
    >>> parse_expression("-x^2", "f", "x").operator
    'neg'
    """
    expression: Expression = parse(_parser(), text, field, example)
    _check_depth(expression, field)
    return expression


def parse_statement(text: str, field: str, example: str) -> Statement:
    """An equation, an inequality or a model formula."""
    statement: Statement = parse(_parser(), text, field, example, "statement")
    _check_depth(Operation("", (statement.left, statement.right)), field)
    return statement


def walk(expression: Expression) -> Iterator[Expression]:
    """Every node, in reading order."""
    yield expression
    for operand in getattr(expression, "operands", ()):
        yield from walk(operand)


def _check_depth(expression: Expression, field: str) -> None:
    level = [expression]
    for _ in range(MAX_DEPTH):
        if not (level := [child for node in level for child in getattr(node, "operands", ())]):
            return
    raise InputError(field, f"This chains or nests more than {MAX_DEPTH} operations.")
