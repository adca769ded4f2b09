"""Bar charts of a few named things."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from mathcore.worked import Table
from webapp.charts import Bars, Chart, Colour, Mark

MOST_BARS = 8


def bar_chart(
    names: Sequence[Any],
    series: Mapping[str, Sequence[Any]],
    *,
    name: str,
    title: str,
    description: str,
    x_label: str,
    y_label: str,
    over: Sequence[Mark] = (),
) -> Chart:
    """Series side by side. Of many names, it draws those that the last series puts highest."""
    heights = np.array(list(series.values()), float)
    drawn = np.sort(np.argsort(-heights[-1], kind="stable")[:MOST_BARS])
    colours = [Colour.series(number) for number in reversed(range(len(series)))]
    marks = Bars.side_by_side(
        range(len(drawn)), dict(zip(series, heights[:, drawn], strict=True)), colours
    )
    return Chart(
        name=name,
        title=title + f" (the top {MOST_BARS})" * (len(names) > MOST_BARS),
        description=description,
        data=Table([x_label, *series], list(zip(names, *series.values(), strict=True))),
        marks=[*marks, *over],
        categories=[str(names[place]) for place in drawn],
        x_label=x_label,
        y_label=y_label,
    )
