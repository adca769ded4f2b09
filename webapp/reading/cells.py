"""One batch of one column's cells, in the form that is cheapest to examine."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from webapp.reading.numbers import PLAIN, WHOLE
from webapp.reading.vectors import NO_TEXT, Texts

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

_SHAPES = {
    shape: re.compile(f"^(?:{pattern})$")
    for shape, pattern in (("whole", WHOLE), ("point", PLAIN), ("comma", f"{WHOLE}(?:,[0-9]+)?"))
}
_OPENING = 4  # cells tried in Python before a whole batch is
_PADDING = " \t\r\n\0\u00a0\u202f\u2009\u3000\u200b\ufeff"


def tidy(cell: str) -> str:
    return cell.strip(_PADDING)


@dataclass(frozen=True)
class Distinct:
    """Cells of any sort, as their different values. Each is then examined only once."""

    values: Texts
    index: Any  # each row's place in `values`

    @classmethod
    def of(cls, raw: Texts) -> "Distinct":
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


@dataclass(frozen=True)
class Figures:
    """Cells that are all missing or plainly written numbers, which Arrow can convert directly."""

    values: Texts
    numbers: Texts  # the same, with null for each missing one
    shape: str  # "whole", or the decimal mark
    markers: Mapping[str, int]  # how the missing ones are written


Cells: TypeAlias = Distinct | Figures


def examine(raw: Texts, missing: frozenset[str]) -> Cells:
    if pa.types.is_dictionary(raw.type):
        return Distinct.of(raw)
    opening = [cell for cell in raw[:_OPENING].to_pylist() if cell not in missing]
    shapes = () if _holds_a_number(missing) else _SHAPES.items()
    for shape, pattern in shapes:
        if not all(map(pattern.match, opening)):
            continue
        if shape == "whole" and _are_counts(raw):
            return Figures(raw, raw, shape, {})
        plain = pc.match_substring_regex(raw, pattern.pattern)
        if not plain.false_count:
            return Figures(raw, raw, shape, {})
        others = raw.filter(pc.invert(plain))
        if not pc.is_in(others, pa.array(missing)).false_count:
            markers = {each["values"]: each["counts"] for each in others.value_counts().to_pylist()}
            return Figures(raw, pc.if_else(plain, raw, NO_TEXT), shape, markers)
    return Distinct.of(raw)


def _are_counts(raw: Texts) -> bool:
    """A test for the commonest whole numbers that is several times quicker than the pattern."""
    if pc.ascii_is_decimal(raw).false_count or pc.max(pc.binary_length(raw)).as_py() > 18:
        return False
    return bool(pc.starts_with(raw, "0").true_count == pc.equal(raw, "0").true_count)


@lru_cache(64)
def _holds_a_number(missing: frozenset[str]) -> bool:
    return any(pattern.match(marker) for marker in missing for pattern in _SHAPES.values())
