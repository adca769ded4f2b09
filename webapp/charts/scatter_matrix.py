"""Every pair of some columns: a scatter plot below the diagonal, and its correlation above."""

from collections.abc import Mapping, Sequence

import numpy as np

from mathcore.formatting.neighbours import items_apart
from mathcore.formatting.text import plain_text
from mathcore.numerics.arrays import Array
from mathcore.worked import Table
from webapp.charts.clouds import Namer, cloud, key_of, with_values
from webapp.charts.layout import LINE_HEIGHT, NARROW, text_width, truncated
from webapp.charts.marks import Chart, Colour, Label, Line, Mark, segments

_MOST_POINTS = 4000  # in all the squares together
_GRID = 18, 18
_LEAST_SIDE, _MARGIN = 100, 7


def scatter_matrix(
    columns: Mapping[str, Array],
    correlations: Mapping[tuple[int, int], float | None],
    names: Namer,
    groups: Array | None = None,
    weights: Array | None = None,
    *,
    spans: Sequence[Array],
    log: Sequence[bool],
    legend: Sequence[Mark] = (),
) -> Chart:
    """`correlations` go by the places of two columns, and `spans` give each one's two ends."""
    titles, count = list(columns), len(columns)
    side = max(NARROW // count, _LEAST_SIDE)
    size, inner = side * count, side - 2 * _MARGIN
    along = []
    for values, span, is_log in zip(columns.values(), spans, log, strict=True):
        at, (low, high) = (np.log(values), np.log(span)) if is_log else (values, span)
        along.append(_MARGIN + inner * ((at - low) / (high - low) if high > low else 0 * at + 0.5))
    rules = np.arange(count + 1) * side
    frame = np.hstack([segments(rules, 0, rules, size), segments(0, rules, size, rules)])
    marks: list[Mark] = [Line(frame[0], frame[1], colour=Colour.GRID, width=1)]

    def write(column: int, row: int, lines: Sequence[str], colour: Colour, first: float) -> None:
        heights = size - (row + 0.5) * side - 10 - LINE_HEIGHT * (first + np.arange(len(lines)))
        texts = [truncated(line, side - 4) for line in lines]
        marks.append(Label([(column + 0.5) * side] * len(lines), heights, texts, colour=colour))

    for place, (title, span) in enumerate(zip(titles, spans, strict=True)):
        heading = _two_lines(title, side - 4)
        low, high = (plain_text(end, 4) for end in items_apart(span, 4))
        ends = f"{low} to", high
        write(place, place, heading, Colour.INK, -len(heading))
        write(place, place, [*ends, *["log scale"] * log[place]], Colour.MUTED, 0)
    dense, clouds = len(along[0]) * len(correlations) > _MOST_POINTS, []
    total = len(along[0]) if weights is None else int(weights.sum())
    for (across, up), r in correlations.items():
        left, floor = across * side, size - (up + 1) * side
        square = [(each + _MARGIN, each + side - _MARGIN) for each in (left, floor)]
        x, y = along[across] + left, along[up] + floor
        radius = 1.2 if dense else 1.7 if len(x) > 60 else 2.8
        clouds.append(
            cloud(
                x,
                y,
                groups,
                weights,
                dense=dense,
                spans=square,
                total=total,
                grid=_GRID,
                radius=radius,
            )
        )
        write(
            up, across, ["no r" if r is None else f"r = {r:z.2f}".replace("-", "−")], Colour.INK, 0
        )
    known = sorted({row for each in clouds for row in each.named_rows})
    called = dict(zip(known, names(known), strict=True))
    places = []
    for pair, each in zip(correlations, clouds, strict=True):
        shown = {titles[at]: columns[titles[at]] for at in pair}
        places += each.named(with_values(lambda rows: [called[row] for row in rows], shown))
    text = "Each square below the diagonal plots the column named beside it against the one named "
    text += "above it. The square opposite has their correlation."
    return Chart(
        name="matrix",
        title="Scatter matrix",
        description=text,
        data=Table(
            ["Across", "Up", "r"], [[titles[x], titles[y], r] for (x, y), r in correlations.items()]
        ),
        marks=[*marks, *(mark for each in clouds for mark in each.marks), *legend, *key_of(clouds)],
        x_range=(-1, size + 1),
        y_range=(-1, size + 1),
        named=places,
        wide=size > NARROW,
        bare=True,
        in_points=True,
    )


def _two_lines(title: str, width: float) -> list[str]:
    """Broken after a space or an underscore near its middle, if it is too wide for one."""
    breaks = [at + 1 for at, character in enumerate(title[:-1]) if character in " _"]
    if text_width(title) <= width or not breaks:
        return [title]
    at = min(breaks, key=lambda each: abs(2 * each - len(title)))
    return [title[:at], title[at:]]
