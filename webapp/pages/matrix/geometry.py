"""Pictures of what a 2 × 2 matrix does to the plane. Each yields nothing for other matrices."""

from collections.abc import Iterator, Mapping

import numpy as np

from mathcore.linalg import SVD, Eigen, Matrix, Solution, transformations
from mathcore.linalg.transformations import CIRCLE, GRID, SQUARE, image_of, is_drawable
from mathcore.numerics.arrays import Array
from mathcore.worked import Table
from webapp.charts import Arrow, Chart, Colour, Line, Mark, Points, Polygons, segments
from webapp.pages.matrix.pictures import axes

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
        marks=[*axes(margin * 40), *marks, *_arrows(arrows)],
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
