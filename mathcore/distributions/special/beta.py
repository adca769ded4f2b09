"""The beta density and the regularised incomplete beta function."""

from typing import NamedTuple

import numpy as np
from scipy import special

from mathcore.distributions.special import gamma
from mathcore.distributions.special.arrays import (
    HUGE,
    LOG_ROOT_2PI,
    TINY,
    Values,
    branch,
    exact_product,
    patch,
    pick,
)
from mathcore.distributions.special.stirling import (
    continued_fraction,
    deviance,
    log_gamma,
    stirling_error,
)


class Split(NamedTuple):
    """x and y = 1 − x, each to full precision, with logarithms that outlast underflow."""

    x: Values
    y: Values
    log_x: Values
    log_y: Values

    @staticmethod
    def at(x: Values) -> "Split":
        return Split(x, 1 - x, np.log(x), np.log1p(-x))

    @staticmethod
    def from_odds(odds: Values, log_odds: Values) -> "Split":
        """The split with x / y = odds."""
        odds = patch(odds, (odds < TINY) | (odds > HUGE), np.exp, log_odds)
        against = 1 / odds
        log_x = patch(-np.log1p(against), odds < TINY, np.positive, log_odds)
        log_y = patch(-np.log1p(odds), odds > HUGE, np.negative, log_odds)
        return Split(1 / (1 + against), 1 / (1 + odds), log_x, log_y)

    def flipped(self) -> "Split":
        return Split(self.y, self.x, self.log_y, self.log_x)


def log_density(a: Values, b: Values, at: Split, extra_power: int = 0) -> Values:
    """log of x^(a − 1) y^(b − 1) (xy)^extra_power / B(a, b)."""
    return branch(a + b < 60, _log_density_directly, _log_density_by_saddle, a, b, at, extra_power)


def _log_density_directly(a: Values, b: Values, at: Split, extra_power: int) -> Values:
    log_beta = log_gamma(a) + log_gamma(b) - log_gamma(a + b)
    return (a + (extra_power - 1)) * at.log_x + (b + (extra_power - 1)) * at.log_y - log_beta


def _log_density_by_saddle(a: Values, b: Values, at: Split, extra_power: int) -> Values:
    errors = stirling_error(a + b) - stirling_error(a) - stirling_error(b)
    at_peak = 0.5 * (np.log(a) + np.log(b) - _log_sum(a, b)) - LOG_ROOT_2PI + errors
    return at_peak - _deviance(a, b, at) + (extra_power - 1) * (at.log_x + at.log_y)


def _log_sum(a: Values, b: Values) -> Values:
    return np.logaddexp(np.log(a), np.log(b))


def _excess(a: Values, b: Values, at: Split) -> Values:
    """(a + b) x − a: how far x lies above the mean."""
    excess = _times(b, at.x, at.log_x) - _times(a, at.y, at.log_y)
    return patch(excess, (a > 1e5) & (b > 1e5) & (a + b < 1e20), _excess_unrounded, a, b, at)


def _excess_unrounded(a: Values, b: Values, at: Split) -> Values:
    """With large shapes the products nearly cancel. The lesser of x and y is the exact one."""

    def above(a: Values, b: Values, x: Values) -> Values:
        total = a + b
        lost = np.minimum(a, b) - (total - np.maximum(a, b))
        product, error = exact_product(total, x)
        return (product - a) + (error + lost * x)

    return pick(at.x <= at.y, above(a, b, at.x), -above(b, a, at.y))


def _times(factor: Values, x: Values, log_x: Values) -> Values:
    return patch(factor * x, x < TINY, lambda f, log_x: np.exp(np.log(f) + log_x), factor, log_x)


def _deviance(a: Values, b: Values, at: Split) -> Values:
    excess, log_total = _excess(a, b, at), _log_sum(a, b)
    return deviance(a, excess, log_total + at.log_x) + deviance(b, -excess, log_total + at.log_y)


def tail(a: Values, b: Values, at: Split, upper: bool = False) -> Values:
    """I_x(a, b), or its complement if `upper`."""
    if upper:
        a, b, at = b, a, at.flipped()
    values = _plain_tail(a, b, at)
    far = (values < 1e-200) | ((a > 1e4) & (b > 1e4) & (values < gamma.FAR_TAIL))
    return patch(values, far, lambda *far: np.exp(log_far_tail(*far)), a, b, at)


