"""Charts as inline SVG for pages, and as SVG, PNG and PDF files."""

import io
import json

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
    renderer = PageRenderer(chart.name, layout.width, layout.height)
    Painter(renderer, layout).chart(chart)
    return renderer.markup(), layout


def thumbnail_svg(chart: Chart, name: str) -> tuple[Markup, Layout]:
    layout = lay_out_thumbnail(chart)
    renderer = PageRenderer(name, layout.width, layout.height)
    Painter(renderer, layout).marks(chart)
    return renderer.markup(), layout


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


def named_places(chart: Chart, layout: Layout) -> str:
    """For the script, as JSON: across and down from the top left, in points, and the text."""
    x, y, texts = zip(*chart.named, strict=True)
    across, down = layout.x.place(x).round(), (layout.height - layout.y.place(y)).round()
    places = zip(across.astype(int).tolist(), down.astype(int).tolist(), texts, strict=True)
    return json.dumps(list(places), ensure_ascii=False, separators=(",", ":"))
