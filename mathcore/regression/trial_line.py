"""A line of the reader's own, set against the least-squares line."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from mathcore.errors import InputError
from mathcore.numerics.floats import as_float
from mathcore.regression.design import design_of
from mathcore.regression.normal_equations import fit_design
from mathcore.worked import Calculation, Step, Table, calculation, short_repr

MAX_POINTS = 100


@short_repr("intercept", "slope", "sse")
@dataclass(frozen=True)
class TrialLine:
    """A line, and how far it misses each point."""

    intercept: Fraction
    slope: Fraction
    x: Sequence[Fraction]
    y: Sequence[Fraction]

    def at(self, x: Fraction) -> Fraction:
        return self.intercept + self.slope * x

    @property
    def ends(self) -> tuple[Fraction, Fraction]:
        """Its heights at the smallest and the largest x."""
        return self.at(min(self.x)), self.at(max(self.x))

    @property
    def residuals(self) -> list[Fraction]:
        return [y - self.at(x) for x, y in zip(self.x, self.y, strict=True)]

    @property
    def sse(self) -> Fraction:
        return sum((residual**2 for residual in self.residuals), Fraction(0))


@calculation
def try_line(
    x: Sequence[Fraction], y: Sequence[Fraction], left: Fraction | None, right: Fraction | None
) -> Calculation[tuple[TrialLine, TrialLine]]:
    """The line with these heights at the ends of the data (by default the mean), and the best."""
    if len(x) != len(y):
        raise InputError("y", f"There are {len(y)} values of y for {len(x)} of x. Pair them up.")
    if len(x) > MAX_POINTS:
        mend = "Use the regression page for more."
        raise InputError("x", f"The limit is {MAX_POINTS} points. {mend}")
    if min(x) == max(x):
        raise InputError("x", "A line needs points at two different values of x. Add one.")
    x_mean, y_mean = (sum(each, Fraction(0)) / len(each) for each in (x, y))
    left, right = (y_mean if end is None else end for end in (left, right))
    slope = (right - left) / (max(x) - min(x))
    mine = TrialLine(left - slope * min(x), slope, x, y)
    yield Step(
        "Your line",
        "Its heights at the two ends of the data fix its slope and its intercept.",
        r"b_1 = \frac{$right - $left}{$high - $low} = $slope \qquad "
        r"b_0 = $left - $slope \times $low = $intercept",
        {"left": left, "right": right, "low": min(x), "high": max(x)}
        | {"slope": slope, "intercept": mine.intercept},
    )
    rows = [[a, b, b - e, e, e**2] for a, b, e in zip(x, y, mine.residuals, strict=True)]
    yield Step(
        "Square each miss",
        "A residual is the point’s height minus the line’s. Squaring makes misses on both sides "
        "count, and large ones count most. The squares in the picture have these areas.",
        table=Table(["x", "y", "Line", "Residual", "Square"], rows, ["Sum", "", "", "", mine.sse]),
    )
    intercept, slope = fit_design(design_of(x, y, names=["x"])).solution.b
    best = TrialLine(intercept, slope, x, y)
    spread = sum((each - x_mean) ** 2 for each in x)
    yield Step(
        "The best line",
        "The sum of squares is least where nudging neither b₀ nor b₁ can lower it. That line "
        "passes through the point of means, ($x_mean, $y_mean).",
        r"b_1 = \frac{\sum (x - \bar{x})(y - \bar{y})}{\sum (x - \bar{x})^2} = "
        r"\frac{$products}{$spread} = $slope \qquad "
        r"b_0 = \bar{y} - b_1 \bar{x} = $y_mean - $slope \times $x_mean = $intercept",
        {"x_mean": x_mean, "y_mean": y_mean, "products": slope * spread, "spread": spread}
        | {"slope": slope, "intercept": intercept},
        method="least squares",
    )
    lift = mine.at(x_mean) - y_mean
    yield Step(
        "Why no line does better",
        "Any line’s sum of squares is the best line’s, plus a charge for missing the point of "
        "means, plus a charge for the wrong slope. Both are squares, so neither is below 0.",
        r"\text{SSE} = $least + $n \times $lift^2 + $spread \times $tilt^2 = $sse",
        {"least": best.sse, "n": len(x), "lift": as_float(lift), "spread": spread}
        | {"tilt": as_float(mine.slope - slope), "sse": mine.sse},
    )
    return mine, best
