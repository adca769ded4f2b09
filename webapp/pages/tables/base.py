"""What the pages about one table share."""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext, suppress
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any, ClassVar, Generic, Self

from flask import request

from mathcore.columns.labels import LETTER_CASE
from mathcore.errors import InputError, counted, quoted
from mathcore.reading.points import UNKNOWN
from mathcore.tables import Column, Source, explore
from mathcore.tables.browsing import RowPage
from mathcore.tables.categories import display_value
from mathcore.tables.count_column import check_for_counts
from mathcore.tables.counts import MAX_LISTED, Counts
from mathcore.tables.settings import Exploration
from mathcore.tables.spellings import near_duplicates
from mathcore.worked import Calculation, Notice, Value
from webapp.datasets.dataset import Dataset
from webapp.datasets.examples import EXAMPLES
from webapp.datasets.loading import example_named, open_dataset, usual_count
from webapp.datasets.preparing import prepared, steps_in
from webapp.datasets.sources import for_request
from webapp.lessons.blocks import Answer, Block, Links, Listing, Prose, Steps
from webapp.lessons.discovery import subclasses
from webapp.lessons.fields import ChoiceField, Group, Inputs, Query
from webapp.lessons.fields.steps import StepsField
from webapp.lessons.lesson import Example, Lesson, Result
from webapp.pages.tables.examples import question_about, suggest_examples
from webapp.pages.tables.settings import changed_settings, settings_group, settings_of, steps_of
from webapp.render.links import Link

_MOST_NOTES = 4
_APART = "different values."  # how the reader’s note on two spellings ends
_TESTS = "Hypothesis tests"
_LESSONS = {
    "Regression": "/regression",
    "Fit a distribution": "/lessons/fit-distribution",
    _TESTS: "/lessons/hypothesis-tests",
}
_MISSING_RULES = {
    "drop": ("A row that lacks a value which is needed is left out", "keep", "count such rows"),
    "keep": ("A missing value counts as a value of its own", "drop", "leave such rows out"),
}


