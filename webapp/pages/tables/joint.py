"""The joint distribution of chosen columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.tables import Column, Counts, Source, distribution
from mathcore.tables.categories import display_value
from mathcore.tables.counts import equalities
from mathcore.tables.probability import fraction
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.lessons.blocks import Answer, Block, Prose, Steps
from webapp.lessons.fields import ChoicesField, Group, Inputs, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage, list_names
from webapp.pages.tables.counts_chart import counts_chart

_ROOM_FOR_LABELS = 80  # characters along the axis of a wide chart


def counts_data(counts: Counts) -> dict[str, Value]:
    listed = counts.listed(len(counts.cells))
    return {
        "columns": [column.name for column in counts.columns],
        "values": [list(map(display_value, key)) for key in listed],
        "counts": list(listed.values()),
        "probabilities": list(map(counts.share, listed.values())),
        "groups": counts.groups,
        "cut": counts.cut,
        "denominator": counts.total,
        "left_out": counts.left_out,
    }


class Joint(TablePage[Counts]):
    view = "joint"
    subtitle = "joint distribution"
    summary = "The probability of every combination of the columns you choose."
    purpose = "A joint distribution gives the probability of each combination of values."
    tab = "Joint"
    position = 70
    customers_examples = (
        Example("Age and buying", {"columns": ["age", "buys_computer"]}),
        Example("Three columns", {"columns": ["income", "student", "buys_computer"]}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        return [Group("", [ChoicesField("columns", "Columns", self.choices())])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[Counts]:
        return distribution(source, inputs["columns"])

    def used(self, result: Counts) -> Iterable[Column]:
        return result.columns

    def data(self, result: Counts) -> Mapping[str, Value]:
        return counts_data(result)

    def blocks(self, result: Counts, inputs: Inputs, query: Query) -> Iterator[Block]:
        for key, count in result.listed(1).items():
            event, value = equalities(result.columns, key), fraction(count, result.total)
            text = (
                "No combination of $names is likelier than this. Combinations that occur: $groups. "
                "Any other has probability 0."
            )
            formula = Formula("P($event) = $value", event=event, value=value)
            yield Answer(
                [formula], Prose(text, names=list_names(result.columns), groups=result.groups)
            )
        chart = counts_chart(result, "joint", "The joint distribution", wide=True, horizontal=False)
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
