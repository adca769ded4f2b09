"""A profile of each column."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from mathcore.tables import Column, Source
from mathcore.tables.categories import MISSING, display_value, label
from mathcore.tables.profiles import Profile, profile, with_empty_bins
from mathcore.wording import listed
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose
from webapp.lessons.fields import ChoicesField, Group, Inputs, Query
from webapp.lessons.lesson import Example, attributes
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import counts_chart, counts_data
from webapp.render.links import Link

_AT_A_TIME = 20
_KINDS = {"text": "Text", "number": "Numbers", "date": "Dates"}
_SPREAD = ("Column", "Mean", "SD", "Least", "Q1", "Median", "Q3", "Greatest")


def _figures(each: Profile) -> dict[str, Value]:
    return {
        "column": each.column.name,
        "kind": each.column.kind,
        **attributes(each, "present", "missing", "distinct"),
        "min": None if each.least is None else display_value(each.least),
        "max": None if each.greatest is None else display_value(each.greatest),
        "mean": each.moments and each.moments.mean,
        "sd": each.moments and each.moments.sd,
        "quartiles": each.quartiles,
    }


class Columns(TablePage[list[Profile]]):
    view = "columns"
    histograms = True
    subtitle = "each column"
    summary = "A profile of each column: its gaps, its values, its centre and its spread."
    purpose = "Here is each column by itself: its values, and how likely each one is."
    synonyms = (
        "column summary, missing values, data profile, frequency table, relative frequency, value "
        "counts, explore a dataset"
    )
    tab = "Columns"
    position = 30
    customers_examples = (
        Example(
            "Every column",
            {"columns": ["age", "income", "student", "credit_rating", "buys_computer"]},
        ),
        Example("Who buys", {"columns": "buys_computer"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        hint = f"With none ticked, up to {_AT_A_TIME} columns show."
        field = ChoicesField("columns", "Columns", self.choices(), optional=True, hint=hint)
        return [Group("", [field])]

    def work(self, source: Source, inputs: Inputs) -> Calculation[list[Profile]]:
        results = []
        for name in inputs["columns"] or self.source().names[:_AT_A_TIME]:
            results.append((yield from profile(source, name)))
        return results

    def used(self, result: list[Profile]) -> Iterable[Column]:
        return (each.column for each in result)

    def data(self, result: list[Profile]) -> Mapping[str, Value]:
        distributions = [counts_data(each.counts) for each in result]
        return {"profiles": list(map(_figures, result)), "distributions": distributions}

    def blocks(self, result: list[Profile], inputs: Inputs, query: Query) -> Iterator[Block]:
        names, gaps = self.source().names, sum(each.missing for each in result)
        text = "Columns shown: $shown of $all ($names). Values missing from them: $gaps."
        shown = listed([each.column.name for each in result])
        meaning = Prose(text, shown=len(result), all=len(names), names=shown, gaps=gaps)
        yield Answer([Formula("n = $n", n=self.explored.cases)], meaning)
        headings = ["Column", "Holds", "Values", "Missing", "Distinct", "Commonest"]
        yield Listing("profile", "The columns", Table(headings, list(map(self._overview, result))))
        labels = {each.name: each.label for each in self.dataset.columns if each.label}
        if rows := [[name, labels[name]] for p in result if (name := p.column.name) in labels]:
            yield Listing("labels", "Their labels", Table(["Column", "Label"], rows))
        spreads = [
            [p.column.name, p.moments.mean, p.moments.sd, p.least, *p.quartiles, p.greatest]
            for p in result
            if p.moments
        ]
        if spreads:
            note = Prose("The SD divides by n − 1. Quartiles are interpolated, as in R and Excel.")
            yield Listing("spread", "The numbers", Table(_SPREAD, spreads), note)
        data = [each.column for each in result if each.present and not each.column.identifier]
        if data:
            yield Links("Plot", [self.link(each.name, "plot", x=each.name) for each in data])
        if numbers := [each.name for each in data if each.kind == "number"]:
            asked = ({**self.rows_query(), "column": name} for name in numbers)
            yield Links("Describe", [Link(q["column"], "/lessons/describe", q) for q in asked])
        if following := names[names.index(result[-1].column.name) + 1 :][:_AT_A_TIME]:
            yield Links("More", [self.link("The next columns", self.view, columns=following)])
        for number, each in enumerate(result, 1):
            name, part, counts = each.column.name, f"column-{number}", with_empty_bins(each.counts)
            if each.counts.total and (inputs["columns"] or not each.column.identifier):
                yield counts_chart(counts, part, f"The distribution of {name}")
                yield self.counts_listing(counts, part, f"The counts of {name}")

    def _overview(self, each: Profile) -> list[Value]:
        column, kind = each.column, _KINDS[each.column.kind]
        if column.kind == "date" and each.present:
            kind += f", {each.least} to {each.greatest}"
        return [
            column.name,
            kind + ", identifier" * column.identifier,
            each.present,
            self.rows_link(each.missing, column.spell(MISSING)) if each.missing else 0,
            each.distinct,
            "" if column.identifier else "".join(map(label, each.counts.listed(1))),
        ]
