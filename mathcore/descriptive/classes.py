"""Reading grouped classes, such as 10–19 and 150 ≤ h < 160, and finding their boundaries."""

import re
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from mathcore.descriptive.frequencies import plain
from mathcore.errors import AmbiguityError, InputError, quoted
from mathcore.formatting.numbers import input_text
from mathcore.numerics.decimals import as_typed
from mathcore.params import REAL, Option, Param

LIMITS = Option(
    "limits",
    "Values in a class such as 10–19 were",
    {"rounded": "Rounded: 9.5 to 19.5", "floored": "Cut down, as ages are: 10 to 20"},
)
LOW = Param("low", "", "An open first class starts at", REAL)
HIGH = Param("high", "", "An open last class ends at", REAL)
MOST_CLASSES = 200
_RUNNING = "If these are running totals, give each class its two ends and its own frequency."

_NUMBER = r"(?:[$€£₹]|rs\.?)? ?(-?(?:\d{1,3}(?:,\d{3})+(?:\.\d+)?|\d+(?:[.,]\d+)?|\.\d+))"
_PLAIN = r"(-?(?:\d+(?:\.\d+)?|\.\d+))"
_UNIT = r"(?: ?(?:[^\W\d_]{1,12}\.?|[%°€]))?"
_LESS = "(?:<=?|≤|⩽)"
_DASH = r"(?:--?|\.\.\.?|to|up to|through|bis|à)"
_UNDER = r"(?:<|under|less than|below)"
_FORMS = [
    (kind, re.compile(pattern))
    for kind, pattern in (
        ("single", _NUMBER),
        ("between", rf"[\[(\]] ?{_PLAIN} ?, ?{_PLAIN} ?[\])\[]"),
        ("between", rf"[\[(\]] ?{_NUMBER} ?(?:;|, |-) ?{_NUMBER} ?[\])\[]"),
        ("between", rf"{_NUMBER} ?{_LESS} ?[^\W\d][\w ]*? ?{_LESS} ?{_NUMBER}{_UNIT}"),
        ("between", rf"{_NUMBER}{_UNIT} ?(?:-|to|but|and)? ?{_UNDER} ?{_NUMBER}{_UNIT}"),
        ("between", rf"{_NUMBER}{_UNIT}? ?(?:-|{_DASH}) ?{_NUMBER}{_UNIT}"),
        ("under", rf"(?:[a-z] ?)?(?:{_UNDER}|fewer than) ?{_NUMBER}{_UNIT}"),
        ("up to", rf"(?:[a-z] ?)?(?:<=|≤|up to|at most) ?{_NUMBER}{_UNIT}"),
        ("up to", rf"{_NUMBER}{_UNIT} (?:or|and) (?:less|fewer|under|below|younger)"),
        ("over", rf"(?:[a-z] ?)?(?:>|over|more than|above) ?{_NUMBER}{_UNIT}"),
        ("from", rf"(?:[a-z] ?)?(?:>=|≥|at least) ?{_NUMBER}{_UNIT}"),
        ("from", rf"{_NUMBER}{_UNIT} ?(?:[+-]|(?:or|and|&) (?:more|over|above|up|older)){_UNIT}"),
    )
]


class Limits(NamedTuple):
    """A class as it was written. An open end is None."""

    low: Fraction | None
    high: Fraction | None
    kind: str


def class_limits(label: str) -> Limits | None:
    """
    >>> class_limits("$10,000–$19,999")[:2], class_limits("red")
    ((Fraction(10000, 1), Fraction(19999, 1)), None)
    """
    text = " ".join(re.sub("[–—−‒]", "-", label[:80].casefold()).split())
    for kind, form in _FORMS:
        if found := form.fullmatch(text):
            pieces = (re.sub(r",(?=\d{3}(?!\d))", "", each) for each in found.groups())
            ends = [Fraction(each.replace(",", ".")) for each in pieces]
            low = None if kind in ("under", "up to") else ends[0]
            return Limits(low, None if kind in ("over", "from") else ends[-1], kind)
    return None


