"""The confidence intervals that other textbooks give for the same data."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from mathcore import distributions
from mathcore.equivalence.comparison import Variant
from mathcore.numerics.arrays import Array

_LARGE_SAMPLE = 29  # degrees of freedom from which many books use z


def _around(own: Array, centre: float, margin: float, limits: Sequence[float] = ()) -> Array:
    """An end that the page leaves open stays so."""
    is_open = np.isinf(own) | np.isin(own, limits)
    return np.where(is_open, own, centre + margin * np.array([-1, 1]))


def proportion_intervals(
    own: Array, successes: int, trials: int, critical: Sequence[float]
) -> Iterator[Variant]:
    z = abs(critical[-1])
    one_sided = () if len(critical) > 1 else (1,) if critical[0] > 0 else (0,)
    for name, added in (
        ("Wald’s interval, p̂ ± z√(p̂(1 − p̂)/n)", 0),
        ("the plus-four interval", 4),
        ("Agresti and Coull’s interval", z * z),
    ):
        share = (successes + added / 2) / (trials + added)
        margin = z * math.sqrt(share * (1 - share) / (trials + added))
        ends = _around(own, share, margin, one_sided)
        for each in (ends, ends.real.clip(0, 1)):
            yield Variant(f"This is {name}. The page gives Wilson’s.", each.astype(complex))


def mean_intervals(
    own: Array, estimate: float, critical: float, df: float, sizes: Sequence[int] = ()
) -> Iterator[Variant]:
    """With another critical value than the page's t. `sizes` are those of two separate samples."""
    t = distributions.get("t")
    error = abs(own[np.isfinite(own)][0] - estimate) / abs(critical)
    level = float(t(df=df).cdf(abs(critical)))
    if df >= _LARGE_SAMPLE:
        z = float(distributions.get("normal")().icdf(level))
        text = "This uses z in place of t, as many books do for a large sample."
        yield Variant(text, _around(own, estimate, z * error))
    if sizes:
        for rule, other in (
            ("one less than the smaller sample", min(sizes) - 1),
            ("rounded down", math.floor(df)),
        ):
            text = f"This takes {other} degrees of freedom, {rule}."
            yield Variant(text, _around(own, estimate, float(t(df=other).icdf(level)) * error))


def other_way_round(own: Array) -> Variant:
    return Variant("This subtracts the other way round, which changes the signs.", -own[::-1])
