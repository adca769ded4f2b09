"""Charts as inline SVG for pages, and as SVG, PNG and PDF files."""

import io
from collections.abc import Callable

import matplotlib
from markupsafe import Markup
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure

from webapp.charts.layout import Layout, lay_out, lay_out_thumbnail
from webapp.charts.marks import Chart
from webapp.charts.painter import Painter
from webapp.charts.svg_renderer import PageRenderer

# Real text, and the same bytes for the same chart.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "workings", "pdf.fonttype": 42})
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def inline_svg(chart: Chart) -> tuple[Markup, Layout]:
    """The inside of an <svg> element, in the stylesheet's colours, and where its axes lie."""
    layout = lay_out(chart)
    return _inline(chart.name, layout, lambda painter: painter.chart(chart)), layout


def thumbnail_svg(chart: Chart, name: str) -> tuple[Markup, Layout]:
    layout = lay_out_thumbnail(chart)
    return _inline(name, layout, lambda painter: painter.marks(chart)), layout


def _inline(name: str, layout: Layout, paint: Callable[[Painter], None]) -> Markup:
    renderer = PageRenderer(name, layout.width, layout.height)
    paint(Painter(renderer, layout))
    return renderer.markup()


class _ChartArtist(Artist):
    def __init__(self, chart: Chart, layout: Layout) -> None:
        super().__init__()
        self.chart, self.layout = chart, layout

    def draw(self, renderer: RendererBase) -> None:
        Painter(renderer, self.layout).chart(self.chart, title=True)


def chart_file(chart: Chart, suffix: str) -> bytes:
    layout = lay_out(chart, titled=True)
    figure = Figure((layout.width / 72, layout.height / 72))
    figure.add_artist(_ChartArtist(chart, layout))
    out = io.BytesIO()
    figure.savefig(out, format=suffix, dpi=216, metadata=_NO_DATE[suffix])
    return out.getvalue()
