"""The one check of the lists, arrays and data frames of numbers that callers pass."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import combinations
from numbers import Complex, Real
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathcore.errors import InputError, counted, quoted, suggestion
from mathcore.numerics.floats import as_float

__all__ = [
    "Array",
    "Data",
    "as_array",
    "by_label",
    "check_paired",
    "column_names",
    "in_pairs",
    "labels_of",
]

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.float64]
if TYPE_CHECKING:
    Data: TypeAlias = ArrayLike | Iterable[Any]  # whatever `as_array` takes
else:
    Data = type("Data", (), {"__module__": "builtins"})  # so that `help` prints one word

_SHAPES = "a number", "a list of numbers", "rows of numbers"
_LARGEST_FLOAT = float(np.finfo(float).max)
_REAL = Real, Decimal, np.bool_
_PLAIN = {float, int, Fraction, np.float64, list, tuple, np.ndarray}  # NumPy reads these rightly
_MISSING = "NoneType", "NAType", "NaTType", "MaskedConstant"  # by name, so as not to load pandas


def as_array(
    values: Data,
    field: str,
    dimensions: int | tuple[int, ...] | None = 1,
    *,
    least: int = 1,
    largest: float = math.inf,
    allow_missing: bool = False,
    allow_infinite: bool = False,
    allow_complex: bool = False,
    exact: bool = False,
) -> Array:
    """An array of finite floats, or an `InputError` that gives the field, the place and the cause.

    It may share memory with `values`, so copy it before changing or keeping it.

    Args:
        values: Any iterable, a NumPy array (masked too), a pandas, Polars or Arrow column or
            frame, or a mapping from names to columns.
        field: The parameter to name in an error.
        dimensions: 0 for a number, 1 for a list, 2 for rows; a tuple of those; or None for any.
            A table of one column counts as a list, where only a list will do.
        least: The fewest items or rows.
        largest: The greatest size of a finite entry.
        allow_missing: Take None, NaN, nulls and masked entries, and give NaN for each.
        allow_infinite: Take infinities.
        allow_complex: Take complex numbers. If there is one, the array is complex.
        exact: Round nothing. The array is then of integers, of floats, or of the objects given,
            such as Fractions, Decimals and very long integers.

    >>> as_array(range(3), "x")
    array([0., 1., 2.])
    >>> as_array([[1, 2], [3, "four"]], "x", 2)
    Traceback (most recent call last):
    mathcore.errors.InputError: x: Row 2, column 2 is the text “four”. Give a number.
    """
    array = _shaped(_gather(values, field, exact), field, dimensions, least)

    def refuse(wrong: Any, cause: Callable[[Any], str]) -> None:
        if np.any(wrong):
            index = tuple(np.argwhere(wrong)[0])
            raise InputError(field, f"{_place(index, column_names(values))} {cause(array[index])}")

    kinds = (*_REAL, Complex) if allow_complex else _REAL
    if array.dtype.kind not in "biuf" + "c" * allow_complex:
        if array.dtype.kind in "mM":
            refuse(np.ones(array.shape), lambda _: "is a date or a time. Give a number.")
        array = array.astype(object)
        if not all(issubclass(kind, kinds) for kind in set(map(type, array.flat))):
            array[_each(lambda entry: type(entry).__name__ in _MISSING, array)] = math.nan
            # One complex entry makes NumPy hold all as complex, so look for that one first.
            refuse(_each(lambda x: not isinstance(x, kinds) and _is_odd(x), array), _not_real)
            refuse(_each(lambda x: not isinstance(x, kinds), array), _not_real)
    given, array = array, _converted(array, exact)
    sizes = _each(_size, array, float) if array.dtype == object else array
    if array.size and not _within(sizes, largest):
        sizes = np.abs(_each(_size, given, float) if given.dtype == object else sizes)
        refuse(np.isnan(sizes) & (not allow_missing), lambda _: "is missing or NaN. Give a number.")
        infinite = np.isinf(sizes)
        refuse(infinite & (not allow_infinite), lambda _: "is infinite. Give a finite number.")
        large = (sizes > largest) | (not exact and np.isinf(array))  # or it overflowed as a float
        limit = f"{min(largest, _LARGEST_FLOAT):.2g}".replace("+", "")
        refuse(large & ~infinite, lambda _: f"passes {limit} in size. Use other units.")
    return array


def column_names(values: object) -> list[str]:
    """The names that a data frame, a named series or a mapping gives its columns; else none.

    Args:
        values: Whatever `as_array` takes.

    >>> column_names({"height": [1, 2], "weight": [3, 4]}), column_names([[1, 3], [2, 4]])
    (['height', 'weight'], [])
    """
    if columns := _columns(values):
        return [str(name) for name, _ in columns]
    name = getattr(values, "name", None)
    return [name] if name and isinstance(name, str) else []


def labels_of(values: Any) -> list[str]:
    """The keys of a mapping, or a pandas index, unless that only numbers the rows; else none.

    Args:
        values: Anything.

    >>> labels_of({"bus": 70, "car": 30}), labels_of([70, 30])
    (['bus', 'car'], [])
    """
    if isinstance(values, Mapping):
        return [str(key) for key in values]
    index = _index(values)
    if index is None or (index.dtype.kind in "iu" and index.name is None):
        return []
    return [str(label) for label in index]


def by_label(values: Any, field: str, labels: Iterable[object] = ()) -> Any:
    """Labelled values in the order of `labels`, for `as_array`. Others come back as they are.

    Args:
        values: A mapping or a pandas Series, which gives a list, or a frame, whose rows are moved.
        field: The parameter to name if a label is missing, unknown or repeated.
        labels: The names wanted, compared as text. Without any, the values keep their order.
            An index of row numbers is matched too, if it holds just these.

    >>> by_label({"car": 30, "bus": 70}, "counts", ["bus", "car"])
    [70, 30]
    """
    given, wanted = labels_of(values), [str(label) for label in labels]
    if not given and (index := _index(values)) is not None and len(index) == len(wanted):
        given = list(map(str, index)) if set(map(str, index)) == set(wanted) else []
    if not given:
        return values
    wanted = wanted or given
    places, known = {label: place for place, label in enumerate(given)}, set(wanted)
    for place, label in enumerate(given):
        if places[label] != place:
            raise InputError(field, f"The label {quoted(label)} appears twice. Give it once.")
        if label not in known:
            raise InputError(field, f"{quoted(label)} is unknown. {suggestion(label, wanted)}")
    if missing := [label for label in wanted if label not in places]:
        raise InputError(field, f"There is no value for {quoted(missing[0])}. Give one.")
    order = [places[label] for label in wanted]
    if hasattr(type(values), "columns"):
        return values.iloc[order]
    entries = list(values.values() if isinstance(values, Mapping) else values)
    return [entries[place] for place in order]


def check_paired(**inputs: object) -> None:
    """Refuses pandas inputs, paired row by row, whose indexes differ only in order.

    Args:
        inputs: Each under its parameter's name. Whatever has no index is passed over.

    >>> check_paired(x=[1, 2], y=[3, 4])
    """
    indexes = [(name, at) for name, each in inputs.items() if (at := _index(each)) is not None]
    for (first, a), (second, b) in combinations(indexes, 2):
        if len(a) == len(b) and not a.equals(b) and a.isin(b).all() and b.isin(a).all():
            raise InputError(
                second,
                f"Its index has the labels of `{first}` in another order. To pair the rows by "
                "label, sort both alike. To pair them by position, pass `.to_numpy()`.",
            )


def in_pairs(**inputs: Any) -> list[Any]:
    """Lists that pair item by item: by name if one is a mapping, or else as `check_paired` allows.

    Args:
        inputs: Each under its parameter's name.

    >>> in_pairs(a={"tea": 1, "jam": 2}, b={"jam": 4, "tea": 3})
    [[1, 2], [3, 4]]
    """
    if names := next((list(each) for each in inputs.values() if isinstance(each, Mapping)), []):
        return [by_label(each, field, names) for field, each in inputs.items()]
    check_paired(**inputs)
    return list(inputs.values())


def is_missing(entry: object) -> bool:
    """Whether an entry is None, NaN, or pandas' NA or NaT."""
    return type(entry).__name__ in _MISSING or _is_nan(entry)


