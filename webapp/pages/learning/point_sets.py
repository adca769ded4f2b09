"""What the lessons on points share: typed, clicked or stored rows, and their scatter chart."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from mathcore.columns import Role, Rows
from mathcore.errors import InputError
from mathcore.learning.points import Indices, as_points, headings
from mathcore.numerics.arrays import Floats
from mathcore.reading import read_cases
from mathcore.reading.points import MAX_POINTS, PointList
from mathcore.worked import Calculation, Notice
from webapp.charts import Chart, Colour, Line, Mark, Points, segments
from webapp.charts.lines import line_chart
from webapp.charts.marks import Range
from webapp.datasets.tallied import shares_of
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Field, Inputs

MAX_COLUMNS = 50
MAX_CELLS = 2_000_000
COLUMNS = Role("columns", "Columns", most=MAX_COLUMNS)


class PointSet(NamedTuple):
    """Points, whether typed or a table's rows."""

    points: Floats
    names: Sequence[str]  # of the columns
    numbers: Indices  # of the rows, from 1
    units: Mapping[str, str] = {}
    shares: Floats | None = None

    @classmethod
    def typed(cls, found: PointList) -> "PointSet":
        points = as_points(np.array(found.rows), "points")
        if points.shape[1] > MAX_COLUMNS:
            raise InputError("points", f"A point can have at most {MAX_COLUMNS} numbers.")
        is_named = found.columns and len(set(filter(None, found.columns))) == points.shape[1]
        unnamed = "xyz"[: points.shape[1]] if points.shape[1] < 4 else headings((), points)
        names = tuple(found.columns if is_named else unnamed)
        return cls(points, names, np.arange(len(points)) + 1)

    def further(self, text: str, field: str) -> Calculation[Floats]:
        """More points, typed in these columns."""
        units = {name: self.units.get(name, "") for name in self.names}
        cases = read_cases(text, self.names, units, field, MAX_POINTS * 10)
        yield from map(Notice, cases.notices)
        return as_points(np.array([list(case.values()) for case in cases.rows]), field)


def data_input(
    roles: Sequence[Role], typed: Sequence[Field], *resets: str, shares: bool = False
) -> DataInput:
    hint = f"Up to 200,000 rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} numbers."
    return DataInput(roles, typed, hint=hint, max_rows=200_000, resets=resets, takes_shares=shares)


def from_table(data: DataInput, inputs: Inputs) -> Calculation[tuple[PointSet, Rows]]:
    """The rows that have a number in all the chosen columns. They need not have a class."""
    table, picks = inputs["table"], (yield from data.choose(inputs))
    names, labels = picks["columns"], picks.get("class", ())
    if len(names) * table.rows > MAX_CELLS:
        raise InputError("columns", f"This page takes {MAX_CELLS:,} numbers. Tick fewer columns.")
    rows = yield from table.complete_rows(names, labels, "columns", may_lack=labels)
    units = {name: table.column(name).unit for name in names}
    points, shares = as_points(rows.matrix(), "table"), shares_of(table, rows.places)
    return PointSet(points, names, rows.numbers, units, shares), rows


def required(inputs: Inputs, field: str) -> Any:
    """What was typed in a field that is needed because there is no table."""
    if inputs[field] is None:
        raise InputError(field, "This is empty. Fill it in, or choose a table.")
    return inputs[field]


def blobs(seed: int, each: int, *groups: tuple[float, float, float, str]) -> str:
    """Simulated points as text, from each group's x, y, standard deviation and class."""
    chance = np.random.default_rng(seed)
    return "\n".join(
        f"{x:.1f} {y:.1f} {name}".strip()
        for *centre, spread, name in groups
        for x, y in chance.normal(centre, spread, (each, 2))
    )


def xy(points: Floats) -> tuple[Floats, Floats]:
    """The first two columns. A single column lies along y = 0."""
    return points[:, 0], points[:, 1] if points.shape[1] > 1 else np.zeros(len(points))


def window(points: Floats, others: Floats, may_scale: bool = True) -> tuple[Range, Range]:
    """Ranges with room to click beyond the points; to scale, unless they make a thin strip."""
    ends = np.array([(each.min(), each.max()) for each in xy(np.vstack([points, others]))])
    spans = np.ptp(xy(points), axis=1)
    middles, halves = ends.mean(axis=1), np.diff(ends)[:, 0] * 0.6
    halves = np.maximum(np.where(halves, halves, halves.max() or 1), np.abs(middles) * 1e-12)
    if may_scale and spans.max() <= 4 * spans.min():
        halves = max(halves[0] / 1.6, halves[1]) * np.array([1.6, 1])
    low, high = (middles - halves).tolist(), (middles + halves).tolist()
    return (low[0], high[0]), (low[1], high[1])


def grouped(points: Floats, codes: Indices, labels: Sequence[str]) -> list[Mark]:
    """A colour for each group. When the colours run out they repeat, hollow."""
    radius = 4 if len(points) < 150 else 2.2
    return [
        Points(
            *xy(points[codes == code]),
            colour=Colour.series(code),
            label=label if len(labels) <= 12 else "",
            hollow=code % 12 >= 6,
            radius=radius,
        )
        for code, label in enumerate(labels)
    ]


def spokes(hub: Floats, points: Floats, **style: Any) -> Line:
    return Line(*segments(*xy(hub[None]), *xy(points)), width=1, **style)


def scatter(names: Sequence[str], ranges: tuple[Range, Range], title: str, **rest: Any) -> Chart:
    return Chart(
        title=title + (f" (the first 2 of {len(names)} columns)" if len(names) > 2 else ""),
        x_label=names[0],
        y_label=names[1] if len(names) > 1 else "",
        x_range=ranges[0],
        y_range=ranges[1],
        **rest,
    )


def by_k(measure: str, scores: Sequence[float | None], k: int, *over: Mark, **rest: Any) -> Chart:
    """The scores for k = 1, 2, 3… that are defined, with the reader's own picked out."""
    defined = {n: score for n, score in enumerate(scores, 1) if score is not None}
    x, y = ([k], [defined[k]]) if k in defined else ([], [])
    yours = Points(x, y, colour=Colour.ORANGE, radius=5, label="Your k")
    return line_chart([*defined], {measure: [*defined.values()]}, "k", over=[*over, yours], **rest)
