"""Newton's method: tangents down to the axis."""

from collections.abc import Iterator, Mapping
from fractions import Fraction

import numpy as np

from mathcore.numerics.floats import as_float
from mathcore.optimise import newton
from mathcore.optimise.newton import RootSearch, fraction_formula
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Handle, Label, Line, Mark, Points, segments
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable, Entries
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import Group, Inputs, NumberField, Query, TextField
from webapp.lessons.lesson import Example, Lesson
from webapp.pages.optimisation.charts import FUNCTION_HINT, around, convergence

_TANGENTS_DRAWN = 4
_PROBLEM = TextField("f", "Function or equation", hint=FUNCTION_HINT), NumberField.of(newton.START)
_LIMITS = (
    NumberField.of(newton.TOLERANCE, hint="The last move, as a share of the guess."),
    NumberField.of(newton.ITERATIONS, hint="Up to 190."),
)


class NewtonRoot(Lesson[RootSearch]):
    slug = "newton-root"
    title = "Newton’s method"
    summary = "Find where a function is zero by sliding down its tangents."
    intro = (
        "A root is where a curve crosses the axis. Make a guess, draw the tangent there, and take "
        "the point where the tangent meets the axis as the next guess. Near a root, each tangent "
        "about doubles the number of correct digits. Far from one, the guesses can go astray."
    )
    topic = Topic.OPTIMISATION
    position = 10
    synonyms = (
        "Newton-Raphson, Newton, root finding, root of an equation, root of a function, zero of a "
        "function, tangent, nonlinear equation, solve an equation numerically, approximate a "
        "square root"
    )
    checkable = {
        "root": Checkable("root", approximate=True),
        "best": "best guess",
        "order": "order of convergence",
        "ratio": "ratio",
        "iterates": Entries("guess", whole="guesses", listed=False),
    }
    examples = (
        Example("The square root of 2", {"f": "x^2 - 2", "start": "1"}),
        Example("Where cos x = x", {"f": "cos(x) - x", "start": "3"}),
        Example("A double root is slow", {"f": "(x - 1)^2 * (x + 2)", "start": "3"}),
        Example("A cycle", {"f": "x^3 - 2x + 2", "start": "0"}),
        Example("Running away", {"f": "atan(x)", "start": "1.5"}),
    )
    groups = (Group("Solve f(x) = 0", _PROBLEM), Group("When to stop", _LIMITS, folded=True))

    def solve(self, inputs: Inputs) -> Calculation[RootSearch]:
        return newton.newton_root.worked(*(inputs[field.name] for field in (*_PROBLEM, *_LIMITS)))

    def answer(self, result: RootSearch) -> Mapping[str, Value]:
        order, ratio = result.rate or (None, None)
        return {
            "root": result.root,
            "best": result.best,
            "derivative": result.function.formulas[1],
            "iterates": [guess.x for guess in result.guesses],
            "iterations": result.iterations,
            "order": order,
            "ratio": ratio,
        }

    def show(self, result: RootSearch, inputs: Inputs, query: Query) -> Iterator[Block]:
        ending, read = result.ending, result.function.as_read
        if result.root is None:
            headline = Formula("$title", title=ending.title)
            yield Answer([headline], Prose(ending.text, **ending.values), [read])
        else:
            root = {"x": result.root, "name": result.function.symbols[0]}
            yield Answer([Formula("$name" + ending.latex[1:], **root)], _speed(result), [read])
        yield _tangents(result, 0, min(_TANGENTS_DRAWN, result.iterations))
        if result.root is not None and result.iterations > 1:
            errors = {"Distance from the root": result.errors[:-1]}
            yield convergence("How fast the error falls", "error", errors)
        yield Listing("guesses", "The guesses", _guesses(result, 0, result.iterations))
        yield Steps(draw=lambda last: [_tangents(result, max(last - 1, 0), last)])


def _speed(search: RootSearch) -> Prose:
    text = f"Found in $count iteration{'s' * (search.iterations != 1)}."
    order, ratio = search.rate or (0, 0)
    if order > 1.5:
        text += " Each multiplied the number of correct digits by about $order, near the end."
        text += " That is quadratic convergence." * (order < 2.5)
    elif order:
        text += " Near the end, each only multiplied the error by $ratio. That is linear "
        text += "convergence, as at a repeated root, where the slope is 0 too."
    return Prose(text, count=search.iterations, order=round(order, 1), ratio=round(ratio, 2))


def _guesses(search: RootSearch, first: int, last: int) -> Table:
    rows = []
    for number, guess in enumerate(search.guesses[first : last + 1], first):
        x, value, slope = (None if each != each else as_float(each) for each in guess)
        exact = fraction_formula(guess.x) if isinstance(guess.x, Fraction) else ""
        rows.append([number, x, exact, value, slope])
    return Table(["Iteration", "Guess", "Exactly", "Value", "Slope"], rows)


def _tangents(search: RootSearch, first: int, last: int) -> Chart:
    function = search.function
    xs = np.array([float(guess.x) for guess in search.guesses[first : last + 1]])
    ys = function.over(xs)
    x_range = around(xs, 0.35)
    grid = np.linspace(*x_range, 300)
    curve = function.over(grid)
    middle = np.sort(curve[np.isfinite(curve)])[45:-45]
    y_range = around([0, *ys, *middle], 0.15)
    # A jump from far above the picture to far below it is a pole, not part of the curve.
    jumps = np.abs(np.diff((curve > y_range[1]) * 1 - (curve < y_range[0]), prepend=0)) == 2
    uprights, tangents = segments(xs, 0, xs, ys), segments(xs[:-1], ys[:-1], xs[1:], 0)
    apart = [k for k, x in enumerate(xs) if (abs(xs[:k] - x) > np.ptp(x_range) / 14).all()]
    names = [f"x{first + k}".translate(str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")) for k in apart]
    marks: list[Mark] = [
        Line(x_range, [0, 0], colour=Colour.MUTED, width=1),
        Line(grid, np.where(jumps, np.nan, curve), label="The function"),
        Line(*uprights, colour=Colour.MUTED, width=1, dashed=True),
        Line(*tangents, colour=Colour.ORANGE, width=1.6, label="Tangent" * (last > first)),
        Points(xs[np.isfinite(ys)], ys[np.isfinite(ys)], colour=Colour.ORANGE, radius=3),
        Points(xs, 0 * xs, colour=Colour.INK, radius=3),
        Label(xs[apart], 0 * xs[apart], texts=names, colour=Colour.INK),
    ]
    return Chart(
        name="tangents",
        title="Each tangent points to the next guess",
        description=f"The function, with guesses {first} to {last} and the tangents between them.",
        data=_guesses(search, first, last),
        marks=marks,
        x_label=function.variables[0],
        y_label=f"f({function.variables[0]})",
        x_range=x_range,
        y_range=y_range,
        handles=[Handle(xs[0], "start")] * (last - first > 1),
    )
