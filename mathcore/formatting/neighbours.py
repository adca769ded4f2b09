"""Numbers that stand together get enough digits to be told apart."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from itertools import pairwise

from mathcore.formatting.numbers import Lengthened, Number
from mathcore.numerics.floats import as_float
from mathcore.steps import Formula, Table, Value

_GAP_DIGITS = 3  # how many digits of a small gap are shown
_NOISE = 1e-11  # numbers that differ by a smaller share are one number, reached in two ways
_MOST_DIGITS = 13


def told_apart(values: Mapping[str, Value], digits: int) -> Mapping[str, Value]:
    """The values of a sentence or formula, with digits for the least gap among close numbers.

    A value that the template leaves out counts too, so a step can name a mean's neighbours.

    >>> from mathcore.formatting.text import plain_sentence
    >>> plain_sentence("$a to $b", {"a": 1000.033285, "b": 1000.040715}, 6)
    '1000.03329 to 1000.04072'
    """
    lengths = _lengths(values.values(), digits, min)
    return {name: _lengthened(x, lengths) for name, x in values.items()} if lengths else values


def items_apart(items: Iterable[Value], digits: int) -> Iterable[Value]:
    return told_apart({str(place): item for place, item in enumerate(items)}, digits).values()


def cells_apart(table: Table, digits: int) -> Table:
    """Close cells get digits for their whole range, or a converging column would show them all."""
    if not (lengths := _lengths(table.rows, digits, sum)):
        return table
    rows = [[_lengthened(cell, lengths) for cell in row] for row in table.rows]
    return Table(
        table.columns, rows, table.total and [_lengthened(x, lengths) for x in table.total]
    )


def _numbers(values: Iterable[Value]) -> Iterator[float]:
    for value in values:
        if isinstance(value, Number):
            yield _size(value)
        elif isinstance(value, Formula):
            yield from _numbers(value.values.values())
        elif isinstance(value, list | tuple):
            yield from _numbers(value)


def _lengths(
    values: Iterable[Value], digits: int, measure: Callable[[list[float]], float]
) -> dict[float, int]:
    """The digits of each number that needs more. `measure` makes one gap of those in a run."""
    shown = max(1, min(digits // 2, _GAP_DIGITS))
    lengths: dict[float, int] = {}
    for run in _runs(sorted(filter(math.isfinite, set(_numbers(values)))), digits - shown + 2):
        if gaps := [b - a for a, b in pairwise(run) if b - a > _NOISE * abs(a)]:
            place = _power(measure(gaps)) - shown
            lengths |= {x: min(_power(x) - place, _MOST_DIGITS) for x in run}
    return {x: length for x, length in lengths.items() if length > digits}


def _runs(ordered: list[float], digits: int) -> Iterator[list[float]]:
    """Neighbours that differ by less than a unit in the last of so many digits."""
    run = ordered[:1]
    for a, b in pairwise(ordered):
        if not (a and b and b - a < 10.0 ** (_power(b) - max(digits, 2) + 1)):
            yield run
            run = []
        run.append(b)
    yield run


def _size(number: Number) -> float:
    return as_float(number) if isinstance(number, int | Fraction) else float(number)


def _power(x: float) -> int:
    return math.floor(math.log10(abs(x)))


def _lengthened(value: Value, lengths: Mapping[float, int]) -> Value:
    if isinstance(value, Number) and (length := lengths.get(_size(value))):
        return Lengthened.of(value, length)
    if isinstance(value, Formula):
        return Formula(value.latex, **{k: _lengthened(x, lengths) for k, x in value.values.items()})
    if isinstance(value, list | tuple):
        return [_lengthened(item, lengths) for item in value]
    return value
