"""Browse, sort and filter a table's rows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from mathcore.errors import AmbiguityError
from mathcore.params import Domain
from mathcore.tables import Column, Source
from mathcore.tables.browsing import PAGE_SIZE, RowPage, browse
from mathcore.tables.categories import display_value
from mathcore.tables.counts import count_groups
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import Download, counts_chart
from webapp.pages.tables.settings import FILTER
from webapp.pages.tables.value_picker import value_picker
from webapp.render.links import Link

_ORDER = ChoiceField("order", "Order", {"asc": "Rising", "desc": "Falling"}, default="asc")
_PAGING = [
    NumberField("page", "Page", Domain(1, whole=True), default="1"),
    NumberField("size", "Rows a page", Domain(1, 1000, whole=True), default=str(PAGE_SIZE)),
]


def _charted(source: Source, sort: str | None) -> Column | None:
    """The column to chart under the rows; None if that would hold them up with a question."""
    plain = [c for c in source.columns if not c.identifier and c != source.weight]
    plain = plain or list(source.columns)
    column = next((each for each in plain if each.name == sort), plain[-1])
    with suppress(AmbiguityError):
        source.spellings(column)
        return column
    return None


class Rows(TablePage[RowPage]):
    view = "rows"
    has_own_filter = histograms = True
    subtitle = "browse the rows"
    summary = "The table itself, to sort and filter."
    purpose = "Filter the rows, or choose a column’s heading to sort by it."
    synonyms = "view the data, sort rows, filter rows, filter data, sort a table"
    tab = "Rows"
    position = 20
    checkable = {"matching": "number of matching rows"}
    customers_examples = (
        Example("Everyone", {"where": ""}),
        Example("Buyers by income", {"where": "buys_computer=yes", "sort": "income"}),
        Example("Young or studying", {"where": "age<=30 or student=yes", "sort": "age"}),
    )

    def fields(self, query: Query) -> Sequence[Group]:
        picker = value_picker(self.source(), FILTER, query, ["Rows where"])
        sort = ChoiceField("sort", "Sort by", {"": "As stored", **self.choices()}, optional=True)
        return [
            Group("", picker),
            Group("", [sort, _ORDER], side_by_side=True),
            Group("", _PAGING, side_by_side=True),
        ]

    def work(self, source: Source, inputs: Inputs) -> Calculation[RowPage]:
        falling = inputs["order"] == "desc"
        _charted(source, inputs["sort"])  # now, so that its spellings get their notice
        return browse(source, "", inputs["sort"], falling, inputs["page"], inputs["size"])

    def data(self, result: RowPage) -> Mapping[str, Value]:
        return {
            "matching": result.matching,
            "page": result.number,
            "pages": result.pages,
            "columns": self.source().names,
            "data": [[c if c is None else display_value(c) for c in row] for row in result.cells],
        }

    def blocks(self, result: RowPage, inputs: Inputs, query: Query) -> Iterator[Block]:
        source, test = self.explored.source, self.explored.criterion
        if test:
            formula = Formula("n($test) = $n", test=test.formula, n=self.explored.cases)
            ask = self.link("Work it out as a probability.", "", q=test.text)
            ask = replace(ask, query={k: text for k, text in ask.query.items() if k != "where"})
            text = "The filter is met by $n of the $all rows. $ask"
            yield Answer([formula], Prose(text, n=result.matching, all=self.explored.rows, ask=ask))
        else:
            formula = Formula("n = $n", n=self.explored.cases)
            yield Answer([formula], Prose("There is no filter, so every row is listed."))
        if result.cells:
            yield self._listing(result, inputs, query)
        if result.pages > 1:
            yield self._pager(result, query)
        column = _charted(source, inputs["sort"])
        if column and (counts := count_groups(source, [column])).total:
            title = f"{column.name} in {'the matching' if test else 'all'} rows"
            yield counts_chart(counts, "distribution", title)
            yield self.counts_listing(counts, "distribution", "Its counts")

    def _listing(self, page: RowPage, inputs: Inputs, query: Query) -> Listing:
        names = self.source().names
        headings = [self._heading(name, inputs, query) for name in names]
        table = Table(headings, [list(map(display_value, row)) for row in page.cells])
        title = f"Rows {page.first:,} to {page.first + len(page.cells) - 1:,} of {page.matching:,}"
        source = self.explored.source
        whole = Download(len(names), lambda most: source.fetch(page.statement.limit(most)))
        note = Prose(whole.extent(page.matching)) if page.pages > 1 else None
        return Listing("rows", title, table, note, Table(names, whole))

    def _heading(self, name: str, inputs: Inputs, query: Query) -> Link:
        current = inputs["order"] if inputs["sort"] == name else ""
        label = name + {"asc": " ↑", "desc": " ↓", "": ""}[current]
        kept = {key: texts for key, texts in query.items() if key != "page"}
        order = "desc" if current == "asc" else "asc"
        return Link(label, self.path, {**kept, "sort": name, "order": order}, "table-rows")

    def _pager(self, page: RowPage, query: Query) -> Links:
        number, pages = page.number, page.pages
        targets = {"First": 1, "← Previous": number - 1, "Next →": number + 1, "Last": pages}
        links = [
            Link(label, self.path, {**query, "page": str(target)}, "table-rows")
            for label, target in targets.items()
            if 1 <= target <= pages and target != number
        ]
        return Links(f"Page {number:,} of {pages:,}", links)
