"""The samples of a test of means, from a table in any layout."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from typing import Any

from numpy.typing import NDArray

from mathcore.columns import CATEGORY, Role, Rows
from mathcore.columns.frequencies import repeated
from mathcore.columns.habits import MARK
from mathcore.columns.layouts import NO_FREQUENCIES, NO_GROUP, ROW_ORDER, Layout, find_layout
from mathcore.columns.owners import stacked
from mathcore.columns.samples import paired_up, pick_groups, split, summed_up
from mathcore.columns.sketch import MAX_GROUPS
from mathcore.columns.wording import named
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.inference import Sample
from mathcore.worked import Calculation, Notice, answer_of
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import ColumnMenu, DataInput, Unused
from webapp.lessons.fields import Field, Inputs, Query
from webapp.pages.inference.source import TestTable, for_form, groups_field

_GROUP = Role("group", "Split by", CATEGORY, without=NO_GROUP)
_SUBJECT = Role("subject", "Paired by", CATEGORY, without=ROW_ORDER)
_COUNT = Role(
    "count", "Frequencies, if a row is many values", most=MAX_GROUPS, without=NO_FREQUENCIES
)


@dataclass(frozen=True)
class Measured:
    """Named samples. `values` is empty if only their summary figures are known."""

    samples: Sequence[Sample]
    layout: Layout = field(default_factory=Layout)
    unit: str = ""
    values: Sequence[NDArray[Any]] = ()


@dataclass(frozen=True)
class SampleInput:
    """Takes `count` samples, or two or more for None."""

    count: int | None
    start: str
    paired: bool = False

    @cached_property
    def data(self) -> DataInput:
        roles = [Role("columns", "Column")]
        if self.count != 1:
            roles = [Role("columns", "Columns", most=MAX_GROUPS), _GROUP, *[_SUBJECT] * self.paired]
        source = partial(TestTable, of_samples=True, count=self.count)
        return DataInput(
            [*roles, _COUNT], start=self.start, resets=["layout", "groups"], source=source
        )

    def fields(self, query: Query) -> list[Field]:
        picks: dict[str, list[str]] = {}
        labels: Sequence[str] = ()
        source = self.data.table
        assert isinstance(source, TestTable)
        with suppress(InputError):
            if table := for_form(source, query):
                asked = self.data.asked(table, query)
                layout = answer_of(self._layout(table, asked))
                picks = {"columns": [*layout.columns], "count": [*layout.frequencies]}
                picks |= {
                    key: [*filter(None, [getattr(layout, key)])] for key in ("group", "subject")
                }
                labels = answer_of(table.labels(layout.group)).labels if layout.group else ()
        first, *menus, often = self.data.fields(query, picks)
        if not (picks.get("count") or ColumnMenu.named(query, "count")):
            often = Unused(often.name, often.label, often.keys)
        groups = [groups_field(query, labels)] * (self.count != 1)
        return [first, source.layout_field(query), *menus, often, *groups]

    def read(self, inputs: Inputs) -> Calculation[Measured]:
        table: Dataset = inputs["table"]
        try:
            layout = yield from self._layout(table, inputs)
        except InputError as error:
            raise _unread_marks(table, error) from None
        if layout.is_summary:
            return (yield from self._from_figures(table, layout, inputs.get("groups") or ()))
        table = table.with_numbers(layout.columns, "columns")
        if layout.group:
            found = yield from self._from_long(table, layout, inputs["groups"] or ())
        elif inputs.get("groups"):
            raise InputError("groups", "No column splits the rows into groups. Clear these ticks.")
        elif self.paired:
            found = yield from self._from_pairs(table, layout)
        else:
            found = yield from self._from_wide(table, layout)
        units = {table.column(name).unit for name in layout.columns}
        if len(units - {""}) > 1:
            yield Notice(f"The columns’ units differ ({', '.join(sorted(units - {''}))}).")
        samples = [Sample.of(values, name) for name, values in found.items()]
        return Measured(samples, layout, max(units, key=len), [*found.values()])

    def _layout(self, table: Dataset, asked: Mapping[str, Any]) -> Calculation[Layout]:
        group, subject = ("".join(asked.get(key, ())) for key in ("group", "subject"))
        given = Layout(asked["columns"], group, subject, frequencies=asked.get("count") or ())
        return find_layout(table.sketches(), self.count, self.paired, given, table.preview)

    def _from_wide(self, table: Dataset, layout: Layout) -> Calculation[dict[str, NDArray[Any]]]:
        found = {}
        for name, often in product(layout.columns, layout.frequencies or [""]):
            rows = yield from _rows(table, [name], (), often, ragged=True)
            found[often if len(layout.frequencies) > 1 else name] = rows.values[name]
        return found

    def _from_pairs(self, table: Dataset, layout: Layout) -> Calculation[dict[str, NDArray[Any]]]:
        names = layout.columns
        if not layout.owners:
            rows = yield from _rows(table, names, (), "".join(layout.frequencies))
            return {name: rows.values[name] for name in names}
        lists = {}
        for name, owner in zip(names, layout.owners, strict=True):
            lists[name] = yield from _rows(table, [name], [owner], ragged=True)
        yield Notice(f"Values are paired by {named(layout.owners)}, and not by their rows.")
        values, sides, subjects = stacked(lists)
        return (yield from paired_up(values, sides, names, subjects))

    def _from_long(
        self, table: Dataset, layout: Layout, wanted: Sequence[str]
    ) -> Calculation[dict[str, NDArray[Any]]]:
        (name,), keys = layout.columns, [*filter(None, [layout.group, layout.subject])]
        # Before comes before after in the rows, though not in the alphabet.
        rows = yield from _rows(
            table, [name], keys, "".join(layout.frequencies), ordered=not self.paired
        )
        groups = rows.categories[layout.group]
        chosen = yield from pick_groups(groups.labels, layout.group, self.count, wanted)
        if not self.paired:
            return split(rows.values[name], groups, chosen)
        subjects = rows.categories.get(layout.subject)
        return (yield from paired_up(rows.values[name], groups, chosen, subjects))

    def _from_figures(
        self, table: Dataset, layout: Layout, wanted: Sequence[str]
    ) -> Calculation[Measured]:
        keys = [*filter(None, [layout.group])]
        rows = yield from table.complete_rows(layout.columns, keys, "columns")
        samples = summed_up(rows, layout)
        if len(samples) > 1 or self.count != 1:
            chosen = yield from pick_groups(
                [*samples], layout.group or "the table", self.count, wanted
            )
            samples = {name: samples[name] for name in chosen}
        return Measured([*samples.values()], Layout(), table.column(layout.columns[1]).unit)


def _rows(
    table: Dataset, values: Sequence[str], keys: Sequence[str], often: str = "", **how: bool
) -> Calculation[Rows]:
    """The complete rows, each as many times as the column `often` says."""
    names = [*values, *filter(None, [often])]
    rows = yield from table.complete_rows(names, keys, "columns", may_lack=(), **how)
    return repeated(rows, often) if often else rows


def _unread_marks(table: Dataset, error: InputError) -> InputError:
    """Where numbers are lacking because they are written as 15/20 and 9/10, says so."""
    for column in table.columns if not isinstance(error, AmbiguityError) else ():
        if cells := [each for each in column.categories if MARK.fullmatch(each)]:
            cause = f"{quoted(column.name)} has cells such as {named(cells[:3])}."
            return InputError("columns", f"{cause} Write each as one number, all on one scale.")
    return error
