"""Johnson's bounded distribution."""

import math

import numpy as np
from scipy import special

from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.transformed_normal import TransformedNormal
from mathcore.distributions.shared_params import johnson_params
from mathcore.distributions.special.arrays import (
    HUGE,
    LOG_ROOT_2PI,
    Values,
    log_ratio,
    pick,
    scaled_exp,
)
from mathcore.distributions.special.bisection import bisect_floats
from mathcore.distributions.special.quadrature import panels
from mathcore.errors import InputError


class JohnsonSB(TransformedNormal):
    title = "Johnson SB"
    story = (
        "A normal variable squeezed between two ends by the logistic curve. Foresters fit it to "
        "the trunk diameters in a stand of trees, which have a least and a greatest size."
    )
    params = johnson_params("Lower end", "Width")
    examples = {
        "Trunk diameters, in cm": example(
            "X > 35", "15, 25, 35", "0.1, 0.5, 0.9", gamma=0.6, delta=1.2, xi=8, lam=45
        ),
        "Cloud cover, with two peaks": example(
            "0.25 < X < 0.75", "0.1, 0.5, 0.9", "0.25, 0.75", gamma=0, delta=0.5, xi=0, lam=1
        ),
    }
    related = {
        "normal": "The log-odds of a Johnson SB variable's place between its ends are normal.",
        "johnson-su": "Johnson SU is the version with no ends.",
        "beta": "The beta is the other common model for a quantity between two ends.",
    }
    in_scipy = "johnsonsb($gamma, $delta, loc=$xi, scale=$lam)"
    gamma: float
    delta: float
    xi: float
    lam: float

    def _prepare(self) -> None:
        if not self.xi < self.xi + self.lam < math.inf:
            raise InputError(
                "lam",
                "The lower end plus this width does not give a usable upper end. "
                "Choose a width nearer in size to the lower end.",
            )

    def _support(self) -> tuple[float, float]:
        return self.xi, self.xi + self.lam

    def _to_z(self, x: Values) -> Values:
        return self.gamma + self.delta * log_ratio(x - self.xi, self._to_top(x))

    def _to_top(self, x: Values) -> Values:
        """ξ + λ − x, with what rounding took from the upper end put back."""
        top = self.support[1]
        return top - x + math.fsum((self.xi, self.lam, -top))

    def _squeeze(self, log_odds: Values) -> Values:
        gap = scaled_exp(self.lam, -abs(log_odds)) / (1 + np.exp(-abs(log_odds)))
        return pick(log_odds < 0, self.xi + gap, self.support[1] - gap)

    def _from_z(self, z: Values) -> Values:
        return self._squeeze((z - self.gamma) / self.delta)

    def _log_slope(self, x: Values) -> Values:
        constant = math.log(self.delta) + math.log(self.lam)
        return constant - np.log(x - self.xi) - np.log(self._to_top(x))

    def _moments(self) -> Moments:
        """There is no closed form, so integrate over z, in finer panels where the curve turns."""
        turn = self.gamma + self.delta * np.sinh(np.linspace(-5, 5, 21))
        z, weights = panels(np.union1d(np.arange(-36.0, 37), np.clip(turn, -36, 36)))
        weights *= np.exp(-z * z / 2 - LOG_ROOT_2PI)
        # Each value less the median, as a product in which nothing cancels.
        delta = max(self.delta, 1e-100)
        middle, step = np.clip(-self.gamma / delta, -HUGE, HUGE), z / delta
        log_gaps = np.log(-np.expm1(-abs(step))) + special.log_expit(middle + np.maximum(step, 0))
        log_gaps += special.log_expit(-middle - np.minimum(step, 0))
        gaps = np.sign(z) * np.exp(log_gaps - log_gaps.max())
        unit, offset = scaled_exp(self.lam, log_gaps.max()), weights @ gaps
        second, third, fourth = (weights @ (gaps - offset) ** order for order in (2, 3, 4))
        sd, skewness = unit * np.sqrt(second), third / second / np.sqrt(second)
        mean = self._squeeze(middle) + unit * offset
        if not self.gamma:
            mean, skewness = self.xi + self.lam / 2, 0
        return Moments(mean, sd * sd, skewness, fourth / second / second - 3, sd)

    def _peak(self) -> float | None:
        if not self.gamma:
            return self.xi + self.lam / 2 if self.delta >= math.sqrt(0.5) else None

        def falling(t: Values, _: Values) -> Values:
            return np.tanh(t / 2) <= self.delta * (abs(self.gamma) + self.delta * t)

        # Of two peaks, the higher is on the side to which the distribution leans.
        log_odds = bisect_floats(falling, 0.0, -math.inf, 0.0)
        return float(self._squeeze(log_odds if self.gamma > 0 else -log_odds))

    def _formulas(self) -> Formulas:
        z = r"$gamma + $delta \cdot \ln\frac{$x - $xi}{$xi + $lam - $x}"
        over = r"\int_{$xi}^{$xi + $lam}"
        return Formulas(
            support="$xi < $x < $xi + $lam",
            pdf=r"\frac{$delta \cdot $lam}{\sqrt{2\pi} \cdot ($x - $xi) \cdot ($xi + $lam - $x)} "
            rf"\cdot \exp\left(-\frac{{1}}{{2}} \cdot \left({z}\right)^2\right)",
            cdf=rf"\Phi\left({z}\right)",
            mean=over + r" u \, f(u) \, du",
            variance=over + r" (u - \operatorname{E}[X])^2 \, f(u) \, du",
            icdf=r"$xi + \frac{$lam}{1 + e^{($gamma - \Phi^{-1}($q)) / $delta}}",
        )
