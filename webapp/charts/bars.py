"""Bar charts: upright or horizontal, of one series or of several side by side."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from mathcore.formatting.numbers import round_number
from mathcore.worked import Table
from webapp.charts.layout import LONG_NAME, lay_out, text_width
from webapp.charts.marks import Bars, Chart, Colour, Label, Line, Mark, coordinates

MOST_BARS = 24
_MOST_LABELLED = 8  # upright bars that have room for their values above them


def bar_chart(
    categories: Sequence[Any],
    series: Mapping[str, Any],
    x_label: str,
    y_label: str = "",
    *,
    title: str = "",
    colours: Sequence[Colour] = (),
    highlighted: Collection[Any] = (),
    reference: tuple[str, Any] | None = None,
    most: int = MOST_BARS,
    wide: bool = False,
    **overrides: Any,
) -> Chart:
    """A bar for each category in each series. Bars lie flat if names would not fit under them.

    Args:
        categories: Their names. A `range` gives a numbered axis instead, of any length.
        series: Each one's heights, by its name. A height of None is undefined, and has no bar.
        x_label: What the categories are.
        y_label: What the heights are; by default, the name of the first series.
        title: The caption.
        colours: One for each series.
        highlighted: The categories whose bars take a second colour.
        reference: The label and the height of a line across the bars.
        most: Of more categories, those that the last series puts highest are drawn.
        wide: Whether upright bars take the page's whole width.
        overrides: Any other field of `Chart`, such as `name` or `description`.

    >>> bar_chart(["no", "yes"], {"Rows": [5, 9]}, "Buys").description
    'A bar chart of Rows by Buys. The highest bar is “yes”, at 9.'
    """
    y_label = y_label or next(iter(series))
    title = title or f"{y_label} by {x_label}"
    heights = np.array([coordinates(each) for each in series.values()])
    names: list[str] = []
    if isinstance(categories, range):
        kept, x = list(range(len(categories))), np.array(categories)
    else:
        kept = np.sort(np.argsort(-heights[-1], kind="stable")[:most]).tolist()
        x, names = np.arange(len(kept)), [str(categories[index]) for index in kept]
        title += f" (the {most} highest of {len(categories):,})" * (len(categories) > most)

    drawn = np.nan_to_num(heights[:, kept])
    ends = (x[0] - 0.6, x[-1] + 0.6) if len(x) else (0, 1)
    are_long = any(text_width(name) > LONG_NAME for name in names)
    band = 0.4 if are_long else 0.8  # long names take a line above their bars
    width, marks = band / len(series), list[Mark]()
    for k, label in enumerate(series if len(series) > 1 else [""]):
        colour, shift = colours[k] if colours else Colour.series(k), (k + 0.5) * width - band / 2
        marks.append(Bars(x + shift, drawn[k], width * 0.94, colour=colour, label=label))
    if chosen := [place for place, index in enumerate(kept) if categories[index] in highlighted]:
        marks.append(Bars(x[chosen], drawn[0, chosen], width * 0.94, colour=Colour.ORANGE))
    if reference:
        level = coordinates([reference[1]] * 2)
        marks.append(Line(ends, level, colour=Colour.ORANGE, label=reference[0]))

    description = f"A bar chart of {y_label}" + f" by {x_label}" * bool(x_label) + "."
    if not np.isnan(shown := heights[:, kept]).all():
        (row, place), *ties = np.argwhere(shown == np.nanmax(shown))
        bar = f"“{categories[kept[place]]}”" + f" for “{list(series)[row]}”" * (len(series) > 1)
        bars = f"bars are {bar} and {len(ties):,} more" if ties else f"bar is {bar}"
        description += f" The highest {bars}, at {round_number(shown[row, place], 3)}."
    chart = Chart(
        name="bars",
        title=title,
        description=description,
        data=Table([x_label, *series], list(zip(categories, *series.values(), strict=True))),
        marks=marks,
        x_label=x_label,
        y_label=y_label,
        x_range=ends,
        whole_x=not names,
        traced=not names,
        categories=names,
        wide=wide,
    )
    if names and (are_long or [text for _, text in lay_out(chart).x.ticks] != names):
        chart = replace(chart, horizontal=True, wide=False)
    has_room = chart.horizontal or len(names) <= _MOST_LABELLED
    if names and has_room and len(series) == 1 and not reference:  # a line would cross them
        texts = ["undefined" if np.isnan(y) else str(round_number(y, 3)) for y in heights[0, kept]]
        chart = replace(chart, marks=[*marks, Label(x, drawn[0].clip(0), texts, colour=Colour.INK)])
    return replace(chart, **overrides)
