"""Each short cut in rendering gives what the long way gives."""

import io
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.backends.backend_svg import RendererSVG

from mathcore.worked import Table
from webapp.charts.marks import Area, Bars, Chart, Line, Points
from webapp.charts.output import inline_svg
from webapp.charts.painter import Painter


def geometry(svg):
    """The corners of each path, the centre of each point, and the place of each text."""
    found = []
    for element in ElementTree.fromstring(svg).iter():
        tag = element.tag.rpartition("}")[2]
        if tag == "path" and "id" not in element.attrib:
            words = re.findall(r"[Mz]|[-\d.]+", element.get("d"))
            found += [word if word.isalpha() else float(word) for word in words]
        elif tag in ("use", "circle", "text"):
            found += [float(element.get(axis) or element.get(f"c{axis}")) for axis in "xy"]
            found += [element.text or ""]
    return found


def test_a_page_draws_what_matplotlibs_own_svg_does():
    x = np.linspace(0, 6, 300)
    marks = [
        Area(x[:9], np.sin(x[:9]), label="Area"),
        Line(x, np.where(abs(x - 3) < 0.2, np.nan, np.sin(x)), dashed=True, label="With a gap"),
        Bars([1, 2], [0.5, -0.5]),
        Points([1, 2, 4], [0, np.nan, 1], hollow=True, label="Points"),
    ]
    words = dict.fromkeys(("name", "title", "description", "x_label", "y_label"), "word")
    chart = Chart(data=Table([], []), marks=marks, **words)
    ours, layout = inline_svg(chart)
    out = io.StringIO()
    renderer = RendererSVG(layout.width, layout.height, out)
    Painter(renderer, layout).chart(chart)
    renderer.finalize()
    assert geometry(f"<svg>{ours}</svg>") == pytest.approx(geometry(out.getvalue()), abs=0.01)
