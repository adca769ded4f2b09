"""Ranks as a league table prints them: 1st, 2=, =2 and T2."""

import re
from collections import Counter
from collections.abc import Sequence

RANK = re.compile(r"(?P<before>=|T-?)?(?P<place>[0-9]{1,4})(?:st|nd|rd|th)?(?P<after> ?=)?")


def plain_ranks(cells: Sequence[str]) -> list[str] | None:
    """The ranks as numbers, or None if these are no ranks. Ties share the mean of their places.

    >>> plain_ranks(["1st", "2=", "2=", "4", ""])
    ['1', '2.5', '2.5', '4', '']
    """
    found = [RANK.fullmatch(cell) for cell in cells if cell]
    ranks = list(filter(None, found))
    if len(ranks) < len(found) or all(rank[0].isdecimal() for rank in ranks):
        return None
    sizes = Counter(int(rank["place"]) for rank in ranks)
    if all(rank[0].startswith("T") for rank in ranks):
        return None  # T1 and T2 are as likely to be treatments
    ahead, shared = 0, {}
    for place, size in sorted(sizes.items()):
        shared[place] = ahead + (size + 1) / 2 if place == ahead + 1 else None
        ahead += size
    places = (int(rank["place"]) for rank in ranks)
    # Where the places are not 1, 2, 2, 4, they are of a larger field or skip none after a tie.
    numbers = (shared[place] if all(shared.values()) else place for place in places)
    return [f"{next(numbers):g}" if cell else "" for cell in cells]
