"""The lognormal distribution."""

import math

import numpy as np

from mathcore.distributions.metadata import Alternative, Excel, Formulas, Moments, example
from mathcore.distributions.shapes.transformed_normal import TransformedNormal
from mathcore.distributions.shared_params import variance_for_sigma
from mathcore.distributions.special.arrays import TINY, Values, log_ratio
from mathcore.params import POSITIVE, REAL, Param


class Lognormal(TransformedNormal):
    story = (
        "A positive quantity whose logarithm is normal: what you get when many small effects "
        "multiply. Incomes, particle sizes and repair times often have its long right tail."
    )
    support = 0.0, math.inf
    params = (
        Param("mu", r"\mu", "Mean of the logarithm", REAL, 0, (-3, 5)),
        Param("sigma", r"\sigma", "Standard deviation of the logarithm", POSITIVE, 1, (0.05, 3)),
    )
    alternatives = (
        variance_for_sigma("Variance of the logarithm", (0.01, 9)),
        Alternative(
            Param("median", "m", "Median", POSITIVE, typical=(0.1, 100)),
            "mu",
            r"\ln $median",
            lambda median, _: math.log(median),
            lambda mu, _: np.exp(mu),
        ),
    )
    examples = {
        "Repairs that take over 4 hours": example(
            "X > 4", "1, 2, 4", "0.5, 0.95", mu=0.7, sigma=0.5
        ),
        "Household income, in thousands": example(
            "30 < X < 80", "30, 50, 80", "0.1, 0.5, 0.9", mu=3.9, sigma=0.7
        ),
    }
    related = {
        "normal": "The logarithm of a lognormal variable is normal.",
        "gamma": "The gamma has a similar skewed shape with a lighter right tail.",
    }
    in_scipy = "lognorm($sigma, scale=math.exp($mu))"
    in_r = "lnorm(meanlog = $mu, sdlog = $sigma)"
    in_excel = Excel(
        "LOGNORM.DIST($x, $mu, $sigma, $cumulative)",
        sf="NORM.S.DIST(($mu - LN($x))/$sigma, TRUE)",
        icdf="LOGNORM.INV($q, $mu, $sigma)",
    )
    mu: float
    sigma: float

    def _to_z(self, x: Values) -> Values:
        if 1 < abs(self.mu) < 690 and self.sigma < 0.01 * abs(self.mu):
            # Rounding log x would cost a narrow distribution more digits than rounding its median.
            return log_ratio(x, math.exp(self.mu)) / self.sigma
        return (np.log(x) - self.mu) / self.sigma

    def _from_z(self, z: Values) -> Values:
        return np.exp(self.mu + self.sigma * z)

    def _log_slope(self, x: Values) -> Values:
        return -math.log(self.sigma) - np.log(x)

    def _moments(self) -> Moments:
        square = self.sigma * self.sigma
        w, grown = np.exp(square), np.expm1(square)
        log_spread = 0.5 * np.log(-np.expm1(-square)) if square > TINY else math.log(self.sigma)
        sd = np.exp(self.mu + square + log_spread)
        excess = grown * (w**3 + 3 * w**2 + 6 * w + 6)
        return Moments(np.exp(self.mu + square / 2), sd * sd, (w + 2) * np.sqrt(grown), excess, sd)

    def _peak(self) -> float:
        return float(np.exp(self.mu - self.sigma * self.sigma))

    def _formulas(self) -> Formulas:
        return Formulas(
            support="$x > 0",
            pdf=r"\frac{1}{$x \cdot $sigma \cdot \sqrt{2\pi}} \cdot "
            r"\exp\left(-\frac{(\ln $x - $mu)^2}{2 \cdot $sigma^2}\right)",
            cdf=r"\Phi\left(\frac{\ln $x - $mu}{$sigma}\right)",
            mean=r"\exp\left($mu + \frac{$sigma^2}{2}\right)",
            variance=r"\left(e^{$sigma^2} - 1\right) \cdot e^{2 \cdot $mu + $sigma^2}",
            icdf=r"\exp\left($mu + $sigma \cdot \Phi^{-1}($q)\right)",
        )
