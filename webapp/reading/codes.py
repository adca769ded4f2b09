"""Tells labels that are spelt like numbers from amounts: 008.45, version 1.10, 612 345 678."""

import re
from dataclasses import dataclass, field

from mathcore.errors import quoted
from mathcore.lazy import cached_property
from webapp.reading.numbers import Numbers
from webapp.reading.vectors import Mask, first, matches

_NUMBERING_NAME = re.compile(
    r"(?i)(?:version|firmware|code|icd[ _-]?\d*)(?:[ _]?(?:no\.?|number))?$"
    r"|^(?:ver\.?|release|build|section|chapter|clause|question|wbs|id)$"
)
_PHONE_NAME = re.compile(r"(?i)phone|(?<![a-z])tel(?:\b|_|[eé](?:f|ph))|m[oó][bv]il|fax|contact")
# These three are tried on shapes.
_PADDED = re.compile(r"0[0-9]+(?:[.,][0-9]+)?")
_IN_THREES = re.compile(r"(?:\+[0-9]{1,2} )?[0-9]{3}(?:[ .][0-9]{3}){2,3}")
_DECIMALS = re.compile(r"[.,]([0-9]+)$|$")
_IP_ADDRESS = re.compile(r"(?:\.(?:1\d\d|2[0-4]\d|25[0-5])){4}")


@dataclass
class CodeEvidence:
    """What a column's numbers have shown so far. Examples are empty until one is met."""

    name: str
    decimals: set[int] = field(default_factory=set)  # how many digits follow a point or comma
    padded: str = ""  # starts with a 0 that a number would lose
    zeroed: str = ""  # ends with one
    in_threes: str = ""
    only_in_threes: bool = True

    @cached_property
    def is_numbering(self) -> bool:
        return bool(_NUMBERING_NAME.search(self.name))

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
            self.zeroed = first(numbers.values, present & matches(numbers.values, pattern))

    @property
    def proof(self) -> str:
        """A cell that shows these to be codes."""
        # An instrument that pads its readings gives them all the same number of decimals.
        if self.padded and len(self.decimals) > 1:
            return self.padded
        if self.zeroed and self.is_numbering:
            return self.zeroed
        grouped = self.in_threes if self.only_in_threes else ""
        dialled = grouped.startswith("+") or _PHONE_NAME.search(self.name)
        return grouped if dialled or _IP_ADDRESS.fullmatch(f".{grouped}") else ""

    @property
    def doubts(self) -> list[str]:
        """For a column that is read as numbers."""
        cell = self.padded or self.zeroed or self.in_threes * self.only_in_threes
        text = f"{quoted(cell)} is read as an amount. If it is a code, set the type to text."
        return [text] if cell else []
