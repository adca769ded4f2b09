"""The chi-square distribution."""

from mathcore.distributions.metadata import Excel, Formulas, example
from mathcore.distributions.shapes.beta_odds import half
from mathcore.distributions.shapes.scaled_gamma import ScaledGamma
from mathcore.params import POSITIVE, Param


class ChiSquare(ScaledGamma):
    title = "Chi-square"
    story = (
        "The sum of the squares of independent standard normal variables. It measures how far "
        "observed counts stray from expected ones, as when testing whether a die is fair."
    )
    synonyms = "p-value from chi-square, degrees of freedom"
    params = (Param("df", r"\nu", "Degrees of freedom", POSITIVE, 9, (1, 50)),)
    examples = {
        "The variance of 10 measurements": example(
            "2.7 < X < 19.02", "2.7, 9, 19.02", "0.025, 0.975", df=9
        ),
        "Is a die fair?": example("X > 11.07", "5, 11.07, 15.09", "0.95, 0.99", df=5),
    }
    related = {
        "normal": "Chi-square is a sum of squared standard normal variables.",
        "gamma": "Chi-square is a gamma with shape df / 2 and rate ½.",
        "f": "A ratio of two chi-squares, each divided by its degrees of freedom, is F.",
    }
    in_scipy = "chi2($df)"
    in_r = "chisq(df = $df)"
    in_excel = Excel(
        "CHISQ.DIST($x, $df, $cumulative)",
        sf="CHISQ.DIST.RT($x, $df)",
        icdf="CHISQ.INV($q, $df)",
        whole=("df",),
    )
    df: float

    def _prepare(self) -> None:
        self.shape, self.rate = half(self.df), 0.5

    def _formulas(self) -> Formulas:
        return Formulas(
            notation=r"\chi^2($df)",
            pdf=r"\frac{$x^{$df / 2 - 1} \cdot e^{-$x / 2}}{2^{$df / 2} \cdot \Gamma($df / 2)}",
            cdf=r"\frac{\gamma($df / 2, $x / 2)}{\Gamma($df / 2)}",
            sf=r"\frac{\Gamma($df / 2, $x / 2)}{\Gamma($df / 2)}",
            mean="$df",
            variance=r"2 \cdot $df",
        )
