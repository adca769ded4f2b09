"""One batch of one column's cells, in the form that is cheapest to examine."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from werkzeug.utils import cached_property  # the standard one shares a lock among all batches

from mathcore.reading.values.cells import WHITESPACE
from webapp.datasets.importing.column_types import arrow_text
from webapp.datasets.importing.column_types.arrow_text import Mask, Shapes, Texts
from webapp.datasets.importing.column_types.dates import Dates
from webapp.datasets.importing.column_types.numbers import Numbers

_FIRST_ACCENT_BYTE = 0xCC  # of U+0300; text below it is composed already
_LARGEST = 10**18  # a longer whole number may be a code


class Cells:
    """Tidied cells. Where they repeat, each different one is held, and examined, only once."""

    def __init__(self, raw: Texts) -> None:
        is_listed = pa.types.is_dictionary(raw.type)
        self.values = _tidied(raw.dictionary if is_listed else raw)
        self.index: Any = raw.indices if is_listed else None  # each row's place in `values`
        self._present: dict[frozenset[str], Mask] = {}
        self._plain: dict[tuple[frozenset[str], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.values if self.index is None else self.index)

    def by_row(self, facts: Any) -> Any:
        """From an Arrow array with one item for each value, one with an item for each row."""
        return facts if self.index is None else pc.take(facts, self.index, boundscheck=False)

    @property
    def texts(self) -> Texts:
        """A plain array, to be cut or joined without keeping values that no row has."""
        return self.by_row(self.values)

    def at(self, row: int) -> str:
        return str(self.values[row if self.index is None else self.index[row].as_py()].as_py())

    def count(self, chosen: Mask) -> int:
        """How many rows hold the chosen values."""
        if chosen.all() or not chosen.any():
            return len(self) * bool(chosen[0])
        return int(self.by_row(pa.array(chosen)).true_count)

    def present(self, missing: frozenset[str]) -> Mask:
        if missing not in self._present:
            self._present[missing] = ~arrow_text.is_among(self.values, missing)
        return self._present[missing]

    def plain(self, missing: frozenset[str], type_: Any) -> Any:
        """The values as this Arrow type, if one is given and they are all plainly of it."""
        if type_ and (missing, type_) not in self._plain:
            self._plain[missing, type_] = _cast_if_plain(self.values, self.present(missing), type_)
        return self._plain.get((missing, type_))

    @cached_property
    def _shapes(self) -> Shapes:
        return Shapes.of(self.values)

    @cached_property
    def numbers(self) -> Numbers:
        return Numbers(self.values, self._shapes)

    @cached_property
    def dates(self) -> Dates:
        return Dates(self.values, self._shapes)


def _tidied(values: Texts) -> Texts:
    offsets, data = arrow_text.unpacked(values)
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


def _cast_if_plain(values: Texts, kept: Mask, type_: Any) -> Any:
    """An Arrow array of this type, with null where not kept; or None if any cell needs a look.

    If Arrow's own parser reads every cell as the type that earlier batches had, this one holds no
    new evidence about how the column is written, and need not be examined one shape at a time.
    """
    offsets, data = arrow_text.unpacked(values)
    if len(data):
        first = data.take(offsets[:-1], mode="clip")
        zeros = np.flatnonzero(first == ord("0"))
        zeros = zeros[offsets[zeros + 1] - offsets[zeros] > 1]
        # Arrow would read the codes 007, 0x1F and +4915112345678 as amounts.
        if (data[offsets[zeros] + 1] != ord(".")).any() or (first == ord("+")).any():
            return None
    try:
        typed = arrow_text.null_unless(values, kept).cast(type_)
    except pa.ArrowInvalid:
        return None
    if pa.types.is_temporal(type_):
        return typed
    numbers = np.asarray(typed.fill_null(0) if typed.null_count else typed)
    return typed if np.abs(numbers, dtype=float).max(initial=0) < _LARGEST else None
