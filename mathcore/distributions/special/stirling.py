"""Pieces of Stirling's formula, and continued fractions.

A density with large parameters is a small difference of huge logarithms. Written as Stirling
errors and deviances, as in Loader's saddle-point method, the huge parts cancel on paper.
"""

from collections.abc import Callable

import numpy as np
from scipy import special

from mathcore.distributions.special.arrays import LOG_ROOT_2PI, TINY, Values, branch, patch

_MAX_TERMS = 400


def log_gamma(a: Values) -> Values:
    """log Γ(a). SciPy's overflows for the smallest floats."""
    return patch(special.gammaln(a), a < TINY, lambda tiny: -np.log(tiny), a)


def stirling_error(a: Values) -> Values:
    """log Γ(a) less Stirling's approximation to it."""
    return branch(a < 15, _stirling_error_directly, _stirling_series, a)


def _stirling_error_directly(a: Values) -> Values:
    return log_gamma(a) - (a - 0.5) * np.log(a) + a - LOG_ROOT_2PI


def _stirling_series(a: Values) -> Values:
    s = 1 / (a * a)
    return (1 / 12 - s * (1 / 360 - s * (1 / 1260 - s * (1 / 1680 - s / 1188)))) / a


def deviance(a: Values, excess: Values, log_m: Values) -> Values:
    """a log(a / m) + m − a, for m = a + excess."""
    d = excess / a
    logs = patch(np.log1p(d), (d < -0.9) | (d > 1e300), lambda a, m: m - np.log(a), a, log_m)
    values = patch(excess - a * logs, abs(d) < 0.01, _deviance_series, excess, d)
    return patch(values, excess == np.inf, lambda: np.inf)


def _deviance_series(excess: Values, d: Values) -> Values:
    v = d / (2 + d)
    s = v * v
    return excess * (v - 2 * s / (2 + d) * (1 / 3 + s * (1 / 5 + s / 7)))


def continued_fraction(first: Values, term: Callable[[int], tuple[Values, Values]]) -> Values:
    """first + a₁/(b₁ + a₂/(b₂ + ...)) by Lentz's method, where `term(n)` is (aₙ, bₙ)."""
    value, upper, lower = first, first, 0.0
    for n in range(1, _MAX_TERMS):
        a, b = term(n)
        lower = 1 / (b + a * lower)
        upper = b + a / upper
        change = upper * lower
        # A term overflows only when the parameters are so large that `first` is already exact.
        unsettled = abs(change - 1) > 4e-16
        if not np.count_nonzero(unsettled):
            break
        value = value * patch(change, ~(unsettled & np.isfinite(change)), lambda: 1.0)
    return value
