"""Reads a whole column of numbers at once, and tells amounts from codes that look like them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mathcore.errors import quoted
from mathcore.reading.values.number_forms import (
    ACCOUNTING_ZERO,
    ANY_NUMBER,
    CURRENCY,
    MARKS,
    WIDE_DIGIT,
    NumberForm,
    number_form,
)
from mathcore.reading.values.spellings import split_camel_case
from webapp.datasets.importing.column_types.arrow_text import (
    Mask,
    Shapes,
    Texts,
    first_where,
    matches,
    null_unless,
    packed,
    unpacked,
)

_MAY_BE_NUMBER = f"{ANY_NUMBER}|{ACCOUNTING_ZERO}|.*{WIDE_DIGIT}.*"
# A name is judged by its last word.
_CODE_WORDS = {"version", "firmware", "code", "icd"}
_OUTLINE_WORDS = {"ver", "release", "build", "section", "chapter", "clause", "question", "wbs"}
_PHONE_WORD = re.compile(r"\w*phone|tel|t[eé]l[eé]fon(?:o|e|nummer)?|mobile|móvil|fax|contact")
_IDLE_WORDS = {"no", "nr", "number"}
# These three are tried on shapes.
_PADDED = re.compile(r"0[0-9]+(?:[.,][0-9]+)?")
_IN_THREES = re.compile(r"(?:\+[0-9]{2} )?[0-9]{3}(?:[ .][0-9]{3}){2,3}")
_DECIMALS = re.compile(r"[.,]([0-9]+)$|$")
_IP_ADDRESS = re.compile(r"(?:\.(?:1\d\d|2[0-4]\d|25[0-5])){4}")


class Numbers:
    """Values, with the form that each of their shapes has as a number."""

    def __init__(self, values: Texts, shapes: Shapes) -> None:
        texts = shapes.listed(_MAY_BE_NUMBER)
        if re.search(f"(?m){WIDE_DIGIT}|{ACCOUNTING_ZERO}", "\n".join(texts)):
            wide = pc.match_substring_regex(values, WIDE_DIGIT)
            values = pc.if_else(wide, pc.utf8_normalize(values, "NFKC"), values)
            values = pc.replace_substring_regex(values, ACCOUNTING_ZERO, r"0\1\2")
            texts = (shapes := Shapes.of(values)).listed(_MAY_BE_NUMBER)
        if re.search(r"(?m)^[-+0-9.,]+[eE]\+?111$", "\n".join(texts)):
            # Only the digits themselves show whether such an exponent is too large.
            shapes, texts = Shapes(values, np.arange(len(values))), values.to_pylist()
        self.values, self.shapes, self.forms = values, shapes, list(map(number_form, texts))

    def example(self, place: int, present: Mask) -> str:
        """The first present value with the form at this place."""
        return first_where(self.values, present & (self.shapes.index == place))

    def found(self, present: Mask) -> Iterator[tuple[int, NumberForm]]:
        """The forms of number that the present values have, each with its place."""
        absent = np.bincount(self.shapes.index[~present], minlength=len(self.forms))
        for place, form in enumerate(self.forms):
            if form.marks and (not absent[place] or self.example(place, present)):
                yield place, form

    def converted(self, kept: Mask, mark: str, whole: bool) -> Any:
        """An Arrow array, with null for any value that is not kept or not a number."""
        kept = kept & self.shapes.spread([mark in form.marks for form in self.forms])
        offsets, data = unpacked(self.values)
        stencils = [_stencil(form, mark) for form in self.forms]
        if dressed := any(b"\0" in stencil for stencil in stencils):
            data = unpacked(null_unless(self.values, kept).fill_null(""))[1]
            chosen = pa.array(self.shapes.index, mask=~kept)
            data = data.compress(unpacked(pa.array(stencils).take(chosen))[1].view(bool))
            lengths = self.shapes.spread([sum(stencil) for stencil in stencils]) * kept
            offsets = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
        if mark == "comma":
            data = data + (data == ord(",")) * np.uint8(ord(".") - ord(","))
        type_ = pa.int64() if whole else pa.float64()
        numbers = null_unless(packed(offsets, data), kept).cast(type_)
        signs = [-1 if form.negative and form.before != "-" else 1 for form in self.forms]
        if dressed and -1 in signs:
            numbers = pc.multiply(numbers, self.shapes.spread(np.array(signs, np.int8)))
        if not whole and (too_large := pc.is_inf(numbers)).true_count:
            return pc.if_else(too_large, None, numbers)
        return numbers


@lru_cache(4096)
def _stencil(form: NumberForm, mark: str) -> bytes:
    """For each byte of a number, 1 if Arrow's parser should see it and 0 if not."""
    shown = f"0123456789eE+-{MARKS[mark]}".encode()
    before = b"\1" if form.before == "-" else bytes(len(form.before.encode()))
    body = bytes(byte in shown for byte in form.body.encode())
    return before + body + bytes(len(form.after.encode()))


