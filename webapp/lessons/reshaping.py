"""Tables that are written for the eye, rewritten so that each row and column stands by itself."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from mathcore.columns.counts import Counts, written_counts
from mathcore.columns.numbers_in_text import MARK_OUT_OF, marks_out_of
from mathcore.columns.outcomes import outcomes_run_down
from mathcore.errors import AmbiguityError, InputError
from mathcore.reading.matrices import NumberGrid
from mathcore.reading.structure.heading_words import heading_key, names_a_factor
from webapp.datasets import number_conversion
from webapp.datasets.dataset import Dataset
from webapp.lessons.fields import Query
from webapp.lessons.fields.table import from_text

_MOST_LINES, _LONGEST = 60, 10_000  # of typed counts
_MOST_CELLS = 20_000  # a larger table was not laid out by hand


def table_of(
    cells: Sequence[Sequence[object]], notices: Iterable[str], decimal: Sequence[str] = ("",)
) -> Dataset:
    """A table of these headings and rows, with notices on how they came to be."""
    text = io.StringIO()
    csv.writer(text, "excel-tab").writerows(cells)
    read = {"delimiter": "tab" if len(cells[0]) > 1 else "none", "header": "yes", "skip": "0"}
    options = {f"read_{key}": [value] for key, value in read.items()}
    table = from_text({"data": [text.getvalue()], **options, number_conversion.DECIMAL: decimal})
    reading = replace(table.reading, notices=[*notices, *table.reading.notices])
    return replace(table, reading=reading)


def cells_in(table: Dataset) -> list[Sequence[str]]:
    """The headings and rows, as text. A heading that the reader made up is empty."""
    names, *rows = table.texts(table.names(), table.rows)
    return [["" if re.fullmatch(r"column\d+", name) else name for name in names], *rows]


def is_small(table: Dataset, rows: int = _MOST_CELLS) -> bool:
    cells = table.rows * len(table.columns)
    return not table.is_external and table.rows <= rows and cells <= _MOST_CELLS


def with_merged_cells(table: Dataset) -> Dataset:
    """A group that is written only on its first row goes for the rows beneath."""
    for place, column in enumerate(table.columns if is_small(table) else ()):
        is_label = names_a_factor(column.name) or (column.kind == "text" and not place)
        if not (is_label and column.missing and len(table.columns) > 1):
            continue
        if (places := table.categories(column.name, ordered=False).filled_down()) is not None:
            note = "Each empty cell takes the value above it, as in merged cells."
            filled = replace(column, missing=0, identifier=False, notes=[*column.notes, note])
            table = table.with_column(filled, table.cells(column).take(places))
    return table


def with_marks(table: Dataset, query: Query) -> Dataset:
    """Marks such as 15/20 are numbers, with `/20` as their unit."""
    for column in table.columns if is_small(table) else ():
        if column.kind != "text" or MARK_OUT_OF.fullmatch(column.name):
            continue
        cells = table.categories(column.name, ordered=False)
        if found := marks_out_of(cells.labels):
            whole, marks = found
            cells, rows = cells.respelt(marks), table.row_numbers
            read, values = number_conversion.read_as_numbers(column, cells, rows, query, "columns")
            notes = [f"These are read as marks out of {whole}.", *read.notes]
            table = table.with_column(replace(read, notes=notes, unit=f"/{whole}"), values)
    return table


def with_outcomes_across(table: Dataset, success: str) -> Dataset:
    """A grid with a row to each outcome is turned, so that it has a row to each sample."""
    (corner, *across), *rows = cells_in(table)
    first, *rest = table.columns
    if first.kind != "text" or not outcomes_run_down(corner, across, [r[0] for r in rows], success):
        return table
    if any(c.kind != "number" and not any(x.endswith("%") for x in c.categories) for c in rest):
        return table
    turned = list(zip(["", *table.names()[1:]], *rows, strict=True))
    notice = "The outcomes run down the rows, so each column is a sample."
    return table_of(turned, [*table.reading.notices, notice])


def as_written(text: str, table: Dataset | None, two_way: bool, may_ask: bool) -> Dataset | None:
    """Counts written as “Summary figures” takes them, where their `table`, if any, lost some."""
    if len(text) > _LONGEST or text.count("\n") > _MOST_LINES:
        return None
    has_numbers = table and table.names("number")
    if table and table.rows > 4 and not has_numbers and table.profiles()[0].repeats:
        return None  # a row to each case, in categories such as 18-25
    try:
        found = written_counts(text, two_way)
    except InputError as error:
        if isinstance(error, AmbiguityError) and may_ask and not has_numbers:
            raise
        return None
    if not found or (table and _holds(table, found)):
        return None
    counts = Counts.of(found)
    rows = ([label, *row] for label, row in zip(counts.row_labels, counts.rows, strict=True))
    corner = "" if two_way else "category"
    return table_of([[corner, *counts.column_labels], *rows], found.notices)


def _holds(table: Dataset, found: NumberGrid[int]) -> bool:
    """Whether the table has as many numbers, and each row's label in a cell or a heading."""
    numbers = [each for each in table.headings() if each.kind == "number"]
    if table.rows * len(numbers) < sum(count > 0 for row in found.rows for count in row):
        return False
    names, *rows = cells_in(table)
    if all(row[0].endswith(":") for row in rows):
        return False
    cells = {*names, *(cell for row in rows for cell in row), *(f"{names[0]} {r[0]}" for r in rows)}
    return set(map(heading_key, found.row_labels)) <= set(map(heading_key, cells))
