"""Tables that are written for the eye, rewritten so that each row and column stands by itself."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from mathcore.columns.habits import MARK, filled_down, full_marks
from mathcore.columns.vocabulary import names_a_factor
from webapp.datasets import conversion
from webapp.datasets.dataset import Dataset
from webapp.datasets.external.dataset import LiveDataset
from webapp.datasets.importing import Column
from webapp.lessons.fields import Query
from webapp.lessons.fields.table import from_text

_READ_AS = {"read_delimiter": ["tab"], "read_header": ["yes"], "read_skip": ["0"]}
_MOST_CELLS = 20_000  # a larger table was not laid out by hand


def table_of(
    cells: Sequence[Sequence[object]], notices: Iterable[str], decimal: Sequence[str] = ("",)
) -> Dataset:
    """A table of these headings and rows, with notices on how they came to be."""
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(cells)
    options = {**_READ_AS, conversion.DECIMAL: decimal}
    if len(cells[0]) == 1:
        options["read_delimiter"] = ["none"]
    table = from_text({"data": [text.getvalue()], **options})
    return replace(
        table, reading=replace(table.reading, notices=[*notices, *table.reading.notices])
    )


def cells_in(table: Dataset) -> list[Sequence[str]]:
    """The headings and rows, as text. A heading that the reader made up is empty."""
    names, *rows = table.texts(table.names(), table.rows)
    return [["" if re.fullmatch(r"column\d+", name) else name for name in names], *rows]


def is_small(table: Dataset, rows: int = _MOST_CELLS) -> bool:
    cells = table.rows * len(table.columns)
    return not isinstance(table, LiveDataset) and table.rows <= rows and cells <= _MOST_CELLS


def with_merged_cells(table: Dataset) -> Dataset:
    """A group that is written only on its first row goes for the rows beneath."""
    for place, column in enumerate(table.columns if is_small(table) else ()):
        is_label = names_a_factor(column.name) or (column.kind == "text" and not place)
        if not (is_label and column.missing and len(table.columns) > 1):
            continue
        if (places := filled_down(table.categories(column.name, ordered=False))) is not None:
            note = "Each empty cell takes the value above it, as in merged cells."
            filled = replace(column, missing=0, identifier=False, notes=[*column.notes, note])
            table = _with_column(table, place, filled, _content(table).column(place).take(places))
    return table


def with_marks(table: Dataset, query: Query) -> Dataset:
    """Marks such as 15/20 are numbers, with `/20` as their unit."""
    for place, column in enumerate(table.columns if is_small(table) else ()):
        if column.kind != "text" or MARK.fullmatch(column.name):
            continue
        cells = table.categories(column.name, ordered=False)
        if found := full_marks(cells.labels):
            whole, marks = found
            read = conversion.converted(
                column, cells.respelt(marks), table.row_numbers, query, "columns"
            )
            notes = [f"These are read as marks out of {whole}.", *read[0].notes]
            table = _with_column(
                table, place, replace(read[0], notes=notes, unit=f"/{whole}"), read[1]
            )
    return table


def _content(table: Dataset) -> Any:
    return pq.read_table(table.content) if isinstance(table.content, Path) else table.content


def _with_column(table: Dataset, place: int, column: Column, cells: Any) -> Dataset:
    columns = [*table.columns[:place], column, *table.columns[place + 1 :]]
    content = _content(table).set_column(place, column.name, cells)
    return replace(table, reading=replace(table.reading, columns=columns), content=content)
