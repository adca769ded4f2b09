"""Newton's method for a root of a typed function."""

import math
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from mathcore.errors import InputError, quoted
from mathcore.linalg import exact
from mathcore.numerics.floats import as_float
from mathcore.optimise.function import Function
from mathcore.params import REAL, Domain, Param
from mathcore.worked import Calculation, Formula, Notice, Step, Value, short_repr, with_working

Real: TypeAlias = Fraction | float

START = Param("start", "x_0", "First guess", REAL, 1, (-5, 5))
TOLERANCE = Param("tolerance", r"\varepsilon", "Tolerance", Domain(1e-16, 0.1), 1e-12)
ITERATIONS = Param("iterations", "n", "Most iterations", Domain(1, 190, whole=True), 100)
_SHORT = 10**13  # a fraction with a longer top or bottom becomes a float
_NOISE = 1e-7  # rounding can hide a double root within this share of its size

_ENDINGS = {
    "cycle": (
        "The guesses cycle",
        "The guess $x has come up before, so the guesses $cycle repeat for ever and never reach "
        "a root. Try another first guess.",
    ),
    "flat": (
        "The tangent is level",
        "At $x the slope is 0, or too small to hold, so the tangent never meets the axis and "
        "there is no next guess. Try another first guess.",
    ),
    "undefined": (
        "There is no tangent here",
        "At $x the function or its slope has no finite value. Try a first guess nearer the root.",
    ),
    "diverged": (
        "The guesses run away",
        "Each tangent throws the guess further out than the last, and it has reached $x. Try a "
        "first guess nearer the root.",
    ),
    "not-converged": (
        "No root yet",
        "The guesses have not settled after $count iterations. The function came closest to 0 at "
        "$best. It may have no real root; if it has, start nearer or allow more iterations.",
    ),
}


class Guess(NamedTuple):
    x: Real
    value: Real
    slope: Real


@short_repr("root", "iterations", "outcome")
@dataclass(frozen=True)
class RootSearch:
    function: Function
    guesses: list[Guess]
    outcome: str

    @property
    def root(self) -> Real | None:
        """A fraction only if it is exactly a root."""
        x, value, _ = self.guesses[-1]
        is_exact = not value and (type(value) is Fraction or x == int(x))
        return None if self.outcome != "ok" else x if is_exact else float(x)

    @property
    def best(self) -> Real:
        """The root, or else the guess at which the function was nearest to 0."""
        defined = [guess for guess in self.guesses if guess.value == guess.value]
        nearest = min(defined or self.guesses, key=lambda guess: abs(as_float(guess.value)))
        return nearest.x if self.root is None else self.root

    @property
    def iterations(self) -> int:
        return len(self.guesses) - 1

    @property
    def errors(self) -> list[float]:
        """Each guess's distance from the last one."""
        last = Fraction(self.guesses[-1].x)
        return [as_float(abs(Fraction(guess.x) - last)) for guess in self.guesses]

    @property
    def rate(self) -> tuple[float, float] | None:
        """The order q in (next move) ≈ C (this move)^q, and the ratio of the last two moves."""
        if self.root is None:
            return None
        moves = [abs(as_float(b.x) - as_float(a.x)) for a, b in pairwise(self.guesses)]
        floor = _NOISE * (abs(float(self.root)) or max(moves, default=0))
        # The first move below the floor still counts, unless it is mere rounding.
        clear = sum(move > floor for move in moves)
        moves = [move for move in moves[: clear + 1] if move > floor * _NOISE][-3:]
        if len(moves) < 3 or not moves[0] > moves[1] > moves[2]:
            return None
        first, second, third = map(math.log, moves)
        ratio = moves[2] / moves[1]
        return ((third - second) / (second - first), ratio) if second < first else None

    @property
    def ending(self) -> Step:
        xs, (x, value, _) = [guess.x for guess in self.guesses], self.guesses[-1]
        if self.outcome != "ok":
            cycle = xs[xs.index(x) : -1]
            values = {"x": x, "cycle": cycle, "best": self.best, "count": self.iterations}
            return Step(*_ENDINGS[self.outcome], values=values, outcome=self.outcome)
        text = "The guesses have settled to within the tolerance, and the function there is $value."
        text = text if value else "The function is 0 here."
        latex = r"x \approx $x" if isinstance(self.root, float) else "x = $x"
        return Step("A root", text, latex, {"x": self.root, "value": value})


