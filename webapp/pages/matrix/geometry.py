"""Pictures of what a 2 × 2 matrix does to the plane. Each yields nothing for other matrices."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from mathcore.linalg import Matrix, plane
from mathcore.linalg.eigen import Eigen
from mathcore.linalg.entries import Array
from mathcore.linalg.svd import SVD
from mathcore.linalg.systems import Solution
from mathcore.worked import Table
from webapp.charts import Arrow, Chart, Colour, Line, Mark, Points, Polygons, segments
from webapp.pages.matrix.pictures import axes

_MOST_LINES = 6
_ARROW_COLOURS = (Colour.ORANGE, Colour.GREEN, Colour.PINK, Colour.GOLD)


def is_planar(a: Matrix) -> bool:
    return a.shape == (2, 2) and plane.drawable(a)


def _figure(
    name: str,
    title: str,
    description: str,
    marks: Sequence[Mark],
    arrows: Mapping[str, Array],
    view: Array,
) -> Chart:
    """Marks, then arrows from the origin, in a window that holds the points of `view`."""
    points = np.column_stack([view, (0, 0), *arrows.values()])
    low, high = points.min(1), points.max(1)
    margin = (high - low).max() * 0.12 or 1
    heads = [
        Arrow([0, x], [0, y], colour=colour, label=label, width=2.2)
        for (label, (x, y)), colour in zip(arrows.items(), _ARROW_COLOURS, strict=False)
    ]
    return Chart(
        name=name,
        title=title,
        description=description,
        data=Table(["Arrow", "x", "y"], [(label, *tip.tolist()) for label, tip in arrows.items()]),
        marks=[*axes(margin * 40), *marks, *heads],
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
    if not is_planar(a):
        return
    image, (x, y) = plane.moved(a, plane.SQUARE), plane.moved(a, plane.grid())
    yield _figure(
        name,
        f"What {symbol} does to the unit square",
        "The unit square becomes a parallelogram whose sides are the matrix’s columns, and whose "
        "area is the size of the determinant.",
        [Line(x, y, width=0.6, opacity=0.3), _before(plane.SQUARE, "Before"), *_after(image)],
        {"Column 1": image[:, 1], "Column 2": image[:, 3]},
        np.hstack([image, plane.SQUARE]),
    )


def box(a: Matrix) -> Iterator[Chart]:
    if a.shape != (3, 3) or not plane.drawable(a):
        return
    (x, y), edges = plane.box_faces(a)
    outline = [np.column_stack([each, each[:, 0], [np.nan] * 6]).ravel() for each in (x, y)]
    marks: list[Mark] = [Polygons(*face, opacity=0.1) for face in zip(x, y, strict=True)]
    marks.append(Line(outline[0], outline[1], width=1))
    marks += [
        Arrow([0, across], [0, up], colour=colour, label=f"Column {j + 1}", width=2.2)
        for j, ((across, up), colour) in enumerate(zip(edges.T, _ARROW_COLOURS, strict=False))
    ]
    yield Chart(
        name="box",
        title="The box that A’s columns span",
        description="Its volume is the size of the determinant. It is flat when that is 0.",
        data=Table(["Column", "x", "y", "z"], [(j, *row) for j, row in enumerate(a.T, 1)]),
        marks=marks,
        to_scale=True,
        bare=True,
    )


def circle(
    a: Matrix, name: str, title: str, description: str, arrows: Mapping[str, Array]
) -> Chart:
    image = plane.moved(a, plane.CIRCLE)
    marks = [_before(plane.CIRCLE, "Unit circle"), *_after(image)]
    return _figure(name, title, description, marks, arrows, np.hstack([image, plane.CIRCLE]))


def eigenvectors(a: Matrix, eigen: Eigen, extra: Mapping[str, Array] = {}) -> Iterator[Chart]:
    if not is_planar(a):
        return
    image = plane.moved(a, plane.CIRCLE)
    starts = plane.CIRCLE[:, :-1:4]
    x, y = segments(*starts, *plane.moved(a, starts))
    marks = [_before(plane.CIRCLE, ""), *_after(image), Line(x, y, width=0.6, opacity=0.5)]
    arrows, reach = {}, 4 * max(abs(image).max(), 1)
    description = "A turns every direction, so it has no real eigenvector."
    if eigen.values.dtype != complex:
        description = "A vector on a dashed line is only stretched along it. All others are turned."
        for k in range(1 if eigen.defective else 2):
            vector = np.asarray(eigen.vectors)[:, k]
            x, y = np.outer(vector, [-reach, reach])
            marks.append(Line(x, y, colour=_ARROW_COLOURS[k], dashed=True, width=1))
            arrows[f"Av{'₁₂'[k]}"] = plane.moved(a, vector)
    elif not extra:
        arrows = {"x": np.array([1.0, 0]), "Ax": np.asarray(a)[:, 0]}
    description += " Thin lines join points of the unit circle to where they land."
    title, view = "The directions that A does not turn", np.hstack([image, plane.CIRCLE])
    yield _figure("eigenvectors", title, description, marks, {**arrows, **extra}, view)


def half_axes(a: Matrix, svd: SVD) -> Iterator[Chart]:
    if is_planar(a):
        v = np.asarray(svd.V)
        landed = plane.moved(a, v)
        arrows = {"σ₁u₁": landed[:, 0], "σ₂u₂": landed[:, 1], "v₁": v[:, 0], "v₂": v[:, 1]}
        description = "A sends the perpendicular v₁ and v₂ to the half-axes of the ellipse."
        yield circle(a, "ellipse", "The unit circle becomes an ellipse", description, arrows)


def svd_stages(svd: SVD) -> Iterator[Chart]:
    stages = plane.stages(svd)
    view = np.hstack([plane.moved(stage, plane.CIRCLE) for stage in stages])
    titles = ["SVD: start", "SVD: Vᵀ turns", "SVD: Σ stretches", "SVD: U turns"]
    descriptions = [
        "The unit circle, with the right singular vectors.",
        "Vᵀ turns or reflects the singular vectors onto the axes.",
        "Σ stretches each axis by its singular value.",
        "U turns or reflects the ellipse into place. The three moves together are A.",
    ]
    for number, (stage, title, text) in enumerate(
        zip(stages, titles, descriptions, strict=True), 1
    ):
        tips = plane.moved(stage, np.asarray(svd.V))
        marks = _after(plane.moved(stage, plane.CIRCLE))
        yield _figure(
            f"svd-{number}", title, text, marks, {"v₁": tips[:, 0], "v₂": tips[:, 1]}, view
        )


def straightened(a: Matrix, q: Matrix) -> Iterator[Chart]:
    if is_planar(a):
        columns, units = np.asarray(a), np.asarray(q)
        arrows = {"a₁": columns[:, 0], "a₂": columns[:, 1], "q₁": units[:, 0], "q₂": units[:, 1]}
        description = "q₁ points along A’s first column, and q₂ is perpendicular to it."
        marks = [_before(plane.CIRCLE, "")]
        yield _figure("columns", "A’s columns and Q’s", description, marks, arrows, plane.CIRCLE)


def equations(a: Matrix, b: Matrix, solution: Solution) -> Iterator[Chart]:
    fits = a.shape[1] == 2 and a.shape[0] <= _MOST_LINES and b.shape[1] == 1
    if not (fits and all(map(plane.drawable, (a, b, solution.x)))):
        return
    lines, reach = plane.equation_lines(a, b, solution.x)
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
