"""The Erlang distribution."""

from dataclasses import replace

from mathcore.distributions.families.gamma import Gamma
from mathcore.distributions.metadata import Formulas, example
from mathcore.distributions.shared_params import POSITIVE_COUNT, RATE
from mathcore.params import Param


class Erlang(Gamma):
    story = (
        "The total time for a whole number of stages, each an exponential wait at the same rate. "
        "Queueing theory uses it for the time until the fourth call reaches a switchboard."
    )
    synonyms = "sum of exponentials"
    params = (Param("shape", "k", "Number of stages", POSITIVE_COUNT, 2, (1, 20)), RATE)
    examples = {
        "The fourth call, at 2 a minute": example("X > 3", "1, 2, 3", "0.5, 0.95", shape=4, rate=2),
        "A part with one spare, in years": example(
            "X >= 5", "2, 5, 10", "0.1, 0.5", shape=2, rate=0.25
        ),
    }
    related = {
        "gamma": "The gamma allows a shape that is not whole.",
        "exponential": "Each stage is an exponential wait.",
        "poisson": "The k-th event comes after time x when a Poisson count by then is below k.",
    }

    def _formulas(self) -> Formulas:
        return replace(
            super()._formulas(),
            pdf=r"\frac{$rate^{$shape} \cdot $x^{$shape - 1} \cdot e^{-$rate \cdot $x}}"
            r"{($shape - 1)!}",
            cdf="",
            sf=r"e^{-$rate \cdot $x} \cdot \sum_{i=0}^{$shape - 1} \frac{($rate \cdot $x)^{i}}{i!}",
        )
