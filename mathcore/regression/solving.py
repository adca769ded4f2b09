"""The normal equations, solved in exact fractions or to as many digits as the data need."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from decimal import Context, Decimal, localcontext
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from mathcore.errors import InputError
from mathcore.linalg import Matrix
from mathcore.linalg.entries import EPSILON, Array, over_common_denominator
from mathcore.numerics.floats import as_float
from mathcore.regression.design import MAX_TERMS, Design
from mathcore.regression.products import BITS_PER_CUT, cross_products
from mathcore.regression.sweeping import Dependence, Swept, sweep

WORKING_DIGITS = 57
WANTED_ERROR = 1e-13  # of a cautious bound: true errors are tens of times smaller
_MOST_CUTS = 5
_FINEST = 1e-46  # the least error that the sums of products are credited with
_ROUNDING = Decimal(8 * EPSILON)  # in data that were computed, or saved with 15 digits
_BELOW_19_DIGITS = Decimal("1e-21")
_MOST_EXACT_TERMS, _EXACT_BUDGET = 25, 100_000


class Pass(NamedTuple):
    """One reading of the rows, and the bound that it left on the results' relative error."""

    cuts: int
    error: float


@dataclass(frozen=True, eq=False)
class Equations:
    """The sums of products of X's columns and Y. They took no `passes` if they are exact."""

    products: Array
    passes: tuple[Pass, ...] = field(default=(), kw_only=True)

    @property
    def exact(self) -> bool:
        return not self.passes

    def held(self, number: Fraction | None) -> Fraction | float | None:
        """A result as a fraction if it is exact, and else as the nearest float."""
        return number if self.exact or number is None else as_float(number)

    def matrix(self, entries: Array) -> Matrix:
        return Matrix.wrap(entries if self.exact else entries.astype(float))


@dataclass(frozen=True, eq=False)
class Undetermined(Equations):
    """Equations with many solutions."""

    dependences: Sequence[Dependence]


@dataclass(frozen=True, eq=False)
class Solution(Equations):
    """Every digit that was worked out. `whitening` is a W with WWᵀ = (XᵀX)⁻¹, unless exact."""

    inverse: Array
    b: list[Fraction]
    sse: Fraction
    ssto: Fraction  # about the mean, or about 0 without an intercept
    whitening: Array | None = None
    by_cholesky: bool = False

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


def solve(design: Design) -> Solution | Undetermined:
    if len(design.terms) > MAX_TERMS:
        cause = f"This model has {len(design.terms)} coefficients, and the limit is {MAX_TERMS}"
        raise InputError(design.fields[0], f"{cause}. Use fewer terms.")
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
    return (size**3 + 10 * design.n) * (1 + (bits / 1000) ** 2) <= _EXACT_BUDGET


def _in_fractions(design: Design) -> Solution | Undetermined:
    rows = Matrix.wrap(np.array([column.best for column in design.with_response]))
    products = (rows @ rows.T).array
    for place, squares in enumerate(products.diagonal()):
        design.check_size(place, as_float(squares))
    swept = sweep(products)
    if swept.dependences:
        return Undetermined(products, swept.dependences)
    return Solution(products, swept.inverse, list(swept.b), swept.sse, _total(design, products))


def _in_passes(design: Design) -> Solution | Undetermined:
    """Read the rows again, with more cuts, only while the error bound asks for it."""
    columns = [column.floats for column in design.with_response]
    tails = [column.tail for column in design.with_response]
    cuts, passes = 1, tuple[Pass, ...]()
    while True:
        products, share = cross_products(columns, cuts, tails)
        for place, squares in enumerate(products.diagonal()):
            design.check_size(place, float(squares))
        noise = Decimal(max(share, _FINEST))
        lengths = np.array([abs(squares).sqrt() for squares in products.diagonal()])
        swept = sweep(products, lengths, max(_ROUNDING**2, 16 * noise), design.intercept)
        if swept.dependences:
            solved: Solution | Undetermined = Undetermined(products, swept.dependences)
            error = 0.0 if 16 * noise <= _ROUNDING**2 else WANTED_ERROR * 2.0 ** (2 * BITS_PER_CUT)
        else:
            last = cuts == _MOST_CUTS or share <= _FINEST
            solved, error = _judged(design, products, swept, lengths, noise, last)
        passes += (Pass(cuts, error),)
        if error <= WANTED_ERROR or cuts == _MOST_CUTS or share <= _FINEST:
            return replace(solved, passes=passes)
        lacking = math.log2(min(error, 1e30) / WANTED_ERROR)
        cuts = min(cuts + math.ceil(lacking / BITS_PER_CUT), _MOST_CUTS)


def _judged(
    design: Design, products: Array, swept: Swept, lengths: Array, noise: Decimal, last: bool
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
    ssto = _total(design, products) if any(b[design.intercept :]) else sse
    exactly = list(map(Fraction, b)), Fraction(sse), Fraction(max(ssto, sse))
    solution = Solution(products, inverse, *exactly, swept.whitening, swept.by_cholesky)
    return solution, float(max(errors))


def _total(design: Design, products: Array) -> Any:
    return products[-1, -1] - (products[0, -1] ** 2 / design.n if design.intercept else 0)
