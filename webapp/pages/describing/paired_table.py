"""The table of a correlation, in the layouts that books print pairs in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from mathcore.columns import Rows
from mathcore.columns.printed_pairs import as_table
from mathcore.columns.ranks import plain_ranks
from mathcore.columns.sample_lines import SampleLines
from mathcore.errors import AmbiguityError, Choice, quoted
from mathcore.formatting.numbers import input_text
from mathcore.grammar.questions import spell_column
from mathcore.wording import listed, named
from mathcore.worked import Calculation, Notice
from webapp.datasets.dataset import Dataset
from webapp.datasets.number_conversion import DECIMAL
from webapp.lessons.data_input import ColumnMenu
from webapp.lessons.fields import ChoiceField, Query
from webapp.lessons.fields.table import DATA_KEYS
from webapp.lessons.reshaping import cells_in, is_small, table_of
from webapp.lessons.sample_table import SampleTable

_LAST = {"total": "It holds the sums", "data": "It is data"}
LAST_ROW = ChoiceField(
    "last_row", "A last row that equals the sums", {"": "Ask"} | _LAST, optional=True
)
_WORKING = re.compile(r"(?i)x ?[*·×]? ?y|[xy](?:²|\^2)")
_MOST_ROWS = 500  # a longer table was not copied from a page


@dataclass(frozen=True)
class PairedTable(SampleTable):
    def _direction(self, lines: SampleLines) -> str:
        # Down the columns there would be two cases, whose correlation says nothing.
        is_across = len(lines.cells) == 2 < lines.width and lines.labels
        if is_across and lines.is_ragged:
            pairs = zip(lines.labels, lines.cells, strict=True)
            sizes = listed([f"{quoted(label)} has {len(cells)} values" for label, cells in pairs])
            question = (
                f"{sizes}, so the pairs may have shifted. Write NA where a value is missing. "
                "Or are the last ones missing? If so, set layout to rows."
            )
            raise AmbiguityError.respelling("layout", question, {"The last are missing": "rows"})
        return "rows" if is_across else super()._direction(lines)

    def _opened(self, query: Query) -> Dataset:
        if not any(any(query.get(key, ())) for key in DATA_KEYS[1:] if key != DECIMAL):
            query = query if self.text(query) else {**query, "data": [as_table(self.data(query))]}
        table = super()._opened(query)
        if is_small(table, _MOST_ROWS):
            asked = ColumnMenu.named(query, "columns")
            table = _with_ranks(_without_working(_stacked(table, asked), asked))
        # This page asks about such a row.
        notices = [
            n for n in table.reading.notices if not n.startswith("The last row equals the s")
        ]
        return replace(table, reading=replace(table.reading, notices=notices))


def _stacked(table: Dataset, asked: Sequence[str]) -> Dataset:
    """Columns x, y, x, y are one table that was printed in parts, side by side."""
    names = table.names()
    width = names.index(second) if (second := f"{names[0]}_2") in names else 0
    if width < 2 or set(asked) & set(names[width:]):
        return table
    copies = range(2, len(names) // width + 1)
    if [*names[width:]] != [f"{name}_{copy}" for copy in copies for name in names[:width]]:
        return table
    _, *rows = cells_in(table)
    parts = (row[at : at + width] for at in range(0, len(names), width) for row in rows)
    notices = [n for n in table.reading.notices if not n.startswith("A second column")]
    notices.append("The headings repeat, so each part of the table is read under the one before.")
    return table_of([names[:width], *filter(any, parts)], notices)


def _without_working(table: Dataset, asked: Sequence[str]) -> Dataset:
    """Beside x and y, the columns xy, x² and y² are steps towards r, and no data."""
    names = table.names()
    working = [name for name in names if _WORKING.fullmatch(name)]
    rest = [name.casefold() for name in table.names("number") if name not in working]
    if len(working) < 2 or rest != ["x", "y"] or set(asked) & set(working):
        return table
    kept = [at for at, name in enumerate(names) if name not in working]
    notice = f"Left out, as worked out from the values: {named(working)}."
    cells = [[row[at] for at in kept] for row in cells_in(table)]
    return table_of(cells, [*table.reading.notices, notice])


def _with_ranks(table: Dataset) -> Dataset:
    if not table.names("text"):
        return table
    names, *rows = cells_in(table)
    columns: list[Sequence[str]] = list(zip(*rows, strict=True))
    notices = []
    for place, cells in enumerate(columns):
        if ranks := plain_ranks(cells):
            columns[place] = ranks
            old, new = next(pair for pair in zip(cells, ranks, strict=True) if pair[0] != pair[1])
            name = quoted(table.names()[place])
            notices.append(f"{name} is read as ranks: {quoted(old)} is {new}.")
    if not notices:
        return table
    return table_of([names, *zip(*columns, strict=True)], [*table.reading.notices, *notices])


def without_sums(
    rows: Rows, names: Sequence[str], answer: str | None
) -> Calculation[tuple[Rows, str]]:
    """Asks about a last row that is the sum of the others, since it alone would make r near 1.

    Gives the rows, and a filter by which other pages can leave that row out too, or else nothing.
    """
    columns, size = [rows.values[name] for name in names], len(rows.numbers)
    if size < 4 or answer == "data":
        return rows, ""
    with np.errstate(all="ignore"):
        is_sum = all(np.isclose(x[-1], np.nansum(x[:-1]), rtol=1e-9, atol=0) for x in columns)
    if not is_sum or not any(x[-1] for x in columns):
        return rows, ""
    last = ", ".join(input_text(x[-1]) for x in columns[:5]) + ", …" * (len(columns) > 5)
    if not answer:
        question = f"The last row ({last}) equals the sums of the rows above it. Is it their total?"
        choices = [Choice(label, {LAST_ROW.name: key}) for key, label in _LAST.items()]
        raise AmbiguityError(LAST_ROW.name, f"{question} Set last_row to total or data.", choices)
    yield Notice(f"Left out: the last row ({last}), which holds the sums.")
    tests = (
        f"{spell_column(name)} != {float(x[-1])!r}" for name, x in zip(names, columns, strict=True)
    )
    return rows.take(np.arange(size) < size - 1), " or ".join(tests)
