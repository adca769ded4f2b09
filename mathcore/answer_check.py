"""Is the reader's own answer right, and if not, which common slip would give it?"""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import SupportsFloat

from mathcore.errors import InputError
from mathcore.numerics.floats import Tiny, as_float
from mathcore.reading.values.numbers import last_place, parse_number

_ROUNDING = 1e-12  # relative slack for the error in a computed value

REVERSED = "You reversed the condition: that is P(B | A), not P(A | B)."
JOINT = "That is the joint probability. Divide it by the probability of the condition."
UNCONDITIONAL = "You left the condition out."


@dataclass(frozen=True)
class Claim:
    """A typed answer. Anything within `tolerance` of it rounds to what was typed."""

    value: Fraction | None  # None for "undefined"
    tolerance: Fraction = Fraction(0)

    @classmethod
    def read(cls, text: str, field: str = "mine") -> "Claim":
        """
        >>> Claim.read("60.8%").fits(0.60801), Claim.read("0.60").fits(0.60801)
        (True, False)
        """
        if "".join(text.lower().split()) in ("undefined", "0/0"):
            return cls(None)
        value, place = parse_number(text, field), last_place(text, field)
        # A bare 0 or 1 says "impossible" or "certain"; it is not a probability rounded off.
        if place is None or (value in (0, 1) and place >= 1):
            return cls(value)
        return cls(value, place / 2)

    def fits(self, number: SupportsFloat | None) -> bool:
        if self.value is None or number is None:
            return self.value is number
        if isinstance(number, Tiny) and not self.tolerance:
            return False
        held = number if isinstance(number, Fraction | int) else float(number)
        if isinstance(held, float) and not math.isfinite(held):
            return False
        near = Fraction(held)
        return abs(self.value - near) <= self.tolerance + abs(near) * Fraction(_ROUNDING)


@dataclass(frozen=True)
class Alternative:
    """Another way to work, and the value it leads to. `step` is the key of the step it concerns."""

    text: str
    value: SupportsFloat | None
    step: str = ""


class Slip(Alternative):
    """A wrong turn."""


class Convention(Alternative):
    """A right way that is not the page's: another textbook's method, or a printed table."""


@dataclass(frozen=True)
class Verdict:
    """`entry` names the entry of a list that a right answer is, where it might have been others.

    `convention` is what makes an answer right that differs from the page's. `needs_digits` says
    that something would explain the answer, but with so few digits it may be a coincidence.
    """

    correct: bool
    slips: tuple[Slip, ...] = ()
    entry: str | None = None
    convention: Convention | None = None
    needs_digits: bool = False

    @property
    def slip(self) -> str | None:
        return " Or: ".join(slip.text for slip in self.slips) or None


_ZERO_FOR_UNDEFINED = Slip(
    "You gave 0 where the answer is undefined: there is nothing to divide by.", 0
)


def judge(claim: Claim, right: SupportsFloat | None, *suspects: Iterable[Alternative]) -> Verdict:
    """Each later group of `suspects` is tried only if no earlier one explains the claim."""
    if claim.fits(right):
        return Verdict(True)
    if right is None and claim.value == 0:
        return Verdict(False, (_ZERO_FOR_UNDEFINED,))
    for slips in (*suspects, _slips_of_writing(claim, right)):
        fitting = (slip for slip in slips if slip.value is not None and claim.fits(slip.value))
        found = {slip.text: slip for slip in fitting}.values()
        if conventions := [each for each in found if isinstance(each, Convention)]:
            return Verdict(True, convention=conventions[0])
        if found:
            return Verdict(False, tuple(each for each in found if isinstance(each, Slip)))
    return Verdict(False)


def attempt(text: str, calculate: Callable[[], SupportsFloat | None], step: str = "") -> Slip:
    """A slip whose calculation may be impossible, such as one with 0 degrees of freedom."""
    try:
        return Slip(text, calculate(), step)
    except InputError:
        return Slip(text, None, step)


def _slips_of_writing(claim: Claim, right: SupportsFloat | None) -> Iterator[Slip]:
    if right is None:
        return
    number = as_float(right) if isinstance(right, Fraction) else float(right)
    if not math.isfinite(number):
        return
    yield Slip("The size is right, but the sign is wrong.", -number)
    if 0 < number < 1:
        yield Slip("That is the percentage. Add a % sign, or divide by 100.", 100 * number)
    if unit := 2 * claim.tolerance:
        cut = math.trunc(Fraction(number) / unit) * unit
        yield Slip("You cut the digits off, where you should have rounded up.", cut)
    elif abs(number) < 0.005:
        yield Slip("The answer is very small, but it is not 0.", 0)
    elif 0.995 < number < 1:
        yield Slip("The answer is very near 1, but it is not 1.", 1)


def logarithm_slips(bits: float, step: str = "") -> Iterator[Slip]:
    """An entropy or a gain with each log₂ replaced, which scales every term alike."""
    yield Slip("You used natural logarithms. Bits need base 2.", bits * math.log(2), step)
    yield Slip("You used logarithms to base 10. Bits need base 2.", bits * math.log10(2), step)