def are_classes(labels: Sequence[str]) -> bool:
    if not 2 <= len(labels) <= MOST_CLASSES:
        return False
    found = [*map(class_limits, labels)]
    kinds = {each.kind if each else "" for each in found}
    return "" not in kinds and kinds != {"single"}


def boundaries(
    labels: Sequence[str], limits: str, low: float | None = None, high: float | None = None
) -> tuple[list[int], list[Fraction]]:
    """The places of the classes from lowest to highest, and the boundaries that they share.

    >>> boundaries(["20-29", "10-19"], "rounded")
    ([1, 0], [Fraction(19, 2), Fraction(39, 2), Fraction(59, 2)])
    """
    read = [_checked(label) for label in labels]
    if sum(each.low is None for each in read) > 1:
        raise InputError("classes", f"Only the first class can be open below. {_RUNNING}")
    order = sorted(range(len(read)), key=lambda k: _rank(read[k]))
    classes, names = [read[k] for k in order], [labels[k] for k in order]
    if any(each.kind == "over" for each in classes[:-1]):
        raise InputError("classes", f"Only the last class can be open above. {_RUNNING}")
    gaps = [_gap(*pair) for pair in pairwise(classes)]
    # The gap between 19 and 20 is the precision of the values. Open classes may not show it.
    gap = max((each for each in gaps if each is not None), default=Fraction(0))
    for k, each in enumerate(gaps):
        if each is not None and (each < 0 or each > 1 or each not in (0, gap)):
            fault = "overlap" if each < 0 else "leave a gap between them"
            mend = "Mend their ends" + ", or add that class with a frequency of 0" * (each > 0)
            cause = f"{quoted(names[k])} and {quoted(names[k + 1])} {fault}."
            raise InputError("classes", f"{cause} {mend}.")
    shift = gap / 2 if LIMITS.check(limits) == "rounded" else 0
    starts = [None if c.low is None else c.low + gap * (c.kind == "over") - shift for c in classes]
    end = None if classes[-1].high is None else classes[-1].high + gap - shift
    inner = [each for each in (*starts, end) if each is not None]
    edges = [_closed(names[0], inner, low, LOW)] if starts[0] is None else []
    edges += [*inner, *([_closed(names[-1], inner[::-1], high, HIGH)] if end is None else [])]
    for name, (start, stop) in zip(names, pairwise(edges), strict=True):
        if start >= stop:
            raise InputError("classes", f"{quoted(name)} has no width. Give it two different ends.")
    return order, edges


def _checked(label: str) -> Limits:
    found = class_limits(label)
    if not found or (found.kind == "between" and _rank(found)[1] > _rank(found)[2]):
        forms = "10–19, 10 ≤ x < 20, under 10 or 60+"
        raise InputError("classes", f"{quoted(label)} is not a class. Write it as {forms}.")
    return found


def _rank(limits: Limits) -> tuple[bool, Fraction, Fraction]:
    low = limits.low or Fraction(0)
    return limits.low is not None, low, low + 1 if limits.high is None else limits.high


def _gap(first: Limits, second: Limits) -> Fraction | None:
    if first.high is None or first.kind == "under" or second.kind == "over":
        return None
    return (second.low or 0) - first.high


def _closed(name: str, edges: Sequence[Fraction], given: float | None, end: Param) -> Fraction:
    """The outer boundary of an open class, whose inner one is the first of `edges`."""
    sign = -1 if end is LOW else 1
    if given is not None:
        if sign * (as_typed(given) - edges[0]) <= 0:
            side = "below" if end is LOW else "above"
            raise InputError(end.name, f"This must be {side} {plain(edges[0]):g}.")
        return as_typed(given)
    even = [input_text(plain(2 * edges[0] - other)) for other in edges[1:2]]
    texts = {f"At {at}, as wide as the class beside it": at for at in even}
    texts |= {"At 0": "0"} if end is LOW and edges[0] > 0 and even != ["0"] else {}
    verb = "start" if end is LOW else "end"
    question = f"{quoted(name)} is open, so it has no midpoint. Where should it {verb}?"
    raise AmbiguityError.respelling(end.name, f"{question} Set {end.name}.", texts)
