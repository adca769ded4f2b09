"""Pearson's system: the distribution that has four given moments."""

import math
from typing import NamedTuple, SupportsFloat

from mathcore.distributions.base import Distribution
from mathcore.distributions.families.normal import Normal
from mathcore.distributions.metadata import example
from mathcore.distributions.shapes import pearson_types as types
from mathcore.distributions.shapes.pearson_iv import PearsonIV
from mathcore.errors import InputError
from mathcore.params import POSITIVE, REAL, Domain, Param
from mathcore.worked import Calculation, Notice, Step, calculation

__all__ = ["choose"]

PARAMS = (
    Param("mean", r"\mu", "Mean", REAL, 0, (-10, 10)),
    Param("variance", r"\sigma^2", "Variance", POSITIVE, 1, (0.1, 25)),
    Param("skewness", r"\gamma_1", "Skewness", Domain(-1000, 1000), 0.5, (-3, 3)),
    Param(
        "kurtosis", r"\beta_2", "Kurtosis (plain: 3 for a normal)", Domain(high=1e6), 4, (1.1, 15)
    ),
)

EXAMPLES = {
    "Skewed, with heavy tails": example(
        "X > 2", "-1, 0, 2", "0.01, 0.5, 0.99", mean=0, variance=1, skewness=0.5, kurtosis=4
    ),
    "Exam marks that lean to the left": example(
        "X < 40", "40, 65, 80", "0.1, 0.5, 0.9", mean=65, variance=225, skewness=-0.5, kurtosis=2.8
    ),
    "The moments of a gamma": example(
        "X <= 4", "2, 4, 8", "0.05, 0.95", mean=4, variance=4, skewness=1, kurtosis=4.5
    ),
}

# Types 0, II, III, V and VII lie on lines, which rounded input can only come close to.
_ON_THE_LINE = 1e-11
_NO_SKEW = 1e-7


class _Moments(NamedTuple):
    mean: float
    sd: float
    skewness: float
    beta1: float
    beta2: float

    @property
    def gap(self) -> float:
        """How far above the line of gamma distributions the moments lie."""
        return 2 * self.beta2 - 3 * self.beta1 - 6

    @property
    def r(self) -> float:
        return 6 * (self.beta2 - self.beta1 - 1) / abs(self.gap)

    @property
    def kappa(self) -> float:
        return (
            self.beta1 * (self.beta2 + 3) ** 2 / (4 * (4 * self.beta2 - 3 * self.beta1) * self.gap)
        )


@calculation
def choose(
    mean: SupportsFloat, variance: SupportsFloat, skewness: SupportsFloat, kurtosis: SupportsFloat
) -> Calculation[Distribution]:
    """The Pearson distribution with these moments.

    Args:
        mean: Any number.
        variance: Above 0.
        skewness: Negative for a longer tail on the left.
        kurtosis: Plain, so 3 for a normal. It must exceed the squared skewness plus 1.

    >>> choose(mean=4, variance=4, skewness=1, kurtosis=4.5).answer
    PearsonIII(shape=4.0, location=0.0, stretch=1.0)
    """
    given = (mean, variance, skewness, kurtosis)
    centre, spread, skew, beta2 = (p.check(value) for p, value in zip(PARAMS, given, strict=True))
    if 0 < abs(skew) < _NO_SKEW:
        yield Notice("The skewness is so close to 0 that it is taken as 0.")
        skew = 0.0
    shape = _Moments(centre, math.sqrt(spread), skew, skew * skew, beta2)
    if beta2 <= (shape.beta1 + 1) * (1 + _ON_THE_LINE):
        raise InputError(
            "kurtosis",
            "No continuous distribution has these moments: the kurtosis must exceed the squared "
            f"skewness plus 1, which is {shape.beta1 + 1:.10g}. If yours is an excess kurtosis, "
            "add 3.",
        )
    yield Step(
        "Measure the shape",
        "The mean and variance only move and stretch a curve. Its shape depends on the squared "
        "skewness and on the plain kurtosis, which is 3 for a normal distribution.",
        r"\beta_1 = \gamma_1^2 = $beta1, \qquad \beta_2 = $beta2",
        {"beta1": shape.beta1, "beta2": beta2},
    )
    found, reason = yield from (_choose_skewed(shape) if skew else _choose_symmetric(shape))
    if found.support[0] == found.support[1]:
        raise InputError(
            "variance", "The variance is too small to register beside this mean. Raise it."
        )
    name = "Pearson type 0 (normal)" if isinstance(found, Normal) else found.title
    yield Step("Choose the type", f"{reason} This is {name}.", method=name)
    yield Step(
        "Match the moments",
        "These parameters give exactly the four moments that were asked for.",
        r", \quad ".join(f"{param.symbol} = ${param.name}" for param in found.params),
        found.parameters,
    )
    return found


