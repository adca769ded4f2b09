"""The normal distribution."""

import math

from mathcore.distributions.metadata import Alternative, Excel, Formulas, Moments, example
from mathcore.distributions.shapes.transformed_normal import TransformedNormal
from mathcore.distributions.shared_params import variance_for_sigma
from mathcore.distributions.special.arrays import Values, standardise
from mathcore.params import POSITIVE, REAL, Param


class Normal(TransformedNormal):
    story = (
        "The bell curve: what you get when many small, independent effects add up. Heights, "
        "measurement errors and averages of large samples all follow it closely."
    )
    synonyms = (
        "bell curve, bell-shaped, Gaussian, z-score, z value, standard score, standardise, "
        "standard normal, normally distributed, inverse normal, area under the curve, empirical "
        "rule, percentile, mean and standard deviation, normalcdf, invNorm, IQ, heights, within "
        "one standard deviation, within two standard deviations, area to the left, area to the "
        "right, cutoff"
    )
    courses = {"probability": 50}
    params = (
        Param("mu", r"\mu", "Mean", REAL, 0, (-10, 10)),
        Param("sigma", r"\sigma", "Standard deviation", POSITIVE, 1, (0.1, 10)),
    )
    alternatives = (
        variance_for_sigma("Variance", (0.1, 25)),
        Alternative(
            Param("precision", r"\tau", "Precision", POSITIVE, typical=(0.05, 10)),
            "sigma",
            r"\frac{1}{\sqrt{$precision}}",
            lambda precision, _: precision**-0.5,
            lambda sigma, _: sigma**-2,
        ),
    )
    examples = {
        "The standard normal": example(
            "-1.96 <= X <= 1.96", "-1, 0, 1, 1.96", "0.025, 0.5, 0.975", mu=0, sigma=1
        ),
        "IQ scores above 130": example(
            "X > 130", "85, 100, 115, 130", "0.5, 0.98", mu=100, sigma=15
        ),
        "Ten standard deviations out": example("X > 10", "3, 6, 10", "1e-9, 0.001", mu=0, sigma=1),
    }
    related = {
        "t": "Student's t takes its place when the standard deviation is estimated from a sample.",
        "lognormal": "The exponential of a normal variable is lognormal.",
        "chi-square": "A sum of squared standard normal variables is chi-square.",
    }
    in_scipy = "norm(loc=$mu, scale=$sigma)"
    in_r = "norm(mean = $mu, sd = $sigma)"
    in_excel = Excel(
        "NORM.DIST($x, $mu, $sigma, $cumulative)",
        sf="NORM.S.DIST(($mu - $x)/$sigma, TRUE)",
        icdf="NORM.INV($q, $mu, $sigma)",
    )
    mu: float
    sigma: float

    def _to_z(self, x: Values) -> Values:
        return standardise(x, self.mu, self.sigma)

    def _from_z(self, z: Values) -> Values:
        return self.mu + self.sigma * z

    def _log_slope(self, x: Values) -> Values:
        return -math.log(self.sigma)

    def _moments(self) -> Moments:
        return Moments(self.mu, self.sigma * self.sigma, 0, 0, self.sigma)

    def _peak(self) -> float:
        return self.mu

    def _formulas(self) -> Formulas:
        return Formulas(
            pdf=r"\frac{1}{$sigma \cdot \sqrt{2\pi}} \cdot "
            r"\exp\left(-\frac{($x - $mu)^2}{2 \cdot $sigma^2}\right)",
            cdf=r"\Phi\left(\frac{$x - $mu}{$sigma}\right)",
            mean="$mu",
            variance="$sigma^2",
            icdf=r"$mu + $sigma \cdot \Phi^{-1}($q)",
        )
