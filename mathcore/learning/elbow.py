"""How many clusters? The squared error and the silhouette for each k."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from scipy.spatial.distance import cdist

from mathcore.errors import InputError
from mathcore.learning.kmeans import Clusters, cluster, count_different
from mathcore.learning.points import Indices, Scaling, as_points, part_of
from mathcore.numerics.arrays import Data, Floats
from mathcore.worked import Calculation, Notice, Step, Table, short_repr, with_working

_MOST_K = 10
_BUDGET_EACH = 2.5e7


@short_repr("best_k", "errors", "silhouettes")
@dataclass(frozen=True)
class Elbow:
    silhouette: float | None  # of the clusters that were found
    errors: list[float]  # for k = 1, 2, 3...
    silhouettes: list[float | None]

    @property
    def best_k(self) -> int | None:
        scores = {k: s for k, s in enumerate(self.silhouettes, 1) if s is not None}
        return max(scores, key=scores.__getitem__, default=None)


def silhouette(distances: Floats, labels: Indices, shares: Floats | None = None) -> float | None:
    """The mean of (b − a) / max(a, b), from all pairs' distances. A point on its own scores 0."""
    _, codes, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    if not 1 < len(sizes) < len(labels):
        return None
    each = np.ones(len(codes)) if shares is None else shares
    members = np.eye(len(sizes))[codes] * each[:, None]
    totals, weights = distances @ members, members.sum(axis=0)
    own, fellows = (np.arange(len(codes)), codes), weights[codes] - each
    inside, means = totals[own] / np.where(fellows, fellows, 1), totals / weights
    means[own] = np.inf
    outside = means.min(axis=1)
    larger = np.maximum(inside, outside)
    scores = (outside - inside) * (fellows > 0) / np.where(larger, larger, 1)
    return float(np.average(scores, weights=shares))


@with_working
def choose_k(
    points: Data, clusters: Clusters | int, scale: str = "none", seed: int = 1
) -> Calculation[Elbow]:
    """The squared error and the silhouette for each k up to 10, on at most 1,000 of the rows.

    Args:
        points: One row for each point.
        clusters: What `cluster` made of them, or how many clusters it is to make.
        scale: As given to `cluster`.
        seed: For the random starts.

    >>> points = [[0], [1], [10], [11]]
    >>> choose_k(points, 3).best_k
    2
    """
    points = as_points(points, "points")
    if isinstance(clusters, int | np.integer):
        clusters = cluster(points, int(clusters), scale=scale, seed=seed)
    if not isinstance(clusters, Clusters):
        raise InputError("clusters", "Give a number of clusters, or what `cluster` returned.")
    if len(points) != len(clusters.labels):
        raise InputError("points", "Give the points that these clusters were made from.")
    shares = part_of(clusters.shares, clusters.sample)
    sample = Scaling.fitted(points, scale, shares=clusters.shares).apply(points[clusters.sample])
    if len(sample) < len(points):
        yield Notice(f"The charts and silhouettes use {len(sample):,} rows, picked at random.")
    distances = cdist(sample, sample)
    tried = []
    for k in range(1, count_different(sample, _MOST_K) + 1):
        best = cluster(sample, k, starts=4, seed=seed, budget=_BUDGET_EACH, shares=shares)
        if k == len(clusters.centres) and len(sample) == len(points):
            best = min(clusters, best, key=lambda each: each.squared_error)
        tried.append(best)
    errors = [each.squared_error for each in tried]
    scores = [silhouette(distances, each.labels, shares) for each in tried]
    table = Table(["k", "Squared error", "Silhouette"], list(zip(count(1), errors, scores)))
    text = (
        "More clusters can always lower the error, so look for the elbow, where it stops falling "
        "fast. Or take the highest silhouette: for each point, a is its mean distance to the rest "
        "of its cluster, and b to the next nearest cluster. A mean s near 1 shows tight, separate "
        "clusters, and near 0 overlapping ones."
    )
    elbow = Elbow(silhouette(distances, clusters.labels[clusters.sample], shares), errors, scores)
    yield Step("Choose k", text, r"s = \frac{b - a}{\max(a, b)}", table=table, state=elbow)
    return elbow
