"""Asks which value a reader means, where a name does not settle it."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from mathcore.equivalence import comparison, typed
from mathcore.equivalence.comparison import numeric
from mathcore.equivalence.typed import Part
from mathcore.errors import InputError, quoted
from webapp.lessons.checking.labels import Labels, distinct
from webapp.lessons.checking.lists import Mark, unsure
from webapp.lessons.checking.targets import MOST_LISTED, Target

_MOST_OFFERED = 6


def which_value(
    part: Part, targets: Sequence[Target], chosen: Target, labels: Labels | None
) -> Mark:
    """Offers the values of that name, or else those that have the reader's digits."""
    called = distinct(labels.called(part.name), typed.is_list(part.text)) if labels else []
    if found := [each.target for each in called]:
        cause = f"{quoted(part.name)} could mean more than one value here."
        found = [*_having(part.text, found), *found]
    else:
        cause = f"The page has nothing that is surely {quoted(part.name)}."
        found = [x for each in targets for x in each.family(MOST_LISTED)]
        found += [each.target for each in (labels.all if labels else ())]
        found = [*_having(part.text, found)[: _MOST_OFFERED - 1], chosen]
    offered = list({each.label: each for each in found}.values())[:_MOST_OFFERED]
    return unsure(f"{cause} Choose what it is for, or click that value on the page.", offered)


def _having(text: str, targets: Sequence[Target]) -> list[Target]:
    """Those with the value that was typed, one for each value."""
    with suppress(InputError):
        mine = typed.readings(text)[0]
        values = ((x, numeric(x.value)) for x in targets if x.value is not None)
        alike = ((x, np.atleast_1d(own)) for x, own in values if own.size == mine.values.size)
        found = [(x, own) for x, own in alike if comparison.compare(mine, own).correct]
        return list({own.tobytes(): x for x, own in reversed(found)}.values())
    return []
