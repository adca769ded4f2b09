"""A table as a lesson uses it: a few columns, as NumPy arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import sqlalchemy as sa
from numpy.typing import NDArray

from mathcore.errors import InputError, quoted
from mathcore.tables import browse, natural_order
from mathcore.tables.categories import plain
from mathcore.tables.source import suggestion
from mathcore.worked import Notice, Working, run
from webapp.reading import Column, Reading
from webapp.stored.querying import fetch_arrow, open_source

_MOST_NOTICES = 6
_PLURALS = {"number": "numbers", "text": "text", "date": "dates"}


class Categories(NamedTuple):
    codes: NDArray[np.intp]  # places in `labels`; -1 where missing
    labels: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Making one reads no stored rows. `field` names the form field that an error belongs to."""

    title: str
    reading: Reading
    content: Any  # the path of a Parquet file, or an Arrow table
    query: Mapping[str, Sequence[str]] = field(default_factory=dict)  # opens it in another lesson
    kept: NDArray[np.bool_] | None = None  # the rows that pass the filter
    filter_notices: Sequence[str] = ()

    @property
    def columns(self) -> Sequence[Column]:
        return self.reading.columns

    @property
    def rows(self) -> int:
        return self.reading.rows if self.kept is None else int(np.count_nonzero(self.kept))

    @property
    def row_numbers(self) -> NDArray[np.intp]:
        """Each row's place in the whole table, from 1."""
        return (np.arange(self.rows) if self.kept is None else np.flatnonzero(self.kept)) + 1

    def names(self, *kinds: str) -> list[str]:
        """The names of all columns, or of those of these kinds."""
        return [each.name for each in self.columns if not kinds or each.kind in kinds]

    def measurements(self) -> list[str]:
        """The number columns, without those that only number the rows."""
        numbers = self.names("number")
        return [name for name in numbers if not self.column(name).identifier] or numbers

    def complete(self, names: Sequence[str], field: str = "table") -> Working[NDArray[np.float64]]:
        """The rows that have a number in all these columns, with notices on the rest."""
        matrix = self.matrix(names, field)
        yield from map(Notice, self.notices(names))
        kept = matrix[~np.isnan(matrix).any(axis=1)]
        if lost := self.rows - len(kept):
            where = " or ".join(map(quoted, names))
            yield Notice(f"{lost:,} of {self.rows:,} rows have no {where}, and are left out.")
        return kept

    def notices(self, names: Sequence[str] | None = None) -> list[str]:
        """How the table, and these of its columns, were read; and what the filter left out."""
        used = [each for each in self.columns if names is None or each.name in names]
        found = replace(self.reading, columns=used).all_notices
        if (more := len(found) - _MOST_NOTICES) > 1:
            found[_MOST_NOTICES:] = [f"There are {more} more notes on how the table was read."]
        return [*found, *self.filter_notices]

    def column(self, name: str, field: str = "table", kind: str = "") -> Column:
        """The column of this name; letter case matters only where it tells two apart."""
        alike = [each for each in self.columns if each.name.casefold() == name.casefold()]
        column = min(alike, key=lambda each: each.name != name, default=None)
        if column is None:
            mend = suggestion(name, self.names())
            raise InputError(field, f"There is no column {quoted(name)}. {mend}")
        if kind and column.kind != kind:
            cause = f"{quoted(column.name)} holds {_PLURALS[column.kind]}, not {_PLURALS[kind]}."
            mend = " ".join(column.notes[-1:]) or suggestion("\0", self.names(kind))
            raise InputError(field, f"{cause} {mend}")
        return column

    def numbers(self, name: str, field: str = "table") -> NDArray[np.float64]:
        """Floats, with NaN where missing."""
        return np.array(self._values(self.column(name, field, "number")), np.float64)

    def matrix(self, names: Sequence[str], field: str = "table") -> NDArray[np.float64]:
        """Number columns side by side."""
        result = np.empty((self.rows, len(names)), order="F")
        for place, name in enumerate(names):
            result[:, place] = self.numbers(name, field)
        return result

    def dates(self, name: str, field: str = "table") -> NDArray[np.datetime64]:
        """Days, or microseconds if the column has times, with NaT where missing."""
        return np.array(self._values(self.column(name, field, "date")))

    def categories(self, name: str, field: str = "table", *, ordered: bool = True) -> Categories:
        """Any column as codes and labels. Only values that occur are listed, in their order.

        Without `ordered` they come as stored, which is much faster for a column of ids.
        """
        column = self.column(name, field)
        encoded = self._values(column).dictionary_encode().combine_chunks()
        values, indices = encoded.dictionary.to_pylist(), encoded.indices.fill_null(-1).to_numpy()
        occurs = np.bincount(indices + 1, minlength=len(values) + 1)[1:]
        if not ordered:
            used = occurs > 0
            kept = tuple(map(plain, compress(values, used.tolist())))
            return Categories(np.append(used.cumsum() - 1, -1)[indices], kept)
        places = {value: place for place, value in enumerate(values) if occurs[place]}
        order: Sequence[Any] = [value for value in column.categories if value in places]
        if len(order) < len(places):
            order = natural_order(places) if column.kind == "text" else sorted(places)
        codes = np.full(len(values) + 1, -1, np.intp)
        codes[[places[value] for value in order]] = np.arange(len(order))
        return Categories(codes[indices], tuple(map(plain, order)))

    def filtered(self, where: str) -> "Dataset":
        """The rows that pass a test in the syntax of questions."""
        with open_source(self.content, self.columns) as source:
            worked = run(browse(source, where, size=1))
            passes = sa.func.coalesce(sa.and_(*worked.answer.where), sa.false())
            kept = np.array(fetch_arrow(source, source.select(passes)).column(0), bool)
        notices = (*worked.notices, self._share(worked.answer.matching))
        query = {**self.query, "where": [where]}
        return replace(self, query=query, kept=kept, filter_notices=notices)

    def _share(self, kept: int) -> str:
        return f"The filter keeps {kept:,} of the {self.rows:,} rows."

    def _values(self, column: Column) -> Any:
        if isinstance(self.content, Path):
            with pq.ParquetFile(self.content) as file:
                # By position, since Arrow takes a dot in a name for a path into a record.
                values = file.reader.read_column(self.columns.index(column))
        else:
            values = self.content.column(column.name)
        return values if self.kept is None else values.filter(pa.array(self.kept))
