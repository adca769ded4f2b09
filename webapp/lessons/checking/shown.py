"""What else is right for a value that a step or a table shows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mathcore.equivalence import echelon, spaces
from mathcore.equivalence.comparison import fault, numeric
from mathcore.formatting.text import plain_text
from mathcore.linalg.elimination import ROW_OPERATION
from mathcore.numerics.arrays import Array
from mathcore.steps import Grid
from webapp.lessons.checkable import Entries, Known
from webapp.lessons.checking.places import ANSWER, Place
from webapp.lessons.checking.targets import Target


def same_in_answer(target: Target, place: Place, answers: Sequence[Target]) -> Target:
    """The answer's own key for a value that is shown, which knows its slips and other forms."""
    matrix = target.whole if target.whole and isinstance(target.whole.value, Grid) else target
    if isinstance(matrix.value, Grid):
        shown = numeric(matrix.value)
        for each in answers:
            if not each.is_number and np.array_equal(
                numeric(each.value).squeeze(), shown.squeeze()
            ):
                at = (target.place, target.place[:1] if shown.shape[1] == 1 else target.place[1:])
                return next((entry for entry in each.entries() if entry.place in at), each)
    elif target.is_number:
        # Elsewhere, a short number may be the same by chance.
        is_telling = place.key == ANSWER or len(plain_text(numeric(target.value).item(), 6)) > 4
        numbers = (entry for each in answers for entry in each.family(100) if entry.is_number)
        twins = [each for each in numbers if each.value == target.value]
        # Of equal entries, such as the x and y of (1, 1), the page shows the very one.
        own = [each for each in twins if each.value is target.value]
        if (twins and is_telling) or (own and not isinstance(target.value, int)):
            return (own or twins)[0]
    return target


def with_freedom(target: Target, place: Place, answers: Sequence[Target], known: Known) -> Target:
    """With a rule for its other right forms, or for those of the matrix that it is an entry of."""
    whole = target.whole or target
    if whole.is_number or whole.said.label or not (rules := _rules(whole, place, answers, known)):
        return target
    whole = replace(whole, said=rules)
    return replace(target, said=rules, whole=whole) if target.whole else whole


def _rules(shown: Target, place: Place, answers: Sequence[Target], known: Known) -> Entries | None:
    values = numeric(shown.value)
    if place.step_key == ROW_OPERATION and values.ndim == 2:
        start = numeric(known["a"]) if isinstance(known.get("a"), Grid) else values
        scales = not {"det", "U"} & known.keys()
        return Entries(
            "", rule=lambda mine, _: echelon.same_stage(mine, values, start, scales=scales)
        )
    for each in answers:
        if not each.rules.directions:
            continue
        own = numeric(each.value)
        if np.array_equal(own, values) or np.array_equal(own.T, values):
            return each.rules
        for vector, onto in each.rules.directions(known):
            if spaces.are_parallel(vector, values.squeeze()):
                return _any_scale(onto)
    return None


def _any_scale(onto: Array) -> Entries:
    return Entries(
        "",
        rule=lambda mine, _: spaces.direction(mine, onto),
        general=lambda mine, _: spaces.spanned(
            mine,
            len(onto),
            lambda each: spaces.direction(each, onto) or fault("That points another way."),
        ),
        is_open=lambda _, place: not place or spaces.can_vary(onto, max(place)),
    )
