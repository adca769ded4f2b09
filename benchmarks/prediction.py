"""The prediction lessons, with steps off, beside mlxtend, SciPy and pandas."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
from mlxtend import frequent_patterns, preprocessing
from scipy import linalg, sparse, stats

from benchmarks.timing import best_time
from mathcore.prediction import MarkovChain, SlopeOne, association_rules, beta_binomial

Case = tuple[str, str, Callable[[], object], Callable[[], object]]


def _mlxtend(baskets: list[list[int]], support: float) -> object:
    grid = pd.DataFrame(preprocessing.TransactionEncoder().fit_transform(baskets))
    sets = frequent_patterns.apriori(grid, support)
    return frequent_patterns.association_rules(sets, len(grid), min_threshold=0.3)


def _chain(visits: np.ndarray) -> object:
    return MarkovChain.from_visits(visits).stationary()


def _pandas_chain(visits: np.ndarray) -> object:
    p = pd.crosstab(visits[:-1], visits[1:], normalize="index").to_numpy()
    return linalg.null_space(p.T - np.eye(len(p)))


def _slope_one(users: np.ndarray, items: np.ndarray, ratings: np.ndarray) -> object:
    return SlopeOne(users, items, ratings).predict(users[0])


def _sparse_slope_one(users: np.ndarray, items: np.ndarray, ratings: np.ndarray) -> object:
    scores = sparse.csr_array((ratings, (users, items)))
    rated = (scores > 0).astype(float)
    mine = scores[users[0]].toarray()
    own = np.flatnonzero(mine)
    counts = rated.T @ rated[:, own]
    gaps = scores.T @ rated[:, own] - rated.T @ scores[:, own]
    return (gaps.sum(axis=1) + counts @ mine[own]) / np.maximum(counts.sum(axis=1), 1)


def _cases() -> Iterator[Case]:
    rng = np.random.default_rng(0)
    for rows, items, support in ((20, 6, 0.2), (100_000, 100, 0.01)):
        grid = rng.random((rows, items)) < 0.7 / np.arange(1, items + 1) ** 0.7
        baskets = [np.flatnonzero(row).tolist() for row in grid]
        ours = partial(association_rules, baskets, support, 0.3)
        yield f"Apriori, {rows:,} baskets", "mlxtend", ours, partial(_mlxtend, baskets, support)
    for rows, states in ((50, 4), (100_000, 100)):
        visits = rng.integers(states, size=rows)
        pair = partial(_chain, visits), partial(_pandas_chain, visits)
        yield f"Markov chain, {rows:,} visits", "pandas and SciPy", *pair
    for rows, people, items in ((30, 8, 6), (100_000, 1000, 1700)):
        cells = rng.choice(people * items, rows, replace=False)
        columns = *np.divmod(cells, items), rng.integers(1, 6, rows).astype(float)
        pair = partial(_slope_one, *columns), partial(_sparse_slope_one, *columns)
        yield f"Slope One, {rows:,} ratings", "scipy.sparse", *pair
    ours = partial(beta_binomial, 1, 1, 7, 10)
    yield "Beta-binomial interval", "scipy.stats", ours, lambda: stats.beta(8, 4).interval(0.95)


def main() -> None:
    for name, peer, ours, theirs in _cases():
        repeats = 2 if "100,000" in name else 20
        mine, other = best_time(ours, repeats), best_time(theirs, repeats)
        print(f"{name:32} {mine * 1000:8.2f} ms, {mine / other:5.2f} times the time of {peer}")
