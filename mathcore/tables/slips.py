"""Common slips with questions about a table, each found by asking the wrong question."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

from mathcore.answer_check import (
    JOINT,
    REVERSED,
    UNCONDITIONAL,
    Alternative,
    Rounding,
    Slip,
    attempt,
    logarithm_conventions,
    rounded,
)
from mathcore.grammar.questions import AllOf, AnyOf, Comparison, Condition, Not, Probability
from mathcore.tables.counts import Counts
from mathcore.tables.entropy import EntropyResult, entropy_of, gain_of
from mathcore.tables.parsing import read_question
from mathcore.tables.probability import ProbabilityResult, probability, share
from mathcore.tables.questions import columns_in
from mathcore.tables.source import Column, Source
from mathcore.worked import answer_of

_OTHER_RELATION = {"<": "<=", "<=": "<", ">": ">=", ">=": ">"}
_MOST_PARTS = 4  # each costs a pass over the table


def question_slips(
    source: Source, text: str, result: ProbabilityResult | EntropyResult
) -> Iterator[Alternative]:
    """`result` is the right answer to the question `text`."""
    question = read_question(source, text, "q")
    if isinstance(question, Probability) and isinstance(result, ProbabilityResult):
        yield from _chance_slips(source, question, result)
    if isinstance(result, EntropyResult) and result.bits is not None:
        assert not isinstance(question, Probability)
        yield from _bits_slips(result.counts, *columns_in(source, question))
        yield from logarithm_conventions(result.bits, "entropy")


def conditional_slips(right: ProbabilityResult) -> Iterator[Slip]:
    yield Slip(REVERSED, share(right.numerator, right.event_rows), "divide")
    yield Slip(JOINT, share(right.numerator, right.kept), "divide")
    yield Slip(UNCONDITIONAL, share(right.event_rows, right.kept), "read")


def _chance_slips(
    source: Source, question: Probability, right: ProbabilityResult
) -> Iterator[Slip]:
    def asking(text: str, event: Condition, given: Condition | None, step: str = "read") -> Slip:
        def chance() -> Fraction | None:
            return answer_of(probability(source, Probability(event, given))).probability

        return attempt(text, chance, step)

    event, given = question.event, question.given
    if given:
        yield from conditional_slips(right)
    elif isinstance(event, AllOf) and len(event.parts) <= _MOST_PARTS:
        for place, part in enumerate(event.parts):
            rest = AllOf((*event.parts[:place], *event.parts[place + 1 :]))
            text = "That is a conditional probability. The joint one divides by all the rows."
            yield asking(text, part, rest, "divide")
        yield asking("You counted “or”, where the question has “and”.", AnyOf(event.parts), None)
    text = "That is the probability of the opposite event."
    yield Slip(text, share(right.denominator - right.numerator, right.denominator), "read")
    for text, other in list(_boundary_slips(event))[:_MOST_PARTS]:
        yield asking(text, other, given)
    for text, other in list(_boundary_slips(given))[:_MOST_PARTS] if given else ():
        yield asking(text, event, other)
    if right.left_out:
        text = "You counted the rows with missing values, which are left out here."
        everything = replace(source.narrowed(), keep_missing=True)
        yield Slip(text, answer_of(probability(everything, question)).probability, "count")


def _boundary_slips(condition: Condition) -> Iterator[tuple[str, Condition]]:
    """The condition with one comparison misread, in each way that it can be."""
    match condition:
        case Comparison(relation=relation) if relation in _OTHER_RELATION:
            used = _OTHER_RELATION[relation]
            text = f"You used {used} where the question has {relation}."
            yield text.replace("<=", "≤").replace(">=", "≥"), replace(condition, relation=used)
        case Not(part):
            yield from ((text, Not(other)) for text, other in _boundary_slips(part))
        case AllOf(parts) | AnyOf(parts):
            for place, part in enumerate(parts):
                for text, other in _boundary_slips(part):
                    yield text, type(condition)((*parts[:place], other, *parts[place + 1 :]))


def _bits_slips(counts: Counts, *sides: Sequence[Column]) -> Iterator[Alternative]:
    def h(subject: Sequence[Column], known: Sequence[Column] = ()) -> float:
        return entropy_of(counts, subject, known)

    asked, *second, given = sides
    if second:
        before, after = h(asked, given), h(asked, [*second[0], *given])
        for places in (3, 4):
            text = f"Rounding each entropy to {places} decimals before subtracting gives this."
            yield Rounding(text, rounded(before, places) - rounded(after, places), "gain")
        text = "That is the entropy that remains. The gain is how far the entropy fell."
        yield Slip(text, after, "gain")
        text = "That is the entropy before the split. Subtract the entropy that remains."
        yield Slip(text, before, "gain")
    elif given:
        text = "You reversed the condition: that is H(B | A), not H(A | B)."
        yield Slip(text, h(given, asked), "entropy")
        text = "That is the joint entropy. Subtract the entropy of the condition."
        yield Slip(text, h([*asked, *given]), "entropy")
        text = "That is the information gain, not the entropy that remains."
        yield Slip(text, gain_of(counts, asked, given, ()), "entropy")
        yield Slip(UNCONDITIONAL, h(asked), "entropy")
    elif 1 < len(asked) <= _MOST_PARTS:
        text = "You added the columns’ entropies, which is right only if they are independent."
        yield Slip(text, sum(h([column]) for column in asked), "entropy")
        for column in asked:
            text = "That is a conditional entropy, not the joint one."
            yield Slip(text, h(asked, [column]), "entropy")
