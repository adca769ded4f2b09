"""Histograms: of data in bins, and of a sample under the densities that it should follow."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore.descriptive.histograms import Histogram, histogram, sample_range
from mathcore.distributions import Distribution
from mathcore.errors import counted
from mathcore.events import plot_range
from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.text import plain_text
from mathcore.numerics.arrays import Array
from mathcore.worked import Table, Value
from webapp.charts.density import Curve
from webapp.charts.layout import tick_values
from webapp.charts.marks import Bars, Chart, Colour, Mark, Polygons, Range


def histogram_chart(
    sample: Array,
    x_label: str = "x",
    *,
    curves: Mapping[str, Distribution | None] = {},
    spacing: float = 0,
    span: Range | None = None,
    times: Array | None = None,
    **overrides: Any,
) -> Chart:
    """Bars whose areas are the shares of a sample that fall in each bin.

    Args:
        sample: The values.
        x_label: What they are.
        curves: Distributions to draw over the bars, by their labels. None is left out.
        spacing: Where values can only be multiples of one number, that number.
        span: What the bins cover; by default, all but the stragglers of a heavy tail.
        times: How often each value occurs, if not once.
        overrides: Any other field of `Chart`, such as `name` or `title`.

    >>> [int(row[2]) for row in histogram_chart(np.array([1, 2, 2, 3]), spacing=1).data.rows]
    [1, 2, 1]
    """
    edges, counts, heights = histogram(sample, span or sample_range(sample, times), spacing, times)
    n = len(sample) if times is None else int(times.sum())
    x_range = plot_range.with_margin((edges[0], edges[-1]), (), discrete=False)
    centres, widths = edges[:-1] + np.diff(edges) / 2, np.diff(edges) * 0.92
    bars = Bars(centres, heights, widths, colour=Colour.SKY, label="Sample", opacity=0.75)
    marks: list[Mark] = [bars]
    top = tallest = heights.max()
    for number, (label, distribution) in enumerate(curves.items()):
        if distribution:
            colour = Colour.series(number) if number else Colour.INK
            curve = Curve(distribution, x_range, colour, label)
            marks.append(curve.outline())
            top = max(top, min(curve.top, 2 * tallest))
    outside = n - int(counts.sum())
    beyond = f" {outside} of them lie beyond the chart." if outside else ""
    rows = list(zip(edges[:-1], edges[1:], counts, heights, strict=True))
    chart = Chart(
        name="histogram",
        title="Histogram of the sample",
        description=f"{n} values in bins. A bar’s area is its share of them.{beyond}",
        data=Table(["From", "To", "Count", "Height"], rows),
        marks=marks,
        x_label=x_label,
        y_label="Density",
        x_range=x_range,
        y_range=(0, 1.06 * (top or 1)),
        whole_x=spacing == 1,
    )
    return replace(chart, **overrides)


def binned_chart(
    bins: Histogram,
    x_label: str,
    *,
    over: Sequence[Mark] = (),
    upper: bool = False,
    **overrides: Any,
) -> Chart:
    """A bar for each bin, even an empty one. Stragglers have a bar apart, in another colour.

    Heights are counts, or if the bins differ in width, counts for each unit of width. With `upper`,
    a bin holds its upper edge in place of its lower.
    """
    edges = np.array(bins.edges, float)
    noun = "Frequency"
    if bins.counts.dtype.kind == "f":
        total = bins.counts.sum() + bins.below + bins.above
        noun = "Share" if np.isclose(total, [1, 100], 0.005).any() else "Weight"
    heights = bins.counts if bins.is_even else bins.counts / np.diff(edges)
    at = np.log(edges) if bins.log else edges
    width, gap = np.diff(at).mean(), np.diff(at).min() * 0.03

    def bars(starts: Any, ends: Any, tops: Any, **style: Any) -> Polygons:
        left, right, floor = starts + gap, ends - gap, np.zeros(np.shape(tops))
        across = np.column_stack([left, left, right, right])
        up = np.column_stack([floor, tops, tops, floor])
        return Polygons(np.exp(across) if bins.log else across, up, **style)

    visible = np.where(heights, heights.clip(heights.max() / 200), 0)
    marks: list[Mark] = [bars(at[:-1], at[1:], visible, colour=Colour.SKY)]
    rows: list[Sequence[Any]] = [*zip(bins.edges[:-1], bins.edges[1:], bins.counts, strict=True)]
    top = int(heights.argmax())
    held = "upper edge and not its lower" if upper else "lower edge and not its upper"
    text = f"{counted(len(heights), 'bin')}, each with its {held}. "
    ends = items_apart([*edges[top : top + 2], edges[0], edges[-1]], 6)
    left, right, low, high = map(_short, ends)
    text += f"The tallest bar is from {left} to {right}."
    first = "0 or less" if bins.log else f"{low} or less" if upper else f"Below {low}"
    last = f"Above {high}" if upper else f"{high} or more"
    apart: dict[float, str] = {}
    for count, start, label, colour, row in (
        (bins.below, at[0] - 1.5 * width, first, Colour.PINK, 0),
        (bins.above, at[-1] + width / 2, last, Colour.ORANGE, len(at)),
    ):
        if count:
            label = f"{label}: {_short(count)}"
            shown = max(count, heights.max() / 100)  # or one in a million would not be seen
            marks.append(bars(start, start + width, shown, colour=colour, label=label))
            rows.insert(row, (bins.edges[-1], "", count) if row else ("", bins.edges[0], count))
            apart[start + width / 2] = (
                (f"> {high}" if upper else f"≥ {high}") if row else f"{'≤' if upper else '<'} {low}"
            )
            text += f" A bar apart holds the stragglers ({label.lower()})."
    chart = Chart(
        name="histogram",
        title=f"Histogram of {x_label}",
        description=text,
        data=Table([*(("Above", "Up to") if upper else ("From", "To under")), noun], rows),
        marks=[*marks, *over],
        x_label=x_label + " (log scale)" * bins.log,
        y_label=noun if bins.is_even else f"{noun} density",
        y_range=(0, 1.06 * max(heights.max(), bins.below, bins.above)),
        whole_y=bins.is_even and noun == "Frequency",
        whole_x=not bins.log and width >= 1,
        log_x=bins.log,
    )
    if apart and not bins.log:  # a bar apart is off the scale, so no tick may stand under it
        ticks = [float(each) for each in tick_values(edges[0], edges[-1], 4, chart.whole_x)]
        room = (edges[-1] - edges[0]) / 7
        clear = [tick for tick in ticks if all(abs(tick - place) > room for place in apart)]
        names = dict(sorted(({tick: _short(tick) for tick in clear} | apart).items()))
        chart = replace(chart, category_places=[*names], categories=[*names.values()])
    return replace(chart, **overrides)


def _short(number: Value) -> str:
    return plain_text(number, 6)
