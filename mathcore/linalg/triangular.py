"""Forward and back substitution: how every decomposition goes on to solve a system."""

import numpy as np
import scipy.linalg

from mathcore.linalg import floating
from mathcore.linalg.elimination import by_fractions
from mathcore.linalg.entries import EPSILON, MAX_TAUGHT_SIDE, floats, in_range
from mathcore.linalg.errors import SingularError
from mathcore.linalg.matrix import Matrix
from mathcore.worked import Formula, Step, Working


def substitute(t: Matrix, b: Matrix, system: str, name: str, lower: bool) -> Working[Matrix]:
    """Solve a triangular `system` for the unknown `name`, one row at a time."""
    size = t.square_size("a solution by substitution")
    if b.shape[0] != size:
        raise t.mismatch(b, "b needs one row for each row of A")
    is_exact = by_fractions(t) and b.is_exact
    _check_pivots(t)
    title = f"Solve {system} {'forwards' if lower else 'backwards'}"
    if not is_exact and size > MAX_TAUGHT_SIDE:
        x = scipy.linalg.solve_triangular(np.asarray(t), np.asarray(b), lower=lower)
        result = Matrix.wrap(in_range(x))
        yield Step(title, "LAPACK substitutes row by row.", f"{name} = $x", {"x": result})
        return result
    rows, right = (each.array if is_exact else floats(each.array) for each in (t, b))
    x = np.zeros(b.shape, np.result_type(rows, right))
    lines = []
    for i in range(size) if lower else reversed(range(size)):
        with np.errstate(all="ignore"):
            known = rows[i] @ x
            x[i] = in_range((right[i] - known) / rows[i, i])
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


def _check_pivots(t: Matrix) -> None:
    diagonal, size = t.array.diagonal(), t.shape[0]
    if t.is_exact:
        lost = diagonal == 0
    else:
        lost = abs(diagonal) <= size * EPSILON * abs(t.array).max()
        if diagonal.all() and lost.any():  # perhaps only a matter of units
            level = floating.shifted(t.array, floating.levelling(t.array, 0))
            lost = abs(level.diagonal()) <= size * EPSILON
    if lost.any():
        raise SingularError.of(tuple(np.flatnonzero(~lost).tolist()), size, t.is_exact)