def _plain_tail(a: Values, b: Values, at: Split) -> Values:
    return branch(a + b < gamma.NEARLY_NORMAL, _library_tail, _tail_of_huge_shapes, a, b, at)


def _library_tail(a: Values, b: Values, at: Split) -> Values:
    # Near 1, x has lost digits that y keeps. The complement is slower, so it is kept for there.
    rounded = (at.y < 1e-3) | ((at.y < 0.1) & (a > 1e3))
    values = branch(
        rounded,
        lambda a, b, x, y: special.betaincc(b, a, y),
        lambda a, b, x, y: special.betainc(a, b, x),
        *(a, b, at.x, at.y),
    )
    values = patch(values, at.x < TINY, _tail_near_zero, a, b, at.log_x, False)
    values = patch(values, at.y < TINY, _tail_near_zero, b, a, at.log_y, True)
    return patch(values, a + b < 1e-20, lambda a, b, x: b / (a + b) + 0 * x, a, b, at.x)


def _tail_near_zero(a: Values, b: Values, log_x: Values, upper: bool) -> Values:
    """Near 0, I is proportional to x^a: scale it down from the last x that a float holds."""
    log_scale = a * (log_x - gamma.LOG_TINY)
    below = special.betainc(a, b, TINY)
    if upper:
        return special.betaincc(a, b, TINY) - below * np.expm1(log_scale)
    return below * np.exp(log_scale)


def _tail_of_huge_shapes(a: Values, b: Values, at: Split) -> Values:
    both = np.minimum(a, b) >= gamma.NEARLY_NORMAL
    return branch(both, _nearly_normal_tail, _tail_of_one_huge_shape, a, b, at)


def _nearly_normal_tail(a: Values, b: Values, at: Split) -> Values:
    skewness = 2 * (1 / a - 1 / b) / np.sqrt(1 / a + 1 / b)
    w = np.sign(_excess(a, b, at)) * np.sqrt(2 * _deviance(a, b, at))
    return special.ndtr(w + skewness / 6)


def _tail_of_one_huge_shape(a: Values, b: Values, at: Split) -> Values:
    return branch(
        np.maximum(a, b) > 1e15 * np.maximum(np.minimum(a, b), 1e3),
        _nearly_gamma_tail,
        _library_tail,
        *(a, b, at),
    )


def _nearly_gamma_tail(a: Values, b: Values, at: Split) -> Values:
    def limit(small: Values, large: Values, at: Split, upper: bool) -> Values:
        log_z = np.log(large) + patch(np.log(-at.log_y), at.x < TINY, np.positive, at.log_x)
        z = patch(-large * at.log_y, at.x < TINY, np.exp, log_z)
        return gamma.tail(small, z, log_z, upper)

    return branch(
        a < b,
        lambda a, b, at: limit(a, b, at, False),
        lambda a, b, at: limit(b, a, at.flipped(), True),
        *(a, b, at),
    )


def log_far_tail(a: Values, b: Values, at: Split, upper: bool = False) -> Values:
    """The logarithm of a small tail, however small."""
    if upper:
        a, b, at = b, a, at.flipped()
    converges = _excess(a, b, at) < at.y - at.x
    return branch(converges, _log_tail_by_fraction, lambda *at: np.log(_plain_tail(*at)), a, b, at)


def _log_tail_by_fraction(a: Values, b: Values, at: Split) -> Values:
    """DiDonato and Morris's fraction, in which nothing cancels when the shapes are large."""
    shortfall = 1 - _excess(a, b, at)

    def term(n: int) -> tuple[Values, Values]:
        width = a + (2 * n - 1)
        part = n * ((b - n) * at.x / width)
        lead = (a + (n - 1)) / width if n > 1 else 1 / width  # the factor a is taken out below
        top = lead * ((a + (n - 1)) * at.x + b * at.x) * part
        return top, n + part + (a + n) / (width + 2) * (shortfall + n * (1 + at.y))

    divisor = continued_fraction(shortfall / (a + 1), term)
    return log_density(a, b, at, extra_power=1) - np.log(a) - np.log(divisor)
