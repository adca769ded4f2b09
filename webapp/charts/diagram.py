"""Boxes joined by labelled arrows, laid out from the top down as a chart with no axes.

Boxes take the even rows. An arrow holds a place of its own in every row that it passes, and its
label sits in one of them, so lines run only between rows and nothing overlaps.
"""

import textwrap
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression

from mathcore.worked import Table
from webapp.charts.layout import LINE_HEIGHT, NARROW, TALLEST, WIDE, text_width, truncated
from webapp.charts.marks import Arrow, Chart, Colour, Label, Line, Mark, Polygons

_TEXT_WIDTH, _TEXT_LETTERS, _MOST_LINES = 160, 22, 3
_PADDING, _GAP, _MARGIN, _LOOP = 8, 14, 10, 22
_LEAST_DROP = 12  # from one row to the next
_SWEEPS = 8


@dataclass(frozen=True)
class Box:
    """`lines` are plain text, the first a heading. Long ones are wrapped."""

    lines: Sequence[str]
    colour: Colour = Colour.BLUE


@dataclass(frozen=True)
class Edge:
    """An arrow between the boxes of these keys. It may skip layers, run back up or loop."""

    start: Hashable
    end: Hashable
    label: str = ""


@dataclass(eq=False)
class _Slot:
    """The room that a box, a label or a passing arrow takes in its row."""

    row: int
    lines: Sequence[str]
    box: Box | None = None
    loop: Sequence[str] | None = None
    above: list["_Slot"] = field(default_factory=list)
    below: list["_Slot"] = field(default_factory=list)
    x: float = 0
    y: float = 0

    @property
    def width(self) -> float:
        return max(map(text_width, self.lines), default=0) + 2 * _PADDING * bool(self.box)

    @property
    def height(self) -> float:
        return len(self.lines) * LINE_HEIGHT + _PADDING * bool(self.box)

    @property
    def right(self) -> float:
        """How far it reaches to the right of its centre."""
        loop = 0 if self.loop is None else _LOOP + 4 + max(map(text_width, self.loop), default=0)
        return self.width / 2 + loop


def diagram(
    boxes: Mapping[Any, Box], edges: Sequence[Edge], *, data: Table | None = None, **about: Any
) -> Chart:
    """Arrows leave a box from left to right in the order given.

    `about` is the chart's `name`, `title` and `description`. `data` defaults to the arrows.
    """
    layers, order = _layers(list(boxes), edges)
    slots = {key: _Slot(2 * layers[key], _wrapped(*boxes[key].lines), boxes[key]) for key in order}
    routes = []
    for edge in edges:
        if edge.start == edge.end:
            slots[edge.start].loop = _wrapped(edge.label)
        else:
            routes.append(_route(slots[edge.start], slots[edge.end], edge.label))
    rows = _rows(list(slots.values()))
    _place_across(rows)
    everything = [slot for row in rows for slot in row]
    left = min(slot.x - slot.width / 2 for slot in everything) - _MARGIN
    right = max(slot.x + slot.right for slot in everything) + _MARGIN
    depth, heights = _place_down(rows)
    wide = right - left > NARROW
    width, middle = max(right - left, WIDE if wide else NARROW), (left + right) / 2
    marks: list[Mark] = [_arrow(route, heights) for route in routes]
    marks += [mark for slot in everything for mark in _slot_marks(slot)]
    listed = [[boxes[e.start].lines[0], e.label, boxes[e.end].lines[0]] for e in edges]
    return Chart(
        **about,
        data=data or Table(["From", "Arrow", "To"], listed),
        marks=marks,
        x_range=(middle - width / 2, middle + width / 2),
        y_range=(-depth, 0),
        wide=wide,
        opens_at=rows[0][0].x if wide else None,
        bare=True,
        in_points=True,
    )


def _wrapped(*texts: str) -> list[str]:
    def lines(text: str) -> list[str]:
        if text and text_width(text) <= _TEXT_WIDTH:
            return [text]
        return textwrap.wrap(text, _TEXT_LETTERS, max_lines=_MOST_LINES, placeholder="…")

    return [truncated(line, _TEXT_WIDTH) for text in texts for line in lines(text)]


def _layers(
    keys: Sequence[Hashable], edges: Sequence[Edge]
) -> tuple[dict[Hashable, int], list[Hashable]]:
    """Each box's longest path from a source, ignoring arrows that close a cycle; and an order."""
    onward: defaultdict[Hashable, list[Hashable]] = defaultdict(list)
    for edge in edges:
        onward[edge.start].append(edge.end)
    entered = {edge.end for edge in edges if edge.start != edge.end}
    seen: dict[Hashable, None] = {}
    finished: list[Hashable] = []

    def visit(key: Hashable) -> None:
        if key not in seen:
            seen[key] = None
            for end in onward[key]:
                visit(end)
            finished.append(key)

    for key in sorted(keys, key=entered.__contains__):
        visit(key)
    layers, waiting = dict.fromkeys(keys, 0), set(keys)
    for key in reversed(finished):
        waiting.remove(key)
        for end in waiting.intersection(onward[key]):
            layers[end] = max(layers[end], layers[key] + 1)
    return layers, list(seen)


