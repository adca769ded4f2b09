"""The columns of a data frame, a mapping of columns or a list of rows, as lists of Python values.

Neither pandas nor Polars is imported: their frames are known by what they can do.
"""

from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import Any, NamedTuple

import numpy as np

from mathcore.errors import InputError, counted, quoted
from mathcore.params import as_names

_SHAPES = "Give a data frame, a mapping of names to columns, or a list of rows."


class Series(NamedTuple):
    cells: list[Any]  # with None for a missing value
    order: Sequence[Any] = ()  # of a categorical column's values


def read_columns(rows: Any, names: Sequence[str] | None) -> dict[str, Series]:
    """`names` picks among named columns, and names the others."""
    names = None if names is None else as_names(names)
    if hasattr(type(rows), "collect"):  # pandas offers its columns as attributes of the frame
        raise InputError("rows", "This frame is lazy. Call its collect() first.")
    if hasattr(type(rows), "to_pydict"):  # Arrow
        rows = rows.to_pydict()
    if isinstance(rows, Mapping):
        given = _picked(rows, list(rows), names)
    elif hasattr(rows, "columns"):
        rows = _with_index(rows)
        given = _picked(rows, list(rows.columns), names)
    else:
        given = _transposed(rows, names)
    columns = {name: _series(name, column) for name, column in given.items()}
    (first, (model, _)), *others = columns.items()
    for name, (cells, _) in others:
        if len(cells) != len(model):
            sizes = f"{counted(len(cells), 'value')}, and {quoted(first)} has {len(model):,}"
            raise InputError("rows", f"Column {quoted(name)} has {sizes}.")
    return columns


def _checked(labels: Iterable[object], field: str) -> list[str]:
    names = list(map(str, labels))
    if not names or len(set(names)) < len(names):
        raise InputError(field, "Give each column a name of its own.")
    return names


def _with_index(frame: Any) -> Any:
    """In pandas, an index that has a name is a column in all but its place."""
    levels = getattr(getattr(frame, "index", None), "names", ())
    named = [name for name in levels if name is not None and name not in frame.columns]
    return frame.reset_index(named) if named else frame


def _picked(table: Any, labels: Sequence[Any], names: Sequence[str] | None) -> dict[str, Any]:
    keys = dict(zip(_checked(labels, "rows"), labels, strict=True))
    wanted = keys if names is None else _checked(names, "names")
    if unknown := [name for name in wanted if name not in keys]:
        raise InputError("names", f"There is no column {quoted(unknown[0])}.")
    return {name: table[keys[name]] for name in wanted}


def _transposed(rows: Any, names: Sequence[str] | None) -> dict[str, Any]:
    if not _is_list(rows):
        raise InputError("rows", _SHAPES)
    held = list(rows)
    if names is None:
        names = list({name: None for row in held if isinstance(row, Mapping) for name in row})
    lists = [[row.get(name) for name in names] if isinstance(row, Mapping) else row for row in held]
    if not names:
        raise InputError("names", "These rows have no column names. Pass `names` to `from_rows`.")
    labels = _checked(names, "names")
    for number, row in enumerate(lists, 1):
        if not (_is_list(row) and isinstance(row, Sized)):
            raise InputError("rows", f"Row {number} is a single value. {_SHAPES}")
        if len(row) != len(names):
            raise InputError("rows", f"Row {number} has {len(row)} values, not {len(names)}.")
    columns = zip(*lists, strict=True) if lists else [()] * len(names)
    return dict(zip(labels, columns, strict=True))


def _is_list(value: Any) -> bool:
    return np.iterable(value) and not isinstance(value, str | bytes | Mapping | set)


def _series(name: str, column: Any) -> Series:
    if not _is_list(column):
        raise InputError("rows", f"Column {quoted(name)} is not a list of values. {_SHAPES}")
    dtype = getattr(column, "dtype", None)
    cells = column.to_list() if hasattr(column, "to_list") else list(column)
    if str(dtype).lower() in ("float32", "float[pyarrow]"):  # which `to_list` has widened
        cells = [np.float32(cell) if isinstance(cell, float) else cell for cell in cells]
    return Series([_plain(cell, name) for cell in cells], _category_order(dtype))


def _plain(cell: Any, name: str) -> Any:
    if isinstance(cell, list | dict | set | np.ndarray) and cell is not np.ma.masked:
        raise InputError("rows", f"Column {quoted(name)} holds lists. Give each cell one value.")
    # NaN and NaT differ from themselves. Compared with itself, pandas' NA is NA, as is a mask.
    same = cell == cell
    if not isinstance(same, bool | np.bool_) or not same:
        return None
    if isinstance(cell, np.datetime64):
        return (cell if cell.dtype == "datetime64[D]" else cell.astype("datetime64[us]")).item()
    # Widened as it stands, the 0.1 of a short float would be 0.10000000149.
    return float(str(cell)) if isinstance(cell, np.float32 | np.float16) else cell


def _category_order(dtype: Any) -> Sequence[Any]:
    """That of a pandas categorical or a Polars enum, unless it is only the alphabet's."""
    categories: Any = getattr(dtype, "categories", None)
    if not hasattr(categories, "to_list"):
        return ()
    order: list[Any] = categories.to_list()
    is_chosen = getattr(dtype, "ordered", True) or not categories.is_monotonic_increasing
    return order if is_chosen else ()
