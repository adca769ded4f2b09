"""Student's t distribution."""

import math

import numpy as np
from scipy import special

from mathcore.distributions.base import Distribution
from mathcore.distributions.continuous import Continuous
from mathcore.distributions.families.normal import Normal
from mathcore.distributions.metadata import GLOSSARY, Excel, Formulas, Moments, example
from mathcore.distributions.shapes.beta_odds import half, log_gamma_draws, odds_quantile
from mathcore.distributions.shapes.scaled_gamma import is_mild
from mathcore.distributions.shared_params import heavy_tail_note
from mathcore.distributions.special import beta
from mathcore.distributions.special.arrays import (
    LOG_2,
    LOG_ROOT_2PI,
    Values,
    log1p_square,
    patch,
    pick,
)
from mathcore.distributions.special.stirling import stirling_error
from mathcore.params import POSITIVE, Param


class StudentT(Continuous):
    title = "Student's t"
    story = (
        "How far a sample mean falls from the true mean, in standard errors estimated from the "
        "same sample. It is a bell curve with heavier tails, which matter when the sample is as "
        "small as 5 or 10."
    )
    synonyms = (
        "Student, t score, t value, degrees of freedom, p-value from t, tcdf, invT, Student’s t"
    )
    params = (Param("df", r"\nu", "Degrees of freedom", POSITIVE, 10, (1, 50)),)
    examples = {
        "A two-sided test on 11 values": example(
            "|X| > 2.228", "-2, 0, 1, 2.228", "0.025, 0.95, 0.975", df=10
        ),
        "A one-sided test on 6 values": example("X > 2.015", "1, 2.015, 3", "0.95, 0.975", df=5),
    }
    related = {
        "normal": "As the degrees of freedom grow, t approaches the standard normal.",
        "cauchy": "With 1 degree of freedom, t is the standard Cauchy.",
        "f": "The square of a t variable is F with 1 numerator degree of freedom.",
    }
    in_scipy = "t($df)"
    in_r = "t(df = $df)"
    in_excel = Excel(
        "T.DIST($x, $df, $cumulative)",
        sf="T.DIST.RT($x, $df)",
        icdf="T.INV($q, $df)",
        whole=("df",),
        mirrored=True,
    )
    df: float

    def _logpdf(self, x: Values) -> Values:
        h = half(self.df)
        growth = h * (math.log1p(0.5 / h) if h > 1 else math.log(h + 0.5) - math.log(h))
        at_zero = growth - 0.5 + stirling_error(h + 0.5) - stirling_error(h) - LOG_ROOT_2PI
        return at_zero - (h + 0.5) * log1p_square(x, 0, math.sqrt(self.df))

    def _split(self, x: Values) -> beta.Split:
        return beta.Split.from_odds(x * x / self.df, 2 * np.log(abs(x)) - math.log(self.df))

    def _tail(self, x: Values, upper: bool) -> Values:
        if not 2 <= self.df <= 1000:
            return self._careful_tail(x, upper)
        values = special.stdtr(self.df, -x if upper else x)
        return patch(values, values < 1e-100, self._careful_tail, x, upper)

    def _careful_tail(self, x: Values, upper: bool) -> Values:
        beyond = 0.5 * beta.tail(0.5, half(self.df), self._split(x), upper=True)
        return pick((x > 0) == upper, beyond, 1 - beyond)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        return beta.log_far_tail(0.5, half(self.df), self._split(x), upper=True) - LOG_2

    def _quantile(self, q: Values, upper: bool) -> Values:
        central = abs(q - 0.5) <= 1e-3 * min(self.df, 1)
        return patch(super()._quantile(q, upper), central, self._central, q, upper)

    def _central(self, q: Values, upper: bool) -> Values:
        """Near the median the tails are all but ½, so invert the probability between ±x."""
        df = min(self.df, 1e18)
        size = np.sqrt(df * odds_quantile(0.5, half(df), abs(2 * q - 1)))
        return patch(
            np.sign(0.5 - q if upper else q - 0.5) * size, size != size, super()._quantile, q, upper
        )

    def _guess(self, q: Values, upper: bool) -> Values:
        return -special.stdtrit(self.df, q) if upper else special.stdtrit(self.df, q)

    def _trusts_guess(self) -> bool:
        return is_mild(self.df / 2)

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        log_variance = log_gamma_draws(rng, half(self.df), size) - math.log(half(self.df))
        return rng.standard_normal(size) * np.exp(-0.5 * log_variance)

    def _moments(self) -> Moments:
        df = self.df
        if df <= 2:
            return Moments(0, math.inf, None, None) if df > 1 else Moments(None, None, None, None)
        return Moments(
            0, df / (df - 2), 0 if df > 3 else None, 6 / (df - 4) if df > 4 else math.inf
        )

    def _peak(self) -> float:
        return 0

    def _moment_note(self) -> str:
        return heavy_tail_note("degrees of freedom", self.df)

    def _approximations(self) -> dict[str, Distribution]:
        return {"Standard normal": Normal(0, 1)}

    def _formulas(self) -> Formulas:
        area = (
            r"\frac{\operatorname{sgn}($x)}{2} \cdot "
            r"I_{$x^2 / ($df + $x^2)}\left(\frac{1}{2}, \frac{$df}{2}\right)"
        )
        return Formulas(
            notation="t($df)",
            pdf=r"\frac{1}{\sqrt{$df} \cdot \mathrm{B}\left(\frac{1}{2}, \frac{$df}{2}\right)} "
            r"\cdot \left(1 + \frac{$x^2}{$df}\right)^{-($df + 1) / 2}",
            cdf=r"\frac{1}{2} + " + area,
            sf=r"\frac{1}{2} - " + area,
            mean="0",
            variance=r"\frac{$df}{$df - 2}",
            glossary="sgn(x) is the sign of x; " + GLOSSARY["I_{"],
        )
