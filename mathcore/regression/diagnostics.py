"""How well each row fits, how hard it pulls on the fit, and how far the predictors overlap."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np

from mathcore.descriptive.plots import normal_scores
from mathcore.numerics.arrays import Array
from mathcore.numerics.floats import as_float
from mathcore.regression.model import Fit, as_fit
from mathcore.worked import short_repr

_BLOCK_ROWS = 4096
_ALONE = 1e-9  # a row with leverage this near 1 fixes its own fitted value


@short_repr("leverage", "cooks_distance", "inflation", "durbin_watson")
@dataclass(frozen=True, eq=False)
class Diagnostics:
    """Arrays with one value to a row, and NaN where it is undefined.

    Where a row stands for several cases, its values are those of each one of them.
    """

    fit: Fit

    def __post_init__(self) -> None:
        object.__setattr__(self, "fit", as_fit(self.fit))

    @cached_property
    def leverage(self) -> Array:
        """The diagonal of the hat matrix, which is itself never built."""
        design, solution = self.fit.design, self.fit.solution
        if solution.exact:
            return np.array([as_float(solution.leverage(row)) for row in design.fractions])
        result = np.empty(design.rows)
        for start in range(0, design.rows, _BLOCK_ROWS):
            block = solution.whitening.T @ design.matrix[start : start + _BLOCK_ROWS].T
            result[start : start + _BLOCK_ROWS] = np.einsum("ij,ij->j", block, block)
        return np.minimum(result, 1, out=result)

    @cached_property
    def _room(self) -> Array:
        return np.where(1 - self.leverage < _ALONE, np.nan, 1 - self.leverage)

    @cached_property
    def standardised(self) -> Array:
        """Each residual over its own standard error."""
        fit = self.fit
        return np.asarray(fit.residuals / np.sqrt(self._room) / (fit.residual_sd or np.nan))

    @cached_property
    def cooks_distance(self) -> Array:
        return np.asarray(self.standardised**2 * self.leverage / self._room / len(self.fit.terms))

    def quantiles(self, most: int) -> tuple[Array, Array]:
        """Normal quantiles and the standardised residuals in order; at most about `most` pairs."""
        known = np.isfinite(self.standardised)
        if (counts := self.fit.design.counts) is not None and known.any():
            order = np.flatnonzero(known)[self.standardised[known].argsort()]
            running = counts[order].cumsum()
            ranks, scores = normal_scores(int(running[-1]), most)
            return scores, self.standardised[order[running.searchsorted(ranks, "right")]]
        ordered = np.sort(self.standardised[known])
        ranks, scores = normal_scores(len(ordered), most)
        return scores, ordered[ranks]

    @cached_property
    def inflation(self) -> list[float | None]:
        """Each term's variance inflation factor; about 0, not the mean, without an intercept."""
        fit, products = self.fit, self.fit.solution.products
        factors: list[float | None] = [None] * fit.intercept
        for k in range(fit.intercept, len(fit.terms)):
            centre = Fraction(products[0, k]) ** 2 / fit.n if fit.intercept else 0
            spread = Fraction(products[k, k]) - centre
            factors.append(as_float(spread * Fraction(fit.solution.inverse[k, k])))
        return factors

    @cached_property
    def durbin_watson(self) -> float | None:
        """Near 2 if neighbouring residuals are unrelated, and near 0 if they move together."""
        changes = np.diff(self.fit.residuals)
        return float(changes @ changes) / self.fit.sse if self.fit.sse else None


def largest(values: Array, count: int) -> Array:
    """The places of the largest values, from the top down, passing over NaN."""
    places = np.flatnonzero(~np.isnan(values))
    if len(places) > count:
        places = places[values[places] >= np.partition(values[places], -count)[-count]]
    return places[np.argsort(-values[places], kind="stable")[:count]]
