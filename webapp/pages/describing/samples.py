"""What is to be described: a typed list, a frequency table, classes, or columns of a table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from mathcore.columns import CATEGORY, Role, Rows
from mathcore.columns.profiles import MAX_GROUPS
from mathcore.columns.roles import Picks
from mathcore.columns.sample_layouts import NO_GROUP
from mathcore.columns.sample_lines import read_sample_lines
from mathcore.descriptive.classes import MOST_CLASSES, are_classes
from mathcore.descriptive.column_parts import MOST_COLUMNS, Column, column_parts
from mathcore.descriptive.frequency_tables import READINGS, read_frequency_table
from mathcore.descriptive.layouts import ONCE, Layout, find_layout
from mathcore.errors import AmbiguityError, Choice, InputError, quoted
from mathcore.numerics.arrays import Array
from mathcore.reading.lists import NumberList, read_numbers
from mathcore.worked import Calculation, Notice, answer_of
from webapp.datasets.dataset import Dataset
from webapp.datasets.number_conversion import DECIMAL
from webapp.lessons.data_input import ColumnMenu, DataInput
from webapp.lessons.fields import Field, Inputs, NumbersField, Query
from webapp.lessons.fields.table import DATA_KEYS, TableField
from webapp.lessons.reshaping import cells_in, is_small, table_of
from webapp.lessons.sample_table import LAYOUT, SampleTable, shown_if

_MOST_CELLS = 2_000_000  # of a larger table, the form does not work out what is picked
_LAYOUT = replace(LAYOUT, label="Read the data as", choices={**LAYOUT.choices, **READINGS})


class Sample(NamedTuple):
    """`values` are numbers, or else the `labels` of classes or categories stand for them."""

    name: str
    values: Array | Sequence[Any] = ()
    labels: Sequence[str] = ()
    counts: Array | Sequence[Any] | None = None
    shares: bool = False
    rows: Array | None = None  # the row of the table that each value is in
    is_percent: bool = False  # whether a value of 45 is 45%


class Samples(NamedTuple):
    """`parts` are the groups of the `whole`, or columns side by side, which make no whole."""

    whole: Sample | None
    parts: Sequence[Sample] = ()
    layout: Layout = Layout()
    table: Dataset | None = None


@dataclass(frozen=True)
class ValuesField(NumbersField):
    """A list, or else the text of a table, which is read as if it were in the data box."""

    def read(self, query: Query) -> Any:
        text = self.text(query).strip("\r\n ")
        try:
            is_table = read_frequency_table(text, layout := _LAYOUT.read(query) or "")
        except InputError:
            return text  # its question or its fault comes up when the table is read
        lines = None if is_table else read_sample_lines(text)
        has_samples = lines and (
            layout or (lines.marked and len(lines.labels) > 1 < min(map(len, lines.cells)))
        )
        return text if is_table or has_samples else super().read(query)

    def parse(self, text: str) -> NumberList | str:  # type: ignore[override]
        try:
            numbers = super().parse(text)
        except AmbiguityError as question:
            if text[0].isalpha() and question.message.startswith("There are"):
                return text  # several columns or rows, each with a name
            raise
        is_grouped = 1 < len(set(numbers.labels)) < len(numbers.labels) and "\n" in text
        if is_grouped:
            return text
        if numbers.unit == "%":  # 45% is 45, as it is in a table's column
            return read_numbers(text, self.name, sample=True, classes=True, unit="%")
        return numbers


@dataclass(frozen=True)
class _Table(SampleTable):
    def _opened(self, query: Query) -> Dataset:
        layout = _LAYOUT.read(query) or ""
        plain = {**query, LAYOUT.name: [""]} if layout in READINGS else query
        # A stored table, or text with options on how to read it, is already in cells.
        is_read = self.text(query) or any(
            any(query.get(k, ())) for k in DATA_KEYS[1:] if k != DECIMAL
        )
        source = TableField._opened(self, query) if is_read else None
        text = _as_typed(source) if source else self.data(query)
        asked = {name for key in _ROLES for name in ColumnMenu.named(query, key)} - {ONCE, NO_GROUP}
        try:
            found = read_frequency_table(text, layout)
        except InputError:
            if not (asked and self._names_its_columns(plain)):
                raise
            found = None
        if not found:
            return super()._opened(plain)
        names = found.cells[0]
        if asked - set(names) and self._names_its_columns(plain):
            return super()._opened(plain)
        if source and _columns(source) == [*found.columns]:
            return source
        notices = [*(source.reading.notices if source else ()), *found.notices]
        return table_of(found.cells, notices, query.get(DECIMAL, [""]))


def _columns(table: Dataset, most: int = MOST_COLUMNS) -> list[Column]:
    """The cells as text, if the table is small enough to be one of frequencies."""
    if not is_small(table, MOST_CLASSES) or len(table.columns) > most:
        return []
    found = []
    for column, (name, *cells) in zip(
        table.columns, zip(*cells_in(table), strict=True), strict=True
    ):
        sign = "%" * (column.unit == "%")
        found.append(Column(name, tuple(cell and cell + sign for cell in cells)))
    return found


def _as_typed(table: Dataset) -> str:
    rows = zip(*([name, *cells] for name, cells in _columns(table, MOST_CLASSES)), strict=True)
    return "\n".join(map("\t".join, rows))


_ROLES = "column", "group", "count"
_HINT = (
    "Or a frequency table (10-19\xa05 on each line), a stem-and-leaf plot, "
    "or a named list on each line (A:\xa01\xa02\xa03)."
)
_DATA = DataInput(
    [
        Role("column", "Columns", ("number", "text"), most=MAX_GROUPS),
        Role("group", "Split by", CATEGORY, without=NO_GROUP),
        Role("count", "Frequencies", without=ONCE),
    ],
    [ValuesField("values", "Numbers", sample=True, classes=True, optional=True, hint=_HINT)],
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
    return [*_DATA.fields(query, picks), shown_if(_DATA.table.lines(query), _LAYOUT, query)]


def read_samples(inputs: Inputs) -> Calculation[Samples]:
    if inputs["table"]:
        return (yield from _from_table(inputs["table"], inputs))
    if not isinstance(text := inputs["values"], str):
        return (yield from _typed(text))
    try:
        table = _DATA.table.read({"data": [text], "layout": [inputs["layout"] or ""]})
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
    classes = [each.name for each in _columns(table) if each.holds_classes]  # such as 1, 2, 3+
    table = table.with_numbers([name for name in layout.columns if name not in classes], "column")
    keys, counts = [*filter(None, [layout.group])], [*filter(None, [layout.frequency])]
    shares = layout.shares or any(each.is_share for each in table.profiles() if each.name in counts)
    samples = []
    for name in layout.columns:
        is_text = table.column(name).kind == "text"
        numbers = [*([] if is_text else [name]), *counts]
        labels, is_short = [name] * is_text + keys, len(layout.columns) > 1
        rows = yield from table.complete_rows(numbers, labels, "column", ragged=is_short)
        is_percent = table.column(name).unit == "%"
        samples.append(_sample(name, rows, layout, shares)._replace(is_percent=is_percent))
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
    parts = dict(zip(table.names(), column_parts(_columns(table)), strict=False))
    return find_layout(table.profiles(), parts, given, table.preview)


def _typed(numbers: NumberList | None) -> Calculation[Samples]:
    if not numbers:
        raise InputError("values", "There is nothing to describe. Type numbers, or choose a table.")
    if are_classes(numbers.labels):
        return Samples(Sample(numbers.name, (), numbers.labels, numbers, numbers.unit == "%"))
    if numbers.unit != "%":
        return Samples(Sample(numbers.name, numbers))
    yield Notice("The values are percentages, so the results are in per cent too.")
    return Samples(Sample(numbers.name, numbers, is_percent=True))


def _sample(name: str, rows: Rows, layout: Layout, shares: bool) -> Sample:
    counts = rows.values.get(layout.frequency)
    if name in rows.values:
        return Sample(name, rows.values[name], (), counts, shares, rows.numbers)
    codes, labels = rows.categories[name]
    return Sample(name, (), labels, np.bincount(codes, counts, len(labels)), shares)
