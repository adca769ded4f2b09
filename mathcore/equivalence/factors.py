"""The other right forms of LU, QR, Cholesky and singular value factors."""

from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from mathcore.equivalence.comparison import (
    Comparison,
    Variant,
    any_order,
    compare,
    fitting,
    nearest,
    numeric,
)
from mathcore.equivalence.spaces import orthonormal, product, projector, spaces_by_value
from mathcore.equivalence.typed import Typed
from mathcore.linalg import Matrix, checked
from mathcore.numerics.arrays import Array
from mathcore.worked import run

SIGNS = "Changing the sign of a column, and of its partner in the other factor, changes nothing."
_MOST_PERMUTED = 4  # rows, of which every order is tried
_LARGEST_REFACTORED = 16
_ZERO = 1e-10


def lu_variants(a: Matrix, factor: str) -> Iterator[Variant]:
    """L or U under each way of swapping rows, and with the 1s on either diagonal."""
    for text, rows, pivoting in _row_orders(a):
        found = run(checked.lu_factors(rows, None, pivoting)).answer.result
        lower, upper, swaps = map(numeric, (found.L, found.U, found.P))
        if not pivoting and np.array_equal(swaps, np.eye(len(swaps))) and rows is a:
            text = "This is LU without pivoting: no rows are swapped."
        yield Variant(text, lower if factor == "L" else upper)
        if factor == "L" and rows is a:
            yield Variant(f"{text} The swaps are folded into L, so that A = LU.", swaps.T @ lower)
        pivots = np.ones(len(upper), complex)
        pivots[: min(upper.shape)] = np.where(upper.diagonal(), upper.diagonal(), 1)
        crout = lower * pivots if factor == "L" else upper / pivots[:, None]
        yield Variant(f"This is Crout’s form, with the 1s on U’s diagonal. {text}", crout)


def swap_variants(a: Matrix) -> Iterator[Variant]:
    for text, rows, pivoting in _row_orders(a):
        if rows is a:
            swaps = numeric(run(checked.lu_factors(a, None, pivoting)).answer.result.P)
            yield Variant(text, swaps)
            yield Variant(f"{text} This P is for A = PLU.", swaps.T)


def _row_orders(a: Matrix) -> Iterator[tuple[str, Matrix, bool]]:
    if max(a.shape) <= _LARGEST_REFACTORED:
        yield "Rows are swapped only where a pivot is 0.", a, False
        yield "Rows are swapped to get the largest pivot.", a, True
    if a.shape[0] <= _MOST_PERMUTED and a.shape[1] <= _LARGEST_REFACTORED:
        for order in permutations(range(a.shape[0])):
            text = f"A’s rows are taken in the order {', '.join(str(i + 1) for i in order)}."
            yield text, Matrix.wrap(a.array[list(order)]), False


def cholesky_variants(lower: Array) -> Iterator[Variant]:
    yield Variant("This is the upper factor, R = Lᵀ, for which A = RᵀR.", lower.T)
    yield Variant("This is the L of A = LDLᵀ, with 1s on its diagonal.", lower / lower.diagonal())


def _unit_columns(mine: Typed, spaces: Sequence[Array], fixed: Array) -> Comparison:
    found = orthonormal(mine, spaces, np.eye(len(fixed)) - projector(fixed))
    return found._replace(note=SIGNS * found.correct, is_convention=True)


def q_factor(mine: Typed, q: Array, r: Array) -> Comparison:
    """With any signs, thin or full. Past a dependent column of A, any completion is right."""
    rank = int(np.cumprod(abs(r.diagonal()) > _ZERO * abs(r).max()).sum())
    return _unit_columns(mine, [projector(q[:, [j]]) for j in range(rank)], q[:, :rank])


def r_factor(mine: Typed, r: Array) -> Comparison:
    """With any signs, and with or without the rows of zeros."""
    width = r.shape[1]
    rows = mine.shaped((mine.values.size // width, width))
    if rows is None or len(rows.values) < min(r.shape):
        return compare(mine, r)
    right = np.vstack([r, np.zeros_like(rows.values)])[: len(rows.values)]
    kept, changed = (fitting(rows.values, rows.loose, sign * right).sum(1) for sign in (1, -1))
    is_changed = changed > kept
    note = SIGNS if is_changed.any() else "R’s rows of zeros may be kept or left out."
    found = compare(rows, np.where(is_changed[:, None], -right, right))
    return found._replace(note=note * (found.correct or bool(is_changed.any())), is_convention=True)


def singular_vectors(mine: Typed, values: Array, vectors: Array, *, is_v: bool) -> Comparison:
    rank = int((abs(values) > _ZERO * abs(values).max()).sum())
    spaces = spaces_by_value(values[:rank], vectors[:, :rank]) if rank else []
    found = _unit_columns(mine, spaces, vectors[:, :rank])
    if is_v and not found.correct:
        square = mine.shaped(vectors.T.shape) or mine
        if (turned := _unit_columns(square.T, spaces, vectors[:, :rank])).correct:
            return turned._replace(note="This is Vᵀ, with the singular vectors in its rows.")
    return found


def singular_values(mine: Typed, values: Array) -> Comparison:
    """As a list, or as the matrix Σ."""
    if mine.values.ndim == 2 and min(mine.values.shape) == len(values):
        sigma = np.zeros_like(mine.values)
        np.fill_diagonal(sigma, values)
        return compare(mine, sigma)
    rank = int((abs(values) > _ZERO * abs(values).max()).sum())
    return nearest(any_order(mine, each) for each in (values, values[:rank]) if each.size)


def multiply_to(left: Typed, right: Typed, a: Array, *, swapped: bool = False) -> bool:
    """Whether two factors, each right by some convention, also belong together."""
    left = left.shaped((len(a), left.values.size // len(a))) or left
    right = right.shaped((right.values.size // a.shape[1], a.shape[1])) or right
    inner = min(left.values.shape[1], len(right.values))
    found, room = product(
        left.arranged(lambda array: array[:, :inner]), right.arranged(lambda array: array[:inner])
    )
    return (any_order if swapped else compare)(Typed(found, room, room), a).correct


def rebuild(u: Typed, values: Array, v: Typed, a: Array) -> bool:
    """Whether UΣVᵀ is A, where `v` may be V or Vᵀ."""
    u = u.shaped((len(a), u.values.size // len(a))) or u
    count, width = min(len(values), u.values.shape[1]), a.shape[1]
    scaled = u.arranged(lambda array: array[:, :count] * abs(values[:count]))
    v = v.shaped((width, v.values.size // width)) or v
    return any(multiply_to(scaled, way, a) for way in (v.T, v) if way.values.shape[1] == width)
