"""The normal equations, solved in exact fractions or to as many digits as the data need.

The sweep operator solves them: Gauss–Jordan elimination that keeps symmetry. Just before a column
is swept, its pivot is what the earlier columns leave unexplained of it and the entries above are
its coefficients on them, so a collinear column names its own causes.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from scipy import linalg

from mathcore.linalg import Matrix
from mathcore.linalg.entries import EPSILON, over_common_denominator
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.regression.design import Design, Values
from mathcore.regression.extended_precision import (
    BITS_PER_CUT,
    as_decimals,
    cross_products,
    symmetrically,
)

WORKING_DIGITS = 57
WANTED_ERROR = 1e-13  # of a cautious bound: true errors are tens of times smaller
_MOST_CUTS = 5
_FINEST = 1e-46  # the least error that the sums of products are credited with
_ROUNDING = Decimal(8 * EPSILON)  # in data that were computed, or saved with 15 digits
_BELOW_19_DIGITS = Decimal("1e-21")
_MOST_EXACT_TERMS, _EXACT_BUDGET = 25, 100_000
_WIDE = 40  # with more columns, LAPACK saves noticeable time
_MOST_CONDITION = 1e4  # of the centred, scaled XᵀX; its inverse keeps 12 digits or more
_REFINEMENTS = 3


@dataclass(frozen=True, eq=False)
class Solution:
    """Every digit that was worked out. If there are `dependences`, no solution is the only one."""

    products: Array  # of X's columns and Y
    inverse: Array
    b: Array
    sse: Any
    whitening: Array  # a W with WWᵀ = (XᵀX)⁻¹, unless exact
    # For a column that is a combination of earlier ones, those; none if it is all 0.
    dependences: dict[int, list[int]] = field(default_factory=dict)
    by_cholesky: bool = False
    ssto: Fraction = Fraction(0)  # about the mean, or about 0 without an intercept
    passes: tuple[tuple[int, float], ...] = ()  # each reading's cuts, and its bound on the error

    @property
    def exact(self) -> bool:
        return not self.passes

    def held(self, number: Fraction | None) -> Fraction | float | None:
        """A result as a fraction if it is exact, and else as the nearest float."""
        return number if self.exact or number is None else as_float(number)

    def matrix(self, entries: Any) -> Matrix:
        return Matrix.wrap(np.array(entries, object if self.exact else float))

    @cached_property
    def _whole_inverse(self) -> tuple[Array, int]:
        entries, below = over_common_denominator(map(Fraction, self.inverse.ravel()))
        return np.array(entries, dtype=object).reshape(self.inverse.shape), below

    def leverage(self, row: Sequence[Fraction]) -> Fraction:
        """xᵀ(XᵀX)⁻¹x."""
        (inverse, below), (entries, under) = self._whole_inverse, over_common_denominator(row)
        whole = np.array(entries, dtype=object)
        used = np.flatnonzero(whole)
        top = whole[used] @ inverse[np.ix_(used, used)] @ whole[used]
        return Fraction(top, below * under**2)


def solve(design: Design) -> Solution:
    if _suits_fractions(design):
        return _in_fractions(design)
    with localcontext(Context(prec=WORKING_DIGITS)):
        return _in_passes(design)


def _suits_fractions(design: Design) -> bool:
    """Whether the numbers are known exactly and the fractions will stay short enough."""
    size, bits = len(design.terms), 0
    if size > _MOST_EXACT_TERMS:
        return False
    for column in design.with_response:
        if column.fractions is None:
            return False
        below = 1
        for number in column.fractions:
            if (below := math.lcm(below, number.denominator)).bit_length() > 5000:
                return False
        bits += 2 * max(below, int(max(map(abs, column.fractions)) * below)).bit_length()
    # The results' denominator has about `bits` bits, and reducing a fraction costs its square.
    return (size**3 + 10 * design.rows) * (1 + (bits / 1000) ** 2) <= _EXACT_BUDGET


def _in_fractions(design: Design) -> Solution:
    rows = Matrix.wrap(np.array([column.best for column in design.with_response]))
    counted = rows if design.counts is None else Matrix.wrap(rows.array * design.counts.tolist())
    products = (counted @ rows.T).array
    for place, squares in enumerate(products.diagonal()):
        design.check_size(place, as_float(squares))
    return replace(_sweep(products), ssto=_total(design, products))


def _in_passes(design: Design) -> Solution:
    """Read the rows again, with more cuts, only while the error bound asks for it."""
    cuts, passes = 1, []
    while True:
        products, share = _products(design, cuts)
        for place, squares in enumerate(products.diagonal()):
            design.check_size(place, float(squares))
        noise = Decimal(max(share, _FINEST))
        lengths = np.array([abs(squares).sqrt() for squares in products.diagonal()])
        solved = _sweep(products, lengths, max(_ROUNDING**2, 16 * noise), design.intercept)
        last = cuts == _MOST_CUTS or share <= _FINEST
        if solved.dependences:
            error = 0.0 if 16 * noise <= _ROUNDING**2 else WANTED_ERROR * 2.0 ** (2 * BITS_PER_CUT)
        else:
            solved, error = _judged(design, solved, lengths, noise, last)
        passes.append((cuts, error))
        if error <= WANTED_ERROR or last:
            return replace(solved, passes=tuple(passes))
        lacking = math.log2(min(error, 1e30) / WANTED_ERROR)
        cuts = min(cuts + math.ceil(lacking / BITS_PER_CUT), _MOST_CUTS)


def _products(design: Design, cuts: int) -> tuple[Array, float]:
    """As `cross_products`, with each row's products taken as often as it is counted."""
    columns, size = design.with_response, len(design.with_response)
    if design.counts is not None:
        counts = Values(design.counts.astype(float))
        columns += tuple(column * counts for column in columns)
    products, share = cross_products([c.floats for c in columns], cuts, [c.tail for c in columns])
    if design.counts is None:
        return products, share
    # The error is a share of the lengths of x and of fx, which the counts can stretch this far.
    stretch = math.sqrt(design.counts.max() / design.counts.min())
    return symmetrically(np.asarray, products[:size, size:]), share * stretch


