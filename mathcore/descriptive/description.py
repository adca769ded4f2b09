"""The centre, spread and shape of a sample."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from mathcore.descriptive import moments, quantiles
from mathcore.descriptive.frequencies import Frequencies, plain
from mathcore.descriptive.moments import LISTED, Moments
from mathcore.descriptive.quantiles import QUARTILES, operand
from mathcore.numerics.arrays import Array, Data, as_array
from mathcore.numerics.decimals import as_typed
from mathcore.params import Domain, Param
from mathcore.worked import (
    STEPS_WANTED,
    Calculation,
    Step,
    Table,
    Value,
    short_repr,
    with_working,
)

MOST_LISTED = 1000  # modes and outliers
PERCENT = Param("percentiles", "", "Each percentile", Domain(0, 100))
_REACH = Fraction(3, 2)


class Box(NamedTuple):
    """What a box plot shows. Its whiskers end at the last values inside the fences."""

    quartiles: Sequence[float]
    whiskers: Sequence[float]
    outliers: Array  # the different values beyond them
    mean: float
    n: int | None


@short_repr("n", "mean", "sd", "quartiles", "modes", "outliers")
@dataclass(frozen=True, kw_only=True)
class Description:
    """`sd` and `variance` divide by n − 1. Of shares `n` is None, and they are the population's."""

    n: int | None
    mean: float
    variance: float | None
    sd: float | None
    population_variance: float
    population_sd: float
    skewness: float | None
    population_skewness: float | None
    cv: float | None  # the coefficient of variation, of values that are never negative
    median: float
    modes: list[float]  # none if no value repeats
    min: float
    max: float
    range: float
    quartiles: list[float]
    iqr: float
    fences: list[float]
    outliers: list[float]
    outlier_count: int
    percentiles: list[float]
    z_scores: list[float | None]
    percentile_ranks: list[float]  # the percentage of the sample that is below each of `at`
    box: Box
    frequencies: Frequencies

    def z_scores_of(self, values: Data) -> list[float | None]:
        """How many standard deviations each of `values` lies above the mean."""
        points = map(as_typed, as_array(values, "values", exact=True).tolist())
        return [moments.z_score(self.frequencies, self.sd, each) for each in points]


@with_working
def describe(
    values: Data,
    counts: Data | None = None,
    *,
    quartiles: str = QUARTILES.default,
    percentiles: Data = (),
    at: Data = (),
    shares: bool = False,
) -> Calculation[Description]:
    """The mean, median, modes, spread, quartiles, outliers and skewness of a sample.

    Args:
        values: The numbers.
        counts: How often each occurs. Counts that are not all whole are taken as shares.
        quartiles: The rule: "interpolated" (R's type 7), "halves" (without the middle value),
            "hinges" (Tukey's) or "n-plus-one" (R's type 6).
        percentiles: Those to find, from 0 to 100.
        at: Numbers whose z-scores and percentile ranks to find.
        shares: Whether even whole counts are shares, such as percentages.

    >>> found = describe([2, 5, 5, 9, 23, 23, 70], quartiles="halves")
    >>> found.median, found.modes, found.quartiles, found.outliers
    (9, [5, 23], [5, 9, 23], [70])
    """
    sample, rule = Frequencies.of(values, counts, shares), QUARTILES.check(quartiles)
    percents, points = asked_for(percentiles, at)
    found = description_of(sample, rule, percents, points)
    if STEPS_WANTED.get():
        yield from description_steps(found, rule, percents, points)
    return found


def asked_for(percentiles: Data, at: Data) -> tuple[list[Fraction], list[Fraction]]:
    percents = as_array(percentiles, "percentiles", least=0, exact=True).tolist()
    for each in percents:
        PERCENT.check(each)
    points = as_array(at, "at", least=0, largest=1e100, exact=True).tolist()
    return [*map(as_typed, percents)], [*map(as_typed, points)]


def description_of(
    sample: Frequencies,
    rule: str = QUARTILES.default,
    percents: Sequence[Fraction] = (),
    points: Sequence[Fraction] = (),
) -> Description:
    quartiles = quantiles.quartiles_of(sample, rule)
    low, high = fences(quartiles)
    first, end = sample.place(low), sample.place(high, inclusive=True)
    outside = np.r_[:first, end : len(sample.values)]
    whiskers = min(sample.exact[first], quartiles[0]), max(sample.exact[end - 1], quartiles[2])
    most = sample.counts.max()
    tops = np.flatnonzero(sample.counts == most)[:MOST_LISTED].tolist()
    has_mode = most > 1 or sample.are_shares or len(tops) == 1
    places = (quantiles.position(sample, each / 100, rule) for each in percents)
    return Description(
        **shared_figures(sample, quartiles, (sample.exact[0], sample.exact[-1]), points),
        modes=[plain(sample.exact[place]) for place in tops] if has_mode else [],
        outliers=sample.repeated(outside, MOST_LISTED),
        outlier_count=len(outside) if sample.are_shares else int(sample.counts[outside].sum()),
        percentiles=[plain(quantiles.value_at(sample, place)) for place in places],
        percentile_ranks=[100 * sample.below(each) / sample.total for each in points],
        box=box_of(sample, quartiles, whiskers, sample.values[outside]),
    )


