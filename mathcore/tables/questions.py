"""Typed questions about a table: answered as they stand, or reversed by Bayes' rule."""

from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore.errors import InputError
from mathcore.grammar.questions import Entropy, Information, Probability
from mathcore.tables.conditions import ConditionReader
from mathcore.tables.entropy import EntropyResult, entropy, information
from mathcore.tables.parsing import read_question
from mathcore.tables.probability import ProbabilityResult, fraction, probability, share
from mathcore.tables.source import Column, Source, as_source, table_calculation
from mathcore.worked import Calculation, Step, Value, short_repr, with_working


@table_calculation
def work_out(source: Source, question: str) -> Calculation[ProbabilityResult | EntropyResult]:
    """The working of a `question` about `source`: a probability, H(a | b) or I(a; b).

    >>> from mathcore.tables import from_rows
    >>> work_out(from_rows({"coin": ["heads", "tails"]}), "H(coin)")
    <Working: EntropyResult(bits=1), in 2 steps>
    """
    if str(question).lstrip().startswith("|") and question.count("|") == 1:
        raise InputError("q", "This is only a condition. Put an event before the bar.")
    asked = read_question(source, question, "q")
    if isinstance(asked, Probability):
        return (yield from probability(source, asked))
    measure = entropy if isinstance(asked, Entropy) else information
    return (yield from measure(source, *columns_in(source, asked)))


def columns_in(source: Source, asked: Entropy | Information) -> list[list[Column]]:
    """Those on each side of a question, with the given ones last."""
    sides = [asked.columns] if isinstance(asked, Entropy) else [asked.first, asked.second]
    return [list(map(ConditionReader(source, "q").column, side)) for side in (*sides, asked.given)]


@with_working
def ask(
    source: Source, question: str, letter_case: str = ""
) -> Calculation[ProbabilityResult | EntropyResult]:
    """The answer to a `question` about `source`: its `probability`, or its `bits`.

    Milk and milk are one value, and symbols such as F and f raise an `AmbiguityError`, unless
    `letter_case` is "matters" or "ignored".

    >>> from mathcore.tables import from_rows
    >>> days = from_rows([("sun", "yes"), ("sun", "no"), ("rain", "no")], ["sky", "play"])
    >>> ask(days, "play=yes | sky=sun").probability
    Fraction(1, 2)
    """
    source = as_source(source)
    return work_out(source.with_letter_case(letter_case or source.letter_case), question)


@short_repr("prior", "evidence", "posterior")
@dataclass(frozen=True)
class BayesResult:
    """From `forward`, which is P(A | B), to P(B | A)."""

    forward: ProbabilityResult
    backward: ProbabilityResult
    prior: Fraction | None  # P(B)
    otherwise: Fraction | None  # P(A | not B)
    evidence: Fraction | None  # P(A)

    @property
    def posterior(self) -> Fraction | None:
        return self.backward.probability


@table_calculation
def reverse(source: Source, question: str) -> Calculation[BayesResult]:
    """P(B | A) over the rows of `source`, from a `question` of the form A | B.

    >>> from mathcore.tables import from_rows
    >>> reverse(from_rows({"x": [1, 2, 3, 4]}), "x>1 | x<3").answer.posterior
    Fraction(1, 3)
    """
    asked = read_question(source, question, "q")
    if not isinstance(asked, Probability) or not asked.given:
        raise InputError("q", "Bayes’ rule reverses an event and its condition. Write A | B.")
    forward = yield from probability(source, asked)
    assert forward.given
    n, both, n_a, n_b = forward.kept, forward.numerator, forward.event_rows, forward.denominator
    backward = replace(forward, denominator=n_a, event=forward.given, given=forward.event)
    values: dict[str, Value] = {
        "prior": fraction(n_b, n),
        "rest": fraction(n - n_b, n),
        "likelihood": fraction(both, n_b),
        "otherwise": fraction(n_a - both, n - n_b),
        "evidence": fraction(n_a, n),
        "value": backward.value,
    }
    if not (n_a and n_b):
        text = f"No row meets {'B' if n_a else 'A'}, so Bayes’ rule would divide by zero."
        rule = r"P(B \mid A) = \frac{n(A \cap B)}{n(A)} = $value"
        yield Step("Count instead", text, rule, values, outcome="" if n_a else "undefined")
    else:
        yield Step("The prior", "How likely B is before A is known.", "P(B) = $prior", values)
        other = r" + P(A \mid \neg B) P(\neg B)", r" + $otherwise \times $rest"
        symbols, numbers = other if n_b < n else ("", "")
        yield Step(
            "The evidence",
            "A happens either with B or without it. Add the two ways.",
            rf"P(A) = P(A \mid B) P(B){symbols} = $likelihood \times $prior{numbers} = $evidence",
            values,
        )
        yield Step(
            "Bayes’ rule",
            "The posterior is the share of A’s probability that comes by way of B. Counting the "
            "rows directly gives the same.",
            r"P(B \mid A) = \frac{P(A \mid B) P(B)}{P(A)} = "
            r"\frac{$likelihood \times $prior}{$evidence} = $value",
            values,
            method="Bayes’ rule",
        )
    return BayesResult(forward, backward, share(n_b, n), share(n_a - both, n - n_b), share(n_a, n))
