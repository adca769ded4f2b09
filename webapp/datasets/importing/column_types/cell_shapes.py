"""Cells grouped by how they are written: 2,735.50 and 8,104.25 both have the shape 1,111.11.

A million numbers or dates have a few dozen shapes, so patterns are tried on those alone.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from webapp.datasets.importing.column_types.arrow_text import Texts, matches, packed, unpacked

_FEW = 1000
_ZERO, _ONE, _NINE, _COMMA, _POINT, _COLON = (np.uint8(byte) for byte in b"019,.:")


@dataclass(frozen=True)
class Shapes:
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
