"""What the distributions of several variables share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np

from mathcore.algebra.expressions import Numbers
from mathcore.distributions import Distribution
from mathcore.distributions.inputs import check_sampling
from mathcore.errors import InputError
from mathcore.events.parsing import read_ranges
from mathcore.events.regions import EVERYTHING, Region
from mathcore.numerics.arrays import Array, Data, as_array
from mathcore.worked import Calculation, Step, short_repr, with_working


@short_repr("mean", "covariance")
class Joint(ABC):
    mean: Numbers
    covariance: Numbers

    @property
    def names(self) -> list[str]:
        return [f"X{index + 1}" for index in range(len(self.mean))]

    def logpdf(self, x: Data) -> Any:
        """A float for one point, and an array for a list of points."""
        points = as_array(x, "at", (1, 2))
        if points.shape[-1] != len(self.mean):
            raise InputError("at", f"A point needs {len(self.mean)} values, one for each variable.")
        with np.errstate(all="ignore"):
            logs = self._logpdf(np.atleast_2d(points))
        return logs if points.ndim == 2 else float(logs[0])

    def pdf(self, x: Data) -> Any:
        with np.errstate(over="ignore"):
            return np.exp(self.logpdf(x))

    def sample(self, size: int, seed: int | None = None) -> Array:
        """One row for each draw."""
        check_sampling(size, seed)
        return self._draw(np.random.default_rng(seed), size)

    def remaining(self, given: Mapping[int, SupportsFloat]) -> list[int]:
        rest = [index for index in range(len(self.mean)) if index not in given]
        if not given or not rest or len(rest) + len(given) != len(self.mean):
            raise InputError("given", "Give values for some of the variables, but not for all.")
        return rest

    def read_condition(self, text: str) -> list[Region]:
        """Tests typed as `X1 = 3, X2 > 0.5`, as a region for each variable."""
        ranges = read_ranges(text, "given", self.names, f"{self.names[0]} = 1")
        if ranges.given:
            raise InputError("given", "Join the conditions with commas, not with a bar.")
        return ranges.regions

    def read_given(self, text: str) -> dict[int, Fraction]:
        """The value that a condition gives each variable that it is about, by its place."""
        condition = self.read_condition(text)
        points = {place: each.point for place, each in enumerate(condition) if each != EVERYTHING}
        for place, point in points.items():
            if point is None:
                name = self.names[place]
                raise InputError("given", f"Give {name} exactly one value, as in {name} = 1.")
        return {place: Fraction(point or 0) for place, point in points.items()}

    @abstractmethod
    def marginal(self, index: int) -> Distribution:
        """One variable on its own."""

    @with_working
    @abstractmethod
    def conditional(self, given: Mapping[int, SupportsFloat]) -> Calculation["Joint | None"]:
        """The other variables, in order, once these are known; None if that cannot happen."""

    @abstractmethod
    def density_steps(self, point: Sequence[Fraction]) -> Calculation[float]: ...

    @abstractmethod
    def moment_steps(self) -> Iterator[Step]: ...

    @abstractmethod
    def _logpdf(self, points: Numbers) -> Numbers: ...

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: int) -> Array: ...
