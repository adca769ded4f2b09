"""The joint distribution of chosen columns."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mathcore.tables import Column, Source
from mathcore.tables.counts import Counts, distribution
from mathcore.tables.probability import fraction
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Value
from webapp.lessons.blocks import Answer, Block, Prose
from webapp.lessons.fields import ChoicesField, Group, Inputs, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import counts_chart, counts_data


class Joint(TablePage[Counts]):
    view = "joint"
    subtitle = "joint distribution"
    summary = "The probability of every combination of the columns you choose."
    purpose = "A joint distribution gives the probability of each combination of values."
    synonyms = (
        "joint probability, joint probability table, marginal probability, marginal distribution"
    )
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
            event, value = result.equalities(key), fraction(count, result.total)
            text = "No combination of $names is likelier than this. Combinations that occur: "
            text += "$groups. Any other has probability 0."
            meaning = Prose(text, names=listed(result.names), groups=result.groups)
            yield Answer([Formula("P($event) = $value", event=event, value=value)], meaning)
        yield counts_chart(result, "joint", "The joint distribution")
        yield self.counts_listing(result, "joint", "The combinations that occur", narrow=False)
