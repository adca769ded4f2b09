"""Is the reader's own answer right, and if not, which common slip would give it?"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain, takewhile
from typing import SupportsFloat

from mathcore.errors import InputError
from mathcore.numerics.floats import Tiny, as_float
from mathcore.reading.values.numbers import last_place, parse_number

_ROUNDING = 1e-12  # relative slack for the error in a computed value
_COINCIDENCE = 0.05  # the most that a diagnosis may owe to chance
_CLOSE = 0.01  # how far rounding on the way may move an answer, as a share of it
_WIDEST_ROUNDING = 3  # the same, in units of the last digit typed, where a slip fits too
_TIMES_TEN = re.compile(r"([-−]?\d\.\d+) ?[×x*·] ?10\^\(?([-−]?\d+)\)?")

REVERSED = "You reversed the condition: that is P(B | A), not P(A | B)."
JOINT = "That is the joint probability. Divide it by the probability of the condition."
UNCONDITIONAL = "You left the condition out."


def _bare_number(text: str) -> str:
    """Without the working before it, “about” or “bits”, and with 8C2 worked out.

    >>> [_bare_number(each) for each in ("1 - 0.9082 ≈ 0.09", "0.94 bits", "8C2/2^8")]
    ['0.09', '0.94', '(28)/2^8']
    """
    if len(sides := re.split(r"(?<![<>!])[=≈]", text)) > 1:
        are_several = re.search(r"[,;] ?[^\W\d]|\d [^\W\d]\w* ?=", text)
        text = text if are_several else sides[-1]
    text = re.sub(
        r"(?i)\A(?:~|about |approx(?:imately|\.)? )| ?\b(?:bits?|nats?)\Z", "", text.strip()
    )
    text = re.sub(
        r"(?i) ?\((?:to )?\d ?(?:s\.?f|d\.?p)\.?\)\Z| to \d ?(?:s\.?f|d\.?p)\.?\Z", "", text
    )
    if power := _TIMES_TEN.fullmatch(unicodedata.normalize("NFKC", text.replace("10⁻", "10^-"))):
        return f"{power[1]}e{power[2]}".replace("−", "-")  # rounded, where arithmetic is exact
    ways = r"(?<![\w.])(?:(\d{1,3}) ?C ?(\d{1,3})|C\((\d{1,3}), ?(\d{1,3})\))(?![\d.])"
    return re.sub(ways, lambda m: f"({math.comb(*map(int, filter(None, m.groups())))})", text)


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
        text = _bare_number(text)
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
        if isinstance(held, float) and not self._reach[0] <= held <= self._reach[1]:
            return False
        near = Fraction(held)
        return abs(self.value - near) <= self.tolerance + abs(near) * Fraction(_ROUNDING)

    @cached_property
    def _reach(self) -> tuple[float, float]:
        """Generous bounds, which rule most numbers out far faster than fractions can."""
        typed = as_float(self.value or 0)
        margin = 2 * as_float(self.tolerance) + abs(typed) / 1e9 + 1e-300
        return (typed - margin, typed + margin) if margin < math.inf else (-margin, margin)

    @cached_property
    def grain(self) -> float:
        """The last digit's worth as a share of the whole: over 0.1 if there is only one digit."""
        if not self.tolerance:
            return 0
        return float(2 * self.tolerance / abs(self.value)) if self.value else math.inf

    def equals(self, number: SupportsFloat | None) -> bool:
        """Whether `number` has no digits beyond those typed."""
        return Claim(self.value).fits(number)


@dataclass(frozen=True)
class Alternative:
    """Another way to work, and the value it leads to. `step` is the key of the step it concerns."""

    text: str
    value: SupportsFloat | None
    step: str = ""


class Slip(Alternative):
    """A wrong turn."""


class Convention(Alternative):
    """A right way that is not the page's: another textbook's method or definition."""


class Rounding(Convention):
    """The page's own method, with a printed table or with figures rounded as books round them."""


@dataclass(frozen=True)
class Verdict:
    """`entry` names the entry of a list that a right answer is, where it might have been others.

    `convention` is what makes an answer right that differs from the page's. `needs_digits` says
    that something would explain the answer, but with so few digits it may be a coincidence.
    `close` says that it is as near as rounding on the way would leave it. An `undecided` answer
    is not known to be right, and must not be called wrong.
    """

    correct: bool
    slips: tuple[Slip, ...] = ()
    entry: str | None = None
    convention: Convention | None = None
    needs_digits: bool = False
    close: bool = False
    undecided: bool = False

    @property
    def slip(self) -> str | None:
        return " Or: ".join(slip.text for slip in self.slips) or None


_ZERO_FOR_UNDEFINED = Slip(
    "You gave 0 where the answer is undefined: there is nothing to divide by.", 0
)


