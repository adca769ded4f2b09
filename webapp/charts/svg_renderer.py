"""A matplotlib renderer that writes the inside of a page's <svg> element.

Beside matplotlib's own SVG renderer it is several times faster and its markup is shorter, since it
leaves fonts and colours to the stylesheet and knows only the pens that `Painter` uses.
"""

from typing import Any

from markupsafe import Markup, escape
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgb
from matplotlib.path import Path
from matplotlib.transforms import Affine2D

from webapp.charts.marks import Colour

_THEMED = {to_rgb(colour.value): f"var(--{colour.name.lower()})" for colour in Colour}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_COMMANDS = {Path.MOVETO: "M%g %g", Path.LINETO: " %g %g", Path.CLOSEPOLY: "z%.0s%.0s"}


class PageRenderer(RendererBase):
    """Paths are in points and made of straight lines, and every marker is a circle."""

    def __init__(self, name: str, width: float, height: float) -> None:
        # The base class only prepares to typeset text, which the browser does here.
        self._name, self._size = name, (width, height)
        self._flip = Affine2D.from_values(1, 0, 0, -1, 0, height)
        self._clips: dict[object, str] = {}
        self._parts: list[str] = []

    def markup(self) -> Markup:
        return Markup("".join(self._parts))

    def get_canvas_width_height(self) -> tuple[float, float]:
        return self._size

    def draw_path(self, gc: Any, path: Path, transform: Any, face: Any = None, /) -> None:
        simplify = path.should_simplify and face is None
        clean: Any = path.cleaned(self._flip, remove_nans=True, simplify=simplify)
        if commands := "".join(map(_COMMANDS.__getitem__, clean.codes[:-1].tolist())):
            outline = commands % tuple(clean.vertices[:-1].ravel().tolist())
            self._parts.append(f'<path d="{outline}"{self._paint(gc, face)}/>')

    def draw_markers(
        self, gc: Any, circle: Path, size: Any, path: Path, transform: Any, face: Any = None, /
    ) -> None:
        centres: Any = path.cleaned(self._flip, remove_nans=True).vertices
        shape = f'<circle cx="%g" cy="%g" r="{size.get_matrix()[0, 0]:g}"/>'
        circles = shape * (len(centres) - 1) % tuple(centres[:-1].ravel().tolist())
        self._parts.append(f"<g{self._paint(gc, face)}>{circles}</g>")

    def draw_text(
        self,
        gc: Any,
        x: float,
        y: float,
        s: str,
        prop: Any,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        x, up = mtext.get_position()
        y = self._size[1] - up
        turn = f' transform="rotate({-angle:g} {x:g} {y:g})"' if angle else ""
        style = f"text-anchor:{_ANCHORS[mtext.get_ha()]};{_ink('fill', gc.get_rgb())}"
        self._parts.append(f'<text x="{x:g}" y="{y:g}"{turn} style="{style}">{escape(s)}</text>')

    def _paint(self, gc: Any, face: Any) -> str:
        style = _ink("fill", face) if face else "fill:none"
        if width := gc.get_linewidth():
            style += f";{_ink('stroke', gc.get_rgb())};stroke-width:{width:g}"
        if dashes := gc.get_dashes()[1]:
            style += f";stroke-dasharray:{' '.join(map(str, dashes))}"
        return f'{self._clip(gc)} style="{style}"'

    def _clip(self, gc: Any) -> str:
        if (box := gc.get_clip_rectangle()) is None:
            return ""
        if box not in self._clips:
            # Charts on one page must not share ids.
            name = escape(f"{self._name}-clip{len(self._clips)}")
            x, y, width, height = box.bounds
            top = self._size[1] - y - height
            area = f'<rect x="{x:g}" y="{top:g}" width="{width:g}" height="{height:g}"/>'
            self._parts.append(f'<clipPath id="{name}">{area}</clipPath>')
            self._clips[box] = f' clip-path="url(#{name})"'
        return self._clips[box]


def _ink(kind: str, rgba: Any) -> str:
    colour = f"{kind}:{_THEMED[rgba[:3]]}"
    return colour if rgba[3] == 1 else f"{colour};{kind}-opacity:{rgba[3]:g}"
