"""The form of a test of proportions or a chi-square test, and its counts."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from mathcore.columns import CATEGORY, Role
from mathcore.columns.count_layouts import (
    KEYS,
    NO_COUNT,
    CountLayout,
    expected_column,
    find_count_layout,
)
from mathcore.columns.counts import TOTALS, Counts, counted_rows, tabulate, without_closing_sum
from mathcore.columns.outcomes import ADDED_UP, Successes, read_outcomes
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.errors import InputError, quoted
from mathcore.numerics.decimals import as_typed
from mathcore.worked import Calculation, Notice, answer_of
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import ColumnMenu, DataInput, UnusedField
from webapp.lessons.fields import ChoiceField, Field, Inputs, Query, TextField
from webapp.pages.inference.table_field import TestTable, for_form, groups_field, sketches_of

_COUNT = Role("count", "Counts, if a row is many cases", without=NO_COUNT)
_GRID = Role("columns", "Or several columns", CATEGORY, count=2, most=MAX_GROUPS)
_OUT_OF = Role("out_of", "Out of", without=ADDED_UP, hint="The column that holds the trials.")
_LAST = ChoiceField("last", "The last number", {"": "As the data show"} | TOTALS, optional=True)
_SUCCESS = TextField(
    "success",
    "The value that is a success",
    optional=True,
    hint="It can be left empty if the values are such as yes and no, or 1 and 0.",
)


@dataclass(frozen=True)
class CountData:
    counts: Counts
    tally: CountLayout = field(default_factory=CountLayout)
    shares: Sequence[Fraction] = ()  # from the table's own column of expected values
    successes: Successes | None = None


@dataclass(frozen=True)
class CountInput:
    """Takes one-way counts, or two-way if `grouped`. `outcomes` are successes and failures."""

    start: str
    grouped: bool = False
    outcomes: bool = False

    @cached_property
    def data(self) -> DataInput:
        group = Role("group", "Split by", CATEGORY)
        roles = [Role("column", "Outcome" if self.outcomes else "Categories", CATEGORY)]
        roles += [*[group] * self.grouped, _COUNT, _GRID, *[_OUT_OF] * self.outcomes]
        source = partial(TestTable, count=1 + self.grouped, outcomes=self.outcomes)
        resets = ["success", "groups", "last"]
        return DataInput(roles, start=self.start, resets=resets, source=source)

    def fields(self, query: Query) -> list[Field]:
        picks: dict[str, list[str]] = {}
        labels: Sequence[str] = ()
        with suppress(InputError):
            if table := for_form(self.data.table, query):
                tally = answer_of(self._tally(table, self.data.asked(table, query)))
                picks = {key: [*filter(None, [getattr(tally, key)])] for key in KEYS[:3]}
                picks["columns"] = [*tally.columns]
                if self.outcomes and tally.group:
                    labels = answer_of(table.labels(tally.group)).labels
        fields = self.data.fields(query, picks)
        if not self.outcomes:
            last = _LAST if _LAST.text(query) else UnusedField(_LAST.name, _LAST.label, _LAST.keys)
            return [*fields, *[last] * (not self.grouped)]
        *menus, out_of = fields
        if not ColumnMenu.named(query, out_of.name):
            out_of = UnusedField(out_of.name, out_of.label, out_of.keys)
        return [*menus, *[groups_field(query, labels)] * self.grouped, _SUCCESS, out_of]

    def read(self, inputs: Inputs) -> Calculation[CountData]:
        table: Dataset = inputs["table"]
        tally = yield from self._tally(table, inputs)
        read, columns = table.complete_rows, sketches_of(table)
        if self.outcomes:
            success, out_of = inputs["success"] or "", "".join(inputs["out_of"] or ())
            counts, found = yield from read_outcomes(read, columns, tally, success, out_of)
            return CountData(counts, tally, successes=found)
        expected = [] if self.grouped or inputs["expected"] else expected_column(columns, tally)
        rows = yield from counted_rows(read, columns, tally, expected)
        counts = yield from tabulate(rows, tally)
        if self.grouped:
            return CountData(counts, tally)
        if len(counts.rows) > 1:
            raise InputError("columns", "This test takes one row of counts. Filter the rows.")
        if not expected:
            if tally.count or tally.columns:
                counts = yield from without_closing_sum(counts, inputs["last"] or "")
            return CountData(counts, tally)
        yield Notice(f"The expected shares are taken from {quoted(expected[0])}.")
        return CountData(counts, tally, list(map(as_typed, rows.values[expected[0]].tolist())))

    def _tally(self, table: Dataset, asked: Mapping[str, Any]) -> Calculation[CountLayout]:
        column, group, counts = ("".join(asked.get(key, ())) for key in KEYS[:3])
        if asked["columns"] and (column or counts):
            raise InputError(
                "columns", "Choose one column of categories or tick several, not both."
            )
        if column and column in (group, counts):
            raise InputError("column", f"{quoted(column)} is chosen twice. Choose another.")
        given = CountLayout(column, group, counts, asked["columns"])
        return find_count_layout(
            sketches_of(table), self.grouped, self.outcomes, given, table.preview
        )
