"""Pearson's type IV, whose CDF has no elementary form and is integrated numerically.

With z = (x − location) / scale = sinh u, the density of u is smooth, has one peak and falls at
least exponentially, so a few panels of doubling width integrate any tail.
"""

import math
from functools import cached_property

import numpy as np

from mathcore.distributions.metadata import Formulas, Moments
from mathcore.distributions.shapes.location_scale import LocationScale
from mathcore.distributions.shared_params import LOCATION, SCALE
from mathcore.distributions.special.arrays import LOG_2, Values, arcsinh, branch
from mathcore.distributions.special.quadrature import panels
from mathcore.params import Domain, Param

_NODES, _WEIGHTS = panels(np.array([0.0, 1, 2, 4, 8, 16, 32, 64]))
_NEWTON_STEPS = 3


class PearsonIV(LocationScale):
    slug = "pearson"
    title = "Pearson type IV"
    related = {"t": "With no skew, type IV is a rescaled Student's t."}
    params = (
        Param("m", "m", "Tail exponent", Domain(2.5, 1e15, open_low=True), 4, (2.6, 20)),
        Param("nu", r"\nu", "Skew parameter", Domain(-1e25, 1e25), 0, (-10, 10)),
        LOCATION,
        SCALE,
    )
    m: float
    nu: float

    def _prepare(self) -> None:
        self._power = 2 * self.m - 1
        self._z_top = -self.nu / self._power
        self._u_top = math.asinh(self._z_top)

    def _u(self, x: Values) -> Values:
        return arcsinh(x, self.location, self.scale)

    def _log_height(self, u: Values) -> Values:
        """The log density of u, less its value at the top, in a form that does not cancel."""
        near = np.clip(u, -300, 300)
        z, top = np.sinh(near), self._z_top
        growth = (z - top) * (z + top) / (1 + top * top)
        log_cosh = np.where(growth > -0.5, np.log1p(growth), np.log((1 + z * z) / (1 + top * top)))
        log_cosh = log_cosh / 2 + abs(u - near)
        return -self._power * log_cosh - self.nu * np.arctan2(z - top, 1 + z * top)

    def _log_area_outwards(self, u: Values, direction: Values) -> Values:
        """log of the area under the height from u onwards, away from the top."""
        slope = abs(self._power * np.tanh(u) + self.nu / np.cosh(u))
        width = 1 / (slope + math.sqrt(self._power))
        start = self._log_height(u)
        heights = self._log_height(u + np.multiply.outer(_NODES, direction * width))
        return start + np.log(width * (_WEIGHTS @ np.exp(np.minimum(heights - start, 0))))

    @cached_property
    def _log_total(self) -> Values:
        return np.logaddexp(*self._log_area_outwards(np.full(2, self._u_top), np.array([-1, 1])))

    def _log_tail_at(self, u: Values, upper: bool) -> Values:
        direction = 1 if upper else -1
        return branch(
            (u > self._u_top) == upper,
            lambda u: self._log_area_outwards(u, direction) - self._log_total,
            lambda u: np.log1p(-np.exp(self._log_area_outwards(u, -direction) - self._log_total)),
            u,
        )

    def _logpdf(self, x: Values) -> Values:
        u = self._u(x)
        log_cosh = np.logaddexp(u, -u) - LOG_2
        return self._log_height(u) - self._log_total - log_cosh - math.log(self.scale)

    def _tail(self, x: Values, upper: bool) -> Values:
        return np.exp(self._log_tail(x, upper))

    def _log_tail(self, x: Values, upper: bool) -> Values:
        return self._log_tail_at(self._u(x), upper) + 0.0

    def _guess(self, q: Values, upper: bool) -> Values:
        """Interpolate the log tail on a grid, then polish by Newton's method."""
        direction, goal = (1 if upper else -1), np.log(q)
        grid = self._u_top + direction * np.linspace(14, -2, 321) / math.sqrt(self._power)
        u = np.interp(goal, self._log_tail_at(grid, upper), grid)
        for _ in range(_NEWTON_STEPS):
            log_tail = self._log_tail_at(u, upper)
            slope = np.exp(self._log_height(u) - self._log_total - log_tail)
            u = u + direction * (log_tail - goal) / slope
        return self.location + self.scale * np.sinh(u)

    def _trusts_guess(self) -> bool:
        return True

    def _moments(self) -> Moments:
        r = 2 * self.m - 2
        size = r * r + self.nu * self.nu
        skewness = -4 * self.nu / (r - 2) * math.sqrt((r - 1) / size)
        excess = (6 * (r - 2) + 24 * (r - 1) * self.nu**2 / size) / ((r - 2) * (r - 3))
        return self._stretched(-self.nu / r, size / (r * r * (r - 1)), skewness, excess)

    def _peak(self) -> float:
        return self.location - self.scale * self.nu / (2 * self.m)

    def _formulas(self) -> Formulas:
        z = r"\frac{$x - $location}{$scale}"
        r = r"(2 \cdot $m - 2)"
        return Formulas(
            pdf=r"\frac{|\Gamma($m + i \cdot $nu / 2) / \Gamma($m)|^2}"
            r"{$scale \cdot \mathrm{B}($m - 0.5, 0.5)} \cdot "
            rf"\left(1 + \left({z}\right)^2\right)^{{-$m}} \cdot "
            rf"\exp\left(-$nu \cdot \arctan{z}\right)",
            cdf=r"\int_{-\infty}^{$x} f(u) \, du",
            sf=r"\int_{$x}^{\infty} f(u) \, du",
            mean=r"$location - \frac{$scale \cdot $nu}{2 \cdot $m - 2}",
            variance=rf"\frac{{$scale^2 \cdot \left({r}^2 + $nu^2\right)}}"
            rf"{{{r}^2 \cdot (2 \cdot $m - 3)}}",
            glossary="Γ is the gamma function, B is the beta function, i is √−1 and f is the PDF.",
        )
