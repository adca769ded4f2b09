"""Typed questions about a table."""

from mathcore.errors import InputError
from mathcore.grammar.questions import Entropy, Operand, Probability
from mathcore.tables.conditions import Reader
from mathcore.tables.entropy import Bits, entropy, information
from mathcore.tables.probability import Chance, probability
from mathcore.tables.source import Column, Source
from mathcore.tables.typed import read_question
from mathcore.worked import Calculation, answer_of


def work_out(source: Source, text: str, field: str = "q") -> Calculation[Chance | Bits]:
    """The working of a probability, an entropy H(...) or an information gain I(...; ...)."""
    if text.lstrip().startswith("|") and text.count("|") == 1:
        raise InputError(field, "This is only a condition. Put an event before the bar.")
    question = read_question(source, text, field)
    if isinstance(question, Probability):
        return (yield from probability(source, question, field))

    def columns(operands: tuple[Operand, ...]) -> list[Column]:
        return list(map(Reader(source, field).column, operands))

    if isinstance(question, Entropy):
        return (yield from entropy(source, columns(question.columns), columns(question.given)))
    sides = map(columns, (question.first, question.second, question.given))
    return (yield from information(source, *sides))


def ask(source: Source, question: str, letter_case: str = "") -> Chance | Bits:
    """The answer alone: a `Chance` with its `probability`, or `Bits` with its `bits`.

    Milk and milk are one value, and symbols such as F and f raise an `AmbiguityError`, unless
    `letter_case` is "matters" or "ignored".
    """
    source = source.with_letter_case(letter_case or source.letter_case)
    return answer_of(work_out(source, question))