def _judged(
    design: Design, swept: Solution, lengths: Array, noise: Decimal, last: bool
) -> tuple[Solution, float]:
    """The solution, and a first-order bound on the relative error of b, its variances and SSE."""
    b, sse, inverse = swept.b.copy(), swept.sse, swept.inverse
    reach = abs(b) @ lengths[:-1] + lengths[-1]
    spread = abs(inverse) @ lengths[:-1]
    doubts = noise * spread * reach
    errors = list(noise * spread**2 / inverse.diagonal())
    rounding, least = _ROUNDING * reach, Decimal(EPSILON) * lengths[-1]
    if design.response.complete:  # so only the predictors can have been rounded
        rounded = [k for k in range(design.intercept, len(b)) if not design.columns[k].complete]
        rounding = _ROUNDING * (abs(b[rounded]) @ lengths[rounded]) + _BELOW_19_DIGITS * reach
        least = rounding / 8
    if sse + 16 * noise * reach**2 <= rounding**2:
        # What is left is only the rounding of the data, as is any term that adds less than that.
        sse = Decimal(0)
        b[abs(b) * lengths[:-1] <= least] = Decimal(0)
        errors += [doubt / abs(value) for value, doubt in zip(b, doubts, strict=True) if value]
    else:
        errors.append(noise * reach**2 / abs(sse) if sse else Decimal(1))
        b[abs(b) <= doubts] = Decimal(0)
        errors += [
            doubt / abs(value) if value else Decimal(not last)
            for value, doubt in zip(b, doubts, strict=True)
        ]
    ssto = _total(design, swept.products) if any(b[design.intercept :]) else sse
    b, ssto = np.array(list(map(Fraction, b))), Fraction(max(ssto, sse))
    return replace(swept, b=b, sse=Fraction(sse), ssto=ssto), float(max(errors))


def _total(design: Design, products: Array) -> Any:
    return products[-1, -1] - (products[0, -1] ** 2 / design.n if design.intercept else 0)


def _sweep(
    products: Array, lengths: Array | None = None, slack: Any = 0, intercept: bool = False
) -> Solution:
    """Sweep all columns but the last, of Fractions or, given the columns' `lengths`, of Decimals.

    A pivot counts as 0 below `slack` times the squared size of the sum that it is left over from.
    """
    size = len(products) - 1
    if lengths is not None and size > _WIDE and (quick := _by_cholesky(products, slack, intercept)):
        return quick
    table, whitening = products.copy(), np.zeros((size, size))
    done: list[int] = []
    dependences = {}
    for k in range(size):
        weights, pivot = table[done, k], table[k, k]
        parts = abs(weights) if lengths is None else abs(weights) * lengths[done]
        floor = 0 if lengths is None else slack * (parts.sum() + lengths[k]) ** 2
        if pivot <= floor:
            # Rounding gives every earlier column some weight; only the real causes stand out.
            causes = [j for j, part in zip(done, parts, strict=True) if part**2 > floor * 10**8]
            dependences[k] = causes or ([done[np.argmax(parts)]] if any(parts) else [])
            continue
        if lengths is not None:
            whitening[[*done, k], k] = np.append(-weights, 1) / pivot.sqrt()
        _sweep_column(table, k)
        done.append(k)
    inverse, b, sse = -table[:-1, :-1], table[:-1, -1], table[-1, -1]
    return Solution(products, inverse, b, sse, whitening, dependences)


def _sweep_column(table: Array, k: int) -> None:
    pivot, column = table[k, k], table[k].copy()
    row, live = column / pivot, np.flatnonzero(column)
    i, j = (live[side] for side in np.triu_indices(len(live)))
    table[i, j] = table[j, i] = table[i, j] - column[i] * row[j]
    table[k] = table[:, k] = row
    table[k, k] = -1 / pivot


def _by_cholesky(products: Array, slack: Decimal, intercept: bool) -> Solution | None:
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
    if intercept:
        means, share = table[0, 1:-1], -table[0, 0]
        edge, b = -(inverse @ means), np.append(table[0, -1] - means @ b, b)
        inverse = np.block([[share - edge @ means, edge], [edge[:, None], inverse]])
        top = [float(share.sqrt()), -means.astype(float) @ root]
        root = np.block([top, [np.zeros((len(root), 1)), root]])
    return Solution(products, inverse, b, sse, root, by_cholesky=True)
