"""What every test shares: from a statistic to its p-value, verdict and interval."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Number
from typing import NamedTuple, TypeAlias

from mathcore.distributions import Distribution
from mathcore.errors import InputError
from mathcore.events import tail_area
from mathcore.events.notation import distribution_formula
from mathcore.numerics.decimals import as_typed
from mathcore.numerics.floats import Real
from mathcore.params import Domain, Option, Param
from mathcore.worked import Calculation, Formula, Step, TailArea, Value, short_repr

ALTERNATIVE = Option(
    "alternative",
    "Alternative",
    {"two-sided": "Different (two tails)", "greater": "Greater", "less": "Less"},
)
LEVEL = Param("level", "", "Confidence level", Domain(0, 1, True, True), 0.95)
# For each alternative: its sign in H₁, its tail as typed and in LaTeX, and its interval's sign.
_SIDES = {
    "two-sided": (r"\ne", "|X| >=", r"|X| \ge", r"\pm"),
    "greater": (">", "X >=", r"X \ge", "-"),
    "less": ("<", "X <=", r"X \le", "+"),
}
_REJECTED = (
    "The p-value is at most the significance level $alpha, so H₀ is rejected: chance alone would "
    "rarely give such data. Equally, the statistic lies beyond the critical value $critical."
)
_KEPT = (
    "The p-value is above the significance level $alpha, so H₀ is not rejected, which does not "
    "show it to be true. Equally, the statistic is outside the critical region, which starts at "
    "$critical."
)


@dataclass(frozen=True)
class Hypothesis:
    """The null value, the side on which the alternative lies, and the confidence level."""

    null: Real = 0
    alternative: str = "two-sided"
    level: float = 0.95

    def __post_init__(self) -> None:
        ALTERNATIVE.check(self.alternative)
        level = LEVEL.check(self.level)
        vars(self)["level"] = level if isinstance(self.level, str) else self.level
        Param("null", "", "The value under H₀", Domain()).check(self.null)

    @classmethod
    def of(cls, given: "Claim") -> "Hypothesis":
        """A bare number is the null value of a two-sided test."""
        if isinstance(given, Hypothesis):
            return given
        if not isinstance(given, Number):
            raise InputError("hypothesis", "Give the value under H₀, or a `Hypothesis`.")
        return cls(given)

    def critical(self, null: Distribution) -> float:
        return null.isf((1 - self.level) / (2 if self.alternative == "two-sided" else 1))

    def step(self, parameter: str, **values: Value) -> Step:
        """`parameter` is a LaTeX template for the `values`."""
        return Step(
            "State the hypotheses",
            "The null hypothesis H₀ is assumed until the data make it hard to believe.",
            rf"H_0\text{{: }} {parameter} = $null \qquad "
            rf"H_1\text{{: }} {parameter} {_SIDES[self.alternative][0]} $null",
            {"null": float(self.null), **values},
        )


Claim: TypeAlias = Hypothesis | Real


class Cell(NamedTuple):
    label: Value
    observed: int | Fraction
    expected: Fraction


@short_repr("statistic", "p", "rejected", "estimate", "interval")
@dataclass(frozen=True)
class TestResult:
    """`symbol` is the statistic's name in LaTeX. A statistic that cannot be formed is None."""

    __test__ = False  # not a test case, whatever its name suggests to pytest

    symbol: str
    statistic: float | None = None
    area: TailArea | None = None
    critical: tuple[float, ...] = ()
    rejected: bool | None = None
    estimate: float | None = None
    interval: tuple[float, float] | None = None
    excess: float | None = None  # the estimate minus the null value, rounded only afterwards
    most_over: Cell | None = None  # of counts, the one with the largest Pearson residual above 0

    @property
    def p(self) -> float | None:
        return self.area.probability if self.area else None

    @property
    def degrees(self) -> dict[str, float]:
        """The degrees of freedom, as `df`, or as `df1` and `df2`."""
        null = self.area.distribution.parameters if self.area else {}
        return {name: value for name, value in null.items() if name.startswith("df")}


def undefined(symbol: str, reason: str) -> Calculation[TestResult]:
    yield Step("The statistic is undefined", reason, outcome="undefined")
    return TestResult(symbol)


