"""Box plots, one above another on a shared axis."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore.descriptive.description import Box
from mathcore.formatting.numbers import round_number
from mathcore.numerics.thinning import thinned
from mathcore.worked import Table
from webapp.charts.layout import LONG_NAME, text_width
from webapp.charts.marks import Arrow, Chart, Colour, Line, Mark, Points, Polygons, segments

_HEADINGS = "n", "Lower whisker", "Q1", "Median", "Q3", "Upper whisker", "Mean"
_MOST_DOTS = 80  # across the axis, for each box
_REACH = 6  # how far past the whiskers outliers may stretch the axis, in lengths of those
_FEW_OUTLIERS, _TAIL_REACH = 20, 1.5  # of more, the nearest are enough to show a long tail


def box_chart(
    boxes: Mapping[str, Box], y_label: str, x_label: str = "", log: bool = False, **overrides: Any
) -> Chart:
    """A box for each group. Outliers so far off that they would flatten the boxes are an arrow.

    Args:
        boxes: By the names of their groups. A lone one needs no name.
        y_label: What was measured.
        x_label: What the groups are.
        log: Whether the axis is logarithmic. It stays plain if a box reaches 0.
        overrides: Any other field of `Chart`, such as `name` or `title`.
    """
    names, x = list(boxes), np.arange(len(boxes))
    q1, median, q3 = np.array([box.quartiles for box in boxes.values()], float).T
    low, high = np.array([box.whiskers for box in boxes.values()], float).T
    log = log and all(min([*box.whiskers, *box.outliers[:1]]) > 0 for box in boxes.values())
    half = 0.17 if len(names) == 1 or max(map(text_width, names)) > LONG_NAME else 0.3
    across = np.column_stack([x - half, x - half, x + half, x + half])
    ends = np.r_[low, high]
    whiskers = np.hstack(
        [
            segments(np.r_[x, x], ends, np.r_[x, x], np.r_[q1, q3]),
            segments(np.r_[x, x] - half / 2, ends, np.r_[x, x] + half / 2, ends),
        ]
    )
    marks: list[Mark] = [
        Polygons(across, np.column_stack([q1, q3, q3, q1]), colour=Colour.SKY, opacity=0.7),
        Line(whiskers[0], whiskers[1], colour=Colour.MUTED, width=1.5),
        Line(*segments(x - half, median, x + half, median), colour=Colour.INK, width=2.5),
    ]
    has_tail = sum(len(box.outliers) for box in boxes.values()) > _FEW_OUTLIERS
    lengths = _TAIL_REACH if has_tail else _REACH
    reach = np.inf if log else lengths * (high.max() - low.min()) or np.inf
    near: list[tuple[int, float]] = []
    means, far = [], []
    for place, box in enumerate(boxes.values()):
        inside = (box.outliers >= low.min() - reach) & (box.outliers <= high.max() + reach)
        dots = box.outliers[inside]
        if len(dots) > _MOST_DOTS:
            dots = dots[thinned(np.log(dots) if log else dots, 0 * dots, _MOST_DOTS, 1)[0]]
        near += [(place, dot) for dot in dots.tolist()]
        far += [(place, dot) for dot in box.outliers[~inside].tolist()]
        means += [(place, box.mean)] * bool(low.min() - reach <= box.mean <= high.max() + reach)
    for dots_at, style in (
        (near, Points(0, 0, colour=Colour.ORANGE, label="Outlier", radius=3)),
        (means, Points(0, 0, colour=Colour.INK, label="Mean", hollow=True, radius=3)),
    ):
        if dots_at:
            marks.append(replace(style, x=[p for p, _ in dots_at], y=[y for _, y in dots_at]))
    text = "A box spans the quartiles, with a line at the median. "
    text += "Its whiskers reach the last values within 1.5 × IQR of it."
    if far:
        drawn = [*ends, *(y for _, y in near + means)]
        arrows = sorted({(place, dot > high.max()) for place, dot in far})
        for k, (place, is_high) in enumerate(arrows):
            edge, step = max(drawn) if is_high else min(drawn), np.ptp(drawn) * (is_high - 0.5)
            tips, label = [edge + step / 10, edge + step / 4], "Outliers far off" * (not k)
            marks.append(Arrow([place, place], tips, colour=Colour.ORANGE, label=label))
        furthest = max((dot for _, dot in far), key=lambda dot: abs(dot - median[0]))
        text += (
            f" An arrow stands for outliers beyond the axis, out to {round_number(furthest, 6)}."
        )
    rows = [
        [name, box.n, box.whiskers[0], *box.quartiles, box.whiskers[1], box.mean]
        for name, box in boxes.items()
    ]
    chart = Chart(
        name="box",
        title=f"Box plot of {y_label}" + f" by {x_label}" * bool(x_label),
        description=text,
        data=Table([x_label, *_HEADINGS], rows),
        marks=marks,
        x_label=x_label,
        y_label=y_label + " (log scale)" * log,
        x_range=(-0.6, len(names) - 0.4),
        categories=names,
        horizontal=True,
        log_y=log,
    )
    return replace(chart, **overrides)
