"""What a reader gets from the tables at the back of a textbook."""

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import cache, partial

import numpy as np

from mathcore.answer_check import Convention, Rounding, rounded
from mathcore.distributions import Distribution, Normal
from mathcore.events.interval_probability import integer_ends, quantile, within_support
from mathcore.events.regions import Region
from mathcore.numerics.floats import as_float

Reading = Callable[[Region], float]

LARGE_SAMPLE = 29  # degrees of freedom from which many books use z for t
LAST_FULL_ROW = 30  # tables have every number of degrees of freedom up to this
_Z = Normal(0, 1)
_FIGURES = {4: "four", 3: "three"}
_MOST_TERMS = 30  # that anyone would look up and add
# The last rows of three usual layouts for tables of t, chi-square and F.
_ROWS = (
    (30, 40, 60, 120),
    (30, 40, 50, 60, 80, 100, 1000),
    (30, 35, 40, 45, 50, 60, 70, 80, 90, 100, 120, 200, 500, 1000),
)


def table_probabilities(
    distribution: Distribution, region: Region, given: Region | None = None
) -> Iterator[Rounding]:
    """The probability of a region, from each kind of table that the distribution has."""
    for text, read in _readings(distribution):
        part = read(within_support(distribution, region & given if given else region))
        whole = read(within_support(distribution, given)) if given else 1
        if 1e-9 < part < whole - 1e-9:  # beyond its last entry, a table has no answer
            yield Rounding(text, part / whole)


def _readings(distribution: Distribution) -> Iterator[tuple[str, Reading]]:
    if isinstance(distribution, Normal):
        mean, sd = distribution.mean or 0, distribution.sd or 1
        for text, area in _Z_READINGS.items():
            yield text, partial(_by_differences, area, mean, sd)
    elif distribution.discrete:
        for places, figures in _FIGURES.items():
            text = f"A {figures}-figure cumulative table gives this."
            yield text, partial(_by_differences, partial(_entry, distribution, places), 0, 1)
            text = f"Single probabilities, each to {figures} decimals, give this."
            yield text, partial(_by_terms, distribution, places)
            yield text, partial(_by_other_terms, distribution, places)


def _entry(distribution: Distribution, places: int, x: float) -> float:
    return rounded(distribution.cdf(x), places)


def _by_differences(cdf: Callable[[float], float], mean: float, sd: float, region: Region) -> float:
    places = ((as_float(cut.at) - mean) / sd for cut in region.cuts)
    areas = [cdf(x) if math.isfinite(x) else float(x > 0) for x in places]
    return sum(areas[1::2]) - sum(areas[::2])


def _by_terms(distribution: Distribution, places: int, region: Region) -> float:
    """NaN if there are too many terms."""
    spans = [tuple(map(as_float, integer_ends(distribution, each))) for each in region.intervals]
    if not sum(last - first + 1 for first, last in spans) <= _MOST_TERMS:
        return math.nan
    terms = (distribution.pdf(np.arange(first, last + 1)).tolist() for first, last in spans)
    return sum(rounded(term, places) for each in terms for term in each)


def _by_other_terms(distribution: Distribution, places: int, region: Region) -> float:
    return 1 - _by_terms(distribution, places, within_support(distribution, ~region))


@cache
def _row(hundredths: int) -> float:
    return round(_Z.cdf(hundredths / 100), 4)


def _nearest_row(z: float) -> float:
    return _row(int(rounded(100 * min(max(z, -5), 5), 0)))


def _interpolated(z: float) -> float:
    row, share = divmod(100 * min(max(z, -5), 5), 1)
    return (1 - share) * _row(int(row)) + share * _row(int(row) + 1)


_Z_READINGS: dict[str, Callable[[float], float]] = {
    "A four-figure table gives this, with z rounded to two decimals.": _nearest_row,
    "A four-figure table gives this, if you interpolate between its entries.": _interpolated,
    "A four-figure table gives this, with z cut to two decimals.": lambda z: _nearest_row(
        math.trunc(round(100 * min(max(z, -5), 5), 9)) / 100
    ),
    "Rounding z to two decimals gives this.": lambda z: _Z.cdf(rounded(z, 2)),
    "Rounding z to three decimals gives this.": lambda z: _Z.cdf(rounded(z, 3)),
}


def table_quantiles(distribution: Distribution, level: Fraction) -> Iterator[Rounding]:
    if not 1e-4 < level < 1 - 1e-4:
        return
    if isinstance(distribution, Normal):
        for z in _table_scores(level):
            value = (distribution.mean or 0) + z * (distribution.sd or 1)
            yield Rounding(
                f"A printed table gives this, with z = {z:.5g}.".replace("-", "−"), value
            )
    elif distribution.discrete:
        before = quantile(distribution, level) - 1
        for places, figures in _FIGURES.items():
            if rounded(distribution.cdf(before), places) >= float(level):
                yield Rounding(f"In a {figures}-figure table, F reaches the level here.", before)


def _table_scores(level: Fraction) -> list[float]:
    """The nearest entry, a table of percentage points, and interpolation between two entries."""
    z, area = quantile(_Z, level), float(level)
    row = math.floor(100 * z)
    below, above = area - _row(row), _row(row + 1) - area
    gaps = {row / 100: below, (row + 1) / 100: above}
    scores = [each for each, gap in gaps.items() if gap <= min(below, above) + 1e-9]
    scores += [rounded(z, places) for places in (2, 3, 4)]
    if below + above > 1e-9:
        scores.append((row + below / (below + above)) / 100)
    return list(dict.fromkeys(scores))


def table_degrees(degrees: Mapping[str, float]) -> Iterator[tuple[str, dict[str, float]]]:
    """The degrees of freedom that stand in for those which a table lacks."""
    for name, df in degrees.items():
        rows = {math.floor(df), round(df)} - {0}
        for table in _ROWS if df > LAST_FULL_ROW else ():
            rows |= {max(row for row in table if row <= df), min(table, key=lambda x: abs(x - df))}
        for row in sorted(rows - {df}, key=lambda x: abs(x - df)):
            text = f"Tables may lack {float(df):.4g} degrees of freedom, and {row} gives this."
            yield text, {**degrees, name: row}


def table_critical_values(edge: float) -> Iterator[tuple[str, float]]:
    """As tables print one, and as books shorten 1.645, 2.576 and 1.96."""
    usual = {1.645: (1.65,), 2.576: (2.575, 2.57)}.get(rounded(edge, 3), ())
    for used in (rounded(edge, 3), rounded(edge, 2), *usual, *[2] * (abs(edge - 2) < 0.05)):
        yield f"Taking {used:g} for the critical value gives this.", used


def two_for_z(distribution: Distribution, level: Fraction) -> Iterator[Convention]:
    if isinstance(distribution, Normal) and level in (Fraction(1, 40), Fraction(39, 40)):
        value = (distribution.mean or 0) + math.copysign(2, level - 0.5) * (distribution.sd or 1)
        yield Convention("The rule of thumb that takes 2 for 1.96 gives this.", value)
