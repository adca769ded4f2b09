from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from webapp.charts import Arrow, Polygons
from webapp.charts.diagram import Box, Edge, diagram

KEYS = st.integers(0, 7)
TEXTS = st.sampled_from(["", "p", "a label that is long enough to be wrapped"])


@settings(max_examples=40)
@given(st.lists(st.builds(Edge, KEYS, KEYS, TEXTS), max_size=14))
def test_any_graph_fits_with_no_box_overlapped_or_crossed(edges):
    boxes = {key: Box([f"box {key}", "wide " * key]) for key in range(8)}
    chart = diagram(boxes, edges, name="d", title="", description="")
    shapes = [mark for mark in chart.marks if isinstance(mark, Polygons)]
    spans = [(min(each.x), max(each.x), min(each.y), max(each.y)) for each in shapes]
    assert len(spans) == len(boxes)
    for a, b in combinations(spans, 2):
        assert a[1] < b[0] or b[1] < a[0] or a[3] < b[2] or b[3] < a[2]
    for mark in chart.marks:
        x, y = np.asarray(mark.x, float), np.asarray(mark.y, float)
        assert not ((x < chart.x_range[0]) | (x > chart.x_range[1]) | (y < chart.y_range[0])).any()
        for left, right, low, high in spans if isinstance(mark, Arrow) else ():
            assert not ((left + 1 < x) & (x < right - 1) & (low + 1 < y) & (y < high - 1)).any()
