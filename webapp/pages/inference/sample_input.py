"""The input of a test of means: samples from a table, or their summary figures."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from mathcore.columns import CATEGORY, Role, sample_layouts
from mathcore.columns.counts import in_order_of
from mathcore.columns.numbers_in_text import MARK_OUT_OF
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.sample_layouts import NO_FREQUENCIES, NO_GROUP, ROW_ORDER, SampleLayout
from mathcore.columns.samples import read_samples, read_summaries
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.inference.decision import Hypothesis
from mathcore.inference.samples import Sample
from mathcore.numerics.arrays import Array
from mathcore.wording import named, numbered
from mathcore.worked import Calculation, Notice
from webapp.datasets.dataset import Dataset
from webapp.datasets.tallied import refuse_percentages
from webapp.lessons import sample_table
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Field, Inputs, Quantity, Query
from webapp.lessons.sample_table import SampleTable, hypothesis_of, shown_if, table_fields

_GROUP = Role("group", "Split by", CATEGORY, without=NO_GROUP)
_SUBJECT = Role("subject", "Paired by", CATEGORY, without=ROW_ORDER)
_COUNT = Role(
    "count", "Frequencies, if a row is many values", most=MAX_GROUPS, without=NO_FREQUENCIES
)


class SampleData(NamedTuple):
    """Named samples. `values` is empty if only their summary figures are known."""

    samples: Sequence[Sample]
    unit: str = ""
    layout: SampleLayout = SampleLayout()
    values: Sequence[Array] = ()
    hypothesis: Hypothesis = Hypothesis()
    paired: bool = False
    counts: Mapping[str, Array] = {}  # of each sample's `values`, unless each occurs once

    def on_scale(self, quantity: Quantity | None) -> Fraction | None:
        """50% is 50 beside percentages and 0.5 beside shares. Elsewhere it is in doubt."""
        if quantity is None:
            return None
        if self.unit.startswith("/") and quantity.text.replace(" ", "").endswith(self.unit):
            return quantity.beside() * int(self.unit[1:])  # 12/20 beside marks out of 20
        are_shares = all(abs(each.mean) <= 1 for each in self.samples)
        if self.unit or not self.values or not quantity.is_percentage or are_shares:
            return quantity.beside(self.unit)
        share, percent = quantity.beside(), quantity.beside("%")
        if any(re.search(r"(?i)%|per ?cent|pct", name) for name in self.layout.columns):
            return percent
        texts = {text: text for text in map(input_text, (percent, share))}
        which = f"Is {quoted(quantity.text)} {' or '.join(texts)} on their scale?"
        question = f"The data have no % sign. {which}"
        raise AmbiguityError.respelling(quantity.source.name, question, texts)


class SampleInput:
    """Takes `count` samples, or two or more for None. The data box opens with `start`."""

    def __init__(self, count: int | None, start: str, paired: bool = False) -> None:
        self.count, self.paired = count, paired
        roles = [Role("columns", "Column")]
        if count != 1:
            roles = [Role("columns", "Columns", most=MAX_GROUPS), _GROUP, *[_SUBJECT] * paired]
        source, resets = partial(SampleTable, of_samples=True, count=count), ["layout", "groups"]
        self.data = DataInput([*roles, _COUNT], start=start, resets=resets, source=source)

    def fields(self, query: Query) -> list[Field]:
        table, *menus = table_fields(self.data, query, self._layout, self.count != 1)
        place = len(self.data.roles) - 1
        menus[place] = shown_if(getattr(menus[place], "picked", None), menus[place], query)
        assert isinstance(table, SampleTable)
        return [table, shown_if(table.lines(query), sample_table.LAYOUT, query), *menus]

    def read(self, inputs: Inputs) -> Calculation[SampleData]:
        if "table" in inputs:
            found = yield from self._from_table(inputs["table"], inputs)
        elif self.count:
            found = yield from _typed(inputs, [""] if "mean" in inputs else "12")
        else:
            found = _typed_lists(inputs)
        hypothesis = hypothesis_of(inputs, found.on_scale(inputs.get("null")))
        return found._replace(hypothesis=hypothesis, paired=self.paired)

    def _from_table(self, table: Dataset, inputs: Inputs) -> Calculation[SampleData]:
        try:
            layout = yield from self._layout(table, inputs)
        except InputError as error:
            # Numbers may be lacking because they are written as 15/20 and 9/10.
            for column in table.columns if not isinstance(error, AmbiguityError) else ():
                if cells := [*filter(MARK_OUT_OF.fullmatch, column.categories)]:
                    cause = f"{quoted(column.name)} has cells such as {named(cells[:3])}."
                    mend = "Write each as one number, all on one scale."
                    raise InputError("columns", f"{cause} {mend}") from None
            raise
        wanted = inputs.get("groups") or ()
        if layout.is_summary:
            figures = yield from read_summaries(table.complete_rows, layout, self.count, wanted)
            samples = [Sample(*each, name) for name, each in figures.items()]
            return SampleData(samples, table.column(layout.columns[1]).unit)
        table = table.with_numbers(layout.columns, "columns")
        for name in layout.frequencies:
            refuse_percentages(table, name)
        found, counts = yield from read_samples(
            table.complete_rows, layout, self.count, self.paired, wanted
        )
        units = sorted({table.column(name).unit for name in layout.columns} - {""})
        if len(units) > 1:
            yield Notice(f"The columns’ units differ ({', '.join(units)}).")
        samples = [Sample.of(x, name, "data", counts.get(name)) for name, x in found.items()]
        unit = max(units, key=len, default="")
        return SampleData(samples, unit, layout, [*found.values()], counts=counts)

    def _layout(self, table: Dataset, asked: Inputs) -> Calculation[SampleLayout]:
        group, subject = ("".join(asked.get(key, ())) for key in ("group", "subject"))
        given = SampleLayout(asked["columns"], group, subject, frequencies=asked.get("count") or ())
        profiles, preview = table.profiles(), table.preview
        return sample_layouts.find_sample_layout(profiles, self.count, self.paired, given, preview)


def _typed(inputs: Inputs, suffixes: Sequence[str]) -> Calculation[SampleData]:
    figures = [each for each in inputs.values() if isinstance(each, Quantity)]
    bare = [each.beside() for each in figures if not each.is_percentage]
    # 52% with a standard deviation of 8 is 52, but with one of 0.08 it is 0.52.
    unit = "%" if len(bare) < len(figures) and any(abs(each) > 1 for each in bare) else ""
    if unit:
        yield Notice("Some figures have a % sign, so all are read in percent: 50% is 50.")
    samples = []
    for suffix in suffixes:
        n, known = inputs[f"n{suffix}"], inputs.get(f"sigma{suffix}")
        if n < 2 and not known:
            raise InputError(f"n{suffix}", "A standard deviation needs a size of at least 2.")
        mean, sd = (inputs[name + suffix].beside(unit) for name in ("mean", "sd"))
        samples.append(Sample(n, mean, None if known else sd, f"sample {suffix}".strip()))
    return SampleData(samples, unit)


def _typed_lists(inputs: Inputs) -> SampleData:
    if not 2 <= (count := len(inputs["means"])) <= MAX_GROUPS:
        raise InputError("means", f"Give from 2 to {MAX_GROUPS} means.")
    labels = inputs["means"].labels or inputs["sizes"].labels or inputs["sds"].labels
    names = labels or numbered("group", count)
    sizes, means, sds = (in_order_of(names, inputs[key], key) for key in ("sizes", "means", "sds"))
    return SampleData(list(map(Sample, map(int, sizes), means, sds, names)))
