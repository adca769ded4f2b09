"""The naive Bayes classifier, worked for one case."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from mathcore import distributions
from mathcore.errors import InputError, quoted
from mathcore.numerics.floats import SMALLEST_PLAIN, from_log
from mathcore.numerics.posteriors import posteriors
from mathcore.numerics.weights import ratio
from mathcore.params import Domain, Option, Param
from mathcore.tables import queries
from mathcore.tables.bins import binning
from mathcore.tables.cases import read_case
from mathcore.tables.categories import Category, category_text
from mathcore.tables.conditions import Criterion, in_category
from mathcore.tables.counts import Counts, Grouping, count_groups
from mathcore.tables.moments import moments
from mathcore.tables.probability import as_decimal, fraction
from mathcore.tables.source import Source, table_calculation
from mathcore.tables.sql import Clause, flag
from mathcore.tables.targets import count_classes, known_classes
from mathcore.wording import named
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
    left_out: float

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
    Each fact is counted on the rows that have a value for it.

    >>> from mathcore.tables import from_rows
    >>> classify(from_rows({"x": [0, 0, 1], "y": ["no", "no", "yes"]}), "y", "x=1").answer.best
    ['yes']
    """
    SMOOTHING.check(smoothing)
    normal, column = NUMBERS.check(numbers) == "normal", source.column(target, "target")
    source, unknown = yield from known_classes(source, column)
    if smoothing and source.are_shares:
        cause = "Smoothing adds cases, and shares do not say how many there were"
        raise InputError("smoothing", f"{cause}. Set it to 0, or count whole cases.")
    reader, facts = read_case(source, case, column)
    yield from reader.doubts()
    needed = [column] * (not source.keep_missing)
    counts = yield from count_classes(source, column, MAX_CLASSES, (), needed)
    sizes = counts.listed()
    priors = [fraction(n, counts.total) for n in sizes.values()]
    text = "Before anything is known about the case, each class is as likely as it is common."
    table = counts.table({"Rows": sizes.values(), "Prior": priors})
    yield Step("The priors", text, table=table, code=counts.sql, method="naive Bayes")
    factors = []
    for fact in facts if sizes else ():
        is_curve = normal and _is_measured(fact)
        where = source.present(
            fact.equality[:1] if is_curve else filter(fact.columns.__contains__, reader.required)
        )
        known = count_groups(source, [column], where) if where else counts
        if lacking := [category_text(key[0]) for key in sizes if key not in known.cells]:
            yield Notice(
                f"No row of {named(lacking, 'or')} has a value to test {quoted(fact.text)} on, so "
                "the classes cannot be compared by that fact, and it is skipped."
            )
        elif is_curve:
            factors.append((yield from _density(known, fact, where, counts.total)))
        else:
            factors.append((yield from _frequency(known, fact, where, smoothing, counts.total)))
    scores, shares = yield from _combine(counts, factors)
    classes = [key[0] for key in sizes]
    return Classification(counts, classes, factors, scores, shares, counts.left_out + unknown)


def _is_measured(fact: Criterion) -> bool:
    return bool(fact.equality) and fact.equality[0].kind == "number"


def _frequency(
    counts: Counts, fact: Criterion, where: Sequence[Clause], smoothing: Fraction | int, rows: float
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
    likelihoods = [ratio(top + smoothing, n + smoothing * values) for top, n in pairs]
    smoothed = r"\frac{$top + $a}{$n + $a \times $k}" if smoothing else r"\frac{$top}{$n}"
    written = [Formula(smoothed, top=top, n=n, a=smoothing, k=values) for top, n in pairs]
    text = "Within each class, take the share of the rows that have this."
    text += _skipped(counts, rows)
    text += " Smoothing adds $a to the count of each of $k possibilities." * bool(smoothing)
    table = counts.table({"Share": written, "Likelihood": map(float, likelihoods)})
    figures = {"fact": fact.formula, "a": smoothing, "k": values}
    yield Step("How likely is $fact?", text, values=figures, table=table)
    if not all(likelihoods):
        yield Notice("A count of 0 rules its class out altogether. Smoothing of 1 prevents that.")
    return Factor(fact.formula, likelihoods, written)


def _density(
    counts: Counts, fact: Criterion, where: Sequence[Clause], rows: float
) -> Calculation[Factor]:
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
        "Fit a normal curve to each class, and take its height at this value."
        + _skipped(counts, rows),
        r"f(x) = \frac{1}{s \sqrt{2 \pi}} e^{-(x - \bar{x})^2 / (2 s^2)}",
        {"fact": fact.formula},
        counts.table({"Mean": means, "Standard deviation": sds, "Density": densities}),
    )
    return Factor(fact.formula, densities, densities)


def _skipped(counts: Counts, rows: float) -> str:
    text = f" Only the {counts.total:,} of the {rows:,} rows that have a value here are counted."
    return text * (counts.total < rows)


def _combine(counts: Counts, factors: Sequence[Factor]) -> Calculation[tuple[list[Any], list[Any]]]:
    sizes, total = counts.listed(), counts.total
    priors = [ratio(n, total) for n in sizes.values()]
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
