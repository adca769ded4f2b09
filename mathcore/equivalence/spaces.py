"""Answers that stand for a direction or a set: eigenvectors, bases and solutions."""

from collections.abc import Callable, Iterator, Sequence
from operator import itemgetter

import numpy as np

from mathcore.equivalence.comparison import (
    Comparison,
    Difference,
    fault,
    nearest,
    numeric,
    shown,
    wrong_size,
)
from mathcore.equivalence.general import Family, General
from mathcore.equivalence.typed import Typed
from mathcore.numerics.arrays import Array
from mathcore.optimise.programme import Programme

_SAME = 1e-7  # computed values this close, relative to the largest, are one repeated value
_NOISE = 1e-9
_SETTLED = 0.005  # how far an iteration may still be from its limit, as a share


def projector(columns: Array) -> Array:
    """Onto the span of these columns."""
    unit = columns / np.maximum(abs(columns).max(axis=0, initial=0), 1e-300)
    onto: Array = unit @ np.linalg.pinv(unit, _SAME)
    return onto


def lies_in(vector: Array, slack: Array, onto: Array) -> bool:
    """Whether rounding can explain all of the vector that is outside a projector's space."""
    away = np.eye(len(onto)) - onto
    slack = slack * (np.sqrt(2) if vector.imag.any() else 1)
    return bool((abs(away @ vector) <= abs(away) @ slack + _NOISE * abs(vector).max()).all())


def spaces_by_value(values: Array, vectors: Array) -> list[Array]:
    """For each column, the projector onto all the columns that share its value."""
    twins = abs(values[:, None] - values) <= _SAME * abs(values).max()
    return [projector(vectors[:, row]) for row in twins]


def _as_vectors(mine: Typed, length: int, judge: Callable[[Typed, str], Comparison]) -> Comparison:
    """Vectors may be typed as a matrix's columns, or one after another."""
    if not np.isfinite(mine.values).all():
        return fault("A vector’s entries must be finite.")
    if mine.values.ndim == 1 and mine.values.size % length == 0:
        flat = mine
        ways = [flat.arranged(lambda array: array.reshape(length, -1))]
        ways.append(flat.arranged(lambda array: array.reshape(-1, length).T))
    else:
        ways = [mine, mine.T]
    nouns = zip(ways, ("Column", "Vector"), strict=True)
    found = [judge(way, noun) for way, noun in nouns if way.values.shape[:-1] == (length,)]
    return nearest(found) if found else wrong_size(mine, (length,))


def _columns(mine: Typed, noun: str) -> Iterator[tuple[str, Array, Array]]:
    count = mine.values.shape[1]
    for j in range(count):
        yield f"{noun} {j + 1}" if count > 1 else "This", mine.values[:, j], mine.slack[:, j]


def dimension(onto: Array) -> int:
    return round(float(np.trace(onto).real))


def eigenvectors(mine: Typed, values: Array, vectors: Array) -> Comparison:
    """Some or all of them, at any scale and in any order, or another basis of an eigenspace."""
    spaces = spaces_by_value(values[: vectors.shape[1]], vectors)

    def judge(columns: Typed, noun: str) -> Comparison:
        differences, owners = [], []
        for name, vector, slack in _columns(columns, noun):
            homes = [at for at, onto in enumerate(spaces) if lies_in(vector, slack, onto)]
            if homes and vector.any():
                owners.append(max(homes, key=lambda at: np.linalg.norm(spaces[at] @ vector)))
            else:
                differences.append(Difference(f"{name} is not an eigenvector."))
        if differences:
            return Comparison(differences)
        available = dimension(projector(vectors))
        room = {shown(values[at]): dimension(spaces[at]) for at in owners}
        if min(dimension(projector(columns.values)), sum(room.values())) < min(
            len(owners), available
        ):
            return fault("Each is an eigenvector, but they are not independent.")
        which = ", ".join(shown(values[at]) for at in owners)
        return Comparison(note=f"Yours is for λ = {which}. Any scale, sign or order will do.")

    return _as_vectors(mine, len(vectors), judge)


