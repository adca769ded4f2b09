"""Small helpers over Arrow arrays of text, some of which work on their bytes for speed."""

from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Texts: TypeAlias = Any  # an Arrow array of strings; pyarrow has no type stubs
Mask: TypeAlias = NDArray[np.bool_]
Bytes: TypeAlias = NDArray[np.uint8]

_SAMPLE_ROWS = 100_000


def as_mask(flags: Any) -> Mask:
    mask: Mask = flags.to_numpy(zero_copy_only=False)
    return mask


def matches(values: Texts, pattern: str) -> Mask:
    """Which values are the pattern from end to end."""
    return as_mask(pc.match_substring_regex(values, f"^(?:{pattern})$"))


def first(values: Texts, mask: Mask) -> str:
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


def only(values: Texts, kept: Mask) -> Texts:
    """Null wherever `kept` is false, without a copy of the text."""
    if kept.all():
        return values
    buffers = (np.packbits(kept, bitorder="little"), *unpacked(values))
    return pa.Array.from_buffers(pa.string(), len(values), list(map(pa.py_buffer, buffers)))


def among(values: Texts, words: frozenset[str]) -> Mask:
    """Which values are one of the words. Only those that end like one are looked up."""
    offsets, data = unpacked(values)
    listed, endings, longest = _outline(words)
    lengths = np.diff(offsets)
    found: Mask = lengths <= longest
    if len(data) and np.count_nonzero(found) > len(found) // 16:
        found &= endings.take(data.take(offsets[1:] - 1)) | (lengths == 0)
    if found.any():
        found[found] = as_mask(pc.is_in(values.filter(found), listed))
    return found


@lru_cache(64)
def _outline(words: frozenset[str]) -> tuple[Texts, Mask, int]:
    spelt = [word.encode() for word in words]
    endings = np.isin(np.arange(256), [word[-1] for word in spelt if word])
    return pa.array(words), endings, max(map(len, spelt))
