"""Numbers as they were typed, for sums in which their leading digits cancel.

A float that came from a decimal of up to 15 digits gives that decimal back. So a column of them is
a column of whole numbers times one unit, and those can be added and subtracted exactly.

>>> found = Scaled.of([1000000000000.3, 1000000000000.4, 1000000000000.5])
>>> found.mean, found.squares
(Fraction(5000000000002, 5), Fraction(1, 50))
"""

import math
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from numbers import Rational
from typing import Any, SupportsFloat

import numpy as np

from mathcore.numerics.arrays import Array, as_array

MOST_STEPS = 2**51  # a decimal of fewer steps than this is the only one so near its float
_EXACT_POWERS = 22  # of ten, in a float
_MOST_IN_INT64 = 2**62
_MOST_ONE_BY_ONE = 20_000
_MOST_BITS = 400  # of a step count, so that the squares stay within a float
_GLANCE = 1000
ROUNDING = 3.4e-16  # of a decimal, a power of ten and their product, together


def as_typed(number: SupportsFloat) -> Fraction:
    """A float counts as the decimal that it prints as, so 0.1 is 1/10."""
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if isinstance(number, Decimal):
        return Fraction(number)
    plain = float(number)
    return Fraction(plain if plain.is_integer() and abs(plain) < 2**53 else Decimal(repr(plain)))


def finest_places(size: float) -> int:
    """The most decimal places that a float keeps of numbers up to this size."""
    return math.floor(math.log10(MOST_STEPS) - math.log10(size)) if size else 0


def decimal_places(floats: Array) -> int | None:
    """The fewest places that spell all these finite floats, or None if a float keeps too few."""
    places = finest_places(float(np.abs(floats).max(initial=0)))
    if (steps := _steps(floats, places)) is None:
        return None
    shared = str(np.gcd.reduce(steps, initial=0) or 1)
    return places - (len(shared) - len(shared.rstrip("0")))


