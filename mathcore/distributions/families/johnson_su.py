"""Johnson's unbounded distribution."""

import math

import numpy as np

from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shapes.transformed_normal import TransformedNormal
from mathcore.distributions.shared_params import johnson_params
from mathcore.distributions.special.arrays import (
    HUGE,
    LOG_2,
    TINY,
    Values,
    arcsinh,
    log1p_square,
    patch,
    scaled_exp,
)
from mathcore.distributions.special.bisection import bisect_floats


class JohnsonSU(TransformedNormal):
    title = "Johnson SU"
    story = (
        "A normal variable bent by the hyperbolic sine, so that it can lean to one side and have "
        "heavier tails. It is often fitted to investment returns, whose crashes a normal misses."
    )
    params = johnson_params("Location", "Scale")
    examples = {
        "A monthly loss of over 10 per cent": example(
            "X < -10", "-10, 0, 5", "0.01, 0.05, 0.5", gamma=0.5, delta=1.6, xi=3, lam=5.5
        ),
        "Symmetric, with heavy tails": example(
            "|X| > 3", "0, 1, 3", "0.025, 0.975", gamma=0, delta=1, xi=0, lam=1
        ),
    }
    related = {
        "normal": "An inverse hyperbolic sine turns a Johnson SU variable into a normal one.",
        "johnson-sb": "Johnson SB is the version with two ends.",
        "lognormal": "The lognormal is the border between Johnson SU and Johnson SB.",
    }
    in_scipy = "johnsonsu($gamma, $delta, loc=$xi, scale=$lam)"
    gamma: float
    delta: float
    xi: float
    lam: float

    def _to_z(self, x: Values) -> Values:
        return self.gamma + self.delta * arcsinh(x, self.xi, self.lam)

    def _unbend(self, t: Values) -> Values:
        def far(t: Values) -> Values:
            return np.sign(t) * scaled_exp(self.lam, abs(t) - LOG_2)

        return self.xi + patch(self.lam * np.sinh(t), abs(t) > 700, far, t)

    def _from_z(self, z: Values) -> Values:
        return self._unbend((z - self.gamma) / self.delta)

    def _log_slope(self, x: Values) -> Values:
        stretch = log1p_square(x, self.xi, self.lam)
        return math.log(self.delta) - math.log(self.lam) - 0.5 * stretch

    def _moments(self) -> Moments:
        # The textbook forms, divided through by their leading powers of w = exp(1 / δ²) and of
        # cosh(2γ / δ), so that only a moment that is itself too large overflows.
        square = min(max(1 / self.delta / self.delta, TINY), HUGE)
        lean = min(max(self.gamma / self.delta, -HUGE), HUGE)
        w, grown, v = np.exp(square), np.expm1(square), math.exp(-square)
        e = math.exp(-2 * abs(lean))
        spread = 1 + e * e + 2 * e * v
        gap = -math.expm1(-2 * abs(lean))
        log_share = 0.5 * math.log(-math.expm1(-square)) if square > TINY else -math.log(self.delta)
        sd = scaled_exp(self.lam, square + abs(lean) + log_share + 0.5 * math.log(spread / 4))
        if not lean:
            return Moments(self.xi, sd * sd, 0, grown * (w + 1) * (w * w + 3) / 2, sd)
        sign = math.copysign(1, lean)
        mean = self.xi - sign * scaled_exp(self.lam, square / 2 + abs(lean) + math.log(gap) - LOG_2)
        third = (1 + 2 * v) * gap * (1 + e + e * e) + 3 * v * v * e * gap
        fourth = (1 + 3 * v + 6 * v**2 + 6 * v**3) * (1 + e**4)
        fourth += 4 * v**3 * (1 + 3 * v) * e * (1 + e * e) - 6 * v**4 * (1 - v) * e * e
        skewness = -sign * np.sqrt(grown) * w * third / spread**1.5
        return Moments(mean, sd * sd, skewness, grown * w**3 * fourth / spread**2, sd)

    def _peak(self) -> float:
        def falling(t: Values, _: Values) -> Values:
            return np.tanh(t) + self.delta * (self.gamma + self.delta * t) >= 0

        t = bisect_floats(falling, 0.0, -math.inf, math.inf) if self.gamma else 0.0
        return float(self._unbend(t))

    def _formulas(self) -> Formulas:
        z = r"$gamma + $delta \cdot \sinh^{-1}\frac{$x - $xi}{$lam}"
        w = r"e^{1 / $delta^2}"
        return Formulas(
            pdf=r"\frac{$delta}{\sqrt{2\pi} \cdot \sqrt{$lam^2 + ($x - $xi)^2}} \cdot "
            rf"\exp\left(-\frac{{1}}{{2}} \cdot \left({z}\right)^2\right)",
            cdf=rf"\Phi\left({z}\right)",
            mean=r"$xi - $lam \cdot e^{1 / (2 \cdot $delta^2)} \cdot \sinh\frac{$gamma}{$delta}",
            variance=rf"\frac{{$lam^2}}{{2}} \cdot \left({w} - 1\right) \cdot "
            rf"\left({w} \cdot \cosh\frac{{2 \cdot $gamma}}{{$delta}} + 1\right)",
            icdf=r"$xi + $lam \cdot \sinh\frac{\Phi^{-1}($q) - $gamma}{$delta}",
        )
