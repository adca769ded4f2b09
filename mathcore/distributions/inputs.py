"""Checks what callers pass to a distribution's functions."""

import numbers
from collections.abc import Callable, Sequence
from functools import partial, wraps
from typing import Any, Protocol, SupportsFloat, cast, overload

import numpy as np
from numpy.typing import NDArray

from mathcore.distributions.special.arrays import Values
from mathcore.errors import InputError
from mathcore.numerics.arrays import as_array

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
        check = partial(as_array, field=field, dimensions=None, least=0, allow_infinite=True)

        @wraps(method)
        def checked(self: Any, x: Any, /) -> Any:
            # The check of an array would take several times as long as most single answers.
            if isinstance(x, float | int) and -1e300 < x < 1e300:
                return float(quiet(self, np.float64(x)))
            values = check(x, exact=True)  # which lets the very largest float through
            values = values if values.dtype == float else check(values)
            if values.ndim == 0:
                return float(quiet(self, values[()]))
            if values.size == 0:
                return np.empty(values.shape)
            return quiet(self, values.ravel()).reshape(values.shape)

        return cast(Elementwise, checked)

    return decorate


def check_sampling(size: int, seed: Seed) -> None:
    if not isinstance(size, numbers.Integral) or not 0 <= size <= MAX_DRAWS:
        raise InputError("size", f"The sample size must be a whole number from 0 to {MAX_DRAWS:,}.")
    if seed is None or isinstance(seed, np.random.Generator):
        return
    if not isinstance(seed, numbers.Integral) or seed < 0:
        raise InputError("seed", "The seed must be a whole number of at least 0.")
