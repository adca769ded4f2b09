"""Thinning a crowd of points: at random, or on a grid so that the outlying ones stay."""

import numpy as np

from mathcore.numerics.arrays import Array


def thinned(x: Array, y: Array, across: int, up: int) -> tuple[Array, Array]:
    """The place of one point in each occupied cell of a grid, and how many points the cell holds.

    A point far from the others has a cell to itself, and the outermost four stand for theirs.
    """
    if not len(places := np.flatnonzero(np.isfinite(x) & np.isfinite(y))):
        return places, places
    cells, ends = np.zeros(len(places), np.int32), []
    for values, size in ((x[places], across), (y[places], up)):
        low, high = values.argmin(), values.argmax()
        scaled = (values - float(values[low])) * ((size - 0.5) / (values[high] - values[low] or 1))
        cells = cells * size + scaled.astype(np.int32)
        ends += [low, high]
    counts = np.bincount(cells)
    chosen = np.zeros(len(counts), np.intp)
    chosen[cells] = places
    chosen[cells[ends]] = places[ends]
    return chosen[counts > 0], counts[counts > 0]


def sample_rows(rows: int, most: int, seed: int) -> Array:
    """All the row numbers, or `most` of them at random, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
