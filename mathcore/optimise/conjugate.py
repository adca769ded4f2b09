"""Conjugate gradient (Hestenes and Stiefel), and the steepest descent that it improves on."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
from scipy import sparse

from mathcore.algebra.exact import bit_length
from mathcore.errors import InputError, counted
from mathcore.linalg import Matrix
from mathcore.linalg.entries import Entry, floats
from mathcore.numerics.arrays import Array, Data, check_paired
from mathcore.numerics.floats import as_float
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Step, Value, short_repr, with_working

TOLERANCE = Param("tolerance", r"\varepsilon", "Tolerance", Domain(1e-14, 0.1), 1e-10)
ITERATIONS = Param("iterations", "n", "Most iterations", Domain(1, whole=True))
MAX_SHOWN = 8  # unknowns, for vectors in steps, a kept path and fractions
_MAX_BITS = 400
_LARGEST = 1e50  # products of three such numbers, and of their inverses, still fit a float

_ENDINGS = {
    "ok": "After $count, the residual b − Ax has length $residual, so x solves the system.",
    "not-converged": (
        "The limit of $count is reached, and the residual b − Ax still has length $residual. "
        "The matrix may be singular, or nearly so."
    ),
    "not-positive-definite": (
        "Along the next direction p, the curvature pᵀAp is not positive. So A is not positive "
        "definite: the surface is no bowl, and the method cannot go on. Use elimination instead."
    ),
}


@short_repr("x", "iterations", "outcome")
@dataclass(frozen=True)
class Solution:
    a: Any  # dense or sparse
    b: Array
    x: Array
    residuals: list[float]  # the length of b − Ax at the start and after each iteration
    path: list[Array]  # empty above MAX_SHOWN unknowns
    outcome: str

    @property
    def iterations(self) -> int:
        return len(self.residuals) - 1

    @property
    def ending(self) -> Step:
        values = {"count": counted(self.iterations, "iteration"), "residual": self.residuals[-1]}
        return Step("Stop", _ENDINGS[self.outcome], values=values, outcome=self.outcome)

    @property
    def condition(self) -> float | None:
        """A dense matrix's greatest eigenvalue over its least, if all are positive."""
        values = np.linalg.eigvalsh(floats(self.a))
        return float(values[-1]) / float(values[0]) if values[0] > 0 else None

    def height(self, x: Array, y: Array) -> Array:
        """The bowl ½xᵀAx − bᵀx, for two unknowns."""
        a, b = floats(self.a), floats(self.b)
        return np.asarray((a[0, 0] * x / 2 + a[0, 1] * y - b[0]) * x + (a[1, 1] * y / 2 - b[1]) * y)


def symmetric(a: Any) -> Any:
    """The entries of a matrix, dense or sparse, that is square and symmetric but for rounding."""
    is_sparse = bool(sparse.issparse(a))
    a = a.tocsr().astype(float, copy=False) if is_sparse else Matrix(a, "a").array
    if a.shape[0] != a.shape[1]:
        raise InputError("a", "A must be square, but it is {} × {}.".format(*a.shape))
    largest = _largest(a.data if is_sparse else a, "a")
    gaps = a - a.T  # each gap is there with both signs
    rounding = 0 if a.dtype == object else 1e-13 * largest
    if (gaps.data if is_sparse else gaps).max(initial=0) > rounding:
        i, j = (int(index) + 1 for index in divmod(gaps.argmax(), a.shape[0]))
        cause = f"A must be symmetric, but row {i}, column {j} differs from row {j}, column {i}"
        raise InputError("a", f"{cause}. Make them equal, or solve by elimination.")
    return a


def _largest(entries: Array, field: str) -> float:
    largest = as_float(np.abs(entries).max(initial=0))
    if entries.dtype == complex or (largest and not 1 / _LARGEST <= largest <= _LARGEST):
        mend = "Use finite real numbers, the largest from 1e-50 to 1e50. Rescale them."
        raise InputError(field, mend)
    return largest


def _vector(entries: Any, size: int, field: str) -> Array:
    entries = (entries if isinstance(entries, Matrix) else Matrix.column(entries, field)).array
    if not entries.size == max(entries.shape) == size:
        raise InputError(field, f"This needs one number for each of the {size} rows of A.")
    _largest(entries, field)
    return np.asarray(entries).ravel()


