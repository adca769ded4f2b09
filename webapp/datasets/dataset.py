"""A table as pages take it, wherever it is kept: as NumPy arrays, or for questions in SQL."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy as sa
from numpy.typing import NDArray

from mathcore.columns import Categories, ColumnHeading, Rows, complete_rows
from mathcore.columns.labels import LETTER_CASE, as_labels
from mathcore.columns.numbers_in_text import as_numbers
from mathcore.columns.profiles import ColumnProfile
from mathcore.columns.roles import HOLDS
from mathcore.errors import InputError, quoted, suggestion
from mathcore.reading.structure.derived_columns import derived_columns
from mathcore.reading.values.category_order import natural_order
from mathcore.tables import Source, filtered, queries, scales
from mathcore.tables.categories import category_text
from mathcore.tables.preparing.steps import Preparation
from mathcore.tables.source import column_place
from mathcore.worked import Calculation, Notice
from webapp.datasets.external.table import ExternalTable
from webapp.datasets.importing import Column, Reading
from webapp.datasets.number_conversion import is_convertible, read_as_numbers
from webapp.datasets.parquet.duckdb_engine import QueriedTable, fetch_values, open_source
from webapp.datasets.parquet.summary_file import with_summary
from webapp.datasets.sources import for_request, numbers_for, source_column, source_on
from webapp.db.database import connection

_MOST_COMPARED = 60
_MOST_NOTICES = 6
_PREVIEW_ROWS, _PREVIEW_COLUMNS = 5, 10
# What the reader notes about a column's spellings, which `labels` overrules.
_SPELLING_NOTES = (" as different values.", "“?” is read as a value")


@dataclass(frozen=True, eq=False)
class Dataset:
    """A typed, built-in, stored or external table. Its rows are read when they are asked for.

    Most lessons want `select` or `complete_rows`; `source` is for `mathcore.tables`.
    `field` names the form field that an error belongs to.
    """

    title: str
    reading: Reading
    content: (
        Any  # an Arrow table, the path of a Parquet file, a `QueriedTable` or an `ExternalTable`
    )
    query: Mapping[str, Sequence[str]] = field(default_factory=dict)  # opens it in another lesson
    kept: NDArray[np.bool_] | None = None  # the rows that pass the filter
    filter_notices: Sequence[str] = ()
    converted: Mapping[str, Any] = field(default_factory=dict)  # Arrow arrays of the kept rows
    in_site_database: bool = False  # whether that holds the same rows, under the table's name
    preparation: Preparation | None = None  # the steps that made it of another table

    @property
    def name(self) -> str:
        """As in its address. A typed table has none."""
        return "".join(self.query.get("table", ()))

    @property
    def is_external(self) -> bool:
        """Whether its rows stay in another database, and are fetched for each request."""
        return isinstance(self.content, ExternalTable)

    @property
    def columns(self) -> Sequence[Column]:
        """Each column's name, kind and notes, without its cells."""
        return self.reading.columns

    @property
    def rows(self) -> int:
        """How many rows pass the filter."""
        return self.reading.rows if self.kept is None else int(np.count_nonzero(self.kept))

    @property
    def row_numbers(self) -> NDArray[np.intp]:
        """Each row's place in the whole table, from 1."""
        return (np.arange(self.rows) if self.kept is None else np.flatnonzero(self.kept)) + 1

    def names(self, *kinds: str) -> list[str]:
        """The names of all columns, or of those of these kinds."""
        return [each.name for each in self.columns if not kinds or each.kind in kinds]

    def headings(self) -> list[ColumnHeading]:
        """The columns, for choosing among. Numbers with a stray word count as numbers."""
        return [
            ColumnHeading(c.name)
            if self._nearly_numbers(c)
            else ColumnHeading(c.name, c.kind, c.identifier)
            for c in self.columns
        ]

    def _nearly_numbers(self, column: Column) -> bool:
        return is_convertible(column, self.reading.rows, self.query)

    def with_derivations(self) -> list[ColumnHeading]:
        """As `headings`, saying which columns are totals or the like of the others."""
        numbers = self.names("number")
        names = [name for name in numbers if not self.column(name).identifier] or numbers
        names = names if 2 < len(names) <= _MOST_COMPARED else []
        found = derived_columns({name: self.numbers(name) for name in names})
        return [each._replace(derived=str(found.get(each.name, ""))) for each in self.headings()]

    def profiles(self) -> list[ColumnProfile]:
        """The columns, for recognising a layout."""
        pairs = zip(self.headings(), self.columns, strict=True)
        return [ColumnProfile(h, partial(self._profiled, h), column.unit) for h, column in pairs]

    def _profiled(self, heading: ColumnHeading) -> NDArray[np.float64] | Categories:
        if self.column(heading.name).kind == "number":
            return self.numbers(heading.name)
        cells = self.categories(heading.name, ordered=False)
        if heading.kind != "number":
            return cells
        return np.ma.filled(as_numbers(cells, self.row_numbers, "point").values * 1.0, np.nan)

    def with_numbers(
        self, names: Sequence[str], field: str = "table", ask: bool = False
    ) -> "Dataset":
        """The table with those of these columns that are mostly numbers read as numbers.

        With `ask`, even a word among them is not taken as missing without a question.
        """
        table = self
        for each in [c for name in names if self._nearly_numbers(c := self.column(name, field))]:
            cells = self.categories(each.name, ordered=False)
            found = read_as_numbers(each, cells, self.row_numbers, self.query, field, ask)
            table = table.with_column(*found)
        return table

    def with_ranks(self) -> "Dataset":
        """The table with each ordered category as a number, which is its place."""
        table = self
        for each in self.columns:
            if places := scales.ranks(source_column(each)):
                notes = (*each.notes, scales.scale_notice(each.name, places))
                column = Column(each.name, "number", each.missing, notes=notes, ordered=True)
                column = replace(column, label=each.label)
                table = table.with_column(column, numbers_for(self.cells(each), places))
        return table

    def with_column(self, column: Column, cells: Any) -> "Dataset":
        """With this description and Arrow array in place of the column of the same name."""
        columns = [column if each.name == column.name else each for each in self.columns]
        converted = {**self.converted, column.name: cells}
        return replace(self, reading=replace(self.reading, columns=columns), converted=converted)

    def complete_rows(
        self,
        values: Sequence[str] = (),
        categories: Sequence[str] = (),
        field: str = "table",
        *,
        may_lack: Collection[str] = (),
        ordered: bool = True,
        ragged: bool = False,
    ) -> Calculation[Rows]:
        """The rows that have all these numbers or dates, and categories, with every notice.

        With `ragged` the columns may end before the table does, which then needs no notice.
        """
        table = self.with_numbers(values, field)
        yield from map(Notice, table.notices([*values, *categories], labels=categories))
        coded = {}
        for name in categories:
            coded[name] = yield from self.labels(name, field, ordered=ordered)
        arrays = {name: table.values(name, field) for name in values}
        return (yield from complete_rows(arrays, coded, self.row_numbers, may_lack, field, ragged))

    def select(self, names: Sequence[str], field: str = "table") -> Calculation[Rows]:
        """As `complete_rows`, taking columns of numbers as values and the rest as categories."""
        kinds = {each.name: each.kind for each in self.headings()}
        numbers = [name for name in names if kinds[self.column(name, field).name] == "number"]
        return self.complete_rows(numbers, [name for name in names if name not in numbers], field)

    def preview(self, names: Sequence[str] = ()) -> list[Sequence[str]]:
        """The headings and first rows as text: of all columns, or of these if there are many."""
        shown = names if names and len(self.columns) > _PREVIEW_COLUMNS else self.names()
        return self.texts(shown[:_PREVIEW_COLUMNS], _PREVIEW_ROWS)

    def texts(self, names: Sequence[str], rows: int) -> list[Sequence[str]]:
        """These headings, and so many rows under them, as text."""
        columns = (self.cells(self.column(name))[:rows].to_pylist() for name in names)
        texts = (["" if cell is None else category_text(cell) for cell in each] for each in columns)
        return [names, *map(list, zip(*texts, strict=True))]

    def notices(self, names: Sequence[str] | None = None, labels: Sequence[str] = ()) -> list[str]:
        """How the table, and these of its columns, were read; and what the filter left out.

        Name in `labels` those read by the method of that name, which has notices of its own.
        """
        used = [each for each in self.columns if names is None or each.name in names]
        used = [_without_spelling_notes(each) if each.name in labels else each for each in used]
        found = replace(self.reading, columns=used).all_notices
        if (more := len(found) - _MOST_NOTICES) > 1:
            found[_MOST_NOTICES:] = [f"There are {more} more notes on how the table was read."]
        return [*found, *self.filter_notices]

    def column(self, name: str, field: str = "table", kind: str = "") -> Column:
        """The column of this name; letter case matters only where it tells two apart."""
        column = self.columns[column_place(self.names(), name, field)]
        if kind and column.kind != kind:
            cause = f"{quoted(column.name)} holds {HOLDS[column.kind]}, not {HOLDS[kind]}."
            mend = scales.way_to_numbers(source_column(column)) * (kind == "number")
            mend = mend or " ".join(column.notes[-1:]) or suggestion("\0", self.names(kind))
            raise InputError(field, f"{cause} {mend}")
        return column

    def numbers(self, name: str, field: str = "table") -> NDArray[np.float64]:
        """Floats, with NaN where missing."""
        return np.array(self.cells(self.column(name, field, "number")), np.float64)

    def values(self, name: str, field: str = "table") -> NDArray[Any]:
        """As `numbers` or `dates`, but whole numbers stay int64, masked if any are missing."""
        if self.column(name, field).kind == "date":
            return self.dates(name, field)
        cells = self.cells(self.column(name, field, "number"))
        if not pa.types.is_signed_integer(cells.type):
            return np.array(cells, np.float64)
        whole = np.array(cells.fill_null(0), np.int64)
        return np.ma.masked_array(whole, np.array(cells.is_null())) if cells.null_count else whole

    def dates(self, name: str, field: str = "table") -> NDArray[np.datetime64]:
        """Days, or microseconds if the column has times, with NaT where missing."""
        return np.array(self.cells(self.column(name, field, "date")))

    def categories(self, name: str, field: str = "table", *, ordered: bool = True) -> Categories:
        """Any column as codes and labels. Only values that occur are listed, in their order.

        Without `ordered` they come as stored, which is much faster for a column of ids.
        """
        column = self.column(name, field)
        encoded = self.cells(column).dictionary_encode().combine_chunks()
        values, indices = encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy()
        if not ordered:
            labels = tuple(map(category_text, values))
            return Categories(indices.astype(np.intp), labels).occurring()
        occurs = np.bincount(indices + 1, minlength=len(values) + 1)[1:]
        places = {value: place for place, value in enumerate(values) if occurs[place]}
        order: Sequence[Any] = [value for value in column.categories if value in places]
        if len(order) < len(places):
            order = natural_order(places) if column.kind == "text" else sorted(places)
        codes = np.full(len(values) + 1, -1, np.intp)
        codes[[places[value] for value in order]] = np.arange(len(order))
        return Categories(codes[indices], tuple(map(category_text, order)))

    def labels(
        self, name: str, field: str = "table", *, ordered: bool = True
    ) -> Calculation[Categories]:
        """A column of classes, groups or items: `?` is missing, and `Milk` is `milk`."""
        found = self.categories(name, field, ordered=ordered)
        column = self.column(name, field)
        if column.kind != "text":
            return found
        return (yield from as_labels(found, column.name, self.letter_case))

    @property
    def letter_case(self) -> str:
        return "".join(self.query.get(LETTER_CASE, ())[-1:])

    def source(self) -> Source:
        """The rows that pass the filter, for `mathcore.tables`. Open until the request ends."""
        return for_request(self, self._open).with_letter_case(self.letter_case)

    def _current_content(self) -> Any:
        if self.kept is None and not self.converted:
            return self.content
        return pa.table(list(map(self.cells, self.columns)), self.names())

    @contextmanager
    def _open(self) -> Iterator[Source]:
        rows = self._current_content()
        if isinstance(rows, ExternalTable | QueriedTable):
            yield rows.source
        elif self.in_site_database and rows is self.content:
            yield source_on(connection(), self.name, rows.schema, self.columns)
        else:
            with open_source(rows, self.columns) as source:
                yield with_summary(source, rows) if isinstance(rows, Path) else source

    def filtered(self, where: str) -> "Dataset":
        """The rows that pass a test in the syntax of questions. Their database does the testing."""
        if self.is_external:
            worked = filtered.worked(self.source(), where)
            content = replace(self.content, source=worked.answer)
            reading = replace(self.reading, rows=int(queries.count(content.source)))
            result = replace(self, reading=reading, content=content)
        else:
            content = self._current_content()
            is_open = isinstance(content, QueriedTable)
            with (
                nullcontext(content.source)
                if is_open
                else open_source(content, self.columns) as source
            ):
                worked = filtered.worked(source.with_letter_case(self.letter_case), where)
                passes = sa.func.coalesce(sa.and_(*worked.answer.filters), sa.false())
                kept = np.array(fetch_values(source, passes), bool)
            result = replace(self, content=content, converted={}, kept=kept)
        notices = (*worked.notices, f"The filter keeps {result.rows:,} of the {self.rows:,} rows.")
        return replace(result, query={**self.query, "where": [where]}, filter_notices=notices)

    def cells(self, column: Column) -> Any:
        """As an Arrow array."""
        if column.name in self.converted:
            return self.converted[column.name]
        if self.is_external:
            return self.content.fetch_column(column.name, self.rows)
        if isinstance(self.content, Path):
            with pq.ParquetFile(self.content) as file:
                # By position, since Arrow takes a dot in a name for a path into a record.
                values = file.reader.read_column(self.columns.index(column))
        elif isinstance(self.content, QueriedTable):
            values = self.content.fetch_column(column.name)
        else:
            values = self.content.column(column.name)
        return values if self.kept is None else values.filter(pa.array(self.kept))


def _without_spelling_notes(column: Column) -> Column:
    kept = [note for note in column.notes if not any(part in note for part in _SPELLING_NOTES)]
    return replace(column, notes=kept)
