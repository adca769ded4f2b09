"""One batch of one column's cells, in the form that is cheapest to examine."""

import re
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow.compute as pc
from numpy.typing import NDArray

from webapp.reading.numbers import PLAIN, WHOLE
from webapp.reading.vectors import Texts

_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV", "#WERT!")
MISSING_IN_TEXT = frozenset({"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "<NA>", r"\N", *_ERRORS})
# Among words these may be real answers; among numbers they cannot be.
MISSING_IN_NUMBERS = MISSING_IN_TEXT | {
    spelling
    for word in (
        *("?", "-", "--", "–", "—", ".", "..", "...", "…", "na", "n.a.", "nan", "NaT", "null"),
        *("none", "nil", "missing", "unknown", "inf", "-inf", "infinity", "-infinity", "∞", "-∞"),
    )
    for spelling in (word, word.upper(), word.title())
}

_SHAPES = {"whole": WHOLE, "decimal": PLAIN}
_PADDING = " \t\r\n\0\u00a0\u202f\u2009\u3000\u200b\ufeff"


def tidy(cell: str) -> str:
    return cell.strip(_PADDING)


@dataclass(frozen=True)
class Cells:
    """Either every cell, each empty or a plainly written number, or the distinct values."""

    values: Texts
    index: Any = None  # each row's place in `values`
    shape: str = ""  # "whole" or "decimal" when `values` is every cell

    @classmethod
    def of(cls, raw: Texts, look_for_numbers: bool = True) -> "Cells":
        opening = raw[0].as_py()
        for shape, pattern in _SHAPES.items() if look_for_numbers else ():
            optional = f"^(?:{pattern})?$"
            if re.match(optional, opening) and not (
                pc.match_substring_regex(raw, optional).false_count
            ):
                return cls(raw, shape=shape)
        encoded = raw.dictionary_encode()
        values = pc.utf8_trim(encoded.dictionary, _PADDING)
        if pc.string_is_ascii(values).false_count:
            # macOS writes é as e and an accent, which would count as another value.
            values = pc.utf8_normalize(values, "NFC")
        return cls(values, encoded.indices)

    @property
    def counts(self) -> NDArray[Any]:
        return np.bincount(self.index.to_numpy(), minlength=len(self.values))

    def row_of(self, place: int) -> int:
        """The first row, from 0, that holds the value at this place."""
        return int(pc.index(self.index, place).as_py())
