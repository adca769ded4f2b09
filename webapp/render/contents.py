"""The list of a working's steps, with runs of like steps gathered."""

import re
from collections.abc import Iterator, Sequence
from math import ceil
from typing import NamedTuple

from mathcore.worked import Step
from webapp.render.abridge import Numbered

_SHORTEST_RUN = 4
_LONGEST_ROUND = 6  # steps that repeat together, as "assign, move, assign, move" has two
_LINK_BYTES = 60_000  # each link repeats the page's address, which may hold a whole table


class Run(NamedTuple):
    """Like steps, or one step alone. `listed` has the first, the last and those with a link."""

    listed: Sequence[Numbered]

    @property
    def numbers(self) -> range:
        return range(self.listed[0][0], self.listed[-1][0] + 1)


def contents(steps: Sequence[Step], picked: int | None, address_length: int) -> Iterator[Run]:
    """If all the links would swell the page, a run lists evenly spaced steps and those near by."""
    kinds = [re.sub(r"\d+", "", step.title) for step in steps]
    stride = ceil(len(steps) * (address_length + 100) / _LINK_BYTES)
    first = 1
    while first <= len(steps):
        last = first + _run_length(kinds[first - 1 :]) - 1
        near = range(picked - 2, picked + 3) if picked else ()
        numbers = {*range(first, last, stride), last, *(n for n in near if first <= n <= last)}
        yield Run([(number, steps[number - 1]) for number in sorted(numbers)])
        first = last + 1


def _run_length(kinds: Sequence[str]) -> int:
    """How many of the first steps repeat one round, twice at least; or 1 if too few do.

    >>> _run_length("ababac"), _run_length("aaab"), _run_length("abcabd")
    (5, 1, 1)
    """
    longest = 1
    for size in range(1, _LONGEST_ROUND + 1):
        end = next((n for n in range(size, len(kinds)) if kinds[n] != kinds[n - size]), len(kinds))
        if end >= max(2 * size, _SHORTEST_RUN):
            longest = max(longest, end)
    return longest
