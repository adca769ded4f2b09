"""The beta prime distribution."""

from mathcore.distributions.metadata import Formulas, example
from mathcore.distributions.shapes.beta_odds import BetaOdds
from mathcore.distributions.shared_params import (
    FIRST_SHAPE,
    SECOND_SHAPE,
    heavy_tail_note,
)


class BetaPrime(BetaOdds):
    title = "Beta prime"
    story = (
        "The odds p / (1 − p), when the probability p has a beta distribution. If you are unsure "
        "of a team's chance of winning, this describes its odds of winning."
    )
    params = (FIRST_SHAPE, SECOND_SHAPE)
    examples = {
        "Odds after 4 wins and 5 losses": example(
            "X > 1", "0.5, 1, 2", "0.025, 0.5, 0.975", a=5, b=6
        ),
        "A ratio of two gamma waits": example("X > 3", "0.5, 1, 3", "0.5, 0.95", a=2, b=3),
    }
    related = {
        "beta": "If X is beta prime, then X / (1 + X) is beta.",
        "f": "F is a rescaled beta prime.",
        "gamma": "A ratio of independent gamma variables with one rate is beta prime.",
    }
    in_scipy = "betaprime($a, $b)"

    def _moment_note(self) -> str:
        return heavy_tail_note("the second shape", self.b)

    def _formulas(self) -> Formulas:
        return Formulas(
            pdf=r"\frac{$x^{$a - 1}}{\mathrm{B}($a, $b) \cdot (1 + $x)^{$a + $b}}",
            cdf="I_{$x / (1 + $x)}($a, $b)",
            sf="I_{1 / (1 + $x)}($b, $a)",
            mean=r"\frac{$a}{$b - 1}",
            variance=r"\frac{$a \cdot ($a + $b - 1)}{($b - 2) \cdot ($b - 1)^2}",
        )
