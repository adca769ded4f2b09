"""What the distributions of several variables share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, SupportsFloat

import numpy as np

from mathcore.distributions import Distribution
from mathcore.distributions.inputs import check_sampling
from mathcore.errors import InputError
from mathcore.events.parsing import read_ranges
from mathcore.events.regions import EVERYTHING, Region
from mathcore.numerics.arrays import Array, Data, Floats, as_array
from mathcore.numerics.labelled_tables import column_labels, columns_by_label
from mathcore.reading.values.spellings import places_of
from mathcore.worked import Calculation, Step, short_repr, with_working


@short_repr("names", "mean", "covariance")
class Joint(ABC):
    mean: Floats
    covariance: Floats
    labels: Sequence[str] = ()  # the variables' names, if they were given any

    @property
    def names(self) -> list[str]:
        return list(self.labels) or [f"X{index + 1}" for index in range(len(self.mean))]

    def logpdf(self, x: Data) -> Any:
        """A float for one point, and an array for a list of points. Labels are matched by name."""
        # Where the variables have no names of their own, labels of other things keep their order.
        given = column_labels(x)
        names = self.labels or [given[at] for at in places_of(self.names, given, "at")]
        points = as_array(columns_by_label(x, "at", names), "at", (1, 2))
        if isinstance(x, Mapping) and not any(map(np.iterable, x.values())):
            points = points[0]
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

    def place(self, variable: int | str, field: str) -> int:
        """Of a variable given by its name, or else by its number from 0."""
        if str(variable) in (names := self.names):
            return names.index(str(variable))
        if isinstance(variable, int | np.integer) and -len(names) <= variable < len(names):
            return int(variable) % len(names)
        raise InputError(field, f"Give a number below {len(names)}, or one of: {', '.join(names)}.")

    def _by_place(self, given: Mapping[Any, SupportsFloat]) -> dict[int, float]:
        if not hasattr(given, "items"):
            raise InputError("given", "Give a dict of the variables’ values, such as {0: 1.5}.")
        values = {self.place(variable, "given"): x for variable, x in given.items()}
        if len(values) < len(given):
            raise InputError("given", "A variable is given twice. Give it once.")
        return dict(zip(values, as_array(values.values(), "given").tolist(), strict=True))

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
    def marginal(self, index: int | str) -> Distribution:
        """One variable on its own, by name or by number."""

    @with_working
    @abstractmethod
    def conditional(self, given: Mapping[Any, SupportsFloat]) -> Calculation["Joint | None"]:
        """The other variables, in order, once these are known; None if that cannot happen."""

    @abstractmethod
    def density_steps(self, point: Sequence[Fraction]) -> Calculation[float]: ...

    @abstractmethod
    def moment_steps(self) -> Iterator[Step]: ...

    @abstractmethod
    def _logpdf(self, points: Floats) -> Floats: ...

    @abstractmethod
    def _draw(self, rng: np.random.Generator, size: int) -> Array: ...
