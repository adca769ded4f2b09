"""The order in which people expect categories, which alphabetical sorting loses."""

import re
from collections.abc import Iterable, Sequence
from itertools import takewhile

from mathcore.reading.values.periods import parse_period

_SCALES = [
    scale.split(",")
    for scale in (
        "none,lowest,very low,low,medium,med,mid,middle,moderate,normal,average,high,very high,"
        "highest",
        "terrible,very poor,poor,bad,weak,below average,fair,average,above average,good,strong,"
        "very good,great,excellent,outstanding",
        "short,average,tall",
        "slow,average,fast",
        "tiny,xs,small,s,medium,m,large,l,big,xl,huge,xxl",
        "cold,cool,mild,warm,hot",
        "young,youth,adult,middle_aged,middle-aged,middle aged,senior,old",
        "never,rarely,sometimes,often,usually,always",
        "strongly disagree,disagree,neutral,agree,strongly agree",
    )
]
_BAND = re.compile(r"\s*(<=|>=|[<>≤≥]|under|over|)\s*[$€£]?(-?[0-9]+(?:\.[0-9]+)?)")
_EDGE = r"\s*[$€£]?[0-9]{1,9}(?:\.[0-9]+)?\s*"
_WHOLE_BAND = re.compile(
    rf"(?:[<>]=?|[≤≥]|under|over){_EDGE}|{_EDGE}(?:\+|(?:[-–]|\.\.|to){_EDGE})"
)
_SIDES = {"<": -2, "under": -2, "<=": -1, "≤": -1, "": 0, ">=": 1, "≥": 1, ">": 2, "over": 2}


def natural_order(values: Iterable[str]) -> tuple[str, ...]:
    """The distinct values: along a familiar scale or the calendar, by their numbers, or by letter.

    >>> natural_order([">40", "31..40", "<=30"]), natural_order(["high", "low", "medium"])
    (('<=30', '31..40', '>40'), ('low', 'medium', 'high'))
    """
    distinct = sorted(set(values))
    for scale in _SCALES:
        if all(value.lower() in scale for value in distinct):
            return tuple(sorted(distinct, key=lambda value: scale.index(value.lower())))
    return _by_calendar(distinct) or tuple(sorted(distinct, key=_place))


def has_familiar_order(values: Sequence[str]) -> bool:
    """Whether `natural_order` goes by what they mean, and not by how they are spelt.

    >>> has_familiar_order(["<=30", "31..40"]), has_familiar_order(["1 High St", "2 Low St"])
    (True, False)
    """
    if not values[1:]:
        return False
    if any(all(value.lower() in scale for value in values) for scale in _SCALES):
        return True
    return all(_WHOLE_BAND.fullmatch(value.lower()) for value in values) or bool(
        _by_calendar(values)
    )


def is_grade(label: str, others: Sequence[str]) -> bool:
    """Whether a label shares a familiar scale with at least half of the others.

    >>> is_grade("Average", ["Good", "Poor"]), is_grade("Average", ["Ann", "Ben", "Low"])
    (True, False)
    """
    scales = [scale for scale in _SCALES if label.lower() in scale]
    return any(2 * sum(x.lower() in scale for x in others) >= len(others) > 0 for scale in scales)


def _by_calendar(values: Sequence[str]) -> tuple[str, ...]:
    """Empty unless all are periods. Jan-23 is a month, unless the others make it a day."""
    if not re.search(r"[^\W\d]|\d{4}", values[0]):
        return ()  # 1-5 and 6-10 are bands
    found = {}
    for way in parse_period(values[0]):
        periods = list(takewhile(bool, (parse_period(value).get(way) for value in values)))
        if len(periods) == len(values):
            found[way] = [(each.year or 0, each.part, each.day) for each in filter(None, periods)]
    found.pop("seasons", None)  # no season plainly comes first
    if {"months", "days"} <= found.keys():
        _, months, days = map(set, zip(*found["days"], strict=True))
        del found["months" if len(days) > len(months) else "days"]
    keys = next(iter(found.values()), [])
    return tuple(value for _, value in sorted(zip(keys, values, strict=False)))


def _place(value: str) -> tuple[bool, float, int, str]:
    text = value.casefold()
    padded = re.sub("[0-9]+", lambda digits: digits[0].zfill(20), text)
    band = _BAND.match(text)
    return (False, float(band[2]), _SIDES[band[1]], padded) if band else (True, 0, 0, padded)