@dataclass
class NumberEvidence:
    """What a column's cells have shown so far. Examples are empty until one is met."""

    count: int = 0
    proof: dict[str, str] = field(default_factory=dict)  # a cell that fits only this mark
    doubt: str = ""  # a cell that is a different number under each mark
    code: str = ""  # digits that are likelier a label than an amount: 02134
    fractional: bool = False
    by_unit: dict[str, str] = field(default_factory=dict)  # a cell with each unit

    @property
    def units(self) -> list[str]:
        return sorted(filter(None, self.by_unit))

    @property
    def units_differ(self) -> bool:
        """Only a currency goes without saying: 900 beside 1.2 M, or 5 beside 5 DR, is unlike it."""
        is_money = len(self.units) == 1 and re.fullmatch(CURRENCY, self.units[0])
        return len(self.by_unit) > 1 and not is_money

    def add(self, numbers: Numbers, present: Mask) -> Mask:
        """Take in the values that are present, and say which of them are numbers."""
        for place, form in numbers.found(present):
            if len(form.marks) == 1 and form.marks[0] not in self.proof:
                self.proof[form.marks[0]] = numbers.example(place, present)
            # A doubtful comma is always asked about, so it is the one kept.
            if form.doubt and (not self.doubt or (form.doubt == "," and "," not in self.doubt)):
                self.doubt = numbers.example(place, present)
            if form.code and (not self.code or len(self.code) <= 18 < len(form.body)):
                self.code = numbers.example(place, present)
            self.fractional |= form.fractional
            if len(self.by_unit) < 3 and form.unit not in self.by_unit:
                self.by_unit[form.unit] = numbers.example(place, present)
        numeric: Mask = numbers.shapes.spread([bool(form.marks) for form in numbers.forms])
        return present & numeric


@dataclass
class CodeEvidence:
    """What shows numbers to be labels: 008.45, version 1.10, 612 345 678."""

    name: str
    widths: set[int] = field(default_factory=set)  # of its cells; two are enough
    decimals: set[int] = field(default_factory=set)  # how many digits follow a point or comma
    padded: str = ""  # starts with a 0 that a number would lose
    zeroed: str = ""  # ends with one
    in_threes: str = ""
    only_in_threes: bool = True

    def __post_init__(self) -> None:
        words = re.findall(r"[^\W\d_]+", split_camel_case(self.name).lower())
        self._word = next((word for word in reversed(words) if word not in _IDLE_WORDS), "")
        self.is_numbering = self._word in _CODE_WORDS | _OUTLINE_WORDS

    def add_widths(self, values: Texts, present: Mask) -> None:
        if len(self.widths) < 2 and len(widths := np.diff(unpacked(values)[0])[present]):
            self.widths |= {int(widths.min()), int(widths.max())}

    def add(self, numbers: Numbers, present: Mask) -> None:
        for place, form in numbers.found(present):
            spelt = form.before + form.body + form.after
            self.decimals.add(len(_DECIMALS.findall(form.body)[0]))
            if _PADDED.fullmatch(spelt):
                self.padded = self.padded or numbers.example(place, present)
            if _IN_THREES.fullmatch(spelt):
                self.in_threes = self.in_threes or numbers.example(place, present)
            else:
                self.only_in_threes = False
        if not self.zeroed and (self.is_numbering or self.decimals - {0} == {1, 2}):
            pattern = r"[0-9]+\.[0-9]{1,2}0" if self.is_numbering else r"[0-9]{1,2}\.10"
            self.zeroed = first_where(numbers.values, present & matches(numbers.values, pattern))

    @property
    def proof(self) -> str:
        """A cell that shows these to be codes."""
        # An instrument that pads its readings makes them all as wide.
        if self.padded and len(self.widths) > 1:
            return self.padded
        # Scores by question have as many decimals each; question 3.10 follows 3.9.
        outline = self._word in _OUTLINE_WORDS and len(self.decimals) > 1
        if self.zeroed and (outline or self._word in _CODE_WORDS):
            return self.zeroed
        grouped = self.in_threes if self.only_in_threes else ""
        dialled = grouped.startswith("+") or _PHONE_WORD.fullmatch(self._word)
        return grouped if dialled or _IP_ADDRESS.fullmatch(f".{grouped}") else ""

    @property
    def doubts(self) -> list[str]:
        """For a column that is read as numbers."""
        cell = self.padded or self.zeroed or self.in_threes * self.only_in_threes
        text = f"{quoted(cell)} is read as an amount. If it is a code, set the type to text."
        return [text] if cell else []
