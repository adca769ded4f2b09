"""The best split of a tree's box by one column, with gaps treated as in Quinlan's C4.5."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import compress
from math import fsum, prod
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr

from mathcore.numerics.weights import weight_of
from mathcore.tables import queries
from mathcore.tables.bins import Binning, bin_holding, binning, by_frequency
from mathcore.tables.categories import MISSING, Bin, Category, category_text
from mathcore.tables.counts import Grouping, category_places
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause, flag

MAX_BRANCHES = 20
MAX_THRESHOLDS = 20_000  # of a column with more values, only quantiles are tried
NO_GAIN = 1e-12
_QUANTILES = 64


class Reach(NamedTuple):
    """The rows in a box. One that lacks a column of `parts` is there only by that part."""

    where: Sequence[Clause]
    parts: Mapping[Column, float]


def added(counts: Sequence[float]) -> float:
    """Exact if the counts are, and else the same in whatever order a database gives them."""
    return fsum(counts) if float in map(type, counts) else sum(counts)


@dataclass(frozen=True)
class Split:
    column: Column
    branches: Mapping[Category, list[float]]  # the rows of each class that have a value
    gaps: list[float]  # and those that have none
    before: float
    after: float
    threshold: Any = None
    bins: Binning | None = None

    @property
    def known(self) -> float:
        return added([n for counts in self.branches.values() for n in counts])

    @property
    def known_share(self) -> float:
        return self.known / (self.known + added(self.gaps))

    @property
    def gain(self) -> float:
        """A column tells nothing about the rows that lack it."""
        gain = self.known_share * (self.before - self.after)
        return gain if gain >= NO_GAIN else 0.0

    def share(self, category: Category) -> float:
        """The part of a row with a gap that goes down this branch."""
        return added(self.branches[category]) / self.known

    def counts(self, category: Category) -> list[float]:
        pairs, share = zip(self.branches[category], self.gaps, strict=True), self.share(category)
        return [n + share * gaps if gaps else n for n, gaps in pairs]

    def category_of(self, value: Category) -> Category:
        if value is MISSING:
            return MISSING
        if self.threshold is not None:
            return bin_holding((self.threshold,), value)
        return self.bins.holding(value) if self.bins else value

    def __str__(self) -> str:
        if self.threshold is None:
            return f"{len(self.branches)} branches"
        return f"at {category_text(self.threshold)}"


def impurity(counts: Any, criterion: str) -> Any:
    """Entropy in bits, or Gini impurity, along the last axis."""
    shares = counts / np.maximum(np.sum(counts, axis=-1, keepdims=True), 1e-300)
    terms = entr(shares) / np.log(2) if criterion == "entropy" else shares * (1 - shares)
    return terms.sum(axis=-1)


class Splitter:
    """A column that the reader gave bins is split by those, even where others take thresholds."""

    def __init__(self, source: Source, column: Column, thresholds: bool, rows: float) -> None:
        """There are at most so many `rows`."""
        self.source, self.column = source, column
        rule = source.bins.get(column)
        self.ordered = thresholds and column.kind != "text" and not (rule and rule.count)
        self.bins = None if self.ordered else binning(source, column)
        may_be_long = self.ordered and rows > MAX_THRESHOLDS
        if may_be_long and queries.distinct(source, column, MAX_THRESHOLDS) > MAX_THRESHOLDS:
            self.bins = by_frequency(source, column, _QUANTILES)
        self.key = self.bins.sql(source) if self.bins else source.sql(column)

    def too_wide(self) -> bool:
        if self.ordered:
            return False
        if self.bins:
            return len(self.bins.bins) > MAX_BRANCHES
        if self.source.is_local and 0 < len(self.column.order) <= MAX_BRANCHES:
            return False
        return queries.distinct(self.source, self.column, MAX_BRANCHES) > MAX_BRANCHES

    def best(self, cells: Sequence[Any], box: "Tally", criterion: str) -> Split | None:
        """From its `cells` in the groups of a box. None if the column does not vary there."""
        groups = self._by_category(cells, box)
        lacking: list[float] = [0] * box.classes
        if not self.source.keep_missing:
            lacking = groups.pop(MISSING, lacking)
        if len(groups) < 2:
            return None
        values, threshold = [each for each in groups if each is not MISSING], None
        if self.ordered and len(values) > 1:
            below = np.cumsum([groups[value] for value in values], axis=0)
            above = np.cumsum([groups[value] for value in values[::-1]], axis=0)[::-1]
            sides = np.stack([below[:-1], above[1:]])
            weighted = (sides.sum(axis=-1) * impurity(sides, criterion)).sum(axis=0)
            cut = int(np.argmin(np.round(weighted / below[-1].sum(), 13)))
            threshold = _between(values[cut], values[cut + 1])
            lower, upper = sides[:, cut].tolist()
            gaps = [(each, n) for each, n in groups.items() if each is MISSING]
            groups = dict([(Bin(None, threshold), lower), (Bin(threshold, None), upper), *gaps])
        table = np.array(list(groups.values()))
        after = float(table.sum(axis=1) @ impurity(table, criterion) / table.sum())
        before = float(impurity(table.sum(axis=0), criterion))
        return Split(self.column, groups, lacking, before, after, threshold, self.bins)

    def _by_category(self, cells: Sequence[Any], box: "Tally") -> dict[Category, list[float]]:
        found: dict[Any, list[list[float]]] = defaultdict(lambda: [[] for _ in range(box.classes)])
        for cell, place, size in zip(cells, box.places, box.sizes, strict=True):
            found[cell][place].append(size)
        bins, scale = self.bins, self.source.share_scale
        named = {MISSING if x is None else bins.bins[x] if bins else x: found[x] for x in found}
        ordered = sorted(named, key=category_places(self.column, list(named)).__getitem__)
        return {each: [_unscaled(added(n), scale) for n in named[each]] for each in ordered}


class Tally(NamedTuple):
    """The groups of rows in a box: each one's place among so many `classes`, and its size."""

    classes: int
    places: Sequence[int]
    sizes: Sequence[float]  # in `Source.units`


def best_splits(
    splitters: Sequence[Splitter],
    target: Grouping,
    classes: Sequence[Category],
    reach: Reach,
    criterion: str,
) -> Iterator[Split]:
    """Each column's best, from one query that groups a box's rows by them all.

    The database counts whole rows, by which values they lack, so it rounds nothing.
    """
    source, width = target.source, len(splitters)
    keys = [*(each.key for each in splitters), *target.keys]
    keys += [flag(source.cell(column).is_(None)) for column in reach.parts]
    rows = source.fetch(queries.in_units(queries.grouped(source, keys, reach.where)))
    places = {x: classes.index(target.key([x])[0]) for x in {row[width] for row in rows}}
    sizes = [row[-1] * prod(compress(reach.parts.values(), row[width + 1 : -1])) for row in rows]
    box = Tally(len(classes), [places[row[width]] for row in rows], sizes)
    for splitter, cells in zip(splitters, zip(*rows, strict=True), strict=False):
        if split := splitter.best(cells, box, criterion):
            yield split


def _unscaled(units: float, scale: int) -> Any:
    return weight_of(units, scale) if isinstance(units, int) else units / (scale or 1)


def _between(low: Any, high: Any) -> Any:
    """The midpoint, where there is one that a float can hold."""
    if isinstance(low, Bin):
        return low.high
    if isinstance(low, date):
        return low
    middle = float((Decimal(category_text(low)) + Decimal(category_text(high))) / 2)
    return middle if low <= middle < high and abs(middle) < 2**52 else low
