"""The gamma density and the regularised incomplete gamma functions.

Each takes z with its logarithm, which is still known where z itself has underflowed.
"""

import math

import numpy as np
from scipy import special

from mathcore.distributions.special.arrays import LOG_ROOT_2PI, TINY, Values, branch, patch
from mathcore.distributions.special.stirling import (
    continued_fraction,
    deviance,
    log_gamma,
    stirling_error,
)

LOG_TINY = math.log(TINY)
NEARLY_NORMAL = 1e10  # from this shape on, a normal curve corrected for skew is exact enough
FAR_TAIL = 1e-5  # beyond this a continued fraction needs few terms, whatever the shape


def log_density(a: Values, z: Values, log_z: Values, extra_power: int = 0) -> Values:
    """log of z^(a − 1 + extra_power) e^(−z) / Γ(a)."""
    return branch(a < 50, _log_density_directly, _log_density_by_saddle, a, z, log_z, extra_power)


def _log_density_directly(a: Values, z: Values, log_z: Values, extra_power: int) -> Values:
    return (a + (extra_power - 1)) * log_z - z - log_gamma(a)


def _log_density_by_saddle(a: Values, z: Values, log_z: Values, extra_power: int) -> Values:
    at_peak = 0.5 * np.log(a) - LOG_ROOT_2PI - stirling_error(a)
    return at_peak - deviance(a, z - a, log_z) + (extra_power - 1) * log_z


def tail(a: Values, z: Values, log_z: Values, upper: bool) -> Values:
    """Q(a, z) if `upper`, else P(a, z)."""
    values = _plain_tail(a, z, log_z, upper)
    # SciPy cuts its series short in the tails of a large shape.
    large = a > 500
    far = (values < 1e-200) | (large & (values < FAR_TAIL))
    values = patch(values, far, _far_tail, a, z, log_z, upper)
    near_one = large & (values > 1 - FAR_TAIL)
    return patch(values, near_one, lambda *at: 1 - _far_tail(*at), a, z, log_z, not upper)


def _plain_tail(a: Values, z: Values, log_z: Values, upper: bool) -> Values:
    values = branch(a < NEARLY_NORMAL, _library_tail, _nearly_normal_tail, a, z, log_z, upper)
    values = patch(values, z < TINY, _tail_near_zero, a, log_z, upper)
    return patch(values, a < 1e-20, _tail_of_tiny_shape, a, z, log_z, upper)


def _library_tail(a: Values, z: Values, _: Values, upper: bool) -> Values:
    if upper:
        return special.gammaincc(a, z)
    # For a tiny shape SciPy's lower tail can round to more than 1.
    return patch(special.gammainc(a, z), a < 1e-10, lambda *at: 1 - special.gammaincc(*at), a, z)


def _nearly_normal_tail(a: Values, z: Values, log_z: Values, upper: bool) -> Values:
    w = np.sign(z - a) * np.sqrt(2 * deviance(a, z - a, log_z)) + 1 / (3 * np.sqrt(a))
    return special.ndtr(-w if upper else w)


def _tail_near_zero(a: Values, log_z: Values, upper: bool) -> Values:
    """Near 0, P is proportional to z^a."""
    log_factorial = patch(special.gammaln(1 + a), a < 1e-5, _log_factorial_near_zero, a)
    log_lower = a * log_z - log_factorial
    return -np.expm1(log_lower) if upper else np.exp(log_lower)


def _log_factorial_near_zero(a: Values) -> Values:
    return a * (a * math.pi**2 / 12 - np.euler_gamma)


def _tail_of_tiny_shape(a: Values, z: Values, log_z: Values, upper: bool) -> Values:
    above = a * patch(special.exp1(z), z < TINY, lambda log_z: -np.euler_gamma - log_z, log_z)
    return above if upper else 1 - above


def _far_tail(a: Values, z: Values, log_z: Values, upper: bool) -> Values:
    return np.exp(log_far_tail(a, z, log_z, upper))


def log_far_tail(a: Values, z: Values, log_z: Values, upper: bool) -> Values:
    """The logarithm of a small tail, however small."""
    converges = (z > a + 1) & (z < np.inf) if upper else z < a
    return branch(
        converges, _log_tail_by_fraction, lambda *at: np.log(_plain_tail(*at)), a, z, log_z, upper
    )


def _log_tail_by_fraction(a: Values, z: Values, log_z: Values, upper: bool) -> Values:
    if upper:
        divisor = continued_fraction(z - a + 1, lambda n: (n * (a - n), z - a + (2 * n + 1)))
    else:
        divisor = continued_fraction(a - z, lambda n: (n * z, a - z + n))
    return log_density(a, z, log_z, extra_power=1) - np.log(divisor)
