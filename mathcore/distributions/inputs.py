"""Checks what callers pass to a distribution's functions."""

import functools
import numbers
from collections.abc import Callable, Sequence
from typing import Any, Protocol, SupportsFloat, cast, overload

import numpy as np
from numpy.typing import NDArray

from mathcore.distributions.special.arrays import Values
from mathcore.errors import InputError

MAX_DRAWS = 100_000_000
MAX_MASSES = 20_000_000  # the sum of `table_size` over all the members that one job may use
Seed = int | np.random.Generator | None


class Elementwise(Protocol):
    """A float for a number, and an array of the same shape for a list."""

    @overload
    def __call__(  # type: ignore[overload-overlap]  # an array has __float__ too
        self, x: Sequence[Any] | NDArray[Any], /
    ) -> NDArray[np.float64]: ...
    @overload
    def __call__(self, x: SupportsFloat, /) -> float: ...


def elementwise(field: str) -> Callable[[Callable[[Any, Values], Values]], Elementwise]:
    """Opens a method on checked NumPy values to any number or list of numbers."""

    def decorate(method: Callable[[Any, Values], Values]) -> Elementwise:
        quiet = np.errstate(all="ignore")(method)

        @functools.wraps(method)
        def checked(self: Any, x: Any, /) -> Any:
            if type(x) in (float, int) and -1e300 < x < 1e300:
                return float(quiet(self, np.float64(x)))
            values = _numbers(x, field)
            if values.ndim == 0:
                return float(quiet(self, values[()]))
            if values.size == 0:
                return np.empty(values.shape)
            return quiet(self, values.ravel()).reshape(values.shape)

        return cast(Elementwise, checked)

    return decorate


def _numbers(given: Any, field: str) -> NDArray[np.float64]:
    try:
        raw = np.asarray(given)
        values = raw.astype(float, copy=False) if raw.dtype.kind in "biufO" else None
    except (TypeError, ValueError, OverflowError):
        values = None
    if values is None or np.count_nonzero(values != values):
        raise InputError(field, "Every value must be a number. Give a number or a list of them.")
    return values


def check_probabilities(q: Values) -> bool:
    """Refuses what is not a probability, and says whether any is exactly 0 or 1."""
    least, most = (q.min(), q.max()) if q.ndim else (q, q)
    if least < 0 or most > 1:
        wrong = least if least < 0 else most
        raise InputError("q", f"A probability must be between 0 and 1, not {wrong:.16g}.")
    return bool(least == 0 or most == 1)


def check_sampling(size: int, seed: Seed) -> None:
    if not isinstance(size, numbers.Integral) or not 0 <= size <= MAX_DRAWS:
        raise InputError("size", f"The sample size must be a whole number from 0 to {MAX_DRAWS:,}.")
    if seed is None or isinstance(seed, np.random.Generator):
        return
    if not isinstance(seed, numbers.Integral) or seed < 0:
        raise InputError("seed", "The seed must be a whole number of at least 0.")
