"""Reprs that fit on a line or two, however much a result holds."""

import dataclasses
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import islice
from typing import Any, TypeVar

from mathcore.numerics.floats import Tiny
from mathcore.steps import Grid, Table

Result = TypeVar("Result", bound=type)

_LONGEST = 300
_LONGEST_PART = 80
_MOST_ITEMS = 6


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
        result.__repr__, result._shown = _repr, names
        return result

    return decorate


def shown_parts(result: object) -> dict[str, Any]:
    """The attributes that sum up a result; none if it is not that kind of object."""
    names = getattr(result, "_shown", ()) or getattr(result, "_fields", ())
    if not names and dataclasses.is_dataclass(result):
        names = [field.name for field in dataclasses.fields(result) if field.repr]
    return {name: getattr(result, name) for name in names}


def brief(value: Any, room: int = _LONGEST, digits: int = 6) -> str:
    """Like `repr`, but with numbers rounded and long things abridged, in `room` characters."""
    if isinstance(value, Tiny | Fraction) or (isinstance(value, int) and abs(value) > 10**15):
        from mathcore.formatting.numbers import round_number  # it loads NumPy

        return str(round_number(value, digits))
    if isinstance(value, float | complex):
        return f"{value:.{digits}g}"
    if isinstance(value, Table):
        return f"<Table of {len(value.rows)} rows>"
    if isinstance(value, Grid) or hasattr(value, "__array_interface__"):
        return _array(value, room, digits)
    if isinstance(value, Mapping):
        pairs = islice(value.items(), _MOST_ITEMS)
        items = [
            f"{brief(key, room // 2)}: {brief(item, room // 2, digits)}" for key, item in pairs
        ]
        return f"{{{_joined(items, len(value), room - 2)}}}"
    if type(value) in (list, tuple):
        items = [brief(item, room - 2, digits) for item in value[:_MOST_ITEMS]]
        return f"[{_joined(items, len(value), room - 2)}]"
    is_plain = not hasattr(type(value).__repr__, "__wrapped__")  # a dataclass's own is wrapped
    text = " ".join(repr(value).split()) if is_plain or not shown_parts(value) else _repr(value)
    if len(text) <= room:
        return text
    return f"{type(value).__name__}(…)" if shown_parts(value) else text[: room - 1] + "…"


def _array(value: Any, room: int, digits: int) -> str:
    array = value.array if isinstance(value, Grid) else value
    if array.ndim == 1:
        return brief(array[: _MOST_ITEMS + 1].tolist(), room, digits)
    text = brief(array.tolist(), room, digits) if array.size <= _MOST_ITEMS**2 else "…"
    if "…" not in text:
        return text
    return f"<{type(value).__name__} {' × '.join(map(str, array.shape))}>"


def _joined(items: list[str], count: int, room: int) -> str:
    """As many of the items as fit, and dots if that is fewer than `count`."""
    while len(text := ", ".join(items + ["…"] * (len(items) < count))) > room and items:
        items = items[:-1]
    return text


def _repr(result: object) -> str:
    kind = type(result).__name__
    parts = [f"{name}={brief(part, _LONGEST_PART)}" for name, part in shown_parts(result).items()]
    return f"{kind}({_joined(parts, len(parts), _LONGEST - len(kind) - 2)})"
