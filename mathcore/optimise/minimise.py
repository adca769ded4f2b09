"""A local minimum of a typed function: the loop that all three methods share, and its verdict."""

import math
from dataclasses import dataclass

import numpy as np

from mathcore.errors import InputError, quoted
from mathcore.linalg import Matrix
from mathcore.numerics.arrays import Data, Floats, as_array, by_label
from mathcore.optimise import descent
from mathcore.optimise.descent import Move, Point, Surface, length
from mathcore.optimise.function import Function, short_formula
from mathcore.params import POSITIVE, Domain, Option, Param
from mathcore.worked import Calculation, Formula, Notice, Step, Table, short_repr, with_working

METHOD = Option(
    "method",
    "Method",
    {
        "newton": "Newton with line search",
        "trust-region": "Newton with a trust region",
        "gradient-descent": "Gradient descent",
    },
)
COORDINATE = Param("start", "", "Each coordinate of the start", Domain(-1e20, 1e20))
RATE = Param("rate", "t", "Fixed step size", POSITIVE)
RADIUS = Param("radius", r"\Delta", "First radius", Domain(1e-6, 1e20), 1, (0.1, 3))
TOLERANCE = Param("tolerance", r"\varepsilon", "Tolerance", Domain(1e-16, 0.1), 1e-8)
ITERATIONS = Param("iterations", "n", "Most iterations", Domain(1, 5000, whole=True), 500)
MAX_WORK = 2_000_000  # operations on floats

_OUTCOMES = {"minimum": "ok", "level": "ok", "shelf": "not-converged", "budget": "not-converged"}
_VERDICTS = {
    "minimum": (
        "The gradient has all but vanished and the surface curves up in every direction, so this "
        "is a local minimum. Another start may find a lower one."
    ),
    "level": (
        "The gradient has all but vanished, and no point tried nearby is lower. The curvature is "
        "0 in some direction, so it cannot prove that this is a minimum."
    ),
    "saddle": (
        "The gradient has vanished, but the surface curves down in some direction: this is a "
        "saddle or a peak, not a minimum. Move the start a little, or use the trust region."
    ),
    "shelf": (
        "The surface is almost level here, but it falls again further on, so this is not a "
        "minimum. There may be none."
    ),
    "unbounded": (
        "The function has fallen to $value and is still falling. It seems to have no minimum."
    ),
    "diverged": (
        "The fixed step overshoots, so the path runs away or leaves the function’s domain. Make "
        "the step smaller, or leave it empty to have it chosen by a line search."
    ),
    "stalled": (
        "No step lowers the function any more, though the gradient has length $steepness. This "
        "happens at a sharp corner, at the edge of the domain, or at the limit of rounding."
    ),
    "budget": (
        "The search stops at its limit, after $count iterations, with the lowest point so far. "
        "The gradient there still has length $steepness."
    ),
}


@short_repr("x", "value", "iterations", "outcome")
@dataclass(frozen=True)
class Descent:
    function: Function
    method: str
    points: list[Point]
    radii: list[float | None]  # of the trust region in which each move was chosen
    verdict: str

    @property
    def outcome(self) -> str:
        return _OUTCOMES.get(self.verdict, self.verdict)

    @property
    def best(self) -> Point:
        if self.outcome == "ok":
            return self.points[-1]
        return min(reversed(self.points), key=lambda point: point.value)

    @property
    def x(self) -> Floats:
        return self.best.x

    @property
    def value(self) -> float:
        return self.best.value

    @property
    def iterations(self) -> int:
        return len(self.points) - 1

    @property
    def path(self) -> Floats:
        return np.array([point.x for point in self.points])

    @property
    def ending(self) -> Step:
        return Step(
            "Stop",
            _VERDICTS[self.verdict],
            r"f($x) = $value \qquad \|\nabla f\| = $steepness",
            self.best._asdict() | {"x": self.x.tolist(), "count": self.iterations},
            outcome=self.outcome,
        )


