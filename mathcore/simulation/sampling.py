"""The sampling distribution of the mean, and how often confidence intervals hold the truth."""

import math
from dataclasses import dataclass, replace

import numpy as np

from mathcore import distributions
from mathcore.descriptive.moments import sample_statistics
from mathcore.distributions import Distribution
from mathcore.errors import InputError
from mathcore.inference.decision import LEVEL
from mathcore.inference.samples import LARGEST
from mathcore.numerics.arrays import Array
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Notice, Step, calculation, short_repr

MAX_DRAWS = 5_000_000


@short_repr("centre", "spread", "coverage")
@dataclass(frozen=True)
class Study:
    population: Distribution
    means: Array
    lattice: float  # means of whole numbers are multiples of this; 0 for a continuous population
    centre: float | None  # the mean of the means
    spread: float | None  # the standard deviation of the means
    limit: Distribution | None  # what the central limit theorem promises, if it applies
    margins: Array | None = None
    covered: Array | None = None

    @property
    def coverage(self) -> float | None:
        return None if self.covered is None else float(self.covered.mean())


def whole(number: int, name: str, least: int) -> int:
    Param(name, "", name.title(), Domain(least, whole=True)).check(number)
    return int(number)


@calculation
def study_means(
    population: Distribution,
    size: int,
    repeats: int,
    seed: int,
    level: float = 0.95,
    sigma_known: bool = False,
) -> Calculation[Study]:
    """The means of `repeats` samples of one `size` from a `population`, drawn with a `seed`.

    Each has an interval at this confidence `level`: a z interval if `sigma_known`, or else a t.

    >>> study_means(distributions.Exponential(1), size=25, repeats=100, seed=1).answer.limit.sd
    0.2
    """
    if not isinstance(population, Distribution):
        raise InputError("population", "Give a distribution, such as `distributions.Normal(0, 1)`.")
    size, repeats = whole(size, "size", 1), whole(repeats, "repeats", 1)
    if size * repeats > MAX_DRAWS:
        raise InputError("repeats", f"Size times repeats can be at most {MAX_DRAWS:,}. Lower one.")
    draws = population.sample(size * repeats, seed).astype(float).reshape(repeats, size)
    if not np.abs(draws).max() <= LARGEST:
        raise InputError("family", f"Draws pass {LARGEST:g}. Choose less extreme parameters.")
    means = draws.mean(axis=1)
    yield Step(
        "Draw one sample",
        "Take a sample of size $size from the population, and average it.",
        r"x = $first" + r", \ldots" * (size > 6) + r" \qquad \bar{x} = $mean",
        {"size": size, "first": draws[0, :6].tolist(), "mean": means[0]},
        method="simulation",
    )
    centre, spread, _ = sample_statistics(means)
    yield Step(
        "Do it again and again",
        "Each of the $repeats samples has its own mean. Together they average $centre, with "
        "standard deviation $spread.",
        values={"repeats": repeats, "centre": centre, "spread": spread},
    )
    limit = yield from _limit(population, size)
    study = Study(population, means, population.discrete / size, centre, spread, limit)
    if population.mean is None or math.isinf(population.mean):
        return study
    margins = yield from _margins(population, draws, level := LEVEL.check(level), sigma_known)
    if margins is None:
        return study
    covered = np.abs(means - population.mean) <= margins + 4 * np.spacing(np.abs(means))
    noise = 2 * math.sqrt(level * (1 - level) / repeats)
    text = (
        "The population’s mean is $mean. A sound method catches it in $percent% of samples, give "
        "or take about $noise points in a simulation of this length."
    )
    if covered.mean() < level - 2 * noise and repeats >= 100:
        text += (
            " These fall well short: the interval assumes a nearly normal sample mean, and this "
            "population is too far from normal for samples of this size."
        )
    yield Step(
        "Count the intervals that hold the true mean",
        text,
        r"\text{coverage} = \frac{$hits}{$repeats} = $share",
        {"hits": int(covered.sum()), "repeats": repeats, "share": float(covered.mean())}
        | {"mean": population.mean, "percent": 100 * level, "noise": float(f"{100 * noise:.2g}")},
    )
    return replace(study, margins=margins, covered=covered)


def _limit(population: Distribution, size: int) -> Calculation[Distribution | None]:
    error = (population.sd or 0) / math.sqrt(size)
    if not 0 < error < math.inf:
        text = "The central limit theorem needs a finite variance above 0. $why"
        yield Step("No bell curve is promised", text, values={"why": population.moment_note})
        return None
    yield Step(
        "What the central limit theorem says",
        "For large samples the means are nearly normal, whatever the population’s shape. They "
        "centre on its mean, $mean, and their standard deviation is the standard error.",
        r"\text{SE} = \frac{\sigma}{\sqrt{n}} = \frac{$sd}{\sqrt{$size}} = $error",
        {"mean": population.mean, "sd": population.sd, "size": size, "error": error},
    )
    return distributions.get("normal")(population.mean, error)


def _margins(
    population: Distribution, draws: Array, level: float, sigma_known: bool
) -> Calculation[Array | None]:
    repeats, size = draws.shape
    if sigma_known and population.sd is not None and math.isfinite(population.sd):
        null, spreads = distributions.get("normal")(), np.full(repeats, population.sd)
    elif not sigma_known and size > 1:
        null, spreads = distributions.get("t")(size - 1), draws.std(axis=1, ddof=1)
    else:
        need = "a z interval needs a finite σ" if sigma_known else "a t interval needs two values"
        yield Notice(f"There are no confidence intervals, since {need}.")
        return None
    edge = null.isf((1 - level) / 2)
    margins: Array = edge * spreads / math.sqrt(size)
    mean = draws[0].mean()
    rule = r"z^{*} \frac{\sigma}{\sqrt{n}}" if sigma_known else r"t^{*} \frac{s}{\sqrt{n}}"
    yield Step(
        "Make a confidence interval from each sample",
        "For the first sample:",
        rf"\bar{{x}} \pm {rule} = $mean \pm $edge \cdot "
        r"\frac{$spread}{\sqrt{$size}} = $low \text{ to } $high",
        {"mean": mean, "edge": edge, "spread": spreads[0], "size": size}
        | {"low": mean - margins[0], "high": mean + margins[0]},
    )
    return margins
