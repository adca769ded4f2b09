"""The mean, the standard deviation, z-scores and skewness, with their working."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mathcore.algebra.sums import signed_sum
from mathcore.descriptive.frequencies import Frequencies, plain
from mathcore.descriptive.quantiles import operand, side_by_side
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import square_root
from mathcore.worked import Formula, Step, Table, Value

LISTED = 30
_TERMS = 8


class Moments(NamedTuple):
    """`variance` and `sd` are over n − 1, unless shares leave n unknown."""

    mean: float
    variance: float | None
    sd: float | None
    population_variance: float
    population_sd: float
    skewness: float | None  # adjusted for the size of the sample, as in Excel and SPSS
    population_skewness: float | None

    @classmethod
    def of(cls, sample: Frequencies) -> "Moments":
        n, squares = sample.total, sample.squares
        whole = squares / n
        variance = whole if sample.are_shares else squares / (n - 1) if n > 1 else None
        skewness = adjusted = None
        if squares:
            third = sample.deviation_sum(3) / n
            skewness = square_root(third**2 / whole**3) * (-1 if third < 0 else 1)
            if sample.are_shares or n > 2:
                adjusted = skewness * (1 if sample.are_shares else math.sqrt(n * (n - 1)) / (n - 2))
        sd = None if variance is None else square_root(variance)
        mean, population = plain(sample.mean), (plain(whole), square_root(whole))
        return cls(
            mean, None if variance is None else plain(variance), sd, *population, adjusted, skewness
        )


def z_score(sample: Frequencies, sd: float | None, value: Fraction) -> float | None:
    return float(value - sample.mean) / sd if sd else None


def sample_statistics(sample: Array) -> tuple[float | None, ...]:
    """A sample's mean, standard deviation (over n − 1) and median; None where there is none.

    Unlike `Moments`, it takes simulated values of any size, even infinite ones.
    """
    with np.errstate(all="ignore"):
        # Scaling by a power of two is exact, and keeps the squares within range.
        unit = np.ldexp(1.0, np.frexp(float(np.abs(sample).max()))[1] - 1)
        scaled = np.asarray(sample, dtype=float) / unit
        spread = scaled.std(ddof=1) if len(sample) > 1 else np.nan
        found = np.array([scaled.mean(), spread, np.median(scaled)]) * unit
    return tuple(None if np.isnan(value) else value for value in found.tolist())


def moment_steps(sample: Frequencies, found: Moments) -> list[Step]:
    """The mean and the standard deviation. A short list is written out with its repeats."""
    is_list = sample.counts.max() == 1 or sample.total <= min(LISTED, 2 * len(sample.values))
    is_list = is_list and not sample.are_shares
    places = np.arange(len(sample.values))[:LISTED]
    places = places.repeat(sample.counts[:LISTED]) if is_list else places
    scale = sample.total if sample.are_shares else 1
    x = [sample.exact[at] for at in places.tolist()]
    f = [Fraction(1 if is_list else int(sample.counts[at]), scale) for at in places.tolist()]
    gaps, more = [each - sample.mean for each in x], len(sample.values) > LISTED
    total, squares = sample.mean * sample.total / scale, sample.squares / scale
    weight = "" if is_list else "p" if sample.are_shares else "f"

    columns: dict[str, tuple[Sequence[Fraction], Value]] = {"x": (x, "Sum")}
    if weight:
        columns[weight] = f, sample.total // scale
        columns[f"{weight} x"] = [a * b for a, b in zip(f, x, strict=True)], plain(total)
    columns[r"x - \bar{x}"] = gaps, "" if weight else 0
    weighted = [count * gap**2 for count, gap in zip(f, gaps, strict=True)]
    columns[rf"{weight} (x - \bar{{x}})^2"] = weighted, plain(squares)
    terms, totals = zip(*columns.values(), strict=True)
    rows: list[Sequence[Value]] = [[*map(plain, row)] for row in zip(*terms, strict=True)]
    table = Table([*map(Formula, columns)], rows + [["⋮"] * len(columns)] * more, totals)

    factors = ([plain(each) for each in f], map(operand, x)) if weight else (map(plain, x), ())
    added = signed_sum(*factors, times=r"\times", tidy=False, most=_TERMS // (1 + bool(weight)))
    facts = found._asdict() | {"n": sample.total, "terms": added, "total": plain(total)}
    facts["squares"] = plain(squares)
    if sample.are_shares:
        adding = "Multiply each value by its share, and add."
        mean = r"\bar{x} = \sum p x = $terms = $mean"
        dividing = "Shares do not tell n, so nothing is divided by n − 1. This is the variance."
        spread = r"\sigma = \sqrt{$squares} = $sd"
    else:
        adding = "Add the values" + ", each as often as it occurs" * bool(weight)
        adding += ", and divide by how many there are."
        mean = r"\bar{x} = \frac{$terms}{$n} = \frac{$total}{$n} = $mean"
        dividing = (
            "For a sample, divide by n − 1 to get the variance, and take its square root. For a "
            "whole population, divide by n: the variance is then $population_variance, and σ is "
            "$population_sd."
        )
        spread = r"s^2 = \frac{$squares}{$n - 1} = $variance \qquad s = \sqrt{$variance} = $sd"
        if found.sd is None:
            dividing, spread = "One value is too few: s divides by n − 1, which is 0.", ""
    squaring = "Deviations from the mean add up to 0, so square them before adding."
    summed = rf"\sum {weight} (x - \bar{{x}})^2 = $squares"
    return [
        Step("Find the mean", adding, mean, facts, key="mean", state="histogram"),
        Step("Square the deviations", squaring, summed, facts, table, key="squares"),
        Step("Find the standard deviation", dividing, spread, facts, key="sd"),
    ]


def z_score_step(sample: Frequencies, found: Moments, points: Sequence[Fraction]) -> Step:
    text = "A z-score says how many standard deviations a value lies above the mean."
    if not found.sd:
        return Step("Find z-scores", f"{text} With no spread, it is undefined.", key="z-scores")
    scores = [
        Formula(
            r"z = \frac{$x - $mean}{$sd} = $z",
            x=plain(x),
            mean=operand(sample.mean),
            sd=found.sd,
            z=z_score(sample, found.sd, x),
        )
        for x in points[:_TERMS]
    ]
    return Step("Find z-scores", text, "$scores", {"scores": side_by_side(scores)}, key="z-scores")


def skewness_step(sample: Frequencies, found: Moments) -> Step:
    text = "Cubing keeps each deviation’s sign, so a long tail to the right makes this positive."
    if found.skewness is None or not found.sd:
        text = "Skewness needs at least three values, and they must not all be equal."
        return Step("Measure the skew", text, key="skewness")
    cubes = float(sample.deviation_sum(3) / Fraction(found.sd) ** 3)
    latex = r"\frac{n}{(n - 1)(n - 2)} \sum z^3 = \frac{$n}{$less \times $least} \times $cubes = $g"
    n = sample.total
    values = {"n": n, "less": n - 1, "least": n - 2, "cubes": operand(cubes)}
    if sample.are_shares:
        latex = r"\sum p z^3 = $g"
    else:
        text += " The factor allows for the size of the sample, as in Excel and SPSS."
    values["g"] = found.skewness
    return Step("Measure the skew", text, latex, values, key="skewness", state="histogram")