@with_working
def minimise(
    f: str | Function,
    start: Data,
    method: str = "newton",
    *,
    rate: float | None = None,
    radius: float = 1,
    tolerance: float = 1e-8,
    iterations: int = 500,
) -> Calculation[Descent]:
    """Go down `f` from `start`, which has a number for each variable: by name, or alphabetically.

    The `method` is "newton", "trust-region" (from a first `radius`) or "gradient-descent" (at a
    fixed `rate`, or by a line search). It stops at a gradient of `tolerance` or after `iterations`.

    >>> minimise("(1 - x)^2 + 100(y - x^2)^2", [-1.2, 1]).x.round(6).tolist()
    [1.0, 1.0]
    """
    function = f if isinstance(f, Function) else Function(f)
    if function.is_equation:
        raise InputError("f", "An equation has no minimum. Type a function, such as x^2 + y^2.")
    yield from map(Notice, function.notices)
    surface = Surface(function)
    points, radii = [_start(surface, start)], list[float | None]()
    tolerance, iterations = TOLERANCE.check(tolerance), int(ITERATIONS.check(iterations))
    if METHOD.check(method) == "newton":
        moves = descent.newton(surface, points[0])
    elif method == "trust-region":
        moves = descent.trust_region(surface, points[0], RADIUS.check(radius))
    else:
        rate = None if rate is None else RATE.check(rate)
        moves = descent.gradient_descent(surface, points[0], rate)
    yield _derivatives_step(function, method, points[0])
    # Relative to a gentle start, so that scaling the function down does not end the search.
    level = tolerance * min(points[0].steepness, 1)
    while True:
        here = points[-1]
        with np.errstate(all="ignore"):
            verdict = _classify(surface, here) if here.steepness <= level else ""
            if verdict and (verdict, method) != ("saddle", "trust-region"):
                break
            if len(points) > iterations or surface.work > MAX_WORK:
                verdict = "budget"
                break
            if not (move := next(moves, None)):
                verdict = _classify(surface, here) if _is_at_rest(surface, here) else "stalled"
                break
        if math.isfinite(move.to.value + move.to.steepness):
            points.append(move.to)
            radii.append(move.radius)
        if verdict := _escape(points[0], move.to):
            break
        yield _move_step(len(radii), here, move)
    result = Descent(function, method, points, radii, verdict)
    yield result.ending
    return result


def _start(surface: Surface, start: Data) -> Point:
    names = surface.function.variables
    start = as_array(by_label(start, "start", names), "start", (0, 1), least=0, exact=True).ravel()
    if len(start) != len(names):
        cause = f"The function’s variables are {quoted(', '.join(names))}"
        raise InputError("start", f"{cause}. Give one number for each, and use * to multiply.")
    point = surface.point(np.array([COORDINATE.check(each) for each in start]))
    if not abs(point.value) + point.steepness < 1e150:
        cause = "The function or its gradient is undefined here, or larger than 1e150"
        raise InputError("start", f"{cause}. Start somewhere else.")
    return point


def _escape(start: Point, here: Point) -> str:
    scale = max(abs(start.value), start.steepness, 1)
    is_in_reach = length(here.x) < 1e30 and math.isfinite(here.steepness)
    if is_in_reach and -1e30 * scale < here.value < 1e8 * scale:
        return ""
    return "unbounded" if here.value < start.value else "diverged"


def _is_at_rest(surface: Surface, here: Point) -> bool:
    """Whether Newton's step is so short that only rounding keeps the gradient from 0."""
    bends, axes = surface.curvature(here.x)
    return bool(bends[0] > 0) and length(here.gradient @ axes / bends) <= 1e-7 * length(here.x)


def _classify(surface: Surface, here: Point) -> str:
    """What kind of point this is, given that it is level."""
    bends, axes = surface.curvature(here.x)
    flat = 1e-12 * max(-bends[0], bends[-1])
    bent = np.maximum(np.abs(bends), flat or 1)
    step = axes @ (-(here.gradient @ axes) / bent)
    reach = max(4 * length(step), 1e-4 * max(length(here.x), 1))
    directions = [axes[:, 0], -axes[:, 0], *([step / length(step)] if length(step) else [])]
    # Curvature alone would call x³ a minimum just right of 0, and e⁻ˣ one far out.
    falls = any(
        all(surface.value(here.x + far * reach * way) < here.value - here.noise for far in (1, 4))
        for way in directions
    )
    if bends[0] < -flat and (falls or bends[0] < -1e6 * flat):
        return "saddle"
    return "shelf" if falls else "minimum" if bends[0] > flat else "level"


def _derivatives_step(function: Function, method: str, start: Point) -> Step:
    whole, *slopes = function.formulas
    lines = [Formula("f($names) = $f", names=function.symbols, f=whole)]
    for name, slope in zip(function.symbols, slopes, strict=True):
        lines.append(Formula(r"\frac{\partial f}{\partial $name} = $slope", name=name, slope=slope))
    text = "The partial derivatives make the gradient ∇f. At the start, f is $value."
    table = None
    if method != "gradient-descent" and len(slopes) <= 4:
        text += " The table holds the second derivatives: the Hessian H, which gives the curvature."
        rows = zip(function.symbols, function.hessian, strict=True)
        cells = [[name, *map(short_formula, row)] for name, row in rows]
        table = Table(["H", *function.symbols], cells)
    values = {"lines": Formula.join(r"\qquad", lines), "value": start.value}
    return Step("Differentiate", text, "$lines", values, table, "", METHOD.choices[method], state=0)


def _move_step(number: int, here: Point, move: Move) -> Step:
    values = move.values | {"old": here.x, "gradient": here.gradient, "new": move.to.x}
    values |= {name: Matrix.wrap(x) for name, x in values.items() if isinstance(x, np.ndarray)}
    values |= {"k": number, "value": move.to.value}
    return Step("Iteration $k", move.text, move.latex + r" \qquad f = $value", values, state=number)
