"""The intervals that a reader gets with a critical value from a printed table."""

from collections.abc import Iterator

from mathcore import distributions
from mathcore.equivalence.comparison import Variant
from mathcore.events.printed_tables import LARGE_SAMPLE, table_critical_values, table_degrees
from mathcore.numerics.arrays import Array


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
