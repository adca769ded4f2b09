"""Small helpers over Arrow arrays of text."""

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
    """Null wherever `kept` is false."""
    return values if kept.all() else pc.if_else(kept, values, None)


def is_in(values: Texts, words: frozenset[str]) -> Mask:
    return as_mask(pc.is_in(values, pa.array(words, pa.string())))
