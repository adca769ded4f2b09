"""Gradient descent and Newton's method, as paths on a contour map."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from mathcore.errors import InputError
from mathcore.numerics.arrays import Floats
from mathcore.optimise import minimise
from mathcore.optimise.function import MAX_VARIABLES, Function
from mathcore.optimise.minimise import ITERATIONS, METHOD, RADIUS, RATE, TOLERANCE, Descent
from mathcore.worked import Calculation, Formula, Table, Value
from webapp.charts import Chart, Colour, Line, Mark, Points
from webapp.lessons.blocks import Answer, Block, Listing, Prose, Steps
from webapp.lessons.checkable import Checkable, Entries
from webapp.lessons.curriculum import Topic
from webapp.lessons.fields import ChoiceField, Group, Inputs, NumberField, Query, TextField
from webapp.lessons.fields.typed_data import NumbersField
from webapp.lessons.lesson import Example, Lesson
from webapp.pages.optimisation import charts
from webapp.pages.optimisation.charts import FUNCTION_HINT, around, trail, xy

_VALLEY = {"f": "(1 - x)^2 + 100(y - x^2)^2", "start": "-1.2, 1"}
_BOWL = {"f": "x^2 + 10y^2", "start": "10, 2", "method": "gradient-descent"}
_SHORT_NAMES = {"newton": "Newton", "trust-region": "Trust region", "gradient-descent": "Gradient"}
_OUTCOMES = {"ok": "a minimum", "not-converged": "not converged"}
_RUNAWAY = ("diverged", "unbounded")
_START_HINT = "Each variable, by name or in A to Z order. For two, click the map."
_PROBLEM = (
    TextField("f", "Function", hint=f"Up to 10 variables. {FUNCTION_HINT}"),
    NumbersField("start", "Start", hint=_START_HINT, most=MAX_VARIABLES),
    ChoiceField.of(METHOD),
)
_SETTINGS = (
    NumberField.of(RATE, optional=True, hint="For gradient descent. Empty: a line search."),
    NumberField.of(RADIUS, hint="For the trust region."),
    NumberField.of(TOLERANCE, hint="The length of a gradient that counts as 0."),
    NumberField.of(ITERATIONS, hint="Up to 5000; fewer for a long function."),
)


class Minimise(Lesson[Descent]):
    slug = "minimise"
    title = "Finding a minimum"
    summary = "Gradient descent and Newton’s method race down the contours of your function."
    intro = (
        "Think of the function as a landscape, seen on a contour map. Gradient descent feels only "
        "the slope, and heads straight downhill. Newton’s method also feels the curvature, and "
        "jumps to the bottom of the bowl that fits. A line search or a trust region keeps that "
        "jump from going too far."
    )
    topic = Topic.OPTIMISATION
    position = 20
    synonyms = (
        "minimise, minimise a function, minimum of a function, local minimum, gradient descent, "
        "optimisation, trust region, learning rate, Hessian, Rosenbrock, line search, "
        "unconstrained, nonlinear optimisation"
    )
    checkable = {
        "value": Checkable("value", approximate=True),
        "x": Entries("unknown", whole="point", names="variables", approximate=True),
    }
    examples = (
        Example("Rosenbrock’s valley", _VALLEY),
        Example("With a trust region", _VALLEY | {"method": "trust-region", "radius": "0.5"}),
        Example("Zigzagging", _BOWL | {"rate": "0.09"}),
        Example("A step too large", _BOWL | {"rate": "0.11"}),
        Example("Four minima", {"f": "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", "start": "-1, 0"}),
        Example("A saddle", {"f": "x^2 + y^4 - 2y^2", "start": "2, 0"}),
    )
    groups = (Group("Minimise", _PROBLEM), Group("Step size and stopping", _SETTINGS, folded=True))

    def solve(self, inputs: Inputs) -> Calculation[Descent]:
        settings = {field.name: inputs[field.name] for field in _SETTINGS}
        function = Function(inputs["f"])
        start = function.point(inputs["start"], "start")
        return minimise.worked(function, start, inputs["method"], **settings)

    def answer(self, result: Descent) -> Mapping[str, Value]:
        return {
            "variables": result.function.variables,
            "x": result.x,
            "value": result.value,
            "gradient": result.best.gradient,
            "iterations": result.iterations,
            "path": result.path,
        }

    def show(self, result: Descent, inputs: Inputs, query: Query) -> Iterator[Block]:
        ending = result.ending
        latex = r"f = $value \qquad \text{at } ($names) = ($x)"
        lowest = Formula(latex, names=result.function.symbols, **ending.values)
        if result.outcome != "ok":
            lowest = Formula(r"\text{Lowest so far:}\; $lowest", lowest=lowest)
        yield Answer([lowest], Prose(ending.text, **ending.values), [result.function.as_read])
        runs = [result, *_rivals(result, inputs)]
        is_flat = len(result.function.variables) == 2
        yield replace(_paths(runs, result.iterations), adds_to="start" * is_flat)
        sizes = {_SHORT_NAMES[run.method]: [p.steepness for p in run.points] for run in runs}
        chart = charts.convergence("How fast the slope vanishes", "gradient’s length", sizes)
        yield replace(chart, x_range=(0, max(2 * result.iterations, 10)))
        rows = [
            [name, run.iterations, run.value, _OUTCOMES.get(run.outcome, run.outcome)]
            for name, run in zip(sizes, runs, strict=True)
        ]
        table = Table(["Method", "Iterations", "Lowest f", "Outcome"], rows)
        yield Listing("methods", "From the same start", table, highlighted=frozenset({0}))
        yield Steps(draw=lambda last: [_paths([result], last, stepping=True)])


def _rivals(result: Descent, inputs: Inputs) -> Iterator[Descent]:
    settings = {field.name: inputs[field.name] for field in _SETTINGS}
    for method in METHOD.choices:
        if method != result.method:
            try:
                yield minimise(result.function, result.path[0], method, **settings)
            except InputError:
                return  # the second derivatives are too long; the first were enough for `result`


def _paths(runs: Sequence[Descent], last: int, stepping: bool = False) -> Chart:
    """One variable is drawn as a curve. Of three or more, all but two are held at the answer."""
    chosen = runs[0]
    function, names = chosen.function, chosen.function.variables
    is_curve = len(names) == 1

    def drawn(run: Descent) -> Floats:
        return np.column_stack([run.path, [p.value for p in run.points]])[:, :2]

    path = drawn(chosen)
    # A runaway path would shrink its own beginning to a dot.
    framed = path[: max(last + 1 if stepping else 0, 8)] if chosen.outcome in _RUNAWAY else path
    if is_curve:
        x_range, grid = around(framed[:, 0], 0.4), np.linspace(*around(framed[:, 0], 0.4), 300)
        ground = Line(grid, function.over(grid), colour=Colour.MUTED, width=1.2)
        y_range = around(framed[:, 1], 0.3)
    else:
        ground, x_range, y_range = charts.contour_map(
            lambda x, y: function.over(x, y, *chosen.x[2:]), framed
        )
    marks: list[Mark] = [ground]
    for index, run in reversed(list(enumerate(runs))[1:]):
        marks += trail(drawn(run), Colour.series(index), _SHORT_NAMES[run.method], 1.2)
    marks += trail(path[: last + 1], Colour.BLUE, _SHORT_NAMES[chosen.method])
    if stepping and last and not is_curve and (radius := chosen.radii[last - 1]):
        turn = np.linspace(0, 2 * np.pi, 80)
        x, y = path[last - 1, :, None] + radius * np.array([np.cos(turn), np.sin(turn)])
        marks.append(Line(x, y, colour=Colour.ORANGE, dashed=True, width=1.4, label="Trusted"))
    marks.append(Points(*xy(path[0]), colour=Colour.INK, hollow=True, radius=4, label="Start"))
    marks.append(Points(*xy(path[last]), colour=Colour.INK, radius=4))
    return Chart(
        name="path",
        title="The way down" + ", with the other variables held at the answer" * (len(names) > 2),
        description=f"The path of {last} iterations over the function’s "
        + ("curve." if is_curve else "contours, each of which joins points of equal height."),
        data=charts.path_table(names, chosen.path[: last + 1]),
        marks=marks,
        x_label=names[0],
        y_label="f" if is_curve else names[1],
        x_range=x_range,
        y_range=y_range,
        to_scale=not is_curve,
    )
