"""The Pearson types that are a familiar family, moved, stretched and perhaps mirrored."""

import math
from dataclasses import replace
from string import Template
from typing import ClassVar

import numpy as np

from mathcore.distributions.base import Distribution
from mathcore.distributions.continuous import Continuous
from mathcore.distributions.families.beta import Beta
from mathcore.distributions.families.beta_prime import BetaPrime
from mathcore.distributions.families.gamma import Gamma
from mathcore.distributions.families.inverse_gamma import InverseGamma
from mathcore.distributions.families.t import StudentT
from mathcore.distributions.metadata import Formulas, Moments
from mathcore.distributions.shared_params import FIRST_SHAPE, SECOND_SHAPE
from mathcore.distributions.special.arrays import Values
from mathcore.errors import InputError
from mathcore.numerics.floats import net
from mathcore.params import REAL, Param

_PLACEMENT = (
    Param("location", r"\xi", "Location", REAL, 0, (-10, 10)),
    Param("stretch", "s", "Scale (negative for a mirror image)", REAL, 1, (-10, 10)),
)


class Rescaled(Continuous):
    """X = location + stretch × Y, where Y is a standard member of another family."""

    slug = "pearson"
    family: ClassVar[type[Distribution]]  # it takes the parameters before the last two
    location: float
    stretch: float

    def _prepare(self) -> None:
        if not self.stretch:
            raise InputError("stretch", "The scale cannot be 0. Make it positive or negative.")
        self._inner = self.family(*list(self.parameters.values())[:-2])
        self._mirrored = self.stretch < 0

    def _place(self, y: Values) -> Values:
        return self.location + self.stretch * y

    def _y(self, x: Values) -> Values:
        return (x - self.location) / self.stretch

    def _support(self) -> tuple[float, float]:
        low, high = sorted(map(self._place, self._inner.support))
        return low, high

    def _logpdf(self, x: Values) -> Values:
        return self._inner._density(self._y(x), log=True) - math.log(abs(self.stretch))

    def _logpdf_at_end(self, end: float) -> float:
        inner_end = self._inner.support[end != self.location]
        return self._inner.logpdf(inner_end) - math.log(abs(self.stretch))

    def _tail(self, x: Values, upper: bool) -> Values:
        return self._inner._tail_anywhere(self._y(x), upper != self._mirrored)

    def _log_tail(self, x: Values, upper: bool) -> Values:
        return self._inner._log_tail_anywhere(self._y(x), upper != self._mirrored)

    def _quantile(self, q: Values, upper: bool) -> Values:
        return self._place(self._inner._quantiles(q, upper != self._mirrored))

    def _draw(self, rng: np.random.Generator, size: int) -> Values:
        return self._place(self._inner._draw(rng, size))

    def _moments(self) -> Moments:
        mean, _, skewness, excess, sd = self._inner._summary
        spread = None if sd is None else abs(self.stretch) * sd
        return Moments(
            None if mean is None else net(self.location, self.stretch * mean),
            None if spread is None else spread * spread,
            -skewness if skewness and self._mirrored else skewness,
            excess,
            spread,
        )

    def _peak(self) -> float | None:
        peak = self._inner.peak
        return None if peak is None else self._place(peak)

    def _moment_note(self) -> str:
        return self._inner.moment_note

    def _formulas(self) -> Formulas:
        inner = self._inner.formulas
        fixed = {name: "1" for name in self._inner.parameters if name not in self.parameters}

        def placed(template: str) -> str:
            y = r"\left(\frac{$x - $location}{$stretch}\right)"
            return Template(template).safe_substitute(fixed, x=y)

        cdf, sf = (inner.sf, inner.cdf) if self._mirrored else (inner.cdf, inner.sf)
        return replace(
            inner,
            notation="",
            support=placed(inner.support),
            pdf=r"\frac{1}{|$stretch|} \cdot " + placed(inner.pdf),
            cdf=placed(cdf),
            sf=placed(sf),
            mean=r"$location + $stretch \cdot " + placed(inner.mean),
            variance=r"$stretch^2 \cdot " + placed(inner.variance),
        )


class PearsonI(Rescaled):
    title = "Pearson type I"
    params = (FIRST_SHAPE, SECOND_SHAPE, *_PLACEMENT)
    related = {"beta": "This is a beta, moved and stretched."}
    family = Beta


class PearsonII(PearsonI):
    title = "Pearson type II"  # the symmetric case


class PearsonIII(Rescaled):
    title = "Pearson type III"
    params = (Gamma.params[0], *_PLACEMENT)
    related = {"gamma": "This is a gamma, moved and stretched."}
    family: ClassVar[type[Distribution]] = Gamma


class PearsonV(PearsonIII):
    title = "Pearson type V"
    related = {"inverse-gamma": "This is an inverse gamma, moved and stretched."}
    family = InverseGamma


class PearsonVI(Rescaled):
    title = "Pearson type VI"
    params = PearsonI.params
    related = {"beta-prime": "This is a beta prime, moved and stretched."}
    family = BetaPrime


class PearsonVII(Rescaled):
    title = "Pearson type VII"
    params = (*StudentT.params, *_PLACEMENT)
    related = {"t": "This is Student's t, moved and stretched."}
    family = StudentT
