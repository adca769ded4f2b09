"""Add, list and undo the steps that prepare a table."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from mathcore.errors import AmbiguityError, InputError, counted
from mathcore.tables import Source
from mathcore.tables.browsing import RowPage, browse
from mathcore.tables.categories import display_value
from mathcore.tables.counts import count_groups
from mathcore.tables.preparing.steps import KEY
from mathcore.tables.preparing.view import Report
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.datasets.preparing import prepared, steps_in
from webapp.lessons.blocks import Answer, Block, Heading, Links, Listing, Prose
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query
from webapp.lessons.lesson import Example
from webapp.pages.tables.base import TablePage
from webapp.pages.tables.display import Download, counts_chart
from webapp.pages.tables.step_builders import BUILDERS, Controls, Form
from webapp.render.links import Link

_FIRST_ROWS, _FEW_COLUMNS, _FIRST_KEYS = 10, 8, 10
_LABELS = {key: each.label for key, each in BUILDERS.items()}
_KIND = ChoiceField("kind", "Next step", _LABELS, reshapes=True, optional=True)


class Prepare(TablePage[RowPage]):
    view = "prepare"
    subtitle = "prepare the table"
    summary = "Make new columns, recode, split, reshape and join, without changing the stored rows."
    purpose = "Add steps that make new columns or reshape the rows. They hold on every tab."
    synonyms = "derive, mutate, recode, merge, join, melt, pivot longer, clean, transform, wrangle"
    tab = "Prepare"
    position = 25
    histograms = True
    customers_examples = (
        Example("As it is stored", {"kind": "recode"}),
        Example("Merge two incomes", {KEY: 'band = recode(income, "medium" = "low")'}),
        Example("A condition", {KEY: 'prospect = age = "<=30" and student = "yes"'}),
        Example("Wide to long", {KEY: "stack student, buys_computer as question, answer"}),
    )

    @classmethod
    def suggest(cls, source: Source) -> Sequence[Example]:
        return [Example("This table", {_KIND.name: _first_kind(source)})]

    def _controls(self, query: Query) -> tuple[str, Controls]:
        kind = _KIND.text(query)
        kind = kind if kind in BUILDERS else _first_kind(self.source())
        return kind, BUILDERS[kind].controls(Form(self.dataset, query))

    def fields(self, query: Query) -> Sequence[Group]:
        kind, controls = self._controls(query)
        menu = replace(_KIND, hint=BUILDERS[kind].hint, default=kind)
        return [Group("", [menu, *controls.fields], button=(kind, "Add this step"))]

    def act(self, action: str, query: Query) -> Query:
        kind, controls = self._controls(query)
        if action not in BUILDERS:
            return super().act(action, query)
        if action != kind:  # without the script, the menu has changed and its controls have not
            return query
        steps = [*steps_in(query), controls.spell()]
        try:
            prepared(self.stored, {**query, KEY: steps})
        except AmbiguityError:
            pass  # the next page asks
        except InputError as error:
            raise InputError(_KIND.name, error.message) from None
        return {**self._without_controls(query), KEY: steps}

    def _without_controls(self, query: Query) -> Query:
        kind, controls = self._controls(query)
        used = {"step", *(each.name for each in controls.fields)}
        return {key: texts for key, texts in query.items() if key not in used} | {"kind": [kind]}

    def work(self, source: Source, inputs: Inputs) -> Calculation[RowPage]:
        return browse(source, size=_FIRST_ROWS)

    def _done(self) -> list[tuple[str, Report]]:
        done = self.dataset.preparation
        return list(zip(done.steps, done.reports, strict=True)) if done else []

    def data(self, result: RowPage) -> Mapping[str, Value]:
        steps = [
            {"step": text, "outcome": each.outcome, "columns": each.columns}
            for text, each in self._done()
        ]
        return {"matching": result.matching, "columns": self.source().names, "steps": steps}

    def blocks(self, result: RowPage, inputs: Inputs, query: Query) -> Iterator[Block]:
        done, names = self._done(), self.source().names
        size = Formula(
            r"$rows \text{ rows} \times $columns \text{ columns}",
            rows=result.matching,
            columns=len(names),
        )
        text = "This is the table after $steps. The stored rows are not changed."
        text = text if done else "This is the table as it is stored. Choose a first step."
        yield Answer([size], Prose(text, steps=counted(len(done), "step")))
        if done:
            yield from self._steps(done, self._without_controls(query))
        if result.cells:
            yield self._first_rows(result, [name for _, each in done for name in each.columns])
        yield from self._chart(done[-1][1].columns if done else ())
        for number, (_, report) in enumerate(done, 1):
            for place, (title, table) in enumerate(report.tables.items(), 1):
                listing = Listing(f"keys-{number}-{place}", title, table, narrow=True)
                yield listing.first(_FIRST_KEYS)

    def _steps(self, done: Sequence[tuple[str, Report]], query: Query) -> Iterator[Block]:
        steps = [text for text, _ in done]

        def without(label: str, start: int, end: int) -> Link:
            return Link(label, self.path, {**query, KEY: [*steps[:start], *steps[end:]]})

        yield Heading("The steps")
        for n, (text, report) in enumerate(done, 1):
            undo = without(f"Undo step {n}", n - 1, n)
            yield Prose("$n. $step → $what $undo", n=n, step=text, what=report.outcome, undo=undo)
        asked = self.rows_query()
        links = [Link("Save as a new table", "/uploads/prepared", asked)]
        yield Links("This table", [*links, without("Undo all steps", 0, len(steps))])

    def _chart(self, newest: Sequence[str]) -> Iterator[Block]:
        """Of the newest column, with every spelling apart, as it is in the rows."""
        source = self.explored.source.with_letter_case("matters")
        plain = (each for each in source.columns if not each.identifier)
        column = source.find(newest[-1]) if newest else next(plain, None)
        if column and (counts := count_groups(source, [column])).total:
            yield counts_chart(counts, "distribution", f"The distribution of {column.name}")

    def _first_rows(self, page: RowPage, made: Sequence[str]) -> Listing:
        """In a wide table the new columns come first, where they can be seen."""
        source, names = self.explored.source, self.source().names
        is_wide = len(names) > _FEW_COLUMNS
        places = sorted(range(len(names)), key=lambda n: is_wide and names[n] not in made)
        cells = [[display_value(row[n]) for n in places] for row in page.cells]
        whole = Download(len(names), lambda most: source.fetch(page.statement.limit(most)))
        note = Prose(whole.extent(page.matching)) if page.pages > 1 else None
        title = f"The first {len(cells)} rows" if page.pages > 1 else "The rows"
        table = Table([names[n] for n in places], cells)
        return Listing("rows", title, table, note, Table(names, whole))


def _first_kind(source: Source) -> str:
    has_numbers = any(each.kind == "number" and not each.identifier for each in source.columns)
    return "arithmetic" if has_numbers else "recode"
