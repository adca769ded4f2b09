"""Sums of products of float columns, to far more digits than a float holds.

Each block of a column is cut into slices on a grid so coarse that the slices' products add up with
no rounding at all, which lets BLAS do the work (the error-free splitting of Ozaki, Ogita, Oishi
and Rump). Only the last slice, the remainder, is rounded, and each cut shrinks it by 2²¹ or more.
"""

from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import product
from typing import TypeAlias

import numpy as np

from mathcore.linalg.entries import EPSILON
from mathcore.numerics.arrays import Array

BITS_PER_CUT = 21
_BLOCK_ROWS = 2048  # few enough to stay in the processor's cache
_GRID_BITS = 26  # a slice's length is under 2²⁶ grid steps, so its products fit in 53 bits

as_decimals: Callable[[Array], Array] = np.vectorize(Decimal, otypes=[object])


Long: TypeAlias = tuple[Array, Array | None]  # floats, and what rounding took from them, if any


def multiply(first: Long, second: Long) -> Long:
    """The product, entry by entry, to twice a float's digits (Dekker's method)."""
    (a, a_tail), (b, b_tail) = first, second
    with np.errstate(all="ignore"):
        floats = a * b
        if a_tail is None and b_tail is None and any(((x == 0) | (x == 1)).all() for x in (a, b)):
            return floats, None  # a dummy variable rounds nothing
        (p, q), (r, s) = _halves(a), _halves(b)
        tail = p * r - floats + p * s + q * r + q * s
        for rest, other in ((a_tail, b), (b_tail, a)):
            if rest is not None:
                tail += rest * other
    tail[~np.isfinite(tail)] = 0
    return floats, tail if tail.any() else None


def _halves(floats: Array) -> tuple[Array, Array]:
    """Two parts, each short enough for products to be exact."""
    scaled = floats * (2.0**27 + 1)
    head = scaled - (scaled - floats)
    return head, floats - head


def symmetrically(convert: Callable[[Array], Array], table: Array) -> Array:
    """A slow conversion of each entry of a symmetric table, made on one triangle only."""
    i, j = np.triu_indices(table.shape[-1])
    entries = convert(table[..., i, j])
    result = np.empty(table.shape[-2:], entries.dtype)
    result[i, j] = result[j, i] = entries
    return result


def cross_products(
    columns: Sequence[Array], cuts: int, tails: Sequence[Array | None] = ()
) -> tuple[Array, float]:
    """Each column times each, as Decimals in the current context, and the error in them.

    The error of an entry is that share of the product of its two columns' lengths. Each of
    `tails` belongs to its column, as in a `Long`.
    """
    count, rows = len(columns), len(columns[0])
    tailed = {k: tail for k, tail in enumerate(tails) if tail is not None}
    whole = [k for k in range(count) if k not in tailed and _needs_no_cut(columns[k])]
    long = [k for k in range(count) if k not in whole]
    stacked = np.empty((len(whole) + (cuts + 1) * len(long), _BLOCK_ROWS))
    *heads, rest = stacked[len(whole) :].reshape(cuts + 1, len(long), _BLOCK_ROWS)
    targets = list(zip([*stacked[: len(whole)], *rest], whole + long, strict=True))
    totals = [np.zeros((len(stacked), len(stacked))) for _ in range(2 if cuts == 1 else 3)]
    with np.errstate(all="ignore"):
        for start in range(0, rows, _BLOCK_ROWS):
            if (size := min(_BLOCK_ROWS, rows - start)) < _BLOCK_ROWS:
                stacked[:, size:] = 0
            for target, k in targets:
                target[:size] = columns[k][start : start + size]
            waiting = {long.index(k): tail[start : start + size] for k, tail in tailed.items()}
            for head in heads:
                _cut(rest, head)
                # Each cut makes room in the remainder for more of a tail's digits.
                for place, tail in waiting.items():
                    rest[place, :size], waiting[place] = _two_sum(rest[place, :size], tail)
            _accumulate(totals, stacked @ stacked.T)
        squares = totals[0].diagonal()[len(whole) :].reshape(cuts + 1, len(long))
        remainder = np.sqrt(np.nan_to_num(squares[-1] / squares[0]).max(initial=0))
    slices = [whole + long, *[long] * cuts]
    return _gathered(totals, slices), EPSILON * float(remainder)


def _needs_no_cut(column: Array) -> bool:
    """Small whole numbers, such as dummy variables, multiply exactly as they are."""
    parts = (column[:100], column)
    return all((each == np.rint(each)).all() and np.abs(each).max() <= 2**20 for each in parts)


def _cut(rest: Array, cut: Array) -> None:
    """Move the leading digits of each row of `rest` into `cut`."""
    _, exponents = np.frexp(np.sqrt(np.vecdot(rest, rest)))
    # Adding a number this large rounds away everything finer than the grid.
    shift = np.ldexp(1.5, exponents + (52 - _GRID_BITS))[:, None]
    np.add(rest, shift, out=cut)
    cut -= shift
    rest -= cut


def _accumulate(totals: list[Array], addend: Array) -> None:
    """Add to the first total, and pass what rounding loses on to the next."""
    for place, old in enumerate(totals[:-1]):
        totals[place], addend = _two_sum(old, addend)
    totals[-1] += addend


def _two_sum(a: Array, b: Array) -> tuple[Array, Array]:
    """The sum, and exactly what rounding took from it (Knuth)."""
    total = a + b
    taken = total - a
    return total, (a - (total - taken)) + (b - taken)


def _gathered(totals: list[Array], slices: list[list[int]]) -> Array:
    """The sum over all totals and all pairs of slices. Each slice lists the columns it has."""
    shape = len(slices[0]), len(slices[0])
    ends = np.cumsum([0, *map(len, slices)])
    spans = list(zip(slices, map(slice, ends, ends[1:]), strict=False))
    sums = [np.zeros(shape) for _ in totals]
    with np.errstate(all="ignore"):
        for total, (rows, down), (columns, across) in product(totals, spans, spans):
            part = np.zeros(shape)
            part[np.ix_(rows, columns)] = total[down, across]
            _accumulate(sums, part)
    finite = np.where(np.isfinite(sums), sums, np.nan)
    return symmetrically(lambda parts: as_decimals(parts).sum(axis=0), finite)
