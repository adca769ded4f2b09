"""The feasible region of a programme in two variables, found by cutting a box with each line."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

from mathcore.optimise.programme import Constraint, Programme

Point: TypeAlias = Sequence[Fraction]
Box: TypeAlias = Sequence[tuple[Fraction, Fraction]]

_FAR = Fraction(2**700)  # beyond any corner that coefficients of the allowed length can make


def cut(box: Box, constraints: Iterable[Constraint]) -> list[Point]:
    """The corners, in order, of the part of a box that meets the constraints."""
    (left, right), (low, high) = box
    corners: list[Point] = [(left, low), (right, low), (right, high), (left, high)]
    for constraint in constraints:
        sides = ("<=", ">=") if constraint.relation == "=" else (constraint.relation,)
        for side in sides:
            corners = _halved(corners, constraint._replace(relation=side))
    return corners


def _halved(corners: list[Point], constraint: Constraint) -> list[Point]:
    kept: list[Point] = []
    rooms = [constraint.room(corner) for corner in corners]
    for index, (end, room) in enumerate(zip(corners, rooms, strict=True)):
        start, before = corners[index - 1], rooms[index - 1]
        if before < 0 < room or room < 0 < before:
            share = before / (before - room)
            kept.append(tuple(a + share * (b - a) for a, b in zip(start, end, strict=True)))
        if room >= 0:
            kept.append(end)
    return list(dict.fromkeys(kept))


def region(programme: Programme, box: Box) -> list[Point]:
    signs = [
        Constraint([Fraction(name == other) for other in programme.variables], ">=", Fraction(0))
        for name in programme.variables
        if name not in programme.free
    ]
    return cut(box, [*signs, *programme.constraints])


def corners(programme: Programme) -> list[Point]:
    everything = region(programme, [(-_FAR, _FAR)] * 2)
    return [corner for corner in everything if max(map(abs, corner)) < _FAR]


def window(programme: Programme, points: Sequence[Point], with_intercepts: bool) -> Box:
    """A box around the origin and the points, and if asked, where each line meets the axes."""
    box = []
    for axis in (0, 1):
        values = [Fraction(0), *(point[axis] for point in points)]
        if with_intercepts or not any(values):
            lines = [each for each in programme.constraints if each.coefficients[axis]]
            values += [each.bound / each.coefficients[axis] for each in lines]
        span = max(values) - min(values) or Fraction(4)
        box.append((min(values) - span / 12, max(values) + span / 3))
    return box
