"""Bar charts of counts, shares and scores."""

from collections.abc import Mapping, Sequence
from fractions import Fraction

import numpy as np

from mathcore.formatting.numbers import round_number
from mathcore.tables import Counts
from mathcore.tables.categories import label
from mathcore.worked import Table
from webapp.charts import Bars, Chart, Colour, Label

MAX_BARS = 24
_MOST_LABELLED_BARS = 8
_MOST_NARROW_GROUPS = 4


def decimal(share: Fraction | None) -> float | None:
    """Decimals are easier than fractions to compare down a column."""
    return None if share is None else float(share)


def bar_chart(
    name: str,
    title: str,
    bars: Sequence[tuple[str, float | None]],
    axes: tuple[str, str],
    wide: bool = False,
) -> Chart:
    """One bar for each label. An undefined height has no bar."""
    if len(bars) > MAX_BARS:
        title, bars = f"{title} (the first {MAX_BARS})", bars[:MAX_BARS]
    places, heights = range(len(bars)), [height or 0 for _, height in bars]
    texts = ["undefined" if height is None else str(round_number(height, 3)) for _, height in bars]
    labels = [Label(places, heights, texts=texts)] if len(bars) <= _MOST_LABELLED_BARS else []
    return Chart(
        name=name,
        title=title,
        description=f"A bar chart: {axes[1]} against {axes[0]}.",
        data=Table(axes, bars),
        marks=[Bars(places, heights, width=0.62), *labels],
        x_label=axes[0],
        y_label=axes[1],
        x_range=(-0.6, max(len(bars), 1) - 0.4),
        y_range=(
            min([0, *heights]) * 1.15,
            max([0, *heights]) * 1.15 or -min([0, *heights]) / 8 or 1,
        ),
        categories=[text for text, _ in bars],
        wide=wide,
    )


def counts_chart(counts: Counts, name: str, title: str, wide: bool = False) -> Chart:
    listed = counts.listed(MAX_BARS)
    if counts.groups > len(listed):
        title = f"{title} (the {len(listed)} commonest)"
    bars = [(label(key), decimal(counts.share(n))) for key, n in listed.items()]
    names = ", ".join(column.name for column in counts.columns)
    return bar_chart(name, title, bars, (names, "Probability"), wide)


def grouped_bars(
    name: str,
    title: str,
    groups: Sequence[str],
    series: Mapping[str, Sequence[float]],
    axes: tuple[str, str],
    data: Table,
) -> Chart:
    """A colour for each series, with its heights in the order of the groups."""
    width, places = 0.76 / len(series), np.arange(len(groups))
    return Chart(
        name=name,
        title=title,
        description=f"Groups of bars: {axes[1]} against {axes[0]}, for {'; '.join(series)}.",
        data=data,
        marks=[
            Bars(
                places + (index - (len(series) - 1) / 2) * width,
                heights,
                width=width * 0.92,
                colour=Colour.series(index),
                label=text,
            )
            for index, (text, heights) in enumerate(series.items())
        ],
        x_label=axes[0],
        y_label=axes[1],
        x_range=(-0.6, len(places) - 0.4),
        categories=groups,
        wide=len(places) > _MOST_NARROW_GROUPS,
    )
