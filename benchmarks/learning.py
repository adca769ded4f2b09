"""Neighbours, k-means, factorisation and the measures, with steps off, beside their peers."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import stats
from scipy.spatial import distance
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF
from sklearn.neighbors import KNeighborsClassifier
from threadpoolctl import threadpool_limits

from benchmarks.timing import best_time
from mathcore.learning.distances import compare
from mathcore.learning.kmeans import cluster
from mathcore.learning.knn import classify
from mathcore.learning.nmf import factorise
from mathcore.learning.spread import impurity, spread

Job = tuple[str, Callable[[], object], Callable[[], object]]


def on_points(rows: int, columns: int) -> Iterator[Job]:
    chance = np.random.default_rng(rows + columns)
    labels = chance.integers(5, size=rows)
    x = chance.normal(size=(rows, columns)) + 2 * chance.normal(size=(5, columns))[labels]
    at, v = x[: min(rows // 5, 1000)] + 0.1, np.abs(x)
    yield (
        f"knn, {columns} columns",
        lambda: classify(x, labels, at, k=5),
        lambda: KNeighborsClassifier(5).fit(x, labels).predict(at),
    )
    yield (
        f"k-means, {columns} columns",
        lambda: cluster(x, centres=x[:5]),
        lambda: KMeans(5, init=x[:5], n_init=1, tol=0).fit(x),
    )
    yield (
        f"k-means++, {columns} columns",
        lambda: cluster(x, 5, starts=3),
        lambda: KMeans(5, n_init=3, tol=0, random_state=1).fit(x),
    )
    rank = min(columns - 1, 4)
    rounds = factorise(v, rank, rounds=50).rounds
    yield (
        f"nmf, {columns} columns",
        lambda: factorise(v, rank, rounds=rounds),
        lambda: NMF(rank, init="random", solver="mu", max_iter=rounds, tol=0).fit_transform(v),
    )


def on_lists(rows: int) -> Iterator[Job]:
    chance = np.random.default_rng(rows)
    (a, b), labels = chance.random((2, rows)), chance.integers(5, size=rows)
    peers = distance.euclidean, distance.cityblock, distance.cosine, distance.correlation

    def measures() -> object:
        found = compare(a, b)
        return found.euclidean, found.manhattan, found.cosine, found.pearson

    yield "four distances", measures, lambda: [peer(a, b) for peer in peers]
    yield "mean and variance", lambda: spread(a).sample_variance, lambda: (a.mean(), stats.tvar(a))
    yield (
        "entropy",
        lambda: impurity(labels),
        lambda: stats.entropy(np.unique(labels, return_counts=True)[1], base=2),
    )


def main() -> None:
    print("Processor time on one thread, ours over scikit-learn's or SciPy's")
    with threadpool_limits(1):
        for rows, repeats, aim in ((50, 20, 1), (100_000, 3, 2)):
            print(f"{rows:,} rows (the aim is below {aim})")
            jobs = [job for columns in (2, 8, 20) for job in on_points(rows, columns)]
            for name, *calls in [*jobs, *on_lists(rows)]:
                ours, theirs = (best_time(call, repeats) for call in calls)
                print(f"  {name:24}{ours * 1e3:9.2f} ms{theirs * 1e3:9.2f} ms{ours / theirs:7.2f}")
