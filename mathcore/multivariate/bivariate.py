"""The bivariate normal distribution, and the probability of a rectangle."""

import math
from collections.abc import Sequence
from itertools import product
from typing import SupportsFloat

import numpy as np
from scipy import special

from mathcore.distributions.special.arrays import LOG_ROOT_2PI
from mathcore.distributions.special.quadrature import panels
from mathcore.errors import InputError
from mathcore.events import Region, region_probability
from mathcore.events.event_probability import divide
from mathcore.events.interval_probability import conditional_probability
from mathcore.events.notation import distribution_formula, region_formula
from mathcore.events.parsing import Ranges, read_ranges
from mathcore.events.regions import EVERYTHING, Bound
from mathcore.events.symbols import short_fraction
from mathcore.multivariate.normal import MultivariateNormal
from mathcore.numerics import floats
from mathcore.numerics.arrays import Floats, as_array
from mathcore.params import Domain, Param
from mathcore.worked import Calculation, Formula, Notice, Step, Value, calculation

Span = tuple[float, float]

_CENTRE, _SPREAD = Domain(-1e50, 1e50), Domain(1e-50, 1e50)
PARAMS = (
    Param("mu_x", r"\mu_X", "Mean of X", _CENTRE, 0, (-5, 5)),
    Param("mu_y", r"\mu_Y", "Mean of Y", _CENTRE, 0, (-5, 5)),
    Param("sigma_x", r"\sigma_X", "Standard deviation of X", _SPREAD, 1, (0.1, 5)),
    Param("sigma_y", r"\sigma_Y", "Standard deviation of Y", _SPREAD, 1, (0.1, 5)),
    Param("rho", r"\rho", "Correlation", Domain(-1 + 1e-12, 1 - 1e-12), 0, (-0.99, 0.99)),
)
_MOST_RECTANGLES = 16
_FARTHEST = 1e5  # standard deviations; beyond it even a logarithm has few digits


class BivariateNormal(MultivariateNormal):
    """Two normal variables, X and Y, with correlation `rho`.

    >>> round(BivariateNormal(rho=0.5).rectangle((0, math.inf), (0, math.inf)), 12)
    0.333333333333
    """

    def __init__(
        self,
        mu_x: SupportsFloat = 0,
        mu_y: SupportsFloat = 0,
        sigma_x: SupportsFloat = 1,
        sigma_y: SupportsFloat = 1,
        rho: SupportsFloat = 0,
    ) -> None:
        given = zip(PARAMS, (mu_x, mu_y, sigma_x, sigma_y, rho), strict=True)
        *mean, sx, sy, self.rho = (param.check(value) for param, value in given)
        self.sds = sx, sy
        super().__init__(mean, [[sx * sx, self.rho * sx * sy], [self.rho * sx * sy, sy * sy]])

    @property
    def names(self) -> list[str]:
        return ["X", "Y"]

    def standardised(self, index: int, span: Span) -> Span:
        low, high = ((end - float(self.mean[index])) / self.sds[index] for end in span)
        return low, high

    def rectangle(self, x: Span, y: Span) -> float:
        """P(x[0] < X < x[1], y[0] < Y < y[1]). Ends may be infinite."""
        for name, span in (("x", x), ("y", y)):
            ends = as_array(span, name, allow_infinite=True)
            if len(ends) != 2 or ends[0] > ends[1]:
                raise InputError(name, "Give the lower end, then the upper end.")
        return _standard_rectangle(self.standardised(0, x), self.standardised(1, y), self.rho)

    def read_event(self, text: str) -> Ranges:
        """A rectangle, whose ends may be written with the parameters: X > mu_x + sigma_x."""
        values = (*self.mean.tolist(), *self.sds, self.rho)
        constants = {param.name: short_fraction(x) for param, x in zip(PARAMS, values, strict=True)}
        return read_ranges(text, "event", self.names, "0 < X < 1, Y > 2", constants)

    def _area_steps(self, x: Region, y: Region) -> Calculation[float]:
        spans = [[(float(a.at), float(b.at)) for a, b in each.intervals] for each in (x, y)]
        if len(spans[0]) * len(spans[1]) > _MOST_RECTANGLES:
            raise InputError("event", f"An event can hold at most {_MOST_RECTANGLES} rectangles.")
        values = []
        for across, up in product(*spans):
            (a, b), (c, d) = self.standardised(0, across), self.standardised(1, up)
            values.append(self.rectangle(across, up))
            yield Step(
                "The probability of a rectangle",
                "In standard deviations from the means, X runs from $a to $b and Y from $c to $d. "
                "At each z, Y is normal with mean ρz and variance 1 − ρ². Weigh its chance of "
                "being in range by the density φ(z), and integrate numerically.",
                r"\int_{$a}^{$b} \varphi(z) \left[\Phi\left(\frac{$d - $rho z}{$s}\right) - "
                r"\Phi\left(\frac{$c - $rho z}{$s}\right)\right] dz = $value",
                {"a": a, "b": b, "c": c, "d": d, "rho": self.rho, "value": values[-1]}
                | {"s": math.sqrt((1 - self.rho) * (1 + self.rho))},
            )
        return min(floats.add(values), 1.0)

    @calculation
    def probability(
        self, event: Sequence[Region] | str, given: Sequence[Region] | None = None
    ) -> Calculation[float | None]:
        """Of a rectangle, perhaps given the value of one variable or another rectangle."""
        if isinstance(event, str):
            yield from (asked := self.read_event(event)).working
            if given:
                raise InputError("given", "Write it in the event, as in X > 0 given Y = 1.")
            event, given = asked.regions, asked.given
        if given:
            for place, region in enumerate(given):
                if region.point is not None:
                    return (yield from self._along_line(event, given, place, region.point))
            bottom = yield from self._area_steps(*given)
            top = yield from self._area_steps(*map(Region.__and__, event, given))
            return (yield from divide(self.event_formula(event, given), top, bottom))
        total = yield from self._area_steps(*event)
        alone = [region_probability(self.marginal(i), region) for i, region in enumerate(event)]
        yield Step(
            "Compare with independence",
            "The event’s probability is $total. With a correlation of 0 it would be the product of "
            "the two variables’ own probabilities.",
            r"$px \cdot $py = $product",
            {"total": total, "px": alone[0], "py": alone[1]}
            | {"product": floats.from_log(sum(map(floats.log_of, alone)))},
        )
        return total

    def _along_line(
        self, event: Sequence[Region], given: Sequence[Region], known: int, at: Bound
    ) -> Calculation[float | None]:
        other = 1 - known
        if given[other].point is not None:
            raise InputError("given", "Give a value for X or for Y, but not for both.")
        rest = self.conditional({known: at}).marginal(0)
        alone = conditional_probability(rest, event[other], given[other])
        value = alone if alone is None or at in event[known] else 0.0
        text = (
            "Given $known = $at, $other has the distribution $rest. Measure its range under that."
        )
        if at not in event[known]:
            text = "The event rules out $known = $at, so it cannot happen under this condition."
            notice = (
                f"{self.names[known]} = {float(at):.12g} lies outside the rectangle, so the "
                "conditional probability is 0."
            )
            if alone is not None and event[other] != EVERYTHING:
                notice += f" That of the range of {self.names[other]} alone is {alone:.6g}."
            yield Notice(notice)
        values = {"known": self.names[known], "other": self.names[other], "at": at, "value": value}
        yield Step(
            "The conditional probability",
            text,
            "$name = $value",
            values | {"name": self.event_formula(event, given), "rest": distribution_formula(rest)},
            outcome="undefined" * (value is None),
        )
        return value

    def event_formula(
        self, event: Sequence[Region], given: Sequence[Region] | None = None
    ) -> Formula:
        def ranges(regions: Sequence[Region]) -> Value:
            parts = [
                region_formula(self.marginal(index), region, self.names[index])
                for index, region in enumerate(regions)
                if region != EVERYTHING
            ]
            return parts or "anything"

        sides = [ranges(regions) for regions in (event, given) if regions]
        return Formula("P($sides)", sides=Formula.join(r"\mid", sides))


