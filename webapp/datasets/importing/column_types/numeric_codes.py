"""Tells labels that are spelt like numbers from amounts: 008.45, version 1.10, 612 345 678."""

import re
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from mathcore.errors import quoted
from mathcore.reading.values.spellings import split_camel_case
from webapp.datasets.importing.column_types.arrow_text import (
    Mask,
    Texts,
    first_where,
    matches,
    unpacked,
)
from webapp.datasets.importing.column_types.numbers import Numbers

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


@dataclass
class CodeEvidence:
    """What a column's numbers have shown so far. Examples are empty until one is met."""

    name: str
    widths: set[int] = field(default_factory=set)  # of its cells; two are enough
    decimals: set[int] = field(default_factory=set)  # how many digits follow a point or comma
    padded: str = ""  # starts with a 0 that a number would lose
    zeroed: str = ""  # ends with one
    in_threes: str = ""
    only_in_threes: bool = True

    @cached_property
    def _word(self) -> str:
        spaced = split_camel_case(self.name).lower()
        words = [word for word in re.findall(r"[^\W\d_]+", spaced) if word not in _IDLE_WORDS]
        return words[-1] if words else ""

    @property
    def is_numbering(self) -> bool:
        return self._word in _CODE_WORDS or self._word in _OUTLINE_WORDS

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
