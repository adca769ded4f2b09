"""Which charts fit some columns, and the part that each column plays in them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from mathcore.reading.structure.heading_words import heading_key
from mathcore.tables.source import Column

KINDS = {
    "histogram": "Histogram",
    "box": "Box plot",
    "bars": "Bars",
    "side-by-side": "Bars side by side",
    "stacked": "Stacked bars",
    "mosaic": "Mosaic",
    "scatter": "Scatter plot",
    "line": "Line chart",
    "matrix": "Scatter matrix",
}
CROSSED = "side-by-side", "stacked", "mosaic"
MOST_MEASURES = 6
_TIMES = {"year", "month", "week", "day", "time", "quarter", "period", "jahr", "année", "año"}


class Plan(NamedTuple):
    """`measures` lie along axes. The values of `groups` and `panels`, or their bins, split rows."""

    kind: str
    measures: Sequence[Column]
    groups: Sequence[Column] = ()
    panels: Sequence[Column] = ()


def plans(columns: Sequence[Column]) -> dict[str, Plan]:
    """The charts that fit, by kind, with the most fitting first.

    >>> list(plans([Column("species"), Column("mass", "number")]))
    ['box', 'histogram', 'side-by-side', 'stacked', 'mosaic']
    """
    found: dict[str, Plan] = {}
    for plan in _plans(columns):
        found.setdefault(plan.kind, plan)
    return found


def _plans(columns: Sequence[Column]) -> Iterator[Plan]:
    numbers, dates, texts = (
        [each for each in columns if each.kind == kind] for kind in ("number", "date", "text")
    )

    def without(*used: Column) -> list[Column]:
        return [each for each in columns if each not in used]

    def over(time: Column) -> Iterator[Plan]:
        values = [each for each in numbers if each != time]
        if (
            len(rest := without(time, *values)) <= (len(values) < 2)
            and len(values) <= MOST_MEASURES
        ):
            yield Plan("line", [time, *values], rest)

    if dates or (len(numbers) > 1 and heading_key(numbers[0].name) in _TIMES):
        yield from over((dates or numbers)[0])
    if 3 <= len(numbers) <= MOST_MEASURES and len(without(*numbers)) <= 1:
        yield Plan("matrix", numbers, without(*numbers))
    if len(columns) > 3:
        return
    if numbers and len(pair := [*dates[:1], *numbers][:2]) == 2:
        yield Plan("scatter", pair, without(*pair))
    if numbers:
        measure = numbers[:2][-1]
        shapes = Plan("histogram", [measure], (), without(measure))
        yield from [shapes] * (len(columns) == 1)
        yield Plan("box", [measure], without(measure))
        yield from [shapes] * (len(columns) == 2)
    if len(numbers) > 1:
        yield from over(numbers[0])
    if len(columns) == 1:
        yield Plan("bars", (), columns)
    elif texts or len(columns) == 2:
        yield from (Plan(kind, (), columns[:2], columns[2:]) for kind in CROSSED)