def _route(start: _Slot, end: _Slot, label: str) -> list[_Slot]:
    """The slots that an arrow passes, from its tail to its head."""
    rows = range(start.row, end.row, 1 if end.row > start.row else -1)[1:]
    route = [start, *(_Slot(r, _wrapped(label) if r == rows[0] else ()) for r in rows), end]
    for upper, lower in pairwise(sorted(route, key=lambda slot: slot.row)):
        upper.below.append(lower)
        lower.above.append(upper)
    return route


def _rows(boxes: Sequence[_Slot]) -> list[list[_Slot]]:
    """Each row in an order with few crossings. A tree keeps the order of its arrows."""
    rows: list[list[_Slot]] = []
    for number in range(max(box.row for box in boxes) + 1):
        reached = [slot for upper in rows[-1] for slot in upper.below] if rows else []
        rows.append(list(dict.fromkeys([*reached, *(box for box in boxes if box.row == number)])))
    for sweep in range(3):
        for fixed, row in pairwise(rows[::-1] if sweep % 2 else rows):
            places = {slot: place for place, slot in enumerate(fixed)}
            near = {s: [places[n] for n in (*s.above, *s.below) if n in places] for s in row}
            moved = iter(sorted(filter(near.get, row), key=lambda slot: fmean(near[slot])))
            row[:] = [next(moved) if near[slot] else slot for slot in row]
    return rows


def _place_across(rows: Sequence[Sequence[_Slot]]) -> None:
    """Move each row as near to its neighbours as it can go while its slots keep apart."""
    for sweep in range(_SWEEPS):
        upward = sweep % 2
        for row in rows[::-1] if upward else rows:
            near = [slot.below if upward else slot.above for slot in row]
            wanted = [fmean(n.x for n in each or [s]) for s, each in zip(row, near, strict=True)]
            packed = np.cumsum([0, *(a.right + _GAP + b.width / 2 for a, b in pairwise(row))])
            weights = [1 if each else 0.01 for each in near]
            places = isotonic_regression(wanted - packed, weights=weights).x + packed
            for slot, x in zip(row, places, strict=True):
                slot.x = float(x)


def _place_down(rows: Sequence[Sequence[_Slot]]) -> tuple[float, list[float]]:
    """The whole depth, and the height of each row. Arrows that run far across get more room."""
    heights = [max(slot.height for slot in row) for row in rows]
    reaches = (max((abs(s.x - low.x) for s in row for low in s.below), default=0) for row in rows)
    gaps = [min(22 + reach / 10, 60) for reach in reaches]
    # A deep diagram closes up, as far as its arrowheads allow, to be seen whole on a slide.
    share = min((TALLEST - sum(heights) - 2 * _MARGIN) / sum(gaps), 1)
    depth = float(_MARGIN)
    for row, height, gap in zip(rows, heights, gaps, strict=True):
        for slot in row:
            slot.y = -depth - height / 2
        depth += height + max(gap * share, _LEAST_DROP)
    return depth - _MARGIN, heights


def _port(slot: _Slot, other: _Slot) -> float:
    """Where an arrow meets a slot. Those that share a side are spread along it."""
    side = sorted(slot.below if other.row > slot.row else slot.above, key=lambda each: each.x)
    spacing = min(slot.width / len(side), 14)
    return slot.x + (side.index(other) - (len(side) - 1) / 2) * spacing


def _arrow(route: Sequence[_Slot], heights: Sequence[float]) -> Arrow:
    way = 1 if route[-1].row < route[0].row else -1
    along = np.linspace(0, 1, 13)
    xs: list[float] = []
    ys: list[float] = []
    for a, b in pairwise(route):
        first, last = _port(a, b), _port(b, a)
        leaves = a.y + way * heights[a.row] / 2
        arrives = b.y - way * (heights[b.row] / 2 + 9 * bool(b.box))
        across = first + (last - first) * along**2 * (3 - 2 * along)
        xs += [np.nan] * bool(a.lines) + [first, *across, last]
        ys += [np.nan] * bool(a.lines) + [a.y + way * a.height / 2]
        ys += [*(leaves + (arrives - leaves) * along), b.y - way * b.height / 2]
    return Arrow(xs[1:], ys[1:], colour=Colour.MUTED, width=1.2)


def _slot_marks(slot: _Slot) -> Iterator[Mark]:
    if slot.box:
        xs = slot.x + np.array([-1, 1, 1, -1, -1]) * slot.width / 2
        ys = slot.y + np.array([-1, -1, 1, 1, -1]) * slot.height / 2
        yield Polygons(xs, ys, colour=slot.box.colour, opacity=0.14)
        yield Line(xs, ys, colour=slot.box.colour, width=1.2)
    yield _text(slot.x, slot.y, slot.lines)
    if slot.loop is not None:
        side, turn = slot.x + slot.width / 2, np.linspace(0, np.pi, 17)
        xs, ys = side + 8 + (_LOOP - 8) * np.sin(turn), slot.y + 7 * np.cos(turn)
        yield Arrow([side, *xs, side], [ys[0], *ys, ys[-1]], colour=Colour.MUTED, width=1.2)
        yield _text((side + _LOOP + 4 + slot.x + slot.right) / 2, slot.y, slot.loop)


def _text(x: float, y: float, lines: Sequence[str]) -> Label:
    # A label is drawn above its point, so the point goes below the line's middle.
    ys = y - 10.5 + LINE_HEIGHT * ((len(lines) - 1) / 2 - np.arange(len(lines)))
    return Label([x] * len(lines), ys, texts=lines, colour=Colour.INK)
