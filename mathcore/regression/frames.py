"""Tables of named columns, and the rows of one that a model can use."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Protocol

import numpy as np

from mathcore.columns import ColumnHeading
from mathcore.errors import InputError, quoted, suggestion
from mathcore.linalg.entries import Array
from mathcore.reading.values.category_order import natural_order

DAY = np.timedelta64(1, "D")
_GAPS = ("None", "nan", "NaT", "<NA>")  # as Python, NumPy and pandas print them
Categories = tuple[Array, tuple[str, ...]]  # each row's place among the labels; -1 if missing


class Frame(Protocol):
    """A table whose columns are of the kinds "number", "text" and "date"."""

    @property
    def row_numbers(self) -> Array: ...
    def names(self, *kinds: str) -> list[str]: ...
    def column(self, name: str, field: str) -> Any: ...
    def numbers(self, name: str, field: str) -> Array: ...
    def values(self, name: str, field: str) -> Array: ...
    def dates(self, name: str, field: str) -> Array: ...
    def categories(self, name: str, field: str) -> Categories: ...


class Columns:
    """A `Frame` of a data frame, or of a mapping from names to columns. None and NaN are gaps."""

    def __init__(self, data: Mapping[str, Iterable[Any]]) -> None:
        self._arrays = {str(name): _typed(data[name]) for name in data}
        if len(lengths := set(map(len, self._arrays.values()))) != 1:
            raise InputError("data", "Give at least one column, and make all of one length.")
        self.row_numbers = np.arange(1, lengths.pop() + 1)

    def names(self, *kinds: str) -> list[str]:
        return [name for name in self._arrays if not kinds or self.column(name).kind in kinds]

    def column(self, name: str, field: str = "") -> ColumnHeading:
        if name not in self._arrays:
            mend = suggestion(name, list(self._arrays))
            raise InputError(field, f"There is no column {quoted(name)}. {mend}")
        kind = self._arrays[name].dtype.kind
        return ColumnHeading(name, "text" if kind == "U" else "date" if kind == "M" else "number")

    def numbers(self, name: str, field: str = "") -> Array:
        return self._arrays[name]

    values = dates = numbers

    def categories(self, name: str, field: str = "") -> Categories:
        cells = self._arrays[name]
        present = cells != "" if cells.dtype.kind == "U" else cells == cells
        distinct, places = np.unique(cells[present], return_inverse=True)
        labels = [str(each).removesuffix(".0") for each in distinct]
        order = natural_order(labels) if cells.dtype.kind == "U" else tuple(labels)
        rank = {label: place for place, label in enumerate(order)}
        codes = np.full(len(cells), -1)
        codes[present] = np.array([rank[label] for label in labels], dtype=int)[places]
        return codes, order


def _typed(column: Iterable[Any]) -> Array:
    """Numbers as they are with NaN for a gap, or text with nothing for one."""
    array = np.asarray(column) if hasattr(column, "__array__") else np.array([*column], object)
    if array.dtype != object:
        return array
    cells = [cell if isinstance(cell, str) or str(cell) not in _GAPS else None for cell in array]
    if any(isinstance(cell, str) for cell in cells):
        return np.array(["" if cell is None else str(cell) for cell in cells])
    if any(isinstance(cell, date) for cell in cells):
        return np.array(cells, dtype="datetime64")
    return np.array([np.nan if cell is None else cell for cell in cells], dtype=object)


def _numbers(frame: Frame, name: str) -> Array:
    """With NaN for a gap. Whole numbers that a float would round stay whole."""
    numbers = frame.numbers(name, "formula")
    if numbers.dtype.kind != "f" or not (np.abs(numbers) >= 2**53).any():
        return numbers
    whole = frame.values(name, "formula")
    if np.ma.is_masked(whole):
        return np.where(np.isnan(numbers), np.nan, np.asarray(whole).astype(object))
    return whole


@dataclass(frozen=True, eq=False)
class Rows:
    """The columns that a model names. A date is a number of days after its `origins` entry."""

    places: Array  # in the table, from 1
    numbers: Mapping[str, Array]
    categories: Mapping[str, Categories]
    origins: Mapping[str, np.datetime64]
    units: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def read(cls, frame: Frame, numeric: Iterable[str], categorical: Iterable[str]) -> "Rows":
        numbers, origins = {}, {}
        for name in numeric:
            if frame.column(name, "formula").kind != "date":
                numbers[name] = _numbers(frame, name)
                continue
            dates = frame.dates(name, "formula")
            origins[name] = np.fmin.reduce(dates)
            numbers[name] = (dates - origins[name]) / DAY
        categories = {name: frame.categories(name, "formula") for name in categorical}
        units = {name: getattr(frame.column(name, "formula"), "unit", "") for name in numbers}
        return cls(frame.row_numbers, numbers, categories, origins, units)

    def __len__(self) -> int:
        return len(self.places)

    def gaps(self) -> dict[str, Array]:
        """For each column that lacks a value somewhere, the rows where it does."""
        found = {name: values != values for name, values in self.numbers.items()}
        found |= {name: codes < 0 for name, (codes, _) in self.categories.items()}
        return {name: rows for name, rows in found.items() if rows.any()}

    def take(self, picked: Array | Sequence[int]) -> "Rows":
        numbers = {name: values[picked] for name, values in self.numbers.items()}
        categories = {
            name: (codes[picked], labels) for name, (codes, labels) in self.categories.items()
        }
        return Rows(self.places[picked], numbers, categories, self.origins, self.units)

    def levels(self, name: str) -> list[str]:
        """The categories that occur in these rows, in order."""
        codes, labels = self.categories[name]
        return [labels[code] for code in np.flatnonzero(np.bincount(codes))]

    def cell(self, name: str, row: int) -> Any:
        """A value as the reader knows it."""
        if name in self.categories:
            codes, labels = self.categories[name]
            return labels[codes[row]]
        value = self.numbers[name].item(row)
        if name not in self.origins:
            return value
        moment = self.origins[name] + np.timedelta64(round(value * 86_400), "s")
        return str(np.datetime_as_string(moment, unit="auto"))
