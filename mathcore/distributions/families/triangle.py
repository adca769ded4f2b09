"""The triangular distribution."""

import math

import numpy as np

from mathcore.distributions.continuous import Continuous
from mathcore.distributions.metadata import Formulas, Moments, example
from mathcore.distributions.shared_params import HIGH, LOW, check_ends
from mathcore.distributions.special.arrays import LOG_2, TINY, Values, log_ratio, patch, pick
from mathcore.errors import InputError
from mathcore.params import REAL, Param


def _root_of_product(q: Values, share: float) -> Values:
    product = q * share
    return patch(np.sqrt(product), product < TINY, lambda q: np.sqrt(q) * math.sqrt(share), q)


class Triangle(Continuous):
    title = "Triangular"
    story = (
        "A rough model for when all you know is the least, the most and the likeliest value. A "
        "planner might say that a job takes from 2 to 10 days, and most likely 4."
    )
    synonyms = "three-point estimate, most likely value"
    params = (LOW, HIGH, Param("mode", "c", "Most likely value", REAL, 0.5, (-10, 20)))
    examples = {
        "A job of 2 to 10 days": example("X > 7", "3, 4, 7", "0.5, 0.9", low=2, high=10, mode=4),
        "The sum of two random numbers": example(
            "0.5 < X < 1.5", "0.5, 1, 1.5", "0.25, 0.75", low=0, high=2, mode=1
        ),
    }
    related = {
        "uniform": "The sum of two independent copies of a uniform variable is triangular.",
        "beta": "The beta is a smooth model for a quantity between two ends.",
    }
    in_scipy = "triang(($mode - $low)/($high - $low), loc=$low, scale=$high - $low)"
    low: float
    high: float
    mode: float

    def _prepare(self) -> None:
        check_ends(self.low, self.high)
        if not self.low <= self.mode <= self.high:
            raise InputError(
                "mode",
                "The most likely value must lie between the ends. "
                f"Choose one from {self.low:.16g} to {self.high:.16g}.",
            )
        self._width = self.high - self.low

    def _support(self) -> tuple[float, float]:
        return self.low, self.high

    def _corners(self, mirrored: bool) -> tuple[float, float, float]:
        """Low, mode and high. An upper tail is the lower tail of the mirror image."""
        return (-self.high, -self.mode, -self.low) if mirrored else (self.low, self.mode, self.high)

    def _pdf(self, x: Values) -> Values:
        # A side of no width gives an infinite height, which the other side undercuts.
        height = np.fmin(
            (x - self.low) / (self.mode - self.low), (self.high - x) / (self.high - self.mode)
        )
        return 2 * height / self._width

    def _logpdf(self, x: Values) -> Values:
        rising = log_ratio(x - self.low, self.mode - self.low)
        falling = log_ratio(self.high - x, self.high - self.mode)
        return np.fmin(rising, falling) + (LOG_2 - math.log(self._width))

    def _tail(self, x: Values, upper: bool) -> Values:
        low, mode, high = self._corners(upper)
        x = -x if upper else x
        before, after = np.minimum(x, mode) - low, np.maximum(x, mode) - mode
        area = before / self._width * (before / (mode - low)) if mode > low else 0.0
        if mode < high:
            area = area + after / self._width * (2 - after / (high - mode))
        return np.minimum(area, 1.0)

    def _log_far_tail(self, x: Values, upper: bool) -> Values:
        low, mode, _ = self._corners(upper)
        x = -x if upper else x
        return pick(
            x < mode,
            log_ratio(x - low, self._width) + log_ratio(x - low, mode - low),
            log_ratio((x - low) + (x - mode), self._width),
        )

    def _quantile(self, q: Values, upper: bool) -> Values:
        low, mode, high = self._corners(upper)
        left, right = (mode - low) / self._width, (high - mode) / self._width
        rising = low + self._width * _root_of_product(q, left)
        rest = _root_of_product(1 - q, right)
        x = pick(q < left, rising, high - self._width * rest)
        # Close to a corner that is not the one measured from, those forms would cancel.
        x = patch(
            x,
            (q >= left) & (rest > 0.99),
            lambda q, rest: low + self._width * (left + q * right) / (1 + rest),
            q,
            rest,
        )
        x = patch(
            x,
            (q < left) & (q * left > 0.98),
            lambda q: high - self._width * (right + (1 - q) * left) / (1 + np.sqrt(q * left)),
            q,
        )
        return 0.0 - x if upper else x

    def _moments(self) -> Moments:
        c = (self.mode - self.low) / self._width
        spread = 1 - c + c * c
        sd = self._width * math.sqrt(spread / 18)
        skewness = math.sqrt(2) * (1 - 2 * c) * (1 + c) * (2 - c) / (5 * spread**1.5)
        return Moments(self.low / 3 + self.mode / 3 + self.high / 3, sd * sd, skewness, -0.6, sd)

    def _peak(self) -> float:
        return self.mode

    def _cases(self, rising: str, falling: str, boundary: str = r"$x \le $mode") -> str:
        if self.mode in self.support:
            return rising if self.mode == self.high else falling
        return (
            rf"\begin{{cases}} {rising} & \text{{if }} {boundary} \\ "
            rf"{falling} & \text{{otherwise}} \end{{cases}}"
        )

    def _formulas(self) -> Formulas:
        left = r"($high - $low) \cdot ($mode - $low)"
        right = r"($high - $low) \cdot ($high - $mode)"
        below, above = rf"\frac{{($x - $low)^2}}{{{left}}}", rf"\frac{{($high - $x)^2}}{{{right}}}"
        return Formulas(
            notation=r"\operatorname{Triangular}($low, $high, $mode)",
            support=r"$low \le $x \le $high",
            pdf=self._cases(
                rf"\frac{{2 \cdot ($x - $low)}}{{{left}}}",
                rf"\frac{{2 \cdot ($high - $x)}}{{{right}}}",
            ),
            cdf=self._cases(below, "1 - " + above),
            sf=self._cases("1 - " + below, above),
            mean=r"\frac{$low + $high + $mode}{3}",
            variance=r"\frac{($high - $low)^2 - ($mode - $low) \cdot ($high - $mode)}{18}",
            icdf=self._cases(
                rf"$low + \sqrt{{$q \cdot {left}}}",
                rf"$high - \sqrt{{(1 - $q) \cdot {right}}}",
                r"$q \le \frac{$mode - $low}{$high - $low}",
            ),
        )
