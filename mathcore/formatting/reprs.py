"""Reprs that fit on a line or two, however much a result holds."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, TypeVar

from mathcore.numerics.floats import Tiny
from mathcore.steps import Formula, Grid, Table, unwrapped

__all__ = ["short_repr"]

Result = TypeVar("Result", bound=type)

_LONGEST = 300
_LONGEST_PART = 80
_LEAST_ROOM = 8
MOST_ITEMS = 6
_LONG_DECIMAL = re.compile(r"(?<![\w.'])\d+\.\d{5,}(?:e[-+]\d+)?(?![\w.'])")


def short_repr(*names: str) -> Callable[[Result], Result]:
    """Give a class of results a short repr, and say what a notebook shows as the answer.

    Args:
        names: The attributes or properties to show. If there are none, the fields of a dataclass
            or named tuple are shown, except those with `repr=False`.

    >>> @short_repr()
    ... @dataclasses.dataclass
    ... class Walk:
    ...     end: float
    ...     path: list[int]
    >>> Walk(2 / 3, list(range(1000)))
    Walk(end=0.666667, path=[0, 1, 2, 3, 4, 5, …])
    """

    def decorate(result: Any) -> Any:
        result.__repr__, result._shown = brief, names
        return result

    return decorate


def shown_parts(result: object) -> dict[str, Any]:
    """The attributes that sum up a result; none if it is not that kind of object."""
    kind = type(result)
    names = getattr(kind, "_shown", ()) or getattr(kind, "_fields", ())
    if not names and dataclasses.is_dataclass(kind):
        names = [field.name for field in dataclasses.fields(kind) if field.repr]
    return {name: getattr(result, name) for name in names}


def brief(value: Any, room: int = _LONGEST, digits: int = 6) -> str:
    """Like `repr`, but with numbers rounded and long things abridged, in about `room` letters."""
    value, inner = unwrapped(value), min(room * 2 // 3, _LONGEST_PART)
    if isinstance(value, Tiny | Fraction) or (isinstance(value, int) and abs(value) > 10**15):
        from mathcore.formatting.numbers import round_number  # it loads NumPy

        return str(round_number(value, digits))
    if isinstance(value, float | complex):
        return f"{value:.{digits}g}"
    if room < _LEAST_ROOM:  # which also ends a result that refers to itself
        return "…"
    if isinstance(value, Formula):
        return "<Formula>"
    if isinstance(value, Table):
        return f"<Table of {len(value.rows)} rows>"
    if isinstance(value, Grid) or hasattr(value, "__array_interface__"):
        return _array(value, room, digits)
    if isinstance(value, Mapping):
        pairs = islice(value.items(), MOST_ITEMS)
        items = (f"{brief_key(key, digits)}: {brief(x, inner, digits)}" for key, x in pairs)
        return f"{{{_joined(items, len(value), room)}}}"
    if type(value) in (list, tuple):
        items = (brief(item, inner, digits) for item in value[:MOST_ITEMS])
        return f"[{_joined(items, len(value), room)}]"
    if parts := shown_parts(value):
        kind = type(value).__name__
        items = (f"{name}={brief(part, inner, digits)}" for name, part in parts.items())
        return f"{kind}({_joined(items, len(parts), room - len(kind))})"
    text = f"{type(value).__name__}()" if hasattr(value, "_shown") else repr(value)
    if not isinstance(value, str):
        text = _LONG_DECIMAL.sub(lambda number: f"{float(number[0]):.{digits}g}", text)
    text = " ".join(text.split())
    # Part of a number would read as another number.
    return text if len(text) <= room else re.sub(r"-?\d[-+\d./e]*$", "", text[: room - 1]) + "…"


def brief_key(key: Any, digits: int) -> str:
    text = brief(key, _LONGEST_PART, digits)
    return f"({text[1:-1]}{',' * (len(key) == 1)})" if type(key) is tuple else text


def _array(value: Any, room: int, digits: int) -> str:
    array = value.array if isinstance(value, Grid) else value
    if array.ndim < 2:
        return brief((array[: MOST_ITEMS + 1] if array.ndim else array).tolist(), room, digits)
    text = brief(array.tolist(), room, digits) if array.size <= MOST_ITEMS**2 else "…"
    return f"<{type(value).__name__} {' × '.join(map(str, array.shape))}>" if "…" in text else text


def _joined(items: Iterable[str], count: int, room: int) -> str:
    """As many of the items as fit between brackets, and dots if that is fewer than `count`."""
    kept: list[str] = []
    for item in items:
        if len(", ".join([*kept, item, "…"])) + 2 > room:
            break
        kept.append(item)
    return ", ".join(kept + ["…"] * (len(kept) < count))