class TablePage(Lesson[Exploration[Result]], Generic[Result]):
    """A tab of the explorer, under the settings that all share. Making one reads nothing."""

    section = "tables"
    view: ClassVar[str]  # the last part of its path
    tab: ClassVar[str]
    subtitle: ClassVar[str]
    customers_examples: ClassVar[Sequence[Example]]
    purpose: ClassVar[str]
    has_own_filter: ClassVar[bool] = False
    histograms: ClassVar[bool] = False
    explored: Exploration[Any]  # set only on the copy that shows one result

    def __init__(self, dataset: Dataset, intro: str, other_tabs: Sequence[Link] = ()) -> None:
        """`intro` is about the table."""
        self.stored, self.dataset, self._other_tabs = dataset, dataset, other_tabs
        self.slug = "-".join(filter(None, [dataset.name, self.view]))
        self.title = f"{dataset.title}: {self.subtitle}"
        self.intro = f"{intro} {self.purpose}"

    @classmethod
    def instances(cls) -> Iterable[Self]:
        return [cls(open_dataset("customers"), EXAMPLES["customers"].intro)]

    @classmethod
    def suggest(cls, source: Source) -> Sequence[Example]:
        """Examples for any table, if `suggest_examples` has none for this view."""
        return [Example("This table", {})]

    @abstractmethod
    def fields(self, query: Query) -> Sequence[Group]: ...

    @abstractmethod
    def work(self, source: Source, inputs: Inputs) -> Calculation[Result]: ...

    @abstractmethod
    def data(self, result: Result) -> Mapping[str, Value]: ...

    @abstractmethod
    def blocks(self, result: Result, inputs: Inputs, query: Query) -> Iterable[Block]: ...

    def used(self, result: Result) -> Iterable[Column]:
        """The columns whose notes belong beside this result: by default, those of its `counts`."""
        counts: Counts | None = getattr(result, "counts", None)
        return counts.columns if counts else ()

    def for_query(self, query: Query) -> Self:
        """On the table after the reader's steps. A fault in those is reported by their field."""
        page = copy(self)
        with suppress(InputError):
            page.dataset = prepared(self.stored, query) if steps_in(query) else self.stored
        return page

    @property
    def path(self) -> str:
        return self._path(self.view)

    def _path(self, view: str) -> str:
        return f"/tables/{self.stored.name}/{view}".rstrip("/")

    def _examples(self, view: str) -> Sequence[Example]:
        table, page = self.dataset, views()[view]
        if table.name == "customers" and not table.preparation:
            return page.customers_examples
        source, count = self.source(), usual_count(table)
        target = known.target if (known := example_named(table.name)) else ""
        found = for_request(
            (table, "examples"), lambda: nullcontext(suggest_examples(source, target, count))
        )
        examples = found.get(view) or page.suggest(source)
        shared = {**steps_of(table), **changed_settings({"count": count})}
        return [replace(each, query={**each.query, **shared}) for each in examples]

    @property
    def examples(self) -> Sequence[Example]:  # type: ignore[override]
        return self._examples(self.view)

    @property
    def tabs(self) -> Sequence[Link]:  # type: ignore[override]
        """Each opens on its first example, under the reader's settings."""
        settings, links = {**changed_settings(request.args), **steps_of(self.dataset)}, []
        for view, page in views().items():
            query = {**self._examples(view)[0].query, **settings} if settings else {}
            links.append(Link(page.tab, self._path(view), query))
        return [*links, *self._other_tabs]

    def source(self) -> Source:
        return self.dataset.source()

    def notes(self, name: str) -> Sequence[str]:
        """On how a column was read from its file."""
        table = self.dataset
        return () if table.is_external or name not in table.names() else table.column(name).notes

    def choices(self, kind: str = "") -> dict[str, str]:
        captions = self.dataset.reading.captions
        names = (each.name for each in self.source().columns if kind in ("", each.kind))
        return {name: captions.get(name, name) for name in names}

    def target_field(self) -> ChoiceField:
        return ChoiceField("target", "Target", self.choices(), hint="The column to predict.")

    def pair_fields(self) -> list[ChoiceField]:
        sides = {"down": "Down the side", "across": "Across the top"}
        return [ChoiceField(key, label, self.choices()) for key, label in sides.items()]

    def form(self, query: Query) -> Sequence[Group]:
        steps = Group("", [StepsField(table=self.stored, optional=True)])
        settings = settings_group(self.source(), query, not self.has_own_filter)
        return [*self.fields(query), steps, settings]

    def solve(self, inputs: Inputs) -> Calculation[Exploration[Result]]:
        settings = settings_of(inputs, self.histograms)
        settings = replace(settings, count=settings.count or usual_count(self.dataset))
        if preparation := self.dataset.preparation:
            yield preparation.step()
        explored = yield from explore(self.source(), settings, lambda s: self.work(s, inputs))
        if not settings.count:
            is_counted = not isinstance(explored.answer, RowPage)
            yield from check_for_counts(self.source(), int(explored.rows), ask=is_counted)
        is_joined = settings.letter_case != "matters"
        notes = [
            f"Column {quoted(column.name)}: {note}"
            for column in dict.fromkeys(self.used(explored.answer))
            for note in self.notes(column.name)
            # Where ? is a class that is not known, the calculation says so itself.
            if not (column.name == inputs.get("target") and note.startswith(quoted(UNKNOWN)))
            and not (note.endswith(_APART) and near_duplicates(column.labels) and is_joined)
        ]
        yield from map(Notice, notes[:_MOST_NOTES])
        if more := len(notes[_MOST_NOTES:]):
            yield Notice(f"The table’s last tab has {counted(more, 'more note')} on these columns.")
        return explored

    def answer(self, result: Exploration[Result]) -> Mapping[str, Value]:
        edges = {each.column.name: list(map(display_value, each.edges)) for each in result.binnings}
        sizes = {"rows": result.rows, "cases": result.cases, "missing": result.settings.missing}
        return {**sizes, **self.data(result.answer), **({"bins": edges} if edges else {})}

    def show(self, result: Exploration[Result], inputs: Inputs, query: Query) -> Iterator[Block]:
        page = copy(self)
        page.explored, steps, offered = result, Steps(), set[str]()
        for block in page.blocks(result.answer, inputs, query):
            if isinstance(block, Steps):  # they come last, and a tab need only give its own title
                steps = block
                continue
            yield block
            if isinstance(block, Links):
                offered |= {link.path for link in block.links}
            if isinstance(block, Answer):
                yield page._what_was_counted(query)
        if not result.source.are_shares:
            yield from page._lessons(offered)
        yield steps

    def rows_query(self) -> dict[str, str | Sequence[str]]:
        """What opens these rows in a lesson."""
        explored, asked = self.explored, {"table": self.stored.name, **steps_of(self.dataset)}
        asked |= {"where": explored.portable_filter} if explored.criterion else {}
        settings = explored.settings
        asked |= changed_settings({LETTER_CASE: settings.letter_case, "count": settings.count})
        return asked

    def _lessons(self, offered: Collection[str]) -> Iterator[Links]:
        """Those to which the result has no link of its own, since these choose other columns."""
        source, asked = self.explored.source, self.rows_query()
        others = (each for each in source.columns if each != source.weight)
        if any(each.kind == "number" and not each.identifier for each in others):
            links = [Link(label, path, asked) for label, path in _LESSONS.items()]
        else:
            outcome = self._examples("tree")[0].query["target"]
            test = {"test": "one-proportion", "column": outcome}
            links = [Link(_TESTS, _LESSONS[_TESTS], {**test, **asked})]
        if links := [each for each in links if each.path not in offered]:
            yield Links("Use these rows in", links)

    def _what_was_counted(self, query: Query) -> Prose:
        explored, settings = self.explored, self.explored.settings
        rule, other, change = _MISSING_RULES[settings.missing]
        is_tallied = bool(explored.source.weight)
        text = "The table has $rows rows" + ", tallied in $count" * is_tallied
        if explored.criterion:
            text += f", and the filter $test keeps $cases{' cases' * is_tallied}"
        elif is_tallied:
            text += ", which adds up to $cases"
        gaps = explored.source.present(explored.source.columns)
        return Prose(
            f"{text}. " + (f"{rule} ($change)." if gaps else "No value is missing."),
            rows=explored.rows,
            cases=explored.cases,
            test=explored.criterion and explored.criterion.formula,
            count=settings.count,
            change=self.link_with(change, query, missing=other),
        )

    def link(self, label: Value, view: str, /, **query: str | Sequence[str]) -> Link:
        """A link to another view, under the same settings."""
        settings = changed_settings(vars(self.explored.settings))
        return Link(label, self._path(view), {**query, **settings, **steps_of(self.dataset)})

    def rows_link(self, label: Value, *tests: str) -> Link:
        """A count, linked to the rows that it counts."""
        link = self.link(label, "rows")
        where = ", ".join(filter(None, [self.explored.filter, *tests]))
        return replace(link, query={**link.query, "where": where})

    def present(self, *columns: Column) -> list[str]:
        """The typed tests that a row has a value in these columns."""
        source = self.explored.source
        return [question_about("{} is not missing", c) for c in columns if source.present([c])]

    def counts_listing(self, counts: Counts, name: str, title: str, narrow: bool = True) -> Listing:
        """Each combination's count and probability, linked to its rows and its working."""
        tests = [(counts.spell(key), n) for key, n in counts.listed().items()]
        sizes = [self.rows_link(n, test) for test, n in tests]
        chances = [self.link(n / counts.total, "", q=test) for test, n in tests]
        total = "Total", counts.total, counts.share(counts.total)
        table = counts.table({"Rows": sizes, "Probability": chances}, *total)
        if counts.groups <= MAX_LISTED:
            return Listing(name, title, table, narrow=narrow)
        held = counts.listed(None).values()
        figures = {"Rows": held, "Probability": map(counts.share, held)}
        whole = counts.table(figures, *total, most=None)
        note = Prose("The download lists $some of the $all.", some=len(held), all=counts.groups)
        return Listing(name, title, table, note, whole, narrow=narrow)


@cache
def views() -> dict[str, type[TablePage[Any]]]:
    """The explorer's pages by their `view`, in the order of the tabs."""
    pages = sorted(subclasses(__package__, TablePage), key=lambda page: page.position)
    return {page.view: page for page in pages}
