"""The form of a test of means, and its samples."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from numpy.typing import NDArray

from mathcore.columns import CATEGORY, Role
from mathcore.columns.numbers_in_text import MARK_OUT_OF
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.sample_layouts import (
    NO_FREQUENCIES,
    NO_GROUP,
    ROW_ORDER,
    SampleLayout,
    find_sample_layout,
)
from mathcore.columns.samples import read_samples, read_summaries
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.inference import Sample
from mathcore.wording import named
from mathcore.worked import Calculation, Notice, answer_of
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import ColumnMenu, DataInput, UnusedField
from webapp.lessons.fields import Field, Inputs, Query
from webapp.pages.inference.table_field import TestTable, for_form, groups_field

_GROUP = Role("group", "Split by", CATEGORY, without=NO_GROUP)
_SUBJECT = Role("subject", "Paired by", CATEGORY, without=ROW_ORDER)
_COUNT = Role(
    "count", "Frequencies, if a row is many values", most=MAX_GROUPS, without=NO_FREQUENCIES
)


@dataclass(frozen=True)
class SampleData:
    """Named samples. `values` is empty if only their summary figures are known."""

    samples: Sequence[Sample]
    layout: SampleLayout = field(default_factory=SampleLayout)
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
                layout = answer_of(self._layout(table, self.data.asked(table, query)))
                picks = {"columns": [*layout.columns], "count": [*layout.frequencies]}
                picks |= {k: [*filter(None, [getattr(layout, k)])] for k in ("group", "subject")}
                labels = answer_of(table.labels(layout.group)).labels if layout.group else ()
        first, *menus, often = self.data.fields(query, picks)
        if not (picks.get("count") or ColumnMenu.named(query, "count")):
            often = UnusedField(often.name, often.label, often.keys)
        groups = [groups_field(query, labels)] * (self.count != 1)
        return [first, source.layout_field(query), *menus, often, *groups]

    def read(self, inputs: Inputs) -> Calculation[SampleData]:
        table: Dataset = inputs["table"]
        try:
            layout = yield from self._layout(table, inputs)
        except InputError as error:
            raise _unread_marks(table, error) from None
        wanted = inputs.get("groups") or ()
        if layout.is_summary:
            figures = yield from read_summaries(table.complete_rows, layout, self.count, wanted)
            samples = [Sample(*each, name) for name, each in figures.items()]
            return SampleData(samples, unit=table.column(layout.columns[1]).unit)
        table = table.with_numbers(layout.columns, "columns")
        found = yield from read_samples(
            table.complete_rows, layout, self.count, self.paired, wanted
        )
        units = {table.column(name).unit for name in layout.columns}
        if len(units - {""}) > 1:
            yield Notice(f"The columns’ units differ ({', '.join(sorted(units - {''}))}).")
        samples = [Sample.of(values, name) for name, values in found.items()]
        return SampleData(samples, layout, max(units, key=len), [*found.values()])

    def _layout(self, table: Dataset, asked: Mapping[str, Any]) -> Calculation[SampleLayout]:
        group, subject = ("".join(asked.get(key, ())) for key in ("group", "subject"))
        given = SampleLayout(asked["columns"], group, subject, frequencies=asked.get("count") or ())
        return find_sample_layout(table.sketches(), self.count, self.paired, given, table.preview)


def _unread_marks(table: Dataset, error: InputError) -> InputError:
    """Where numbers are lacking because they are written as 15/20 and 9/10, says so."""
    for column in table.columns if not isinstance(error, AmbiguityError) else ():
        if cells := [each for each in column.categories if MARK_OUT_OF.fullmatch(each)]:
            cause = f"{quoted(column.name)} has cells such as {named(cells[:3])}."
            return InputError("columns", f"{cause} Write each as one number, all on one scale.")
    return error
