"""The table field of a lesson, which also heeds `count`."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from mathcore.columns.counts import EACH_ROW_ONCE
from mathcore.errors import InputError
from mathcore.worked import run
from webapp.datasets.dataset import Dataset
from webapp.datasets.tallied import KEY, without_counts, written_out
from webapp.lessons.fields.base import Query
from webapp.lessons.fields.table import TableField


def count_in(query: Query) -> str:
    """The name of the column of frequencies, if one is chosen."""
    return next((text for text in query.get(KEY, ()) if text and text not in EACH_ROW_ONCE), "")


@dataclass(frozen=True)
class CountedTable(TableField):
    """With `writes_out`, a row comes as often as `count` says. Else that is left to the lesson."""

    writes_out: bool = field(default=False, compare=False, kw_only=True)

    def read(self, query: Query) -> Dataset | None:
        table = super().read(query)
        if not (table and self.writes_out and (name := count_in(query))):
            return table
        worked = run(written_out(table, name, self.max_rows))
        return replace(worked.answer, filter_notices=[*table.filter_notices, *worked.notices])

    def uncounted(self, query: Query) -> Dataset | None:
        """As `peek`, without the column of frequencies."""
        if (table := self.peek(query)) and (name := count_in(query)):
            with suppress(InputError):
                return without_counts(table, name)
        return table
