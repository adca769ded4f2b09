"""The most links between two rows that do not cross: a longest increasing subsequence.

Place i of the top row is linked to place numbers[i] of the bottom row. Links keep apart, and share
no end, just when their numbers rise from left to right.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mathcore.numerics.arrays import Data, as_array
from mathcore.numerics.floats import Real
from mathcore.worked import Calculation, Step, Table, short_repr, with_working

_ENDS_SHOWN = 12


class Progress(NamedTuple):
    seen: int
    last: int  # the place of the link that ends the chain in hand


@short_repr("values", "places")
@dataclass(frozen=True)
class Subsequence:
    """`previous` gives, for each place, the one before it in a longest chain that ends there."""

    numbers: Sequence[Real]
    previous: Sequence[int | None]
    last: int

    def ending_at(self, last: int) -> list[int]:
        places = [last]
        while (before := self.previous[places[-1]]) is not None:
            places.append(before)
        return places[::-1]

    @property
    def places(self) -> list[int]:
        """Of a longest chain, from 0."""
        return self.ending_at(self.last)

    @property
    def values(self) -> list[Real]:
        return [self.numbers[place] for place in self.places]


@with_working
def longest_increasing(numbers: Data) -> Calculation[Subsequence]:
    """A longest subsequence that rises strictly, by patience sorting.

    Args:
        numbers: Compared exactly.

    >>> longest_increasing([4, 2, 6, 3, 1, 5])
    Subsequence(values=[2, 3, 5], places=[1, 3, 5])
    """
    items = tuple(as_array(numbers, "numbers", allow_infinite=True, exact=True).tolist())
    ends: list[int] = []
    previous: list[int | None] = []
    yield Step(
        "Turn crossing into order",
        "Two links keep apart when the one that starts further right also ends further right. So "
        "look for the longest chain of rising numbers. For each length, remember only the lowest "
        "number that a chain of that length can end on: it leaves the most room for the rest.",
        method="patience sorting",
        state=Progress(0, 0),
    )
    for place, number in enumerate(items):
        shorter = bisect_left(ends, number, key=items.__getitem__)
        previous.append(ends[shorter - 1] if shorter else None)
        values = {"place": place + 1, "number": number, "length": shorter + 1}
        text = "No chain ends below $number, so it starts one."
        if shorter:
            values["below"] = items[ends[shorter - 1]]
            text = "The highest end below $number is $below. Add it to that chain."
        if shorter == len(ends):
            text += " That is the first chain of length $length."
        elif (old := items[ends[shorter]]) == number:
            text += " A chain of length $length already ends there, so nothing is gained."
        else:
            values["old"] = old
            text += " A chain of length $length can now end on $number, which is lower than $old."
        ends[shorter : shorter + 1] = [place]
        start = max(0, min(shorter - _ENDS_SHOWN // 2, len(ends) - _ENDS_SHOWN))
        shown = range(len(ends))[start : start + _ENDS_SHOWN]
        table = Table(
            ["Length", *(n + 1 for n in shown)], [["Lowest end", *(items[ends[n]] for n in shown)]]
        )
        title = "Link $place goes to $number"
        yield Step(title, text, values=values, table=table, state=Progress(place + 1, place))
    chains = Subsequence(items, previous, ends[-1])
    yield Step(
        "Trace back",
        "The longest chain has length $length and ends on $end. Each link remembers the one that "
        "it was added to, so follow them back to the start. Other chains may be as long.",
        values={"length": len(ends), "end": items[ends[-1]]},
        state=Progress(len(items), ends[-1]),
    )
    return chains
