"""What a result is made of. A lesson yields these blocks, and each format lays them out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from mathcore.worked import Formula, Table, Value
from webapp.charts import Chart
from webapp.render.links import Link


class Prose:
    """A paragraph. Like a step's sentence, it is a template; users' text goes in as a value."""

    def __init__(self, text: str, /, **values: Value) -> None:
        self.text = text
        self.values = values


@dataclass(frozen=True)
class Answer:
    """The headline result, with a sentence or two on what it means.

    `as_read` is the mathematics that was typed, which is shown back above it.
    """

    formulas: Sequence[Formula]
    meaning: Prose
    as_read: Sequence[Formula] = ()


@dataclass(frozen=True)
class Heading:
    title: str


@dataclass(frozen=True)
class Facts:
    """Labelled values, one to a line."""

    rows: Sequence[tuple[Value, Value]]


@dataclass(frozen=True)
class Listing:
    """A table. `name` is its `part` in exports; `whole` is the download when only some is shown."""

    name: str
    title: str
    table: Table
    note: Prose | None = None
    whole: Table | None = None
    highlighted: frozenset[int] = frozenset()
    narrow: bool = False  # takes half the width, like a chart

    def first(self, rows: int | None = None, columns: int | None = None) -> "Listing":
        """Cut to so many rows and columns, with a note if any go. The download stays whole."""
        full = self.table
        cells = [row[:columns] for row in full.rows[:rows]]
        shown = Table(full.columns[:columns], cells, full.total and full.total[:columns])
        sizes = ("rows", cells, full.rows), ("columns", shown.columns, full.columns)
        cuts = [f"{len(a):,} of {len(b):,} {unit}" for unit, a, b in sizes if len(a) < len(b)]
        if not cuts:
            return self
        own = self.note or Prose("")
        text = f"{own.text} These are the first {' and '.join(cuts)}. The download has them all."
        note = Prose(text.lstrip(), **own.values)
        return replace(self, table=shown, note=note, whole=self.whole or full)


@dataclass(frozen=True)
class Code:
    """The same thing in one or more languages, by name."""

    sources: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Links:
    label: str
    links: Sequence[Link]


@dataclass(frozen=True)
class Steps:
    """Where the calculation's steps go.

    When one step is picked, `draw` pictures the last `Step.state` set at or before it.
    """

    title: str = "The working"
    draw: Callable[[Any], Iterable[Chart]] | None = None


Block: TypeAlias = Answer | Chart | Code | Facts | Heading | Links | Listing | Prose | Steps
