"""The input of a test of proportions or a chi-square test: counts, typed or from a table."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from mathcore.columns import CATEGORY, Role
from mathcore.columns.count_layouts import NO_COUNT, CountLayout, find_count_layout
from mathcore.columns.counts import TOTALS, Counts, in_order_of, tabulate, without_closing_sum
from mathcore.columns.outcomes import ADDED_UP, Successes, read_outcomes, without_trials
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.samples import pick_groups
from mathcore.errors import InputError, quoted
from mathcore.inference import Hypothesis
from mathcore.numerics.decimals import as_typed
from mathcore.wording import listed, numbered
from mathcore.worked import Calculation, Notice
from webapp.datasets.dataset import Dataset
from webapp.datasets.tallied import refuse_percentages
from webapp.lessons import sample_table
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import ChoiceField, Field, Inputs, Query
from webapp.lessons.sample_table import SUCCESS, SampleTable, hypothesis_of, shown_if

_GROUP = Role("group", "Split by", CATEGORY)
_COUNT = Role("count", "Counts, if a row is many cases", without=NO_COUNT)
_GRID = Role("columns", "Or several columns", CATEGORY, count=2, most=MAX_GROUPS)
_OUT_OF = Role("out_of", "Out of", without=ADDED_UP, hint="The column that holds the trials.")
_LAST = ChoiceField("last", "The last number", {"": "As the data show"} | TOTALS, optional=True)


class CountData(NamedTuple):
    counts: Counts
    layout: CountLayout = CountLayout()
    shares: Sequence[Fraction] = ()  # that one-way counts are expected to follow


class Proportions(NamedTuple):
    samples: dict[str, tuple[int, int]]  # each one's successes and trials
    hypothesis: Hypothesis
    layout: CountLayout = CountLayout()
    successes: Successes = Successes(())


class CountInput:
    """Takes one-way counts, or two-way if `grouped`. The data box opens with `start`.

    `outcomes` are counts of successes and failures.
    """

    def __init__(self, start: str, grouped: bool = False, outcomes: bool = False) -> None:
        self.grouped, self.outcomes = grouped, outcomes
        column = Role("column", "Outcome" if outcomes else "Categories", CATEGORY)
        roles = [column, *[_GROUP] * grouped, _COUNT, _GRID, *[_OUT_OF] * outcomes]
        source = partial(SampleTable, count=1 + grouped, outcomes=outcomes)
        resets = ["success", "groups", "last"]
        self.data = DataInput(roles, start=start, resets=resets, source=source)

    def fields(self, query: Query) -> list[Field]:
        groups = self.outcomes and self.grouped
        fields = sample_table.table_fields(self.data, query, self._layout, groups)
        if self.outcomes:
            out_of = fields.pop(len(self.data.roles))
            return [*fields, SUCCESS, shown_if(False, out_of, query)]
        return fields if self.grouped else [*fields, shown_if(False, _LAST, query)]

    def read(self, inputs: Inputs) -> Calculation[CountData | Proportions]:
        if self.outcomes:
            return (yield from self._proportions(inputs))
        found = (yield from self._from_table(inputs)) if "table" in inputs else self._typed(inputs)
        counts, layout, shares = found
        if self.grouped:
            counts = counts if layout.column else (yield from without_trials(counts))
            return CountData(counts, layout)
        if expected := inputs["expected"]:
            shares = in_order_of(counts.column_labels, expected, "expected")
            if layout.column and not expected.labels:
                order = listed([quoted(label) for label in counts.column_labels], most=12)
                yield Notice(f"The expected shares go with the categories in this order: {order}.")
        return CountData(counts, layout, shares or [Fraction(1)] * len(counts.column_labels))

    def _proportions(self, inputs: Inputs) -> Calculation[Proportions]:
        hypothesis = hypothesis_of(inputs, inputs.get("null"))
        if "table" not in inputs:
            suffixes = "12" if self.grouped else [""]
            typed = {
                f"sample {n}": (inputs[f"successes{n}"], inputs[f"trials{n}"]) for n in suffixes
            }
            return Proportions(typed, hypothesis)
        table: Dataset = inputs["table"]
        layout = yield from self._layout(table, inputs)
        asked = inputs["success"] or "", "".join(inputs["out_of"] or ())
        names, found = yield from read_outcomes(table.complete_rows, layout, *asked)
        samples = dict(zip(names, found.figures, strict=True))
        if self.grouped:
            name, wanted = layout.group or "the table", inputs["groups"] or ()
            samples = {n: samples[n] for n in (yield from pick_groups([*samples], name, 2, wanted))}
        elif len(names) > 1:
            yield Notice(f"The {len(names):,} rows are added together, as one sample.")
            hits, trials = map(sum, zip(*found.figures, strict=True))
            samples = {"": (hits, trials)}
        return Proportions(samples, hypothesis, layout, found)

    def _typed(self, inputs: Inputs) -> CountData:
        typed, expected = inputs["observed"], inputs.get("expected")
        if self.grouped:
            return CountData(Counts.of(typed))
        known = typed.labels or (expected and len(expected) == len(typed) and expected.labels)
        labels = known or numbered("category", len(typed))
        return CountData(Counts([list(map(int, typed))], [""], labels))

    def _from_table(self, inputs: Inputs) -> Calculation[CountData]:
        table: Dataset = inputs["table"]
        layout = yield from self._layout(table, inputs)
        expected = () if self.grouped or inputs["expected"] else layout.expected
        rows = yield from layout.rows(table.complete_rows, expected)
        counts = yield from tabulate(rows, layout)
        if not self.grouped and len(counts.rows) > 1:
            raise InputError("columns", "This test takes one row of counts. Filter the rows.")
        if expected:
            yield Notice(f"The expected shares are taken from {quoted(expected[0])}.")
            return CountData(counts, layout, list(map(as_typed, rows.values[expected[0]].tolist())))
        if not self.grouped and (layout.count or layout.columns):
            counts = yield from without_closing_sum(counts, inputs["last"] or "")
        return CountData(counts, layout)

    def _layout(self, table: Dataset, asked: Inputs) -> Calculation[CountLayout]:
        column, group, count = ("".join(asked.get(key, ())) for key in ("column", "group", "count"))
        if asked["columns"] and (column or count):
            mend = "Choose one column of categories or tick several, not both."
            raise InputError("columns", mend)
        if column and column in (group, count):
            raise InputError("column", f"{quoted(column)} is chosen twice. Choose another.")
        given = CountLayout(column, group, count, asked["columns"])
        profiles = table.profiles()
        kinds = self.grouped, self.outcomes
        layout = yield from find_count_layout(profiles, *kinds, given, table.preview)
        if layout.count and not asked.get("out_of"):
            refuse_percentages(table, layout.count)
        return layout
