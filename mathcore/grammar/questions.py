"""The structure of events (`4 < X <= 8`) and of questions about tables (`a=yes | b=no`).

Whether an operand is a variable, a column, a value or arithmetic is for the distribution or the
table to say.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from mathcore.errors import AmbiguityError, InputError

_KEYWORDS = {"and", "given", "in", "is", "missing", "not", "or"}
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}
RELATION_LATEX = {"<": "<", "<=": r"\le", ">": ">", ">=": r"\ge", "=": "=", "!=": r"\ne"}


@dataclass(frozen=True)
class Operand:
    """Text as typed: bare, in quotes (a value) or in backticks (a column).

    It stands at `span` in `whole`, the text of the question.
    """

    text: str
    kind: Literal["bare", "quoted", "column"] = "bare"
    whole: str = field(default="", compare=False, repr=False)
    span: tuple[int, int] = field(default=(0, 0), compare=False, repr=False)

    @classmethod
    def at(cls, whole: str, start: int, end: int) -> "Operand":
        return cls(" ".join(whole[start:end].split()), "bare", whole, (start, end))

    def respelt(self, text: str) -> str:
        """The whole question, with this text in the operand's place."""
        return self.whole[: self.span[0]] + text + self.whole[self.span[1] :]

    @contextmanager
    def asking(self, field: str) -> Iterator[None]:
        """Turns a question about this operand alone into one whose choices spell the whole."""
        try:
            yield
        except AmbiguityError as error:
            if not self.whole:  # nothing to respell
                raise InputError(field, error.message) from None
            texts = {c.label: self.respelt(str(c.changes[field])) for c in error.choices}
            raise AmbiguityError.respelling(field, error.message, texts) from None


@dataclass(frozen=True)
class Comparison:
    left: Operand
    relation: str  # a key of MIRRORED
    right: Operand

    def of_numbers(self) -> "Comparison":
        """With `=<` and `=>` as relations. Beside text, `age=>40` tests for the value `>40`."""
        whole, (start, end) = self.right.whole, self.right.span
        if self.relation == "=" and re.match("[<>](?![=>])", whole[start:end]):
            return Comparison(self.left, f"{whole[start]}=", Operand.at(whole, start + 1, end))
        return self


@dataclass(frozen=True)
class Membership:
    subject: Operand
    values: tuple[Operand, ...]
    brackets: str = "()"

    def as_interval(self) -> "AllOf":
        """Two values as the ends of an interval, which a square bracket includes."""
        low, high = self.values
        first, last = ("<" if bracket in "()" else "<=" for bracket in self.brackets)
        return AllOf((Comparison(low, first, self.subject), Comparison(self.subject, last, high)))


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


def parts_of(condition: Condition | None) -> tuple[Condition, ...]:
    return (condition.part,) if isinstance(condition, Not) else getattr(condition, "parts", ())


def tests_in(*conditions: Condition | None) -> Iterator[Comparison | Membership | Missing]:
    """The tests that `and`, `or` and `not` join, in reading order."""
    for condition in conditions:
        if isinstance(condition, Comparison | Membership | Missing):
            yield condition
        yield from tests_in(*parts_of(condition))
