"""One batch of one column's cells, in the form that is cheapest to examine."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mathcore.reading.values.cells import WHITESPACE
from webapp.datasets.importing.column_types.arrow_text import Mask, Texts, is_in, unpacked
from webapp.datasets.importing.column_types.cell_shapes import Shapes
from webapp.datasets.importing.column_types.dates import Dates
from webapp.datasets.importing.column_types.fast_cast import cast_if_plain
from webapp.datasets.importing.column_types.numbers import Numbers

_FIRST_ACCENT_BYTE = 0xCC  # of U+0300; text below it is composed already


@dataclass
class Cells:
    """Tidied cells. Where they repeat, each different one is held, and examined, only once."""

    values: Texts
    index: Any = None  # each row's place in `values`, unless they are the rows themselves
    _present: dict[frozenset[str], Mask] = field(default_factory=dict)
    _plain: dict[tuple[frozenset[str], Any], Any] = field(default_factory=dict)

    @classmethod
    def of(cls, raw: Texts) -> "Cells":
        if pa.types.is_dictionary(raw.type):
            return cls(_tidied(raw.dictionary), raw.indices)
        return cls(_tidied(raw))

    def __len__(self) -> int:
        return len(self.values if self.index is None else self.index)

    def by_row(self, facts: Any) -> Any:
        """From an Arrow array with one item for each value, one with an item for each row."""
        return facts if self.index is None else pc.take(facts, self.index, boundscheck=False)

    def at(self, row: int) -> str:
        return str(self.values[row if self.index is None else self.index[row].as_py()].as_py())

    def count(self, chosen: Mask) -> int:
        """How many rows hold the chosen values."""
        if chosen.all() or not chosen.any():
            return len(self) * bool(chosen[0])
        return int(self.by_row(pa.array(chosen)).true_count)

    def row_of(self, place: int) -> int:
        """The first row, from 0, that holds the value at this place."""
        return place if self.index is None else int(pc.index(self.index, place).as_py())

    def present(self, missing: frozenset[str]) -> Mask:
        if missing not in self._present:
            self._present[missing] = ~is_in(self.values, missing)
        return self._present[missing]

    def plain(self, missing: frozenset[str], type_: Any) -> Any:
        """The values as this Arrow type, if one is given and they are all plainly of it."""
        if type_ and (missing, type_) not in self._plain:
            self._plain[missing, type_] = cast_if_plain(self.values, self.present(missing), type_)
        return self._plain.get((missing, type_))

    @cached_property
    def _shapes(self) -> Shapes:
        return Shapes.of(self.values)

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers.of(self.values, self._shapes)

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.values, self._shapes)


def _tidied(values: Texts) -> Texts:
    offsets, data = unpacked(values)
    highest = data.max(initial=0)
    if highest > 127 or data.min(initial=127) <= 32:
        # Read as signed, the bytes of all padding are at most a space.
        signed = data.view(np.int8)
        ends = (signed.take(at, mode="clip") for at in (offsets[:-1], offsets[1:] - 1))
        edged = np.minimum(*ends) <= 32
        if edged.any() and not (few := values.filter(edged)).equals(pc.utf8_trim(few, WHITESPACE)):
            values = pc.utf8_trim(values, WHITESPACE)
    # macOS writes é as e and an accent, which would count as another value.
    return pc.utf8_normalize(values, "NFC") if highest >= _FIRST_ACCENT_BYTE else values
