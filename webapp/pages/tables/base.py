"""What the pages about one table share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import ClassVar

from sqlalchemy import Connection

from mathcore.grammar.questions import spell_column
from mathcore.tables import Column, Counts, Source
from mathcore.tables.counts import MAX_LISTED, Key
from mathcore.tables.source import displayed
from mathcore.worked import Table, Value
from webapp.blocks import Listing, Prose
from webapp.charts import Bars, Chart, Label
from webapp.database import connection
from webapp.lesson import Example, Lesson, Result
from webapp.links import Link
from webapp.render.numbers import shown

VIEWS = {
    "": "Ask",
    "rows": "Rows",
    "columns": "Columns",
    "cross": "Cross-table",
    "joint": "Joint distribution",
    "information": "Information",
}
MAX_BARS = 24
_MOST_LABELLED_BARS = 8


@dataclass(frozen=True)
class Dataset:
    """A table as the site offers it. `examples` has an entry for each of `VIEWS`."""

    name: str
    title: str
    intro: str
    examples: Mapping[str, Sequence[Example]]
    open: Callable[[Connection], Source]

    def path(self, view: str) -> str:
        return f"/tables/{self.name}/{view}".rstrip("/")


class TablePage(Lesson[Result]):
    """One of `VIEWS`. Making one reads nothing from the database."""

    section = "tables"
    view: ClassVar[str]
    topic: ClassVar[str]
    purpose: ClassVar[str]

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.slug = "-".join(filter(None, [dataset.name, self.view]))
        self.title = f"{dataset.title}: {self.topic}"
        self.intro = f"{dataset.intro} {self.purpose}"
        self.examples = dataset.examples[self.view]
        self.tabs = [Link(label, dataset.path(view)) for view, label in VIEWS.items()]

    @property
    def path(self) -> str:
        return self.dataset.path(self.view)

    def source(self) -> Source:
        return self.dataset.open(connection())

    def choices(self) -> dict[str, str]:
        return {column.name: column.name for column in self.source().columns}

    def link(self, label: Value, view: str, /, **query: str | Sequence[str]) -> Link:
        return Link(label, self.dataset.path(view), query)

    def rows_link(self, label: Value, *tests: str) -> Link:
        """A count, linked to the rows that it counts."""
        return self.link(label, "rows", where=", ".join(filter(None, tests)))

    def counts_listing(
        self, counts: Counts, name: str, title: str, narrow: bool = False, given: str = ""
    ) -> Listing:
        """Each combination's count and probability, linked to its rows and its working."""
        names = [column.name for column in counts.columns]
        headings = [*names, "Rows", "Probability"]
        total = ["Total", *[""] * (len(names) - 1), counts.total, counts.share(counts.total)]

        def row(key: Key, count: int) -> list[Value]:
            text = spelt(counts.columns, key)
            chance = self.link(
                decimal(counts.share(count)), "", q=f"{text} | {given}" if given else text
            )
            return [*map(displayed, key), self.rows_link(count, text, given), chance]

        table = Table(headings, [row(*item) for item in counts.listed().items()], total)
        if counts.groups <= MAX_LISTED:
            return Listing(name, title, table, narrow=narrow)
        fetched = counts.listed(len(counts.cells))
        rows = [[*map(displayed, key), n, counts.share(n)] for key, n in fetched.items()]
        note = Prose("The download lists $some of the $all.", some=len(rows), all=counts.groups)
        return Listing(name, title, table, note, Table(headings, rows, total), narrow=narrow)


def spelt(columns: Sequence[Column], key: Key) -> str:
    return ", ".join(column.spell(cell) for column, cell in zip(columns, key, strict=True))


def question_about(template: str, *columns: Column) -> str:
    return template.format(*(spell_column(column.name) for column in columns))


def decimal(share: Fraction | None) -> float | None:
    """Decimals are easier than fractions to compare down a column."""
    return None if share is None else float(share)


def bar_chart(
    name: str,
    title: str,
    bars: Sequence[tuple[str, float | None]],
    axes: tuple[str, str],
    wide: bool = False,
) -> Chart:
    """One bar for each label. An undefined height has no bar."""
    if len(bars) > MAX_BARS:
        title, bars = f"{title} (the first {MAX_BARS})", bars[:MAX_BARS]
    places, heights = range(len(bars)), [height or 0 for _, height in bars]
    texts = ["undefined" if height is None else str(shown(height, 3)) for _, height in bars]
    labels = [Label(places, heights, texts=texts)] if len(bars) <= _MOST_LABELLED_BARS else []
    return Chart(
        name=name,
        title=title,
        description=f"A bar chart: {axes[1]} against {axes[0]}.",
        data=Table(axes, bars),
        marks=[Bars(places, heights, width=0.62), *labels],
        x_label=axes[0],
        y_label=axes[1],
        x_range=(-0.6, len(bars) - 0.4),
        y_range=(0, max(heights, default=0) * 1.15 or 1),
        categories=[label for label, _ in bars],
        wide=wide,
    )


def counts_chart(counts: Counts, name: str, title: str, wide: bool = False) -> Chart:
    listed = counts.listed(MAX_BARS)
    if counts.groups > len(listed):
        title = f"{title} (the {len(listed)} commonest)"
    bars = [(", ".join(map(str, key)), decimal(counts.share(n))) for key, n in listed.items()]
    names = ", ".join(column.name for column in counts.columns)
    return bar_chart(name, title, bars, (names, "Probability"), wide)
