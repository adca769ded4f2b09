"""A sample, as the three figures that tests of means need."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.descriptive.frequencies import Frequencies, case_counts
from mathcore.errors import InputError, quoted
from mathcore.numerics.arrays import Data, as_array
from mathcore.numerics.decimals import Scaled, as_typed
from mathcore.numerics.floats import Real, square_root
from mathcore.params import Domain, Param
from mathcore.worked import Step, Table, short_repr

LARGEST = 1e100  # so that squares and their sums stay within a float
MEASUREMENT = Domain(-LARGEST, LARGEST)
_SIZE = Param("n", "", "The size", Domain(1, whole=True))
_MEAN = Param("mean", "", "A mean", Domain(-2 * LARGEST, 2 * LARGEST))  # room for a difference
_SD = Param("sd", "", "A standard deviation", Domain(0))


def scaled(values: Data, name: str, field: str) -> Scaled:
    data = as_array(values, field, least=0, largest=LARGEST, exact=True)
    if not data.size:
        raise InputError(field, f"{quoted(name)} has no values.")
    return Scaled.of(data)


@short_repr("name", "n", "mean", "sd")
@dataclass(frozen=True, init=False)
class Sample:
    """`sd` divides by n − 1. It is None for a single value. `centre` is the mean, unrounded."""

    n: int
    centre: Fraction
    sd: float | None
    name: str

    def __init__(self, n: int, mean: Real, sd: Real | None, name: str = "sample") -> None:
        n = int(_SIZE.check(n))
        _MEAN.check(mean)
        spread = None if sd is None else _SD.check(sd)
        vars(self).update(n=n, centre=as_typed(mean), sd=spread, name=name)

    @classmethod
    def of(
        cls,
        values: "Data | Scaled | Sample",
        name: str = "sample",
        field: str = "values",
        counts: Data | None = None,
    ) -> "Sample":
        """The summary of these `values`, each as often as `counts` says. An error names `field`."""
        if isinstance(values, Sample):
            return values
        data = values if isinstance(values, Scaled) else scaled(values, name, field)
        n, mean, squares = (
            (len(data), data.mean, data.squares) if counts is None else _sums(data, counts)
        )
        return cls(n, mean, square_root(squares / (n - 1)) if n > 1 else None, name)

    @property
    def mean(self) -> float:
        return float(self.centre)

    def spread(self, field: str) -> float:
        """`sd`, or an error that names `field`."""
        if self.sd is None or self.n < 2:
            raise InputError(field, f"{quoted(self.name)} needs two values to show any spread.")
        return self.sd

    @property
    def squares(self) -> float:
        """The sum of squared distances from the mean."""
        return (self.n - 1) * (self.sd or 0) ** 2


def _sums(data: Scaled, counts: Data) -> tuple[int, Fraction, Fraction]:
    order = data.steps.argsort()
    rising = Scaled(data.steps[order], data.unit)
    found = Frequencies(rising.beyond(0), rising, case_counts(counts, len(data))[order])
    return found.total, found.mean, found.squares


def summary_step(samples: Sequence[Sample]) -> Step:
    rows = [[s.name, s.n, s.mean, "" if s.sd is None else s.sd] for s in samples]
    return Step(
        "Summarise the data",
        "The test needs only each sample’s size, mean and standard deviation.",
        r"\bar{x} = \frac{1}{n} \sum x_i \qquad s = \sqrt{\frac{\sum (x_i - \bar{x})^2}{n - 1}}",
        table=Table(["Sample", "n", "Mean", "Standard deviation"], rows),
        key="summary",
    )
