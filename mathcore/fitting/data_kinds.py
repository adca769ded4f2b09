"""Whether whole numbers are fitted as counts, as rounded measurements, or as both."""

import re
from collections.abc import Sequence

import numpy as np

from mathcore import distributions
from mathcore.errors import InputError, quoted
from mathcore.fitting import estimators
from mathcore.numerics.arrays import Floats
from mathcore.params import Option
from mathcore.reading.values.number_forms import is_number
from mathcore.reading.values.periods import name_words
from mathcore.wording import named
from mathcore.worked import Calculation, Notice

CONTINUOUS, COUNTS, BOTH = "continuous", "counts", "both"
KIND = Option(
    "kind",
    "Kind of data",
    {
        "auto": "Decide from the values",
        CONTINUOUS: "Measurements",
        COUNTS: "Counts",
        BOTH: "Whole numbers: try both",
    },
)
ROUNDED_TO_ZERO = 0.25  # the middle of the positive values that round to 0
_SMALL_COUNT = 20  # whole numbers that start higher, such as heights, are seldom counts
_ABOVE_ZERO = {
    slug for slug, each in estimators.CONTINUOUS.items() if each.needs == estimators.POSITIVE
}
_BOUND = re.compile(r"[<>≤≥]=? ?[0-9.,]+|[0-9.,]+ ?[+*]")
_MEASURES = (
    "seconds secs minutes mins hours hrs days weeks months years cycles time times ttf life lives "
    "lifetime lifetimes lifespan duration survival age km miles cm mm kg weight height length"
)


def kind_of(
    data: Floats, kind: str, examine: str, trials: int | None, name: str
) -> Calculation[str]:
    """`data` are sorted, and `name` is their column's."""
    KIND.check(kind)
    if not np.all(data == data.round()):
        if kind in (COUNTS, BOTH):
            raise InputError("kind", "Counts must be whole numbers, and these are not.")
        return CONTINUOUS
    if kind == "auto" and examine:
        kind = COUNTS if distributions.get(examine).discrete else CONTINUOUS
        # Some families can hold a 0 only as a rounded value.
        if kind == CONTINUOUS and data[0] == 0 and examine in _ABOVE_ZERO:
            kind = BOTH
    elif kind == "auto":
        kind = yield from _likely_kind(data, bool(trials), name)
    if kind == BOTH:
        zeros = (
            f" A family that needs values above 0 is estimated with each 0 as {ROUNDED_TO_ZERO}."
        )
        yield Notice(
            "These whole numbers may be counts or rounded measurements, so both kinds of family "
            "are tried. To compare like with like, a continuous one is scored by its probability "
            "of rounding to each value, not by its density." + zeros * bool(data[0] == 0)
        )
    return kind


def _likely_kind(data: Floats, has_trials: bool, name: str) -> Calculation[str]:
    words = name_words(name)
    measured = "per" not in words and bool(set(words) & set(_MEASURES.split()))
    small = data[-1] < _SMALL_COUNT
    if has_trials or (data[0] >= 0 and small and not measured):
        yield Notice(
            "These are all whole numbers, so they are fitted as counts. If they are rounded "
            "measurements, set the kind of data to measurements."
        )
        return COUNTS
    if not 0 <= data[0] < _SMALL_COUNT:
        reason = "the least is not a small count"
    elif measured and data[0] > 0 and not small:
        reason = f"{quoted(name)} names a measurement"
    else:
        return BOTH
    yield Notice(
        f"These whole numbers are fitted as rounded measurements, since {reason}. If they are "
        "counts, set the kind of data to counts."
    )
    return CONTINUOUS


def check_uncensored(name: str, cells: Sequence[str]) -> None:
    """Refuses a column of text that is numbers and bounds, lest another be fitted in its place."""
    bounds = list(filter(_BOUND.fullmatch, cells))
    if bounds and any(map(is_number, cells)):
        cause = f"{quoted(name)} is not all numbers: it holds {named(bounds)}."
        mend = "Censored values cannot be fitted here. Correct them, or choose another column."
        raise InputError("column", f"{cause} {mend}")
