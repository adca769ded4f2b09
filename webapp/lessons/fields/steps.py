"""The box of steps that prepare a table, for a page that has its table already."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from mathcore.errors import InputError
from mathcore.tables.preparing.steps import KEY, MAX_STEPS
from mathcore.worked import Formula
from webapp.datasets.dataset import Dataset
from webapp.datasets.number_conversion import AS_NUMBERS, DECIMAL
from webapp.datasets.preparing import prepared, steps_in
from webapp.lessons.fields.base import Field, Query

KEYS = KEY, AS_NUMBERS, DECIMAL


@dataclass(frozen=True)
class StepsField(Field):
    """Gives the `Dataset` after its steps. `TableField` is one of these too."""

    widget = "steps"

    name: str = KEY
    label: str = "New columns and other steps"
    table: Dataset | None = field(default=None, compare=False, kw_only=True)

    @property
    def keys(self) -> Sequence[str]:
        return KEYS

    @property
    def takes(self) -> str:
        return f"up to {MAX_STEPS} steps such as share = b / a (repeat the key for each)"

    def steps(self, query: Query) -> list[str]:
        return steps_in(query)

    def text(self, query: Query) -> str:
        return "\n".join(steps_in(query))

    def parse(self, text: str) -> Dataset | None:
        return self.whole({KEY: [text]})

    def whole(self, query: Query) -> Dataset | None:
        return self.table and prepared(self.table, query)

    def read(self, query: Query) -> Dataset | None:
        return self.whole(query)

    def reading(self, query: Query) -> tuple[Dataset | None, Sequence[str]]:
        table = self.read(query)
        return table, table.preparation.notices if table and table.preparation else ()

    def formulas(self, query: Query) -> list[Formula]:
        """The steps' mathematics, to be shown back."""
        with suppress(InputError):
            if (table := steps_in(query) and self.whole(query)) and table.preparation:
                return [each.formula for each in table.preparation.reports if each.formula]
        return []

    def carried(self, query: Query) -> list[tuple[str, str]]:
        """The answers on how to read the table, which the form passes on unseen."""
        return [(key, text) for key in KEYS[1:] for text in query.get(key, ())]
