"""Charts as inline SVG for pages, and as SVG, PNG and PDF files."""

import io
import re
from collections.abc import Callable

import matplotlib
from markupsafe import Markup
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure

from webapp.charts.layout import Layout, lay_out, lay_out_thumbnail
from webapp.charts.marks import Chart, Colour
from webapp.charts.painter import Painter

# Real text, and the same bytes for the same chart.
matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "workings", "pdf.fonttype": 42})
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))
_PAINT = re.compile(r"(?<=fill: )#\w{6}|(?<=stroke: )#\w{6}|font-size[^\"]*?Sans[^;]*; ")
_THEMED = {colour.value: f"var(--{colour.name.lower()})" for colour in Colour}


def inline_svg(chart: Chart) -> tuple[Markup, Layout]:
    """The inside of an <svg> element, in the stylesheet's colours, and where its axes lie."""
    layout = lay_out(chart)
    return _inline(chart.name, layout, lambda painter: painter.chart(chart)), layout


def thumbnail_svg(chart: Chart, name: str) -> tuple[Markup, Layout]:
    layout = lay_out_thumbnail(chart)
    return _inline(name, layout, lambda painter: painter.marks(chart)), layout


def _inline(name: str, layout: Layout, paint: Callable[[Painter], None]) -> Markup:
    out = io.StringIO()
    renderer = RendererSVG(layout.width, layout.height, out, metadata=_NO_METADATA)
    paint(Painter(renderer, layout))
    renderer.finalize()
    body = out.getvalue().partition("</defs>")[2].rpartition("</svg>")[0]

    def restyle(tag: re.Match[str]) -> str:
        themed = _PAINT.sub(lambda match: _THEMED.get(match[0], ""), tag[0])
        # Charts on one page must not share ids.
        return re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{name}-", themed).replace(" \n", "")

    # Only tags are touched: what lies between them is users' text, already escaped.
    return Markup(re.sub(r"<[^/][^>]*>", restyle, body))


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
