"""Each short cut in rendering gives what the long way gives."""

import io
import re
from urllib.parse import urlencode
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.backends.backend_svg import RendererSVG

from mathcore.formatting.numbers import round_number
from mathcore.worked import Table
from webapp.charts.marks import Area, Bars, Chart, Line, Points
from webapp.charts.output import inline_svg
from webapp.charts.painter import Painter
from webapp.render.links import address


class Unusual(float):
    """A float that takes no short cut."""


NEAR_TIES = st.builds(
    lambda whole, power, ulps: float(f"{whole}5e{power}") * (1 + ulps * 2e-16),
    st.integers(0, 10**7) | st.sampled_from([9, 99, 99999, 999999]),
    st.integers(-12, 2),
    st.integers(-3000, 3000) | st.integers(-2, 2),
)


@settings(max_examples=1500)
@given(st.floats(-1e8, 1e8) | st.floats(0, 1) | NEAR_TIES, st.integers(1, 11))
def test_floats_round_as_decimals_do(number, digits):
    assert round_number(number, digits) == round_number(Unusual(number), digits)


@given(st.dictionaries(st.text(), st.text() | st.integers() | st.lists(st.text()), max_size=3))
def test_queries_are_encoded_as_the_standard_library_does(app, query):
    with app.test_request_context():
        assert address("", query)[1:] == urlencode(query, doseq=True, safe=",:/()")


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
