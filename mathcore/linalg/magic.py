"""Magic squares: 1 to n², with one sum along every row, every column and both diagonals."""

import numpy as np

from mathcore.errors import InputError
from mathcore.linalg.entries import Array
from mathcore.linalg.matrix import Matrix
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Step, calculation

__all__ = ["build"]

ORDER = Param("order", "n", "The order", Domain(1, 5000, whole=True))


@calculation
def build(order: int) -> Calculation[Matrix]:
    """The square of this `order` that MATLAB's `magic` gives.

    >>> build(3).answer
    Matrix([[8, 1, 6], [3, 5, 7], [4, 9, 2]])
    """
    n = int(ORDER.check(order))
    if n == 2:
        raise InputError("order", "No magic square has order 2. Choose 1, or 3 or more.")
    if n % 2:
        cells = _odd(n)
        text = (
            "The order is odd. Put 1 in the middle of the top row, then keep moving up and to the "
            "right, wrapping round the edges. When a cell is taken, move down instead."
        )
    elif n % 4 == 0:
        counted, outer = np.arange(1, n * n + 1).reshape(n, n), np.isin(np.arange(n) % 4, (0, 3))
        cells = np.where(outer[:, None] == outer, n * n + 1 - counted, counted)
        text = (
            "The order is a multiple of 4. Count from 1 along the rows. Then, on the diagonals of "
            "each 4 × 4 block, replace k by n² + 1 − k."
        )
    else:
        cells = _twice_odd(n)
        text = (
            "The order is twice an odd number. Fill each quarter with the odd square, raised by "
            "0, 2, 3 or 1 times its number of cells. Then trade cells between the top and bottom "
            "halves, near the left and right edges, to even out the sums."
        )
    square = Matrix(cells)
    yield Step("Build the square of order $n", text, "A = $a", {"a": square, "n": n})
    return square


def _odd(n: int) -> Array:
    row, column = np.indices((n, n))
    return np.asarray(n * ((row + column + (n + 1) // 2) % n) + (row + 2 * column + 1) % n + 1)


def _twice_odd(n: int) -> Array:
    half, width = n // 2, (n - 2) // 4
    quarter, size = _odd(half), half * half
    cells = np.block([[quarter, quarter + 2 * size], [quarter + 3 * size, quarter + size]])
    traded = np.zeros((half, n), dtype=bool)
    traded[:, :width] = traded[:, n - width + 1 :] = True
    traded[width, [0, width]] = False, True
    return np.where(np.vstack([traded, traded]), np.roll(cells, half, axis=0), cells)
