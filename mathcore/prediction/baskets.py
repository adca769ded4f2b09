"""Baskets of items: from lists, from lines of orders, or from a table with one to a row."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csc_array

from mathcore.columns import Categories
from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Array, Data, check_paired, column_names
from mathcore.numerics.weights import as_shares, weight_of
from mathcore.prediction.inputs import encode
from mathcore.reading.baskets import TICKS, split_basket
from mathcore.reading.labels import NO_LABEL
from mathcore.reading.values.spellings import one_spelling, spelling_notices
from mathcore.worked import Calculation, Notice, short_repr, with_working

# In a table, yes and no stay categories, since a rule may be about either.
_TICKS = {word: TICKS[word] for word in ("1", "true", "x", "✓", "0", "false")}


@short_repr("count", "items")
class Baskets:
    """`grid` is sparse, with a row for each basket and a 1 in the column of each of its `items`."""

    def __init__(self, count: int, holders: Array, items: Categories) -> None:
        """From pairs of a basket's number and an item. -1 in either is left out."""
        self.count, (codes, self.items) = count, items
        if not (kept := (codes >= 0) & (holders >= 0)).any():
            raise InputError("baskets", "There are no items. Give at least one basket with some.")
        cells = kept[kept], (holders[kept], codes[kept])
        self.grid = csc_array(cells, (count, len(self.items))).astype(np.int32)
        self.units: Array | None = None  # each basket's share, times `scale`
        self.scale = 0

    def weigh(self, shares: Data | None) -> "Baskets":
        """Counts each basket by its share, held as a whole number so that sums are exact."""
        if (shares := as_shares(shares, self.count)) is not None:
            self.scale = 10 ** max(14 - math.floor(math.log10(shares.sum())), 0)
            self.units = np.rint(shares * float(self.scale)).astype(np.int64).clip(1)
        return self

    @property
    def total(self) -> int:
        """Of the `units`, or without any, the number of baskets."""
        return self.count if self.units is None else int(self.units.sum())

    def own(self, units: int) -> Any:
        """As a number of baskets, or a sum of their shares."""
        return weight_of(units, self.scale)

    def size(self, bits: int) -> int:
        """The `total` of some baskets, given as by `bits`."""
        if self.units is None:
            return bits.bit_count()
        packed = np.frombuffer(bits.to_bytes(-(-self.count // 8)), np.uint8)
        return int(np.unpackbits(packed, count=self.count) @ self.units)

    @classmethod
    def of(cls, baskets: Iterable[Iterable[Hashable]]) -> "Baskets":
        if hasattr(baskets, "columns") or isinstance(baskets, Mapping) or not np.iterable(baskets):
            raise InputError("baskets", "Give lists, or use Baskets.from_pairs or from_columns.")
        listed = list(baskets)
        if any(isinstance(basket, str) or not np.iterable(basket) for basket in listed):
            raise InputError("baskets", "Each basket is a list of items, not one piece of text.")
        # Sets of text change order from run to run, and the order of items breaks ties.
        lists = [sorted(b, key=str) if isinstance(b, set | frozenset) else list(b) for b in listed]
        holders = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        return cls(len(lists), holders, encode(chain.from_iterable(lists), "baskets"))

    @classmethod
    def from_pairs(
        cls, baskets: Any, items: Any, fill_down: bool = False, shares: Data | None = None
    ) -> "Baskets":
        """From two columns, such as order and product. A row with no item is left out.

        With `fill_down`, a row with no basket is counted with the one above it. The rows of a
        basket must agree in their `shares`.
        """
        check_paired(baskets=baskets, items=items)
        holders, names = encode(baskets, "baskets", allow_missing=fill_down)
        found = encode(items, "items", allow_missing=True)
        if len(holders) != len(found.codes):
            raise InputError("items", "Give one basket for each item.")
        if fill_down:
            holders = holders[np.maximum.accumulate(np.arange(len(holders)) * (holders >= 0))]
        holders, names = Categories(np.where(found.codes < 0, -1, holders), names).occurring()
        if (shares := as_shares(shares, len(holders))) is None:
            return cls(len(names), holders, found)
        each, (kept,) = np.zeros(len(names)), np.nonzero(holders >= 0)
        each[holders[kept]] = shares[kept]
        if len(odd := holders[kept][each[holders[kept]] != shares[kept]]):
            cause = f"The rows of the basket {quoted(str(names[odd[0]]))} have different shares."
            raise InputError("count", f"{cause} Choose a column that weighs whole baskets.")
        return cls(len(names), holders, found).weigh(each)

    @staticmethod
    @with_working
    def from_columns(
        table: Data, lists: bool = False, amounts: bool | None = None, most: float = math.inf
    ) -> Calculation["Baskets"]:
        """From a frame or a mapping of columns, with a basket in each row, and `most` items in all.

        With `lists`, a cell is text that lists items. Otherwise a column of ticks or of `amounts`
        (by default, if they look so) is one item, and any other cell is one such as age=young.
        """
        columns = _encoded(table)
        if len(counts := {len(codes) for codes, _ in columns.values()}) != 1:
            raise InputError("columns", "Give a frame, or named columns that are equally long.")
        amounts = not lists and (_are_amounts(columns.values()) if amounts is None else amounts)
        if amounts:
            yield Notice("Each column is an item, which a basket holds if its amount is not 0.")
        places: dict[str, int] = {}
        holders, items, entries = [], [], 0
        for name, (codes, labels) in columns.items():
            held = _items(name, labels, lists, amounts)
            flat = [places.setdefault(item, len(places)) for each in held for item in each]
            lengths = np.array([*map(len, held), 0])  # the last is that of a missing cell
            sizes = lengths[codes]
            if (entries := entries + int(sizes.sum())) > most:
                raise InputError("columns", f"This passes {most:,} items. Filter the rows.")
            shifts = np.repeat(lengths.cumsum()[codes] - sizes.cumsum(), sizes)
            items.append(np.array(flat, np.intp)[np.arange(len(shifts)) + shifts])
            holders.append(np.repeat(np.arange(len(codes)), sizes))
        found = Categories(np.hstack(items), tuple(places))
        commonest = np.argsort(np.negative(found.counts), kind="stable")
        spellings = one_spelling([found.labels[at] for at in commonest]) if lists else {}
        yield from map(Notice, spelling_notices(spellings))
        found = found.respelt({**spellings, **dict.fromkeys(NO_LABEL)})
        return Baskets(counts.pop(), np.hstack(holders), found)

    def bits(self, item: int) -> int:
        """A whole number with one bit set for each basket that holds the item."""
        flags = np.zeros(self.count, bool)
        flags[self.grid.indices[slice(*self.grid.indptr[item : item + 2])]] = True
        return int.from_bytes(np.packbits(flags).tobytes())


def _encoded(table: Any) -> dict[str, Categories]:
    keys = table.keys() if hasattr(table, "keys") else column_names(table)
    return {str(key): encode(table[key], "columns", allow_missing=True) for key in keys}


def _are_amounts(columns: Iterable[Categories]) -> bool:
    """Whether these are columns of quantities bought: numbers, with many a 0 or gap, and some 2."""
    try:
        cells = np.array([each.by_row(map(float, each.labels), 0) for each in columns])
    except (TypeError, ValueError):
        return False
    return bool(cells.max(initial=0) > 1 and cells.min() == 0 and (cells == 0).mean() >= 0.2)


def _items(column: str, labels: Sequence[Any], lists: bool, amounts: bool) -> list[list[str]]:
    """The items that each value stands for. In a column of ticks, an unticked cell is no item."""
    if amounts:
        return [[column] * bool(float(label)) for label in labels]
    # A gap turns a frame's whole numbers into floats.
    texts = [str(x).removesuffix(".0") if isinstance(x, float) else str(x) for x in labels]
    if lists:
        return list(map(split_basket, texts))
    if all(text.lower() in _TICKS for text in texts):
        return [[column] * _TICKS[text.lower()] for text in texts]
    return [[f"{column}={text}"] for text in texts]
