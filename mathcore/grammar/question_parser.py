"""The one parser of events and of questions about tables. It finds their structure only."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import pairwise
from typing import Any

from lark import Lark, Token, Tree, UnexpectedInput, v_args
from lark.exceptions import VisitError
from lark.visitors import Transformer_NonRecursive

from mathcore.errors import InputError, quoted
from mathcore.grammar import questions
from mathcore.grammar.errors import check_length, syntax_error
from mathcore.grammar.questions import AllOf, AnyOf, Condition, Not, Operand, Probability, Question

MAX_NESTING = 20
_Operands = tuple[Operand, ...]

_SPELLINGS = {"==": "=", "<>": "!=", "≠": "!="}
_SPELLINGS |= dict.fromkeys("≤⩽≦", "<=") | dict.fromkeys("≥⩾≧", ">=")
_SIGNS = "<>=≤≥≠⩽⩾≦≧"
_RELATION = f"<=|>=|!=|<>|==|[{_SIGNS}]"
_TEST_WORD = r"(?i:\b(?:in\s*[({\[]|is\s+(?:not\s+)?missing))"

# Brackets and bars that hold no test belong to their operand: (X-1)(X-2), |X| or weight (kg).
_INSIDE = rf"(?!{_TEST_WORD})[^|(){_SIGNS}∈∉`\"]"
_BRACKETS = rf"\((?:{_INSIDE}|\|)*\)"
for _ in range(8):
    _BRACKETS = rf"\((?:{_INSIDE}|\||{_BRACKETS})*\)"
_BARRED = rf"(?!(?i:\b(?:and|or|given)\b)|[;&∩∪]|,(?!\d)){_INSIDE}|{_BRACKETS}"
_BARS = rf"\|(?!\s*\|)(?:{_BARRED})+\|"
_BARS = rf"\|(?:{_BARRED}|{_BARS})+\|(?![\w(])"
# So does a comma between digits, until the builder finds that it separates.
_COMMA = rf"(?<=\d),(?=\d)(?!\w+\s+(?:not\s+)?{_TEST_WORD})"
_LETTER = rf"[^\s,;|(){{}}{_SIGNS}!&∩∪∈∉\"“”`]"
_WORD = rf"(?!['‘!])(?:{_LETTER}|!(?!=)|{_COMMA}|{_BRACKETS}|{_BARS})+"
_IN_ARITHMETIC = r'"[^"]*"|(`(?:[^`]|``)+`)'
_CALLED = rf"\s*(?!{_BRACKETS}\s*(?:{_RELATION}))\("

_GRAMMAR = rf"""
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
     | operand [NOT] IN listed                        -> membership
     | operand _IS [NOT] _MISSING                     -> missing
     | NOT test                                       -> negation
     | "(" any_of ")"
!listed: ("(" | "{{") value (("," | ";") value)* (")" | "}}")
       | SQUARE                                       -> squared

?value: operand
      | RELATION words                                -> signed
?operand: words
        | (QUOTED | BACKTICKED)                       -> unquoted
words: WORD+

