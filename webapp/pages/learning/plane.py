"""What the lessons on points share: typed, clicked or stored rows, and their scatter chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from mathcore.columns import Role, Rows
from mathcore.errors import InputError
from mathcore.learning.points import Floats, Indices, as_points, headings
from mathcore.reading import read_cases
from mathcore.reading.points import MAX_POINTS, PointList
from mathcore.worked import Calculation, Notice
from webapp.charts import Chart, Colour, Line, Mark, Points
from webapp.charts.marks import Range
from webapp.datasets.dataset import Dataset
from webapp.lessons.data_input import DataInput
from webapp.lessons.fields import Field, Inputs

MAX_COLUMNS = 50
MAX_CELLS = 2_000_000
COLUMNS = Role("columns", "Columns", most=MAX_COLUMNS)


@dataclass(frozen=True)
class Cloud:
    """Points, whether typed or a table's rows."""

    points: Floats
    names: Sequence[str]  # of the columns
    numbers: Indices  # of the rows, from 1
    units: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def typed(cls, found: PointList) -> "Cloud":
        points = as_points(np.array(found.rows), "points")
        if points.shape[1] > MAX_COLUMNS:
            raise InputError("points", f"A point can have at most {MAX_COLUMNS} numbers.")
        is_named = found.columns and len(set(filter(None, found.columns))) == points.shape[1]
        unnamed = "xyz"[: points.shape[1]] if points.shape[1] < 4 else headings((), points)
        return cls(
            points, tuple(found.columns if is_named else unnamed), np.arange(len(points)) + 1
        )

    @classmethod
    def of(cls, table: Dataset, rows: Rows) -> "Cloud":
        units = {name: table.column(name).unit for name in rows.values}
        return cls(as_points(rows.matrix(), "table"), list(rows.values), rows.numbers, units)

    def further(self, text: str, field: str) -> Calculation[Floats]:
        """More points, typed in these columns."""
        units = {name: self.units.get(name, "") for name in self.names}
        cases = read_cases(text, self.names, units, field, MAX_POINTS * 10)
        yield from map(Notice, cases.notices)
        return as_points(np.array([list(case.values()) for case in cases.rows]), field)


def data_input(roles: Sequence[Role], typed: Sequence[Field], *resets: str) -> DataInput:
    hint = f"Up to 200,000 rows, {MAX_COLUMNS} columns and {MAX_CELLS:,} numbers."
    return DataInput(roles, typed, hint=hint, max_rows=200_000, resets=resets)


def table_rows(
    table: Dataset, names: Sequence[str], labels: Sequence[str] = ()
) -> Calculation[Rows]:
    """The rows that have all these numbers. They need not have the `labels`."""
    if len(names) * table.rows > MAX_CELLS:
        raise InputError("columns", f"This page takes {MAX_CELLS:,} numbers. Tick fewer columns.")
    return table.complete_rows(names, labels, "columns", may_lack=labels)


def given(inputs: Inputs, field: str) -> Any:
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


def flat(points: Floats) -> tuple[Floats, Floats]:
    """The first two columns. A single column lies along y = 0."""
    return points[:, 0], points[:, 1] if points.shape[1] > 1 else np.zeros(len(points))


def window(*groups: Floats, to_scale: bool) -> tuple[Range, Range]:
    """Ranges with room to click beyond the points. To scale, they have a chart's proportions."""
    ends = np.array([(each.min(), each.max()) for each in flat(np.concatenate(groups))])
    middles, halves = ends.mean(axis=1), np.diff(ends)[:, 0] * 0.6
    halves = np.maximum(np.where(halves, halves, halves.max() or 1), np.abs(middles) * 1e-12)
    if to_scale:
        halves = max(halves[0] / 1.6, halves[1]) * np.array([1.6, 1])
    low, high = (middles - halves).tolist(), (middles + halves).tolist()
    return (low[0], high[0]), (low[1], high[1])


def grouped(points: Floats, codes: Indices, labels: Sequence[str]) -> list[Mark]:
    """A colour for each group. When the colours run out they repeat, hollow."""
    radius = 4 if len(points) < 150 else 2.2
    return [
        Points(
            *flat(points[codes == code]),
            colour=Colour.series(code),
            label=label if len(labels) <= 12 else "",
            hollow=code % 12 >= 6,
            radius=radius,
        )
        for code, label in enumerate(labels)
    ]


def spokes(hub: Floats, points: Floats, **style: Any) -> Line:
    x, y = flat(np.vstack([hub, points]))
    x, y = (np.column_stack(np.broadcast_arrays(v[0], v[1:], np.nan)).ravel() for v in (x, y))
    return Line(x, y, width=1, **style)


def scatter(names: Sequence[str], ranges: tuple[Range, Range], title: str, **rest: Any) -> Chart:
    return Chart(
        title=title + (f" (the first 2 of {len(names)} columns)" if len(names) > 2 else ""),
        x_label=names[0],
        y_label=names[1] if len(names) > 1 else "",
        x_range=ranges[0],
        y_range=ranges[1],
        **rest,
    )
