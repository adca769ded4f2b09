"""Clouds of points. Where rows fall together, a key says how many there are."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from mathcore.errors import counted
from mathcore.numerics.arrays import Array
from mathcore.numerics.thinning import Crowds, crowds
from webapp.charts.marks import Colour, Mark, Points, Polygons, Range

MOST_POINTS = 1000
Namer: TypeAlias = Callable[[list[int]], Sequence[str]]  # of rows, given their indices
_GRID = (48, 32)
_FEW_PLACES = 150
# The least count of each shade, for up to so many rows.
_SHADES = {
    2e4: (1, 2, 5, 10, 30, 100),
    2e5: (1, 2, 10, 30, 100, 500),
    5e6: (1, 2, 10, 100, 1000, 5000),
    np.inf: (1, 2, 100, 1000, 10_000, 100_000),
}
_OPACITIES = 0.6, 0.2, 0.38, 0.58, 0.8, 1.0  # the first is that of a row by itself
_RADII = 1, 1.45, 1.9, 2.35, 2.8, 3.25


class Cloud(NamedTuple):
    x: Array  # where rows gather
    y: Array
    found: Crowds
    shades: Array
    edges: Sequence[Array]  # of the grid, if it is a density
    radius: float

    @property
    def marks(self) -> list[Mark]:
        """The largest come first, so that they hide nothing."""
        groups, pairs = self.found.groups, zip(self.shades, self.found.groups, strict=True)
        return [
            self.mark(shade, Colour.series(group), (self.shades == shade) & (groups == group))
            for shade, group in sorted(set(pairs), key=lambda pair: (-pair[0], pair[1]))
        ]

    @property
    def key(self) -> list[Mark]:
        return key_of([self])

    def mark(self, shade: int, colour: Colour, at: Array, label: str = "") -> Mark:
        if self.edges and shade:
            corners = _runs(self.found.cells[at], self.edges)
            return Polygons(*corners, colour=colour, opacity=_OPACITIES[shade], label=label)
        radius, opacity = self.radius * _RADII[shade], 0.6 if len(self.x) > 60 or shade else 1
        x, y = self.x[at], self.y[at]
        return Points(x, y, radius=min(radius, 9), colour=colour, opacity=opacity, label=label)

    @property
    def _named_places(self) -> Array:
        return np.flatnonzero((self.found.counts == 1) | (not self.edges))

    @property
    def named_rows(self) -> list[int]:
        return [*self.found.rows[self._named_places].tolist()]

    def named(self, names: Namer) -> list[tuple[float, float, str]]:
        """For `Chart.named`. A cell of a density gives its count, unless it has one row."""
        counts = self.found.counts.tolist()
        texts = [counted(count, "row") for count in counts]
        for at, name in zip(self._named_places.tolist(), names(self.named_rows), strict=True):
            texts[at] = name + f" ({counts[at]:,} here)" * (counts[at] > 1)
        return list(zip(self.x.tolist(), self.y.tolist(), texts, strict=True))


def numbered(numbers: Array) -> Namer:
    """Calls each point by the number of its row."""
    return lambda places: [f"Row {number:,}" for number in numbers[places].tolist()]


def with_values(names: Namer, columns: Mapping[str, Array]) -> Namer:
    """Adds to the name of each point its values in these columns, of numbers or dates."""

    def texts(name: str, values: Array) -> list[str]:
        if values.dtype.kind == "M":
            return [f"{name}: {each}" for each in np.datetime_as_string(values, "auto")]
        return [f"{name}: {each:z.10g}" for each in values.tolist()]

    def fuller(places: list[int]) -> list[str]:
        parts = (texts(name, values[places]) for name, values in columns.items())
        return list(map(" · ".join, zip(names(places), *parts, strict=True)))

    return fuller


def key_of(clouds: Sequence[Cloud]) -> list[Mark]:
    """Entries for the legend of clouds that are drawn alike; none if every dot is one row."""
    shades = np.concatenate([each.shades for each in clouds])
    counts = np.concatenate([each.found.counts for each in clouds])
    groups = np.unique(np.concatenate([each.found.groups for each in clouds]))
    colour = Colour.series(groups[0]) if len(groups) == 1 else Colour.MUTED
    key: list[Mark] = []
    for shade in np.unique(shades).tolist() if shades.any() else ():
        least, most = (int(end(counts[shades == shade])) for end in (np.min, np.max))
        label = f"{least:,}" + f"–{most:,}" * (most > least)
        label += (" row" + "s" * (most > 1)) * (not key or shade == int(shades.max()))
        key.append(clouds[0].mark(shade, colour, shades[:0], label))
    return key


def cloud(
    x: Array,
    y: Array,
    groups: Array | None = None,
    weights: Array | None = None,
    *,
    dense: bool | None = None,
    log: Sequence[bool] = (False, False),
    spans: Sequence[Range] = (),
    total: int = 0,
    grid: Sequence[int] = _GRID,
    radius: float = 0,
) -> Cloud:
    """Dots, larger where rows coincide; or, of many rows, a grid of shaded cells.

    Args:
        x: The numbers across. A row that is not finite here or in `y` has no place.
        y: The numbers up.
        groups: Each row's number in `Colour.series`. A cell takes that of most of its rows.
        weights: How many rows each point stands for.
        dense: Whether to draw the grid; by default, past `MOST_POINTS`.
        log: Whether each axis is logarithmic.
        spans: What the grid covers across and up, for clouds that are to be compared.
        total: The rows of all those clouds, which settles what each shade means.
        grid: The number of cells across and up.
        radius: That of a dot for one row.
    """
    groups = np.zeros(len(x), np.intp) if groups is None else groups
    kept = np.flatnonzero(np.isfinite(x) & np.isfinite(y))
    if len(kept) < len(x):
        x, y, groups = x[kept], y[kept], groups[kept]
        weights = None if weights is None else weights[kept]
    dense = len(x) > MOST_POINTS if dense is None else dense
    if not dense:
        found = crowds(x, y, groups, weights)
        across, up, edges = x[found.rows], y[found.rows], []
    else:
        along = [np.log(v) if is_log else v for v, is_log in zip((x, y), log, strict=True)]
        spans = spans or [(v.min(), v.max()) for v in (x, y)]
        edges = list(map(_edges, along, spans, log, grid))
        found = crowds(along[0], along[1], groups, weights, edges)
        edges = [np.exp(each) if is_log else each for each, is_log in zip(edges, log, strict=True)]
        across, up = (
            np.where(found.counts == 1, values[found.rows], ends[at] / 2 + ends[at + 1] / 2)
            for values, ends, at in zip((x, y), edges, found.cells.T, strict=True)
        )
    shades = np.digitize(found.counts, _least_counts(found.counts, total)) - 1
    radius = radius or (1.6 if dense else 3.5 if len(x) <= 60 else 2.5 if len(x) <= 600 else 1.8)
    return Cloud(across, up, found._replace(rows=kept[found.rows]), shades, edges, radius)


def _least_counts(counts: Array, total: int) -> Sequence[float]:
    """Of each shade. A few crowded places are shaded in proportion, or all would be darkest."""
    if not total and len(counts) <= _FEW_PLACES and (most := counts.max(initial=0)) >= 20:
        return 1, 2, 0.15 * most, 0.35 * most, 0.6 * most, 0.8 * most
    return next(each for rows, each in _SHADES.items() if (total or counts.sum()) <= rows)


def _edges(values: Array, span: Range, log: bool, cells: int) -> Array:
    """The least and greatest values stand in the middle of their cells."""
    low, high = np.log(span) if log else span
    gaps = np.diff(np.unique(values[:: len(values) // 2000 | 1]))
    if len(gaps) and high - low < 8 * cells * (step := gaps.min()):
        # Values on a lattice would make stripes, unless each cell takes equally many of them.
        places = round((high - low) / step) + 1
        each = -(-places // cells)
        if 3 * places <= cells:  # so few have a gap between them, to show that they are ties
            step, places = step / 3, 3 * places - 2
        if np.allclose(gaps / step, np.rint(gaps / step)):
            return np.asarray(low + step * (each * np.arange(-(-places // each) + 1) - 0.5))
    half = (high / cells - low / cells) / 2 or max(abs(low), 1) / 10
    return np.linspace(low - half, high + half, (cells if high > low else 1) + 1)


def _runs(cells: Array, edges: Sequence[Array]) -> tuple[Array, Array]:
    """The corners of a rectangle for each run of neighbours in a row of the grid."""
    column, row = cells.T
    breaks = (np.diff(column) != 1) | (np.diff(row) != 0)
    starts, ends = np.r_[True, breaks][: len(row)], np.r_[breaks, True][: len(row)]
    left, right = edges[0][column[starts]], edges[0][column[ends] + 1]
    low, high = edges[1][row[starts]], edges[1][row[starts] + 1]
    return np.column_stack([left, left, right, right]), np.column_stack([low, high, high, low])
