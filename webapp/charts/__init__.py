"""Charts. A page describes one as data; it is drawn only when a format needs the picture.

One call makes a common chart, with its description and its table: see `bars`, `boxes`,
`density`, `histogram`, `lines`, `scatter` and `diagram`. Any other is a `Chart` of `marks`.
"""

from webapp.charts.marks import (
    Area,
    Arrow,
    Bars,
    Chart,
    Colour,
    Handle,
    Label,
    Line,
    Mark,
    Points,
    Polygons,
    segments,
)

__all__ = [
    "Area",
    "Arrow",
    "Bars",
    "Chart",
    "Colour",
    "Handle",
    "Label",
    "Line",
    "Mark",
    "Points",
    "Polygons",
    "segments",
]