def judge(claim: Claim, right: SupportsFloat | None, *suspects: Iterable[Alternative]) -> Verdict:
    """A convention comes before any slip. Give the commonest slips, and groups of them, first."""
    if claim.fits(right):
        return Verdict(True)
    if right is None and claim.value == 0:
        return Verdict(False, (_ZERO_FOR_UNDEFINED,))
    groups = [
        [each for each in group if each.value is not None]
        for group in (*suspects, _ways_of_writing(claim, right))
    ]
    fitting = [[each for each in group if claim.fits(each.value)] for group in groups]
    if conventions := [each for each in chain(*fitting) if isinstance(each, Convention)]:
        told = (each for each in conventions if claim.grain <= 0.1 or claim.equals(each.value))
        convention = min(told, key=lambda each: not isinstance(each, Rounding), default=None)
        return Verdict(bool(convention), convention=convention, needs_digits=not convention)
    found = next(filter(None, fitting), [])
    firsts: dict[str, Slip] = {}
    for each in found:
        if isinstance(each, Slip):
            firsts.setdefault(each.text, each)
    slips = tuple(firsts.values())
    if _is_close(claim, right, rivalled=bool(slips)):
        return Verdict(False, close=True)
    rivals = (each for each in chain(*groups) if isinstance(each, Slip) and each.value != right)
    cut_short = claim.grain > 0.1 and claim.value == _cut_short(claim, right)
    if cut_short or (slips and not _can_tell(claim, slips, rivals)):
        return Verdict(False, needs_digits=True)
    return Verdict(False, slips)


def _is_close(claim: Claim, right: SupportsFloat | None, rivalled: bool) -> bool:
    """Could rounding on the way explain the claim? If `rivalled`, so could a slip."""
    if right is None or claim.value is None or not 0 < claim.grain <= 0.1:
        return False
    number, unit = _as_float(right), as_float(2 * claim.tolerance)
    if not number or (unit >= 1 and number.is_integer()):  # whole numbers need no rounding
        return False
    gap = abs(as_float(claim.value) - number)
    allowed = _CLOSE * (min(number, 1 - number) if 0 < number < 1 else abs(number))
    if rivalled:
        allowed = min(allowed, _WIDEST_ROUNDING * unit)
    return math.isfinite(gap) and gap <= max(allowed, 1.5 * unit)


def _can_tell(claim: Claim, slips: Sequence[Slip], rivals: Iterable[Slip]) -> bool:
    """Do the digits typed single out one value, and rule out a coincidence?

    A wrong answer is taken to fall anywhere in a tenfold range, evenly on a logarithmic scale.
    Each slip in that range has the same small chance of catching it. Where the digits cannot
    bear them all, only the first `rivals` are ever named, which keeps the total chance as small.
    """
    if len(_distinct(slips)) > 1:
        return False
    if claim.equals(slips[0].value):
        return True
    if claim.grain > 0.1 or not (typed := as_float(claim.value or 0)):
        return False
    named = [*takewhile(lambda each: each is not slips[0], rivals), slips[0]]
    in_range = sum(10**-0.5 < value / typed < 10**0.5 for value in _distinct(named))
    return in_range * claim.grain / math.log(10) <= _COINCIDENCE


def _distinct(ways: Iterable[Alternative]) -> set[float]:
    return {float(f"{_as_float(each.value or 0):.9e}") for each in ways}


def _as_float(number: SupportsFloat) -> float:
    return as_float(number) if isinstance(number, Fraction | int) else float(number)


def rounded(number: float, places: int) -> float:
    """As by hand, where a half rounds away from 0.

    >>> rounded(1.125, 2), rounded(-0.285, 2)
    (1.13, -0.29)
    """
    return round(number * (1 + _ROUNDING), places)


def attempt(text: str, calculate: Callable[[], SupportsFloat | None], step: str = "") -> Slip:
    """A slip whose calculation may be impossible, such as one with 0 degrees of freedom."""
    try:
        return Slip(text, calculate(), step)
    except InputError:
        return Slip(text, None, step)


def _ways_of_writing(claim: Claim, right: SupportsFloat | None) -> Iterator[Alternative]:
    if right is None or not math.isfinite(number := _as_float(right)):
        return
    yield Slip("The size is right, but the sign is wrong.", -number)
    if 0 < number < 1:
        yield Slip("That is the percentage. Add a % sign, or divide by 100.", 100 * number)
    if claim.tolerance:
        if claim.grain <= 0.1:  # a lone digit that is cut short may be half the answer
            text = "You cut the later digits off, where this page rounds up."
            yield Rounding(text, _cut_short(claim, right))
    elif abs(number) < 0.005:
        yield Slip("The answer is very small, but it is not 0.", 0)
    elif 0.995 < number < 1:
        yield Slip("The answer is very near 1, but it is not 1.", 1)


def _cut_short(claim: Claim, right: SupportsFloat | None) -> Fraction | None:
    """The right answer without the digits beyond those typed."""
    if right is None or not math.isfinite(number := _as_float(right)):
        return None
    unit = 2 * claim.tolerance
    return math.trunc(Fraction(number) * (1 + Fraction(_ROUNDING)) / unit) * unit


def logarithm_conventions(bits: float, step: str = "") -> Iterator[Convention]:
    """An entropy or a gain with each log₂ replaced, which scales every term alike."""
    for base, unit, factor in (("e", "nats", math.log(2)), ("10", "hartleys", math.log10(2))):
        text = f"Logarithms to base {base} give this, in {unit}. Bits need base 2."
        yield Convention(text, bits * factor, step)
