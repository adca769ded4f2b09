"""Sums of products of float columns, to far more digits than a float holds.

Each block of a column is cut into slices on a grid so coarse that the slices' products add up with
no rounding at all, which lets BLAS do the work (the error-free splitting of Ozaki, Ogita, Oishi
and Rump). Only the last slice, the remainder, is rounded, and each cut shrinks it by 2²¹ or more.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal

import numpy as np

from mathcore.linalg.entries import EPSILON, Array

BITS_PER_CUT = 21
_BLOCK_ROWS = 2048  # few enough to stay in the processor's cache
_ONE_THREAD = 230_000  # multiplications; measured with OpenBLAS
_GRID_BITS = 26  # a slice's length is under 2²⁶ grid steps, so its products fit in 53 bits

as_decimals: Callable[[Array], Array] = np.vectorize(Decimal, otypes=[object])


def cross_products(columns: Sequence[Array], cuts: int) -> tuple[Array, float]:
    """Each column times each, as Decimals in the current context, and the error in them.

    The error of an entry is that share of the product of its two columns' lengths.
    """
    count, rows = len(columns), len(columns[0])
    slices = np.empty((cuts + 1, count, _BLOCK_ROWS))
    stacked = slices.reshape(-1, _BLOCK_ROWS)
    totals = [np.zeros((len(stacked), len(stacked))) for _ in range(2 if cuts == 1 else 3)]
    rest = slices[-1]
    with np.errstate(all="ignore"):
        for start in range(0, rows, _BLOCK_ROWS):
            size = min(_BLOCK_ROWS, rows - start)
            rest[:, size:] = 0
            for target, column in zip(rest, columns, strict=True):
                target[:size] = column[start : start + size]
            for cut in slices[:-1]:
                _cut(rest, cut)
            _accumulate(totals, _products(stacked))
        squares = totals[0].diagonal().reshape(cuts + 1, count)
        remainder = np.sqrt(np.nan_to_num(squares[-1] / squares[0]).max())
    return _gathered(np.array(totals), count), EPSILON * float(remainder)


def _cut(rest: Array, cut: Array) -> None:
    """Move the leading digits of each row of `rest` into `cut`."""
    _, exponents = np.frexp(np.sqrt(np.vecdot(rest, rest)))
    # Adding a number this large rounds away everything finer than the grid.
    shift = np.ldexp(1.5, exponents + (52 - _GRID_BITS))[:, None]
    np.add(rest, shift, out=cut)
    cut -= shift
    rest -= cut


def _products(rows: Array) -> Array:
    """Each row times each. Few rows go in pieces too small for BLAS to share between threads,
    since sharing such thin work takes longer, and far longer on a busy machine.
    """
    length = next((size for size in (256, 128, 64) if len(rows) ** 2 * size <= _ONE_THREAD), None)
    pieces = rows.reshape(len(rows), -1, length or _BLOCK_ROWS).swapaxes(0, 1)
    return np.asarray((pieces @ pieces.mT).sum(axis=0))


def _accumulate(totals: list[Array], addend: Array) -> None:
    """Add to the first total, and pass what rounding loses on to the next (Knuth's two-sum)."""
    for place, old in enumerate(totals[:-1]):
        new = totals[place] = old + addend
        taken = new - old
        addend = (old - (new - taken)) + (addend - taken)
    totals[-1] += addend


def _gathered(totals: Array, count: int) -> Array:
    """The sum over all totals and all pairs of slices."""
    side = totals.shape[1] // count
    parts = totals.reshape(-1, side, count, side, count).swapaxes(2, 3).reshape(-1, count, count)
    sums = [np.zeros((count, count)) for _ in totals]
    with np.errstate(all="ignore"):
        for part in parts:
            _accumulate(sums, part)
    return np.asarray(np.sum(as_decimals(np.where(np.isfinite(sums), sums, np.nan)), axis=0))
