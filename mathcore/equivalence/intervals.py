"""What a printed table gives: intervals from its critical values, and bounds on a p-value."""

from collections.abc import Iterator

import numpy as np

from mathcore import distributions
from mathcore.equivalence.comparison import Comparison, Variant, fault, shown
from mathcore.equivalence.typed import Typed
from mathcore.events.printed_tables import LARGE_SAMPLE, table_critical_values, table_degrees
from mathcore.numerics.arrays import Array

_TAILS = 0, 1e-4, 5e-4, 0.001, 0.002, 0.0025, 0.005, 0.01, 0.02, 0.025, 0.04, 0.05, 0.1, 0.15, 0.2
_LEVELS = -np.inf, *_TAILS, 0.25, 0.3, 0.4, 0.5, 0.75, 0.8, 0.9, 0.95, 0.975, 0.99, 0.995, 1, np.inf


def from_tables(own: Array, level: float, df: int) -> Iterator[Variant]:
    """For a two-sided interval from Student's t."""
    t, tail, centre = distributions.get("t"), (1 - level) / 2, own.mean()
    exact = t(df=df).isf(tail)
    edges = [("", exact)]
    edges += [(text, t(**degrees).isf(tail)) for text, degrees in table_degrees({"df": df})]
    if df >= LARGE_SAMPLE:
        z = distributions.Normal(0, 1).isf(tail)
        edges.append(("For a large sample, many books use z in place of t.", z))
    for text, edge in edges:
        for more, used in (("", edge), *table_critical_values(edge)):
            yield Variant(f"{text} {more}".strip(), centre + (own - centre) * used / exact)


def margin_of(low: float, high: float) -> float:
    return (high - low) / 2


def between_levels(mine: Typed, p: float) -> Comparison | None:
    """Whether a p-value lies between two of a table's levels. None if these are not such levels."""
    ends = np.sort(mine.values.real, None)
    if len(ends) != 2 or not np.isin(ends.round(9), _LEVELS).all():
        return None
    if ends[0] <= p <= ends[1]:
        return Comparison(
            note="The p-value lies within your bounds, which is all that a table tells."
        )
    return fault(f"The p-value is {shown(p)}, which is outside your bounds.")