def belongs_to(vector: Typed, value: Typed, values: Array, vectors: Array) -> bool:
    """Whether an eigenvector is for this eigenvalue, or each column of P for its entry of D."""
    if value.values.ndim == 2 and vector.values.shape == value.values.shape:
        pairs = (
            (vector.arranged(itemgetter((..., at))), value.arranged(itemgetter((at, at))))
            for at in range(len(value.values))
        )
        return all(belongs_to(*pair, values, vectors) for pair in pairs)
    if value.values.size > 1 or vector.values.size != len(vectors):
        return True
    values = values[: vectors.shape[1]]
    onto = spaces_by_value(values, vectors)[np.argmin(abs(values - value.values.item()))]
    return direction(vector, onto) is not None


def basis(mine: Typed, right: Array) -> Comparison:
    """Any basis of the null space, of which `right`'s columns are one."""
    onto, needed = projector(right), right.shape[1]

    def judge(columns: Typed, noun: str) -> Comparison:
        strays = (name for name, x, slack in _columns(columns, noun) if not lies_in(x, slack, onto))
        if differences := [Difference(f"{name} does not solve Ax = 0.") for name in strays]:
            return Comparison(differences)
        if not dimension(projector(columns.values)) == columns.values.shape[1] == needed:
            vectors = "one vector other than 0" if needed == 1 else f"{needed} independent vectors"
            return fault(f"That solves Ax = 0, but a basis has {vectors}.")
        return Comparison(note="Any basis of the null space will do.")

    return _as_vectors(mine, len(right), judge)


def orthonormal(mine: Typed, spaces: Sequence[Array], rest: Array) -> Comparison:
    """Perpendicular unit columns, each in its own space, and any further ones in `rest`."""
    height = len(rest)
    if mine.values.ndim == 1 and mine.values.size % height == 0:
        mine = mine.arranged(lambda array: array.reshape(height, -1))
    if mine.values.shape[:-1] != (height,) or not len(spaces) <= mine.values.shape[1] <= height:
        return wrong_size(mine, (height, len(spaces)))
    differences = []
    for j, (name, vector, slack) in enumerate(_columns(mine, "Column")):
        if not abs(np.linalg.norm(vector) - 1) <= np.linalg.norm(slack) + _NOISE:
            differences.append(Difference(f"{name} does not have length 1."))
        elif not lies_in(vector, slack, spaces[j] if j < len(spaces) else rest):
            differences.append(
                Difference(f"{name} points another way, even with its sign changed.")
            )
    if not differences:
        gram, room = product(mine.T, mine)
        if (abs(np.triu(gram, 1)) > room).any():
            return fault("The columns are not perpendicular.")
    return Comparison(differences)


def product(left: Typed, right: Typed) -> tuple[Array, Array]:
    """The matrix product, and how far rounding may have moved each of its entries."""
    a, b = abs(left.values), abs(right.values)
    room = a @ right.loose + left.loose @ (b + right.loose) + _NOISE * (a @ b).max()
    return left.values @ right.values, room


def solution(mine: Typed, x: Array, null_space: Array, *, is_exact: bool = True) -> Comparison:
    """x plus anything in the null space. Unless it `is_exact`, x is that of least squares."""
    typed = mine.shaped(x.shape)
    if typed is None:
        return wrong_size(mine, x.shape)
    onto = projector(null_space)
    noise = _NOISE * abs(x).max()
    moves, slack = (each.reshape(len(x), -1).T for each in (typed.values - x, typed.slack + noise))
    pairs = zip(moves, slack, strict=True)
    many = "There are infinitely many solutions" if is_exact else "Many points come equally close"
    if np.isfinite(moves).all() and all(lies_in(*each, onto) for each in pairs):
        return Comparison(note=f"{many}, and yours is one of them.")
    return fault(f"{many}, but yours is not one. Put it back into Ax.")


def general_solution(mine: General, x: Array, null_space: Array | None) -> Comparison:
    """The same set of solutions, whatever its parameters."""
    if null_space is None:
        return fault("There is only one such point, so it has no parameter.")
    if x.ndim > 1:
        return fault("A general solution can be checked for one right side at a time.")
    if not (families := mine.families(len(x))):
        return fault(f"Give all {len(x)} unknowns.")
    return nearest(_same_set(each, x, null_space) for each in families)


