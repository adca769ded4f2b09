"""Names of states, people and items, and the whole numbers that stand for them."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mathcore.errors import InputError, quoted, suggestion

Codes: TypeAlias = NDArray[np.intp]
Coded: TypeAlias = tuple[Codes, Sequence[Any]]  # places in the labels, with -1 for a missing value

_MOST_SEARCHED = 2000


def encode(values: Iterable[Hashable], field: str) -> Coded:
    """Labels come in order of first appearance.

    >>> encode("abca", "x")
    (array([0, 1, 2, 0]), ('a', 'b', 'c'))
    """
    listed = values.tolist() if hasattr(values, "tolist") else list(values)
    places = {label: place for place, label in enumerate(dict.fromkeys(listed))}
    if any(label is None or label != label for label in places):
        raise InputError(field, "A name is missing. Fill it in, or leave its row out.")
    return np.fromiter(map(places.__getitem__, listed), np.intp, len(listed)), tuple(places)


def find(name: Hashable, labels: Sequence[Any], field: str, noun: str) -> int:
    """The place of a label, in any letter case unless it is spelt exactly."""
    if name in labels:
        return labels.index(name)
    texts = list(map(str, labels))
    folded = [text.casefold() for text in texts]
    if folded.count(wanted := str(name).casefold()) == 1:
        return folded.index(wanted)
    mend = suggestion(str(name), texts[:_MOST_SEARCHED])
    raise InputError(field, f"There is no {noun} {quoted(str(name))}. {mend}")


def named(names: Iterable[Any] | None, count: int, field: str, prefix: str = "") -> tuple[Any, ...]:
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
