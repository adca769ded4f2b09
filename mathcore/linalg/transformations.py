"""What a 2 × 2 matrix does to the plane. Shapes are arrays with one point to a column."""

import math
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from mathcore.errors import InputError
from mathcore.linalg import eigen, svd
from mathcore.linalg.entries import Entry
from mathcore.linalg.matrix import Matrix
from mathcore.numerics.arrays import Array
from mathcore.worked import Calculation, Step, calculation, short_repr

_TURN = np.linspace(0, 2 * np.pi, 97)
CIRCLE = np.array([np.cos(_TURN), np.sin(_TURN)])
SQUARE = np.array([[0.0, 1, 1, 0, 0], [0, 0, 1, 1, 0]])
_ENDS = np.transpose([(k, end) for k in range(-8, 9) for end in (-8, 8, np.nan)])
GRID = np.hstack([_ENDS, _ENDS[::-1]])  # the lines of whole x and whole y, with NaN between them
_SIZES = 1e-100, 1e100


@short_repr()
class Transformation(NamedTuple):
    """`matrix` sends the unit vector `probe` to `image`, turning it by `turn` degrees."""

    matrix: Matrix
    determinant: Entry
    eigen: eigen.Eigen
    svd: svd.SVD
    probe: Matrix
    image: Matrix
    turn: float | None


def is_drawable(a: Matrix) -> bool:
    """Whether products of its entries stay well inside the range of a float."""
    largest = abs(a.array).max()
    return bool(not largest or _SIZES[0] <= largest <= _SIZES[1])


@calculation
def transform_plane(a: Matrix, angle: Fraction, progress: Fraction) -> Calculation[Transformation]:
    """The map that lies `progress` of the way from I to A, tried on a vector at this `angle`."""
    if a.shape != (2, 2):
        raise InputError("a", "A map of the plane is 2 × 2, and this is {} × {}.".format(*a.shape))
    if not is_drawable(a):
        raise InputError("a", "To be drawn, the largest entry must be from 1e-100 to 1e100.")
    if progress != 1:
        a = Matrix.identity(2) * (1 - progress) + a * progress
        text = "From here on, A is the matrix that is part of the way from I to yours."
        latex = r"(1 - $t) I + $t A = $a"
        yield Step("Go part of the way", text, latex, {"t": progress, "a": a})
    yield Step(
        "Follow the two unit arrows",
        "The columns of A are where they land. Every other point follows, because grid lines stay "
        "straight, parallel and evenly spaced.",
        r"A e_1 = $first \qquad A e_2 = $second",
        {"first": a[:, 0], "second": a[:, 1]},
    )
    determinant = a.det()
    yield Step(
        "Measure the unit square",
        "Its new area is the size of the determinant; a negative sign means it was flipped over.",
        r"\det A = $p \times $s - $q \times $r = $det",
        dict(zip("pqrs", a.entries(), strict=True), det=determinant),
    )
    radians = math.radians(angle % 360)
    probe = Matrix.wrap(np.array([math.cos(radians), math.sin(radians)]).round(15))
    image = a @ probe
    ratio = complex(*image.entries()) / complex(*probe.entries())
    turn = round(math.degrees(np.angle(ratio)), 10) if ratio else None
    fate = "turned by $turn°. An eigenvector is turned by 0° or 180°" if ratio else "lost"
    values = {"x": probe, "image": image, "turn": turn}
    yield Step("Follow the test vector", f"It is {fate}.", r"x = $x \qquad Ax = $image", values)
    pairs = yield from eigen.decompose(a)
    factors = a.svd()
    yield Step(
        "Turn, stretch, turn",
        "Vᵀ turns or reflects the plane, Σ stretches it along the axes, and U turns or reflects it "
        "again. So the unit circle becomes an ellipse whose half-axes are the singular values.",
        r"A = U \Sigma V^{\mathsf{T}} = $u $s $v",
        {"u": factors.U, "s": factors.S, "v": factors.V.T},
    )
    return Transformation(a, determinant, pairs, factors, probe, image, turn)


def image_of(a: Matrix, shape: Array) -> Array:
    return np.asarray(np.asarray(a) @ shape)


def svd_stages(factors: svd.SVD) -> list[Matrix]:
    """The maps so far as Vᵀ, Σ and U act in turn, starting from I."""
    turned = factors.V.T
    return [Matrix.identity(2), turned, factors.S @ turned, factors.U @ factors.S @ turned]


def box_faces(a: Matrix) -> tuple[Array, Array]:
    """The six faces of a 3 × 3 matrix's box, and its three edges from 0, seen at a slant."""
    views = [
        np.array([[-y, x, 0], [-x * rise, -y * rise, math.sqrt(1 - rise**2)]]) @ np.asarray(a)
        for x, y in CIRCLE[:, 2::4].T
        for rise in (0.3, 0.55)
    ]

    def clarity(edges: Array) -> float:
        """A face with no area is edge-on, and three of equal area put two corners on one spot."""
        least, _, most = sorted(abs(np.cross(edges[0], edges[1])))
        return float(min(least, (most - least) / 2))

    edges = max(views, key=clarity)
    faces = [
        edges[:, [i, j]] @ SQUARE[:, :4] + edges[:, [k]] * side
        for i, j, k in ((0, 1, 2), (0, 2, 1), (1, 2, 0))
        for side in (0, 1)
    ]
    return np.stack(faces, axis=1), edges


def equation_lines(a: Matrix, b: Matrix, centre: Matrix) -> tuple[list[Array | None], float]:
    """Each equation in two unknowns as a stretch of line near `centre`, and how far to look."""
    point, rows, sides = np.asarray(centre)[:, 0], np.asarray(a), np.asarray(b)[:, 0]
    feet = {}
    with np.errstate(all="ignore"):
        for index, (row, side) in enumerate(zip(rows, sides, strict=True)):
            normal = row / np.hypot(*row)
            foot = point + normal * (side / np.hypot(*row) - normal @ point)
            if abs(foot).max() < _SIZES[1]:
                feet[index] = foot, np.array([-normal[1], normal[0]])
    gaps = [abs(foot - point).max() for foot, _ in feet.values()]
    reach = float(max(abs(point).max() / 2, 2 * max(gaps, default=0)) or 1)
    lines = {i: foot[:, None] + np.outer(way, [-4, 4]) * reach for i, (foot, way) in feet.items()}
    return [lines.get(index) for index in range(len(rows))], reach
