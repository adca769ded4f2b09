"""The charts that one call makes: what they draw, say and list."""

import math
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats

from mathcore.distributions import Binomial, Normal
from mathcore.events import Region
from webapp.charts import Area, Bars, Colour, Label, Line
from webapp.charts.bars import bar_chart
from webapp.charts.density import Shade, density_chart, off_chart, tail_chart
from webapp.charts.histogram import histogram_chart
from webapp.charts.layout import text_width
from webapp.charts.lines import line_chart
from webapp.charts.output import chart_file, inline_svg
from webapp.charts.scatter import scatter_chart

HEIGHTS = st.none() | st.floats(allow_nan=False) | st.fractions() | st.just(Fraction(10**400))


def marks(chart, kind):
    return [mark for mark in chart.marks if type(mark) is kind]


def drawing(chart):
    markup, layout = inline_svg(chart)
    return ElementTree.fromstring(f"<svg>{markup}</svg>"), layout


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(st.text("aW<&$ ", min_size=1, max_size=70), HEIGHTS), min_size=1, max_size=30
    )
)
def test_every_drawn_bar_is_named_and_the_table_has_them_all(bars):
    chart = bar_chart([name for name, _ in bars], {"y": [y for _, y in bars]}, "x")
    svg, layout = drawing(chart)
    assert chart.data.rows == bars
    assert len(layout.x.ticks) == min(len(bars), 24)
    for (_, tick), name in zip(layout.x.ticks, chart.categories, strict=True):
        assert tick == name or text_width(name) > layout.width - 30
    assert not any("nan" in path.get("d") or "inf" in path.get("d") for path in svg.iter("path"))


def test_flat_bars_run_down_the_page_with_lengths_in_proportion():
    chart = bar_chart(["a", "b", "c"], {"y": [1, 4, 2]}, "x", horizontal=True)
    (path,) = (each for each in drawing(chart)[0].iter("path") if "--blue" in each.get("style"))
    corners = np.array(path.get("d").replace("M", " ").replace("z", " ").split(), float)
    across, down = corners.reshape(3, 4, 2).transpose(2, 0, 1)
    assert np.ptp(across, axis=1) / np.ptp(across[0]) == pytest.approx([1, 4, 2], rel=0.01)
    assert (np.diff(down.mean(axis=1)) > 0).all()
    assert chart_file(chart, "png").startswith(b"\x89PNG")


def test_of_many_bars_the_highest_are_kept_in_their_order():
    chart = bar_chart("abcde", {"y": [3, None, 9, 1, 5]}, "x", most=3, highlighted=["e"])
    assert (chart.title, chart.categories) == ("y by x (the 3 highest of 5)", ["a", "c", "e"])
    chosen = marks(chart, Bars)[-1]
    assert (chosen.colour, list(chosen.x), list(chosen.y)) == (Colour.ORANGE, [2], [5])


def test_long_names_go_above_their_bars_and_leave_them_the_width():
    names = ["Department of Obstetrics and Gynaecology, yes", "ICU"]
    chart = bar_chart(names, {"y": [4, 1], "z": [2, 3]}, "x", wide=True)
    svg, layout = drawing(chart)
    assert not chart.wide
    assert layout.y.end - layout.y.start > 0.8 * layout.width
    lines = [float(each.get("y")) for each in svg.iter("text") if each.text in names]
    paths = [p.get("d") for p in svg.iter("path") if p.get("style").startswith("fill:var")][:2]
    corners = np.array(" ".join(paths).replace("M", " ").replace("z", " ").split(), float)
    first, second = corners[1::2].reshape(2, 2, 4).transpose(1, 0, 2)
    assert lines[0] < first.min() < first.max() < lines[1] - 12 < lines[1] < second.min()


def test_the_description_names_the_highest_bar_with_its_series_and_ties():
    chart = bar_chart(["no", "yes"], {"A": [1, 2], "B": [3, 44]}, "readmit", "Rows")
    assert chart.description.endswith("by readmit. The highest bar is “yes” for “B”, at 44.")
    assert "bars are “a” and 1 more, at 2." in bar_chart("abc", {"y": [2, 1, 2]}, "x").description


def test_an_undefined_bar_says_so_and_a_reference_spans_the_chart():
    chart = bar_chart("ab", {"y": [None, Fraction(1, 4)]}, "x")
    assert marks(chart, Label)[0].texts == ["undefined", "0.25"]
    chart = bar_chart("ab", {"y": [1, 3]}, "x", reference=("Needed", 2))
    (line,) = marks(chart, Line)
    assert (line.x, list(line.y), line.label) == (chart.x_range, [2, 2], "Needed")


