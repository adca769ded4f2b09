"""Charts. A page describes one as data; it is drawn only when a format needs the picture."""

from webapp.charts.marks import Area, Bars, Chart, Colour, Handle, Label, Line, Mark, Points

__all__ = ["Area", "Bars", "Chart", "Colour", "Handle", "Label", "Line", "Mark", "Points"]
