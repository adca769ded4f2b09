"""Sets of real numbers made of intervals, with open and closed ends kept exactly."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple, TypeAlias

Bound: TypeAlias = Fraction | float


class Cut(NamedTuple):
    """A cut of the line just below `at`, or just above it."""

    at: Bound
    above: bool

    @property
    def finite(self) -> bool:
        return abs(self.at) != math.inf

    def whole(self) -> "Cut":
        """The cut just above a whole number that divides the whole numbers in the same way."""
        if not self.finite:
            return self
        return Cut(Fraction(math.floor(self.at) if self.above else math.ceil(self.at) - 1), True)


START, END = Cut(-math.inf, True), Cut(math.inf, False)


class Interval(NamedTuple):
    low: Cut
    high: Cut


@dataclass(frozen=True)
class Region:
    """Sorted cuts: the region starts at the first, stops at the second, and so on.

    >>> ~Region.between(Cut(-2, False), Cut(2, False))
    <Region (-inf, -2) ∪ [2, inf)>
    """

    cuts: tuple[Cut, ...] = field(default=(), repr=False)

    @classmethod
    def between(cls, low: Cut, high: Cut) -> "Region":
        low, high = max(low, START), min(high, END)
        return cls((low, high) if low < high else ())

    @classmethod
    def where(cls, relation: str, bound: Bound) -> "Region":
        """The numbers x for which `x relation bound` holds."""
        if relation == "!=":
            return ~cls.where("=", bound)
        low = START if "<" in relation else Cut(bound, relation == ">")
        high = END if ">" in relation else Cut(bound, relation != "<")
        return cls.between(low, high)

    @classmethod
    def union(cls, regions: Iterable["Region"]) -> "Region":
        cuts: list[Cut] = []
        for low, high in sorted(part for region in regions for part in region.intervals):
            if cuts and low <= cuts[-1]:
                cuts[-1] = max(cuts[-1], high)
            else:
                cuts += [low, high]
        return cls(tuple(cuts))

    @property
    def intervals(self) -> list[Interval]:
        return list(map(Interval, self.cuts[::2], self.cuts[1::2]))

    @property
    def bounds(self) -> list[Bound]:
        return sorted({cut.at for cut in self.cuts if cut.finite})

    @property
    def point(self) -> Bound | None:
        """The only number in the region, if it holds just one."""
        places = {cut.at for cut in self.cuts}
        return places.pop() if len(places) == 1 else None

    def __repr__(self) -> str:
        parts = (
            f"{'[('[low.above]}{float(low.at):g}, {float(high.at):g}{')]'[high.above]}"
            for low, high in self.intervals
        )
        return f"<Region {' ∪ '.join(parts) or '∅'}>"

    def __contains__(self, x: Bound) -> bool:
        return bisect_right(self.cuts, Cut(x, False)) % 2 == 1

    def __invert__(self) -> "Region":
        return Region(tuple(sorted({START, END}.symmetric_difference(self.cuts))))

    def __and__(self, other: "Region") -> "Region":
        return ~Region.union([~self, ~other])

    def moved(self, move: Callable[[Cut], Cut]) -> "Region":
        """The region after each of its cuts is moved in a way that keeps their order."""
        return Region.union(Region.between(move(low), move(high)) for low, high in self.intervals)


EVERYTHING = ~Region()
