"""The Weibull distribution."""

import math
from dataclasses import replace

import numpy as np
from scipy import special

from mathcore.distributions.continuous import log_density_at_zero
from mathcore.distributions.metadata import Excel, Formulas, Moments, example
from mathcore.distributions.shapes.cumulative_hazard import CumulativeHazard
from mathcore.distributions.shared_params import RATE_FOR_SCALE, SCALE
from mathcore.distributions.special.arrays import HUGE, Values, log_ratio, scaled_exp
from mathcore.params import POSITIVE, Param


class Weibull(CumulativeHazard):
    story = (
        "The lifetime of something whose risk of failing changes with age. A shape above 1 means "
        "wearing out, like a bearing; a shape below 1 means that failures come early."
    )
    synonyms = "reliability, lifetime, survival, time to failure, hazard rate"
    params = (
        Param("shape", "k", "Shape", POSITIVE, 2, (0.2, 10)),
        replace(SCALE, symbol=r"\lambda"),
    )
    alternatives = (RATE_FOR_SCALE,)
    examples = {
        "A bearing that fails within 3 years": example(
            "X < 3", "1, 3, 5", "0.1, 0.5", shape=1.5, scale=5
        ),
        "Wind that turns a turbine, in m/s": example(
            "4 <= X <= 25", "4, 8, 12", "0.5, 0.99", shape=2, scale=8
        ),
    }
    related = {
        "exponential": "A Weibull with shape 1 is exponential.",
        "rayleigh": "A Weibull with shape 2 is Rayleigh.",
        "gumbel": "Minus the logarithm of a Weibull variable is Gumbel.",
    }
    in_scipy = "weibull_min($shape, scale=$scale)"
    in_r = "weibull(shape = $shape, scale = $scale)"
    in_excel = Excel(
        "WEIBULL.DIST($x, $shape, $scale, $cumulative)", sf="EXP(-(($x/$scale)^$shape))"
    )
    shape: float
    scale: float

    def _logpdf(self, x: Values) -> Values:
        log_z = log_ratio(x, self.scale)
        rising = np.minimum((self.shape - 1) * log_z, HUGE)  # so that the hazard always wins
        return math.log(self.shape) - math.log(self.scale) + rising - np.exp(self.shape * log_z)

    def _logpdf_at_end(self, end: float) -> float:
        return log_density_at_zero(self.shape, -math.log(self.scale))

    def _hazard(self, x: Values) -> Values:
        return np.exp(self._log_hazard(x))

    def _log_hazard(self, x: Values) -> Values:
        return self.shape * log_ratio(x, self.scale)

    def _from_hazard(self, hazard: Values) -> Values:
        return scaled_exp(self.scale, np.log(hazard) / self.shape)

    def _moments(self) -> Moments:
        step = 1 / self.shape
        mean = scaled_exp(self.scale, special.gammaln(1 + step))
        if step > 100:
            log_sd = 0.5 * special.gammaln(1 + 2 * step)
            sd = scaled_exp(self.scale, log_sd)
            logs = special.gammaln(1 + min(step, 1e4) * np.array([2, 3, 4]))
            return Moments(
                mean, sd * sd, np.exp(logs[1] - 1.5 * logs[0]), np.exp(logs[2] - 2 * logs[0]), sd
            )
        second, third, fourth = _central_moments(step)
        sd = mean * step * np.sqrt(second)
        return Moments(mean, sd * sd, third / second**1.5, fourth / second**2 - 3, sd)

    def _peak(self) -> float:
        return self.scale * math.pow(1 - 1 / self.shape, 1 / self.shape) if self.shape > 1 else 0

    def _formulas(self) -> Formulas:
        survival = r"e^{-($x / $scale)^{$shape}}"
        first = r"\Gamma\left(1 + \frac{1}{$shape}\right)"
        return Formulas(
            pdf=r"\frac{$shape}{$scale} \cdot \left(\frac{$x}{$scale}\right)^{$shape - 1} \cdot "
            + survival,
            sf=survival,
            mean=r"$scale \cdot " + first,
            variance=r"$scale^2 \cdot \left[\Gamma\left(1 + \frac{2}{$shape}\right) - "
            + first
            + r"^2\right]",
            icdf=r"$scale \cdot \left(-\ln(1 - $q)\right)^{1 / $shape}",
            glossary="Γ(a) is the gamma function, equal to (a − 1)! for whole a.",
        )


def _central_moments(step: float) -> tuple[Values, ...]:
    """Central moments 2 to 4 of X / (mean × step), where step = 1 / shape."""
    if step > 0.1:
        orders = np.array([2, 3, 4])
        m2, m3, m4 = np.exp(special.gammaln(1 + orders * step) - orders * special.gammaln(1 + step))
        return (m2 - 1) / step**2, (m3 - 3 * m2 + 2) / step**3, (m4 - 4 * m3 + 6 * m2 - 3) / step**4
    # Those differences cancel for a large shape, so integrate over the logarithm of the hazard.
    log_hazard = np.arange(-60, 5, 0.2)
    weights = 0.2 * np.exp(log_hazard - np.exp(log_hazard))
    values = log_hazard * special.exprel(step * log_hazard) / special.gamma(1 + step)
    return tuple(weights @ (values - weights @ values) ** order for order in (2, 3, 4))
