"""One syntax for events (`4 < X <= 8`) and questions about tables (`buys=yes | student=no`).

The parser finds the structure only. Whether an operand is a variable, a column or a value is for
the distribution or the table to say.
"""

import re
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, TypeAlias

from lark import Lark, Token, Transformer, v_args

from mathcore.errors import InputError
from mathcore.grammar.parsing import parse

MAX_NESTING = 20

_GRAMMAR = r"""
?start: probability
      | _P probability ")"
      | _H names [_given names] ")"                   -> entropy
      | _I names ";" names [_given names] ")"         -> information

probability: any_of [_given any_of]
_given: "|" | _GIVEN
names: operand ("," operand)*

?any_of: all_of (_OR all_of)*
?all_of: test (("," | _AND) test)*
?test: operand (RELATION value)+                      -> comparison
     | operand [NOT] _IN _open value ("," value)* _close -> membership
     | operand _IS [NOT] _MISSING                     -> missing
     | NOT test                                       -> negation
     | "(" any_of ")"
_open: "(" | "{"
_close: ")" | "}"

?value: operand
      | RELATION words                                -> signed
?operand: words
        | QUOTED                                      -> quoted_value
        | BACKTICKED                                  -> column
        | "|" words "|"                               -> absolute
        | _ABS words ")"                              -> absolute
words: WORD+

RELATION: /<=|>=|!=|<>|==|[<>=≤≥≠]/
WORD: /[^\s,;|(){}<>=!≤≥≠&∩∪"'“”‘`](?:[^\s,;|(){}<>=!≤≥≠&∩∪"“”`]|!(?!=))*/
QUOTED: /"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”|‘[^’]*’/
BACKTICKED: /`(?:[^`]|``)*`/
_P.2: /pr?\s*\(/i
_H.2: /h\s*\(/i
_I.2: /i\s*\(/i
_ABS.2: /abs\s*\(/i
_GIVEN.2: /given(?=[\s(])/i
_OR.2: /or(?=[\s(])|∪|\|\|(?=\s)/i
_AND.2: /and(?=[\s(])|&&?|∩/i
_IN.2: /in(?=\s*[({])/i
_IS.2: /is(?=\s+(not\s+)?missing)/i
_MISSING.2: /missing/i
NOT.2: /not(?=[\s(])/i
%ignore /\s+/
"""

_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!=", "≤": "<=", "≥": ">="}
_KEYWORDS = {"and", "given", "in", "is", "missing", "not", "or"}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
RELATION_LATEX = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "=": "=", "!=": r"\ne"}


@dataclass(frozen=True)
class Operand:
    """Text as typed: bare, in quotes (a value), in backticks (a column) or between bars."""

    text: str
    kind: Literal["bare", "quoted", "column", "absolute"] = "bare"


@dataclass(frozen=True)
class Comparison:
    left: Operand
    relation: str  # a key of MIRRORED
    right: Operand


@dataclass(frozen=True)
class Membership:
    subject: Operand
    values: tuple[Operand, ...]


@dataclass(frozen=True)
class Missing:
    subject: Operand


@dataclass(frozen=True)
class Not:
    part: "Condition"


@dataclass(frozen=True)
class AllOf:
    parts: tuple["Condition", ...]


@dataclass(frozen=True)
class AnyOf:
    parts: tuple["Condition", ...]


Condition: TypeAlias = Comparison | Membership | Missing | Not | AllOf | AnyOf


@dataclass(frozen=True)
class Probability:
    event: Condition
    given: Condition | None


@dataclass(frozen=True)
class Entropy:
    columns: tuple[Operand, ...]
    given: tuple[Operand, ...]


@dataclass(frozen=True)
class Information:
    first: tuple[Operand, ...]
    second: tuple[Operand, ...]
    given: tuple[Operand, ...]


Question: TypeAlias = Probability | Entropy | Information


def spell_column(name: str) -> str:
    """A column's name as it is typed in a question.

    >>> spell_column("income"), spell_column("net pay")
    ('income', '`net pay`')
    """
    return _spell(name, r"[^\W\d][\w.]*", "`")


def spell_value(text: str) -> str:
    """A value as it is typed in a question.

    >>> spell_value("<=30"), spell_value("a, b")
    ('<=30', '"a, b"')
    """
    return _spell(text, r"(?:[<>]=?(?=\d))?[\w.+-]+", '"')


def _spell(text: str, plain: str, mark: str) -> str:
    if re.fullmatch(plain, text, re.ASCII) and text.lower() not in _KEYWORDS:
        return text
    return mark + text.replace(mark, mark * 2) + mark


def _unquote(token: str) -> str:
    return token[1:-1].replace(token[-1] * 2, token[-1])


@v_args(inline=True)
class _Builder(Transformer[Token, Question]):
    def probability(self, event: Condition, given: Condition | None) -> Probability:
        return Probability(event, given)

    def entropy(self, columns: tuple[Operand, ...], given: tuple[Operand, ...] | None) -> Entropy:
        return Entropy(columns, given or ())

    def information(
        self,
        first: tuple[Operand, ...],
        second: tuple[Operand, ...],
        given: tuple[Operand, ...] | None,
    ) -> Information:
        return Information(first, second, given or ())

    def names(self, *operands: Operand) -> tuple[Operand, ...]:
        return operands

    def any_of(self, *parts: Condition) -> AnyOf:
        return AnyOf(parts)

    def all_of(self, *parts: Condition) -> AllOf:
        return AllOf(parts)

    def comparison(self, *chain: Any) -> Condition:
        links = tuple(
            Comparison(left, _SPELLINGS.get(relation, str(relation)), right)
            for left, relation, right in zip(chain[::2], chain[1::2], chain[2::2], strict=False)
        )
        return links[0] if len(links) == 1 else AllOf(links)

    def membership(self, subject: Operand, negated: Token | None, *values: Operand) -> Condition:
        return Not(Membership(subject, values)) if negated else Membership(subject, values)

    def missing(self, subject: Operand, negated: Token | None) -> Condition:
        return Not(Missing(subject)) if negated else Missing(subject)

    def negation(self, _: Token, part: Condition) -> Condition:
        return part.part if isinstance(part, Not) else Not(part)

    def signed(self, relation: Token, rest: Operand) -> Operand:
        """A category such as `<=30`."""
        return Operand(_SPELLINGS.get(relation, relation) + rest.text)

    def quoted_value(self, token: Token) -> Operand:
        return Operand(_unquote(token), "quoted")

    def column(self, token: Token) -> Operand:
        return Operand(_unquote(token), "column")

    def absolute(self, inner: Operand) -> Operand:
        return Operand(inner.text, "absolute")

    def words(self, *words: Token) -> Operand:
        return Operand(" ".join(words))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", transformer=_Builder())


def parse_question(text: str, field: str, example: str) -> Question:
    """The structure of a typed event or question. An error offers `example` as a model.

    >>> parse_question("age=<=30", "q", "a=1").event.right.text
    '<=30'
    """
    question = parse(_parser(), text, field, example)
    if isinstance(question, Probability):
        for condition in (question.event, question.given):
            _check_nesting(condition, field, MAX_NESTING)
    assert isinstance(question, Question)
    return question


def _check_nesting(condition: Condition | None, field: str, levels_left: int) -> None:
    if levels_left < 0:
        raise InputError(field, f"Conditions can be nested at most {MAX_NESTING} deep.")
    if isinstance(condition, Not):
        _check_nesting(condition.part, field, levels_left - 1)
    elif isinstance(condition, AllOf | AnyOf):
        for part in condition.parts:
            _check_nesting(part, field, levels_left - 1)
