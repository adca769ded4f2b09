"""Times the optimisation lessons beside SciPy: python -m benchmarks.optimise

Each side gets its problem ready-made: SciPy as callables and arrays, ours already read from text.
"""

import math
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial

import numpy as np
from scipy import optimize
from scipy.sparse import diags_array
from scipy.sparse.linalg import cg

from benchmarks.timing import best_time
from mathcore.optimise.conjugate import conjugate_gradient
from mathcore.optimise.function import Function
from mathcore.optimise.minimise import minimise
from mathcore.optimise.newton import newton_root
from mathcore.optimise.programme import Constraint, Programme
from mathcore.optimise.simplex import linear_programme
from mathcore.optimise.sparse_systems import example_matrix

Case = tuple[str, Callable[[], object], Callable[[], object]]


def _roots() -> Iterator[Case]:
    for text, f, slope in (
        ("x^2 - 2", lambda x: x * x - 2, lambda x: 2 * x),
        ("cos(x) - x", lambda x: math.cos(x) - x, lambda x: -math.sin(x) - 1),
    ):
        theirs = partial(optimize.newton, f, 1.0, slope, tol=1e-12)
        yield f"root of {text}", partial(newton_root, Function(text), 1), theirs


def _minima() -> Iterator[Case]:
    valley, start = Function("(1 - x)^2 + 100(y - x^2)^2"), [-1.2, 1]
    derivatives = {"jac": optimize.rosen_der, "hess": optimize.rosen_hess, "tol": 1e-8}
    for ours, theirs in (("newton", "Newton-CG"), ("trust-region", "trust-exact")):
        scipy = partial(optimize.minimize, optimize.rosen, start, method=theirs, **derivatives)
        yield f"Rosenbrock, {ours}", partial(minimise, valley, start, ours), scipy


def _systems() -> Iterator[Case]:
    random = np.random.default_rng(1)
    offsets = [-316, -1, 0, 1, 316]
    for name, a in (
        ("2 dense", np.array([[4.0, 1], [1, 3]])),
        ("30 dense", example_matrix("random", 30).toarray()),
        ("400 sparse", example_matrix("grid", 400)),
        (
            "100,000 sparse",
            diags_array([-1, -1, 4.05, -1, -1], offsets=offsets, shape=(10**5,) * 2),
        ),
    ):
        a, b = a if "dense" in name else a.tocsr(), random.normal(size=a.shape[0])
        theirs = partial(cg, a, b, rtol=1e-10)
        yield f"conjugate gradient, {name}", partial(conjugate_gradient, a, b), theirs


def _programmes() -> Iterator[Case]:
    random = np.random.default_rng(1)
    for rows, columns in ((3, 2), (8, 6), (60, 40)):
        a = random.integers(1, 10, (rows, columns))
        b, c = random.integers(50, 100, rows), random.integers(1, 10, columns)
        exact = [list(map(Fraction, row)) for row in (*np.c_[a, b].tolist(), c.tolist())]
        constraints = [Constraint(row[:-1], "<=", row[-1]) for row in exact[:-1]]
        programme = Programme([f"x{j}" for j in range(columns)], True, exact[-1], constraints)
        theirs = partial(optimize.linprog, -c, a, b)
        yield f"simplex, {rows} × {columns}", partial(linear_programme, programme), theirs


def main() -> None:
    print("SciPy's time over ours; above 1, ours is faster")
    for name, ours, theirs in (*_roots(), *_minima(), *_systems(), *_programmes()):
        repeats = 3 if "100,000" in name else 40
        mine, other = best_time(ours, repeats), best_time(theirs, repeats)
        print(f"{name:38}{other / mine:6.2f}   ({mine * 1000:.3f} ms)")


if __name__ == "__main__":
    main()
