"""Small helpers over Arrow arrays of text."""

from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

Texts: TypeAlias = Any  # an Arrow array of strings; pyarrow has no type stubs
Mask: TypeAlias = NDArray[np.bool_]

NO_TEXT = pa.scalar(None, pa.string())


def as_mask(flags: Any) -> Mask:
    mask: Mask = flags.to_numpy(zero_copy_only=False)
    return mask


def matches(values: Texts, pattern: str) -> Mask:
    """Which values are the pattern from end to end."""
    return as_mask(pc.match_substring_regex(values, f"^(?:{pattern})$"))


def parts(values: Texts, pattern: str) -> tuple[Mask, dict[str, Texts]]:
    """Which values match, and the pattern's named groups for those that do."""
    found = pc.extract_regex(values, f"^(?:{pattern})$")
    groups = found.drop_null()
    return as_mask(found.is_valid()), {each.name: groups.field(each.name) for each in found.type}


def first(values: Texts, mask: Mask) -> str:
    return str(values[int(mask.argmax())].as_py()) if mask.any() else ""
