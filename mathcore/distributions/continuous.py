"""The base class of continuous distributions."""

import math

import numpy as np

from mathcore.distributions.base import Distribution
from mathcore.distributions.special.arrays import Kernel, Values, branch, in_blocks, patch, pick
from mathcore.distributions.special.bisection import bisect_floats
from mathcore.distributions.special.quantile_tables import WORTH_A_TABLE, smooth_quantiles

_QUANTILE_TOLERANCE = 1e-12


def log_density_at_zero(shape: float, log_constant: float) -> float:
    """The limit of log(constant × x^(shape − 1)) as x falls to 0."""
    return log_constant if shape == 1 else math.inf if shape < 1 else -math.inf


class Continuous(Distribution):
    """A family overrides `_quantile` if it has a closed form, and otherwise `_guess`."""

    discrete = False

    def _logpdf_at_end(self, end: float) -> float:
        """The log density at a finite end of the support, where a formula may be 0 × ∞."""
        return float(self._logpdf(np.float64(end)))

    def _within(self, inner: Kernel, outer: Kernel, x: Values) -> Values:
        low, high = self.support
        return in_blocks(lambda x: branch((x > low) & (x < high), inner, outer, x), x)

    def _density(self, x: Values, log: bool) -> Values:
        def outside(x: Values) -> Values:
            logs = np.full_like(x, -math.inf)[()]
            for end in filter(math.isfinite, self.support):
                logs = patch(logs, x == end, self._logpdf_at_end, end)
            return logs if log else np.exp(logs)

        return self._within(self._logpdf if log else self._pdf, outside, x)

    def _over_support(
        self, kernel: Kernel, x: Values, upper: bool, outside: tuple[float, float]
    ) -> Values:
        return self._within(
            lambda x: kernel(x, upper), lambda x: pick(x <= self.support[0], *outside), x
        )

    def _quantiles(self, q: Values, upper: bool) -> Values:
        if q.size >= WORTH_A_TABLE and self._trusts_guess():
            return smooth_quantiles(lambda q: in_blocks(self._quantile, q, upper), q)
        return in_blocks(self._quantile, q, upper)

    def _quantile(self, q: Values, upper: bool) -> Values:
        """The x whose upper or lower tail is q, for 0 < q < 1."""
        # The smaller tail carries more digits, and 1 − q is exact above one half.
        return branch(
            q > 0.5, lambda q: self._solve(1 - q, not upper), lambda q: self._solve(q, upper), q
        )

    def _guess(self, q: Values, upper: bool) -> Values:
        """A quantile for q ≤ ½ that may be wrong, or NaN."""
        return q * math.nan

    def _trusts_guess(self) -> bool:
        """Whether these parameters are mild enough to skip checking an ordinary quantile."""
        return False

    def _solve(self, q: Values, upper: bool) -> Values:
        guess = self._guess(q, upper)
        doubtful = (q < 1e-9) | (guess != guess) | (not self._trusts_guess())
        return patch(guess, doubtful, self._confirm, guess, q, upper)

    def _confirm(self, guess: Values, q: Values, upper: bool) -> Values:
        margin = abs(guess) * _QUANTILE_TOLERANCE
        right = self._reached(guess + margin, q, upper) & ~self._reached(guess - margin, q, upper)
        return patch(guess, ~(right & np.isfinite(guess)), self._search, q, upper)

    def _search(self, q: Values, upper: bool) -> Values:
        found = bisect_floats(lambda x, q: self._reached(x, q, upper), q, *self.support)
        # The first float past an end means that the quantile itself is beyond the floats.
        low = self.support[0]
        return pick(found == math.nextafter(low, math.inf), low, found)
