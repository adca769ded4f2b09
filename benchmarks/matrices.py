"""Matrix beside NumPy at 1,000 × 1,000. Each time is the best of several, and includes wrapping."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.linalg

from mathcore import Matrix

SIZE = 1000
SECONDS_EACH = 1.5
_THREADS_SETTLE = 0.15  # NumPy and SciPy each have BLAS threads, which spin briefly after a call


def best_times(calls: list[Callable[[], Any]]) -> list[float]:
    best = [float("inf")] * len(calls)
    for _ in range(3):
        for index, call in enumerate(calls):
            time.sleep(_THREADS_SETTLE)
            stop = time.perf_counter() + SECONDS_EACH / 6
            while (start := time.perf_counter()) < stop:
                call()
                best[index] = min(best[index], time.perf_counter() - start)
    return best


def main() -> None:
    chance, wrap = np.random.default_rng(), Matrix.wrap
    a, b = chance.standard_normal((2, SIZE, SIZE))
    vector, definite = b[0], a @ a.T + np.eye(SIZE)
    tall = np.ascontiguousarray(a[:, : SIZE // 2])
    jobs: dict[str, list[Callable[[], Any]]] = {
        "sum": [lambda: wrap(a) + wrap(b), lambda: a + b],
        "product": [lambda: wrap(a) @ wrap(b), lambda: a @ b],
        "det": [lambda: wrap(a).det(), lambda: np.linalg.slogdet(a)],
        "inverse": [lambda: wrap(a).inverse(), lambda: np.linalg.inv(a)],
        "solve": [lambda: wrap(a).solve(vector), lambda: np.linalg.solve(a, vector)],
        "least squares": [lambda: wrap(tall).solve(vector), lambda: np.linalg.lstsq(tall, vector)],
        "rank": [lambda: wrap(a).rank(), lambda: np.linalg.matrix_rank(a)],
        "cond": [lambda: wrap(a).cond(), lambda: np.linalg.cond(a)],
        "lu (SciPy)": [lambda: wrap(a).lu(), lambda: scipy.linalg.lu(a)],
        "qr": [lambda: wrap(a).qr(), lambda: np.linalg.qr(a)],
        "cholesky": [lambda: wrap(definite).cholesky(), lambda: np.linalg.cholesky(definite)],
        "eig, symmetric": [lambda: wrap(definite).eig(), lambda: np.linalg.eigh(definite)],
        "eig": [lambda: wrap(a).eig(), lambda: np.linalg.eig(a)],
        "svd": [lambda: wrap(a).svd(), lambda: np.linalg.svd(a, full_matrices=False)],
    }
    print(f"{'':16}{'Matrix':>12}{'NumPy':>12}{'ratio':>8}   (the aim is at most 1.1)")
    for name, calls in jobs.items():
        ours, theirs = best_times(calls)
        print(f"{name:16}{ours * 1e3:9.1f} ms{theirs * 1e3:9.1f} ms{ours / theirs:8.2f}")