def _index(values: Any) -> Any:
    return values.index if hasattr(type(values), "iloc") else None


def _columns(values: Any) -> list[tuple[Any, Any]]:
    kind = type(values)  # a pandas Series itself has its labels as attributes
    if isinstance(values, Mapping) or (hasattr(kind, "items") and hasattr(kind, "columns")):
        return list(values.items())
    if hasattr(kind, "get_columns"):
        return [(column.name, column) for column in values.get_columns()]
    if hasattr(kind, "column_names"):
        return list(zip(values.column_names, values.columns, strict=True))
    return []


def _is_list(value: object) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.ndim > 0
    return isinstance(value, Iterable) and not isinstance(value, str | bytes)


def _gather(values: Any, field: str, exact: bool) -> Array:
    """The entries as an array of whatever type holds them."""
    if isinstance(values, np.ma.MaskedArray) and np.ma.is_masked(values):
        return np.where(values.mask, np.array(None), values.data)
    if columns := _columns(values):
        if isinstance(values, Mapping):
            check_paired(**{str(name): column for name, column in columns})
        # One by one, since a frame as a whole may turn its dates into numbers.
        return _side_by_side([_gather(column, field, exact) for _, column in columns], field, exact)
    if hasattr(type(values), "toarray"):
        raise InputError(field, "This is a sparse matrix. Give its `.toarray()`.")
    if hasattr(values, "__array__"):
        values = np.asarray(values, object if getattr(values, "is_exact", False) is True else None)
        if values.dtype != object or values.ndim != 1:
            return np.asarray(values)
    if isinstance(values, Set):
        raise InputError(field, "A set has no order and no repeats. Give a list.")
    if not _is_list(values):
        return np.array([values], object).reshape(())
    return _from_items(list(values), field, exact)


