"""Common slips with spread and impurity."""

from collections.abc import Iterator

from mathcore.answer_check import Alternative, Slip, logarithm_conventions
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
