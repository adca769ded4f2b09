"""A short cut for the later batches of a column whose type is already clear.

If Arrow's own parser reads every cell as that type, the batch holds no new evidence about how the
column is written, so its cells need not be examined one shape at a time.
"""

from typing import Any

import numpy as np
import pyarrow as pa

from webapp.datasets.importing.column_types.arrow_text import Mask, Texts, null_unless, unpacked

_LARGEST = 10**18  # a longer whole number may be a code


def cast_if_plain(values: Texts, kept: Mask, type_: Any) -> Any:
    """An Arrow array of this type, with null where not kept; or None if any cell needs a look."""
    offsets, data = unpacked(values)
    if len(data):
        first = data.take(offsets[:-1], mode="clip")
        zeros = np.flatnonzero(first == ord("0"))
        zeros = zeros[offsets[zeros + 1] - offsets[zeros] > 1]
        # Arrow would read the codes 007, 0x1F and +4915112345678 as amounts.
        if (data[offsets[zeros] + 1] != ord(".")).any() or (first == ord("+")).any():
            return None
    try:
        typed = null_unless(values, kept).cast(type_)
    except pa.ArrowInvalid:
        return None
    if pa.types.is_temporal(type_):
        return typed
    numbers = np.asarray(typed.fill_null(0) if typed.null_count else typed)
    return typed if np.abs(numbers, dtype=float).max(initial=0) < _LARGEST else None
