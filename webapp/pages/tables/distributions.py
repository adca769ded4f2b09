"""Each column's distribution, and the joint distribution of chosen columns."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.tables import Counts, distribution
from mathcore.tables.counts import equalities
from mathcore.tables.probability import fraction
from mathcore.tables.source import displayed
from mathcore.worked import Formula, Table, Value, Working
from webapp.blocks import Answer, Block, Prose, Steps
from webapp.fields import ChoicesField, Group, Inputs, Query
from webapp.pages.tables.base import TablePage, counts_chart

_MOST_BY_DEFAULT = 12
_ROOM_FOR_LABELS = 80  # characters along the axis of a wide chart


def _data(counts: Counts) -> dict[str, Value]:
    listed = counts.listed(len(counts.cells))
    return {
        "columns": [column.name for column in counts.columns],
        "values": [list(map(displayed, key)) for key in listed],
        "counts": list(listed.values()),
        "probabilities": list(map(counts.share, listed.values())),
        "groups": counts.groups,
        "cut": counts.cut,
        "left_out": counts.left_out,
    }


class Columns(TablePage[list[Counts]]):
    view = "columns"
    topic = "each column"
    summary = "How often each value of each column occurs."
    purpose = "Here is each column by itself: its values, and how likely each one is."

    def form(self, query: Query) -> Sequence[Group]:
        hint = f"With none ticked, up to {_MOST_BY_DEFAULT} columns show, without identifiers."
        field = ChoicesField("columns", "Columns", self.choices(), optional=True, hint=hint)
        return [Group("", [field])]

    def solve(self, inputs: Inputs) -> Working[list[Counts]]:
        source, results = self.source(), []
        plain = [column.name for column in source.columns if not column.identifier]
        for name in inputs["columns"] or plain[:_MOST_BY_DEFAULT] or [source.columns[0].name]:
            results.append((yield from distribution(source, [name])))
        return results

    def answer(self, result: list[Counts]) -> Mapping[str, Value]:
        return {"rows": result[0].rows, "distributions": list(map(_data, result))}

    def show(self, result: list[Counts], inputs: Inputs, query: Query) -> Iterator[Block]:
        for number, counts in enumerate(result, 1):
            name, part = counts.columns[0].name, f"column-{number}"
            yield counts_chart(counts, part, f"The distribution of {name}")
            yield self.counts_listing(counts, part, f"The counts of {name}", narrow=True)
        yield Steps()


class Joint(TablePage[Counts]):
    view = "joint"
    topic = "joint distribution"
    summary = "The probability of every combination of the columns you choose."
    purpose = "A joint distribution gives the probability of each combination of values."

    def form(self, query: Query) -> Sequence[Group]:
        return [Group("", [ChoicesField("columns", "Columns", self.choices())])]

    def solve(self, inputs: Inputs) -> Working[Counts]:
        return distribution(self.source(), inputs["columns"])

    def answer(self, result: Counts) -> Mapping[str, Value]:
        return {"rows": result.rows, **_data(result)}

    def show(self, result: Counts, inputs: Inputs, query: Query) -> Iterator[Block]:
        for key, count in result.listed(1).items():
            event, value = equalities(result.columns, key), fraction(count, result.total)
            text = (
                "No combination is likelier than this. Combinations that occur: $groups. "
                "Any other has probability 0."
            )
            formula = Formula("P($event) = $value", event=event, value=value)
            yield Answer([formula], Prose(text, groups=result.groups))
        chart = counts_chart(result, "joint", "The joint distribution", wide=True)
        listing = self.counts_listing(result, "joint", "The combinations that occur")
        labels = sum(map(len, chart.categories))
        if labels > _ROOM_FOR_LABELS and len(result.listed()) == len(chart.categories):
            numbers = [str(n) for n in range(1, len(chart.categories) + 1)]
            chart = replace(chart, categories=numbers, x_label="Combination, numbered as below")
            table = listing.table
            rows = [[number, *row] for number, row in zip(numbers, table.rows, strict=True)]
            numbered = Table(["No.", *table.columns], rows, ["", *(table.total or ())])
            listing = replace(listing, table=numbered, whole=table)
        yield chart
        yield listing
        yield Steps()
