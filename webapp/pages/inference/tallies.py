"""The counts of a test of proportions or a chi-square test, from a table in any layout."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from mathcore.columns import CATEGORY, Categories, Role, Rows
from mathcore.columns.counts import TOTALS, Counts, count, count_samples, without_closing_sum
from mathcore.columns.outcomes import ADDED_UP, Successes, from_rates, successes, successes_in_grid
from mathcore.columns.sketch import MAX_GROUPS
from mathcore.columns.tallies import KEYS, NO_COUNT, CountLayout, expected_column, find_tally
from mathcore.columns.vocabulary import names_percentages
from mathcore.errors import InputError, quoted
from mathcore.numerics.decimals import as_typed
from mathcore.reading.edges import NOT_COUNTS
from mathcore.worked import Calculation, Notice, answer_of
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import ColumnMenu, DataInput, Unused
from webapp.lessons.fields import ChoiceField, Field, Inputs, Query, TextField
from webapp.pages.inference.source import TestTable, for_form, groups_field, sketches_of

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
class Counted:
    counts: Counts
    tally: CountLayout = field(default_factory=CountLayout)
    shares: Sequence[Fraction] = ()  # from the table's own column of expected values
    successes: Successes | None = None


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
            last = _LAST if _LAST.text(query) else Unused(_LAST.name, _LAST.label, _LAST.keys)
            return [*fields, *[last] * (not self.grouped)]
        *menus, out_of = fields
        if not ColumnMenu.named(query, out_of.name):
            out_of = Unused(out_of.name, out_of.label, out_of.keys)
        return [*menus, *[groups_field(query, labels)] * self.grouped, _SUCCESS, out_of]

    def read(self, inputs: Inputs) -> Calculation[Counted]:
        table: Dataset = inputs["table"]
        tally = yield from self._tally(table, inputs)
        if self.outcomes:
            return (yield from self._outcomes(table, tally, inputs))
        is_fit = not (self.grouped or inputs["expected"])
        expected = expected_column(table.sketches(), tally) if is_fit else []
        rows = yield from _rows(table, tally, expected)
        counts = yield from count(rows, tally)
        if self.grouped:
            return Counted(counts, tally)
        if len(counts.rows) > 1:
            raise InputError("columns", "This test takes one row of counts. Filter the rows.")
        if not expected:
            if tally.count or tally.columns:
                counts = yield from without_closing_sum(counts, inputs["last"] or "")
            return Counted(counts, tally)
        yield Notice(f"The expected shares are taken from {quoted(expected[0])}.")
        return Counted(counts, tally, list(map(as_typed, rows.values[expected[0]].tolist())))

    def _outcomes(self, table: Dataset, tally: CountLayout, inputs: Inputs) -> Calculation[Counted]:
        success, out_of = inputs["success"] or "", "".join(inputs["out_of"] or ())
        if tally.are_samples:
            samples: dict[str, Categories] = {}
            for name in tally.columns:
                rows = yield from table.complete_rows((), [name], "columns", ragged=True)
                samples |= rows.categories
            counts = count_samples(samples)
        elif not tally.columns:
            counts = yield from count((yield from _rows(table, tally)), tally)
        else:
            return (yield from _grid_of_outcomes(table, tally, success, out_of))
        if out_of not in ("", ADDED_UP):
            raise InputError("out_of", "The trials go with several columns of counts. Tick those.")
        return Counted(counts, tally, successes=(yield from successes(counts, success)))

    def _tally(self, table: Dataset, asked: Mapping[str, Any]) -> Calculation[CountLayout]:
        column, group, counts = ("".join(asked.get(key, ())) for key in KEYS[:3])
        if asked["columns"] and (column or counts):
            raise InputError(
                "columns", "Choose one column of categories or tick several, not both."
            )
        if column and column in (group, counts):
            raise InputError("column", f"{quoted(column)} is chosen twice. Choose another.")
        given = CountLayout(column, group, counts, asked["columns"])
        return find_tally(sketches_of(table), self.grouped, self.outcomes, given, table.preview)


def _shares(table: Dataset, names: Sequence[str]) -> list[str]:
    return [each.name for each in sketches_of(table) if each.name in names and each.is_share]


def _rows(table: Dataset, tally: CountLayout, others: Sequence[str] = ()) -> Calculation[Rows]:
    """The complete rows, with these `others` too, which need not be counts."""
    counts = [name for name in (tally.count, *tally.columns) if name not in ("", *others)]
    if shares := _shares(table, counts):
        raise InputError("columns", f"There are percentages in {quoted(shares[0])}. {NOT_COUNTS}")
    categories = [*filter(None, [tally.group, tally.column])]
    return table.complete_rows([*counts, *others], categories, "column")


def _grid_of_outcomes(
    table: Dataset, tally: CountLayout, success: str, out_of: str
) -> Calculation[Counted]:
    if out_of not in ("", ADDED_UP, *tally.columns):
        tally = replace(tally, columns=[*tally.columns, out_of])
    rates = _shares(table, tally.columns)
    if len(rates) == 1 and len(tally.columns) == 2:
        (rate,), (trials,) = rates, set(tally.columns) - set(rates)
        in_percent = table.column(rate).unit == "%" or names_percentages(rate)
        rows = yield from _rows(table, tally, rates)
        rows, out_of = (yield from from_rates(rows, rate, trials, in_percent, out_of)), trials
    else:
        rows = yield from _rows(table, tally)
    counts = yield from count(rows, tally)
    # With no heading over them, two rows could as well be the outcomes.
    may_turn = (
        len(rows) == 2 and tally.group.startswith("column") and counts.row_labels[0] != "row 1"
    )
    found = yield from successes_in_grid(counts, success, out_of, may_turn)
    return Counted(counts, tally, successes=found)
