"""Reads a whole column of numbers at once, by the forms that its cells have."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mathcore.reading.values.number_forms import (
    ACCOUNTING_ZERO,
    ANY_NUMBER,
    CURRENCY,
    MARKS,
    WIDE_DIGIT,
    NumberForm,
    number_form,
)
from webapp.datasets.importing.column_types.arrow_text import (
    Mask,
    Texts,
    first_where,
    null_unless,
    packed,
    unpacked,
)
from webapp.datasets.importing.column_types.cell_shapes import Shapes


@dataclass
class Numbers:
    """Values, with the form that each of their shapes has as a number."""

    values: Texts
    shapes: Shapes
    forms: list[NumberForm]

    @classmethod
    def of(cls, values: Texts, shapes: Shapes, respelt: bool = False) -> "Numbers":
        texts = shapes.listed(f"{ANY_NUMBER}|{ACCOUNTING_ZERO}|.*{WIDE_DIGIT}.*")
        joined = "\n".join(texts)
        if re.search(f"(?m){WIDE_DIGIT}|{ACCOUNTING_ZERO}", joined) and not respelt:
            wide = pc.match_substring_regex(values, WIDE_DIGIT)
            values = pc.if_else(wide, pc.utf8_normalize(values, "NFKC"), values)
            values = pc.replace_substring_regex(values, ACCOUNTING_ZERO, r"0\1\2")
            return cls.of(values, Shapes.of(values), respelt=True)
        if re.search(r"(?m)^[-+0-9.,]+[eE]\+?111$", joined):
            # Only the digits themselves show whether such an exponent is too large.
            shapes, texts = Shapes(values, np.arange(len(values))), values.to_pylist()
        return cls(values, shapes, list(map(number_form, texts)))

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
            data = (
                unpacked(null_unless(self.values, kept).fill_null(""))[1]
                if not kept.all()
                else data
            )
            chosen = pa.array(self.shapes.index, mask=~kept)
            data = data.compress(unpacked(pa.array(stencils).take(chosen))[1].view(bool))
            lengths = self.shapes.spread([sum(stencil) for stencil in stencils]) * kept
            offsets = np.concatenate([[0], lengths.cumsum()]).astype(np.int32)
        if mark == "comma":
            data = data + (data == ord(",")) * np.uint8(ord(".") - ord(","))
        numbers = null_unless(packed(offsets, data), kept).cast(
            pa.int64() if whole else pa.float64()
        )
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
    def units(self) -> set[str]:
        return set(self.by_unit)

    @property
    def units_differ(self) -> bool:
        """Only a currency goes without saying: 900 beside 1.2 M, or 5 beside 5 DR, is unlike it."""
        named = self.units - {""}
        bare = "" in self.units and not all(re.fullmatch(CURRENCY, unit) for unit in named)
        return len(named) > 1 or bare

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
