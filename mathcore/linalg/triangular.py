"""Forward and back substitution: how every decomposition goes on to solve a system."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import scipy.linalg

from mathcore.linalg import lapack
from mathcore.linalg.elimination import uses_fractions
from mathcore.linalg.entries import EPSILON, MAX_TAUGHT_SIDE, check_overflow, floats
from mathcore.linalg.errors import SingularError
from mathcore.linalg.matrix import Matrix, Vector, as_matrix
from mathcore.worked import Calculation, Formula, Step, with_working


@dataclass(frozen=True)
class Factorisation(ABC):
    """The factors of `a`, which unpack in the order of `named`."""

    a: Matrix = field(kw_only=True, repr=False)

    @property
    def named(self) -> dict[str, Matrix]:
        return {name: factor for name, factor in vars(self).items() if name != "a"}

    def __iter__(self) -> Iterator[Matrix]:
        return iter(self.named.values())

    @with_working
    def solve(self, b: Vector) -> Calculation[Matrix]:
        """The x with Ax = b; for a tall matrix, the x of least squares."""
        b = as_matrix(b)
        try:
            x = yield from self._substituting(b)
        except SingularError:
            if self.a.rank() < self.a.shape[1]:
                raise
        else:
            if x.is_exact or self.a.shape[0] > self.a.shape[1] or _holds(self.a, x, b):
                return x
        x = self.a.solve(b)
        text = (
            "Rounding has cost these factors what some of the equations say, as happens when rows "
            "differ widely in size or are nearly dependent. So x is found afresh from A itself."
        )
        yield Step("Go back to A", text, "x = $x", {"x": x})
        return x

    @abstractmethod
    def _substituting(self, b: Matrix) -> Calculation[Matrix]: ...


def _holds(a: Matrix, x: Matrix, b: Matrix) -> bool:
    """Whether every equation holds on its own scale, however small that is."""
    rows, found, right = map(np.asarray, (a, x, b))
    with np.errstate(all="ignore"):
        # Where an unknown should be 0, an equation in it alone has only the rounding of the rest.
        lone = (right == 0) * abs(rows).max(1, keepdims=True) * abs(found).max(0)
        sizes = abs(rows) @ abs(found) + abs(right) + lone * (abs(rows) @ abs(found) < 1e-14 * lone)
        return bool((abs(rows @ found - right) <= 64 * len(rows) * EPSILON * sizes).all())


def substitute(t: Matrix, b: Matrix, system: str, name: str, lower: bool) -> Calculation[Matrix]:
    """Solve a triangular `system` for the unknown `name`, one row at a time."""
    size = t.square_size("a solution by substitution")
    if b.shape[0] != size:
        raise t.mismatch(b, "b needs one row for each row of A")
    is_exact = uses_fractions(t) and b.is_exact
    _check_pivots(t, lower)
    title = f"Solve {system} {'forwards' if lower else 'backwards'}"
    if not is_exact and size > MAX_TAUGHT_SIDE:
        x = scipy.linalg.solve_triangular(np.asarray(t), np.asarray(b), lower=lower)
        result = Matrix.wrap(check_overflow(x))
        yield Step(title, "LAPACK substitutes row by row.", f"{name} = $x", {"x": result})
        return result
    rows, right = (each.array if is_exact else floats(each.array) for each in (t, b))
    x = np.zeros(b.shape, np.result_type(rows, right))
    lines = []
    for i in range(size) if lower else reversed(range(size)):
        with np.errstate(all="ignore"):
            known = rows[i] @ x
            x[i] = check_overflow((right[i] - known) / rows[i, i])
        numbers = {"b": right.item(i, 0), "known": known.item(0), "pivot": rows.item(i, i)}
        latex = name + r"_{$i} = \frac{$b - $known}{$pivot} = $x"
        lines.append(Formula(latex, i=i + 1, x=x.item(i, 0), **numbers))
    result = Matrix.wrap(x)
    text = (
        f"From the {'top' if lower else 'bottom'}, each row has one new unknown: take the terms "
        "already known from its right side, and divide by the diagonal entry."
    )
    shown = lines if b.shape[1] == 1 else [Formula(f"{name} = $x", x=result)]
    yield Step(title, text, "$lines", {"lines": Formula.join(r"\qquad", shown)})
    return result


def _check_pivots(t: Matrix, lower: bool) -> None:
    """Rounding leaves a dependent column a small pivot in an upper factor, and 1 in LU's lower."""
    size = t.shape[0]
    rank, pivots = int(np.count_nonzero(t.array.diagonal())), abs(t.array.diagonal())
    if not (t.is_exact or lower):
        level = lapack.ldexp(t.array, lapack.scale_exponents(t.array, 0))
        if (pivots := abs(level.diagonal())).min() < 1e-5:
            rank = lapack.numerical_rank(np.linalg.svdvals(level), t.shape)
    if rank < size:
        kept = np.argsort(pivots, kind="stable")[size - rank :]
        raise SingularError.of(tuple(kept.tolist()), size, t.is_exact)
