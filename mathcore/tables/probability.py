"""Joint and conditional probabilities, as one count of rows over another."""

from dataclasses import dataclass
from fractions import Fraction

from mathcore.grammar.questions import Probability
from mathcore.numerics.weights import ratio
from mathcore.tables.categories import Key
from mathcore.tables.conditions import ConditionReader, Criterion
from mathcore.tables.queries import count
from mathcore.tables.source import Source
from mathcore.tables.sql import Clause, flag
from mathcore.worked import Calculation, Formula, Step, Value, short_repr


@short_repr("probability", "numerator", "denominator")
@dataclass(frozen=True)
class ProbabilityResult:
    """`numerator` rows meet the event, of the `denominator` that meet the condition."""

    numerator: float
    denominator: float
    rows: float
    left_out: float
    event: Criterion
    given: Criterion | None
    scope: tuple[str, ...]  # typed tests that pick the rows not left out
    complete: tuple[Clause, ...]  # the same in SQL
    source: Source

    @property
    def kept(self) -> float:
        return self.rows - self.left_out

    @property
    def among(self) -> list[Clause]:
        """The tests that pick the rows of the denominator."""
        return [*self.complete, *([self.given.clause] if self.given else [])]

    @property
    def event_rows(self) -> float:
        """How many rows meet the event, with the condition or without."""
        key, tests = ("event", self.filter(self.event)), (*self.complete, self.event.clause)
        return self.source.memoised(key, lambda: count(self.source, *tests))

    @property
    def probability(self) -> Fraction | None:
        return share(self.numerator, self.denominator)

    def rows_in_play(self, most: int) -> list[Key]:
        """The first rows of the denominator. Each ends in 1 if it meets the event, or else in 0."""
        statement = self.source.select(*self.source.cells, flag(self.event.clause))
        return self.source.fetch(statement.where(*self.among).limit(most))

    def filter(self, *criteria: Criterion | None) -> str:
        """The typed filter for the rows that were counted as meeting all of these."""
        return ", ".join([*(each.text for each in criteria if each), *self.scope])

    @property
    def comparison(self) -> list[tuple[str, float, float]]:
        """Labelled shares, as part and whole, that set the answer in context."""
        top, bottom, kept = self.numerator, self.denominator, self.kept
        if not self.given:
            return [("Event holds", top, kept), ("Event fails", kept - top, kept)]
        return [
            ("Given B", top, bottom),
            ("Given not B", self.event_rows - top, kept - bottom),
            ("Overall", self.event_rows, kept),
        ]

    @property
    def name(self) -> Formula:
        sides = [each.formula for each in (self.event, self.given) if each]
        return Formula("P($inside)", inside=Formula.join(r"\mid", sides))

    @property
    def value(self) -> Formula:
        """The counts as a fraction, then in lowest terms, then as a decimal."""
        counted = fraction(self.numerator, self.denominator)
        if self.probability is None:
            return Formula(r"$counted \quad \text{is undefined}", counted=counted)
        top, bottom = self.probability.as_integer_ratio()
        reduced = [fraction(top, bottom)] if 1 < bottom < self.denominator else []
        return Formula.join("=", [counted, *reduced, top / bottom])


def share(part: float, whole: float) -> Fraction | None:
    return ratio(part, whole) if whole else None


def as_decimal(number: Fraction | float | None) -> float | None:
    """For comparing down a column. A float that is tiny keeps its logarithm."""
    return float(number) if isinstance(number, Fraction) else number


def fraction(top: Value, bottom: Value) -> Formula:
    return Formula(r"\frac{$top}{$bottom}", top=top, bottom=bottom)


def probability(source: Source, question: Probability) -> Calculation[ProbabilityResult]:
    reader = ConditionReader(source, "q", question.event, question.given)
    event = reader.read(question.event)
    given = reader.read(question.given) if question.given else None
    tests = {"n_a": [event.clause]}
    if given:
        tests = {"n_b": [given.clause], "n_a_and_b": [given.clause, event.clause]}
    counts, sql = yield from reader.tally(tests)
    rows, left_out = counts["all_rows"], counts["left_out"]
    top, bottom = (
        (counts["n_a_and_b"], counts["n_b"]) if given else (counts["n_a"], rows - left_out)
    )
    scope, complete = reader.scope(left_out), tuple(reader.complete)
    chance = ProbabilityResult(top, bottom, rows, left_out, event, given, scope, complete, source)

    values = {"top": top, "bottom": bottom, "value": chance.value}
    if given:
        text = "Call the event A and the condition B. Only the rows that meet B are in play."
        named = r"A\text{: } $event \qquad B\text{: } $given"
        counted = r"n(A \cap B) = $top \qquad n(B) = $bottom"
        rule = r"P(A \mid B) = \frac{P(A \cap B)}{P(B)} = \frac{n(A \cap B)}{n(B)} = $value"
    else:
        text = "Call the event A. Picture drawing one row, with every row equally likely."
        named = r"A\text{: } $event"
        counted = r"n(A) = $top \qquad n = $bottom"
        rule = r"P(A) = \frac{n(A)}{n} = $value"
    read = {"event": event.formula, "given": given and given.formula}
    yield Step("Read the question", text, named, read, key="read")
    text = "The database does the counting. Your values are sent beside the query, as listed."
    yield Step("Count the rows", text, counted, values, None, sql, "counting in SQL", key="count")
    if chance.denominator:
        text = "The probability is the share of the rows in play that meet the event."
        yield Step("Divide", text, rule, values, key="divide")
    else:
        text = "No row is in play, so there is nothing to take a share of. That differs from 0."
        yield Step("Nothing to divide by", text, rule, values, outcome="undefined", key="divide")
    return chance
