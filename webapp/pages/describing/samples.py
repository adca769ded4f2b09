"""What is to be described: a typed list, a frequency table, classes, or columns of a table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mathcore.columns import CATEGORY, Role, Rows
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.roles import Picks
from mathcore.columns.sample_layouts import NO_GROUP
from mathcore.descriptive.classes import are_classes, frequency_lines
from mathcore.descriptive.layouts import ONCE, Layout, find_layout
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.numerics.arrays import Array
from mathcore.reading.lists import NumberList, read_numbers
from mathcore.worked import Calculation, Notice, answer_of
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Field, Inputs, NumbersField, Query
from webapp.lessons.reshaping import table_of
from webapp.lessons.sample_table import LAYOUT, SampleTable, shown_if

_MOST_CELLS = 2_000_000  # of a larger table, the form does not work out what is picked


class Sample(NamedTuple):
    """`values` are numbers, or else the `labels` of classes or categories stand for them."""

    name: str
    values: Array | Sequence[Any] = ()
    labels: Sequence[str] = ()
    counts: Array | Sequence[Any] | None = None
    shares: bool = False
    rows: Array | None = None  # the row of the table that each value is in


class Samples(NamedTuple):
    """`parts` are the groups of the `whole`, or columns side by side, which make no whole."""

    whole: Sample | None
    parts: Sequence[Sample] = ()
    layout: Layout = Layout()
    table: Dataset | None = None


@dataclass(frozen=True)
class ValuesField(NumbersField):
    """A list; or the frequencies of classes, which are its labels; or else the text of a table."""

    def parse(self, text: str) -> NumberList | str:  # type: ignore[override]
        if lines := frequency_lines(text):
            name, labels, counts = lines
            found = read_numbers("[" + "; ".join(counts) + "]", self.name)
            return NumberList(found, name, labels, found.unit)
        try:
            numbers = super().parse(text)
        except AmbiguityError as question:
            if text[0].isalpha() and question.message.startswith("There are"):
                return text  # several columns or rows, each with a name
            raise
        is_grouped = 1 < len(set(numbers.labels)) < len(numbers.labels) and "\n" in text
        return text if is_grouped else numbers


@dataclass(frozen=True)
class _Table(SampleTable):
    def _opened(self, query: Query) -> Dataset:
        if not self._names_its_columns(query) and (lines := frequency_lines(self._as_text(query))):
            name, labels, counts = lines
            return table_of([[name or "class", "frequency"], *zip(labels, counts, strict=True)], ())
        return super()._opened(query)


_HINT = "Or a class and its frequency on each line (10-19 5), or a named list on each (A: 1 2 3)."
_DATA = DataInput(
    [
        Role("column", "Columns", ("number", "text"), most=MAX_GROUPS),
        Role("group", "Split by", CATEGORY, without=NO_GROUP),
        Role("count", "Frequencies", without=ONCE),
    ],
    [ValuesField("values", "Numbers", sample=True, optional=True, hint=_HINT)],
    resets=["layout", "working", "width", "start", "low", "high", "at"],
    source=partial(_Table, of_samples=True, count=1),
)


def sample_fields(query: Query) -> list[Field]:
    picks: Picks = {}
    table = _DATA.table.peek(query)
    if table and table.rows * len(table.columns) <= _MOST_CELLS:
        with suppress(InputError):
            picks = answer_of(_layout(table, _DATA.asked(table, query))).picks
    assert isinstance(_DATA.table, SampleTable)
    return [*_DATA.fields(query, picks), shown_if(_DATA.table.lines(query), LAYOUT, query)]


def read_samples(inputs: Inputs) -> Calculation[Samples]:
    if inputs["table"]:
        return (yield from _from_table(inputs["table"], inputs))
    if not isinstance(text := inputs["values"], str):
        return _typed(text)
    try:
        table = _DATA.table.read({"data": [text]})
        assert table
        return (yield from _from_table(table, {role.key: [] for role in _DATA.roles}))
    except AmbiguityError as question:
        moved = {"values": "", "data": text}  # to where its columns have menus
        choices = [Choice(label, {**moved, **changes}) for label, changes in question.choices]
        raise AmbiguityError("values", question.message, choices, question.rows) from None
    except InputError as error:
        raise InputError("values", error.message) from None


def _from_table(table: Dataset, asked: Inputs) -> Calculation[Samples]:
    layout = yield from _layout(table, asked)
    table = table.with_numbers(layout.columns, "column")
    keys, counts = [*filter(None, [layout.group])], [*filter(None, [layout.frequency])]
    shares = any(each.is_share for each in table.profiles() if each.name in counts)
    samples = []
    for name in layout.columns:
        is_text = table.column(name).kind == "text"
        numbers = [*([] if is_text else [name]), *filter(None, [layout.upper]), *counts]
        labels, is_short = [name] * is_text + keys, len(layout.columns) > 1
        rows = yield from table.complete_rows(numbers, labels, "column", ragged=is_short)
        samples.append(_sample(name, rows, layout, shares))
    if len(samples) > 1:
        return Samples(None, samples, layout, table)
    if not layout.group:
        return Samples(samples[0], (), layout, table)
    codes, groups = rows.categories[layout.group]
    if len(groups) > MAX_GROUPS:
        cause = (
            f"{quoted(layout.group)} makes {len(groups):,} groups, and the limit is {MAX_GROUPS}."
        )
        raise InputError("group", f"{cause} Choose another column, or filter the rows.")
    parts = [
        _sample(name, rows.take(codes == code), layout, shares)._replace(name=group)
        for code, group in enumerate(groups)
    ]
    kept = [each for each in parts if each.counts is None or np.any(each.counts)]
    if len(kept) < len(parts):
        yield Notice("A group whose frequencies are all 0 is left out.")
    return Samples(samples[0], kept, layout, table)


def _layout(table: Dataset, asked: Inputs) -> Calculation[Layout]:
    given = Layout(asked["column"], "".join(asked["group"]), "".join(asked["count"]))
    return find_layout(table.profiles(), given, table.preview)


def _typed(numbers: NumberList | None) -> Samples:
    if not numbers:
        raise InputError("values", "There is nothing to describe. Type numbers, or choose a table.")
    if not are_classes(numbers.labels):
        return Samples(Sample(numbers.name, numbers))
    return Samples(Sample(numbers.name, (), numbers.labels, numbers, numbers.unit == "%"))


def _sample(name: str, rows: Rows, layout: Layout, shares: bool) -> Sample:
    counts = rows.values.get(layout.frequency)
    if layout.upper:
        ends = zip(rows.values[name].tolist(), rows.values[layout.upper].tolist(), strict=True)
        return Sample("", (), [" to ".join(map(input_text, each)) for each in ends], counts, shares)
    if name in rows.values:
        return Sample(name, rows.values[name], (), counts, shares, rows.numbers)
    codes, labels = rows.categories[name]
    return Sample(name, (), labels, np.bincount(codes, counts, len(labels)), shares)
