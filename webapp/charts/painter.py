"""Paints a chart on any matplotlib renderer.

It goes straight to the renderer because Axes spends nearly all its time laying out ticks. Nothing
is kept between charts, so one picture cannot leak into the next.
"""

from typing import Any, TypeVar

import numpy as np
from matplotlib.backend_bases import GraphicsContextBase as Pen
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike

from mathcore.numerics.arrays import Array
from webapp.charts import Area, Arrow, Bars, Chart, Colour, Label, Line, Mark, Points, Polygons
from webapp.charts.layout import FONT, LINE_HEIGHT, SWATCH_WIDTH, Layout, text_width, truncated

T = TypeVar("T")
_SHIFTS = {"left": 0.0, "center": 0.5, "right": 1.0}


class Painter:
    def __init__(self, renderer: RendererBase, layout: Layout) -> None:
        self.renderer = renderer
        self.layout = layout
        self.scale = float(np.asarray(renderer.points_to_pixels(1.0)))
        self.transform = Affine2D().scale(self.scale)
        self.anchor = Text(rotation_mode="anchor")
        self.across, self.up = x, y = self._oriented(layout.x, layout.y)
        # A little slack lets points on the edge show whole.
        area = Bbox([[x.start, y.start], [x.end, y.end]]).padded(4)
        self.plot_area = area.transformed(self.transform)

    def chart(self, chart: Chart, title: bool = False) -> None:
        x, y = self.across, self.up
        across, up = (axis.place([tick for tick, _ in axis.ticks]) for axis in (x, y))
        levels = self.layout.y.place([tick for tick, _ in self.layout.y.ticks])
        grid = self._joined([self.layout.x.start, self.layout.x.end], levels[:, np.newaxis])
        self._segments(grid, Colour.GRID)
        self.marks(chart)
        notches = [[(position, y.start), (position, y.start - 4)] for position in across]
        if not chart.bare:
            self._segments([[(x.start, y.start), (x.end, y.start)], *notches], Colour.MUTED)
        for position, (_, label) in zip(across, x.ticks, strict=True):
            self._text(position, y.start - 18, label, "center", Colour.MUTED)
        for level, (tick, label) in zip(up, y.ticks, strict=True):
            if self.layout.names_above:
                self._text(x.start, float(y.place(tick - 0.2)) + 4, label, "left", Colour.MUTED)
            else:
                self._text(x.start - 6, level - 4, label, "right", Colour.MUTED)
        below, beside = self._oriented(chart.x_label, chart.y_label)
        self._text((x.start + x.end) / 2, 6, truncated(below, x.end), "center")
        self._text(13, (y.start + y.end) / 2, truncated(beside, y.end), "center", angle=90)
        for entry in self.layout.legend:
            self._legend_entry(*entry)
        if title:
            heading = truncated(chart.title, self.layout.width - 16)
            self._text(8, self.layout.height - LINE_HEIGHT, heading, "left")

    def marks(self, chart: Chart) -> None:
        for mark in chart.marks:
            x, y = self.layout.x.place(mark.x), self.layout.y.place(mark.y)
            if not x.size:
                continue
            pen, floor = self._pen(mark.colour, mark.opacity), self.layout.y.place(0)
            pen.set_clip_rectangle(self.plot_area)
            match mark:
                case Arrow():
                    self._arrow(pen, mark, self._joined(x, y))
                case Polygons():
                    self._fill(pen, self._joined(np.atleast_2d(x), y))
                case Line():
                    self._line(pen, mark, self._joined(x, y))
                case Area():
                    self._fill(pen, self._joined([[x[0], *x, x[-1]]], [floor, *y, floor]))
                case Bars():
                    self._bars(pen, mark, y, floor)
                case Points():
                    self._points(pen, mark, self._joined(x, y))
                case Label():
                    self._labels(mark, self._joined(x, y))
            pen.restore()

    def _oriented(self, x: T, y: T) -> tuple[T, T]:
        """What runs across, then what runs up."""
        return (y, x) if self.layout.horizontal else (x, y)

    def _joined(self, x: ArrayLike, y: ArrayLike) -> Array:
        return np.stack(np.broadcast_arrays(*self._oriented(x, y)), axis=-1)

    def _labels(self, mark: Label, points: Array) -> None:
        for (x, y), text in zip(points, mark.texts, strict=True):
            if self.layout.horizontal:
                self._text(x + 4, y - 4, text, "left", mark.colour)
            else:
                self._text(x, y + 6, truncated(text, 160), "center", mark.colour)

    def _pen(self, colour: Colour, opacity: float = 1) -> Pen:
        pen = self.renderer.new_gc()
        pen.set_foreground(to_rgba(colour.value, opacity), isRGBA=True)
        return pen

    def _segments(self, ends: ArrayLike, colour: Colour) -> None:
        pen = self._pen(colour)
        pen.set_linewidth(1)
        points = np.reshape(np.asarray(ends, dtype=float), (-1, 2)).round(1)
        path = Path(points, [Path.MOVETO, Path.LINETO] * (len(points) // 2))
        self.renderer.draw_path(pen, path, self.transform)
        pen.restore()

    def _line(self, pen: Pen, line: Line, points: ArrayLike) -> None:
        pen.set_linewidth(line.width)
        pen.set_dashes(0, [5, 4] if line.dashed else None)
        self.renderer.draw_path(pen, Path(points), self.transform)

    def _arrow(self, pen: Pen, arrow: Arrow, points: Array) -> None:
        tip, run = points[-1], points[-1] - points[-2]
        if not (length := np.hypot(*run)):
            return
        back = run * min(11 / length, 1)
        side = np.array([-back[1], back[0]]) * 0.42
        self._line(pen, arrow, [*points[:-1], tip - back * 0.9])
        self._fill(pen, np.array([[tip, tip - back + side, tip - back - side]]).round(1))

    def _fill(self, pen: Pen, polygons: Array) -> None:
        pen.set_linewidth(0)
        path = Path.make_compound_path_from_polys(polygons)
        self.renderer.draw_path(pen, path, self.transform, pen.get_rgb())

    def _bars(self, pen: Pen, bars: Bars, top: ArrayLike, floor: ArrayLike) -> None:
        centre, half = np.asarray(bars.x, dtype=float), np.asarray(bars.width) / 2
        left, right = np.sort(self.layout.x.place([centre - half, centre + half]), axis=0)
        right = np.maximum(right, left + 0.6)
        corners = ((left, floor), (left, top), (right, top), (right, floor))
        self._fill(pen, np.stack([self._joined(*corner) for corner in corners], axis=1))

    def _points(self, pen: Pen, mark: Points, points: ArrayLike) -> None:
        pen.set_linewidth(1.5 if mark.hollow else 0)
        face = to_rgba(Colour.PAPER.value, mark.opacity) if mark.hollow else pen.get_rgb()
        circle = Path.unit_circle(), Affine2D().scale(mark.radius * self.scale)
        self.renderer.draw_markers(pen, *circle, Path(points), self.transform, face)

    def _legend_entry(self, mark: Mark, x: float, y: float) -> None:
        pen = self._pen(mark.colour, mark.opacity)
        if isinstance(mark, Line):
            self._line(pen, mark, [(x, y + 4), (x + 15, y + 4)])
        elif isinstance(mark, Points):
            self._points(pen, mark, [(x + 8, y + 4)])
        else:
            self._fill(pen, np.add([[(3, -1), (3, 10), (15, 10), (15, -1)]], (x, y)))
        pen.restore()
        x += SWATCH_WIDTH
        self._text(x, y, truncated(mark.label, self.layout.width - x), "left")

    def _text(
        self, x: float, y: float, text: str, align: Any, colour: Colour = Colour.INK, angle: int = 0
    ) -> None:
        # SVG aligns text by this anchor, in the browser's font; other formats use our measure.
        self.anchor.set_position((round(x, 1), round(y, 1)))
        self.anchor.set_horizontalalignment(align)
        shift = text_width(text) * _SHIFTS[align]
        x, y = (x, y - shift) if angle else (x - shift, y)
        x, y = x * self.scale, y * self.scale
        if self.renderer.flipy():
            y = self.renderer.get_canvas_width_height()[1] - y
        pen = self._pen(colour)
        self.renderer.draw_text(pen, x, y, text, FONT, angle, ismath=False, mtext=self.anchor)
        pen.restore()
