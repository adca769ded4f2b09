"""From the sums of products to (XᵀX)⁻¹, b and SSE, one column at a time.

This is the sweep operator: Gauss–Jordan elimination that keeps symmetry. Just before a column is
swept, its pivot is what the earlier columns leave unexplained of it and the entries above are its
coefficients on them, so a collinear column names its own causes.
"""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg

from mathcore.linalg.entries import Array
from mathcore.regression.products import as_decimals, symmetrically

_WIDE = 40  # with more columns, LAPACK saves noticeable time
_MOST_CONDITION = 1e4  # of the centred, scaled XᵀX; its inverse keeps 12 digits or more
_REFINEMENTS = 3


class Dependence(NamedTuple):
    """A column that is a combination of the earlier columns `causes`; with none, it is all 0."""

    column: int
    causes: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Swept:
    inverse: Array
    b: Array
    sse: Any
    whitening: Array
    dependences: tuple[Dependence, ...] = ()
    by_cholesky: bool = False


def sweep(
    products: Array, lengths: Array | None = None, slack: Any = 0, intercept: bool = False
) -> Swept:
    """Sweep all columns but the last, of Fractions or, given the columns' `lengths`, of Decimals.

    A pivot counts as 0 below `slack` times the squared size of the sum that it is left over from.
    """
    size = len(products) - 1
    if lengths is not None and size > _WIDE and (quick := _by_cholesky(products, slack, intercept)):
        return quick
    table, whitening = products.copy(), np.zeros((size, size))
    done: list[int] = []
    dependences = []
    for k in range(size):
        weights, pivot = table[done, k], table[k, k]
        parts = abs(weights) if lengths is None else abs(weights) * lengths[done]
        floor = 0 if lengths is None else slack * (parts.sum() + lengths[k]) ** 2
        if pivot <= floor:
            # Rounding gives every earlier column some weight; only the real causes stand out.
            causes = (j for j, part in zip(done, parts, strict=True) if part**2 > floor * 10**8)
            dependences.append(Dependence(k, tuple(causes) or _largest(done, parts)))
            continue
        if lengths is not None:
            whitening[[*done, k], k] = np.append(-weights, 1) / pivot.sqrt()
        _sweep_column(table, k)
        done.append(k)
    return Swept(-table[:-1, :-1], table[:-1, -1], table[-1, -1], whitening, tuple(dependences))


def _largest(columns: list[int], parts: Array) -> tuple[int, ...]:
    return (columns[int(np.argmax(parts))],) if any(parts) else ()


def _sweep_column(table: Array, k: int) -> None:
    pivot, column = table[k, k], table[k].copy()
    row, live = column / pivot, np.flatnonzero(column)
    i, j = (live[side] for side in np.triu_indices(len(live)))
    table[i, j] = table[j, i] = table[i, j] - column[i] * row[j]
    table[k] = table[:, k] = row
    table[k, k] = -1 / pivot


def _by_cholesky(products: Array, slack: Decimal, intercept: bool) -> Swept | None:
    """Many columns that are well apart, once centred, need only floats and a refined b."""
    table, first = products.copy(), int(intercept)
    if intercept:
        _sweep_column(table, 0)
    cross, moments = table[first:-1, first:-1], table[first:-1, -1]
    if any(cross.diagonal() <= slack * 10**8 * products.diagonal()[first:-1]):
        return None
    rounded = symmetrically(lambda entries: entries.astype(float), cross)
    scale = np.sqrt(rounded.diagonal())
    scaled = rounded / scale / scale[:, None]
    values = linalg.eigvalsh(scaled)
    if values[-1] >= _MOST_CONDITION * values[0]:
        return None
    root = linalg.solve_triangular(linalg.cholesky(scaled), np.eye(len(scale))) / scale[:, None]
    inverse = root @ root.T
    b = moments * 0
    for _ in range(_REFINEMENTS):
        b = b + as_decimals(inverse @ (moments - cross @ b).astype(float))
    sse = table[-1, -1] - b @ (2 * moments - cross @ b)
    inverse = symmetrically(as_decimals, inverse)
    if not intercept:
        return Swept(inverse, b, sse, root, by_cholesky=True)
    means, share = table[0, 1:-1], -table[0, 0]
    edge = -(inverse @ means)
    inverse = np.block([[share - edge @ means, edge], [edge[:, None], inverse]])
    top = [float(share.sqrt()), -means.astype(float) @ root]
    whitening = np.block([top, [np.zeros((len(root), 1)), root]])
    return Swept(inverse, np.append(table[0, -1] - means @ b, b), sse, whitening, by_cholesky=True)
