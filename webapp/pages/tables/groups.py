"""Counts, means and spreads by group."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain

from mathcore.answer_check import Alternative
from mathcore.errors import InputError, quoted
from mathcore.learning.slips import divisor_convention
from mathcore.tables import Column, Source
from mathcore.tables.categories import label
from mathcore.tables.counts import MAX_LISTED
from mathcore.tables.moments import GroupStatistics, Moments, by_group
from mathcore.tables.settings import Exploration
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts.bars import MOST_BARS, bar_chart
from webapp.lessons.blocks import Answer, Block, Listing, Prose
from webapp.lessons.fields import ChoiceField, ChoicesField, Group, Inputs, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import counts_chart, counts_data

_FIGURES = {"Mean": "mean", "SD": "sd", "Least": "least", "Greatest": "greatest", "Sum": "total"}
_JSON_KEYS = ("means", "sds", "mins", "maxes", "sums")
_MOST_NARROW_ROWS = 5


def _figures(groups: Sequence[Moments]) -> dict[str, list[Value]]:
    return {head: [getattr(each, name) for each in groups] for head, name in _FIGURES.items()}


def _ends(result: GroupStatistics) -> dict[str, Value]:
    """The groups with the highest and the lowest mean, if all are known and those differ."""
    means = {key: each.centre for key, each in result.moments.items() if each.centre is not None}
    if result.counts.cut or len(means) < len(result.moments) or len(set(means.values())) < 2:
        return {}
    low, high = (end(means, key=means.__getitem__) for end in (min, max))
    where = {"low": result.counts.equalities(low), "high": result.counts.equalities(high)}
    return {**where, "least": float(means[low]), "most": float(means[high])}


class ByGroup(TablePage[GroupStatistics]):
    view = "groups"
    subtitle = "by group"
    summary = "Counts, means and spreads for each group of rows."
    purpose = "Sort the rows into groups, and compare their sizes, means and spreads."
    synonyms = (
        "group by, mean by group, average by category, aggregate, subtotals, average for each, "
        "average per group, by department, by region"
    )
    tab = "Groups"
    position = 40
    checkable = {"mean": "mean", "sd": "standard deviation"}
    customers_examples = (
        Example("By age and study", {"by": ["age", "student"]}),
        Example("Buyers by income", {"by": "income", "where": "buys_computer=yes"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        measures = {"": "Nothing: only count", **self.choices("number")}
        # A text column that is asked for gets its own error, which says why it is text.
        measures |= {name: name for name in query.get("of", ()) if name in self.choices("text")}
        of = ChoiceField("of", "Mean and spread of", measures, optional=True)
        return [Group("", [ChoicesField("by", "Group by", self.choices()), of])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[GroupStatistics]:
        if (name := inputs["of"]) in self.choices("text"):
            why = [note for note in self.notes(name) if "kept as text" in note]
            mend = " ".join(why) or "Choose a column of numbers."
            raise InputError("of", f"{quoted(name)} holds text, not numbers. {mend}")
        return by_group(source, inputs["by"], inputs["of"])

    def used(self, result: GroupStatistics) -> Iterable[Column]:
        return [*result.counts.columns, *filter(None, [result.of])]

    def data(self, result: GroupStatistics) -> Mapping[str, Value]:
        data, counts, overall = counts_data(result.counts), result.counts, result.overall
        if result.of:
            figures = _figures([result.moments[key] for key in counts.listed(None)])
            data |= zip(_JSON_KEYS, figures.values(), strict=True)
            data |= {"mean": overall and overall.mean, "sd": overall and overall.sd}
        return data

    def slips(
        self, key: str, result: Exploration[GroupStatistics], inputs: Inputs
    ) -> Iterator[Alternative]:
        if key == "sd" and (overall := result.answer.overall) and overall.sd:
            yield divisor_convention(float(overall.sd), overall.n)

    def blocks(self, result: GroupStatistics, inputs: Inputs, query: Query) -> Iterator[Block]:
        counts, overall = result.counts, result.overall
        wide, text = counts.groups > _MOST_NARROW_ROWS, "Rows counted: $n. Groups by $by: $groups."
        sizes = {"n": counts.total, "groups": counts.groups, "by": listed(counts.names)}
        if not (result.of and overall):
            text += " None is larger than $largest." * (counts.groups > 1)
            meaning = Prose(text, largest=list(map(counts.equalities, counts.listed(1))), **sizes)
            yield Answer([Formula("n = $n", n=counts.total)], meaning)
            yield counts_chart(counts, "groups", "Each group’s share of the rows")
            yield self.counts_listing(counts, "groups", "The groups", narrow=not wide)
            return
        name, present = result.of.name, self.present(result.of)
        formula = Formula(r"\bar{x} = $mean \qquad s = $sd", mean=overall.mean, sd=overall.sd)
        text = f"The mean and standard deviation of $name over all the groups. {text}"
        if ends := _ends(result):
            text += " The mean of $name is highest where $high, at $most, "
            text += "and lowest where $low, at $least."
        yield Answer([formula], Prose(text, name=name, **sizes, **ends))
        keys, which = list(counts.listed(MOST_BARS)), f"the {MOST_BARS} groups with the most rows"
        if ends and counts.groups > MOST_BARS:  # the groups that the answer names must show
            centres, half = {k: m.centre or 0 for k, m in result.moments.items()}, MOST_BARS // 2
            keys = sorted(centres, key=centres.__getitem__, reverse=True)
            keys[half:] = reversed(sorted(keys[half:], key=centres.__getitem__)[:half])
            which = f"the {half} highest and {half} lowest of {counts.groups:,} means"
        title = f"The mean of {name}" + f" ({which})" * (counts.groups > MOST_BARS)
        labels, means = list(map(label, keys)), {name: [result.moments[key].mean for key in keys]}
        yield bar_chart(labels, means, ", ".join(counts.names), name="means", title=title)

        def table(most: int | None) -> Table:
            groups = counts.listed(most)
            links = [self.rows_link(n, counts.spell(key), *present) for key, n in groups.items()]
            figures = _figures([result.moments[key] for key in groups])
            total = chain(*_figures([overall]).values())
            return counts.table({"Rows": links, **figures}, "All", overall.n, *total, most=most)

        note = Prose("The SD divides by n − 1, so it is undefined for a group of one.")
        yield Listing("groups", f"{name} in each group", table(MAX_LISTED), note, table(None))
