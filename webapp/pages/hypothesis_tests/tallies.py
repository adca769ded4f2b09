"""The counts of a test of proportions or a chi-square test, from a table in any layout."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import Any

from mathcore.columns import CATEGORY, Categories, Role
from mathcore.columns.counts import Counts, count, count_samples
from mathcore.columns.sketch import MAX_GROUPS
from mathcore.columns.tallies import KEYS, NO_COUNT, CountLayout, expected_column, find_tally
from mathcore.decimals import as_typed
from mathcore.errors import InputError, quoted
from mathcore.lazy import cached_property
from mathcore.worked import Notice, Working, answer_of
from webapp.fields import Field, Inputs, Query, TextField
from webapp.pages.hypothesis_tests.source import TestTable, for_form, groups_field
from webapp.stored.data_input import DataInput
from webapp.stored.dataset import Dataset

_COUNT = Role("count", "Counts, if a row is many cases", without=NO_COUNT)
_GRID = Role("columns", "Or several columns", CATEGORY, count=2, most=MAX_GROUPS)
_SUCCESS = TextField(
    "success",
    "The value that is a success",
    optional=True,
    hint="It can be left empty if the values are such as yes and no, or 1 and 0.",
)


@dataclass(frozen=True)
class Counted:
    counts: Counts
    tally: CountLayout = field(default_factory=CountLayout)
    shares: Sequence[Fraction] = ()  # from the table's own column of expected values


@dataclass(frozen=True)
class TallyInput:
    """Takes one-way counts, or two-way if `grouped`. `outcomes` are successes and failures."""

    start: str
    grouped: bool = False
    outcomes: bool = False

    @cached_property
    def data(self) -> DataInput:
        group = Role("group", "Split by", CATEGORY)
        roles = [Role("column", "Outcome" if self.outcomes else "Categories", CATEGORY)]
        roles += [*[group] * self.grouped, _COUNT, _GRID]
        source = partial(TestTable, count=1 + self.grouped)
        return DataInput(roles, start=self.start, resets=["success", "groups"], source=source)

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
        groups = [groups_field(query, labels)] * (self.grouped and self.outcomes)
        return [*self.data.fields(query, picks), *groups, *[_SUCCESS] * self.outcomes]

    def read(self, inputs: Inputs) -> Working[Counted]:
        table: Dataset = inputs["table"]
        tally = yield from self._tally(table, inputs)
        if tally.are_samples:
            samples: dict[str, Categories] = {}
            for name in tally.columns:
                rows = yield from table.complete_rows((), [name], "columns", ragged=True)
                samples |= rows.categories
            return Counted(count_samples(samples), tally)
        numbers = [*filter(None, [tally.count]), *tally.columns]
        categories = [*filter(None, [tally.group, tally.column])]
        is_fit = not (self.grouped or self.outcomes or inputs["expected"])
        expected = expected_column(table.sketches(), tally) if is_fit else []
        rows = yield from table.complete_rows(numbers + expected, categories, "column")
        counts = yield from count(rows, tally)
        if not self.grouped and len(counts.rows) > 1:
            raise InputError("columns", "This test takes one row of counts. Filter the rows.")
        if not expected:
            return Counted(counts, tally)
        yield Notice(f"The expected shares are taken from {quoted(expected[0])}.")
        return Counted(counts, tally, list(map(as_typed, rows.values[expected[0]].tolist())))

    def _tally(self, table: Dataset, asked: Mapping[str, Any]) -> Working[CountLayout]:
        column, group, counts = ("".join(asked.get(key, ())) for key in KEYS[:3])
        if asked["columns"] and (column or counts):
            raise InputError(
                "columns", "Choose one column of categories or tick several, not both."
            )
        if column and column in (group, counts):
            raise InputError("column", f"{quoted(column)} is chosen twice. Choose another.")
        given = CountLayout(column, group, counts, asked["columns"])
        return find_tally(table.sketches(), self.grouped, self.outcomes, given, table.preview)
