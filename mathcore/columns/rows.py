"""A table's rows as arrays, and leaving out those that lack a value."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mathcore.errors import InputError
from mathcore.numerics.arrays import Array
from mathcore.wording import listed, named
from mathcore.worked import Calculation, Notice, calculation, short_repr

_ROWS_NAMED = 5


@short_repr()
class Categories(NamedTuple):
    """A column of labels, each stored once.

    >>> Categories.of(["tea", None, "jam", "tea"]).counts
    [1, 2]
    """

    codes: Array  # places in `labels`; -1 where missing
    labels: tuple[str, ...]

    @classmethod
    def of(cls, texts: Iterable[str | None]) -> "Categories":
        """With the labels sorted. None and "" are missing."""
        labels, codes = np.unique(["", *(text or "" for text in texts)], return_inverse=True)
        return cls(codes[1:] - 1, tuple(labels[1:].tolist()))

    @property
    def counts(self) -> list[int]:
        """How many rows have each label."""
        return list(np.bincount(self.codes + 1, minlength=len(self.labels) + 1)[1:].tolist())

    def by_row(self, facts: Iterable[Any], gap: Any = np.nan) -> Array:
        """From a fact for each label, one for each row, with `gap` for None or for no label."""
        return np.array([gap if each is None else each for each in (*facts, None)])[self.codes]

    def occurring(self) -> "Categories":
        """Without the labels that no row has."""
        used = np.array(self.counts, bool)
        if used.all():
            return self
        codes = np.append(used.cumsum() - 1, -1)[self.codes]
        return Categories(codes, tuple(compress(self.labels, used.tolist())))

    def respelt(self, spellings: Mapping[str, str | None]) -> "Categories":
        """With labels merged as `spellings` says. One that it maps to None is missing."""
        wanted = [spellings.get(label, label) for label in self.labels]
        labels = tuple(label for label in dict.fromkeys(wanted) if label is not None)
        places: dict[str | None, int] = {label: place for place, label in enumerate(labels)}
        return Categories(self.by_row(map(places.get, wanted), -1), labels)

    def filled_down(self) -> Array | None:
        """The row whose label each row takes, if every label is written once, above empty cells.

        >>> Categories.of(["7A", "", "7B", "", ""]).filled_down().tolist()
        [0, 0, 2, 2, 2]
        """
        starts = np.flatnonzero(self.codes >= 0)
        lengths = np.diff(starts, append=len(self.codes))
        if len(starts) < 2 or len(starts) > len(self.labels) or starts[0] or lengths.min() < 2:
            return None
        return np.repeat(starts, lengths)


@short_repr("numbers", "values", "categories")
@dataclass(frozen=True)
class Rows:
    """Some rows of a table, with their columns by name."""

    values: Mapping[str, Array]  # int64, float64 or datetime64
    categories: Mapping[str, Categories]
    places: Array  # among the rows that were offered, from 0
    numbers: Array  # in the whole table, from 1

    def __len__(self) -> int:
        return len(self.places)

    def take(self, index: Array | slice) -> "Rows":
        """These of the rows, with only the labels that they have."""
        values = {name: column[index] for name, column in self.values.items()}
        cells = self.categories.items()
        coded = {key: Categories(codes[index], names).occurring() for key, (codes, names) in cells}
        return Rows(values, coded, self.places[index], self.numbers[index])

    def matrix(self, names: Sequence[str] | None = None) -> NDArray[np.float64]:
        """These number columns, or all of `values`, side by side as floats."""
        columns = [self.values[name] for name in (self.values if names is None else names)]
        return np.array(columns, float).reshape(len(columns), len(self)).T

    def texts(self, name: str) -> list[str]:
        """The label of each row in a column of categories, or "" where it has none."""
        codes, labels = self.categories[name]
        return [labels[code] if code >= 0 else "" for code in codes.tolist()]


# Takes the names of number columns, those of categories and a field, and `ragged` or `ordered`.
RowReader: TypeAlias = Callable[..., Calculation[Rows]]


@calculation
def complete_rows(
    values: Mapping[str, Array],
    categories: Mapping[str, Categories],
    numbers: Array,
    may_lack: Collection[str] = (),
    field: str = "table",
    ragged: bool = False,
) -> Calculation[Rows]:
    """The rows, known by their `numbers`, that have all these `values` and `categories`.

    A value is missing where masked, NaN or NaT. The columns in `may_lack` keep their gaps. If they
    are `ragged`, gaps at the foot only show that they are short. An error names `field`.

    >>> complete_rows({"kg": np.array([7, np.nan, 9])}, {}, np.arange(1, 4)).answer.numbers
    array([1, 3])
    """
    lacking = {key: np.ma.filled(np.isnan(column), True) for key, column in values.items()}
    for name, (codes, _) in categories.items():
        lacking[name] = (codes < 0) | lacking.get(name, False)
    lacking = {name: gap for name, gap in lacking.items() if name not in may_lack and gap.any()}
    lost = reduce(np.logical_or, lacking.values(), np.zeros(len(numbers), bool))
    if lacking and lost.all():
        cause = f"Every row lacks a value in {named([*lacking], 'or')}."
        raise InputError(field, f"{cause} Choose other columns.")
    if lacking and not (ragged and lost[lost.argmax() :].all()):
        yield missing_rows_notice(numbers[lost], len(numbers), [*lacking])
    rows = Rows(values, categories, np.arange(len(numbers)), numbers)
    rows = rows.take(~lost if lacking else slice(None))
    return replace(rows, values={name: _unmasked(column) for name, column in rows.values.items()})


def missing_rows_notice(lost: Sequence[int] | Array, rows: int, names: Sequence[str]) -> Notice:
    """Says which of so many rows lack a value in these columns."""
    first = listed([f"{number:,}" for number in lost[:_ROWS_NAMED]], total=len(lost))
    has, which = ("has", "is left out: row") if len(lost) == 1 else ("have", "are left out: rows")
    return Notice(
        f"{len(lost):,} of {rows:,} rows {has} no {named(names, 'or')}, and {which} {first}."
    )


def _unmasked(column: Any) -> Array:
    """Whole numbers become floats only if they have gaps."""
    gap = np.datetime64("NaT") if column.dtype.kind == "M" else np.nan
    return np.where(column.mask, gap, column) if np.ma.is_masked(column) else np.asarray(column)