def _log_between(low: Floats, high: Floats, width: float) -> Floats:
    """ln P(low < Z < high), from whichever tail keeps the digits."""
    flip = high > -low
    low, high = np.where(flip, -high, low), np.where(flip, -low, high)
    top = special.log_ndtr(high)
    logs = top + np.log(-np.expm1(special.log_ndtr(low) - top))
    # A narrow strip is its width times the density, with a correction for curvature.
    middle = (low + high) / 2
    strip = np.log(width) + _log_density(middle) + width * width * (middle * middle - 1) / 24
    return np.where(
        width * (1 + np.abs(middle)) < 1e-3, strip, np.nan_to_num(logs, nan=-np.inf, neginf=-np.inf)
    )


def _log_density(z: Floats) -> Floats:
    return -z * z / 2 - LOG_ROOT_2PI


def _standard_rectangle(x: Span, y: Span, rho: float) -> float:
    """Integrates a positive, log-concave function, so small tails keep their relative accuracy."""
    (a, b), (c, d) = np.clip(x, -_FARTHEST, _FARTHEST), np.clip(y, -_FARTHEST, _FARTHEST)
    if a >= b or c >= d:
        return 0.0
    s = math.sqrt((1 - rho) * (1 + rho))

    def log_integrand(z: Floats) -> Floats:
        return _log_density(z) + _log_between((c - rho * z) / s, (d - rho * z) / s, (d - c) / s)

    with np.errstate(all="ignore"):
        left, right = a, b
        for _ in range(12):
            zs = np.linspace(left, right, 33)
            best = int(np.argmax(log_integrand(zs)))
            left, right = zs[max(best - 1, 0)], zs[min(best + 1, 32)]
        # Panels double in width away from the peak, and from where Y's ends cut in.
        anchors = np.array([left, *([c / rho, d / rho] if rho else [])])
        reaches = 2.0 ** np.arange(-44, 5)
        cuts = np.concatenate([anchors[:, None] + reaches, anchors[:, None] - reaches], axis=None)
        edges = np.unique(np.clip([*cuts, a, b], max(a, left - 16), min(b, left + 16)))
        nodes, weights = panels(edges, 20)
        logs = log_integrand(nodes) + np.log(weights)
        return floats.from_log(min(float(special.logsumexp(logs)), 0))