def _from_items(items: list[Any], field: str, exact: bool) -> Array:
    if not set(map(type, items)) <= _PLAIN:
        if any(isinstance(item, Mapping) for item in items):
            raise InputError(field, "Give each row as a list of numbers, not as a mapping.")
        items = [None if item is np.ma.masked else item for item in items]
        items = [_gather(item, field, exact) if _is_list(item) else item for item in items]
    try:
        array = np.array(items)
    except ValueError:
        raise InputError(field, _uneven(items)) from None
    # NumPy turns numbers beside text into text, and rounds long integers beside floats.
    rounded = exact and array.dtype == float and bool((np.abs(array) >= 2**53).any())
    return np.array(items, object) if rounded or array.dtype.kind in "US" else array


def _side_by_side(columns: list[Array], field: str, exact: bool) -> Array:
    if {column.shape for column in columns} != {(columns[0].size,)}:
        raise InputError(field, "Every column must be a list of numbers, and all equally long.")
    kinds = {column.dtype.kind for column in columns}
    long = exact and any(c.dtype.kind in "iu" and not _within(c, 2**53) for c in columns if c.size)
    if len(kinds) > 1 and (long or not kinds <= set("biuf")):
        # As objects, times in nanoseconds would become integers.
        coarse = (c.astype(f"{c.dtype.kind}8[s]") if c.dtype.kind in "mM" else c for c in columns)
        columns = [column.astype(object) for column in coarse]
    return np.array(columns).T


def _uneven(rows: Sequence[Any]) -> str:
    def content(row: Any) -> str:
        if not _is_list(row):
            return "is a single value"
        return f"has {len(row)} {'entry' if len(row) == 1 else 'entries'}"

    for number, row in enumerate(rows, 1):
        if content(row) != content(rows[0]):
            return f"Row {number} {content(row)}, but row 1 {content(rows[0])}."
    return "Some entries are lists themselves. Give rows of numbers."


def _shaped(
    array: Array, field: str, dimensions: int | tuple[int, ...] | None, least: int
) -> Array:
    wanted = (dimensions,) if isinstance(dimensions, int) else dimensions or (array.ndim,)
    if wanted == (1,) and array.shape[1:] == (1,):
        array = array[:, 0]
    if wanted == (2,) and array.shape == (0,):
        array = array.reshape(0, 0)
    if array.ndim not in wanted:
        given = _SHAPES[array.ndim] if array.ndim < 3 else f"an array of {array.ndim} dimensions"
        if not array.ndim and not isinstance(array.item(), _REAL):
            given = _described(array.item())
        raise InputError(field, f"Give {' or '.join(_SHAPES[n] for n in wanted)}, not {given}.")
    if least and not array.size:
        raise InputError(field, f"This is empty. Give at least {counted(least, 'number')}.")
    if array.ndim and len(array) < least:
        noun = "values" if array.ndim == 1 else "rows"
        raise InputError(field, f"This needs at least {least} {noun}, not {len(array)}.")
    return array


def _converted(array: Array, exact: bool) -> Array:
    kinds = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if not all(issubclass(kind, _REAL) for kind in kinds):
        return array.astype(complex, copy=False)
    if exact and not all(issubclass(kind, float | np.floating) for kind in kinds):
        return array.astype(int) if array.dtype == bool else array
    try:
        with np.errstate(over="ignore"):
            return array.astype(float, copy=False)
    except (OverflowError, ValueError):
        return _each(lambda x: math.nan if _is_nan(x) else as_float(x), array, float)


def _is_nan(number: Any) -> bool:
    return number.is_nan() if isinstance(number, Decimal) else bool(number != number)


def _size(number: Any) -> float:
    """An exact number is finite, however large."""
    if _is_nan(number):
        return math.nan
    size = abs(number if isinstance(number, complex) else as_float(number))
    return size if number in (math.inf, -math.inf) else min(size, _LARGEST_FLOAT)


def _within(array: Array, largest: float) -> bool:
    """Whether all are finite and no larger, found without a copy of a real array."""
    sizes = np.abs(array) if array.dtype == complex else array
    low, high = sizes.min().item(), sizes.max().item()
    return bool(-largest <= low and high <= largest and math.isfinite(low) and math.isfinite(high))


def _each(function: Callable[[Any], Any], array: Array, kind: type = bool) -> Array:
    return np.array(list(map(function, array.flat)), kind).reshape(array.shape)


def _is_odd(entry: object) -> bool:
    return not isinstance(entry, Complex) or entry.imag != 0


def _described(entry: object) -> str:
    if isinstance(entry, str):
        return f"the text {quoted(entry)}"
    return "None" if entry is None else f"a value of type {type(entry).__name__}"


def _not_real(entry: object) -> str:
    if isinstance(entry, Complex):
        return f"is the complex number {entry}. Give a real one."
    return f"is {_described(entry)}. Give a number."


def _place(index: tuple[int, ...], names: Sequence[str]) -> str:
    if len(index) == 2:
        return f"Row {index[0] + 1}, column {quoted(names[index[1]]) if names else index[1] + 1}"
    return f"Item {', '.join(str(each + 1) for each in index)}" if index else "This"
