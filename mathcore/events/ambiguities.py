"""Checks for events that can be read as they stand, but were hardly meant so."""

import re
from collections.abc import Iterator
from decimal import Decimal

from mathcore.distributions import Distribution
from mathcore.errors import AmbiguityError, quoted
from mathcore.events.conditions import Operands, compared_pairs
from mathcore.events.regions import Region
from mathcore.grammar.literals import ScaleError
from mathcore.grammar.questions import AllOf, AnyOf, Comparison, Condition, Not, Operand
from mathcore.grammar.tokens import apply_edits
from mathcore.grammar.tree import Name
from mathcore.numerics.floats import as_float

_PERCENTAGE = re.compile(r"([-−+]?(?:\d+[.,]?\d*+|\.\d+)) ?%")
_PLAIN = re.compile(r"[-−]?(?:\d++(?:[.,]\d++)?|\.\d+)")


def _decimal(text: str) -> Decimal:
    return Decimal(text.replace("−", "-").replace(",", "."))


def check_directions(condition: Condition, field: str) -> None:
    """In 60 < X > 80, one sign points the wrong way."""
    match condition:
        case Not(part):
            check_directions(part, field)
        case AllOf((Comparison(a, first, x), Comparison(same, second, b))) if x.span == same.span:
            is_numbers = _PLAIN.fullmatch(a.text) and _PLAIN.fullmatch(b.text)
            if is_numbers and {first[0], second[0]} == {"<", ">"}:
                ends = sorted(
                    [(a.text, first[1:]), (b.text, second[1:])], key=lambda end: _decimal(end[0])
                )
                (low, at_low), (high, at_high) = ends
                tests = (
                    f"{low} <{at_low} {x.text} <{at_high} {high}",
                    f"({x.text} <{at_low} {low} or {x.text} >{at_high} {high})",
                    f"({a.text} {first} {x.text} and {x.text} {second} {b.text})",
                )
                typed = Operand.at(a.whole, a.span[0], b.span[1])
                question = f"The signs of {quoted(typed.text)} point opposite ways. What is meant?"
                texts = {test.strip("()"): typed.respelt(test) for test in tests}
                advice = f"Type one of: {'; '.join(texts)}."
                raise AmbiguityError.respelling(field, f"{question} {advice}", texts)
        case AllOf(parts) | AnyOf(parts):
            for part in parts:
                check_directions(part, field)


def check_percentages(
    conditions: list[Condition], sides: Operands, field: str, distribution: Distribution
) -> None:
    """Beside X itself, 5% may be 0.05, 5 percentage points, or a share of the trials."""
    found = {
        bound.span: (bound, match[1])
        for subject, bound in compared_pairs(conditions)
        if isinstance(sides[subject], Name) and (match := _PERCENTAGE.fullmatch(bound.text))
        if _decimal(match[1])
    }
    if not found or (not distribution.discrete and distribution.support == (0, 1)):
        return
    first, figure = next(iter(found.values()))
    has_trials = distribution.slug in ("binomial", "beta-binomial")
    spellings = (
        (lambda number: f"{number}% of n") if has_trials else str,
        lambda number: f"{(_decimal(number) / 100).normalize():f}",
    )
    texts = {
        spell(figure): apply_edits(
            first.whole, [(*span, spell(n)) for span, (_, n) in found.items()]
        )
        for spell in spellings
    }
    question = f"What is {quoted(first.text)} as a value of X? Type {' or '.join(texts)}."
    raise (AmbiguityError if has_trials else ScaleError).respelling(field, question, texts)


def impossibility_notices(region: Region, distribution: Distribution) -> Iterator[str]:
    """Notices on an event, or a value in it, that cannot happen."""
    if not region.intervals:
        yield "No number meets all of this. For one test or another, join them with “or”."
    points = (low.at for low, high in region.intervals if low.at == high.at)
    least = distribution.support[0]
    for point in points if distribution.discrete else ():
        if point % 1 or point < min(least, 0):
            yield (
                f"This asks for X = {as_float(point):.12g}, which never happens: X takes whole "
                f"values from {least:.15g}. Write several as X = 2, 3, and a range as 2 <= X <= 5."
            )
            return
