"""The maximum of a list, by divide and conquer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from mathcore.numerics.arrays import Data, as_array
from mathcore.numerics.floats import Real
from mathcore.worked import Calculation, Step, short_repr, with_working


class Progress(NamedTuple):
    span: range
    comparisons: int


@short_repr("value", "place", "comparisons")
@dataclass(frozen=True)
class Tournament:
    """`winners` gives the place of each span's maximum, in the order that they were decided."""

    numbers: Sequence[Real]
    winners: Mapping[range, int]
    place: int  # from 0; the first, in a tie

    @property
    def value(self) -> Real:
        return self.numbers[self.place]

    @property
    def comparisons(self) -> int:
        return len(self.winners)

    @property
    def depth(self) -> int:
        return (len(self.numbers) - 1).bit_length()


def halves(span: range) -> tuple[range, range]:
    middle = (len(span) + 1) // 2
    return span[:middle], span[middle:]


@with_working
def maximum(numbers: Data) -> Calculation[Tournament]:
    """The largest number and its place, from the maxima of the two halves.

    Args:
        numbers: Compared exactly. The first of equal maxima wins.

    >>> maximum([3, 9, 4, 9, 1])
    Tournament(value=9, place=1, comparisons=4)
    """
    items = tuple(as_array(numbers, "numbers", allow_infinite=True, exact=True).tolist())
    winners: dict[range, int] = {}

    def largest(span: range) -> Calculation[int]:
        if len(span) == 1:
            return span[0]
        left, right = halves(span)
        ends = {"first": span.start + 1, "last": span.stop}
        if len(span) > 2:
            text = "Cut after place $middle. Find the maximum of each half, the left one first."
            values, state = {**ends, "middle": left.stop}, Progress(span, len(winners))
            yield Step("Split places $first to $last", text, values=values, state=state)
        a = yield from largest(left)
        b = yield from largest(right)
        winners[span] = a if items[a] >= items[b] else b
        yield Step(
            "Decide places $first to $last",
            "The left half gives $a and the right half $b. Pass the larger up.",
            r"\max($a, $b) = $larger",
            {**ends, "a": items[a], "b": items[b], "larger": items[winners[span]]},
            state=Progress(span, len(winners)),
        )
        return winners[span]

    whole = range(len(items))
    yield Step(
        "Divide and conquer",
        "A single number is its own maximum. The maximum of a longer list is the larger of the "
        "maxima of its two halves, and each of those is found in the same way.",
        method="divide and conquer",
        state=Progress(whole, 0),
    )
    return Tournament(items, winners, (yield from largest(whole)))