def fences(quartiles: Sequence[Fraction]) -> tuple[Fraction, Fraction]:
    reach = _REACH * (quartiles[2] - quartiles[0])
    return quartiles[0] - reach, quartiles[2] + reach


def box_of(
    sample: Frequencies,
    quartiles: Sequence[Fraction],
    whiskers: Sequence[Fraction],
    outliers: Array,
) -> Box:
    mean = float(sample.mean)
    return Box([*map(plain, quartiles)], [*map(plain, whiskers)], outliers, mean, sample.n)


def shared_figures(
    sample: Frequencies,
    quartiles: Sequence[Fraction],
    ends: Sequence[Fraction],
    points: Sequence[Fraction],
) -> dict[str, Any]:
    """Those parts of a `Description` that are found alike for values and for classes."""
    found = Moments.of(sample)
    return found._asdict() | {
        "n": sample.n,
        "cv": found.sd / found.mean if found.sd is not None and ends[0] >= 0 < found.mean else None,
        "median": plain(quartiles[1]),
        "min": plain(ends[0]),
        "max": plain(ends[1]),
        "range": plain(ends[1] - ends[0]),
        "quartiles": [*map(plain, quartiles)],
        "iqr": plain(quartiles[2] - quartiles[0]),
        "fences": [*map(plain, fences(quartiles))],
        "z_scores": [moments.z_score(sample, found.sd, each) for each in points],
        "frequencies": sample,
    }


def description_steps(
    found: Description, rule: str, percents: Sequence[Fraction], points: Sequence[Fraction]
) -> Iterator[Step]:
    sample = found.frequencies
    yield _sorting_step(sample)
    yield quantiles.median_step(sample)
    yield quantiles.quartile_step(sample, rule)
    yield range_step(found)
    yield _fence_step(found)
    if percents:
        yield quantiles.percentile_step(sample, percents, rule)
    yield _mode_step(found)
    yield from closing_steps(found, points)


def closing_steps(found: Description, points: Sequence[Fraction]) -> Iterator[Step]:
    sample = found.frequencies
    figures = Moments(*(getattr(found, name) for name in Moments._fields))
    yield from moments.moment_steps(sample, figures)
    ends = dict.fromkeys([sample.exact[0], sample.exact[-1]])
    yield moments.z_score_step(sample, figures, points or [*ends])
    yield moments.skewness_step(sample, figures)


def _sorting_step(sample: Frequencies) -> Step:
    if sample.total <= 2 * LISTED and not sample.are_shares:
        ordered = sample.repeated(np.arange(len(sample.values)), 2 * LISTED)
        text = "From least to greatest, the $n values are $ordered."
        values = {"n": sample.total, "ordered": ordered}
        return Step("Sort the values", text, values=values, key="sort", state="dots")
    shown = [plain(sample.exact[at]) for at in range(len(sample.values))[:LISTED]]
    running = sample.cumulative / sample.total if sample.are_shares else sample.cumulative
    rows: list[Sequence[Value]] = [*zip(shown, sample.weights, running, strict=False)]
    rows += [["⋮"] * 3] * (len(sample.values) > LISTED)
    table = Table(["Value", "Share" if sample.are_shares else "Frequency", "Running total"], rows)
    text = "List the values from least to greatest. The running total tells each one’s position."
    return Step("Sort the values", text, table=table, key="sort", state="ogive")


def range_step(found: Description) -> Step:
    return Step(
        "Find the ranges",
        "The range spans all the values, and the interquartile range the middle half of them.",
        r"\text{range} = $max - $min = $range \qquad \text{IQR} = $q3 - $q1 = $iqr",
        {"max": found.max, "min": operand(found.min), "range": found.range, "iqr": found.iqr}
        | {"q3": found.quartiles[2], "q1": operand(found.quartiles[0])},
        key="iqr",
        state="box",
    )


def _fence_step(found: Description) -> Step:
    text = "A value more than 1.5 × IQR beyond a quartile is an outlier. "
    text += ("There is none.", "There is one: $outliers.", "There are $count: $outliers.")[
        min(found.outlier_count, 2)
    ]
    (q1, _, q3), (low, high) = found.quartiles, found.fences
    return Step(
        "Set the fences",
        text,
        r"$q1 - 1.5 \times $iqr = $low \qquad $q3 + 1.5 \times $iqr = $high",
        {"q1": q1, "q3": q3, "iqr": found.iqr, "low": low, "high": high}
        | {"count": found.outlier_count, "outliers": first_few(found.outliers)},
        key="fences",
        state="box",
    )


def _mode_step(found: Description) -> Step:
    often = "with a share of $most" if found.n is None else "with a frequency of $most"
    text = (
        "No value occurs more than once, so there is no mode.",
        f"The commonest value is $modes, {often}.",
        f"The commonest values are $modes, each {often}.",
    )[min(len(found.modes), 2)]
    values = {"modes": first_few(found.modes), "most": found.frequencies.weights.max().item()}
    return Step("Find the mode", text, values=values, key="modes", state="dots")


def first_few(numbers: Sequence[float]) -> list[Value]:
    return [*numbers[:10], *["…"] * (len(numbers) > 10)]
