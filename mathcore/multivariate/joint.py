"""What the distributions of several variables share."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np
from numpy.typing import ArrayLike, NDArray

from mathcore.distributions import Distribution
from mathcore.distributions.inputs import check_sampling
from mathcore.errors import InputError, quoted
from mathcore.expressions import Numbers
from mathcore.grammar import parse_number
from mathcore.worked import Step, Working, answer_of

MAX_VARIABLES_TYPED = 20


class Joint(ABC):
    mean: Numbers
    covariance: Numbers

    @property
    def names(self) -> list[str]:
        return [f"X{index + 1}" for index in range(len(self.mean))]

    def logpdf(self, x: ArrayLike) -> Any:
        """A float for one point, and an array for a list of points."""
        points = finite(x, "at")
        if points.ndim not in (1, 2) or points.shape[-1] != len(self.mean):
            raise InputError("at", f"A point needs {len(self.mean)} values, one for each variable.")
        with np.errstate(all="ignore"):
            logs = self._logpdf(np.atleast_2d(points))
        return logs if points.ndim == 2 else float(logs[0])

    def pdf(self, x: ArrayLike) -> Any:
        with np.errstate(over="ignore"):
            return np.exp(self.logpdf(x))

    def sample(self, size: int, seed: int | None = None) -> NDArray[Any]:
        """One row for each draw."""
        check_sampling(size, seed)
        return self._draw(np.random.default_rng(seed), size)

    def conditional(self, given: Mapping[int, SupportsFloat]) -> "Joint | None":
        """The other variables, in order, once these are known; None if that cannot happen."""
        return answer_of(self.conditioning(given))

    def remaining(self, given: Mapping[int, SupportsFloat]) -> list[int]:
        rest = [index for index in range(len(self.mean)) if index not in given]
        if not given or not rest or len(rest) + len(given) != len(self.mean):
            raise InputError("given", "Give values for some of the variables, but not for all.")
        return rest

    def read_given(self, text: str) -> dict[int, Fraction]:
        """Values typed as `X1 = 3, X2 = 0.5`."""
        names, given = [name.lower() for name in self.names], {}
        for part in re.split(";" if ";" in text else r",(?=\s*[^\W\d])", text, maxsplit=len(names)):
            name, equals, value = (piece.strip() for piece in part.lower().partition("="))
            if not equals or name not in names or names.index(name) in given:
                cause = (
                    f"Write {self.names[0]} = 1, naming each of "
                    f"{', '.join(self.names)} at most once"
                )
                raise InputError("given", f"{quoted(part.strip())} cannot be read. {cause}.")
            given[names.index(name)] = parse_number(value, "given")
        return given

    @abstractmethod
    def marginal(self, index: int) -> Distribution:
        """One variable on its own."""

    @abstractmethod
    def conditioning(self, given: Mapping[int, SupportsFloat]) -> Working["Joint | None"]: ...

    @abstractmethod
    def density_steps(self, point: Sequence[Fraction]) -> Working[float]: ...

    @abstractmethod
    def moment_steps(self) -> Iterator[Step]: ...

    @abstractmethod
    def _logpdf(self, points: Numbers) -> Numbers: ...

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: int) -> NDArray[Any]: ...


def finite(values: Any, field: str) -> Numbers:
    try:
        array = np.array(values, dtype=float)
    except (TypeError, ValueError):
        raise InputError(field, "Give numbers, with rows of equal length.") from None
    if not array.size or not np.isfinite(array).all():
        raise InputError(field, "Give at least one number, and only finite ones.")
    return array
