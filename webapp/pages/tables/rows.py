"""Browse, sort and filter a table's rows."""

from collections.abc import Iterator, Mapping, Sequence

from mathcore.params import Domain
from mathcore.tables import Page, browse
from mathcore.tables.browsing import PAGE_SIZE
from mathcore.tables.counts import count_groups
from mathcore.tables.source import displayed
from mathcore.worked import Formula, Table, Value, Working
from webapp.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.fields import ChoiceField, Group, Inputs, NumberField, Query, TextField
from webapp.links import Link
from webapp.pages.tables.base import TablePage, counts_chart
from webapp.pages.tables.builder import value_picker

_FILTER = TextField(
    "where",
    "Filter",
    optional=True,
    hint="A comma means “and”. Also: or, not, !=, <, in (a, b) and is missing.",
)
_ORDER = ChoiceField("order", "Order", {"asc": "Rising", "desc": "Falling"}, default="asc")
_PAGING = [
    NumberField("page", "Page", Domain(1, whole=True), default="1"),
    NumberField("size", "Rows a page", Domain(1, 1000, whole=True), default=str(PAGE_SIZE)),
]


class Rows(TablePage[Page]):
    view = "rows"
    topic = "browse the rows"
    summary = "The table itself, to sort and filter."
    purpose = "Filter the rows, or choose a column’s heading to sort by it."

    def form(self, query: Query) -> Sequence[Group]:
        picker = value_picker(self.source(), "where", _FILTER.text(query), ["Rows where"])
        sort = ChoiceField("sort", "Sort by", {"": "As stored", **self.choices()}, optional=True)
        return [
            Group("", [_FILTER, picker]),
            Group("", [sort, _ORDER], side_by_side=True),
            Group("", _PAGING, side_by_side=True),
        ]

    def solve(self, inputs: Inputs) -> Working[Page]:
        where, falling = inputs["where"] or "", inputs["order"] == "desc"
        return browse(self.source(), where, inputs["sort"], falling, inputs["page"], inputs["size"])

    def answer(self, result: Page) -> Mapping[str, Value]:
        return {
            "rows": result.rows,
            "matching": result.matching,
            "page": result.number,
            "pages": result.pages,
            "columns": list(self.choices()),
            "data": [[c if c is None else displayed(c) for c in row] for row in result.cells],
        }

    def show(self, result: Page, inputs: Inputs, query: Query) -> Iterator[Block]:
        if test := result.criterion:
            formula = Formula("n($test) = $n", test=test.formula, n=result.matching)
            text = "The filter is met by $n of the $all rows. $ask"
            ask = self.link("Work it out as a probability.", "", q=test.text)
            yield Answer([formula], Prose(text, n=result.matching, all=result.rows, ask=ask))
        if result.cells:
            headings = [self._heading(name, inputs, query) for name in self.choices()]
            table = Table(headings, [list(map(displayed, row)) for row in result.cells])
            last = result.first + len(result.cells) - 1
            title = f"Rows {result.first:,} to {last:,} of {result.matching:,}"
            yield Listing("rows", title, table, whole=Table(list(self.choices()), table.rows))
        if result.pages > 1:
            yield self._pager(result, query)
        source = self.source()
        plain = [column for column in source.columns if not column.identifier] or source.columns
        column = next((each for each in plain if each.name == inputs["sort"]), plain[-1])
        counts = count_groups(source, [column], where=result.where)
        if counts.total:
            title = f"{column.name} in {'the matching' if test else 'all'} rows"
            yield counts_chart(counts, "distribution", title)
            given = test.text if test else ""
            yield self.counts_listing(counts, "distribution", "Its counts", True, given)
        yield Steps()

    def _heading(self, name: str, inputs: Inputs, query: Query) -> Link:
        current = inputs["order"] if inputs["sort"] == name else ""
        label = name + {"asc": " ↑", "desc": " ↓", "": ""}[current]
        kept = {key: texts for key, texts in query.items() if key != "page"}
        order = "desc" if current == "asc" else "asc"
        return Link(label, self.path, {**kept, "sort": name, "order": order}, "table-rows")

    def _pager(self, page: Page, query: Query) -> Links:
        number, pages = page.number, page.pages
        targets = {"First": 1, "← Previous": number - 1, "Next →": number + 1, "Last": pages}
        links = [
            Link(label, self.path, {**query, "page": str(target)}, "table-rows")
            for label, target in targets.items()
            if 1 <= target <= pages and target != number
        ]
        return Links(f"Page {number:,} of {pages:,}", links)
