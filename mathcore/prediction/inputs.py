"""Checks on what callers give: the names of states, people and items, and probabilities."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from mathcore.columns import Categories
from mathcore.errors import InputError, quoted, suggestion
from mathcore.numerics.arrays import is_missing
from mathcore.numerics.floats import as_float

_MOST_SEARCHED = 2000
_ROUNDING = 1e-12  # what thirds and sevenths lose when a program prints them


def encode(values: Any, field: str, allow_missing: bool = False) -> Categories:
    """A list or a frame's column, with its labels as they are, in order of first appearance."""
    if isinstance(values, Categories):
        return values
    if not np.iterable(values) or isinstance(values, Mapping) or hasattr(type(values), "columns"):
        raise InputError(field, "Give a list of names, or one column of a frame.")
    ways = (getattr(values, way) for way in ("to_pylist", "tolist") if hasattr(type(values), way))
    listed = next(ways, lambda: list(values))()
    try:
        places = dict.fromkeys(listed, -1)
    except TypeError:
        raise InputError(field, "Give one name in each place, not a list.") from None
    labels = tuple(label for label in places if not is_missing(label))
    if len(labels) < len(places) and not allow_missing:
        raise InputError(field, "A name is missing. Fill it in, or leave its row out.")
    places.update(zip(labels, range(len(labels)), strict=True))
    return Categories(np.fromiter(map(places.__getitem__, listed), np.intp, len(listed)), labels)


def find_label(name: Hashable, labels: Sequence[Any], field: str, noun: str) -> int:
    """The place of a label, in any letter case unless it is spelt exactly."""
    if isinstance(name, Hashable) and name in labels:
        return labels.index(name)
    texts = list(map(str, labels))
    folded = [text.casefold() for text in texts]
    if folded.count(wanted := str(name).casefold()) == 1:
        return folded.index(wanted)
    mend = suggestion(str(name), texts[:_MOST_SEARCHED])
    raise InputError(field, f"There is no {noun} {quoted(str(name))}. {mend}")


def distinct_names(
    names: Iterable[Any] | None, count: int, field: str, prefix: str = ""
) -> tuple[Any, ...]:
    """One distinct name for each of `count` things; by default, they are numbered from 1."""
    if names is None:
        return tuple(f"{prefix}{number + 1}" for number in range(count))
    given = tuple(names)
    if len(given) != count:
        raise InputError(field, f"Give {count} names, split by commas, not {len(given)}.")
    if len(set(given)) < count:
        twice = next(name for name in given if given.count(name) > 1)
        raise InputError(field, f"{quoted(str(twice))} is there twice. Make each name different.")
    return given


def check_chances(row: Sequence[Fraction | float], field: str, subject: str) -> None:
    for place, chance in enumerate(row, 1):
        if not 0 <= chance <= 1:
            cause = f"{subject} has {as_float(chance):.16g} in place {place}"
            raise InputError(field, f"{cause}. A probability is between 0 and 1.")


def adds_to_one(row: Sequence[Fraction | float]) -> bool:
    return abs(sum(map(float, row)) - 1) <= _ROUNDING


def check_shares(row: Sequence[Fraction | float], field: str, subject: str, mend: str = "") -> None:
    """A wrong total is named, never rescaled, since it usually means a mistyped entry."""
    check_chances(row, field, subject)
    if not adds_to_one(row):
        mend = mend or "Correct an entry. Fractions such as 1/3 are allowed."
        raise InputError(field, f"{subject} sums to {sum(map(float, row)):.14g}, not 1. {mend}")
