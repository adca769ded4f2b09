"""Finding the k rows nearest to a point. Of rows equally far away, the earlier comes first."""

from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from mathcore.learning.points import Indices
from mathcore.numerics.arrays import Floats

TIE = 1e-10  # distances this close, relatively, differ only by rounding: 0.3 − 0.2 and 0.2 − 0.1
_TREE_COLUMNS = 8  # with more, a tree must look at nearly every row
_CHUNK = 4_000_000
_NAMES: dict[str, Any] = {"euclidean": "euclidean", "manhattan": "cityblock"}


def nearest(points: Floats, queries: Floats, k: int, metric: str) -> tuple[Floats, Indices]:
    """The distances and row numbers, with one row for each query, nearest first."""
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    unsettled = np.arange(len(queries))
    if points.shape[1] <= _TREE_COLUMNS and len(queries) > 4:
        tree = KDTree(points, leafsize=24, balanced_tree=False, compact_nodes=False)
        power = 2 if metric == "euclidean" else 1
        found, places = map(np.asarray, tree.query(queries, k + 1, p=power))
        distances, rows = found[:, :k], places[:, :k]
        # A tree puts ties in no fixed order.
        unsettled = np.flatnonzero((found[:, 1:] <= found[:, :-1] * (1 + TIE)).any(axis=1))
    points, numbers = np.ascontiguousarray(points), np.arange(len(points))
    shortlists: Iterator[Indices | slice] = repeat(slice(None))
    if metric == "euclidean" and len(unsettled) > 4:
        shortlists = _shortlists(points, queries[unsettled], k)
    for place, near in zip(unsettled, shortlists, strict=False):
        exact = cdist(queries[[place]], points[near], _NAMES[metric])[0]
        best = _first(exact, k)
        distances[place], rows[place] = exact[best], numbers[near][best]
    return distances, rows


def _shortlists(points: Floats, queries: Floats, k: int) -> Iterator[Indices]:
    """For each query, the rows that could be among its nearest in a straight line."""
    # |x − q|² is |x|² − 2 q·x plus a constant, so one matrix product ranks all the rows.
    origin = points.mean(axis=0)
    points, queries = points - origin, queries - origin
    lengths = np.einsum("ij,ij->i", points, points)
    extended = np.column_stack([points, lengths]).T
    stride, size = max(1, min(16, len(points) // (50 * k))), max(1, _CHUNK // len(points))
    for part in np.split(queries, range(size, len(queries), size)):
        scores = np.column_stack([-2 * part, np.ones(len(part))]) @ extended
        # The k-th best of some rows is no better than the k-th best of all.
        bounds = np.partition(scores[:, ::stride], k - 1, axis=1)[:, k - 1]
        bounds += 8 * TIE * ((part**2).sum(axis=1) + lengths.max())
        yield from map(np.flatnonzero, scores <= bounds[:, None])


def _first(distances: Floats, k: int) -> Indices:
    """The places of the k least, with ties in their own order."""
    edge = np.partition(distances, k - 1)[k - 1]
    within = np.flatnonzero(distances <= edge * (1 + TIE))
    inside = distances[within] < edge * (1 - TIE)
    closer = within[inside]
    closer = closer[distances[closer].argsort()]
    rising = distances[closer]
    ranks = np.cumsum(rising > np.append(0.0, rising)[:-1] * (1 + TIE))
    return np.concatenate([closer[np.lexsort((closer, ranks))], within[~inside][: k - len(closer)]])
