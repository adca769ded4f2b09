"""Charts of matrices. Those that suit only some, such as 2 × 2 ones, yield nothing for others."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest

import numpy as np

from mathcore.linalg import SVD, Eigen, Matrix, Solution, transformations
from mathcore.linalg.transformations import CIRCLE, GRID, SQUARE, image_of, is_drawable
from mathcore.numerics.arrays import Array
from mathcore.worked import Table, Value
from webapp.charts import Arrow, Chart, Colour, Label, Line, Mark, Points, Polygons, segments
from webapp.charts.bars import bar_chart

_MOST_DRAWN = 20  # rows or columns
_CORNERS = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]]) / 2
_MOST_LINES = 6
_ARROW_COLOURS = (Colour.ORANGE, Colour.GREEN, Colour.PINK, Colour.GOLD)


def is_planar(a: Matrix) -> bool:
    return a.shape == (2, 2) and is_drawable(a)


def columns(a: Matrix | Array, *names: str) -> dict[str, Array]:
    return dict(zip(names or ("Column 1", "Column 2", "Column 3"), np.asarray(a).T, strict=False))


def _arrows(tips: Mapping[str, Array]) -> Iterator[Arrow]:
    for (label, (x, y)), colour in zip(tips.items(), _ARROW_COLOURS, strict=False):
        yield Arrow([0, x], [0, y], colour=colour, label=label, width=2.2)


def _figure(
    name: str, title: str, text: str, marks: list[Mark], arrows: Mapping[str, Array], *view: Array
) -> Chart:
    """Marks, then arrows from the origin, in a window that holds the points of `view`."""
    points = np.column_stack([*view, (0, 0), *arrows.values()])
    low, high = points.min(1), points.max(1)
    margin = (high - low).max() * 0.12 or 1
    return Chart(
        name=name,
        title=title,
        description=text,
        data=Table(["Arrow", "x", "y"], [(label, *tip.tolist()) for label, tip in arrows.items()]),
        marks=[_axes(margin * 40), *marks, *_arrows(arrows)],
        x_label="x",
        y_label="y",
        x_range=(low[0] - margin, high[0] + margin),
        y_range=(low[1] - margin, high[1] + margin),
        to_scale=True,
    )


def _before(shape: Array, label: str) -> Line:
    return Line(shape[0], shape[1], colour=Colour.MUTED, label=label, dashed=True, width=1.2)


def _after(shape: Array) -> list[Mark]:
    return [Polygons(shape[0], shape[1], opacity=0.18), Line(shape[0], shape[1], width=1.5)]


def square(a: Matrix, symbol: str = "A", name: str = "square") -> Iterator[Chart]:
    if is_planar(a):
        image, (x, y) = image_of(a, SQUARE), image_of(a, GRID)
        marks = [Line(x, y, width=0.6, opacity=0.3), _before(SQUARE, "Before"), *_after(image)]
        title = f"What {symbol} does to the unit square"
        text = (
            "The unit square becomes a parallelogram whose sides are the matrix’s columns, and "
            "whose area is the size of the determinant."
        )
        yield _figure(name, title, text, marks, columns(a), image, SQUARE)


def box(a: Matrix) -> Iterator[Chart]:
    if a.shape != (3, 3) or not is_drawable(a):
        return
    (x, y), edges = transformations.box_faces(a)
    outline = [np.column_stack([each, each[:, 0], [np.nan] * 6]).ravel() for each in (x, y)]
    marks: list[Mark] = [Polygons(*face, opacity=0.1) for face in zip(x, y, strict=True)]
    marks += [Line(outline[0], outline[1], width=1), *_arrows(columns(edges))]
    yield Chart(
        name="box",
        title="The box that A’s columns span",
        description="Its volume is the size of the determinant. It is flat when that is 0.",
        data=Table(["Column", "x", "y", "z"], [(j, *row) for j, row in enumerate(a.T, 1)]),
        marks=marks,
        to_scale=True,
        bare=True,
    )


def _ellipse(a: Matrix, title: str, text: str, arrows: Mapping[str, Array]) -> Chart:
    image = image_of(a, CIRCLE)
    marks = [_before(CIRCLE, "Unit circle"), *_after(image)]
    return _figure("ellipse", title, text, marks, arrows, image, CIRCLE)


def correlated_circle(lower: Matrix) -> Iterator[Chart]:
    if is_planar(lower):
        text = (
            "If z has independent entries of variance 1, then Lz has covariance A. The ellipse "
            "is its outline at one standard deviation."
        )
        yield _ellipse(lower, "L correlates a circle", text, columns(lower))


def eigenvectors(a: Matrix, eigen: Eigen, extra: Mapping[str, Array] = {}) -> Iterator[Chart]:
    if not is_planar(a):
        return
    image = image_of(a, CIRCLE)
    starts = CIRCLE[:, :-1:4]
    x, y = segments(*starts, *image_of(a, starts))
    marks = [_before(CIRCLE, ""), *_after(image), Line(x, y, width=0.6, opacity=0.5)]
    arrows, reach = {}, 4 * max(abs(image).max(), 1)
    description = "A turns every direction, so it has no real eigenvector."
    if eigen.values.dtype != complex:
        description = "A vector on a dashed line is only stretched along it. All others are turned."
        for k in range(1 if eigen.defective else 2):
            vector = np.asarray(eigen.vectors)[:, k]
            x, y = np.outer(vector, [-reach, reach])
            marks.append(Line(x, y, colour=_ARROW_COLOURS[k], dashed=True, width=1))
            arrows[f"Av{'₁₂'[k]}"] = image_of(a, vector)
    elif not extra:
        arrows = {"x": np.array([1.0, 0]), "Ax": np.asarray(a)[:, 0]}
    description += " Thin lines join points of the unit circle to where they land."
    title = "The directions that A does not turn"
    yield _figure("eigenvectors", title, description, marks, {**arrows, **extra}, image, CIRCLE)


def half_axes(a: Matrix, svd: SVD) -> Iterator[Chart]:
    if is_planar(a):
        arrows = columns(image_of(a, svd.V.array), "σ₁u₁", "σ₂u₂") | columns(svd.V, "v₁", "v₂")
        text = "A sends the perpendicular v₁ and v₂ to the half-axes of the ellipse."
        yield _ellipse(a, "The unit circle becomes an ellipse", text, arrows)


def svd_stages(svd: SVD) -> Iterator[Chart]:
    stages = transformations.svd_stages(svd)
    images = [image_of(stage, CIRCLE) for stage in stages]
    captions = {
        "start": "The unit circle, with the right singular vectors.",
        "Vᵀ turns": "Vᵀ turns or reflects the singular vectors onto the axes.",
        "Σ stretches": "Σ stretches each axis by its singular value.",
        "U turns": "U turns or reflects the ellipse into place. The three moves together are A.",
    }
    for k, (title, text) in enumerate(captions.items()):
        arrows = columns(image_of(stages[k], svd.V.array), "v₁", "v₂")
        yield _figure(f"svd-{k + 1}", f"SVD: {title}", text, _after(images[k]), arrows, *images)


def orthogonal_columns(a: Matrix, q: Matrix) -> Iterator[Chart]:
    if is_planar(a):
        arrows = columns(a, "a₁", "a₂") | columns(q, "q₁", "q₂")
        text = "q₁ points along A’s first column, and q₂ is perpendicular to it."
        yield _figure("columns", "A’s columns and Q’s", text, [_before(CIRCLE, "")], arrows, CIRCLE)


def equations(a: Matrix, b: Matrix, solution: Solution) -> Iterator[Chart]:
    fits = a.shape[1] == 2 and a.shape[0] <= _MOST_LINES and b.shape[1] == 1
    if not (fits and all(map(is_drawable, (a, b, solution.x)))):
        return
    lines, reach = transformations.equation_lines(a, b, solution.x)
    x, y = np.asarray(solution.x)[:, 0]
    marks: list[Mark] = [
        Line(line[0], line[1], colour=Colour.series(i), label=f"Row {i + 1}", dashed=i % 2 == 1)
        for i, line in enumerate(lines)
        if line is not None
    ]
    label = "Solution" if solution.consistent else "Closest"
    marks.append(Points([x], [y], colour=Colour.INK, label=label, radius=4.5))
    yield Chart(
        name="lines",
        title="Each equation is a line",
        description="A solution is a point that lies on every line.",
        data=Table(["Times x₁", "Times x₂", "Equals"], a.beside(b).rows),
        marks=marks,
        x_label="x₁",
        y_label="x₂",
        x_range=(x - reach, x + reach),
        y_range=(y - reach, y + reach),
        to_scale=True,
    )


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

    def squares(chosen: Array, sides: Array, colour: Colour, label: str) -> Polygons:
        across, up = (middles[..., None] + sides[:, None] * _CORNERS[:, None])[:, chosen]
        return Polygons(across, up, colour=colour, label=label * bool(chosen.any()))

    listed = {f"{name} {j}": each for name, a in matrices.items() for j, each in enumerate(a.T, 1)}
    sides = 0.86 * np.sqrt(np.maximum(abs(size), 0.01))
    top, bottom = 0.5, float(middles[1].min()) - 0.5
    yield Chart(
        name="entries",
        title=title,
        description="Each square’s area is the size of one entry, against the largest in its own "
        "matrix. An empty cell is 0.",
        data=Table(list(listed), list(zip_longest(*listed.values(), fillvalue=""))),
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


def bars(name: str, title: str, description: str, symbol: str, values: Sequence[Value]) -> Chart:
    places = range(1, len(values) + 1)
    return bar_chart(places, {symbol: values}, "i", name=name, title=title, description=description)


def singular_values(values: Array) -> Chart:
    description = "How much A stretches each of its main directions. The rank counts those above 0."
    return bars("singular-values", "The singular values", description, "σ", values.tolist())


def spectrum(eigen: Eigen) -> Chart:
    values = eigen.values / (scale := 1e10 if abs(eigen.values[0]) > 1e300 else 1)
    radius = abs(values[0]) or 1
    reach = (-1.15 * radius, 1.15 * radius)
    unit = " ÷ 10¹⁰" * (scale != 1)
    x, y = CIRCLE * abs(values[0])
    circle = Line(x, y, colour=Colour.ORANGE, label="Largest size", width=1)
    points = Points(values.real, values.imag, label="Eigenvalue", radius=4.5)
    return Chart(
        name="spectrum",
        title="The eigenvalues in the complex plane",
        description="Real eigenvalues lie on the horizontal axis; complex ones are mirror pairs.",
        data=Table(["Real part", "Imaginary part"], [(z.real, z.imag) for z in eigen.listed()]),
        marks=[_axes(radius * 3), circle, points],
        x_label=f"Real part{unit}",
        y_label=f"Imaginary part{unit}",
        x_range=reach,
        y_range=reach,
        to_scale=True,
    )


def _axes(reach: float) -> Line:
    x, y = segments([-reach, 0], [0, -reach], [reach, 0], [0, reach])
    return Line(x, y, colour=Colour.MUTED, width=0.75)
