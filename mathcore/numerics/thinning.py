"""Thinning a crowd of points: at random, or on a grid so that the outlying ones stay."""

from collections.abc import Sequence
from typing import NamedTuple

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


class Crowds(NamedTuple):
    """Places at which rows gather."""

    counts: Array
    groups: Array  # the commonest at each
    rows: Array  # the index of one that is there
    cells: Array  # on a grid, its column and its row


def crowds(
    x: Array,
    y: Array,
    groups: Array,
    weights: Array | None = None,
    edges: Sequence[Array] = (),
) -> Crowds:
    """In the cells of a grid with these even `edges`; without, at each different point of a group.

    >>> crowds(np.array([1, 1, 2]), np.array([5, 5, 5]), np.zeros(3, int)).counts.tolist()
    [2, 1]
    """
    if not edges:
        points = np.column_stack([x, y, groups])
        _, rows, places = np.unique(points, axis=0, return_index=True, return_inverse=True)
        order = rows.argsort()
        counts = np.bincount(places, weights).astype(np.int64)
        return Crowds(counts[order], groups[rows[order]], rows[order], rows[:0])
    shape, kinds = [len(each) - 1 for each in edges], int(groups.max()) + 1
    across, up = (
        ((values - ends[0]) / (ends[-1] - ends[0]) * size).astype(np.intp).clip(0, size - 1)
        for values, ends, size in zip((x, y), edges, shape, strict=True)
    )
    places, size = up * shape[0] + across, shape[0] * shape[1]
    held = np.bincount(places * kinds + groups, weights, size * kinds).reshape(size, kinds)
    rows, used = np.zeros(size, np.intp), np.flatnonzero(held.any(1))
    rows[places] = np.arange(len(places))
    cells = np.column_stack([used % shape[0], used // shape[0]])
    return Crowds(held[used].sum(1).astype(np.int64), held[used].argmax(1), rows[used], cells)


def sample_rows(rows: int, most: int, seed: int) -> Array:
    """All the row numbers, or `most` of them at random, in order."""
    if rows <= most:
        return np.arange(rows)
    return np.sort(np.random.default_rng(seed).choice(rows, most, replace=False))
