"""Arrow arrays of text: their masks, their bytes, and the shapes of their cells."""

from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Texts: TypeAlias = Any  # an Arrow array of strings; pyarrow has no type stubs
Mask: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]

_SAMPLE_ROWS = 100_000
_FEW = 1000
_ZERO, _ONE, _NINE, _COMMA, _POINT, _COLON = (np.uint8(byte) for byte in b"019,.:")


def as_mask(flags: Any) -> Mask:
    return np.asarray(flags.to_numpy(zero_copy_only=False))


def matches(values: Texts, pattern: str) -> Mask:
    """Which values are the pattern from end to end."""
    return as_mask(pc.match_substring_regex(values, f"^(?:{pattern})$"))


def first_where(values: Texts, mask: Mask) -> str:
    return str(values[int(mask.argmax())].as_py()) if mask.any() else ""


def is_repetitive(values: Any) -> bool:
    sample = values[:_SAMPLE_ROWS]
    return len(sample.unique()) * 4 < len(sample)


def unpacked(values: Texts) -> tuple[NDArray[np.int32], Bytes]:
    """Where each value starts and the last one ends, and the UTF-8 of them all."""
    _, edges, data = values.buffers()
    offsets = np.frombuffer(edges, np.int32, len(values) + 1, 4 * values.offset)
    return offsets - offsets[0], np.frombuffer(data or b"", np.uint8)[offsets[0] : offsets[-1]]


def packed(offsets: NDArray[np.int32], data: Bytes) -> Texts:
    return pa.StringArray.from_buffers(len(offsets) - 1, pa.py_buffer(offsets), pa.py_buffer(data))


def null_unless(values: Texts, kept: Mask) -> Texts:
    """Null wherever `kept` is false, without a copy of the text."""
    if kept.all():
        return values
    buffers = np.packbits(kept, bitorder="little"), *unpacked(values)
    return pa.Array.from_buffers(pa.string(), len(values), list(map(pa.py_buffer, buffers)))


def is_among(values: Texts, words: frozenset[str]) -> Mask:
    """Which values are one of the words. Hashing is slow, so only those that end alike are."""
    offsets, data = unpacked(values)
    found: Mask = offsets[1:] == offsets[:-1]
    if len(data):
        endings = np.isin(np.arange(256), [word.encode()[-1] for word in words if word])
        found |= endings.take(data.take(offsets[1:] - 1))
    if found.any():
        found[found] = as_mask(pc.is_in(values.filter(found), pa.array(words, pa.string())))
    return found


@dataclass(frozen=True)
class Shapes:
    """Cells grouped by how they are written: 2,735.50 and 8,104.25 both have the shape 1,111.11.

    A million numbers or dates have a few dozen shapes, so patterns are tried on those alone.
    """

    texts: Texts
    index: NDArray[Any]  # each value's place in `texts`

    @classmethod
    def of(cls, values: Texts) -> "Shapes":
        """Digits become 1, except a leading 0 (as in a code) or 9 (which may not fit 64 bits)."""
        offsets, data = unpacked(values)
        inside = np.zeros(len(data) + 1, bool)  # after a digit or one of , . / :
        np.logical_or(data - _POINT <= _COLON - _POINT, data == _COMMA, out=inside[1:])
        inside[offsets] = False
        excess = data - _ONE
        hidden = inside[:-1]  # worked on in place, since fresh memory costs more than the sums
        hidden &= data - _ZERO <= 9
        hidden |= excess < _NINE - _ONE
        excess *= hidden.view(np.uint8)
        encoded = packed(offsets, np.subtract(data, excess, out=excess)).dictionary_encode()
        return cls(encoded.dictionary, encoded.indices.to_numpy())

    def listed(self, pattern: str) -> list[str]:
        """Free text has very many shapes. Then any that is not the pattern is left blank."""
        if len(self.texts) < _FEW:
            return list(self.texts.to_pylist())
        fitting = matches(self.texts, pattern)
        listed = np.full(len(fitting), "", object)
        listed[fitting] = self.texts.filter(fitting).to_pylist()
        return list(listed)

    def spread(self, facts: Any) -> NDArray[Any]:
        """From one fact for each shape, one for each value."""
        return np.asarray(facts).take(self.index)
