"""Counts, means and spreads by group."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from mathcore.answer_check import Alternative
from mathcore.errors import InputError, quoted
from mathcore.learning.slips import divisor_convention
from mathcore.tables import Column, Source
from mathcore.tables.categories import Key, label
from mathcore.tables.counts import MAX_LISTED, Grouping
from mathcore.tables.moments import GroupStatistics, Moments, by_group
from mathcore.tables.plot_kinds import plans
from mathcore.tables.quartiles import Quartiles, boxes
from mathcore.tables.scales import way_to_numbers
from mathcore.tables.settings import Exploration
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts.bars import MOST_BARS, bar_chart
from webapp.charts.boxes import box_chart
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose
from webapp.lessons.fields import ChoiceField, ChoicesField, Group, Inputs, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import counts_chart, counts_data
from webapp.pages.tables.plot_links import describe_links
from webapp.render.links import Link

_FIGURES = {"Mean": "mean", "SD": "sd", "Least": "least", "Greatest": "greatest", "Sum": "total"}
_ON_PAGE = ("Mean", "Median", "SD", "Q1", "Q3", "Least", "Greatest", "Sum")
_JSON_KEYS = ("means", "sds", "mins", "maxes", "sums")
_MOST_NARROW_ROWS = 5
_MEDIANS = ChoiceField(
    "medians",
    "Medians and quartiles",
    {"yes": "Found", "no": "Left out: quicker for millions of rows"},
    default="yes",
)


def _figures(
    groups: Sequence[Moments], middles: Sequence[Quartiles | None] = ()
) -> dict[str, list[Value]]:
    found = {head: [getattr(each, name) for each in groups] for head, name in _FIGURES.items()}
    heads = enumerate(("Q1", "Median", "Q3") if any(middles) else ())
    return found | {head: [each[at] if each else None for each in middles] for at, head in heads}


def _centres(result: GroupStatistics, medians: bool) -> dict[Key, Any]:
    if medians:
        return {key: each.median for key, each in result.quartiles.items()}
    return {key: each.centre for key, each in result.moments.items() if each.centre is not None}


def _ends(result: GroupStatistics, centres: Mapping[Key, Any]) -> dict[str, Value]:
    """The groups with the highest and the lowest centre, if all are known and those differ."""
    if result.counts.cut or len(centres) < len(result.moments) or len(set(centres.values())) < 2:
        return {}
    low, high = (end(centres, key=centres.__getitem__) for end in (min, max))
    where = {"low": result.counts.equalities(low), "high": result.counts.equalities(high)}
    return {**where, "least": float(centres[low]), "most": float(centres[high])}


def _drawn(result: GroupStatistics, medians: bool) -> tuple[list[Key], str]:
    """The groups to draw, which include those that the answer names, and a note if not all."""
    counts, centres, half = result.counts, _centres(result, medians), MOST_BARS // 2
    keys, which = list(counts.listed(MOST_BARS)), f"the {MOST_BARS} groups with the most rows"
    if counts.groups > MOST_BARS and _ends(result, centres):
        keys = sorted(centres, key=centres.__getitem__, reverse=True)
        keys[half:] = reversed(sorted(keys[half:], key=centres.__getitem__)[:half])
        noun = "medians" if medians else "means"
        which = f"the {half} highest and {half} lowest of {counts.groups:,} {noun}"
    return keys, f" ({which})" * (counts.groups > MOST_BARS)


def _comparison(result: GroupStatistics) -> tuple[str, dict[str, Value]]:
    """Medians come first, since one outlier can decide which mean is highest."""
    text, values, found = "", dict[str, Value](), []
    for noun in ("median", "mean"):
        if ends := _ends(result, centres := _centres(result, noun == "median")):
            text += f" The {noun} of $name is highest where ${noun}_high, at ${noun}_most, "
            text += f"and lowest where ${noun}_low, at ${noun}_least."
            values |= {f"{noun}_{key}": value for key, value in ends.items()}
            found.append(centres)
    if len(found) == 2 and any(
        found[0][end(found[1], key=found[1].__getitem__)] != end(found[0].values())
        for end in (min, max)
    ):
        text += " The two disagree. Outliers and long tails pull a mean, and hardly move a median."
    return text, values


class ByGroup(TablePage[GroupStatistics]):
    view = "groups"
    subtitle = "by group"
    summary = "Counts, means, medians and spreads for each group of rows."
    purpose = "Sort the rows into groups, and compare their sizes, means, medians and spreads."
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
        return [Group("", [ChoicesField("by", "Group by", self.choices()), of, _MEDIANS])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[GroupStatistics]:
        if (name := inputs["of"]) in self.choices("text"):
            why = [note for note in self.notes(name) if "kept as text" in note]
            mend = " ".join(why) or way_to_numbers(source.column(name, "of"))
            mend = mend or "Choose a column of numbers."
            raise InputError("of", f"{quoted(name)} holds text, not numbers. {mend}")
        return by_group(source, inputs["by"], inputs["of"], inputs["medians"] == "yes")

    def used(self, result: GroupStatistics) -> Iterable[Column]:
        return [*result.counts.columns, *filter(None, [result.of])]

    def data(self, result: GroupStatistics) -> Mapping[str, Value]:
        data, counts, overall = counts_data(result.counts), result.counts, result.overall
        if result.of:
            figures = _figures([result.moments[key] for key in counts.listed(None)])
            data |= zip(_JSON_KEYS, figures.values(), strict=True)
            data |= {"mean": overall and overall.mean, "sd": overall and overall.sd}
        if result.overall_quartiles:
            middles = [result.quartiles[key] for key in counts.listed(None)]
            data |= {"medians": [each.median for each in middles]}
            data |= {"quartiles": list(map(list, middles))}
            data |= {"median": result.overall_quartiles.median}
        return data

    def slips(
        self, key: str, result: Exploration[GroupStatistics], inputs: Inputs
    ) -> Iterator[Alternative]:
        overall = result.answer.overall
        if key == "sd" and overall and overall.sd and not overall.are_shares:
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
            if links := self._plot_link(result):
                yield Links("Next step", links)
            return
        name, present = result.of.name, self.present(result.of)
        formula = Formula(r"\bar{x} = $mean \qquad s = $sd", mean=overall.mean, sd=overall.sd)
        text = f"The mean and standard deviation of $name over all the groups. {text}"
        comparison, ends = _comparison(result)
        yield Answer([formula], Prose(text + comparison, name=name, **sizes, **ends))
        by = ", ".join(counts.names)
        yield from self._box_plot(result, result.of, by)
        keys, which = _drawn(result, medians=False)
        labels, means = list(map(label, keys)), {name: [result.moments[key].mean for key in keys]}
        yield bar_chart(labels, means, by, name="means", title=f"The mean of {name}{which}")

        def table(most: int | None) -> Table:
            groups = counts.listed(most)
            links = [self.rows_link(n, counts.spell(key), *present) for key, n in groups.items()]
            middles = list(map(result.quartiles.get, groups))
            figures = _figures([result.moments[key] for key in groups], middles)
            totals = _figures([overall], [result.overall_quartiles])
            if most:  # a page has room for the first few, and a download keeps its order
                figures = {head: figures[head] for head in _ON_PAGE if head in figures}
            total = chain(*map(totals.__getitem__, figures))
            return counts.table({"Rows": links, **figures}, "All", overall.n, *total, most=most)

        note = Prose("The SD divides by n − 1, so it is undefined for a group of one.")
        yield Listing("groups", f"{name} in each group", table(MAX_LISTED), note, table(None))
        onward = describe_links(self, result.of, counts.columns, counts.groups)
        yield Links("Next step", [*self._plot_link(result), *onward])

    def _box_plot(self, result: GroupStatistics, of: Column, by: str) -> Iterator[Block]:
        if not result.quartiles:
            return
        keys, which = _drawn(result, medians=True)
        try:
            found = boxes(Grouping(result.counts.source, result.counts.columns), of, keys)
        except InputError as error:
            yield Prose("There is no box plot. $cause", cause=error.message)
            return
        named = {label(key): box for key, box in found.items()}
        yield box_chart(named, of.name, by, title=f"Box plot of {of.name} by {by}{which}")

    def _plot_link(self, result: GroupStatistics) -> list[Link]:
        columns = list(dict.fromkeys(self.used(result)))
        if not (fitting := plans(columns)) or len(columns) > 3:
            return []
        names = dict(zip("xyz", (each.name for each in columns), strict=False))
        kind = {"kind": "box"} if result.of and "box" in fitting else {}
        return [self.link("Plot", "plot", **names, **kind)]
