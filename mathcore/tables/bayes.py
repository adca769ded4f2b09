"""A conditional question reversed by Bayes' rule."""

from dataclasses import dataclass, replace
from fractions import Fraction

from mathcore.errors import InputError
from mathcore.grammar.questions import Probability
from mathcore.tables.probability import ProbabilityResult, fraction, probability, share
from mathcore.tables.question_parsing import read_question
from mathcore.tables.source import Source
from mathcore.worked import Calculation, Step, Value


@dataclass(frozen=True)
class BayesResult:
    """From `forward`, which is P(A | B), to P(B | A)."""

    forward: ProbabilityResult
    backward: ProbabilityResult
    prior: Fraction | None  # P(B)
    otherwise: Fraction | None  # P(A | not B)
    evidence: Fraction | None  # P(A)


def reverse(source: Source, text: str, field: str = "q") -> Calculation[BayesResult]:
    question = read_question(source, text, field)
    if not isinstance(question, Probability) or not question.given:
        raise InputError(field, "Bayes’ rule reverses an event and its condition. Write A | B.")
    forward = yield from probability(source, question, field)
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
