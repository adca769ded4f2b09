"""A table's rows as arrays, and leaving out those that lack a value."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from mathcore.errors import InputError
from mathcore.wording import listed, named
from mathcore.worked import Calculation, Notice

_ROWS_NAMED = 5


class Categories(NamedTuple):
    """A column of labels, each stored once.

    >>> Categories.of(["tea", None, "jam", "tea"]).counts
    [1, 2]
    """

    codes: NDArray[np.intp]  # places in `labels`; -1 where missing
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

    def by_row(self, facts: Iterable[Any], gap: Any = np.nan) -> NDArray[Any]:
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

    def filled_down(self) -> NDArray[np.intp] | None:
        """The row whose label each row takes, if every label is written once, above empty cells.

        >>> Categories.of(["7A", "", "7B", "", ""]).filled_down().tolist()
        [0, 0, 2, 2, 2]
        """
        starts = np.flatnonzero(self.codes >= 0)
        lengths = np.diff(starts, append=len(self.codes))
        if len(starts) < 2 or len(starts) > len(self.labels) or starts[0] or lengths.min() < 2:
            return None
        return np.repeat(starts, lengths)


@dataclass(frozen=True)
class Rows:
    """Some rows of a table, with their columns by name."""

    values: Mapping[str, NDArray[Any]]  # int64, float64 or datetime64
    categories: Mapping[str, Categories]
    places: NDArray[np.intp]  # among the rows that were offered, from 0
    numbers: NDArray[np.intp]  # in the whole table, from 1

    def __len__(self) -> int:
        return len(self.places)

    def matrix(self, names: Sequence[str] | None = None) -> NDArray[np.float64]:
        """These number columns, or all of `values`, side by side as floats."""
        names = list(self.values) if names is None else names
        result = np.empty((len(self), len(names)), order="F")
        for place, name in enumerate(names):
            result[:, place] = self.values[name]
        return result

    def texts(self, name: str) -> list[str]:
        """The label of each row in a column of categories, or "" where it has none."""
        codes, labels = self.categories[name]
        return [labels[code] if code >= 0 else "" for code in codes.tolist()]


# Takes the names of number columns, those of categories and a field, and `ragged` or `ordered`.
RowReader: TypeAlias = Callable[..., Calculation[Rows]]


def complete_rows(
    values: Mapping[str, NDArray[Any]],
    categories: Mapping[str, Categories],
    numbers: NDArray[np.intp],
    may_lack: Collection[str] = (),
    field: str = "table",
    ragged: bool = False,
) -> Calculation[Rows]:
    """The rows, known by their `numbers`, that have a value in every column but `may_lack`.

    Args:
        values: Numbers or dates, which are missing where masked, NaN or NaT.
        may_lack: Columns whose gaps are kept, as NaN or NaT.
        ragged: Whether gaps at the foot only show that the columns are short, and get no notice.

    >>> from mathcore.worked import answer_of
    >>> answer_of(complete_rows({"kg": np.array([7, np.nan, 9])}, {}, np.arange(1, 4))).numbers
    array([1, 3])
    """
    gaps = {name: _missing(column) for name, column in values.items()}
    lacking = dict(gaps)
    for name, (codes, _) in categories.items():
        lacking[name] = (codes < 0) | lacking.get(name, False)
    lacking = {name: gap for name, gap in lacking.items() if name not in may_lack and gap.any()}
    lost = np.zeros(len(numbers), bool)
    for gap in lacking.values():
        lost |= gap
    if lacking and lost.all():
        cause = f"Every row lacks a value in {named([*lacking], 'or')}."
        raise InputError(field, f"{cause} Choose other columns.")
    if lacking and not (ragged and lost[lost.argmax() :].all()):
        yield missing_rows_notice(numbers[lost], len(numbers), [*lacking])
    kept = ~lost if lacking else slice(None)
    return Rows(
        {name: _unmasked(column[kept], gaps[name][kept]) for name, column in values.items()},
        {
            name: Categories(codes[kept], labels).occurring()
            for name, (codes, labels) in categories.items()
        },
        np.flatnonzero(~lost),
        numbers[kept],
    )


def missing_rows_notice(
    lost: Sequence[int] | NDArray[np.intp], rows: int, names: Sequence[str]
) -> Notice:
    """Says which of so many rows lack a value in these columns."""
    first = listed([f"{number:,}" for number in lost[:_ROWS_NAMED]], total=len(lost))
    has, which = ("has", "is left out: row") if len(lost) == 1 else ("have", "are left out: rows")
    return Notice(
        f"{len(lost):,} of {rows:,} rows {has} no {named(names, 'or')}, and {which} {first}."
    )


def _missing(column: NDArray[Any]) -> NDArray[np.bool_]:
    gaps: NDArray[np.bool_] = np.ma.getmaskarray(column) | np.isnan(np.ma.getdata(column))
    return gaps


def _unmasked(column: NDArray[Any], gaps: NDArray[np.bool_]) -> NDArray[Any]:
    data: NDArray[Any] = np.ma.getdata(column)
    return np.where(gaps, np.nan, data) if data.dtype.kind == "i" and gaps.any() else data
