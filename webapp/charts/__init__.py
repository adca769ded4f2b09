"""Charts. A page describes one as data; it is drawn only when a format needs the picture."""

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
]
