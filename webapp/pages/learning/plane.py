"""What the lessons on points share: typed, clicked or stored rows, and their scatter chart."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.grammar import parse_number
from mathcore.learning.points import Floats, Indices, checked
from mathcore.worked import Notice, Working
from webapp.charts import Chart, Colour, Line, Mark, Points
from webapp.charts.marks import Range
from webapp.fields import ChoicesField, Field, HiddenField, Inputs, Query, TextField
from webapp.stored.dataset import Dataset
from webapp.stored.field import TableField

MAX_TYPED = 500
MAX_COLUMNS = 50
MAX_CELLS = 2_000_000
UNKNOWN = "?"


@dataclass(frozen=True)
class Idle(HiddenField):
    """Carries the text of a field that the present source of data has no use for."""

    label: str = ""

    def read(self, query: Query) -> None:
        return None


@dataclass(frozen=True)
class PointsField(TextField):
    """Gives (x, y, class) for each line. The class is `UNKNOWN` where there is none."""

    classed: bool = False

    def parse(self, text: str) -> list[tuple[float, float, str]]:  # type: ignore[override]
        lines = [line for line in re.split(r"[;\r\n]", text) if line.strip()]
        if len(lines) > MAX_TYPED:
            raise InputError(self.name, f"Type at most {MAX_TYPED} points, or paste a table.")
        points = []
        for number, line in enumerate(lines, 1):
            words = re.findall(r"[^\s,()]+", line)
            try:
                if not 2 <= len(words) <= 2 + self.classed:
                    wanted = "x, y and a one-word class" if self.classed else "x and y"
                    raise InputError("", f"{quoted(line)} is not a point. Write {wanted}.")
                x, y = (float(parse_number(word, self.name)) for word in words[:2])
            except InputError as error:
                raise InputError(self.name, f"Point {number}: {error.message}") from None
            points.append((x, y, "".join(words[2:]) or UNKNOWN))
        return points


@dataclass(frozen=True)
class Rows:
    points: Floats
    names: Sequence[str]
    places: Indices  # among the rows that pass the table's filter, from 0
    numbers: Indices  # in the whole table, from 1


def table_field(*resets: str) -> TableField:
    return TableField(
        hint=f"A table takes the place of typed data. Up to 200,000 rows, "
        f"{MAX_COLUMNS} columns and {MAX_CELLS:,} numbers.",
        optional=True,
        max_rows=200_000,
        resets=["columns", *resets],
    )


def source_fields(
    typed: Sequence[Field],
    table: TableField,
    query: Query,
    hint: str = "With none ticked, every measurement is used.",
) -> list[Field]:
    """The fields for typed data, or the columns of the table that has been chosen instead."""
    if table.peek(query) is None:
        return [*typed, table, Idle("columns")]
    names = table.column_choices(query, "number")
    columns = ChoicesField("columns", "Columns", names, optional=True, hint=hint)
    return [*(Idle(each.name) for each in typed), table, columns]


def table_rows(inputs: Inputs, without: str = "") -> Working[Rows]:
    table: Dataset = inputs["table"]
    names = [name for name in inputs["columns"] or table.measurements() if name != without]
    if not names:
        raise InputError("table", "There is no column of numbers to use. Choose another table.")
    if len(names) > MAX_COLUMNS or len(names) * table.rows > MAX_CELLS:
        limits = f"{MAX_COLUMNS} columns and {MAX_CELLS:,} numbers"
        raise InputError("columns", f"This page takes up to {limits}. Tick fewer columns.")
    yield from map(Notice, table.notices([*names, without]))
    for name in () if inputs["columns"] else table.names("number"):
        if name != without and table.column(name).identifier:
            use = "is used for want of another" if name in names else "is left out unless ticked"
            yield Notice(f"The column {quoted(name)} seems only to number the rows. It {use}.")
    matrix = table.matrix(names, "columns")
    places = np.flatnonzero(~np.isnan(matrix).any(axis=1))
    if not places.size:
        raise InputError("columns", "No row has a number in all these columns. Tick fewer.")
    if lost := table.rows - len(places):
        yield Notice(f"{lost:,} of {table.rows:,} rows lack a number, and are left out.")
    return Rows(checked(matrix[places], "table", 2), names, places, table.row_numbers[places])


def given(inputs: Inputs, field: str) -> Any:
    """What was typed in a field that is needed because there is no table."""
    if inputs[field] is None:
        raise InputError(field, "This is empty. Fill it in, or choose a table.")
    return inputs[field]


def read_rows(inputs: Inputs, without: str = "") -> Working[Rows]:
    if inputs["table"]:
        return (yield from table_rows(inputs, without))
    points = checked([point[:2] for point in given(inputs, "points")], "points", 2)
    return Rows(points, ("x", "y"), np.arange(len(points)), np.arange(len(points)) + 1)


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