@with_working
def newton_root(
    f: str | Function, start: Real = 1, tolerance: float = 1e-12, iterations: int = 100
) -> Calculation[RootSearch]:
    """Solve `f`, a function or an equation in one variable, from the first guess `start`.

    It stops at a move that is within `tolerance` of the guess's size, or after `iterations`.

    >>> [str(guess.x) for guess in newton_root("x^2 - 2", 1).guesses[:4]]
    ['1', '3/2', '17/12', '577/408']
    """
    function = f if isinstance(f, Function) else Function(f)
    if len(function.variables) > 1:
        cause = f"This has more than one variable: {quoted(', '.join(function.variables))}"
        raise InputError("f", f"{cause}. Use one, such as x, and numbers for the rest.")
    yield from map(Notice, function.notices)
    START.check(start)
    tolerance, iterations = TOLERANCE.check(tolerance), int(ITERATIONS.check(iterations))
    guesses, (whole, derivative) = [_guess(function, exact(start, "start"))], function.formulas
    yield Step(
        "Differentiate",
        "The derivative gives the slope of the tangent at any point. The first guess is $start.",
        r"f($x) = $f \qquad f'($x) = $slope",
        {"x": function.symbols[0], "start": guesses[0].x, "f": whole, "slope": derivative},
        method="Newton’s method",
        state=0,
    )
    xs = [float(start)]
    while not (outcome := _outcome(function, guesses, xs, tolerance, iterations)):
        x, value, slope = last = guesses[-1]
        following = x - value / slope if type(x) is Fraction else x - as_float(value / slope)
        xs.append(as_float(following))
        if not math.isfinite(xs[-1]):
            outcome = "diverged"
            break
        guesses.append(_guess(function, following))
        yield _tangent_step(len(guesses) - 1, last, guesses[-1].x)
        if _is_near_zero(xs, guesses[-1], tolerance) and not function.value_tape([0.0])[0]:
            xs.append(0.0)
            guesses.append(_guess(function, Fraction(0)))
            yield Step("Try 0", "The guesses are closing in on 0, and f(0) is 0.")
    search = RootSearch(function, guesses, outcome)
    yield search.ending
    return search


def _is_near_zero(xs: list[float], last: Guess, tolerance: float) -> bool:
    """A relative tolerance can never be met at 0, and rounding hides a repeated root there."""
    size, move = abs(xs[-1]), abs(xs[-1] - xs[-2])
    if 0 < size <= tolerance * abs(xs[0]):
        return True
    if type(last.value) is Fraction or not 0 < size <= 10 * _NOISE or len(xs) < 3:
        return False
    return move > size / 100 and (not (last.value and last.slope) or move > abs(xs[-2] - xs[-3]))


def _guess(function: Function, x: Real) -> Guess:
    """Exact values at the point where possible, so that cancellation cannot hide the root."""
    if type(x) is Fraction and max(abs(x.numerator), x.denominator) >= _SHORT:
        x = float(x)
    values = function.tangent_tape.exactly(x if type(x) is Fraction else Fraction(x))
    return Guess(x, *(values or function.tangent_tape([float(x)])))


def _outcome(
    function: Function, guesses: list[Guess], xs: list[float], tolerance: float, iterations: int
) -> str:
    """Why the search stops here; empty if it goes on."""
    (*seen, x), (_, value, slope) = xs, guesses[-1]
    if not value:
        is_sure = type(value) is Fraction or abs(float(slope)) > 1e-290 or not x
        return "ok" if is_sure or min(_sizes_around(function, x, 0.01)) > 1e-290 else "flat"
    moved = abs(x - xs[-2]) if len(xs) > 1 else math.inf
    if moved < 1e-6 * abs(x) and slope and x - as_float(value / slope) == x:
        moved = 0  # the next move would be lost in rounding
    limit = max(tolerance, _NOISE if x in seen else 0)
    # Moves are also tiny beside a pole, but there the function is smaller on either side.
    if moved <= limit * abs(x) and _is_a_dip(function, x, value, 1e-4 + 9 * limit):
        return "ok" if abs(as_float(value)) < math.inf else "undefined"
    if type(value) is float and not (math.isfinite(value) and math.isfinite(slope)):
        return "undefined"
    if abs(x) > 1e30 and len(guesses) > 4:
        is_worse = abs(as_float(value)) >= abs(as_float(guesses[-2].value))
        if is_worse and all(abs(a) < abs(b) for a, b in pairwise(xs[-5:])):
            return "diverged"
    if not slope:
        return "flat"
    if x in seen:
        return "cycle" if moved else "undefined"
    return "not-converged" if len(guesses) > iterations else ""


def _is_a_dip(function: Function, x: float, value: Real, share: float) -> bool:
    if abs(as_float(value)) <= min(_sizes_around(function, x, share)):
        return True
    # Around a repeated root, floats can cancel to 0 where fractions do not.
    sides = (function.value_tape.exactly(Fraction(x) * Fraction(1 + s)) for s in (-share, share))
    return all(side and value**2 <= side[0] ** 2 for side in sides)


def _sizes_around(function: Function, x: float, share: float) -> list[float]:
    values = [function.value_tape([x * (1 + side)])[0] for side in (-share, share)]
    return [math.inf if math.isnan(value) else abs(value) for value in values]


def fraction_formula(number: Real) -> Value:
    """A short fraction with its top and bottom in full; anything else as a decimal."""
    if type(number) is not Fraction:
        return None if math.isnan(number) else number
    top, bottom = number.as_integer_ratio()
    if bottom == 1 or max(abs(top), bottom) >= _SHORT or (not 1000 % bottom and bottom > 8):
        return number
    latex = r"\frac{$top}{$bottom}" if top > 0 else r"-\frac{$top}{$bottom}"
    return Formula(latex, top=abs(top), bottom=bottom)


def _tangent_step(number: int, last: Guess, following: Real) -> Step:
    latex = r"x_{$n} = x_{$m} - \frac{f(x_{$m})}{f'(x_{$m})} = $x - \frac{$value}{$slope} = $next"
    if type(following) is Fraction and following.denominator > 1:
        latex += r" \approx $decimal" if 1000 % following.denominator else ""
    text = "At $x the curve has height $value and slope $slope. Follow the tangent to the axis."
    values = {"n": number, "m": number - 1, **last._asdict()}
    values |= {"next": fraction_formula(following), "decimal": float(following)}
    return Step("Tangent $n", text, latex, values, state=number)
