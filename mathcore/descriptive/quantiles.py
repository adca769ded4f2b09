"""Medians, quartiles and percentiles, by each of the rules that textbooks use."""

import math
from collections.abc import Sequence
from fractions import Fraction

from mathcore.descriptive.frequencies import Frequencies, plain
from mathcore.params import Option
from mathcore.worked import Formula, Step

QUARTILES = Option(
    "quartiles",
    "Rule for quartiles",
    {
        "interpolated": "Interpolated (R, Excel, NumPy)",
        "halves": "Halves without the median (TI-84)",
        "hinges": "Halves with the median (Tukey)",
        "n-plus-one": "Position (n + 1)p (Minitab, SPSS)",
    },
)
RULE_NAMES = {
    "interpolated": "interpolation at position 1 + (n − 1)p, as in R and Excel’s QUARTILE.INC",
    "halves": "the medians of the two halves, without the middle value, as on a TI-84",
    "hinges": "Tukey’s hinges, the medians of two halves that share the middle value",
    "n-plus-one": "position (n + 1)p, as in Minitab, SPSS and Excel’s QUARTILE.EXC",
}
PERCENTILE_RULES = {
    "interpolated": "position 1 + (n − 1)p",
    **dict.fromkeys(["halves", "hinges"], "position np rounded up, or np + ½ if np is whole"),
    "n-plus-one": "position (n + 1)p",
}
QUARTERS = Fraction(1, 4), Fraction(1, 2), Fraction(3, 4)
_HALF = QUARTERS[1]


def position(sample: Frequencies, share: Fraction, rule: str, quartile: bool = False) -> Fraction:
    """Where a quantile stands among the sorted values, from 1. It may lie between two."""
    n = sample.total
    if rule in ("halves", "hinges") and quartile and not sample.are_shares:
        depth = Fraction(_half(n, rule) + 1, 2)
        place = {QUARTERS[0]: depth, _HALF: Fraction(n + 1, 2), QUARTERS[2]: n + 1 - depth}[share]
    elif rule in ("halves", "hinges") or sample.are_shares:
        place = Fraction(math.ceil(n * share)) if n * share % 1 else n * share + _HALF
    else:
        place = 1 + (n - 1) * share if rule == "interpolated" else (n + 1) * share
    return min(max(place, Fraction(1)), Fraction(n))


def _half(n: int, rule: str) -> int:
    return max(n // 2, 1) if rule == "halves" else (n + 1) // 2


def value_at(sample: Frequencies, place: Fraction) -> Fraction:
    low, high = sample.ranked(math.floor(place)), sample.ranked(math.ceil(place))
    return low + place % 1 * (high - low)


def quartiles_of(sample: Frequencies, rule: str) -> list[Fraction]:
    """
    >>> list(map(float, quartiles_of(Frequencies.of([1, 2, 3, 4, 10]), "halves")))
    [1.5, 3.0, 7.0]
    """
    return [value_at(sample, position(sample, share, rule, True)) for share in QUARTERS]


def median_step(sample: Frequencies) -> Step:
    place = position(sample, _HALF, "interpolated")
    if sample.are_shares:
        text = "The median is the first value at which the shares add up to more than a half. "
        text += "If they add up to exactly a half, it lies midway to the next."
    elif sample.total % 2:
        text = "The middle one of $n sorted values is in position ($n + 1)/2 = $place."
    else:
        text = "No one of $n sorted values is in the middle, so go midway between the middle two."
    found = _lookup(sample, Formula(r"\text{median}"), place)
    values = {"n": sample.total, "place": plain(place), "found": found}
    return Step("Find the median", text, "$found", values, key="median", state="box")


def quartile_step(sample: Frequencies, rule: str) -> Step:
    places = [position(sample, share, rule, True) for share in QUARTERS[::2]]
    found = [_lookup(sample, Formula(f"Q_{k}"), at) for k, at in zip((1, 3), places, strict=True)]
    halves = "Each has $half values, and its median is a quartile: in positions $first and $third."
    text = {
        "interpolated": "With p = 1/4 and 3/4, position 1 + (n − 1)p is $first and $third.",
        "n-plus-one": "With p = 1/4 and 3/4, position (n + 1)p is $first and $third.",
        "halves": f"Split the sorted values in two, leaving out any middle value. {halves}",
        "hinges": f"Split the sorted values in two, putting any middle value in both. {halves}",
    }[rule]
    if sample.are_shares:
        text = "As for the median, but where the shares add up to a quarter and to three quarters."
    values = {"first": plain(places[0]), "third": plain(places[1]), "found": side_by_side(found)}
    values["half"] = _half(sample.total, rule)
    return Step("Find the quartiles", text, "$found", values, key="quartiles", state="box")


def percentile_step(sample: Frequencies, percents: Sequence[Fraction], rule: str) -> Step:
    found = [
        _lookup(sample, Formula("P_{$k}", k=plain(k)), position(sample, k / 100, rule))
        for k in percents
    ]
    text = f"The percentile that has a share p below it is in {PERCENTILE_RULES[rule]}."
    if sample.are_shares:
        text = "A percentile is the first value at which the shares add up to more than its own."
    values = {"found": side_by_side(found)}
    return Step("Find the percentiles", text, "$found", values, key="percentiles", state="ogive")


def side_by_side(formulas: Sequence[Formula]) -> Formula:
    return Formula.join(r"\qquad", formulas)


def operand(number: Fraction | float) -> Formula:
    """In brackets if it is negative, so that it can follow a sign."""
    return Formula(r"($x)" if number < 0 else "$x", x=plain(Fraction(number)))


def _lookup(sample: Frequencies, symbol: Formula, place: Fraction) -> Formula:
    i, j = math.floor(place), math.ceil(place)
    low, high = sample.ranked(i), sample.ranked(j)
    if i == j:
        sides = ["x_{($i)}"]
    elif place % 1 == _HALF:
        sides = [r"\frac{x_{($i)} + x_{($j)}}{2}", r"\frac{$low + $high_term}{2}"]
    else:
        sides = [
            r"x_{($i)} + $part \, (x_{($j)} - x_{($i)})",
            r"$low + $part \times ($high - $low_term)",
        ]
    return Formula(
        " = ".join(["$symbol", *sides[sample.are_shares :], "$value"]),
        symbol=symbol,
        i=i,
        j=j,
        low=plain(low),
        high=plain(high),
        low_term=operand(low),
        high_term=operand(high),
        part=plain(place % 1),
        value=plain(value_at(sample, place)),
    )
