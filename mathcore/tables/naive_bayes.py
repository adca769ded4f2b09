"""The naive Bayes classifier, worked for one case."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import sqlalchemy as sa

from mathcore import distributions
from mathcore.errors import InputError, quoted
from mathcore.grammar.questions import AllOf, Condition, Probability
from mathcore.numerics.floats import SMALLEST_PLAIN, from_log
from mathcore.numerics.posteriors import posteriors
from mathcore.params import Domain, Option, Param
from mathcore.tables import queries
from mathcore.tables.bins import binning
from mathcore.tables.categories import Category, Key, display_value
from mathcore.tables.conditions import ConditionReader, Criterion, in_category, left_out_notice
from mathcore.tables.counts import Grouping, count_groups, equalities
from mathcore.tables.moments import moments
from mathcore.tables.probability import fraction
from mathcore.tables.question_parsing import example_test, read_question
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, integer_literal
from mathcore.tables.targets import known_classes
from mathcore.worked import Calculation, Formula, Notice, Step, Table, Value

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


@dataclass(frozen=True)
class Classification:
    target: Column
    classes: Sequence[Category]
    counts: Sequence[int]
    factors: Sequence[Factor]
    scores: Sequence[Fraction | float]
    posteriors: Sequence[Fraction | float | None]
    left_out: int

    @property
    def best(self) -> list[Category]:
        """The likeliest class; several if they tie, and none if every score is 0."""
        top = max((each for each in self.posteriors if each is not None), default=-1)
        return [c for c, p in zip(self.classes, self.posteriors, strict=True) if p == top]


def classify(
    source: Source, target: str, case: str, smoothing: Fraction | int = 0, numbers: str = "bins"
) -> Calculation[Classification]:
    """Classify a case such as `age<=30, income=medium`, taking its facts as independent."""
    SMOOTHING.check(smoothing)
    normal, column = NUMBERS.check(numbers) == "normal", source.column(target, "target")
    source, unknown = yield from known_classes(source, column)
    reader, facts = _read_case(source, case, column)
    measured = [f.equality[0] for f in facts if normal and _is_measured(f)]
    where = [*reader.complete, *source.present(measured)]
    yield from reader.doubts()
    counts = count_groups(source, [column], where=where)
    if counts.groups > MAX_CLASSES:
        cause = f"{quoted(column.name)} has {counts.groups:,} values"
        raise InputError("target", f"{cause}. Choose a target with at most {MAX_CLASSES}.")
    needed = [column] * (not source.keep_missing) + [*reader.required, *measured]
    yield from left_out_notice(counts.left_out, counts.rows, list(dict.fromkeys(needed)))
    yield from counts.lost_notices()
    sizes, grouping = counts.listed(), Grouping(source, [column])
    yield from grouping.steps()
    yield Step(
        "The priors",
        "Before anything is known about the case, each class is as likely as it is common.",
        table=Table(
            [column.name, "Rows", "Prior"],
            [[display_value(key[0]), n, fraction(n, counts.total)] for key, n in sizes.items()],
        ),
        code=counts.sql,
        method="naive Bayes",
    )
    factors = []
    for fact in facts if sizes else ():
        if normal and _is_measured(fact):
            factors.append((yield from _density(grouping, sizes, fact, where)))
        else:
            factors.append((yield from _frequency(grouping, sizes, fact, where, smoothing)))
    scores, shares = yield from _combine(column, sizes, factors)
    classes = [key[0] for key in sizes]
    return Classification(
        column,
        classes,
        list(sizes.values()),
        factors,
        scores,
        shares,
        counts.left_out + unknown,
    )


def _is_measured(fact: Criterion) -> bool:
    return bool(fact.equality) and fact.equality[0].kind == "number"


def _read_case(
    source: Source, case: str, target: Column
) -> tuple[ConditionReader, list[Criterion]]:
    """One fact for each column, however many tests name it."""
    question = read_question(source, case, "case")
    if not isinstance(question, Probability) or question.given:
        raise InputError("case", f"List what is known of the case, such as {example_test(source)}.")
    event, reader = question.event, ConditionReader(source, "case", question.event)
    tests: dict[frozenset[Column], list[Condition]] = {}
    for part in event.parts if isinstance(event, AllOf) else [event]:
        tests.setdefault(reader.read(part).columns, []).append(part)
    if any(target in columns for columns in tests):
        cause = f"{quoted(target.name)} is what is being predicted"
        raise InputError("case", f"{cause}. Take it out of the case, or change the target.")
    joined = (parts[0] if len(set(parts)) == 1 else AllOf(tuple(parts)) for parts in tests.values())
    return reader, list(map(reader.read, joined))


def _frequency(
    grouping: Grouping,
    sizes: dict[Key, int],
    fact: Criterion,
    where: Sequence[Clause],
    smoothing: Fraction | int,
) -> Calculation[Factor]:
    source, values = grouping.source, 2
    if fact.equality:
        column, value = fact.equality
        if bins := binning(source, column):
            yield bins.step()
            fact = in_category(source, column, bins.holding(value))
        if smoothing:
            values = count_groups(source, [column], where=[*where, *grouping.complete]).groups
    flag = sa.case((fact.clause, integer_literal(1)), else_=integer_literal(0))
    statement = queries.grouped(source, [*grouping.keys, flag], [*where, *grouping.complete])
    hits = {grouping.key([key]): n for key, hit, n in source.fetch(statement) if hit}
    pairs = [(hits.get(key, 0), n) for key, n in sizes.items()]
    likelihoods = [Fraction(top + smoothing) / (n + smoothing * values) for top, n in pairs]
    smoothed = r"\frac{$top + $a}{$n + $a \times $k}" if smoothing else r"\frac{$top}{$n}"
    written = [Formula(smoothed, top=top, n=n, a=smoothing, k=values) for top, n in pairs]
    text = "Within each class, take the share of the rows that have this."
    text += " Smoothing adds $a to the count of each of $k possibilities." * bool(smoothing)
    rows = zip(sizes, written, likelihoods, strict=True)
    yield Step(
        "How likely is $fact?",
        text,
        values={"fact": fact.formula, "a": smoothing, "k": values},
        table=Table(
            [grouping.columns[0].name, "Share", "Likelihood"],
            [[display_value(key[0]), counted, float(each)] for key, counted, each in rows],
        ),
    )
    if not all(likelihoods):
        yield Notice("A count of 0 rules its class out altogether. Smoothing of 1 prevents that.")
    return Factor(fact.formula, likelihoods, written)


def _density(
    grouping: Grouping, sizes: dict[Key, int], fact: Criterion, where: Sequence[Clause]
) -> Calculation[Factor]:
    column, value = fact.equality
    found, rows, densities = moments(grouping, column, where)[0], [], []
    for key in sizes:
        mean, sd = found[key].mean, found[key].sd
        if not sd or sd < sys.float_info.min:  # or its height would be too great for a float
            cause = f"{quoted(column.name)} has no spread in the class {quoted(str(key[0]))}"
            raise InputError("numbers", f"{cause}, so no normal curve fits it. Use bins.")
        curve = distributions.get("normal")(mu=mean, sigma=sd)
        densities.append(from_log(curve.logpdf(float(value))))
        rows.append([display_value(key[0]), mean, sd, densities[-1]])
    yield Step(
        "How likely is $fact?",
        "Fit a normal curve to each class, and take its height at this value.",
        r"f(x) = \frac{1}{s \sqrt{2 \pi}} e^{-(x - \bar{x})^2 / (2 s^2)}",
        {"fact": fact.formula},
        Table([grouping.columns[0].name, "Mean", "Standard deviation", "Density"], rows),
    )
    return Factor(fact.formula, densities, densities)


def _combine(
    target: Column, sizes: dict[Key, int], factors: Sequence[Factor]
) -> Calculation[tuple[list[Any], list[Any]]]:
    total = sum(sizes.values())
    priors = [Fraction(n, total) for n in sizes.values()]
    rows = list(zip(priors, *(factor.likelihoods for factor in factors), strict=True))
    # As a float, a fraction below this size would lose its digits.
    exact = all(
        isinstance(p, Fraction) and not 0 < p < SMALLEST_PLAIN for p in map(math.prod, rows)
    )
    scores, whole, shares = posteriors(rows, exact)
    for place, (key, n) in enumerate(sizes.items() if len(sizes) <= _MOST_WRITTEN else ()):
        terms = [fraction(n, total), *(factor.written[place] for factor in factors)]
        yield Step(
            "The score of $name",
            "Multiply the prior by every likelihood, as if the facts were independent.",
            "$product = $score",
            {"name": equalities([target], key), "product": Formula.join(r"\times", terms)}
            | {"score": as_decimal(scores[place])},
        )
    if shares is None:
        text = "No class has a score above 0, so there is nothing to share out."
        yield Step("Nothing to divide by", text, outcome="undefined")
        return scores, [None] * len(scores)
    if whole == math.inf:
        yield Notice("A score above 10³⁰⁸ shows as ∞. The probabilities use its true value.")
    lines = zip(sizes, map(as_decimal, scores), map(as_decimal, shares), strict=True)
    yield Step(
        "Share out the scores",
        "Divide each score by their total, so that they add up to 1. The greatest wins.",
        table=Table(
            [target.name, "Score", "Probability"],
            [[display_value(key[0]), score, share] for key, score, share in lines],
            ["Total", as_decimal(whole), 1],
        ),
    )
    return scores, shares


def as_decimal(number: Fraction | float) -> float:
    """A float that, if it is tiny, keeps its logarithm."""
    return number if isinstance(number, float) else float(number)