def crowded(floats: Array) -> bool:
    """Whether these share so many leading digits that a float's rounding shows in their spread."""
    some = np.unique(floats[:: len(floats) // _GLANCE | 1])
    some = some[np.isfinite(some) & (some != 0)]
    if len(some) < 2:
        return False
    with np.errstate(over="ignore"):
        return bool(np.median(np.diff(some) / np.abs(some[1:])) * len(some) < 0.01)


@dataclass(frozen=True, eq=False)
class Scaled:
    """Each number is `unit` times its entry of `steps`.

    Steps are whole (int64, or Python's own) where the numbers are known exactly, and else floats.
    """

    steps: Array
    unit: Fraction

    @classmethod
    def of(cls, numbers: Any) -> "Scaled":
        """From at least one finite float, whole number, Fraction or Decimal."""
        given = numbers if isinstance(numbers, np.ndarray) else as_array(numbers, "x", exact=True)
        array = given.ravel()
        if array.dtype == object:
            return cls._of_fractions(list(map(as_typed, array)))
        if array.dtype.kind in "iub":
            return cls(_whole(array, _size(array)), Fraction(1))
        array = array.astype(float, copy=False)
        # Most columns have no more places than their first rows; computed floats fail on those.
        if (fewest := decimal_places(array[:_GLANCE])) is not None:
            finest = finest_places(max(array.max(), -array.min()))
            for places in dict.fromkeys([min(fewest, finest), finest]):
                if (steps := _steps(array, places)) is not None:
                    return cls(steps, Fraction(10) ** -places)
        if len(array) <= _MOST_ONE_BY_ONE and all(float(f"{x:.15g}") == x for x in array):
            return cls._of_fractions(list(map(as_typed, array)))
        return cls._of_floats(array)

    @classmethod
    def _of_fractions(cls, numbers: list[Fraction]) -> "Scaled":
        below, size = 1, math.ceil(max(map(abs, numbers)))
        for denominator in {number.denominator for number in numbers}:
            if ((below := math.lcm(below, denominator)) * size).bit_length() > _MOST_BITS:
                # Rounded, but only to a grid a hundred digits finer than the largest.
                top = max(map(abs, numbers))
                unit = Fraction(2) ** (math.frexp(top)[1] - _MOST_BITS)
                return cls(np.array([round(each / unit) for each in numbers], object), unit)
        steps = np.array([each.numerator * (below // each.denominator) for each in numbers], object)
        return cls(_whole(steps, _size(steps)), Fraction(1, below))

    @classmethod
    def _of_floats(cls, floats: Array) -> "Scaled":
        """Brought near 1, so that no square underflows."""
        power = math.frexp(max(floats.max(), -floats.min()))[1]
        return cls(np.ldexp(floats, -power), Fraction(2) ** power)

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, place: int) -> Fraction:
        return Fraction(self.steps.item(place)) * self.unit

    @property
    def exact(self) -> bool:
        return self.steps.dtype.kind != "f"

    def __sub__(self, other: "Scaled") -> "Scaled":
        if not (self.exact and other.exact):
            return self._of_floats(self.beyond(0) - other.beyond(0))
        ratio = self.unit / other.unit
        left, right = self._times(ratio.numerator), other._times(ratio.denominator)
        steps = left - right
        if (size := _size(steps)).bit_length() > _MOST_BITS:
            return self._of_fractions([step * self.unit / ratio.numerator for step in steps])
        return Scaled(_whole(steps, size), self.unit / ratio.numerator)

    def _times(self, factor: int) -> Array:
        return _whole(self.steps, max(_size(self.steps), 1) * factor) * factor

    @cached_property
    def mean(self) -> Fraction:
        steps = self.steps
        if not self.exact:
            # Measured from the first value, equal values have exactly that mean.
            return (Fraction(steps[0]) + Fraction((steps - steps[0]).mean())) * self.unit
        total = int(_whole(steps, _size(steps) * len(steps)).sum())
        return Fraction(total, len(steps)) * self.unit

    @cached_property
    def squares(self) -> Fraction:
        """The sum of squared distances from the mean."""
        if self.exact and len(self) <= _MOST_ONE_BY_ONE:
            total = sum(step * step for step in self.steps.tolist())
            return Fraction(total) * self.unit**2 - len(self) * self.mean**2
        gaps = self._steps_beyond(self.mean)
        return Fraction(np.square(gaps, out=gaps).sum()) * self.unit**2

    def beyond(self, point: Fraction | int) -> Array:
        """Each number minus `point`, rounded only afterwards."""
        if abs(point) > self.unit * 2 ** (2 * _MOST_BITS):  # too far off for any digit to cancel
            return self.beyond(0) - float(point)
        gaps = self._steps_beyond(Fraction(point))
        if self.unit.numerator == 1 and self.unit.denominator <= 10**_EXACT_POWERS:
            return gaps / float(self.unit.denominator)
        bits = self.unit.numerator.bit_length() - self.unit.denominator.bit_length()
        half = Fraction(2) ** (bits // 2)  # the unit alone may be out of range
        return gaps * float(half) * float(self.unit / half)

    def _steps_beyond(self, point: Fraction) -> Array:
        place = point / self.unit
        if not self.exact:
            near = float(place)
            return self.steps - near - float(place - Fraction(near))
        near = round(place)
        gaps = (_whole(self.steps, max(_size(self.steps), abs(near))) - near).astype(float)
        gaps -= float(place - near)
        return gaps


def _size(steps: Array) -> int:
    return max(int(steps.max()), -int(steps.min()))


def _whole(steps: Array, size: int) -> Array:
    """As int64, if numbers of this size can be subtracted in it."""
    return steps.astype(np.int64 if size < _MOST_IN_INT64 else object, copy=False)


def _steps(floats: Array, places: int) -> Array | None:
    """The floats times 10^places, if each is the float of a decimal with so many places."""
    if abs(places) > 300:
        return None
    power = float(10 ** abs(places))
    scale, undo = (np.multiply, np.divide) if places >= 0 else (np.divide, np.multiply)
    steps = np.rint(scale(floats, power))
    if abs(places) <= _EXACT_POWERS:
        fits = np.array_equal(undo(steps, power), floats)
    else:
        some = zip(steps[:_GLANCE].tolist(), floats[:_GLANCE].tolist(), strict=True)
        fits = all(float(f"{step:.0f}e{-places}") == number for step, number in some)
        fits = fits and np.allclose(undo(steps, power), floats, rtol=ROUNDING, atol=0)
    return steps.astype(np.int64) if fits else None
