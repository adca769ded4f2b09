"""Tables whose columns stand for named things, such as states or variables, matched by name."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from mathcore.errors import InputError
from mathcore.numerics.arrays import as_array, by_label, check_paired, column_names, labels_of


def column_labels(table: Any) -> list[str]:
    """Those of a frame's columns, or of the one row that a mapping or a Series may be."""
    if hasattr(type(table), "iloc"):
        return labels_of(table.iloc[:0].T if table.ndim == 2 else table)
    return column_names(table) if hasattr(type(table), "columns") else labels_of(table)


def columns_by_label(table: Any, field: str, labels: Sequence[object]) -> Any:
    """A labelled table or row with its columns in the order of `labels`. Others are untouched."""
    if not (given := column_labels(table)):
        return table
    if isinstance(table, Mapping):
        table = {key: x if isinstance(x, Iterable) else [x] for key, x in table.items()}
    return as_array(table, field, (1, 2), exact=True)[..., _places(given, field, labels)]


def square_by_label(table: Any, field: str, labels: Any) -> tuple[Any, list[Any]]:
    """A table with both sides in the order of `labels`, or else of its own, and those labels."""
    labels = [] if labels is None else list(labels) if isinstance(labels, Iterable) else [labels]
    down, across = [] if isinstance(table, Mapping) else labels_of(table), column_labels(table)
    if not down and not across:
        check_paired(**{f"{field}.T": getattr(table, "T", None), field: table})
        return table, labels
    array, labels = as_array(table, field, 2, exact=True), labels or down or across
    rows, columns = (_places(side, field, labels) for side in (down or across, across or down))
    if array.shape != (len(rows), len(columns)):
        raise InputError(field, "Give a square table, with a row and a column for each label.")
    return array[rows][:, columns], labels


def _places(given: Sequence[str], field: str, labels: Sequence[object]) -> Any:
    if len(set(given)) < len(given):
        raise InputError(field, "A label appears twice. Make each different.")
    return by_label({label: place for place, label in enumerate(given)}, field, labels)