@with_working
def conjugate_gradient(
    a: Any,
    b: Data,
    start: Data | None = None,
    *,
    tolerance: float = 1e-10,
    iterations: int | None = None,
    precondition: Callable[[Array], Array] | None = None,
    steepest: bool = False,
) -> Calculation[Solution]:
    """Solve Ax = `b` from `start`, for a symmetric positive definite `a`, dense or SciPy sparse.

    It stops when the residual is within `tolerance` of b's length, or after `iterations`.
    `precondition` solves a nearby system. `steepest` forgets the last direction.

    >>> [str(entry) for entry in conjugate_gradient([[4, 1], [1, 3]], [1, 2]).x]
    ['1/11', '7/11']
    """
    check_paired(a=a, b=b, start=start)
    if precondition is not None and not callable(precondition):
        raise InputError("precondition", "Give a function, such as Factor(a, ordering).solve.")
    a = symmetric(a)
    b = _vector(b, size := a.shape[0], "b")
    x = np.full(size, b[0] * 0) if start is None else _vector(start, size, "start")
    is_small = size <= MAX_SHOWN
    if not (is_small and a.dtype == b.dtype == x.dtype == object):
        a, b, x = map(floats, (a, b, x))
    tolerance = TOLERANCE.check(tolerance)
    limit = max(10 * size, 500) if iterations is None else ITERATIONS.check(iterations)
    r = b - a @ x
    squared = r.dot(r)
    goal = tolerance**2 * as_float(b.dot(b) or squared)
    residuals, path = [math.sqrt(squared)], [x] * is_small
    yield _first_step(r, residuals[0], steepest)
    p, previous, outcome = r, None, "ok"
    # In fractions, conjugate gradient ends on the exact answer, so it is not stopped short.
    while squared > (0 if type(squared) is Fraction and not steepest else goal):
        if len(residuals) > limit:
            outcome = "not-converged"
            break
        z = precondition(floats(r)) if precondition else r
        along = r.dot(z) if precondition else squared
        beta = along / previous if previous and not steepest else 0
        p = z + beta * p if beta else z
        pushed = a @ p
        curvature = p.dot(pushed)
        if not curvature > 1e-120 * as_float(along) or residuals[-1] > 1e25 * residuals[0]:
            outcome = "not-positive-definite"
            break
        alpha = along / curvature
        x, r = x + alpha * p, r - alpha * pushed
        if x.dtype == object and (precondition or max(map(bit_length, x)) > _MAX_BITS):
            a, b, x, r, p = map(floats, (a, b, x, r, p))
            along = float(along)
        squared, last, previous = r.dot(r), previous, along
        if squared <= goal and x.dtype != object:
            # Rounding lets the updated residual drift, so check it, and start afresh if need be.
            r = b - a @ x
            squared, previous = r.dot(r), None
        residuals.append(math.sqrt(squared))
        path += [x] * is_small
        numbers = {"along": along, "curvature": curvature, "alpha": alpha, "beta": beta}
        yield _move_step(residuals, numbers | {"last": last}, (p, x, r) if is_small else ())
    solution = Solution(a, b, x, residuals, path, outcome)
    yield solution.ending
    return solution


def _first_step(r: Array, size: float, steepest: bool) -> Step:
    latex = r"\|\mathbf{r}_0\| = $size"
    if len(r) <= MAX_SHOWN:
        latex = r"\mathbf{r}_0 = \mathbf{b} - A\mathbf{x}_0 = $r \qquad " + latex
    return Step(
        "Find the residual",
        "The solution of Ax = b is the bottom of the bowl ½xᵀAx − bᵀx. The residual r is what the "
        "equations still miss by, and it points straight downhill.",
        latex,
        {"r": Matrix.wrap(r[:MAX_SHOWN].copy()), "size": size},
        method="Steepest descent" if steepest else "Conjugate gradient",
        state=0,
    )


_BETA = (
    r"\beta = \frac{\|\mathbf{r}\|^2}{\|\mathbf{r}_{\text{old}}\|^2} = \frac{$along}{$last} = $beta"
)
_ALPHA = (
    r"\alpha = \frac{\|\mathbf{r}\|^2}{\mathbf{p}^{\mathsf{T}} A \mathbf{p}}"
    r" = \frac{$along}{$curvature} = $alpha"
)
_UPDATES = (
    r"\mathbf{x}_{$k} = \mathbf{x}_{$j} + \alpha \mathbf{p} = $x \qquad "
    r"\mathbf{r}_{$k} = \mathbf{r}_{$j} - \alpha A \mathbf{p} = $r"
)


def _move_step(
    residuals: list[float], numbers: dict[str, Entry], vectors: tuple[Array, ...]
) -> Step:
    k = len(residuals) - 1
    values: dict[str, Value] = numbers | {"k": k, "j": k - 1, "size": residuals[-1]}
    text, lines = "Head along the residual.", [r"\mathbf{p} = \mathbf{r}"]
    if numbers["beta"]:
        text = (
            "Add β times the last direction to the residual. That makes the new direction "
            "conjugate to the earlier ones: moving along it undoes none of their work."
        )
        lines = [_BETA, r"\mathbf{p} = \mathbf{r} + \beta \mathbf{p}_{\text{old}}"]
    if vectors:
        values.update(zip("pxr", map(Matrix.wrap, vectors), strict=True))
        lines[-1] += " = $p"
    text += " The step α reaches the lowest point on that line, leaving a residual of $size."
    latex = r" \qquad ".join([*lines, _ALPHA, _UPDATES] if vectors else [*lines, _ALPHA])
    return Step("Iteration $k", text, latex, values, state=k)