RELATION: /{_RELATION}/
WORD: /{_WORD}/
SQUARE.2: /\[(?:[^][()]|{_BRACKETS})*[])]|\((?:[^][(){_SIGNS}"]|{_BRACKETS})*\]/
QUOTED: /"(?:[^"]|"")*"|'(?:[^']|'')*'|“[^”]*”|‘[^’]*’/
BACKTICKED: /`(?:[^`]|``)*`/
_P.2: /pr?{_CALLED}/i
_H.2: /h{_CALLED}/i
_I.2: /i{_CALLED}/i
_GIVEN.2: /given(?=[\s(])/i
_OR.2: /or(?=[\s(])|∪|\|\|(?=\s)/i
_AND.2: /and(?=[\s(])|&&?|∩/i
IN.2: /in(?=\s*[({{\[])|[∈∉]/i
_IS.2: /is(?=\s+(not\s+)?missing)/i
_MISSING.2: /missing/i
NOT.2: /not(?=[\s(])/i
%ignore /\s+/
"""


@v_args(inline=True)
class _Builder(Transformer_NonRecursive[Token, Any]):
    def __init__(self, text: str, field: str) -> None:
        super().__init__(visit_tokens=False)
        self.text, self.field = text, field

    def probability(self, event: Condition, given: Condition | None) -> Probability:
        return Probability(event, given)

    def entropy(self, columns: _Operands, given: _Operands | None) -> Question:
        return questions.Entropy(columns, given or ())

    def information(self, first: _Operands, second: _Operands, given: _Operands | None) -> Question:
        return questions.Information(first, second, given or ())

    def names(self, *operands: Operand) -> _Operands:
        return tuple(piece for operand in operands for piece in _split_at_commas(operand))

    def any_of(self, *parts: Condition) -> AnyOf:
        return AnyOf(parts)

    def all_of(self, *parts: Condition) -> AllOf:
        return AllOf(parts)

    def comparison(self, *chain: Any) -> Condition:
        """In `0<X<1,0<Y<1` the comma has a test on each side, so it separates them."""
        first, *middle, last = chain[::2]
        is_range = len(middle) == 1 and _has_letter(middle[0]) and not _has_letter(first, last)
        lefts, rights = [first], []
        for operand in middle:
            pieces = [operand] if is_range else _split_at_commas(operand)
            if len(pieces) > 2:
                cause = f"It is not clear which comma of {quoted(operand.text)} ends a test"
                raise InputError(self.field, f"{cause}. Put a space after that one.")
            rights.append(pieces[0])
            lefts.append(_without_sign(pieces[-1]))
        relations = (_SPELLINGS.get(relation, str(relation)) for relation in chain[1::2])
        links = tuple(map(questions.Comparison, lefts, relations, [*rights, last]))
        return links[0] if len(links) == 1 else AllOf(links)

    def membership(
        self, subject: Operand, negated: Token | None, word: Token, listed: tuple[Any, str]
    ) -> Condition:
        test = questions.Membership(subject, *listed)
        return Not(test) if bool(negated) != (word == "∉") else test

    def listed(self, *items: Any) -> tuple[_Operands, str]:
        values = items[1::2] if ";" in items else self.names(*items[1::2])
        return values, items[0] + items[-1]

    def squared(self, token: Token) -> tuple[_Operands, str]:
        inside = self._spanning(token, token, margin=1)
        values = _split_at_commas(inside, ";" if ";" in token else ",")
        return tuple(map(_without_quotes, values)), token[0] + token[-1]

    def missing(self, subject: Operand, negated: Token | None) -> Condition:
        test = questions.Missing(subject)
        return Not(test) if negated else test

    def negation(self, _: Token, part: Condition) -> Condition:
        return part.part if isinstance(part, Not) else Not(part)

    def signed(self, relation: Token, rest: Operand) -> Operand:
        """A category such as `<=30`."""
        text = _SPELLINGS.get(relation, relation) + rest.text
        return replace(rest, text=text, span=(relation.start_pos or 0, rest.span[1]))

    def unquoted(self, token: Token) -> Operand:
        text, typed = token[1:-1].replace(token[-1] * 2, token[-1]), self._spanning(token, token)
        return replace(typed, text=text, kind="column" if token[0] == "`" else "quoted")

    def words(self, *words: Token) -> Operand:
        typed = self._spanning(words[0], words[-1])
        start, end = typed.span
        if re.fullmatch(r"`(?:[^`]|``)+`", name := self.text[start:end]):
            return replace(typed, text=name[1:-1].replace("``", "`"), kind="column")
        return typed

    def _spanning(self, first: Token, last: Token, margin: int = 0) -> Operand:
        return Operand.at(self.text, (first.start_pos or 0) + margin, (last.end_pos or 0) - margin)


def _split_at_commas(operand: Operand, comma: str = ",") -> list[Operand]:
    """The pieces between the commas that no bracket holds."""
    if operand.kind != "bare" or comma not in operand.text:
        return [operand]
    (start, end), depth, cuts = operand.span, 0, []
    for place, character in enumerate(operand.whole[start:end], start):
        depth += (character == "(") - (character == ")")
        if character == comma and not depth:
            cuts.append(place)
    return [Operand.at(operand.whole, a + 1, b) for a, b in pairwise([start - 1, *cuts, end])]


def _without_sign(operand: Operand) -> Operand:
    """The middle of `1 =< X =< 3`, as the start of the second comparison."""
    start, end = operand.span
    is_signed = operand.whole[start] in "<>"
    return Operand.at(operand.whole, start + 1, end) if is_signed else operand


def _without_quotes(operand: Operand) -> Operand:
    is_quoted = re.fullmatch(r"(['\"]).*\1", operand.text)
    return replace(operand, text=operand.text[1:-1], kind="quoted") if is_quoted else operand


def _has_letter(*operands: Operand) -> bool:
    return any(character.isalpha() for operand in operands for character in operand.text)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _parsed(text: str) -> Tree[Token]:
    try:
        return _parser().parse(text)
    except UnexpectedInput as error:
        # A name in backticks may be part of some arithmetic, which is one run of words.
        masked = re.sub(
            _IN_ARITHMETIC, lambda held: "_" * len(held[0]) if held[1] else held[0], text
        )
        with suppress(UnexpectedInput):
            return _parser().parse(masked)
        raise error


def parse_question(text: str, field: str, example: str) -> Question:
    """The structure of the event or question in `text`. An error names `field`, with an `example`.

    >>> parse_question("age=<=30", "q", "a=1").event.right.text
    '<=30'
    """
    check_length(text, field)
    if square := re.fullmatch(r"(?is)(\s*pr?\s*)[\[{](.*)[]}]\s*", text):
        text = f"{square[1]}({square[2]}){text[square.end(2) + 1 :]}"
    try:
        question: Question = _Builder(text, field).transform(_parsed(text))
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", "") == "$END"
        raise syntax_error(field, "" if ended else text[error.pos_in_stream :], example) from None
    except VisitError as error:
        raise error.orig_exc from None
    level = [question.event, question.given] if isinstance(question, Probability) else []
    for _ in range(MAX_NESTING + 1):
        level = [part for condition in level for part in questions.parts_of(condition)]
    if level:
        raise InputError(field, f"Conditions can be nested at most {MAX_NESTING} deep.")
    return question
