"""Determinants, a linear system and an eigenvalue, all in small whole numbers."""

from collections.abc import Sequence

from mathcore.linalg import Matrix
from mathcore.worked import Formula
from webapp.practice.question import Draws, PracticeTopic, Question

Rows = Sequence[Sequence[int]]

_PURCHASES = (
    ("adult ticket", "child ticket"),
    ("notebook", "pen"),
    ("apple tree", "lavender plant"),
    ("pizza", "salad"),
)


def _invertible(draws: Draws, size: int, entries: Sequence[int], corner: int | None = None) -> Rows:
    while True:
        rows = [[draws.pick(entries) for _ in range(size)] for _ in range(size)]
        rows[0][0] = rows[0][0] if corner is None else corner
        if Matrix(rows).det():
            return rows


def _spelt(rows: Rows) -> str:
    return "; ".join(" ".join(map(str, row)) for row in rows)


def _about(rows: Rows, problem: str, page: str = "det", key: str = "det") -> Question:
    figure = Formula("A = $a", a=Matrix(rows))
    return Question(problem, f"/matrix/{page}", {"a": _spelt(rows)}, key, places=0, figure=figure)


def _area(draws: Draws) -> Question:
    rows = _invertible(draws, 2, (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6, 7, 8))
    story = "A drawing program transforms the plane by the matrix A."
    return _about(rows, f"{story} Find det A, the factor by which it multiplies signed areas.")


def _volume(draws: Draws) -> Question:
    rows = _invertible(draws, 3, range(-3, 6), corner=draws.between(1, 2))
    story = "The columns of A are three edges of a slanted box."
    return _about(rows, f"{story} Find its signed volume, det A.")


def _needs_a_swap(draws: Draws) -> Question:
    rows = _invertible(draws, 3, (-3, -2, -1, 1, 2, 3, 4), corner=0)
    return _about(rows, "Use row operations to make A triangular, and so find its determinant.")


def _prices(draws: Draws) -> Question:
    dear, cheap = draws.pick(_PURCHASES)
    rows, x, y = _invertible(draws, 2, range(2, 8)), draws.between(7, 15), draws.between(2, 6)
    totals = [a * x + b * y for a, b in rows]
    orders = (
        f"{a} {dear}s and {b} {cheap}s costs €{total}"
        for (a, b), total in zip(rows, totals, strict=True)
    )
    return Question(
        f"An order of {'. An order of '.join(orders)}. Write this as Ax = b, and find the price "
        f"of one {dear} in euros.",
        "/matrix/solve",
        {"a": _spelt(rows), "b": _spelt([[total] for total in totals])},
        "x:1",
        places=0,
        plan=f"Each order is a row of A. The first unknown is the price of one {dear}.",
    )


def _growth(draws: Draws) -> Question:
    # Columns with equal sums make that sum an eigenvalue, and positive entries make it the largest.
    total = draws.between(5, 14)
    first, second = draws.several(range(1, total), 2)
    problem = (
        "Each year the sizes of two insect colonies, as a column, are multiplied by A. In the long "
        "run they grow by the largest eigenvalue of A each year. Find it."
    )
    return _about([[first, second], [total - first, total - second]], problem, "eig", "values:1")


MATRICES = PracticeTopic(
    "matrices",
    "Matrices",
    "Determinants, row swaps, a pair of equations and an eigenvalue.",
    (_area, _volume, _needs_a_swap, _prices, _growth),
    position=50,
)
