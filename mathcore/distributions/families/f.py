"""The F distribution."""

from mathcore.distributions.metadata import Excel, Formulas, example
from mathcore.distributions.shapes.beta_odds import BetaOdds, half
from mathcore.distributions.shared_params import heavy_tail_note
from mathcore.params import POSITIVE, Param


class F(BetaOdds):
    story = (
        "The ratio of two independent estimates of the same variance. Analysis of variance and "
        "regression use it to ask whether a model explains more than chance would."
    )
    synonyms = "Fisher, Snedecor, variance ratio, p-value from F"
    params = (
        Param("df1", "d_1", "Numerator degrees of freedom", POSITIVE, 3, (1, 50)),
        Param("df2", "d_2", "Denominator degrees of freedom", POSITIVE, 20, (1, 100)),
    )
    examples = {
        "Four groups of six": example("X > 3.1", "1, 2, 3.1", "0.9, 0.95, 0.99", df1=3, df2=20),
        "Two predictors, 15 observations": example(
            "X > 6.93", "1, 3.89, 6.93", "0.95, 0.99", df1=2, df2=12
        ),
    }
    related = {
        "chi-square": "F is a ratio of two chi-squares, each divided by its degrees of freedom.",
        "t": "The square of a t variable is F with 1 numerator degree of freedom.",
        "beta-prime": "F is a rescaled beta prime.",
    }
    in_scipy = "f($df1, $df2)"
    in_r = "f(df1 = $df1, df2 = $df2)"
    in_excel = Excel(
        "F.DIST($x, $df1, $df2, $cumulative)",
        sf="F.DIST.RT($x, $df1, $df2)",
        icdf="F.INV($q, $df1, $df2)",
        whole=("df1", "df2"),
    )
    df1: float
    df2: float

    def _prepare(self) -> None:
        self.a = self._bottom = half(self.df1)
        self.b = self._top = half(self.df2)

    def _moment_note(self) -> str:
        return heavy_tail_note("denominator degrees of freedom", self.df2, per_order=2)

    def _formulas(self) -> Formulas:
        first, second = r"\frac{$df1}{2}", r"\frac{$df2}{2}"
        total = r"$df1 \cdot $x + $df2"
        return Formulas(
            pdf=rf"\frac{{1}}{{$x \cdot \mathrm{{B}}\left({first}, {second}\right)}} \cdot "
            r"\sqrt{\frac{($df1 \cdot $x)^{$df1} \cdot {$df2}^{$df2}}"
            rf"{{({total})^{{$df1 + $df2}}}}}}",
            cdf=rf"I_{{$df1 \cdot $x / ({total})}}\left({first}, {second}\right)",
            sf=rf"I_{{$df2 / ({total})}}\left({second}, {first}\right)",
            mean=r"\frac{$df2}{$df2 - 2}",
            variance=r"\frac{2 \cdot {$df2}^2 \cdot ($df1 + $df2 - 2)}"
            r"{$df1 \cdot ($df2 - 2)^2 \cdot ($df2 - 4)}",
        )
