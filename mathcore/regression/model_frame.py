"""The model frame: the columns that a formula names, of a table's rows or of a new case."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Protocol, runtime_checkable

import numpy as np

from mathcore.columns import Categories, ColumnHeading, Rows, complete_rows
from mathcore.errors import InputError, quoted, suggestion
from mathcore.numerics.arrays import Array, as_array, column_names
from mathcore.reading import parse_number
from mathcore.reading.values.category_order import natural_order
from mathcore.reading.values.spellings import folded
from mathcore.worked import Calculation

DAY = np.timedelta64(1, "D")
_GAPS = ("None", "nan", "NaT", "<NA>")  # as Python, NumPy and pandas print them
_KINDS = {"U": "text", "M": "date"}


@runtime_checkable
class Columns(Protocol):
    """A table as a model reads it. `values` are numbers or dates, with NaN or NaT for a gap."""

    headings: Sequence[ColumnHeading]
    row_numbers: Array

    def values(self, name: str) -> Array: ...
    def categories(self, name: str) -> Categories: ...
    def unit(self, name: str) -> str: ...


def named_columns(data: Any) -> dict[str, Any]:
    """Those of a pandas, Polars or Arrow frame, or of a mapping. Anything else has none."""
    if hasattr(type(data), "items"):
        return {str(name): column for name, column in data.items()}
    return {} if hasattr(type(data), "dtype") else {name: data[name] for name in column_names(data)}


class FrameColumns(Columns):
    def __init__(self, data: Any) -> None:
        self._given = named_columns(data)
        self._arrays = {name: as_column(column) for name, column in self._given.items()}
        shape, *others = {array.shape for array in self._arrays.values()} or [()]
        if others or len(shape) != 1:
            raise InputError("data", "Give a data frame, or named columns of one length.")
        self.row_numbers = np.arange(shape[0]) + 1
        kinds = (_KINDS.get(array.dtype.kind, "number") for array in self._arrays.values())
        self.headings = list(map(ColumnHeading, self._arrays, kinds))

    def values(self, name: str) -> Array:
        if (cells := self._arrays[name]).dtype.kind == "M":
            return cells
        numbers = as_array({name: cells}, "data", 2, allow_missing=True, largest=1e300, exact=True)
        return numbers[:, 0]

    def categories(self, name: str) -> Categories:
        cells = self._arrays[name]
        present = _present(cells)
        distinct, places = np.unique(cells[present], return_inverse=True)
        labels = list(map(_label, distinct))
        order = natural_order(labels) if cells.dtype.kind == "U" else tuple(labels)
        order = _declared_order(self._given[name]) or order
        rank = {label: place for place, label in enumerate(order)}
        codes = np.full(len(cells), -1)
        codes[present] = np.array([rank[label] for label in labels], dtype=int)[places]
        return Categories(codes, order)

    def unit(self, name: str) -> str:
        return ""


def _present(cells: Array) -> Array:
    return np.asarray(cells != "" if cells.dtype.kind == "U" else cells == cells)


def _label(cell: object) -> str:
    return str(cell) if isinstance(cell, str) else str(cell).removesuffix(".0")


def _declared_order(column: Any) -> tuple[str, ...]:
    """The categories of a pandas categorical or a Polars enum."""
    order = getattr(getattr(column, "dtype", None), "categories", None)
    return tuple(map(_label, getattr(order, "to_list", tuple)()))


def as_column(column: Any) -> Array:
    """Numbers with NaN for a gap, dates with NaT, or text with nothing."""
    if getattr(getattr(column, "dtype", None), "tz", None):
        return np.asarray(column, "datetime64[us]")
    is_plain = hasattr(column, "__array__") and not _declared_order(column)
    if is_plain and not np.ma.is_masked(column) and (array := np.asarray(column)).dtype != object:
        return array
    if isinstance(column, str) or not np.iterable(column):
        return np.array(column)
    listed = column.tolist() if hasattr(column, "tolist") else array if is_plain else column
    cells = [cell if isinstance(cell, str) or str(cell) not in _GAPS else None for cell in listed]
    if _declared_order(column) or any(isinstance(cell, str) for cell in cells):
        return np.array(["" if cell is None else _label(cell) for cell in cells])
    if any(isinstance(cell, date | np.datetime64) for cell in cells):
        return np.array(cells, dtype="datetime64")
    return np.fromiter((np.nan if cell is None else cell for cell in cells), object)


@dataclass(frozen=True)
class ModelFrame(Rows):
    origins: Mapping[str, np.datetime64]  # from which each column of dates counts its days
    units: Mapping[str, str]  # of the other `values`

    @classmethod
    def read(cls, table: Columns, numeric: Sequence[str], coded: Sequence[str]) -> "ModelFrame":
        values = {name: table.values(name) for name in numeric}
        origins = {name: np.fmin.reduce(x) for name, x in values.items() if x.dtype.kind == "M"}
        units = {name: table.unit(name) for name in numeric if name not in origins}
        categories, numbers = {name: table.categories(name) for name in coded}, table.row_numbers
        return cls(values, categories, np.arange(len(numbers)), numbers, origins, units)

    def complete(self) -> Calculation["ModelFrame"]:
        """Without the rows that lack a value, and the categories that only they have."""
        exact = {name: x for name, x in self.values.items() if x.dtype == object}
        floats = {**self.values, **{name: x.astype(float) for name, x in exact.items()}}
        rows = yield from complete_rows(floats, self.categories, self.numbers, field="formula")
        values = {**rows.values, **{name: x[rows.places] for name, x in exact.items()}}
        return replace(self, **vars(replace(rows, values=values)))

    def amounts(self, name: str) -> Array:
        """A column of numbers, or one of dates in days."""
        values = self.values[name]
        return (values - self.origins[name]) / DAY if name in self.origins else values

    def cell(self, name: str, row: int) -> Any:
        """A value as the reader knows it."""
        if name in self.categories:
            codes, labels = self.categories[name]
            return labels[codes[row]]
        if name in self.origins:
            return str(np.datetime_as_string(self.values[name][row], unit="auto"))
        return self.values[name].item(row)

    def new_case(self, cells: Mapping[str, Any], number: int) -> "ModelFrame":
        """One row like these, whose categories it must keep to."""
        values = {name: self._value(name, x) for name, x in cells.items() if name in self.values}
        coded = {name: self._level(name, x) for name, x in cells.items() if name in self.categories}
        return ModelFrame(values, coded, np.arange(1), np.array([number]), self.origins, self.units)

    def new_cases(self, columns: Mapping[str, Any]) -> tuple["ModelFrame", int]:
        """As `new_case`, for the rows that have every value; and how many rows there were."""
        table, values, coded = FrameColumns(columns), {}, {}
        places = np.flatnonzero(np.all([_present(x) for x in columns.values()], axis=0))
        for name, cells in columns.items():
            if name in self.categories:
                distinct, codes = np.unique(cells[places], return_inverse=True)
                levels = np.array([self._level(name, x).codes[0] for x in distinct], int)
                coded[name] = Categories(levels[codes], self.categories[name].labels)
            if name in self.values and cells.dtype.kind in ("M" if name in self.origins else "iuf"):
                values[name] = table.values(name)[places]
            elif name in self.values:
                values[name] = np.array([self._value(name, x)[0] for x in cells[places]])
        cases = ModelFrame(values, coded, places, places + 1, self.origins, self.units)
        return cases, len(table.row_numbers)

    def _value(self, name: str, cell: Any) -> Array:
        if name in self.origins:
            if re.fullmatch(r"\d{4}-\d\d-\d\d(?:[ T]\d\d(?::\d\d){0,2}(?:\.\d+)?)?", str(cell)):
                with suppress(ValueError):
                    return np.array([str(cell)], "datetime64[us]")
            cause = f"{quoted(str(cell))} is not a date"
            raise InputError("new", f"{cause}. Write {quoted(name)} as 2024-03-31.")
        try:
            if isinstance(cell, str):
                cell = parse_number(cell, "new", self.units[name])
            return as_array(cell, "new", 0, exact=True).reshape(1)
        except InputError as error:
            raise InputError("new", f"For {quoted(name)}: {error.message}") from None

    def _level(self, name: str, cell: object) -> Categories:
        text, levels = _label(cell), self.categories[name].labels
        alike = [text] if text in levels else [x for x in levels if folded(x) == folded(text)]
        if len(alike) != 1:
            cause = f"No row used has {quoted(text)} for {quoted(name)}"
            raise InputError("new", f"{cause}. {suggestion(text, levels)}")
        return Categories(np.array([levels.index(alike[0])]), levels)
