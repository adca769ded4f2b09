"""The kinds of mark that charts are made of, in the data's own units."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.worked import Table


class Colour(StrEnum):
    """Okabe and Ito's colour-blind-safe hues. On a page, the stylesheet restates each for dark."""

    BLUE = "#0072b2"
    ORANGE = "#d55e00"
    GREEN = "#009e73"
    PINK = "#cc79a7"
    GOLD = "#e69f00"
    SKY = "#56b4e9"
    INK = "#1f2933"
    MUTED = "#57626e"
    GRID = "#e4e7ea"
    PAPER = "#ffffff"

    @classmethod
    def series(cls, index: int) -> "Colour":
        return list(cls)[index % 6]


@dataclass(frozen=True)
class Mark:
    """A mark with a `label` is listed in the legend."""

    x: ArrayLike
    y: ArrayLike
    _: KW_ONLY
    colour: Colour = Colour.BLUE
    label: str = ""
    opacity: float = 1


@dataclass(frozen=True)
class Line(Mark):
    """Joins its points; NaN leaves a gap."""

    dashed: bool = False
    width: float = 2


class Area(Mark):
    """Fills between its points and y = 0."""


@dataclass(frozen=True)
class Bars(Mark):
    """Bars centred on x, from y = 0."""

    width: ArrayLike = 0.8


class Polygons(Mark):
    """Filled shapes. Each row of x and of y holds the corners of one."""


class Arrow(Line):
    """A line with a head at its last point."""


@dataclass(frozen=True)
class Points(Mark):
    hollow: bool = False
    radius: float = 3.5


@dataclass(frozen=True)
class Label(Mark):
    """Texts, each centred just above its point; on a horizontal chart, to the right of it."""

    texts: Sequence[str] = ()


@dataclass(frozen=True)
class Handle:
    """A vertical bound that the reader can drag, which types its position into a field.

    With a `y` it is a point instead, which moves up and down and types its height.
    """

    x: float
    field: str
    y: float | None = None


Range: TypeAlias = tuple[float, float]


@dataclass(frozen=True, kw_only=True)
class Chart:
    """`name` is the chart's `part` in exports. A range left out is fitted to the marks."""

    name: str
    title: str
    description: str
    data: Table
    marks: Sequence[Mark]
    x_label: str = ""
    y_label: str = ""
    x_range: Range | None = None
    y_range: Range | None = None
    whole_x: bool = False
    whole_y: bool = False
    log_x: bool = False  # numbers of 0 or less then have no place
    log_y: bool = False
    dated: bool = False  # x counts the days since 1970 began
    named: Sequence[tuple[float, float, str]] = ()  # places, and what pointing at each reads out
    categories: Sequence[str] = ()  # names for x = 0, 1, 2...
    category_places: Sequence[float] = ()  # or for these x
    horizontal: bool = False  # the categories run down the side, and y runs across
    handles: Sequence[Handle] = ()
    adds_to: str = ""  # the text field to which a click adds the line "x y"; one line is replaced
    tag_from: str = ""  # the menu whose choice ends that line
    traced: bool = False  # the first column of `data` is x, so hovering can read out a row
    wide: bool = False
    low: bool = False  # so that two fit on a slide, one above the other
    to_scale: bool = False  # a unit is as long across as up; the ranges widen to make it so
    bare: bool = False  # no axes
    opens_at: float | None = None  # the x to bring into view, if the chart has to scroll
    in_points: bool = False  # the ranges are in points, and give the chart its size


def coordinates(values: Any) -> Array:
    """Numbers of any kind as floats. None becomes NaN, and one beyond the floats infinite."""
    try:
        return np.asarray(values, dtype=float)
    except OverflowError:
        return np.array([np.nan if value is None else as_float(value) for value in values])


def segments(x0: Any, y0: Any, x1: Any, y1: Any) -> tuple[Array, Array]:
    """The x and y of a `Line` of separate strokes, each from (x0, y0) to (x1, y1)."""
    x0, y0, x1, y1, gap = np.broadcast_arrays(x0, y0, x1, y1, np.nan)
    return np.column_stack([x0, x1, gap]).ravel(), np.column_stack([y0, y1, gap]).ravel()
