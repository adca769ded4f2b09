"""Comparing typed numbers with the right ones, entry by entry or in any order."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from mathcore.equivalence.typed import Typed
from mathcore.formatting.numbers import Number
from mathcore.formatting.text import plain_text
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.steps import Grid, unwrapped

NOISE = 1e-11  # the error of a computed entry, relative to the largest
_MOST_REORDERED = 1000


class Difference(NamedTuple):
    """`place` is the entry's index, if the fault lies in one entry."""

    text: str
    place: tuple[int, ...] | None = None


class Comparison(NamedTuple):
    """`note` says why an answer that looks different is right, or how a wrong one was read."""

    differences: Sequence[Difference] = ()
    note: str = ""
    is_convention: bool = False
    is_comparable: bool = True  # not so if even the size is wrong
    is_undecided: bool = False  # it differs, but may be right all the same

    @property
    def correct(self) -> bool:
        return not self.differences


class Variant(NamedTuple):
    """The right numbers under another convention."""

    text: str
    values: Array


Rule: TypeAlias = Callable[[Typed], Comparison]


def fault(text: str) -> Comparison:
    return Comparison([Difference(text)])


def numeric(value: Any) -> Array:
    """A list or a matrix as complex floats. What is not a number becomes NaN."""

    def entry(item: Any) -> complex:
        item = unwrapped(item)
        if isinstance(item, complex):
            return item
        if isinstance(item, Fraction | int):
            return as_float(item)
        return float(item) if isinstance(item, Number) else np.nan

    array = value.array if isinstance(value, Grid) else value
    if isinstance(array, np.ndarray) and array.dtype != object:
        return array.astype(complex)
    return np.asarray(np.vectorize(entry, otypes=[complex])(np.array(array, dtype=object)))


def shown(number: complex, digits: int = 6) -> str:
    return plain_text(complex(number) if number.imag else float(number.real), digits)


def size_text(shape: tuple[int, ...]) -> str:
    if len(shape) == 2:
        return "a {} × {} matrix".format(*shape)
    return "one number" if shape == (1,) else f"{shape[0]} numbers"


def wrong_size(mine: Typed, shape: tuple[int, ...]) -> Comparison:
    text = f"You typed {size_text(mine.values.shape)}, where the page has {size_text(shape)}."
    return Comparison([Difference(text)], is_comparable=False)


def fitting(values: Array, slack: Array, right: Array) -> Array:
    """Which entries round to what was typed. Where the page has no number, anything does."""
    noise = NOISE * abs(right[np.isfinite(right)]).max(initial=0)
    with np.errstate(invalid="ignore", over="ignore"):
        gap = values - right
        near = np.maximum(abs(gap.real), abs(gap.imag)) <= slack * (1 + NOISE) + noise
    fits: Array = near | (values == right) | np.isnan(right)
    return fits


def compare(mine: Typed, right: Array, names: Sequence[str] = ()) -> Comparison:
    """Entry by entry. `names` are those of a list's entries."""
    typed = mine.shaped(right.shape)
    if typed is None:
        return wrong_size(mine, right.shape)
    differences = []
    for place in map(tuple, np.argwhere(~fitting(typed.values, typed.loose, right)).tolist()):
        name = f"Entry {place[0] + 1}"
        if len(place) == 2:
            name = f"Row {place[0] + 1}, column {place[1] + 1}"
        elif place[0] < len(names):
            name = names[place[0]]
        pair = typed.values[place], right[place]
        digits = next((n for n in (6, 9) if len({shown(each, n) for each in pair}) > 1), 12)
        text = "{}: you have {}, but it should be {}."
        differences.append(Difference(text.format(name, *(shown(x, digits) for x in pair)), place))
    return Comparison(differences)


def is_close(mine: Typed, right: Array) -> bool:
    """Whether rounding on the way could explain every difference, each in the last digit."""
    typed = mine.shaped(right.shape)
    if typed is None:
        return False
    room = np.maximum(typed.loose, np.minimum(5 * typed.slack, abs(right) / 100))
    return bool(fitting(typed.values, room, right).all())


def nearest(comparisons: Iterable[Comparison]) -> Comparison:
    """The first of those with the fewest differences."""
    return min(comparisons, key=distance)


def distance(comparison: Comparison) -> tuple[bool, int]:
    return not comparison.is_comparable, len(comparison.differences)


def interval(mine: Typed, right: Array) -> Comparison:
    if mine.around and np.isfinite(right).all():
        centre_and_margin = np.array([right.mean(), (right[1] - right[0]) / 2])
        return compare(mine.around, centre_and_margin, ["The centre", "The margin"])
    if mine.values.shape == (2,):
        order = np.argsort(mine.values.real)
        mine = mine.arranged(lambda array: array[order])
        # An end that is left open stands for the furthest that a share can go.
        right = np.where(np.isinf(mine.values) & np.isin(right, (-1, 0, 1)), mine.values, right)
    return compare(mine, right, ["The lower end", "The upper end"])


def any_order(mine: Typed, right: Array) -> Comparison:
    """The entries of a list, or the rows of a matrix, however they are numbered."""
    from scipy.optimize import linear_sum_assignment  # slow to load

    typed = mine.shaped(right.shape)
    if typed is None or len(right) > _MOST_REORDERED:
        return compare(mine, right)
    values, slack, rows = (x.reshape(len(right), -1) for x in (typed.values, typed.loose, right))
    misses = np.array([(~fitting(*row, rows)).sum(1) for row in zip(values, slack, strict=True)])
    with np.errstate(all="ignore"):
        gaps = np.nan_to_num([abs(row - rows).max(1) for row in values])
    _, order = linear_sum_assignment(misses + gaps / (gaps.max() or 1) / (len(right) + 1))
    found = compare(typed, right[order])
    is_moved = not np.array_equal(right[order], right)
    return found._replace(note="The order does not matter." * is_moved)


def repeated_values(mine: Typed, right: Array) -> Comparison:
    """In any order, where a value that occurs several times may be given once."""
    twins = fitting(right[:, None], 1e-7 * abs(right), right)
    distinct = right[~np.tril(twins, -1).any(axis=1)]
    if mine.values.size == len(distinct) < len(right):
        return any_order(mine, distinct)._replace(note="A repeated value is given once.")
    return any_order(mine, right)


def same_groups(mine: Typed, right: Array) -> Comparison:
    """Labels that put the same items together, whatever each group is called."""
    from scipy.optimize import linear_sum_assignment

    typed = mine.shaped(right.shape)
    if typed is None:
        return wrong_size(mine, right.shape)
    own, theirs = (np.unique(each, return_inverse=True)[1] for each in (typed.values, right))
    shared = np.zeros((own.max() + 1, theirs.max() + 1))
    np.add.at(shared, (own, theirs), 1)
    pairs = dict(zip(*linear_sum_assignment(-shared), strict=True))
    strays = (at for at, label in enumerate(own) if pairs.get(label) != theirs[at])
    differences = [Difference(f"Point {at + 1} is in another cluster.", (at,)) for at in strays]
    is_renamed = not np.array_equal(typed.values, right)
    return Comparison(differences, "The clusters may be numbered in any way." * is_renamed)