def _choose_symmetric(shape: _Moments) -> Calculation[tuple[Distribution, str]]:
    yield Step(
        "Work out the criterion",
        "With no skew, Pearson's criterion is 0 and the curve is symmetric. The kurtosis decides.",
        r"\kappa = 0, \qquad \beta_2 - 3 = $excess",
        {"excess": shape.beta2 - 3},
    )
    if abs(shape.gap) <= _ON_THE_LINE:
        return Normal(shape.mean, shape.sd), "The kurtosis is 3."
    if shape.gap < 0:
        return _bounded(
            shape, types.PearsonII
        ), "The kurtosis is below 3, so the curve has two ends."
    df = 4 + 6 / (shape.beta2 - 3)
    found = types.PearsonVII(df, shape.mean, shape.sd * math.sqrt((df - 2) / df))
    return found, "The kurtosis is above 3, so both tails are heavy."


def _choose_skewed(shape: _Moments) -> Calculation[tuple[Distribution, str]]:
    on_gamma_line = abs(shape.gap) <= _ON_THE_LINE * shape.beta2
    kappa = math.inf if on_gamma_line else shape.kappa
    yield Step(
        "Work out the criterion",
        "The slope of a Pearson curve's log density is a line divided by a quadratic. The "
        "criterion says where that quadratic's roots are, and so where the curve ends.",
        r"\kappa = \frac{\beta_1 (\beta_2 + 3)^2}{4 (4\beta_2 - 3\beta_1)(2\beta_2 - 3\beta_1 - 6)}"
        r" = \frac{$beta1 \cdot ($beta2 + 3)^2}{4 \cdot $first \cdot ($gap)} = $kappa",
        {
            "beta1": shape.beta1,
            "beta2": shape.beta2,
            "first": 4 * shape.beta2 - 3 * shape.beta1,
            "gap": 0 if on_gamma_line else shape.gap,
            "kappa": kappa,
        },
    )
    if on_gamma_line:
        return _gamma(shape), "The criterion is infinite, so there is one root and one end."
    if kappa < 0:
        return _bounded(
            shape, types.PearsonI
        ), "The criterion is negative, so a root ends each side."
    if abs(kappa - 1) <= _ON_THE_LINE:
        return _inverse_gamma(shape), "The criterion is 1, so the two roots meet at one end."
    if kappa < 1:
        return _unbounded(shape), "The criterion is between 0 and 1: no real roots, and no ends."
    return _beta_prime(shape), "The criterion is above 1, so both roots lie on one side."


def _bounded(shape: _Moments, kind: type[types.PearsonI]) -> Distribution:
    r = shape.r
    lean = (r + 2) * abs(shape.skewness)
    root = math.sqrt(lean * lean + 16 * (r + 1))
    small, large = 8 * r * (r + 1) / (root * (root + lean)), r / 2 * (1 + lean / root)
    a, b = (small if lean else large, large) if shape.skewness >= 0 else (large, small)
    width = shape.sd * root / 2
    return kind(a, b, shape.mean - width * a / r, width)


def _gamma(shape: _Moments) -> Distribution:
    a, stretch = 4 / shape.beta1, shape.sd * shape.skewness / 2
    return types.PearsonIII(a, shape.mean - a * stretch, stretch)


def _root(shape: _Moments) -> float:
    """√|16(r − 1) − β₁(r − 2)²|, which sets the scale of types IV and VI."""
    return 4 * math.sqrt((shape.r - 1) * abs(1 - shape.kappa))


def _unbounded(shape: _Moments) -> Distribution:
    r, root = shape.r, _root(shape)
    lean = (r - 2) * shape.skewness
    return PearsonIV(
        1 + r / 2, -r * lean / root, shape.mean - lean * shape.sd / 4, shape.sd * root / 4
    )


def _inverse_gamma(shape: _Moments) -> Distribution:
    r = shape.r
    reach = math.copysign(shape.sd * math.sqrt(r - 1), shape.skewness)
    return types.PearsonV(r + 1, shape.mean - reach, reach * r)


def _beta_prime(shape: _Moments) -> Distribution:
    r, root = shape.r, _root(shape)
    a = 8 * r * (r - 1) / (root * ((r - 2) * abs(shape.skewness) + root))
    stretch = math.copysign(shape.sd * root / 2, shape.skewness)
    return types.PearsonVI(a, r + 1, shape.mean - stretch * a / r, stretch)
