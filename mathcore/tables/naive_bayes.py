"""The naive Bayes classifier, worked for one case."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mathcore import distributions
from mathcore.errors import InputError, quoted
from mathcore.grammar.questions import AllOf, Condition
from mathcore.numerics.arrays import labels_of
from mathcore.numerics.floats import SMALLEST_PLAIN, from_log
from mathcore.numerics.posteriors import posteriors
from mathcore.params import Domain, Option, Param
from mathcore.tables import queries
from mathcore.tables.bins import binning
from mathcore.tables.categories import Category
from mathcore.tables.conditions import ConditionReader, Criterion, in_category
from mathcore.tables.counts import Counts, Grouping, count_groups
from mathcore.tables.moments import moments
from mathcore.tables.parsing import read_event
from mathcore.tables.probability import as_decimal, fraction
from mathcore.tables.source import Column, Source, as_source, table_calculation
from mathcore.tables.sql import Clause, flag
from mathcore.tables.targets import count_classes, known_classes
from mathcore.worked import Calculation, Formula, Notice, Step, Value, short_repr

MAX_CLASSES = 50
SMOOTHING = Param("smoothing", r"\alpha", "Smoothing", Domain(0, 1e6), 0)
NUMBERS = Option("numbers", "Numbers follow", {"bins": "Their bins", "normal": "A normal curve"})
_MOST_WRITTEN = 6


@dataclass(frozen=True)
class Factor:
    """One fact about the case, and how likely it is in each class."""

    fact: Formula
    likelihoods: Sequence[Fraction | float]
    written: Sequence[Value]


@short_repr("best", "classes", "posteriors")
@dataclass(frozen=True)
class Classification:
    counts: Counts  # of the classes
    classes: Sequence[Category]
    factors: Sequence[Factor]
    scores: Sequence[Fraction | float]
    posteriors: Sequence[Fraction | float | None]
    left_out: int

    @property
    def best(self) -> list[Category]:
        """The likeliest class; several if they tie, and none if every score is 0."""
        top = max((each for each in self.posteriors if each is not None), default=-1)
        return [c for c, p in zip(self.classes, self.posteriors, strict=True) if p == top]


@table_calculation
def classify(
    source: Source, target: str, case: Any, smoothing: Fraction | int = 0, numbers: str = "bins"
) -> Calculation[Classification]:
    """Predicts the column `target` of `source` for a `case`, taking its facts as independent.

    The case is text such as "x=1, g=a", a mapping from names to values, or one row of a frame.
    `smoothing` is added to every count. `numbers` follow their "bins", or a "normal" curve.

    >>> from mathcore.tables import from_rows
    >>> classify(from_rows({"x": [0, 0, 1], "y": ["no", "no", "yes"]}), "y", "x=1").answer.best
    ['yes']
    """
    SMOOTHING.check(smoothing)
    normal, column = NUMBERS.check(numbers) == "normal", source.column(target, "target")
    source, unknown = yield from known_classes(source, column)
    reader, facts = _read_case(source, _spelt(source, case), column)
    measured = [f.equality[0] for f in facts if normal and _is_measured(f)]
    where = [*reader.complete, *source.present(measured)]
    yield from reader.doubts()
    needed = [column] * (not source.keep_missing) + [*reader.required, *measured]
    counts = yield from count_classes(source, column, MAX_CLASSES, where, needed)
    sizes = counts.listed()
    priors = [fraction(n, counts.total) for n in sizes.values()]
    text = "Before anything is known about the case, each class is as likely as it is common."
    table = counts.table({"Rows": sizes.values(), "Prior": priors})
    yield Step("The priors", text, table=table, code=counts.sql, method="naive Bayes")
    factors = []
    for fact in facts if sizes else ():
        if normal and _is_measured(fact):
            factors.append((yield from _density(counts, fact, where)))
        else:
            factors.append((yield from _frequency(counts, fact, where, smoothing)))
    scores, shares = yield from _combine(counts, factors)
    classes = [key[0] for key in sizes]
    return Classification(counts, classes, factors, scores, shares, counts.left_out + unknown)


def _is_measured(fact: Criterion) -> bool:
    return bool(fact.equality) and fact.equality[0].kind == "number"


def _spelt(source: Source, case: Any) -> Any:
    """A case given by name, as it would be typed."""
    if not (hasattr(case, "columns") or labels_of(case)):
        return case
    row = as_source(case if hasattr(case, "columns") else [dict(case.items())], "case")
    rows = row.fetch(row.select(*row.cells).limit(2))
    if len(rows) != 1 or None in rows[0]:
        raise InputError("case", "Give one case, without the columns that it has no value in.")
    return ", ".join(map(Column.spell, source.named(row.names, "case"), rows[0]))


def _read_case(
    source: Source, case: str, target: Column
) -> tuple[ConditionReader, list[Criterion]]:
    """One fact for each column, however many tests name it."""
    event = read_event(source, case, "case", "List what is known of the case")
    reader = ConditionReader(source, "case", event)
    tests: dict[frozenset[Column], list[Condition]] = {}
    for part in event.parts if isinstance(event, AllOf) else [event]:
        tests.setdefault(reader.read(part).columns, []).append(part)
    if any(target in columns for columns in tests):
        cause = f"{quoted(target.name)} is what is being predicted"
        raise InputError("case", f"{cause}. Take it out of the case, or change the target.")
    joined = (parts[0] if len(set(parts)) == 1 else AllOf(tuple(parts)) for parts in tests.values())
    return reader, list(map(reader.read, joined))


def _frequency(
    counts: Counts, fact: Criterion, where: Sequence[Clause], smoothing: Fraction | int
) -> Calculation[Factor]:
    source, grouping, values = counts.source, Grouping(counts.source, counts.columns), 2
    where = [*where, *grouping.complete]
    if fact.equality:
        column, value = fact.equality
        if bins := binning(source, column):
            yield bins.step()
            fact = in_category(source, column, bins.holding(value))
        if smoothing:
            values = count_groups(source, [column], where).groups
    statement = queries.grouped(source, [*grouping.keys, flag(fact.clause)], where)
    hits = {grouping.key([key]): n for key, hit, n in source.fetch(statement) if hit}
    pairs = [(hits.get(key, 0), n) for key, n in counts.listed().items()]
    likelihoods = [Fraction(top + smoothing) / (n + smoothing * values) for top, n in pairs]
    smoothed = r"\frac{$top + $a}{$n + $a \times $k}" if smoothing else r"\frac{$top}{$n}"
    written = [Formula(smoothed, top=top, n=n, a=smoothing, k=values) for top, n in pairs]
    text = "Within each class, take the share of the rows that have this."
    text += " Smoothing adds $a to the count of each of $k possibilities." * bool(smoothing)
    table = counts.table({"Share": written, "Likelihood": map(float, likelihoods)})
    named = {"fact": fact.formula, "a": smoothing, "k": values}
    yield Step("How likely is $fact?", text, values=named, table=table)
    if not all(likelihoods):
        yield Notice("A count of 0 rules its class out altogether. Smoothing of 1 prevents that.")
    return Factor(fact.formula, likelihoods, written)


def _density(counts: Counts, fact: Criterion, where: Sequence[Clause]) -> Calculation[Factor]:
    column, value = fact.equality
    found = moments(Grouping(counts.source, counts.columns), column, where)[0]
    means, sds = ([getattr(found[key], name) for key in counts.listed()] for name in ("mean", "sd"))
    densities = []
    for key, mean, sd in zip(counts.listed(), means, sds, strict=True):
        if not sd or sd < sys.float_info.min:  # or its height would be too great for a float
            cause = f"{quoted(column.name)} has no spread in the class {quoted(str(key[0]))}"
            raise InputError("numbers", f"{cause}, so no normal curve fits it. Use bins.")
        curve = distributions.get("normal")(mu=mean, sigma=sd)
        densities.append(from_log(curve.logpdf(float(value))))
    yield Step(
        "How likely is $fact?",
        "Fit a normal curve to each class, and take its height at this value.",
        r"f(x) = \frac{1}{s \sqrt{2 \pi}} e^{-(x - \bar{x})^2 / (2 s^2)}",
        {"fact": fact.formula},
        counts.table({"Mean": means, "Standard deviation": sds, "Density": densities}),
    )
    return Factor(fact.formula, densities, densities)


def _combine(counts: Counts, factors: Sequence[Factor]) -> Calculation[tuple[list[Any], list[Any]]]:
    sizes, total = counts.listed(), counts.total
    priors = [Fraction(n, total) for n in sizes.values()]
    rows = list(zip(priors, *(factor.likelihoods for factor in factors), strict=True))
    # As a float, a fraction below this size would lose its digits.
    plain = (isinstance(p, Fraction) and not 0 < p < SMALLEST_PLAIN for p in map(math.prod, rows))
    scores, whole, shares = posteriors(rows, exact=all(plain))
    for place, (key, n) in enumerate(sizes.items() if len(sizes) <= _MOST_WRITTEN else ()):
        product = Formula.join(
            r"\times", [fraction(n, total), *(f.written[place] for f in factors)]
        )
        text = "Multiply the prior by every likelihood, as if the facts were independent."
        values = {
            "name": counts.equalities(key),
            "product": product,
            "p": as_decimal(scores[place]),
        }
        yield Step("The score of $name", text, "$product = $p", values)
    if shares is None:
        text = "No class has a score above 0, so there is nothing to share out."
        yield Step("Nothing to divide by", text, outcome="undefined")
        return scores, [None] * len(scores)
    if whole == math.inf:
        yield Notice("A score above 10³⁰⁸ shows as ∞. The probabilities use its true value.")
    figures = {"Score": map(as_decimal, scores), "Probability": map(as_decimal, shares)}
    text = "Divide each score by their total, so that they add up to 1. The greatest wins."
    table = counts.table(figures, "Total", as_decimal(whole), 1)
    yield Step("Share out the scores", text, table=table)
    return scores, shares
