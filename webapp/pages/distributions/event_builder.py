"""Simple controls that spell an event."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction

from mathcore import InputError
from mathcore.distributions import Distribution
from mathcore.events import Region, read_event
from mathcore.events.regions import Bound
from mathcore.formatting.numbers import exact_text, input_text
from mathcore.reading import parse_number
from webapp.lessons.fields import Builder, ChoiceField, Group, TextField

BOUND_FIELDS = ("event_a", "event_b")
_LONGEST_BOUND = 25
_RELATION = re.compile(r"[<>=≤≥]+|\bor\b")
_CONDITIONAL = re.compile(r"(?:P\((?=.*\)$))?(.+?)\s*(?:\||\bgiven\b)\s*([^|]+)")
_SHAPES = {
    "X <= {a}": "X ≤ a (at most a)",
    "X < {a}": "X < a (less than a)",
    "X = {a}": "X = a (exactly a)",
    "X >= {a}": "X ≥ a (at least a)",
    "X > {a}": "X > a (more than a)",
    "{a} <= X <= {b}": "a ≤ X ≤ b (between)",
    "{a} < X <= {b}": "a < X ≤ b",
    "{a} <= X < {b}": "a ≤ X < b",
    "{a} < X < {b}": "a < X < b",
    "X < {a} or X > {b}": "X < a or X > b (both tails)",
    "X <= {a} or X >= {b}": "X ≤ a or X ≥ b",
}


def _spell(shape: str, a: str, b: str) -> str:
    return shape.replace("{a}", a.strip()).replace("{b}", b.strip())


def _outline(region: Region) -> tuple[tuple[int, bool], ...]:
    """A region without its numbers: for each cut, which bound it is at and on which side."""
    bounds = region.bounds
    return tuple((bounds.index(cut.at) if cut.finite else -1, cut.above) for cut in region.cuts)


_SHAPE_OF = {_outline(read_event(_spell(shape, "0", "1")).region): shape for shape in _SHAPES}
_TWO_BOUNDS = {
    shape: re.compile(_spell(shape, *[r"([-+.e\d]+)"] * 2)) for shape in _SHAPES if "{b}" in shape
}


def simple_shape(text: str, distribution: Distribution | None) -> tuple[str, list[Bound]]:
    """The choice and bounds that spell an event, or no choice if none does."""
    try:
        event = read_event(text, "event", distribution)
        # Bounds that meet or cross, as in a drag, leave a region that has lost one or both.
        for spelt, pattern in _TWO_BOUNDS.items():
            if match := pattern.fullmatch(text):
                return spelt, [parse_number(bound, "event") for bound in match.groups()]
    except InputError:
        return "", []
    shape = _SHAPE_OF.get(_outline(event.region)) if event.given is None else None
    return (shape, event.region.bounds) if shape else ("", [])


def _as_text(bound: Fraction) -> str:
    """An irrational bound is held to more digits than anyone wants to see."""
    return text if len(text := exact_text(bound)) <= _LONGEST_BOUND else repr(float(bound))


def _tame(x: float) -> float:
    """Small enough to subtract and round."""
    return max(-1e300, min(x, 1e300))


def _without_condition(text: str, distribution: Distribution | None) -> tuple[str, str]:
    """The event, and its condition with the bar."""
    with suppress(InputError):
        match = _CONDITIONAL.fullmatch(text.strip())
        if match and read_event(text, "event", distribution).given is not None:
            return match[1], f" | {match[2][:-1] if match.start(1) else match[2]}"
    return text, ""


def _typed_bounds(
    text: str, shape: str, bounds: list[Bound], distribution: Distribution | None
) -> list[str]:
    """The bounds as they were typed, so that sqrt(2) and μ + σ stay so; or else their values."""
    pieces = [each.strip() for each in _RELATION.split(text) if each.strip() not in ("X", "x")]
    is_countable = len(pieces) == len(bounds) > 0
    respelt = _spell(shape, pieces[0], pieces[-1]) if is_countable else ""
    is_same = respelt.replace(" ", "") == text.replace(" ", "")  # which needs no second reading
    if respelt and (is_same or simple_shape(respelt, distribution) == (shape, bounds)):
        return pieces
    return [_as_text(Fraction(bound)) for bound in bounds]


def event_builder(text: str, distribution: Distribution | None) -> Builder:
    """Controls set to the typed event. Bounds that it lacks start at the quartiles."""
    event, condition = _without_condition(text, distribution)
    shape, bounds = simple_shape(event, distribution)
    texts = _typed_bounds(event, shape, bounds, distribution)
    if len(bounds) < 2:
        lower, upper = distribution.icdf([0.25, 0.75]).tolist() if distribution else (0, 1)
        start = float(bounds[0]) if bounds else lower
        lower, upper = _tame(lower), _tame(upper)
        gap = upper - lower or 1
        places = 1 - math.floor(math.log10(gap))
        first, second = (input_text(round(x, places)) for x in (lower, _tame(start + gap)))
        texts = [*(texts or [first]), second]
    choices = _SHAPES if shape else {"": "Choose a kind of event", **_SHAPES}
    kind = ChoiceField("event_shape", "Kind of event", choices, default=shape)
    ends = [
        TextField(name, name[-1], default=default)
        for name, default in zip(BOUND_FIELDS, texts, strict=True)
    ]

    def compose(texts: Mapping[str, str]) -> str:
        spelt = _spell(texts[kind.name], *(texts[name] for name in BOUND_FIELDS))
        return spelt + condition if spelt else text

    groups = [Group("", [kind]), Group("", ends, side_by_side=True)]
    return Builder("event", "Or build it from parts", groups, compose)
