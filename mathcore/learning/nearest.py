"""Finding the k rows nearest to a point. Of rows equally far away, the earlier comes first."""

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from mathcore.learning.points import Floats, Indices

TIE = 1e-10  # distances this close, relatively, differ only by rounding: 0.3 − 0.2 and 0.2 − 0.1
_TREE_COLUMNS = 8  # with more, a tree must look at nearly every row
_CHUNK = 4_000_000
_NAMES = {"euclidean": "euclidean", "manhattan": "cityblock"}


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
    if unsettled.size:
        distances[unsettled], rows[unsettled] = _scan(points, queries[unsettled], k, metric)
    return distances, rows


def _scan(points: Floats, queries: Floats, k: int, metric: str) -> tuple[Floats, Indices]:
    """Scores every row cheaply, and measures exactly those that could be among the nearest."""
    distances, rows = np.empty((len(queries), k)), np.empty((len(queries), k), np.intp)
    by_product = metric == "euclidean" and len(queries) > 4
    if by_product:
        # |x − q|² is |x|² − 2 q·x plus a constant, so one matrix product ranks all the rows.
        origin = points.mean(axis=0)
        shifted = points - origin
        lengths = np.einsum("ij,ij->i", shifted, shifted)
        extended, longest = np.column_stack([shifted, lengths]).T, lengths.max()
    stride, size = max(1, min(16, len(points) // (50 * k))), max(1, _CHUNK // len(points))
    for start in range(0, len(queries), size):
        part = queries[start : start + size]
        if by_product:
            offsets = part - origin
            scores = np.column_stack([-2 * offsets, np.ones(len(part))]) @ extended
        else:
            scores = _distances(part, points, metric)
        # The k-th best of some rows is no better than the k-th best of all.
        bounds = np.partition(scores[:, ::stride], k - 1, axis=1)[:, k - 1]
        bounds = bounds + 8 * TIE * ((offsets**2).sum(axis=1) + longest if by_product else bounds)
        for place, (score, bound) in enumerate(zip(scores, bounds, strict=True), start):
            near = np.flatnonzero(score <= bound)
            if by_product:
                exact = _distances(queries[place : place + 1], points.take(near, 0), metric)[0]
            else:
                exact = score[near]
            best = _first(exact, k)
            distances[place], rows[place] = exact[best], near[best]
    return distances, rows


def _distances(queries: Floats, points: Floats, metric: str) -> Floats:
    return np.asarray(cdist(queries, points, _NAMES[metric]))  # type: ignore[call-overload]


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
