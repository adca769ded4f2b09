"""Counts by two categories as parts of a whole: stacked bars, and mosaics."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from mathcore.numerics.arrays import Array
from mathcore.worked import Table
from webapp.charts.layout import LONG_NAME, NARROW, lay_out, text_width
from webapp.charts.marks import Chart, Colour, Mark, Polygons

_GAP = 0.012  # between the bands of a mosaic, whose counts take up 1


def stacked_chart(
    counts: Array, labels: Sequence[Sequence[str]], names: Sequence[str], mosaic: bool = False
) -> Chart:
    """A bar for each row of `counts`, with a part for each column.

    In a mosaic every bar is equally long, and as thick as its share of all the counts.
    """
    (bars, parts), totals = labels, counts.sum(1)
    tops = counts.cumsum(1) * (100 / np.where(totals, totals, 1)[:, np.newaxis] if mosaic else 1)
    floors = np.column_stack([np.zeros(len(bars)), tops[:, :-1]])
    are_long = max(map(text_width, bars)) > LONG_NAME
    x, half = np.arange(len(bars)) * 1.0, np.full(len(bars), 0.2 if are_long else 0.4)
    if mosaic:
        half = totals / totals.sum() / 2
        x = (2 * half + _GAP).cumsum() - half - _GAP
    across = np.column_stack([x - half, x - half, x + half, x + half])
    marks: list[Mark] = [
        Polygons(
            across, np.column_stack([low, high, high, low]), colour=Colour.series(k), label=part
        )
        for k, (part, low, high) in enumerate(zip(parts, floors.T, tops.T, strict=True))
    ]
    text = f"A bar for each {names[0]}, with a colour for each {names[1]}."
    text += " Its thickness is its share of the rows, so each area stands for a count." * mosaic
    rows = [[bar, *row] for bar, row in zip(bars, counts.tolist(), strict=True)]
    chart = Chart(
        name="mosaic" if mosaic else "stacked",
        title=f"{names[1]} by {names[0]}",
        description=text,
        data=Table([names[0], *parts], rows),
        marks=marks,
        x_label=names[0],
        y_label=f"Per cent, by {names[1]}" if mosaic else f"Rows, by {names[1]}",
        x_range=(0, x[-1] + half[-1]) if mosaic else (-0.6, len(bars) - 0.4),
        y_range=(0, 100 if mosaic else 1.06 * tops.max()),
        whole_y=mosaic or counts.dtype.kind != "f",
        categories=bars,
    )
    if mosaic:
        # Beside a band, a name has the whole margin, however thin the band is.
        room = 2 * half * (NARROW - 80)
        is_flat = any(0 < each < text_width(bar) for bar, each in zip(bars, room, strict=True))
        shown = np.flatnonzero(totals).tolist()
        named, places = [bars[at] for at in shown], x[shown].tolist()
        return replace(chart, horizontal=is_flat, categories=named, category_places=places)
    return replace(
        chart, horizontal=[text for _, text in lay_out(chart).x.ticks] != list(bars) or are_long
    )