def decide(
    symbol: str, statistic: float, family: str, degrees: Mapping[str, float], hypothesis: Hypothesis
) -> Calculation[TestResult]:
    """How every test ends. Under H₀ the statistic follows this family, with these parameters."""
    if not math.isfinite(statistic):
        return (yield from undefined(symbol, "The spread is too small beside the difference."))
    _, event, tail, _ = _SIDES[hypothesis.alternative]
    both = hypothesis.alternative == "two-sided"
    size = abs(statistic) if both else statistic
    area = tail_area(family, degrees, f"{event} {size!r}")
    yield Step(
        "The p-value",
        "If H₀ were true, the statistic would follow $null. The chance of a value at least as "
        "extreme as this one is $area.",
        f"p = P({tail} $size) = $area",
        {"null": distribution_formula(area.distribution), "area": area, "size": size},
        key="p-value",
    )
    edge, alpha = hypothesis.critical(area.distribution), 1 - hypothesis.level
    critical = (-edge, edge) if both else (-edge if hypothesis.alternative == "less" else edge,)
    shown = Formula(r"\pm $edge" if both else "$edge", edge=critical[-1])
    rejected = area.probability <= alpha
    yield Step("Decide", _REJECTED if rejected else _KEPT, "", {"alpha": alpha, "critical": shown})
    return TestResult(symbol, statistic, area, critical, rejected)


def decide_upper(
    symbol: str, statistic: float, family: str, level: float, **degrees: float
) -> Calculation[TestResult]:
    """As `decide`, for a statistic such as F, of which only large values speak against H₀."""
    return decide(symbol, statistic, family, degrees, Hypothesis(0, "greater", level))


def standardise(
    name: str, exact: Real, error: float, df: float | None, hypothesis: Hypothesis
) -> Calculation[TestResult]:
    """The z test of an estimate, or the t test if there are degrees of freedom."""
    symbol, estimate = "z" if df is None else "t", float(exact)
    excess = float(as_typed(exact) - as_typed(hypothesis.null))
    if not error:
        result = yield from undefined(symbol, "The data never vary, so the standard error is 0.")
        return replace(result, estimate=estimate, excess=excess)
    statistic = excess / error
    # Rounded for display, two close numbers would not show their difference.
    close = r"\frac{$excess}{$error} = " * (0 < abs(excess) < abs(estimate) / 1000)
    yield Step(
        "The test statistic",
        "How many standard errors the estimate lies from the value that H₀ claims.",
        rf"{symbol} = \frac{{{name} - $null}}{{\text{{SE}}}} = "
        rf"\frac{{$estimate - $null}}{{$error}} = {close}$value",
        {"estimate": estimate, "null": float(hypothesis.null), "excess": excess}
        | {"error": error, "value": statistic},
    )
    family, degrees = ("normal", {"mu": 0.0, "sigma": 1.0}) if df is None else ("t", {"df": df})
    result = yield from decide(symbol, statistic, family, degrees, hypothesis)
    return replace(result, estimate=estimate, excess=excess)


def with_interval(
    result: TestResult,
    centre: float,
    error: float,
    hypothesis: Hypothesis,
    limits: tuple[float, float] = (-math.inf, math.inf),
    text: str = "",
) -> Calculation[TestResult]:
    """Add the interval that goes with a z or t test: one-sided if the test is."""
    if not result.critical:
        return result
    side, (least, most) = hypothesis.alternative, limits
    edge = result.critical[-1] * (-1 if side == "less" else 1)
    reach = centre - edge * error, centre + edge * error
    low = least if side == "less" else max(reach[0], least)
    high = most if side == "greater" else min(reach[1], most)
    yield Step(
        "The confidence interval",
        f"{text} Intervals made this way hold the true value in $percent% of samples.".strip(),
        rf"$centre {_SIDES[side][-1]} $edge \cdot $error = $ends",
        {"centre": centre, "edge": edge, "error": error, "low": low, "high": high}
        | {"ends": interval_ends(reach, (low, high), side)}
        | {"percent": 100 * hypothesis.level},
    )
    return replace(result, interval=(low, high))


def interval_ends(reach: tuple[float, float], interval: tuple[float, float], side: str) -> Formula:
    """What the arithmetic reaches, and then the interval if a limit gives one of its ends."""
    latex = {"less": "$above", "greater": "$below"}.get(side, r"$below \text{ to } $above")
    if side != "two-sided" or reach != interval:
        latex += r" \qquad \text{interval: } $low \text{ to } $high"
    return Formula(latex, below=reach[0], above=reach[1], low=interval[0], high=interval[1])
