"""The samples of a test of means, from a table in any layout."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from numpy.typing import NDArray

from mathcore.columns import CATEGORY, Role
from mathcore.columns.layouts import NO_GROUP, ROW_ORDER, Layout, find_layout
from mathcore.columns.samples import paired_up, pick_groups, split, summed_up
from mathcore.columns.sketch import MAX_GROUPS
from mathcore.errors import InputError
from mathcore.inference import Sample
from mathcore.lazy import cached_property
from mathcore.worked import Notice, Working, answer_of
from webapp.fields import Field, Inputs, Query
from webapp.pages.hypothesis_tests.source import TestTable, for_form, groups_field
from webapp.stored.data_input import DataInput
from webapp.stored.dataset import Dataset

_GROUP = Role("group", "Split by", CATEGORY, without=NO_GROUP)
_SUBJECT = Role("subject", "Paired by", CATEGORY, without=ROW_ORDER)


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
        return DataInput(roles, start=self.start, resets=["layout", "groups"], source=source)

    def fields(self, query: Query) -> list[Field]:
        picks: dict[str, list[str]] = {}
        labels: Sequence[str] = ()
        source = self.data.table
        assert isinstance(source, TestTable)
        with suppress(InputError):
            if table := for_form(source, query):
                asked = self.data.asked(table, query)
                layout = answer_of(self._layout(table, asked))
                picks = {"columns": [*layout.columns]}
                picks |= {
                    key: [*filter(None, [getattr(layout, key)])] for key in ("group", "subject")
                }
                labels = answer_of(table.labels(layout.group)).labels if layout.group else ()
        first, *menus = self.data.fields(query, picks)
        groups = [groups_field(query, labels)] * (self.count != 1)
        return [first, source.layout_field(query), *menus, *groups]

    def read(self, inputs: Inputs) -> Working[Measured]:
        table: Dataset = inputs["table"]
        layout = yield from self._layout(table, inputs)
        if layout.is_summary:
            return (yield from self._from_figures(table, layout, inputs.get("groups") or ()))
        table = table.with_numbers(layout.columns, "columns")
        if layout.group:
            found = yield from self._from_long(table, layout, inputs["groups"] or ())
        elif inputs.get("groups"):
            raise InputError("groups", "No column splits the rows into groups. Clear these ticks.")
        else:
            found = yield from self._from_wide(table, layout.columns)
        units = {table.column(name).unit for name in layout.columns}
        if len(units - {""}) > 1:
            yield Notice(f"The columns’ units differ ({', '.join(sorted(units - {''}))}).")
        samples = [Sample.of(values, name) for name, values in found.items()]
        return Measured(samples, layout, max(units, key=len), [*found.values()])

    def _layout(self, table: Dataset, asked: Mapping[str, Any]) -> Working[Layout]:
        group, subject = ("".join(asked.get(key, ())) for key in ("group", "subject"))
        given = Layout(asked["columns"], group, subject)
        return find_layout(table.sketches(), self.count, self.paired, given, table.preview)

    def _from_wide(self, table: Dataset, names: Sequence[str]) -> Working[dict[str, NDArray[Any]]]:
        if self.paired:
            return dict((yield from table.complete_rows(names, field="columns")).values)
        found = {}
        for name in names:
            rows = yield from table.complete_rows([name], field="columns", ragged=True)
            found[name] = rows.values[name]
        return found

    def _from_long(
        self, table: Dataset, layout: Layout, wanted: Sequence[str]
    ) -> Working[dict[str, NDArray[Any]]]:
        (name,), keys = layout.columns, [*filter(None, [layout.group, layout.subject])]
        # Before comes before after in the rows, though not in the alphabet.
        rows = yield from table.complete_rows([name], keys, "columns", ordered=not self.paired)
        groups = rows.categories[layout.group]
        chosen = yield from pick_groups(groups.labels, layout.group, self.count, wanted)
        if not self.paired:
            return split(rows.values[name], groups, chosen)
        subjects = rows.categories.get(layout.subject)
        return (yield from paired_up(rows.values[name], groups, chosen, subjects))

    def _from_figures(
        self, table: Dataset, layout: Layout, wanted: Sequence[str]
    ) -> Working[Measured]:
        keys = [*filter(None, [layout.group])]
        rows = yield from table.complete_rows(layout.columns, keys, "columns")
        samples = summed_up(rows, layout)
        if len(samples) > 1 or self.count != 1:
            chosen = yield from pick_groups(
                [*samples], layout.group or "the table", self.count, wanted
            )
            samples = {name: samples[name] for name in chosen}
        return Measured([*samples.values()], Layout(), table.column(layout.columns[1]).unit)
