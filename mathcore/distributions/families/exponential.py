"""The exponential distribution."""

import math

import numpy as np

from mathcore.distributions.metadata import Excel, Formulas, Moments, example
from mathcore.distributions.shapes.cumulative_hazard import CumulativeHazard
from mathcore.distributions.shared_params import RATE, SCALE_FOR_RATE, reciprocal
from mathcore.distributions.special.arrays import Values


class Exponential(CumulativeHazard):
    story = (
        "The wait until the next event, when events happen at a steady average rate: the time to "
        "the next customer, say. It has no memory, so having waited does not shorten the wait left."
    )
    synonyms = (
        "waiting time, time between, time until, memoryless, exponentially distributed, "
        "interarrival, lifetime, half-life, failure rate, MTBF, lasts, wait"
    )
    params = (RATE,)
    alternatives = (SCALE_FOR_RATE, reciprocal("mean", r"\mu", "Mean", of="rate"))
    examples = {
        "A customer every 2 minutes": example("X > 3", "1, 2, 3", "0.5, 0.95", rate=0.5),
        "A bulb that has lasted 2 years": example(
            "X > 5 given X > 2", "2, 3, 5", "0.1, 0.5", rate=0.25
        ),
    }
    related = {
        "poisson": "The number of events in a fixed time is Poisson.",
        "gamma": "A sum of exponential waits is gamma.",
        "weibull": "The Weibull lets the failure rate rise or fall with age.",
        "geometric": "The geometric is the same wait, counted in whole trials.",
    }
    in_scipy = "expon(scale=1/$rate)"
    in_r = "exp(rate = $rate)"
    in_excel = Excel(
        "EXPON.DIST($x, $rate, $cumulative)",
        sf="EXP(-$rate*$x)",
        icdf="GAMMA.INV($q, 1, 1/$rate)",
    )
    rate: float

    def _logpdf(self, x: Values) -> Values:
        return math.log(self.rate) - self.rate * x

    def _hazard(self, x: Values) -> Values:
        return self.rate * x

    def _log_hazard(self, x: Values) -> Values:
        return math.log(self.rate) + np.log(x)

    def _from_hazard(self, hazard: Values) -> Values:
        return hazard / self.rate

    def _moments(self) -> Moments:
        mean = 1 / self.rate
        return Moments(mean, mean * mean, 2, 6, mean)

    def _peak(self) -> float:
        return 0

    def _formulas(self) -> Formulas:
        return Formulas(
            pdf=r"$rate \cdot e^{-$rate \cdot $x}",
            sf=r"e^{-$rate \cdot $x}",
            mean=r"\frac{1}{$rate}",
            variance=r"\frac{1}{$rate^2}",
            icdf=r"-\frac{\ln(1 - $q)}{$rate}",
        )
