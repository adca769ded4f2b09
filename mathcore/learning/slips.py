"""Common slips and conventions with spread, impurity and distance."""

import math
from collections.abc import Iterator

from mathcore.answer_check import Alternative, Convention, Slip, logarithm_conventions
from mathcore.learning.distances import Comparison
from mathcore.learning.spread import Impurity, Spread


def spread_slips(found: Spread | None, mixture: Impurity | None, key: str) -> Iterator[Alternative]:
    kind, _, measure = key.partition("_")
    if found and kind in ("sample", "population"):
        other, used, needed = ("population", "n", "n − 1")
        if kind == "population":
            other, used, needed = "sample", needed, used
        step = f"{kind}-variance"
        text = f"You divided by {used}, where the {kind} variance needs {needed}."
        yield Slip(text, getattr(found, f"{other}_{measure}"), step)
        if measure == "sd":
            text = "That is the variance. Take its square root."
            yield Slip(text, getattr(found, f"{kind}_variance"), step)
        else:
            yield Slip("That is the sum of squares, before dividing.", found.squares, step)
    elif mixture and key in ("entropy", "bits"):
        yield from logarithm_conventions(mixture.entropy, "entropy")
    elif mixture and key == "gini":
        text = "That is the sum of p². Subtract it from 1."
        yield Slip(text, 1 - mixture.gini, "gini")


def divisor_convention(sd: float, n: float) -> Convention:
    """For a standard deviation whose label does not say that it is the sample's."""
    return Convention(
        "You divided by n, where this page divides by n − 1.", sd * math.sqrt(1 - 1 / n)
    )


def distance_slips(found: Comparison, key: str) -> Iterator[Alternative]:
    if key == "euclidean":
        squared = float(found.euclidean) * float(found.euclidean)
        yield Slip("That is the sum of squares. Take its square root.", squared)
    elif key == "manhattan":
        yield Slip("You added the gaps with their signs.", abs((found.a - found.b).sum()))
    elif key in ("cosine", "pearson", "tanimoto") and (alike := getattr(found, key)) is not None:
        yield Convention("Some books give this as a distance: 1 minus the similarity.", 1 - alike)
