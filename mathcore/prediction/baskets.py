"""Baskets of items, held so that those containing a set of items can be counted quickly."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np

from mathcore.errors import InputError
from mathcore.prediction.labels import Codes, encode


@dataclass(frozen=True)
class Baskets:
    """Item i is in the baskets `holders[starts[i]:starts[i + 1]]`, each listed once."""

    count: int
    items: Sequence[Any]
    holders: Codes
    starts: Codes

    @classmethod
    def of(cls, baskets: Iterable[Iterable[Hashable]]) -> "Baskets":
        listed = list(baskets)
        if any(isinstance(basket, str) for basket in listed):
            raise InputError("baskets", "Each basket is a list of items, not one piece of text.")
        # Sets of text change order from run to run, and the order of items breaks ties.
        lists = [sorted(b, key=str) if isinstance(b, set | frozenset) else list(b) for b in listed]
        codes, items = encode(chain.from_iterable(lists), "baskets")
        holders = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        return cls.from_codes(len(lists), holders, codes, items)

    @classmethod
    def from_codes(
        cls, count: int, holders: Codes, codes: Codes, items: Sequence[Any]
    ) -> "Baskets":
        """From pairs of a basket's number and an item's place. -1 in either is left out."""
        cells = np.sort((codes * count + holders)[(codes >= 0) & (holders >= 0)])
        if not len(cells):
            raise InputError("baskets", "There are no items. Give at least one basket with some.")
        cells = cells[np.append(True, cells[1:] != cells[:-1])]
        starts = np.searchsorted(cells, np.arange(len(items) + 1) * count)
        return cls(count, items, cells % count, starts)

    def holding(self, item: int) -> Codes:
        return self.holders[self.starts[item] : self.starts[item + 1]]

    def bits(self, item: int) -> int:
        """A whole number with one bit set for each basket that holds the item."""
        flags = np.zeros(self.count, bool)
        flags[self.holding(item)] = True
        return int.from_bytes(np.packbits(flags).tobytes())
