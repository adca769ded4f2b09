"""Helpers that let one formula serve a single number and an array alike."""

import math
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np

# A NumPy float or an array of them. NumPy's stubs cannot follow arithmetic on that union.
Values: TypeAlias = Any
Kernel: TypeAlias = Callable[..., Values]

TINY = 1e-300  # below this a float is close to losing digits
HUGE = 1e300
LOG_2 = math.log(2)
LOG_ROOT_2PI = 0.5 * math.log(2 * math.pi)

_BLOCK = 16384  # the temporaries of a block this long stay in the processor's cache


def _select(argument: Any, places: Values) -> Any:
    if isinstance(argument, tuple):
        return type(argument)(*(_select(part, places) for part in argument))
    return argument[places] if isinstance(argument, np.ndarray) else argument


def patch(values: Values, needed: Values, careful: Kernel, *arguments: Any) -> Values:
    """`values`, overwritten by `careful(*arguments)` for just the elements that need it."""
    if not isinstance(needed, np.ndarray):
        return careful(*arguments) if needed else values
    if np.count_nonzero(needed):
        places = np.flatnonzero(needed)
        values[places] = careful(*(_select(argument, places) for argument in arguments))
    return values


def branch(condition: Values, if_true: Kernel, if_false: Kernel, *arguments: Any) -> Values:
    """Like `np.where`, but each function sees only its own elements."""
    if not isinstance(condition, np.ndarray):
        return (if_true if condition else if_false)(*arguments)
    count = np.count_nonzero(condition)
    if count == 0:
        return _spread(if_false(*arguments), condition)
    if count == condition.size:
        return _spread(if_true(*arguments), condition)
    values = patch(np.empty(condition.shape), condition, if_true, *arguments)
    return patch(values, ~condition, if_false, *arguments)


def _spread(values: Values, like: Values) -> Values:
    return values if isinstance(values, np.ndarray) else np.full(like.shape, values, dtype=float)


def pick(condition: Values, if_true: Values, if_false: Values) -> Values:
    """`np.where` that leaves a single number single."""
    return np.asarray(np.where(condition, if_true, if_false), dtype=float)[()]


def in_blocks(kernel: Kernel, x: Values, *constants: Any) -> Values:
    """`kernel(x, *constants)`, a cache-sized piece of x at a time."""
    if x.size <= _BLOCK:
        return kernel(x, *constants)
    values = np.empty(x.size)
    for start in range(0, x.size, _BLOCK):
        values[start : start + _BLOCK] = kernel(x[start : start + _BLOCK], *constants)
    return values


def exact_product(a: Values, b: Values) -> tuple[Values, Values]:
    """a × b rounded, and what the rounding lost, by Dekker's splitting into short halves."""

    def halves(x: Values) -> tuple[Values, Values]:
        spread = x * (2.0**27 + 1)
        high = spread - (spread - x)
        return high, x - high

    (a_high, a_low), (b_high, b_low), product = halves(a), halves(b), a * b
    return product, a_high * b_high - product + a_high * b_low + a_low * b_high + a_low * b_low


def log_ratio(top: Values, bottom: Values) -> Values:
    """log(top / bottom), accurate near 1 and where the ratio is beyond a float."""
    ratio = top / bottom
    logs = patch(np.log(ratio), abs(ratio - 1) < 0.01, _log_near_one, top, bottom)
    return patch(logs, (ratio < TINY) | (ratio > HUGE), _log_difference, top, bottom)


def _log_near_one(top: Values, bottom: Values) -> Values:
    return np.log1p((top - bottom) / bottom)


def _log_difference(top: Values, bottom: Values) -> Values:
    return np.log(top) - np.log(bottom)


def scaled_exp(scale: float, exponent: Values) -> Values:
    """scale × exp(exponent), also where the exponential alone is beyond a float."""
    plain, extreme = scale * np.exp(exponent), abs(exponent) > 700
    return patch(plain, extreme, lambda large: np.exp(large + math.log(scale)), exponent)


def standardise(x: Values, location: float, scale: float) -> Values:
    """(x − location) / scale, also where the difference alone would overflow."""
    if abs(location) > 1e290:
        return (x / 2 - location / 2) / scale * 2
    return (x - location) / scale


def log_size(x: Values, location: float, scale: float) -> Values:
    """log |z| for the standardised x, also where z overflows."""
    return np.log(abs(x / 2 - location / 2)) + (LOG_2 - math.log(scale))


def log1p_square(x: Values, location: float, scale: float) -> Values:
    """log(1 + z²) for the standardised x."""
    square = standardise(x, location, scale) ** 2
    return patch(np.log1p(square), square > HUGE, lambda x: 2 * log_size(x, location, scale), x)


def arcsinh(x: Values, location: float, scale: float) -> Values:
    """The inverse hyperbolic sine of the standardised x."""
    z = standardise(x, location, scale)
    return patch(
        np.arcsinh(z),
        abs(z) > HUGE,
        lambda x, z: np.sign(z) * (log_size(x, location, scale) + LOG_2),
        *(x, z),
    )


def floats(*numbers: float) -> tuple[Values, ...]:
    """As NumPy floats, which overflow to infinity where Python's raise an error."""
    return tuple(map(np.float64, numbers))
