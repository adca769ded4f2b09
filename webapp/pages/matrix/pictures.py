"""Pictures of matrices of any size: their entries, their spectra and their solutions."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

import numpy as np

from mathcore.linalg import Eigen, Matrix
from mathcore.linalg.transformations import CIRCLE, is_drawable
from mathcore.worked import Table, Value
from webapp.charts import Chart, Colour, Label, Line, Mark, Points, Polygons
from webapp.charts.bars import bar_chart

_MOST_DRAWN = 20  # rows or columns
_CORNERS = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) / 2


def entries(title: str, matrices: Mapping[str, Matrix]) -> Iterator[Chart]:
    """Hinton diagrams side by side, which show at a glance where the zeros are."""
    if not all(
        max(each.shape) <= _MOST_DRAWN and each.array.dtype != complex and is_drawable(each)
        for each in matrices.values()
    ):
        return
    cells, sizes, centres, left = [], [], [], 0.0
    for matrix in matrices.values():
        array = np.asarray(matrix)
        row, column = np.indices(array.shape).reshape(2, -1)
        cells.append([left + column, -row])
        sizes.append(array.ravel() / (abs(array).max() or 1))
        centres.append(left + (array.shape[1] - 1) / 2)
        left += array.shape[1] * 1.1 + 0.4
    middles, size = np.hstack(cells), np.concatenate(sizes)

    def squares(chosen: np.ndarray, sides: np.ndarray, colour: Colour, label: str) -> Polygons:
        across, up = (middles[..., None] + sides[:, None] * _CORNERS[:, None])[:, chosen]
        return Polygons(across, up, colour=colour, label=label * bool(chosen.any()))

    sides = 0.86 * np.sqrt(np.maximum(abs(size), 0.01))
    top, bottom = 0.5, float(middles[1].min()) - 0.5
    yield Chart(
        name="entries",
        title=title,
        description="Each square’s area is the size of one entry, against the largest in its own "
        "matrix. An empty cell is 0.",
        data=_side_by_side(matrices),
        marks=[
            squares(np.isfinite(size), np.full(len(size), 0.95), Colour.GRID, ""),
            squares(size > 0, sides, Colour.BLUE, "Positive"),
            squares(size < 0, sides, Colour.ORANGE, "Negative"),
            Label(centres, [top] * len(centres), texts=list(matrices), colour=Colour.INK),
        ],
        y_range=(bottom, top + (top - bottom) * 0.2),
        to_scale=True,
        bare=True,
    )


def _side_by_side(matrices: Mapping[str, Matrix]) -> Table:
    columns = {
        f"{name} {j}": column for name, a in matrices.items() for j, column in enumerate(a.T, 1)
    }
    return Table(list(columns), list(zip_longest(*columns.values(), fillvalue="")))


def bars(name: str, title: str, description: str, symbol: str, values: Sequence[Value]) -> Chart:
    places = range(1, len(values) + 1)
    return bar_chart(places, {symbol: values}, "i", name=name, title=title, description=description)


def singular_values(values: np.ndarray) -> Chart:
    description = "How much A stretches each of its main directions. The rank counts those above 0."
    return bars("singular-values", "The singular values", description, "σ", values.tolist())


def spectrum(eigen: Eigen) -> Chart:
    values = eigen.values / (scale := 1e10 if abs(eigen.values[0]) > 1e300 else 1)
    radius = abs(values[0]) or 1
    reach = (-1.15 * radius, 1.15 * radius)
    unit = " ÷ 10¹⁰" * (scale != 1)
    x, y = CIRCLE * abs(values[0])
    marks: list[Mark] = [
        *axes(radius * 3),
        Line(x, y, colour=Colour.ORANGE, label="Largest size", width=1),
        Points(values.real, values.imag, label="Eigenvalue", radius=4.5),
    ]
    return Chart(
        name="spectrum",
        title="The eigenvalues in the complex plane",
        description="Real eigenvalues lie on the horizontal axis; complex ones are mirror pairs.",
        data=Table(["Real part", "Imaginary part"], [(z.real, z.imag) for z in eigen.listed()]),
        marks=marks,
        x_label=f"Real part{unit}",
        y_label=f"Imaginary part{unit}",
        x_range=reach,
        y_range=reach,
        to_scale=True,
    )


def axes(reach: float) -> list[Mark]:
    x, y = [-reach, reach, np.nan, 0, 0], [0, 0, np.nan, -reach, reach]
    return [Line(x, y, colour=Colour.MUTED, width=0.75)]
