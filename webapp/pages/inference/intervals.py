"""How a reader's confidence interval is checked, for each kind of test."""

from collections.abc import Iterator

from mathcore.equivalence import intervals
from mathcore.equivalence.comparison import Variant, numeric
from webapp.lessons.checkable import Interval, Known


def _other_intervals(known: Known) -> Iterator[Variant]:
    own, critical = numeric(known["interval"]), known["critical"]
    sizes = known.get("sizes") or known.get("trials") or []
    found: list[Variant] = []
    if known.get("df") and critical:
        apart = sizes if known["test"] == "two-means" else ()
        figures = float(known["estimate"]), critical[-1], known["df"]
        found += intervals.mean_intervals(own, *figures, apart)
    elif known["test"] == "one-proportion" and critical:
        found += intervals.proportion_intervals(own, known["successes"][0], sizes[0], critical)
    yield from found
    if known["test"] in ("two-means", "two-proportions", "paired"):
        yield (turned := intervals.other_way_round(own))
        for text, values in found:
            yield Variant(f"{text} {turned.text}", intervals.other_way_round(values).values)


CONFIDENCE_INTERVAL = Interval("confidence interval", variants=_other_intervals)
