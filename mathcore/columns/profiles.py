"""A profile of a column's cells, as evidence of the part that it plays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from mathcore.columns.roles import ColumnHeading
from mathcore.columns.rows import Categories
from mathcore.numerics.arrays import Array
from mathcore.reading.structure.heading_words import heading_key, names_a_rate
from mathcore.reading.values.spellings import folded

MAX_GROUPS = 50
# Headings for a sample's size, mean and standard deviation.
SUMMARY_NAMES = (
    ("n", "size", "sample size", "count"),
    ("mean", "average", "m", "sample mean"),
    ("sd", "s", "std", "stdev", "std dev", "st dev", "standard deviation", "std deviation"),
)
_ROWS_JUDGED = 20_000


@dataclass(frozen=True, eq=False)
class ColumnProfile:
    """A column that is read only if its heading leaves a doubt."""

    heading: ColumnHeading
    read: Callable[[], Array | Categories]  # floats have NaN where missing
    unit: str = ""

    @property
    def name(self) -> str:
        return self.heading.name

    @property
    def is_number(self) -> bool:
        return self.heading.kind == "number"

    @property
    def is_identifier(self) -> bool:
        return self.heading.identifier

    def is_named(self, names: Iterable[str]) -> bool:
        """Whether its whole name is one of these: `Group` is `group`, and `Group A` is not."""
        return heading_key(self.name) in names

    @cached_property
    def _content(self) -> Array | Categories:
        found = self.read()
        if not isinstance(found, Categories):
            return found
        few = found.labels if len(found.labels) <= _ROWS_JUDGED else ()
        return found.respelt({label: folded(label) for label in few} | {"?": None})

    @cached_property
    def cells(self) -> Array:
        """Numbers, or the codes of categories, with NaN where missing."""
        found = self._content
        if isinstance(found, Categories):
            return np.where(found.codes < 0, np.nan, found.codes)
        return found

    @cached_property
    def present(self) -> Array:
        """The cells that are not missing; of a long column, an even spread of them."""
        cells = self.cells[:: (len(self.cells) // _ROWS_JUDGED + 1) | 1]
        return cells[~np.isnan(cells)]

    @cached_property
    def levels(self) -> Array:
        return np.unique(self.present)

    @property
    def labels(self) -> Sequence[str]:
        """The different values, in lower case."""
        if isinstance(self._content, Categories):
            return self._content.labels
        return [f"{level:g}" for level in self.levels[: MAX_GROUPS + 1]]

    @property
    def is_whole(self) -> bool:
        return self.is_number and bool(len(self.levels)) and not np.any(self.levels % 1)

    @property
    def holds_counts(self) -> bool:
        return self.is_whole and bool(self.levels[0] >= 0)

    @property
    def is_share(self) -> bool:
        """Whether it holds percentages or rates, which are not counts even if they are whole."""
        return self.is_number and (self.unit == "%" or names_a_rate(self.name))

    @property
    def rises(self) -> bool:
        return len(self.present) > 2 and bool(np.all(np.diff(self.present) > 0))

    @property
    def all_differ(self) -> bool:
        return len(self.levels) == len(self.present)

    @property
    def repeats(self) -> bool:
        """Whether it has a few values that recur, as groups and outcomes do."""
        share = 1 / 2 if self.is_number else 3 / 4
        return 0 < len(self.levels) <= min(MAX_GROUPS, share * (len(self.present) + self.is_number))

    @property
    def counts_up(self) -> bool:
        return self.is_whole and len(self.present) > 2 and bool(np.all(np.diff(self.present) == 1))

    @property
    def is_patterned(self) -> bool:
        """Whether its values come in blocks (1, 1, 2, 2) or in turn (1, 2, 1, 2)."""
        cells, count = self.present, len(self.levels)
        if count < 2 or np.unique(cells, return_counts=True)[1].min() < 2:
            return False
        in_blocks = np.count_nonzero(np.diff(cells)) == count - 1
        return bool(in_blocks or np.array_equal(cells[count:], cells[:-count]))


Profiles = Sequence[ColumnProfile]


def cells_of(columns: Iterable[ColumnProfile]) -> dict[str, Array]:
    return {each.name: each.cells for each in columns}


def each_once(columns: Iterable[ColumnProfile], most: int | None = None) -> bool:
    """Whether no two rows, of the first `most`, are alike in all these columns."""
    cells = np.column_stack([each.cells[:most] for each in columns])
    return len(np.unique(cells, axis=0)) == len(cells)
