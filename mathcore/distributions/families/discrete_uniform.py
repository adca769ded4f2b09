"""The discrete uniform distribution."""

from dataclasses import replace

import numpy as np

from mathcore.distributions.discrete import Discrete
from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shared_params import HIGH, LOW, MAX_COUNT
from mathcore.distributions.special.arrays import Values
from mathcore.errors import InputError
from mathcore.params import Domain

_WHOLE = Domain(-MAX_COUNT, MAX_COUNT, whole=True)


class DiscreteUniform(Discrete):
    title = "Discrete uniform"
    story = (
        "Every whole number from one end to the other is equally likely, both ends included. "
        "A fair die is the case from 1 to 6."
    )
    synonyms = "die, dice, roll a die, equally likely, random integer"
    params = (
        replace(LOW, domain=_WHOLE, default=1),
        replace(HIGH, domain=_WHOLE, default=6, typical=(1, 50)),
    )
    examples = {
        "A fair die": example("X >= 5", "1, 3, 6", "0.25, 0.5", low=1, high=6),
        "A roulette wheel": example("1 <= X <= 18", "0, 18, 36", "0.5, 0.9", low=0, high=36),
    }
    related = {
        "uniform": "The continuous uniform allows every value between the ends.",
        "beta-binomial": "A beta-binomial with both shapes 1 is discrete uniform.",
    }
    in_scipy = "randint($low, $high + 1)"
    low: float
    high: float

    def _prepare(self) -> None:
        if self.high < self.low:
            raise InputError(
                "high", f"The upper end must be at least the lower end, {self.low:.0f}. Raise it."
            )
        self._count = self.high - self.low + 1

    def _support(self) -> tuple[float, float]:
        return self.low, self.high

    def _pdf(self, k: Values) -> Values:
        return np.ones_like(k) / self._count

    def _tail(self, k: Values, upper: bool) -> Values:
        return (self.high - k if upper else k - self.low + 1) / self._count

    def _tail_roundings(self) -> float:
        return 1  # a single division

    def _guess(self, q: Values, upper: bool) -> Values:
        passed = np.floor(q * self._count)
        return self.high - passed if upper else self.low + passed

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return rng.integers(int(self.low), int(self.high), size, endpoint=True)

    def _moments(self) -> Moments:
        square = self._count**2
        return Moments(
            (self.low + self.high) / 2, (square - 1) / 12, 0, -1.2 * (square + 1) / (square - 1)
        )

    def _peak(self) -> None:
        return None

    def _formulas(self) -> Formulas:
        count = "$high - $low + 1"
        return Formulas(
            support=r"$x \in \{$low, \ldots, $high\}",
            pdf=rf"\frac{{1}}{{{count}}}",
            cdf=rf"\frac{{$x - $low + 1}}{{{count}}}",
            sf=rf"\frac{{$high - $x}}{{{count}}}",
            mean=r"\frac{$low + $high}{2}",
            variance=rf"\frac{{({count})^2 - 1}}{{12}}",
            icdf=rf"$low - 1 + \lceil $q \cdot ({count}) \rceil",
        )
