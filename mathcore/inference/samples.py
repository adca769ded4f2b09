"""A sample, as the three figures that tests of means need."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from mathcore.errors import InputError, quoted
from mathcore.expressions import Numbers
from mathcore.params import Domain
from mathcore.worked import Step, Table

LARGEST = 1e100  # so that squares and their sums stay within a float
MEASUREMENT = Domain(-LARGEST, LARGEST)


def checked(values: ArrayLike, field: str, least: int = 1) -> Numbers:
    data = np.asarray(values, dtype=float).ravel()
    if len(data) < least:
        raise InputError(field, f"This needs at least {least} values, not {len(data)}.")
    if not np.abs(data).max() <= LARGEST:
        raise InputError(field, f"Every value must be {MEASUREMENT}.")
    return data


@dataclass(frozen=True)
class Sample:
    """`sd` divides by n − 1. It is None for a single value."""

    n: int
    mean: float
    sd: float | None
    name: str = "sample"

    @classmethod
    def of(cls, values: ArrayLike, name: str = "sample") -> "Sample":
        data = np.asarray(values, dtype=float)
        if not data.size:
            raise InputError("data", f"{quoted(name)} has no values.")
        # Measured from the first value, equal values have a spread of exactly 0.
        offsets = checked(data, "data") - data[0]
        sd = float(offsets.std(ddof=1)) if len(data) > 1 else None
        return cls(len(data), float(data[0] + offsets.mean()), sd, name)

    @property
    def spread(self) -> float:
        if self.sd is None or self.n < 2:
            raise InputError("data", f"{quoted(self.name)} needs two values to show any spread.")
        return self.sd

    @property
    def squares(self) -> float:
        """The sum of squared distances from the mean."""
        return (self.n - 1) * (self.sd or 0) ** 2


def summary_step(samples: Sequence[Sample]) -> Step:
    rows = [[s.name, s.n, s.mean, "" if s.sd is None else s.sd] for s in samples]
    return Step(
        "Summarise the data",
        "The test needs only each sample’s size, mean and standard deviation.",
        r"\bar{x} = \frac{1}{n} \sum x_i \qquad s = \sqrt{\frac{\sum (x_i - \bar{x})^2}{n - 1}}",
        table=Table(["Sample", "n", "Mean", "Standard deviation"], rows),
    )
