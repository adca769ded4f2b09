"""Typed questions about a table."""

from mathcore.errors import InputError
from mathcore.grammar.questions import Entropy, Operand, Probability
from mathcore.tables.conditions import ConditionReader
from mathcore.tables.entropy import EntropyResult, entropy, information
from mathcore.tables.probability import ProbabilityResult, probability
from mathcore.tables.question_parsing import read_question
from mathcore.tables.source import Column, Source
from mathcore.worked import Calculation, answer_of


def work_out(
    source: Source, text: str, field: str = "q"
) -> Calculation[ProbabilityResult | EntropyResult]:
    """The working of a probability, an entropy H(...) or an information gain I(...; ...)."""
    if text.lstrip().startswith("|") and text.count("|") == 1:
        raise InputError(field, "This is only a condition. Put an event before the bar.")
    question = read_question(source, text, field)
    if isinstance(question, Probability):
        return (yield from probability(source, question, field))

    def columns(operands: tuple[Operand, ...]) -> list[Column]:
        return list(map(ConditionReader(source, field).column, operands))

    if isinstance(question, Entropy):
        return (yield from entropy(source, columns(question.columns), columns(question.given)))
    sides = map(columns, (question.first, question.second, question.given))
    return (yield from information(source, *sides))


def ask(source: Source, question: str, letter_case: str = "") -> ProbabilityResult | EntropyResult:
    """The answer alone: with its `probability`, or for an entropy or a gain its `bits`.

    Milk and milk are one value, and symbols such as F and f raise an `AmbiguityError`, unless
    `letter_case` is "matters" or "ignored".
    """
    source = source.with_letter_case(letter_case or source.letter_case)
    return answer_of(work_out(source, question))
