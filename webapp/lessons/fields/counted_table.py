"""The table field of a lesson, which also heeds `count`."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

from mathcore.columns.counts import EACH_ROW_ONCE
from mathcore.errors import InputError
from mathcore.worked import run
from webapp.datasets.dataset import Dataset
from webapp.datasets.loading import usual_count
from webapp.datasets.tallied import KEY, holds_shares, with_shares, without_counts, written_out
from webapp.lessons.fields.base import Query
from webapp.lessons.fields.table import TableField


def count_in(query: Query) -> str:
    """The name of the column of frequencies, if one is chosen."""
    return next((text for text in query.get(KEY, ()) if text and text not in EACH_ROW_ONCE), "")


def unasked_count(table: Dataset, query: Query) -> str:
    """That of a tallied example table, unless the reader has said otherwise or uses the column."""
    if not (name := usual_count(table)) or any(query.get(KEY, ())):
        return ""
    uses = (texts for key, texts in query.items() if key not in ("where", "derive"))
    return "" if any(name in text for texts in uses for text in texts) else name


@dataclass(frozen=True)
class CountedTable(TableField):
    """With `writes_out`, a row comes as often as `count` says. Else that is left to the lesson."""

    writes_out: bool = field(default=False, compare=False, kw_only=True)
    takes_shares: bool = field(default=False, compare=False, kw_only=True)

    def read(self, query: Query) -> Dataset | None:
        table = super().read(query)
        name = table and (count_in(query) or unasked_count(table, query))
        if not (table and self.writes_out and name):
            return table
        if self.takes_shares and holds_shares(table, name):
            worked = run(with_shares(table, name))
        else:
            worked = run(written_out(table, name, self.max_rows))
        return replace(worked.answer, filter_notices=[*table.filter_notices, *worked.notices])

    def uncounted(self, query: Query) -> Dataset | None:
        """As `peek`, without the column of frequencies."""
        if (table := self.peek(query)) and (name := count_in(query) or unasked_count(table, query)):
            with suppress(InputError):
                return without_counts(table, name)
        return table
