"""The best way for one column to split some rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr

from mathcore.tables import queries
from mathcore.tables.bins import binning, by_frequency
from mathcore.tables.categories import MISSING, Bin, Category, category_text
from mathcore.tables.counts import Grouping, category_places
from mathcore.tables.source import Column, Source
from mathcore.tables.sql import Clause

MAX_BRANCHES = 20
MAX_THRESHOLDS = 20_000  # of a column with more values, only quantiles are tried
NO_GAIN = 1e-12
_QUANTILES = 64


@dataclass(frozen=True)
class Split:
    column: Column
    branches: Mapping[Category, list[int]]  # the rows of each class
    after: float
    gain: float
    threshold: Any = None

    def __str__(self) -> str:
        if self.threshold is None:
            return f"{len(self.branches)} branches"
        return f"at {category_text(self.threshold)}"


def impurity(counts: NDArray[Any], criterion: str) -> Any:
    """Entropy in bits, or Gini impurity, along the last axis."""
    shares = counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1)
    terms = entr(shares) / np.log(2) if criterion == "entropy" else shares * (1 - shares)
    return terms.sum(axis=-1)


class Splitter:
    """A column that the reader gave bins is split by those, even where others take thresholds."""

    def __init__(self, source: Source, column: Column, thresholds: bool) -> None:
        self.source, self.column = source, column
        rule = source.bins.get(column)
        self.ordered = thresholds and column.kind != "text" and not (rule and rule.count)
        self.bins = None if self.ordered else binning(source, column)
        if self.ordered and queries.distinct(source, column, MAX_THRESHOLDS) > MAX_THRESHOLDS:
            self.bins = by_frequency(source, column, _QUANTILES)

    def too_wide(self) -> bool:
        if self.ordered:
            return False
        if self.bins:
            return len(self.bins.bins) > MAX_BRANCHES
        return queries.distinct(self.source, self.column, MAX_BRANCHES) > MAX_BRANCHES

    def best(
        self, target: Grouping, classes: Sequence[Category], where: Sequence[Clause], criterion: str
    ) -> Split | None:
        """None if the column does not vary in these rows."""
        groups = self._tallies(target, classes, where)
        if len(groups) < 2:
            return None
        values, threshold = [each for each in groups if each is not MISSING], None
        if self.ordered and len(values) > 1:
            below = np.cumsum([groups[value] for value in values], axis=0)
            sides = np.stack([below, below[-1] - below])[:, :-1]
            weighted = (sides.sum(axis=-1) * impurity(sides, criterion)).sum(axis=0)
            cut = int(np.argmin(np.round(weighted / below[-1].sum(), 13)))
            threshold = _between(values[cut], values[cut + 1])
            gaps: dict[Category, list[int]] = (
                {MISSING: groups[MISSING]} if MISSING in groups else {}
            )
            lower, upper = sides[:, cut].tolist()
            groups = {Bin(None, threshold): lower, Bin(threshold, None): upper, **gaps}
        table = np.array(list(groups.values()))
        after = float(table.sum(axis=1) @ impurity(table, criterion) / table.sum())
        gain = float(impurity(table.sum(axis=0), criterion)) - after
        return Split(self.column, groups, after, gain if gain >= NO_GAIN else 0.0, threshold)

    def _tallies(
        self, target: Grouping, classes: Sequence[Category], where: Sequence[Clause]
    ) -> dict[Category, list[int]]:
        source, bins = self.source, self.bins
        key = bins.sql(source) if bins else source.sql(self.column)
        groups: dict[Category, list[int]] = {}
        for cell, label, n in source.fetch(queries.grouped(source, [key, *target.keys], where)):
            category = MISSING if cell is None else bins.bins[cell] if bins else cell
            tally = groups.setdefault(category, [0] * len(classes))
            tally[classes.index(target.key([label])[0])] = n
        places = category_places(self.column, list(groups))
        return {each: groups[each] for each in sorted(groups, key=places.__getitem__)}


def _between(low: Any, high: Any) -> Any:
    """The midpoint, where there is one that a float can hold."""
    if isinstance(low, Bin):
        return low.high
    if isinstance(low, date):
        return low
    middle = float((Decimal(category_text(low)) + Decimal(category_text(high))) / 2)
    return middle if low <= middle < high and abs(middle) < 2**52 else low