def _same_set(family: Family, x: Array, null_space: Array) -> Comparison:
    onto, needed = projector(null_space), null_space.shape[1]
    faults = []
    if not solution(family.point, x, null_space).correct:
        start = _vector(family.point.values)
        faults.append(f"With each parameter at 0 you have {start}, which is not a solution.")
    for _, vector, slack in _columns(family.directions, ""):
        if not (np.isfinite(vector).all() and lies_in(vector, slack, onto)):
            faults.append(f"Your direction {_vector(vector)} does not solve Ax = 0.")
    if not faults and dimension(projector(family.directions.values)) < needed:
        faults.append(
            f"Those are solutions, but not all. It takes {needed} independent parameters."
        )
    note = "Yours gives the same solutions as the page’s, whatever the parameters."
    return Comparison(list(map(Difference, faults)), "" if faults else note)


def spanned(mine: General, size: int, judge: Callable[[Typed], Comparison]) -> Comparison:
    """Such as t(1, 1), which is judged by the vectors that span it."""
    if not (families := mine.families(size)):
        return fault(f"Give each vector {size} entries.")
    return nearest(judge(_spanning(each)) for each in families)


def _spanning(family: Family) -> Typed:
    """A fixed part counts as one more vector, so that (1, t) is not taken for t(0, 1)."""
    point, directions = family
    if not point.values.any():
        return directions
    pairs = (point.values, directions.values), (point.slack, directions.slack)
    values, slack = map(np.column_stack, pairs)
    return Typed(values, slack, slack)


def _vector(values: Array) -> str:
    return f"({', '.join(map(shown, values))})"


def direction(mine: Typed, onto: Array) -> Comparison | None:
    """Any vector but 0 in a projector's space. None for anything else."""
    typed = mine.shaped((len(onto),))
    if not (typed and np.isfinite(typed.values).all() and typed.values.any()):
        return None
    is_right = lies_in(typed.values, typed.slack, onto)
    return Comparison(note="Its scale does not matter.") if is_right else None


def are_parallel(vector: Array, other: Array) -> bool:
    if vector.shape != other.shape or not (np.isfinite(other).all() and other.any()):
        return False
    return lies_in(other, np.zeros(len(other)), projector(vector[:, None]))


def can_vary(vectors: Array, row: int) -> bool:
    """Whether moving along these columns changes this entry."""
    return bool(projector(vectors)[row, row].real > _SAME**2)


def non_negative_factor(mine: Typed, left: Array, right: Array) -> Comparison | None:
    """Any left factor with a non-negative partner that gives the same product, or else None."""
    from scipy.optimize import nnls  # slow to load

    flipped = mine.shaped(left.T.shape)
    whole = (left @ right).real
    for way in filter(None, (mine.shaped(left.shape), flipped and flipped.T)):
        if np.isfinite(way.values).all() and (way.values == abs(way.values)).all():
            partner = np.transpose([nnls(way.values.real, column)[0] for column in whole.T])
            if same_product(way, Typed(partner, 0 * partner, 0 * partner), whole):
                note = "Features may come at any scale and in any order, and yours fit as well."
                return Comparison(note=note)
    return None


def same_product(left: Typed, right: Typed, whole: Array) -> bool:
    """To within rounding, and what an iteration leaves unsettled."""
    found, room = product(left, right)
    allowed = np.linalg.norm(room) + _SETTLED * np.linalg.norm(whole)
    return bool(np.linalg.norm(found - whole) <= allowed)


def optimum(mine: Typed, programme: Programme, best: float) -> Comparison:
    """Any point that meets the constraints and reaches the best value."""
    typed = mine.shaped((len(programme.variables),))
    if typed is None:
        return wrong_size(mine, (len(programme.variables),))
    point, slack = typed.values.real, typed.slack + _NOISE * abs(typed.values)
    if typed.values.imag.any() or not np.isfinite(point).all():
        return fault("A point’s entries must be real and finite.")
    faults = [
        f"{name} must be at least 0."
        for name, x in zip(programme.variables, point, strict=True)
        if x < 0 and name not in programme.free
    ]
    for index, each in enumerate(programme.constraints):
        row = numeric(each.coefficients).real
        over = row @ point - float(each.bound)
        if {"<=": over, ">=": -over, "=": abs(over)}[each.relation] > abs(row) @ slack:
            faults.append(f"Your point breaks constraint {programme.label(index)}.")
    costs = numeric(programme.objective).real
    value = costs @ point + float(programme.constant)
    if not faults and abs(value - best) > abs(costs) @ slack:
        faults.append(f"Your point is feasible, but gives {shown(value)}, not {shown(best)}.")
    note = "Your point is feasible and reaches the same value, so it is optimal too."
    return Comparison(list(map(Difference, faults)), "" if faults else note)
