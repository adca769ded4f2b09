"""The gamma distribution."""

from mathcore.distributions.metadata import Alternative, Excel, Formulas, example
from mathcore.distributions.shapes.scaled_gamma import ScaledGamma
from mathcore.distributions.shared_params import RATE, SCALE_FOR_RATE
from mathcore.params import POSITIVE, Param


class Gamma(ScaledGamma):
    story = (
        "The total wait for several events that happen at a steady rate, such as the time until "
        "the third customer arrives. It also fits skewed positive amounts like rainfall and claims."
    )
    params = (Param("shape", r"\alpha", "Shape", POSITIVE, 3, (0.1, 20)), RATE)
    alternatives = (
        SCALE_FOR_RATE,
        Alternative(
            Param("mean", r"\mu", "Mean", POSITIVE, typical=(0.1, 20)),
            "rate",
            r"\frac{$shape}{$mean}",
            lambda mean, given: given.shape / mean,
            lambda rate, given: given.shape / rate,
        ),
    )
    examples = {
        "The third arrival, at 2 an hour": example(
            "X <= 2", "0.5, 1, 2", "0.05, 0.5, 0.95", shape=3, rate=2
        ),
        "Rain on a wet day, in mm": example("X > 20", "1, 5, 20", "0.5, 0.99", shape=0.8, rate=0.1),
    }
    related = {
        "exponential": "A gamma with shape 1 is exponential.",
        "erlang": "A gamma with a whole shape is Erlang.",
        "chi-square": "A gamma with rate ½ is chi-square, with twice the shape as its df.",
        "inverse-gamma": "One over a gamma variable is inverse gamma.",
    }
    in_scipy = "gamma($shape, scale=1/$rate)"
    in_r = "gamma(shape = $shape, rate = $rate)"
    in_excel = Excel(
        "GAMMA.DIST($x, $shape, 1/$rate, $cumulative)", icdf="GAMMA.INV($q, $shape, 1/$rate)"
    )

    def _formulas(self) -> Formulas:
        return Formulas(
            pdf=r"\frac{$rate^{$shape} \cdot $x^{$shape - 1} \cdot e^{-$rate \cdot $x}}"
            r"{\Gamma($shape)}",
            cdf=r"\frac{\gamma($shape, $rate \cdot $x)}{\Gamma($shape)}",
            sf=r"\frac{\Gamma($shape, $rate \cdot $x)}{\Gamma($shape)}",
            mean=r"\frac{$shape}{$rate}",
            variance=r"\frac{$shape}{$rate^2}",
        )