def test_a_range_of_bars_is_drawn_whole_on_a_numbered_axis():
    chart = bar_chart(range(1, 101), {"y": np.ones(100)}, "i")
    assert (list(marks(chart, Bars)[0].x), chart.categories) == (pytest.approx(range(1, 101)), [])


def test_a_shade_has_the_area_of_its_event():
    chart = density_chart(Normal(), [Shade(Region.where(">", 1), "Event")])
    area = marks(chart, Area)[-1]
    assert integrate.trapezoid(area.y, area.x) == pytest.approx(stats.norm.sf(1), rel=0.002)


def test_shaded_bars_hold_the_mass_of_their_event():
    chart = density_chart(Binomial(10, 0.3), [Shade(Region.where("<", 3), "Event")])
    assert sum(marks(chart, Bars)[0].y) == pytest.approx(stats.binom.cdf(2, 10, 0.3))


def test_every_curve_is_in_view_and_in_the_table():
    chart = density_chart({"A": Normal(), "B": Normal(5, 1), "C": Normal(-5, 2)})
    x, *columns = np.array(chart.data.rows, float).T
    assert x[0] < -9 < 8 < x[-1]
    assert np.allclose(columns, stats.norm.pdf(x, [[0], [5], [-5]], [[1], [1], [2]]))


def test_a_far_tail_is_off_the_chart_and_has_a_close_up():
    shades = [Shade(Region.where(">", 30), "Event")]
    assert off_chart(density_chart(Normal(), shades), shades, [0, -40, math.inf]) == [-40, 30]
    low, high = tail_chart(Normal(), shades).x_range
    assert 29 < low < 30 < high < 31


def test_a_histogram_counts_as_numpy_does_and_has_area_one():
    sample = np.random.default_rng(1).normal(size=500)
    chart = histogram_chart(sample, curves={"A": Normal(), "B": None, "C": Normal(1, 1)})
    low, high, counts, heights = np.array(chart.data.rows).T
    assert list(counts) == list(np.histogram(sample, [*low, high[-1]])[0])
    assert heights @ (high - low) == pytest.approx(1)
    assert [line.label for line in marks(chart, Line)] == ["A", "C"]


def test_a_line_may_stop_early_or_have_a_gap():
    chart = line_chart([1, 2, 3], {"a": [5, None, 7], "b": [4]}, "k", "Score")
    assert chart.data.rows == [(1, 5, 4), (2, None, ""), (3, 7, "")]
    first, second = marks(chart, Line)
    assert (np.isnan(first.y).tolist(), list(second.x)) == ([False, True, False], [1])


def test_a_density_keeps_its_outlier_and_accounts_for_every_row():
    x, y = np.random.default_rng(2).normal(size=(2, 5000))
    x[77], y[77] = 1, 9
    chart = scatter_chart(x, y, "x", "y")
    assert chart.title == "y against x (5,000 rows)"
    assert [1, 9, 1] in chart.data.rows
    counts = [row[2] for row in chart.data.rows]
    assert sum(counts) == 5000
    key = [mark.label for mark in chart.marks if mark.label]
    assert key[0] == "1 row"
    assert key[-1].endswith(f"{max(counts)} rows")


def test_points_that_coincide_are_larger_and_have_a_key():
    chart = scatter_chart([1, 1, 1, 2], [5, 5, 5, 7], "x", "y")
    assert chart.data.rows == [[1, 5, 3], [2, 7, 1]]
    one, three = (mark for mark in chart.marks if mark.label)
    assert (one.label, three.label) == ("1 row", "3 rows")
    assert three.radius > one.radius


def test_whole_numbers_make_no_stripes_in_a_density():
    x, y = np.mgrid[:62, :40].reshape(2, -1)
    assert {row[2] for row in scatter_chart(x, y, "x", "y").data.rows} == {4}


def test_a_few_crowded_places_are_told_apart_by_their_shades():
    x = np.repeat([1, 2, 3], [2000, 9000, 20_000])
    chart = scatter_chart(x, x, "x", "y")
    assert [mark.label for mark in chart.marks if mark.label] == [
        "2,000 rows",
        "9,000",
        "20,000 rows",
    ]
    assert np.allclose(chart.data.rows, [[1, 1, 2000], [2, 2, 9000], [3, 3, 20_000]])
