"""The base class of distributions on the whole numbers."""

import math
import sys

import numpy as np
from scipy import special

from mathcore.distributions.base import Distribution
from mathcore.distributions.special.arrays import Kernel, Values, branch, patch, pick
from mathcore.distributions.special.bisection import bisect_floats
from mathcore.distributions.special.quantile_tables import WORTH_A_TABLE, stepped_quantiles

_LONG = 64  # from this many values on, a table may be cheaper than a call for each
_STEPS_FROM_GUESS = 6
_MOST_SLACK = 1e-12  # a tail further than this share from a step is never on it
_EPSILON = sys.float_info.epsilon


def peak_below(threshold: float) -> float | None:
    """The mode of masses that rise up to `threshold`. A whole threshold makes two modes tie."""
    if threshold >= 1 and math.isclose(threshold, np.round(threshold), rel_tol=2 * _EPSILON):
        return None if threshold < 1e15 else threshold
    return max(0.0, float(np.floor(threshold)))


def _tabulated(kernel: Kernel, k: Values) -> Values:
    """`kernel(k)` for whole k, computing each value once if the vector is long and narrow."""
    if k.size >= _LONG:
        first, last = k.min(), k.max()
        if last - first < k.size / 2 and max(-first, last) < 2**53:
            return kernel(np.arange(first, last + 1)).take((k - first).astype(np.intp))
    return kernel(k)


class Discrete(Distribution):
    """A family's formulas see whole numbers only, and its tails never see the top one."""

    discrete = True

    def _density(self, x: Values, log: bool) -> Values:
        low, high = self.support
        impossible = -math.inf if log else 0.0

        def at_whole(k: Values) -> Values:
            possible = (k >= low) & (k <= high) & (k < math.inf)
            return branch(possible, lambda k: self._mass(k, log), lambda _: impossible, k)

        k = np.floor(x)
        return patch(_tabulated(at_whole, k), k != x, lambda: impossible)

    def _mass(self, k: Values, log: bool) -> Values:
        def nearly_certain(k: Values) -> Values:
            rest = self._tail_anywhere(k - 1, False) + self._tail_anywhere(k, True)
            return np.log1p(-rest) + 0.0 if log else 1 - rest

        if self.support[0] == self.support[1]:
            return 0.0 if log else 1.0
        values = self._logpdf(k) if log else self._pdf(k)
        return patch(values, values > (-0.01 if log else 0.99), nearly_certain, k)

    def _over_support(
        self, kernel: Kernel, x: Values, upper: bool, outside: tuple[float, float]
    ) -> Values:
        low, high = self.support

        def at_whole(k: Values) -> Values:
            inside = (k >= low) & (k < high)
            return branch(inside, lambda k: kernel(k, upper), lambda k: pick(k < low, *outside), k)

        return _tabulated(at_whole, np.floor(x))

    def _tail_inside(self, k: Values, upper: bool) -> Values:
        """The larger tail is 1 less the smaller, as quantiles assume, so icdf(cdf(k)) is k."""
        tail = self._tail(k, upper)
        return patch(tail, tail > 0.5, lambda k: 1 - self._tail(k, not upper), k)

    def _quantiles(self, q: Values, upper: bool) -> Values:
        if q.size >= WORTH_A_TABLE:
            return stepped_quantiles(lambda q: self._quantile(q, upper), q)
        return self._quantile(q, upper)

    def _quantile(self, q: Values, upper: bool) -> Values:
        return branch(
            q > 0.5,
            # Such a q stands for anything within half of its last place.
            lambda q: self._step_reaching(self._eased(1 - q, not upper, 2.0**-54), not upper),
            lambda q: self._step_reaching(self._eased(q, upper, 0.0), upper),
            q,
        )

    def _tail_roundings(self) -> float:
        """About how many last places a central tail may be off by; more terms, more error."""
        return 4 + min(self.variance or 0, 100) / 2 + min(self.sd or 0, 4000)

    def _eased(self, tail: Values, upper: bool, rounding: float) -> Values:
        """The target, moved so that a q which is on a step but for rounding counts as on it."""
        roundings = self._tail_roundings()
        share = _EPSILON * (roundings - (4 + roundings / 4) * np.log(tail))
        most = min(_MOST_SLACK, 1e-4 / (1 + (self.sd or 0)))  # far less than one step
        slack = tail * np.minimum(share, most) + rounding
        return tail + slack if upper else tail - slack

    def _step_reaching(self, target: Values, upper: bool) -> Values:
        # Guesses are poor for a skewed distribution, and many searches cost more than a table.
        if target.size >= _LONG and target.min() > 1e-300:
            first, last = np.sort(self._walk(np.array([target.min(), target.max()]), upper))
            if last - first < 2 * target.size and max(-first, last) < 2**53:
                tails = self._tail_anywhere(np.arange(first, last + 1), upper)
                if upper:
                    tails, target = -tails, -target
                return first + np.searchsorted(tails[:-1], target)
        return self._walk(target, upper)

    def _walk(self, target: Values, upper: bool) -> Values:
        """Take a few steps from a guess, and search everywhere if the answer is not there."""

        def down(k: Values, target: Values, steps: int) -> Values:
            if not steps:
                return self._search(target, upper)
            return patch(k, self._reached(k - 1, target, upper), down, k - 1, target, steps - 1)

        def up(k: Values, target: Values, steps: int) -> Values:
            if not steps:
                return self._search(target, upper)
            k = k + 1
            return patch(k, ~self._reached(k, target, upper), up, k, target, steps - 1)

        low, high = self.support
        guess = np.fmin(np.fmax(self._guess(target, upper), low), high) + 0.0  # NaN becomes low
        return branch(
            self._reached(guess, target, upper), down, up, guess, target, _STEPS_FROM_GUESS
        )

    def _guess(self, q: Values, upper: bool) -> Values:
        """The Cornish-Fisher approximation."""
        z = -special.ndtri(q) if upper else special.ndtri(q)
        mean, variance, skewness, _, sd = self._moments()
        sd = sd or math.sqrt(variance or 0)
        return np.rint((mean or 0) + sd * (z + (skewness or 0) * (z * z - 1) / 6))

    def _search(self, target: Values, upper: bool) -> Values:
        low, high = self.support
        return bisect_floats(lambda x, goal: self._reached(x, goal, upper), target, low - 1, high)

    def _sample(self, rng: np.random.Generator, size: int) -> Values:
        low, high = self.support
        draws = np.full(size, low) if low == high else self._draw(rng, size)
        if draws.dtype.kind == "f" and size and abs(draws).max() >= 2**63:
            return draws
        return draws.astype(np.int64, copy=False)
