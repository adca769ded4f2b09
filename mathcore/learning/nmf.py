"""Non-negative matrix factorisation, V ≈ WH, by Lee and Seung's multiplicative updates."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mathcore.errors import InputError
from mathcore.learning.points import SEED, as_points
from mathcore.linalg import Matrix
from mathcore.numerics.arrays import Data, Floats
from mathcore.params import Domain, Param, as_budget
from mathcore.worked import Calculation, Formula, Notice, Step, Value, short_repr, with_working

RANK = Param("rank", "r", "Features", Domain(1, 20, whole=True), 2, (1, 6))
ROUNDS = Param("rounds", "", "Most rounds", Domain(1, 5000, whole=True), 2000)
TOLERANCE = Param("tolerance", "", "Tolerance", Domain(0, 1), 1e-4)

SHOWN = 10  # the rows and columns of a matrix that a step keeps
_EXPLAINED = {1, 2, 3, 10, 30, 100, 300, 1000}
_CHECK_EVERY = 10
_EXACT = 1e-12  # a loss this small beside the sum of squares of V is a perfect fit
_SMALLEST = 1e-300


class Stage(NamedTuple):
    """The top left corners of the factors."""

    w: Floats
    h: Floats


@short_repr("w", "h", "loss", "rounds", "converged")
@dataclass(frozen=True)
class Factors:
    """Each row of `h` is a feature and sums to 1. The feature that supplies most comes first."""

    w: Floats
    h: Floats
    losses: list[tuple[int, float]]  # (round, sum of squared errors), from round 0
    total: float  # the sum of squares of V
    converged: bool

    @property
    def rounds(self) -> int:
        return self.losses[-1][0]

    @property
    def loss(self) -> float:
        return self.losses[-1][1]

    @property
    def relative_error(self) -> float:
        return math.sqrt(self.loss / self.total)

    @property
    def shares(self) -> Floats:
        """How much of the sum of WH each feature supplies."""
        return np.asarray(self.w.sum(axis=0) / self.w.sum())


@with_working
def factorise(
    v: Data,
    rank: int = 2,
    *,
    rounds: int = 2000,
    tolerance: float = 1e-4,
    seed: int = 1,
    start: tuple[Data, Data] | None = None,
    budget: float = math.inf,
) -> Calculation[Factors]:
    """Non-negative W and H whose product is near V.

    Args:
        v: Rows of counts or amounts.
        rank: How many features, up to 20.
        rounds: The most updates.
        tolerance: Stop when ten rounds lower the loss by less than this share of it.
        seed: For the first guess.
        start: A first guess of W and H.
        budget: Stop after about so many multiplications.

    >>> factorise([[1, 3], [2, 6]], rank=1).h.round(6)
    array([[0.25, 0.75]])
    """
    v, rank = np.ascontiguousarray(as_amounts(v, "v")), int(RANK.check(rank))
    (rows, columns), tolerance, cap = v.shape, TOLERANCE.check(tolerance), ROUNDS.check(rounds)
    if rank > (most := min(v.shape)):
        cause = f"A {rows} × {columns} matrix never needs more than {most} features."
        raise InputError("rank", f"{cause} Ask for fewer.")
    w, h = _start(v, rank, int(SEED.check(seed)), start)
    cost = v.size * (rank + 12) + (rows + columns) * rank * (rank + 25)
    limit = int(max(1, min(cap, as_budget(budget) / cost)))
    if max(v.shape) > SHOWN:
        yield Notice(f"The steps show the first {SHOWN} rows and columns of each matrix.")
    total, loss = float(np.vdot(v, v)), _loss(v, w, h)
    text = (
        "Each row of H will be a feature: a pattern across the columns. Each row of W will say how "
        "much of each feature a row of V holds. Begin with a positive guess. The loss, the sum of "
        "the squared differences between V and WH, is $loss."
    )
    matrices = {"v": v, "W": w, "H": h}
    yield _step("Guess W and H", text, r"V = $v \qquad W = $W \qquad H = $H", matrices, loss=loss)
    losses, converged, checked_loss = [(0, loss)], False, loss
    for number in range(1, limit + 1):
        top, bottom = w.T @ v, (w.T @ w) @ h
        h = h * top / np.maximum(bottom, _SMALLEST)
        if number in _EXPLAINED:
            yield _update_h(number, {"top": top, "bottom": bottom, "H": h, "W": w})
        top, bottom = v @ h.T, w @ (h @ h.T)
        w = w * top / np.maximum(bottom, _SMALLEST)
        if number % _CHECK_EVERY and number > 3 and number < limit:
            continue
        losses.append((number, loss := _loss(v, w, h)))
        if number in _EXPLAINED:
            yield _update_w(number, {"top": top, "bottom": bottom, "W": w, "H": h}, loss)
        converged = loss <= _EXACT * total
        if not number % _CHECK_EVERY:
            converged |= checked_loss - loss < tolerance * checked_loss
            checked_loss = loss
            for factor in (w, h):  # subnormal numbers are slow, and could never grow back
                np.maximum(factor, factor.max() * 1e-60, out=factor, where=factor > 0)
        if converged:
            break
    yield _stop(number, loss, converged, loss <= _EXACT * total, limit < cap)
    sums = h.sum(axis=1)
    order = np.argsort(-w.sum(axis=0) * sums, kind="stable")
    w, h = (w * sums)[:, order], (h / np.maximum(sums, _SMALLEST)[:, None])[order]
    text = (
        "Doubling a feature and halving its amounts leaves WH as it is. So scale each row of H to "
        "add up to 1, and put the feature that supplies most first."
    )
    matrices = {"W": w, "H": h, "fit": w[:SHOWN] @ h[:, :SHOWN]}
    yield _step("Read the features", text, r"W = $W \qquad H = $H \qquad WH = $fit", matrices)
    return Factors(w, h, losses, total, converged)


def as_amounts(values: Data, field: str) -> Floats:
    array = as_points(values, field)
    if array.min() < 0:
        row, column = np.argwhere(array < 0)[0] + 1
        cause = f"Row {row}, column {column} is negative."
        raise InputError(field, f"{cause} This method needs counts or amounts of 0 or more.")
    if not array.any():
        raise InputError(field, "Every entry is 0, so there is nothing to find. Give some amounts.")
    return array


def _start(
    v: Floats, rank: int, seed: int, given: tuple[Data, Data] | None
) -> tuple[Floats, Floats]:
    shapes = (len(v), rank), (rank, v.shape[1])
    if given is None:
        chance, size = np.random.default_rng(seed), 2 * math.sqrt(v.mean() / rank)
        w, h = (size * chance.uniform(0.1, 1, shape) for shape in shapes)
        return w, h
    if not isinstance(given, tuple | list) or len(given) != 2:
        raise InputError("start", "Give the pair (W, H).")
    w, h = (as_amounts(each, "start") for each in given)
    if (w.shape, h.shape) != shapes:
        raise InputError("start", f"W and H must have the shapes {shapes[0]} and {shapes[1]}.")
    return w, h


def _loss(v: Floats, w: Floats, h: Floats) -> float:
    errors = w @ h
    errors -= v
    return float(np.vdot(errors, errors))


def _step(title: str, text: str, latex: str, matrices: dict[str, Floats], **values: Value) -> Step:
    """With the corners of the `matrices` that the LaTeX names. W and H are its state."""
    named = [key for key in matrices if f"${key}" in latex]
    is_whole = all(max(matrices[key].shape) <= SHOWN for key in named)
    for key in named:
        # Inside a formula, a mere corner is not offered for further work as if it were the matrix.
        corner = Matrix.wrap(matrices[key][:SHOWN, :SHOWN].copy())
        values[key] = corner if is_whole else Formula("$corner", corner=corner)
    stage = Stage(matrices["W"][:SHOWN].copy(), matrices["H"][:, :SHOWN].copy())
    return Step(title, text, latex, values, state=stage)


def _update_h(number: int, matrices: dict[str, Floats]) -> Step:
    text = (
        "Hold W still. WᵀV is what the data ask for, and WᵀWH is what the fit gives now. Multiply "
        "each entry of H by their ratio, $rule, so that it grows where the fit falls short and "
        "never turns negative."
    )
    if number > 1:
        text = "Update H again: $rule." if number <= 3 else "The rounds between were alike: $rule."
    rule = Formula(r"H_{ij} \leftarrow H_{ij} (W^T V)_{ij} / (W^T W H)_{ij}")
    latex = r"W^T V = $top \qquad W^T W H = $bottom \qquad H = $H"
    return _step("Round $n: update H", text, latex, matrices, n=number, rule=rule)


def _update_w(number: int, matrices: dict[str, Floats], loss: float) -> Step:
    text = "Now hold H still, and do the same for W: $rule. The loss is now $loss."
    rule = Formula(r"W_{ij} \leftarrow W_{ij} (V H^T)_{ij} / (W H H^T)_{ij}")
    latex = r"V H^T = $top \qquad W H H^T = $bottom \qquad W = $W"
    return _step("Round $n: update W", text, latex, matrices, n=number, rule=rule, loss=loss)


def _stop(rounds: int, loss: float, converged: bool, perfect: bool, out_of_budget: bool) -> Step:
    latex, facts = r"\sum (V - WH)_{ij}^2 = $loss", {"rounds": rounds, "loss": loss}
    if converged:
        cause = "WH matches V" if perfect else "the loss has levelled off"
        text = f"By round $rounds {cause}. Another seed may end elsewhere."
        return Step("Stop", text, latex, facts)
    cause = "the end of the work budget" if out_of_budget else "the limit on rounds"
    text = f"The loss had not levelled off by round $rounds, {cause}. This is the best yet."
    return Step("Stop early", text, latex, facts, outcome="not-converged")
